//! The rules that follow an array or a group, and the bounds that they put on its length.

use std::cmp::Ordering;
use std::ops::Range;

use itertools::Itertools;

use super::resolve::{Resolved, Resolver};
use super::syntax::RuleSyntax;
use crate::domain::bound::Expr;
use crate::domain::shape::{Distinct, Graph, GraphKind, LikeGraph, PAIRS, RowRule, Sorted, zero};
use crate::domain::{Field, MAX_VALUES, Role};
use crate::lang::Operator::{FloorDivide, Multiply, Subtract};

impl Resolver<'_> {
    pub fn rules_text(&mut self, rules: &[RuleSyntax]) {
        for RuleSyntax { name, keys } in rules {
            self.text(if keys.is_empty() {
                format!(" {name}")
            } else {
                format!(" {name}({})", keys.join(","))
            });
        }
    }

    /// Whether it names only fields that have one value here.
    pub fn is_known(&self, expr: &Expr) -> bool {
        expr.fields().iter().all(|named| self.singles.contains(named))
    }

    /// The number of values that a field has at most.
    fn capacity(&self, field: &Field) -> Expr {
        let Some(ends) = field.extent.whole() else {
            return Expr::whole(field.extent.size() as i128);
        };
        let end = |own: &Expr, side: usize| {
            if self.is_known(own) { own.clone() } else { Expr::whole(ends[side]) }
        };
        Expr::count(end(&field.low.expr, 0), end(&field.high.expr, 1))
    }

    pub fn array_rules(&mut self, at: usize, size: Expr, rules: &[RuleSyntax]) -> Resolved {
        for rule in rules {
            match (rule.name, &rule.keys[..]) {
                ("sorted", []) => self.fields[at].usage.is_sorted = true,
                ("distinct", []) => {
                    self.fields[at].usage.is_distinct = true;
                    self.require(size.clone(), self.capacity(&self.fields[at]));
                }
                ("padded", []) => continue,
                ("balanced" | "symmetric" | "zero_diagonal", []) => {
                    let field = &mut self.fields[at];
                    let (grid, is_square) = (
                        field.extent.grid,
                        field.is_grid() && field.lengths[0] == field.lengths[1],
                    );
                    let has_pairs = PAIRS.iter().any(|[open, _]| grid.has_letter(*open))
                        && PAIRS
                            .iter()
                            .all(|[open, close]| grid.has_letter(*open) == grid.has_letter(*close));
                    let (flag, is_fit, need) = match rule.name {
                        "balanced" => (
                            &mut field.usage.is_balanced,
                            has_pairs && field.lengths.len() == 1 && !grid.has_letter(b' '),
                            "a word with both brackets of each kind, as in `s[2*n]:\"()\"`",
                        ),
                        "symmetric" => (
                            &mut field.usage.is_symmetric,
                            is_square,
                            "a square grid, as in `g[n][n]:0..1`",
                        ),
                        _ => (
                            &mut field.usage.has_zero_diagonal,
                            is_square && field.fixed && zero(field.extent).is_some(),
                            "a square grid with constant bounds that allow 0",
                        ),
                    };
                    *flag = true;
                    if !is_fit
                        || rules.iter().any(|other| ["distinct", "sorted"].contains(&other.name))
                    {
                        return Err(self.error(
                            rule.name,
                            format!("this needs {need}, and neither `distinct` nor `sorted`"),
                        ));
                    }
                }
                _ => {
                    return Err(
                        self.error(rule.name, "this needs a group, as in `(u:1..n v:1..n)[m]`")
                    );
                }
            }
            self.has_rules = true;
            self.drive([at]);
        }
        Ok(())
    }

    /// `own` are the fields of a row, and `id` is the group's scope. A graph comes last, as it
    /// cannot take back a row that another rule turns away.
    pub fn row_rules(
        &mut self,
        rules: &[RuleSyntax],
        id: usize,
        own: Range<usize>,
        rows: &Expr,
    ) -> Resolved<Vec<Box<dyn RowRule>>> {
        if let Some(rule) = rules
            .iter()
            .find(|rule| ["balanced", "symmetric", "zero_diagonal"].contains(&rule.name))
        {
            return Err(self.error(rule.name, "this belongs after a word or a grid with no index"));
        }
        let rules = rules.iter().filter(|rule| !["inline", "padded"].contains(&rule.name));
        let (orders, of_graph): (Vec<_>, Vec<_>) =
            rules.partition(|rule| ["distinct", "sorted"].contains(&rule.name));
        let is_column = |field: &Field| {
            field.lengths.is_empty()
                && field.usage.role == Role::Written
                && field.usage.scopes.last().is_some_and(|scope| scope.id == id)
        };
        let columns = own.clone().filter(|&at| is_column(&self.fields[at])).collect_vec();
        let mut all: Vec<Box<dyn RowRule>> = Vec::new();
        for RuleSyntax { name, keys } in orders {
            let column = |key: &&str| {
                let found = columns.iter().copied().find(|&at| self.fields[at].name == *key);
                found.ok_or_else(|| self.error(key, "this must be a single value of each row"))
            };
            let keys: Vec<usize> = keys.iter().map(column).try_collect()?;
            let has_only_columns = !keys.is_empty() || columns.len() == own.len();
            let counted = if keys.is_empty() { own.clone().collect() } else { keys.clone() };
            if *name == "sorted"
                && keys.is_empty()
                && own.clone().any(|at| self.fields[at].usage.role != Role::Written)
            {
                return Err(
                    self.error(name, "say which fields the rows are sorted by, as in `sorted(t)`")
                );
            }
            if *name == "distinct" && has_only_columns {
                let each = counted.iter().map(|&at| self.capacity(&self.fields[at]));
                let capacity = each.fold(Expr::whole(1), |all, next| all.with(Multiply, next));
                self.require(rows.clone(), capacity);
            }
            self.drive(counted);
            all.push(if *name == "sorted" {
                Box::new(Sorted(keys))
            } else {
                Box::new(Distinct(keys))
            });
        }
        let has_ends = columns.starts_with(&[own.start, own.start + 1])
            && self.fields[own.start..][..2].iter().all(|end| end.extent.whole().is_some());
        if let Some(first) = of_graph.first() {
            if !has_ends || of_graph.iter().any(|rule| !rule.keys.is_empty()) {
                return Err(self.error(first.name, "each row must open with the two ends of an edge, as in `(u:1..n v:1..n w:1..9)[m]`"));
            }
            all.push(Box::new(self.graph(&of_graph, id, own.start, rows)?));
        } else if has_ends {
            all.extend(self.like_graph(id, own.start, rows).map(|rule| Box::new(rule) as _));
        }
        Ok(all)
    }

    /// Two places in the same `1..n` are often an edge, even where no rule limits them.
    fn like_graph(&mut self, group: usize, first_end: usize, rows: &Expr) -> Option<LikeGraph> {
        let [u, v] = [0, 1].map(|end| &self.fields[first_end + end]);
        let vertices = [u.low.expr.clone(), u.high.expr.clone()];
        let is_alike = vertices == [v.low.expr.clone(), v.high.expr.clone()]
            && vertices[0].fields().is_empty()
            && !vertices[1].fields().is_empty();
        let is_small = (0..=1).contains(&u.extent.low) && u.extent.high < MAX_VALUES as i128;
        (is_alike && is_small && self.is_known(&vertices[1]) && !vertices[1].divides()).then(|| {
            self.give_length(&vertices[1]);
            let kind = GraphKind { is_directed: true, ..GraphKind::default() };
            LikeGraph(Graph {
                name: String::new(),
                kind,
                group,
                first_end,
                vertices,
                edges: rows.clone(),
                order: None,
            })
        })
    }

    fn graph(
        &mut self,
        rules: &[&RuleSyntax],
        group: usize,
        first_end: usize,
        rows: &Expr,
    ) -> Resolved<Graph> {
        let has = |name| rules.iter().any(|rule| rule.name == name);
        let is_tree = has("tree");
        let kind = GraphKind {
            is_tree,
            is_simple: is_tree || has("simple"),
            is_connected: is_tree || has("connected"),
            is_directed: has("directed"),
            is_acyclic: is_tree || has("acyclic"),
        };
        let (u, v) = (&self.fields[first_end], &self.fields[first_end + 1]);
        let order = [(&v.low, Ordering::Less), (&v.high, Ordering::Greater)];
        let order = order
            .into_iter()
            .find(|(bound, _)| bound.expr.fields().contains(&first_end))
            .map(|(_, order)| order);
        let end = |bounds: [&Expr; 2], side| {
            let known = bounds.into_iter().filter(|bound| !bound.divides() && self.is_known(bound));
            known.dedup().cloned().reduce(|a, b| a.extreme(side, b))
        };
        let vertices = end([&u.low.expr, &v.low.expr], Ordering::Less)
            .zip(end([&u.high.expr, &v.high.expr], Ordering::Greater));
        let (low, high) = vertices.ok_or_else(|| {
            self.error(
                rules[0].name,
                "the bounds of the ends must give the first and the last vertex, as in 1..n",
            )
        })?;
        if u.extent.high.max(v.extent.high) - u.extent.low.min(v.extent.low) >= MAX_VALUES as i128 {
            return Err(self.error(rules[0].name, format!("a graph can have at most {MAX_VALUES} vertices; try `distinct`, and `where u != v`")));
        }

        let count = Expr::count(low.clone(), high.clone());
        let spanning = count.clone().with(Subtract, Expr::whole(1));
        if kind.is_connected {
            self.require(spanning.clone(), rows.clone());
        }
        if kind.is_forest() {
            self.require(rows.clone(), spanning.extreme(Ordering::Greater, Expr::whole(0)));
        } else if kind.is_simple || kind.is_acyclic {
            let ways = if kind.has_two_ways() && order.is_none() { 1 } else { 2 };
            let pairs = count.with(Multiply, spanning).with(FloorDivide, Expr::whole(ways));
            let copies = if kind.is_simple { 1 } else { MAX_VALUES as i128 };
            self.require(rows.clone(), pairs.with(Multiply, Expr::whole(copies)));
        }
        self.give_length(&high);
        high.fields().into_iter().for_each(|field| self.fields[field].usage.counts_vertices = true);
        self.fields[first_end..][..2]
            .iter_mut()
            .for_each(|end| (end.usage.is_end, end.usage.is_driver) = (true, true));
        let name = rules.iter().map(|rule| rule.name).join(" ");
        Ok(Graph {
            name,
            kind,
            group,
            first_end,
            vertices: [low, high],
            edges: rows.clone(),
            order,
        })
    }
}
