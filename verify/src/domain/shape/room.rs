//! Values that rise or fall from row to row, as in `(s:prev(e, 0)..1e9 e:s+1..1e9)[n]`. Early rows
//! must leave room for later ones.

use super::{Mode, Walk};
use crate::domain::Range;
use crate::domain::bound::{Expr, rational};

/// What a field of such a chain must leave. All amounts are in units of its last decimal.
#[derive(Clone, Debug)]
pub struct Room {
    /// 1 if the values rise, and -1 if they fall.
    pub sign: i128,
    /// The least that they move from this field to the last of its row, and in each later row.
    pub rest: i128,
    pub step: i128,
    /// What the last field of no row can pass.
    pub limit: Expr,
    /// The fields of the chain from this one to the end of its row, and in a whole row.
    pub links: [i128; 2],
}

impl Room {
    /// Takes from the range only values that no valid case has there, unless the style asks for
    /// even rows. Then a value takes at most twice its share of what is left.
    #[inline]
    pub(super) fn narrow(&self, walk: &Walk, range: Range) -> Option<Range> {
        let Self { sign, rest, step, links, .. } = *self;
        let [row, rows] = walk.place.row()?;
        let later = (rows - row - 1) as i128;
        let limit =
            self.limit.integer(&walk.known).filter(|_| range.whole().is_some()).unwrap_or_else(
                || {
                    let limit = rational(&self.limit.evaluate(&walk.known));
                    if sign > 0 { range.grid.floor(&limit) } else { range.grid.ceil(&limit) }
                },
            );
        // A falling chain is a rising one of the negatives.
        let (near, far) =
            if sign > 0 { (range.low, range.high) } else { (-range.high, -range.low) };
        let spare = (sign * limit - rest - near).saturating_sub(step.saturating_mul(later));
        let is_even = walk.mode == Mode::Repair && walk.style.is_some_and(|style| style.is_even);
        let share =
            if is_even { 2 * spare.max(0) / (links[0] + links[1] * later) + 1 } else { spare };
        let far = far.min(near + spare.min(share));
        let (low, high) = if sign > 0 { (near, far) } else { (-far, -near) };
        (low <= high).then_some(Range { low, high, ..range })
    }
}
