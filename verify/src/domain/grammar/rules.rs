//! The rules that follow an array or a group, and the bounds that they put on its length.

use std::cmp::Ordering;
use std::ops::Range;

use itertools::{FoldWhile, Itertools};

use super::recalls::innermost_group;
use super::resolve::{Resolved, Resolver};
use super::syntax::{ARRAY_RULES, LAYOUT_RULES, ORDER_RULES, RuleSyntax, find_rule};
use crate::domain::bound::Expr;
use crate::domain::field::Scope;
use crate::domain::shape::{
    Disjoint, Distinct, Fold, Graph, GraphKind, KeyColumns, LikeGraph, NamedRule, PAIRS, RowRule,
    Sorted, zero,
};
use crate::domain::{Field, Grid, MAX_VALUES, Role};
use crate::lang::Operator::{FloorDivide, Multiply, Subtract};

/// A group whose rows have been resolved.
pub struct RowFields<'a> {
    /// The group's scope, the fields of one row, and the number of rows.
    pub id: usize,
    pub own: Range<usize>,
    pub rows: &'a Expr,
}

/// Sets one of the [`ARRAY_RULES`]. Returns whether the field suits it, and what it needs.
fn set_array_rule(field: &mut Field, rule: &str) -> (bool, &'static str) {
    let is_square = field.is_grid() && field.lengths[0] == field.lengths[1];
    match rule {
        "balanced" => {
            field.usage.is_balanced = true;
            let pairs = PAIRS.map(|pair| pair.map(|code| field.extent.grid.has_letter(code)));
            let has_pairs = pairs.contains(&[true; 2]) && pairs.iter().all(|[a, b]| a == b);
            let is_fit =
                has_pairs && field.is_word() && !field.has_space() && !field.extent.grid.is_wide();
            (is_fit, "a word with both brackets of each kind, as in `s[2*n]:\"()\"`")
        }
        "symmetric" => {
            field.usage.is_symmetric = true;
            (is_square, "a square grid, as in `g[n][n]:0..1`")
        }
        _ => {
            field.usage.has_zero_diagonal = true;
            let is_fit = is_square && field.fixed && zero(field.extent).is_some();
            (is_fit, "a square grid with constant bounds that allow 0")
        }
    }
}

impl Resolver<'_> {
    pub fn rules_text(&mut self, rules: &[RuleSyntax]) {
        for RuleSyntax { name, keys } in rules {
            self.text(format!(" {name}"));
            if !keys.is_empty() {
                self.text(format!("({})", keys.join(",")));
            }
        }
    }

    /// Whether the expression names only fields that have one value here.
    pub fn is_known(&self, expr: &Expr) -> bool {
        expr.fields().iter().all(|&named| self.singles.contains(&named) || self.is_settled(named))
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

    /// The number of different numbers or words that a column has at most. A long word has plenty.
    fn column_capacity(&self, field: &Field) -> Expr {
        let Some(length) = field.lengths.first() else { return self.capacity(field) };
        let [least, most] = length.ends(&self.fields).unwrap_or([0, i128::MAX]);
        let words =
            |length: i128| (field.extent.size() as i128).saturating_pow(length.clamp(0, 64) as u32);
        let mut all = (least..=most).take(MAX_VALUES).map(words);
        let count = all.fold_while(0, |count, more| match more.saturating_add(count) {
            count if count >= MAX_VALUES as i128 => FoldWhile::Done(MAX_VALUES as i128),
            count => FoldWhile::Continue(count),
        });
        Expr::whole(count.into_inner())
    }

    pub fn array_rules(&mut self, at: usize, size: Expr, rules: &[RuleSyntax]) -> Resolved {
        for &RuleSyntax { name, ref keys } in rules {
            match (name, &keys[..]) {
                ("sorted", []) => self.fields[at].usage.is_sorted = true,
                ("distinct", []) => {
                    self.fields[at].usage.is_distinct = true;
                    self.require(size.clone(), self.capacity(&self.fields[at]));
                    self.distinct_lists.push((at, self.fields[at].lengths[0].clone()));
                }
                ("padded", []) => continue,
                (_, []) if ARRAY_RULES.contains(&name) => {
                    let (is_fit, need) = set_array_rule(&mut self.fields[at], name);
                    let cause = format!("this needs {need}, and neither `distinct` nor `sorted`");
                    self.ensure(is_fit && find_rule(rules, &ORDER_RULES).is_none(), name, cause)?;
                }
                _ => return Err(self.error(name, "this needs a group, as in `(u:1..n v:1..n)[m]`")),
            }
            self.outline.has_rules = true;
            self.drive([at]);
        }
        Ok(())
    }

    /// One of the [`ORDER_RULES`], after a group.
    fn order_rule(
        &mut self,
        RuleSyntax { name, keys }: &RuleSyntax,
        of: &RowFields,
    ) -> Resolved<NamedRule> {
        let is_key = |&at: &usize| {
            let field = &self.fields[at];
            let is_here =
                innermost_group(&field.usage.scopes).is_some_and(|group| group.id == of.id);
            // Keys go by places in a list, so the list must be the same for all rows.
            let has_own_list = field.usage.member.as_ref().is_some_and(|member| {
                self.recalls[member.list].is_complete && !self.is_settled(member.list)
            });
            is_here
                && (field.is_word() || !field.is_array())
                && field.usage.role != Role::Index
                && !has_own_list
        };
        let is_in_all =
            |&at: &usize| Scope::innermost(&self.fields[at].usage.scopes) == Some(of.id);
        let column = |key: &&str| {
            let fields = of.own.clone().filter(|&at| self.fields[at].name == *key).collect_vec();
            let is_fit = !fields.is_empty() && fields.iter().all(is_key);
            self.ensure(
                is_fit,
                key,
                "this must be one number or word of a row, and not one of a list in that row",
            )
            .map(|()| fields)
        };
        let mut columns: Vec<Vec<usize>> = keys.iter().map(column).try_collect()?;
        let written = of.own.clone().filter(|&at| self.fields[at].usage.role != Role::Length);
        if keys.is_empty() && written.clone().all(|at| is_key(&at) && is_in_all(&at)) {
            columns = written.map(|at| vec![at]).collect();
        }
        let are_in_all = !columns.is_empty() && columns.iter().flatten().all(is_in_all);

        let counted = if columns.is_empty() { of.own.clone().collect() } else { columns.concat() };
        let fields = || counted.iter().map(|&at| &self.fields[at]);
        let rule: Box<dyn RowRule> = if *name == "sorted" {
            let is_plain =
                |field: &Field| field.usage.role == Role::Written && field.usage.member.is_none();
            let cause = "say which fields the rows are sorted by, as in `sorted(t)`; every row must have them";
            self.ensure(are_in_all || (keys.is_empty() && fields().all(is_plain)), name, cause)?;
            let is_signed =
                |field: &Field| field.like().usage.big.as_ref().is_some_and(|big| big.hull.low < 0);
            self.ensure(
                !fields().any(is_signed),
                name,
                "big integers can be sorted only if none is negative",
            )?;
            Box::new(Sorted(KeyColumns(columns)))
        } else if *name == "disjoint" {
            let is_number = |field: &Field| {
                field.usage.member.is_none() && matches!(field.extent.grid, Grid::Places(_))
            };
            let cause =
                "name the two ends, which must be numbers of every row, as in `disjoint(l, r)`";
            self.ensure(
                are_in_all && keys.len() > 1 && fields().take(2).all(is_number),
                name,
                cause,
            )?;
            self.hinder(of.rows);
            Box::new(Disjoint {
                ends: [counted[0], counted[1]],
                line: KeyColumns(columns.split_off(2)),
            })
        } else {
            if are_in_all {
                let each = fields().map(|field| self.column_capacity(field));
                let capacity = each.fold(Expr::whole(1), |all, next| all.with(Multiply, next));
                self.require(of.rows.clone(), capacity);
                self.distinct_lists
                    .extend(counted.iter().exactly_one().map(|&at| (at, of.rows.clone())));
            }
            Box::new(Distinct(KeyColumns(columns)))
        };
        self.drive(counted);
        Ok((name.to_string(), rule))
    }

    /// A graph comes last, as it cannot take back a row that another rule turns away.
    pub fn row_rules(&mut self, rules: &[RuleSyntax], of: &RowFields) -> Resolved<Vec<NamedRule>> {
        let RowFields { id, ref own, .. } = *of;
        if let Some(rule) = find_rule(rules, &ARRAY_RULES) {
            return Err(self.error(rule, "this belongs after a word or a grid with no index"));
        }
        let rules = rules.iter().filter(|rule| !LAYOUT_RULES.contains(&rule.name));
        let (orders, of_graph): (Vec<_>, Vec<_>) =
            rules.partition(|rule| ORDER_RULES.contains(&rule.name));
        let is_column = |Field { lengths, usage, .. }: &Field| {
            let is_here = Scope::innermost(&usage.scopes) == Some(id);
            is_here && lengths.is_empty() && usage.role == Role::Written
        };
        let columns = own.clone().filter(|&at| is_column(&self.fields[at])).collect_vec();
        let mut all: Vec<NamedRule> =
            orders.iter().map(|rule| self.order_rule(rule, of)).try_collect()?;
        let has_ends = columns.starts_with(&[own.start, own.start + 1])
            && self.fields[own.start..][..2].iter().all(|end| end.extent.whole().is_some());
        if let Some(first) = of_graph.first() {
            let cause = "each row must open with the two ends of an edge, as in `(u:1..n v:1..n w:1..9)[m]`";
            let has_keys = of_graph.iter().any(|rule| !rule.keys.is_empty());
            self.ensure(has_ends && !has_keys, first.name, cause)?;
            let name = of_graph.iter().map(|rule| rule.name).join(" ");
            all.push((name, Box::new(self.graph(&of_graph, of)?)));
        } else if has_ends && let Some(rule) = self.like_graph(of) {
            all.push((String::new(), Box::new(rule)));
        }
        Ok(all)
    }

    /// Two places in the same `1..n` are often an edge, even where no rule limits them.
    fn like_graph(&mut self, of: &RowFields) -> Option<LikeGraph> {
        let (group, first_end, edges) = (of.id, of.own.start, of.rows.clone());
        let [u, v] = [0, 1].map(|end| &self.fields[first_end + end]);
        let vertices = [u.low.expr.clone(), u.high.expr.clone()];
        let is_alike = vertices == [v.low.expr.clone(), v.high.expr.clone()]
            && vertices[0].fields().is_empty()
            && !vertices[1].fields().is_empty();
        let is_small = (0..=1).contains(&u.extent.low) && u.extent.high < MAX_VALUES as i128;
        (is_alike && is_small && self.is_known(&vertices[1]) && !vertices[1].divides()).then(|| {
            self.give_length(&vertices[1]);
            let kind = GraphKind { is_directed: true, ..GraphKind::default() };
            LikeGraph(Graph { kind, group, first_end, vertices, edges, order: None })
        })
    }

    fn graph(&mut self, rules: &[&RuleSyntax], of: &RowFields) -> Resolved<Graph> {
        let (group, first_end, rows) = (of.id, of.own.start, of.rows);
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
        let sides = [(&v.low, Ordering::Less), (&v.high, Ordering::Greater)];
        let named = sides.iter().find(|(bound, _)| bound.expr.fields().contains(&first_end));
        let order = named.map(|&(_, order)| order);
        let end = |bounds: [&Expr; 2], side| {
            let known = bounds.into_iter().filter(|bound| !bound.divides() && self.is_known(bound));
            known.dedup().cloned().reduce(|a, b| a.extreme(side, b))
        };
        let low = end([&u.low.expr, &v.low.expr], Ordering::Less);
        let high = end([&u.high.expr, &v.high.expr], Ordering::Greater);
        let lists = [u, v].map(|end| {
            end.usage
                .member
                .as_ref()
                .map(|own| &self.recalls[own.list])
                .map(|own| (own.name, own.recall.fold == Fold::List))
        });
        let cause = "both ends must be one of the same list, and that must be `distinct`";
        self.ensure(
            lists[0] == lists[1] && lists[0].is_none_or(|(_, is_distinct)| is_distinct),
            rules[0].name,
            cause,
        )?;
        let cause = "the bounds of the ends must give the first and the last vertex, as in 1..n";
        let (low, high) = low.zip(high).ok_or_else(|| self.error(rules[0].name, cause))?;
        let spread = u.extent.high.max(v.extent.high) - u.extent.low.min(v.extent.low);
        let advice = "try `distinct`, and `where u != v`";
        let cause = format!("a graph can have at most {MAX_VALUES} vertices; {advice}");
        self.ensure(spread < MAX_VALUES as i128, rules[0].name, cause)?;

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
        for end in &mut self.fields[first_end..][..2] {
            (end.usage.is_end, end.usage.is_driver) = (true, true);
        }
        Ok(Graph { kind, group, first_end, vertices: [low, high], edges: rows.clone(), order })
    }
}
