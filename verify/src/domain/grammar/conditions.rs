//! `where`: each part of a condition becomes a shape that meets it by construction if there is one,
//! and otherwise one that searches.

use itertools::Itertools;
use winnow::stream::Offset;

use super::bounds::Special;
use super::passes::Pass;
use super::resolve::{Resolved, Resolver, Shapes};
use super::syntax::{self, Written, name_of};
use crate::domain::Role;
use crate::domain::bound::Expr;
use crate::domain::field::Scope;
use crate::domain::shape::{CountQuota, Guard, Shape, Spent, Total};
use crate::lang::Operator::{Add, Multiply, Subtract};
use crate::lang::Relation;
use crate::lang::syntax::{Node, NodeKind};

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

/// The least and the most that a quantity may be.
type Allowed = [Option<Expr>; 2];

impl<'s> Resolver<'s> {
    pub fn condition(&mut self, written: &Written<'s>) -> Resolved<Shapes> {
        self.text(format!("where {}", written.line()));
        self.outline.has_conditions = true;
        if let Pass::Survey = self.pass {
            return Ok(Shapes::new());
        }
        self.recall_numbers(&written.node)?;
        self.conjunction(written)
    }

    fn conjunction(&mut self, written @ Written { text, node }: &Written<'s>) -> Resolved<Shapes> {
        if let NodeKind::And = node.kind {
            let (before, after) = text.split_at(node.place.offset_from(text));
            let parts =
                [before, &after[node.place.len()..]].map(|part| syntax::condition(self.spec, part));
            if let [Some(a), Some(b)] = parts {
                let mut shapes = self.conjunction(&a)?;
                shapes.extend(self.conjunction(&b)?);
                return Ok(shapes);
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
        let text = written.line();
        let construct = |(quantity, bounds)| self.constructed(&text, quantity, bounds);
        Ok(limits.into_iter().flat_map(construct).collect())
    }

    /// An expression that is an integer of moderate size, whatever its fields are.
    fn integer(&self, node: &Node, special: &Special) -> Option<Expr> {
        let (expr, _) = self.expression(node, node.place, special).ok()?;
        let ends = expr.ends(&self.fields)?;
        expr.hull(&|named| self.fields[named].hull()).ok()?;
        (!expr.divides() && ends.iter().all(|end| end.abs() < LARGEST_TERM)).then_some(expr)
    }

    /// A quantity with the least and the most that it may be.
    fn limit(&self, a: &Node, relation: Relation, b: &Node) -> Option<(Quantity, Allowed)> {
        let (quantity, bound, is_turned) = match [a, b].map(|side| self.integer(side, &|_| None)) {
            [Some(a), Some(b)] => (Quantity::Integer(a), b, false),
            [None, Some(b)] => (self.quantity(a)?, b, false),
            [Some(a), None] => (self.quantity(b)?, a, true),
            [None, None] => return None,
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

    /// The field of a name, if it has only one, whose values are what the name stands for.
    pub fn only_field(&self, node: &Node) -> Option<usize> {
        let is_plain = |&at: &usize| {
            self.fields[at].usage.big.is_none() && self.fields[at].usage.member.is_none()
        };
        self.variables[self.variable(name_of(node)?)?]
            .fields
            .iter()
            .copied()
            .exactly_one()
            .ok()
            .filter(is_plain)
    }

    fn quantity(&self, node: &Node) -> Option<Quantity> {
        match (&node.kind, &node.parts[..]) {
            (NodeKind::Call("count"), [word, letter]) => self.letter_in(word, letter, None),
            (NodeKind::Call("sum"), [each @ Node { kind: NodeKind::Comprehension, .. }]) => {
                self.letters_counted(each)
            }
            (NodeKind::Call("sum"), [term]) => {
                let array = self.only_field(term).filter(|&at| self.fields[at].is_array());
                let Some(at) = array else { return self.sum_over_rows(term) };
                let ends = self.fields[at].extent.whole()?;
                let is_small = ends.iter().all(|end| end.abs() < LARGEST_TERM);
                is_small.then_some(Quantity::Values(at, None))
            }
            _ => None,
        }
    }

    fn sum_over_rows(&self, term: &Node) -> Option<Quantity> {
        let in_row = |node: &Node| {
            if let (NodeKind::Call("len"), [array]) = (&node.kind, &node.parts[..]) {
                let lengths = &self.fields[self.only_field(array)?].lengths;
                return lengths.iter().exactly_one().ok().cloned();
            }
            self.only_field(node).filter(|&at| !self.fields[at].is_array()).map(Expr::Field)
        };
        let term = self.integer(term, &in_row)?;
        let last = term.fields().into_iter().max()?;
        let ids = |scopes: &[Scope]| scopes.iter().map(|scope| scope.id).collect_vec();
        let around = |at: usize| ids(&self.fields[at].usage.scopes);
        let (inner, outer) = (around(last), ids(&self.scopes));
        let is_one_row = term.fields().into_iter().all(|at| inner.starts_with(&around(at)));
        let is_inside = inner.starts_with(&outer) && inner.len() > outer.len();
        (is_one_row && is_inside && self.fields[last].usage.role != Role::Index)
            .then_some(Quantity::Sum(term, last))
    }

    /// The count of a letter in a variable that has so many dimensions, if that matters.
    fn letter_in(&self, word: &Node, letter: &Node, dimensions: Option<usize>) -> Option<Quantity> {
        let NodeKind::Text(letter) = &letter.kind else { return None };
        let at = self.only_field(word)?;
        let (field, letter) = (&self.fields[at], letter.bytes().exactly_one().ok()?);
        let own = self.variables[field.usage.variable?].dimensions();
        (field.extent.grid.has_letter(letter) && own > 0 && dimensions.is_none_or(|due| due == own))
            .then_some(Quantity::Values(at, Some(letter)))
    }

    /// `c == "#" for row in g for c in row`, or `1 for c in s if c == "#"`.
    fn letters_counted(&self, each: &Node) -> Option<Quantity> {
        let is_one = |node: &Node| matches!(&node.kind, NodeKind::Number(one, _) if *one == 1);
        let (test, loops) = match &each.parts[..] {
            [one, loops @ .., last @ Node { kind: NodeKind::Filter, .. }] if is_one(one) => {
                (&last.parts[0], loops)
            }
            all => all.split_first()?,
        };
        let NodeKind::Compare(relations) = &test.kind else { return None };
        let [tested, letter] = &test.parts[..] else { return None };
        let mut name = name_of(tested)?;
        for clause in loops.iter().rev() {
            let NodeKind::For(names) = &clause.kind else { return None };
            name = name_of(&clause.parts[0]).filter(|_| names[..] == [name])?;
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

    fn constructed(&mut self, text: &str, quantity: Quantity, bounds: Allowed) -> Shapes {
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
                let bound = bound.with(Subtract, term);
                return Box::new(Total { text: text.into(), sum: None, bound });
            };
            Box::new(Total { text: text.into(), sum: Some(self.sum(term, last, &bound)), bound })
        };
        limits.into_iter().flatten().map(total).collect()
    }

    /// Starts a sum that must stay within `bound`, and returns its number.
    fn sum(&mut self, term: Expr, last: usize, bound: &Expr) -> usize {
        let scopes = self.fields[last].usage.scopes[self.scopes.len()..].to_vec();
        let sum = self.outline.sums;
        self.outline.sums += 1;
        self.fields[last].usage.terms.push((sum, term.clone()));
        self.drive(term.fields());
        let least = term.ends(&self.fields).map_or(-LARGEST_TERM, |[low, _]| low);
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

    fn quota(&mut self, text: &str, at: usize, letter: Option<u8>, bounds: Allowed) -> CountQuota {
        let field = self.fields[at].clone();
        let is_in_scope = self.is_known(&field.low.expr) && self.is_known(&field.high.expr);
        let is_here = is_in_scope && field.usage.scopes.len() == self.scopes.len();
        if let Some(size) = field.size().filter(|size| is_here && !size.divides()) {
            let ends = [field.low.expr, field.high.expr];
            let each = if letter.is_some() { [0, 1].map(Expr::whole) } else { ends };
            let [least, most] = each.map(|each| size.clone().with(Multiply, each));
            bounds[0].iter().for_each(|low| self.require(low.clone(), most.clone()));
            bounds[1].iter().for_each(|high| self.require(least.clone(), high.clone()));
        }
        self.fields[at].usage.counted.extend(letter.map(u32::from));
        field.usage.variable.into_iter().for_each(|variable| self.watch(variable));
        CountQuota { text: text.into(), field: at, is_in_scope, letter, bounds }
    }

    pub fn watch(&mut self, variable: usize) {
        self.variables[variable].is_watched = true;
        self.drive(self.variables[variable].fields.clone());
    }
}
