//! Finds the chains of bounds that lead from `prev(x, …)` back to x, and the room that each link must leave.

use std::cmp::Ordering;

use super::recalls::innermost_group;
use super::resolve::Resolver;
use super::rules::RowFields;
use crate::domain::Grid;
use crate::domain::bound::{Expr, Operation, rational};
use crate::domain::field::Scope;
use crate::domain::shape::{Fold, Room};
use crate::lang::Operator::{Add, Multiply, Subtract};
use crate::lang::power_of_ten;

/// A field and a number of units, if the expression is at least their sum, or at most that where `side` is `Less`.
fn offset(expr: &Expr, side: Ordering, places: u32) -> Option<(usize, i128)> {
    let units = |expr: &Expr| {
        let units = expr
            .fields()
            .is_empty()
            .then(|| rational(&expr.evaluate(&[])) * power_of_ten(places))?;
        units.is_integer().then(|| units.numer().to_i64())?.map(i128::from)
    };
    let shifted = |expr, by: Option<i128>| {
        offset(expr, side, places).zip(by).map(|((field, own), by)| (field, own + by))
    };
    match expr {
        Expr::Field(field) => Some((*field, 0)),
        Expr::Binary(Operation::Arithmetic(Add), a, b) => {
            shifted(a, units(b)).or(shifted(b, units(a)))
        }
        Expr::Binary(Operation::Arithmetic(Subtract), a, b) => shifted(a, units(b).map(|by| -by)),
        Expr::Binary(Operation::Extreme(own), a, b) if *own == side => {
            shifted(a, Some(0)).max(shifted(b, Some(0)))
        }
        _ => None,
    }
}

impl Resolver<'_> {
    /// To be called once the rows of a group are resolved.
    pub fn leave_room(&mut self, of: &RowFields) {
        for number in 0..self.recalls.len() {
            for last in of.own.clone() {
                let (recall, field) = (&self.recalls[number], &self.fields[last]);
                let is_here =
                    innermost_group(&field.usage.scopes).is_some_and(|group| group.id == of.id);
                if recall.recall.fold == Fold::Last && recall.name == field.name && is_here {
                    _ = self
                        .chain(of, number, last, Ordering::Greater)
                        .or_else(|| self.chain(of, number, last, Ordering::Less));
                }
            }
        }
    }

    /// Follows the low bounds back from the field `last` to the recall of it, or the high ones if `side` is `Less`.
    fn chain(&mut self, of: &RowFields, number: usize, last: usize, side: Ordering) -> Option<()> {
        let (end, sign) = (&self.fields[last], side as i128);
        let (grid @ Grid::Places(places), scope) =
            (end.extent.grid, Scope::innermost(&end.usage.scopes))
        else {
            return None;
        };
        let (mut links, mut at, mut step) = (Vec::new(), last, 0);
        while at != number {
            let field = &self.fields[at];
            let is_link =
                Scope::innermost(&field.usage.scopes) == scope && field.extent.grid == grid;
            (is_link && of.own.contains(&at) && field.is_data() && !field.is_array())
                .then_some(())?;
            links.push((at, step));
            let (named, by) =
                offset(if sign > 0 { &field.low.expr } else { &field.high.expr }, side, places)?;
            (at, step) = (named, step + sign * by);
        }
        (step >= 0).then_some(())?;

        // Later rows may be of another alternative, which takes no room.
        let step = if scope == Some(of.id) { step } else { 0 };
        let (bound, far) = if sign > 0 {
            (&end.high.expr, end.extent.high)
        } else {
            (&end.low.expr, end.extent.low)
        };
        let limit = if self.is_known(bound) {
            bound.clone()
        } else {
            Expr::Number(grid.value(far).to_rational().into())
        };
        let count = links.len() as i128;
        for (left, (at, rest)) in (1..).zip(links) {
            self.fields[at].usage.room = Some(Box::new(Room {
                sign,
                rest,
                step,
                limit: limit.clone(),
                links: [left, count],
            }));
        }
        self.drive(limit.fields());
        let start = self.recalls[number].recall.start.clone();
        if places == 0 && step > 0 && self.is_known(&start) {
            let room =
                if sign > 0 { limit.with(Subtract, start) } else { start.with(Subtract, limit) };
            self.require(
                of.rows.clone().with(Multiply, Expr::whole(step)),
                room.extreme(Ordering::Greater, Expr::whole(0)),
            );
        }
        Some(())
    }
}
