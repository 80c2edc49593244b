//! `where`: each part of a condition becomes a shape that meets it by construction if there is one,
//! and otherwise one that searches.

use itertools::Itertools;
use winnow::stream::Offset;

use super::resolve::{Resolved, Resolver};
use super::syntax::{self, Written};
use crate::domain::bound::Expr;
use crate::domain::shape::{Condition, ConditionOperand, CountQuota, Guard, Shape, Spent, Total};
use crate::domain::{Role, binding};
use crate::lang::Operator::{Add, Multiply, Subtract};
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{self, InputVariable, Relation, SourceError};

/// Terms of a sum stay below this, so that millions of them fit an `i128`.
const LARGEST_TERM: i128 = 1 << 100;

/// What a relation can limit.
enum Quantity {
    Integer(Expr),
    /// This term, added up over the rows of the field that comes last in it.
    Sum(Expr, usize),
    /// The sum of this array, or how often it has a letter.
    Values(usize, Option<u8>),
}

type Shapes = Vec<Box<dyn Shape>>;

impl<'s> Resolver<'s> {
    pub fn condition(&mut self, written: &Written<'s>) -> Resolved<Shapes> {
        self.text(format!("where {}", written.line()));
        self.has_conditions = true;
        self.conjunction(written)
    }

    fn conjunction(&mut self, written @ Written { text, node }: &Written<'s>) -> Resolved<Shapes> {
        if let NodeKind::And = node.kind {
            let (before, after) = text.split_at(node.place.offset_from(text));
            let parts =
                [before, &after[node.place.len()..]].map(|part| syntax::condition(self.spec, part));
            if let [Some(a), Some(b)] = parts {
                return Ok(self
                    .conjunction(&a)?
                    .into_iter()
                    .chain(self.conjunction(&b)?)
                    .collect());
            }
        }
        let limits = match &node.kind {
            _ if let Some(values) = self.occurrence(node) => {
                Some(vec![(values, [Some(Expr::whole(1)), None])])
            }
            NodeKind::Compare(relations) => {
                let pairs = node.parts.iter().tuple_windows().zip(relations);
                pairs.map(|((a, b), &relation)| self.limit(a, relation, b)).collect()
            }
            _ => None,
        };
        let Some(limits) = limits else { return Ok(vec![Box::new(self.searched(written)?)]) };
        Ok(limits
            .into_iter()
            .flat_map(|(quantity, bounds)| self.constructed(&written.line(), quantity, bounds))
            .collect())
    }

    /// An expression that is an integer of moderate size, whatever its fields are.
    fn integer(&self, node: &Node, special: &dyn Fn(&Node) -> Option<Expr>) -> Option<Expr> {
        let (expr, _) = self.expression(node, node.place, special).ok()?;
        expr.hull(&|named| self.fields[named].hull()).ok()?;
        let ends = expr.interval(&|named| self.fields[named].extent.whole())?;
        (!expr.divides() && ends.iter().all(|end| end.abs() < LARGEST_TERM)).then_some(expr)
    }

    /// A quantity with the least and the most that it may be.
    fn limit(
        &self,
        a: &Node,
        relation: Relation,
        b: &Node,
    ) -> Option<(Quantity, [Option<Expr>; 2])> {
        let (quantity, bound, is_turned) =
            match (self.integer(a, &|_| None), self.integer(b, &|_| None)) {
                (Some(a), Some(b)) => (Quantity::Integer(a), b, false),
                (None, Some(b)) => (self.quantity(a)?, b, false),
                (Some(a), None) => (self.quantity(b)?, a, true),
                (None, None) => return None,
            };
        let (is_upper, gap) = match relation {
            Relation::Equal => return Some((quantity, [Some(bound.clone()), Some(bound)])),
            Relation::AtMost => (!is_turned, 0),
            Relation::Less => (!is_turned, 1),
            Relation::AtLeast => (is_turned, 0),
            Relation::Greater => (is_turned, 1),
            _ => return None,
        };
        let end = Some(bound.with(if is_upper { Subtract } else { Add }, Expr::whole(gap)));
        Some((quantity, if is_upper { [None, end] } else { [end, None] }))
    }

    /// The field of a name, if it has only one.
    fn only_field(&self, node: &Node) -> Option<usize> {
        let NodeKind::Name(name) = node.kind else { return None };
        self.variables[self.variable(name)?].fields.iter().copied().exactly_one().ok()
    }

    fn quantity(&self, node: &Node) -> Option<Quantity> {
        match (&node.kind, &node.parts[..]) {
            (NodeKind::Call("count"), [word, letter]) => self.letter_in(word, letter, None),
            (NodeKind::Call("sum"), [each @ Node { kind: NodeKind::Comprehension, .. }]) => {
                self.letters_counted(each)
            }
            (NodeKind::Call("sum"), [array])
                if let Some(at) =
                    self.only_field(array).filter(|&at| !self.fields[at].lengths.is_empty()) =>
            {
                let ends = self.fields[at].extent.whole()?;
                ends.iter()
                    .all(|end| end.abs() < LARGEST_TERM)
                    .then_some(Quantity::Values(at, None))
            }
            (NodeKind::Call("sum"), [term]) => {
                let in_row = |node: &Node| match (&node.kind, &node.parts[..]) {
                    (NodeKind::Call("len"), [array]) => self.fields[self.only_field(array)?]
                        .lengths
                        .iter()
                        .exactly_one()
                        .ok()
                        .cloned(),
                    _ => self
                        .only_field(node)
                        .filter(|&at| self.fields[at].lengths.is_empty())
                        .map(Expr::Field),
                };
                let term = self.integer(term, &in_row)?;
                let last = term.fields().into_iter().max()?;
                let scopes = |at: usize| {
                    self.fields[at].usage.scopes.iter().map(|scope| scope.id).collect_vec()
                };
                let is_one_row =
                    term.fields().into_iter().all(|at| scopes(last).starts_with(&scopes(at)));
                let own = self.scopes.iter().map(|scope| scope.id).collect_vec();
                let is_inside = scopes(last).starts_with(&own) && scopes(last).len() > own.len();
                (is_one_row && is_inside && self.fields[last].usage.role != Role::Index)
                    .then_some(Quantity::Sum(term, last))
            }
            _ => None,
        }
    }

    /// The count of a letter in a variable that has so many dimensions, if that matters.
    fn letter_in(&self, word: &Node, letter: &Node, dimensions: Option<usize>) -> Option<Quantity> {
        let (at, NodeKind::Text(letter)) = (self.only_field(word)?, &letter.kind) else {
            return None;
        };
        let (field, letter) = (&self.fields[at], letter.bytes().exactly_one().ok()?);
        let own = self.variables[field.usage.variable?].dimensions();
        (field.extent.grid.has_letter(letter) && own > 0 && dimensions.is_none_or(|due| due == own))
            .then_some(Quantity::Values(at, Some(letter)))
    }

    /// `c == "#" for row in g for c in row`, or `1 for c in s if c == "#"`.
    fn letters_counted(&self, each: &Node) -> Option<Quantity> {
        let (test, loops) = match &each.parts[..] {
            [
                Node { kind: NodeKind::Number(one, _), .. },
                loops @ ..,
                last @ Node { kind: NodeKind::Filter, .. },
            ] if *one == 1 => (&last.parts[0], loops),
            all => all.split_first()?,
        };
        let (NodeKind::Compare(relations), [Node { kind: NodeKind::Name(tested), .. }, letter]) =
            (&test.kind, &test.parts[..])
        else {
            return None;
        };
        let mut name = *tested;
        for clause in loops.iter().rev() {
            let (NodeKind::For(names), NodeKind::Name(over)) =
                (&clause.kind, &clause.parts[0].kind)
            else {
                return None;
            };
            name = (names[..] == [name]).then_some(over)?;
        }
        self.letter_in(&loops.first()?.parts[0], letter, Some(loops.len()))
            .filter(|_| relations[..] == [Relation::Equal])
    }

    /// `"#" in s`, or `any` of a letter.
    fn occurrence(&self, node: &Node) -> Option<Quantity> {
        match (&node.kind, &node.parts[..]) {
            (NodeKind::Compare(relations), [letter, word]) if relations[..] == [Relation::In] => {
                self.letter_in(word, letter, Some(1))
            }
            (NodeKind::Call("any"), [each @ Node { kind: NodeKind::Comprehension, .. }]) => {
                self.letters_counted(each)
            }
            _ => None,
        }
    }

    fn constructed(&mut self, text: &str, quantity: Quantity, bounds: [Option<Expr>; 2]) -> Shapes {
        self.drive(bounds.iter().flatten().flat_map(Expr::fields).collect_vec());
        let (term, last) = match quantity {
            Quantity::Values(field, letter) => {
                return vec![Box::new(self.quota(text, field, letter, bounds))];
            }
            Quantity::Integer(term) => (term, None),
            Quantity::Sum(term, last) => (term, Some(last)),
        };
        // A least value is a most value of the negative.
        let negative = |expr: Expr| Expr::whole(0).with(Subtract, expr);
        let [low, high] = bounds;
        let limits =
            [low.map(|low| (negative(term.clone()), negative(low))), high.map(|high| (term, high))];
        let total = |(term, bound): (Expr, Expr)| -> Box<dyn Shape> {
            let Some(last) = last else {
                self.require(term.clone(), bound.clone());
                return Box::new(Total {
                    text: text.into(),
                    sum: None,
                    bound: bound.with(Subtract, term),
                });
            };
            Box::new(Total { text: text.into(), sum: Some(self.sum(term, last, &bound)), bound })
        };
        limits.into_iter().flatten().map(total).collect()
    }

    /// Starts a sum that must stay within `bound`, and tells its number.
    fn sum(&mut self, term: Expr, last: usize, bound: &Expr) -> usize {
        let (sum, scopes) =
            (self.sums, self.fields[last].usage.scopes[self.scopes.len()..].to_vec());
        self.sums += 1;
        self.fields[last].usage.terms.push((sum, term.clone()));
        self.drive(term.fields());
        let least = term
            .interval(&|named| self.fields[named].extent.whole())
            .map_or(-LARGEST_TERM, |[low, _]| low);
        let (inner, spent) = (&scopes[scopes.len() - 1], Spent::Sum(sum));
        // Only in a lone group is it known how many terms are still to come.
        if let (1, Some(rows)) = (scopes.len(), &inner.rows) {
            self.require(rows.clone().with(Multiply, Expr::whole(least)), bound.clone());
        } else if least < 0 {
            return sum;
        }
        let least = if inner.rows.is_some() { least } else { 0 };
        self.guard(Guard { cost: term, bound: bound.clone(), spent, least }, Some(inner.id));
        sum
    }

    fn quota(
        &mut self,
        text: &str,
        at: usize,
        letter: Option<u8>,
        bounds: [Option<Expr>; 2],
    ) -> CountQuota {
        let field = self.fields[at].clone();
        let is_in_scope = self.is_known(&field.low.expr) && self.is_known(&field.high.expr);
        let size = field.lengths.iter().cloned().reduce(|a, b| a.with(Multiply, b));
        if let Some(size) = size.filter(|size| {
            is_in_scope && field.usage.scopes.len() == self.scopes.len() && !size.divides()
        }) {
            let each = if letter.is_some() {
                [0, 1].map(Expr::whole)
            } else {
                [field.low.expr, field.high.expr]
            };
            let [least, most] = each.map(|each| size.clone().with(Multiply, each));
            bounds[0].iter().for_each(|low| self.require(low.clone(), most.clone()));
            bounds[1].iter().for_each(|high| self.require(least.clone(), high.clone()));
        }
        self.fields[at].usage.counted.extend(letter);
        field.usage.variable.into_iter().for_each(|variable| self.watch(variable));
        CountQuota { text: text.into(), field: at, is_in_scope, letter, bounds }
    }

    fn watch(&mut self, variable: usize) {
        self.variables[variable].is_watched = true;
        self.drive(self.variables[variable].fields.clone());
    }

    fn searched(&mut self, written @ Written { text, node }: &Written) -> Resolved<Condition> {
        self.has_searched_condition = true;
        let uses = |name: &str, node: &Node| {
            node.contains(&|node| matches!(node.kind, NodeKind::Name(own) if own == name))
        };
        let named = self
            .visible
            .iter()
            .copied()
            .filter(|&own| uses(&self.variables[own].name, node))
            .collect_vec();
        let is_index = |&at: &usize| self.fields[at].usage.role == Role::Index;
        let indices = self.singles.iter().copied().filter(is_index).collect_vec();
        let index = |&at: &usize| InputVariable {
            name: &self.fields[at].name,
            is_whole: true,
            is_sequence: false,
        };
        let variables = named
            .iter()
            .map(|&own| binding::variable(&self.variables[own]))
            .chain(indices.iter().map(index));
        let code =
            lang::compile(&format!("({text})"), &variables.collect_vec()).map_err(|error| {
                SourceError::new(
                    self.spec,
                    text.offset_from(&self.spec) + error.offset.saturating_sub(1).min(text.len()),
                    error.cause,
                )
            })?;

        // `all(… for v in x)`, which names x nowhere else.
        let mut each = None;
        if let (NodeKind::Call("all"), [Node { kind: NodeKind::Comprehension, parts, .. }]) =
            (&node.kind, &node.parts[..])
            && let Some(at) = self
                .only_field(&parts[1].parts[0])
                .filter(|_| matches!(parts[1].kind, NodeKind::For(_)))
            && let field = &self.fields[at]
            && field.lengths.len() == 1
            && field.usage.scopes.len() == self.scopes.len()
            && !parts.iter().enumerate().any(|(nth, part)| nth != 1 && uses(&field.name, part))
        {
            each = named
                .iter()
                .position(|&own| Some(own) == field.usage.variable)
                .map(|operand| (operand, at));
        }
        named.iter().for_each(|&variable| self.watch(variable));
        let operands = named
            .into_iter()
            .map(ConditionOperand::Variable)
            .chain(indices.into_iter().map(ConditionOperand::Index));
        Ok(Condition::new(written.line(), code, operands.collect(), each))
    }
}
