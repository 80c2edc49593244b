//! Bounds that a rule puts on earlier fields, as `distinct` does on a length.
//!
//! A guard takes from a range only values that no valid case has there. It goes by intervals, with
//! each later field at any of its values.

use std::cell::Cell;
use std::cmp::Ordering;

use super::{Mode, Walk};
use crate::domain::bound::Expr;
use crate::domain::{MAX_VALUES, Range};

/// In a group, so many probes do not count against the retries, of which a dense graph needs many.
const EXCUSED_PROBES: u64 = 16;

/// A guard says that `spent + cost + least × (the rows to come) <= bound`.
#[derive(Clone, Debug)]
pub struct Guard {
    pub cost: Expr,
    pub bound: Expr,
    pub spent: Spent,
    pub least: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spent {
    Nothing,
    /// The terms of this sum in earlier rows.
    Sum(usize),
    /// The values so far, less the most that a case may have.
    Values,
}

impl Guard {
    pub fn at_most(cost: Expr, bound: Expr) -> Self {
        Self { cost, bound, spent: Spent::Nothing, least: 0 }
    }

    /// Whether it can hold with the field in `own`. With `is_even`, later rows cost as much as this.
    fn may_hold(&self, walk: &Walk, field: usize, own: [i128; 2], is_even: bool) -> bool {
        let of = |named: usize| match named.cmp(&field) {
            _ if walk.is_yet_to_recall(named, field) => {
                Some(walk.domain.outline.recalls[named].extent.whole()?)
            }
            Ordering::Less => walk.known[named].units_at(0).map(|value| [value; 2]),
            Ordering::Equal => Some(own),
            Ordering::Greater => walk.domain.fields[named].extent.whole(),
        };
        let holds = || {
            let ([cost, _], [_, bound]) = (self.cost.interval(&of)?, self.bound.interval(&of)?);
            let copies = i128::from(walk.place.later_copies());
            let spent = match self.spent {
                Spent::Nothing => return Some(cost <= bound),
                Spent::Sum(sum) => walk.sums[sum],
                // Rows leave room for what stands beside their arrays.
                Spent::Values if is_even && copies > 0 => {
                    walk.position as i128 - walk.domain.max_values as i128 / 2
                }
                Spent::Values => walk.position as i128 - walk.domain.max_values as i128,
            };
            let later = if is_even && cost > 0 {
                cost.checked_mul(copies)?
            } else {
                let rows_left = walk.place.row().map_or(0, |[row, rows]| rows - row - 1);
                self.least.checked_mul(rows_left as i128)?
            };
            Some(spent.checked_add(cost)?.checked_add(later)? <= bound)
        };
        holds().unwrap_or(true)
    }

    fn narrow(&self, walk: &mut Walk, field: usize, range: Range, is_even: bool) -> Option<Range> {
        let probes = Cell::new(0u64);
        let narrowed = Self::bisect(range, |low, high| {
            probes.update(|count| count + 1);
            self.may_hold(walk, field, [low, high], is_even)
        });
        walk.work += probes.get();
        walk.excused += if walk.place.depth > 0 { probes.get().min(EXCUSED_PROBES) } else { 0 };
        narrowed
    }

    /// Each end is bisected over the stretch from it, as a stretch may hold if any part of it does.
    fn bisect(mut range: Range, holds: impl Fn(i128, i128) -> bool) -> Option<Range> {
        let first = |from: i128, to: i128, holds_up_to: &dyn Fn(i128) -> bool| {
            if holds_up_to(from) {
                return Some(from);
            }
            let (mut failing, mut holding) = (from, Some(to).filter(|&to| holds_up_to(to))?);
            while failing.abs_diff(holding) > 1 {
                let middle = failing.midpoint(holding);
                *(if holds_up_to(middle) { &mut holding } else { &mut failing }) = middle;
            }
            Some(holding)
        };
        range.low = first(range.low, range.high, &|end| holds(range.low, end))?;
        range.high = first(range.high, range.low, &|end| holds(end, range.high))?;
        Some(range)
    }
}

impl Walk<'_, '_> {
    #[inline(never)]
    pub(super) fn narrowed(&mut self, field: usize, range: Range) -> Option<Range> {
        // A sweep must find out if the domain has cases that are too long to make.
        let keeps_long = self.mode == Mode::Prune && self.domain.max_values == MAX_VALUES;
        let domain = self.domain;
        let room = domain.fields[field].usage.room.as_ref();
        let range = room.map_or(Some(range), |room| room.narrow(self, range))?;
        domain.fields[field].usage.guards.iter().try_fold(range, |range, guard| {
            let is_even = match guard.spent {
                Spent::Values if keeps_long => return Some(range),
                Spent::Values => self.style.is_some(),
                Spent::Sum(_) => self.style.is_some_and(|style| style.is_even),
                Spent::Nothing => false,
            };
            let range = guard.narrow(self, field, range, false)?;
            Some(is_even.then(|| guard.narrow(self, field, range, true)).flatten().unwrap_or(range))
        })
    }
}
