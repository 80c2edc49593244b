//! A limit on the sum of an array, or on how often a letter occurs. It is met by construction.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Mode, Shape, Walk};
use crate::domain::bound::Expr;
use crate::domain::{Decimal, Field, Range};

#[derive(Debug)]
pub struct CountQuota {
    pub text: String,
    pub field: usize,
    /// Whether the field's bounds can still be worked out where the condition stands.
    pub is_in_scope: bool,
    /// The letter that is counted. With none, the values are added up.
    pub letter: Option<u8>,
    /// The least and the most that is allowed.
    pub bounds: [Option<Expr>; 2],
}

impl Shape for CountQuota {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        if walk.mode == Mode::Trust {
            return Some(());
        }
        let (field, mut positions) = (&walk.domain.fields[self.field], Vec::new());
        walk.items.current(field.usage.variable?)?.positions(&mut positions);
        let term = |&at: &usize| match (walk.values()[at].units(), self.letter) {
            (code, Some(letter)) => (code == i128::from(letter)).into(),
            (value, None) => value,
        };
        let total: i128 = positions.iter().map(term).sum();
        let end =
            |side: usize, far| self.bounds[side].as_ref().map_or(Some(far), |end| walk.whole(end));
        let (low, high) = (end(0, i128::MIN)?, end(1, i128::MAX)?);
        if (low..=high).contains(&total) {
            return Some(());
        }
        walk.ensure(walk.mode == Mode::Repair && low <= high, &self.text)?;
        walk.is_patched = true;
        let change = total.clamp(low, high) - total;
        match self.letter {
            Some(letter) => recount(walk, field, positions, letter, change),
            None => {
                let range = if self.is_in_scope { field.range(&walk.known)? } else { field.extent };
                rescale(walk.case()?, range, &positions, change)
            }
        }
    }
}

/// Letters that other conditions count are neither written nor overwritten, if that can be helped.
fn recount(
    walk: &mut Walk,
    field: &Field,
    mut positions: Vec<usize>,
    letter: u8,
    change: i128,
) -> Option<()> {
    let Range { grid, low, high } = field.extent;
    let (mut rng, letter) = (walk.rng(), Decimal::from(letter));
    let is_counted = |value: Decimal| field.usage.counted.contains(&value.whole());
    let case = walk.case()?;
    positions.retain(|&at| (case[at] == letter) == (change < 0));
    positions.shuffle(&mut rng);
    positions.sort_by_key(|&at| is_counted(case[at]));
    let others = (low..=high).map(|index| grid.value(index)).filter(|&other| other != letter);
    let others = others.min_set_by_key(|&other| is_counted(other));
    for &at in positions.get(..usize::try_from(change.unsigned_abs()).ok()?)? {
        case[at] = if change > 0 { letter } else { *others.choose(&mut rng)? };
    }
    Some(())
}

/// Moves every value toward one end of the range by the same part of its distance, which keeps
/// their order. What rounding leaves goes to the last values, or comes from the first.
fn rescale(case: &mut [Decimal], range: Range, positions: &[usize], change: i128) -> Option<()> {
    let (end, sign) = (if change > 0 { range.high } else { range.low }, change.signum());
    let room = |value: Decimal| (end - value.units()).abs();
    let all: i128 = positions.iter().map(|&at| room(case[at])).sum();
    let mut left = Some(change.abs()).filter(|&needed| needed <= all)?;
    let share = left as f64 / all as f64 * (1.0 - 1e-12);
    let mut shift = |at: usize, most: &dyn Fn(i128) -> i128| {
        let step = most(room(case[at])).min(room(case[at])).min(left);
        (case[at], left) = ((case[at].units() + sign * step).into(), left - step);
    };
    positions.iter().for_each(|&at| shift(at, &|room| (room as f64 * share) as i128));
    for most in [1, i128::MAX] {
        for nth in 0..positions.len() {
            shift(positions[if sign > 0 { positions.len() - 1 - nth } else { nth }], &|_| most);
        }
    }
    Some(())
}
