//! Rows that are all different, or in order.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::group::RowCheck;
use super::{Mode, RowRule, Walk};
use crate::domain::Decimal;

/// Both rules hold the fields that rows are compared by. With none, whole rows are compared.
#[derive(Debug)]
pub struct Distinct(pub Vec<usize>);

#[derive(Debug)]
pub struct Sorted(pub Vec<usize>);

type Key = SmallVec<[Decimal; 2]>;

fn key(fields: &[usize], walk: &Walk, row: &[Decimal]) -> Key {
    if fields.is_empty() {
        row.into()
    } else {
        fields.iter().map(|&field| walk.known[field]).collect()
    }
}

impl RowRule for Distinct {
    fn start<'a>(&'a self, _: &Walk, _: usize) -> Option<Box<dyn RowCheck + 'a>> {
        Some(Box::new(Seen(&self.0, FxHashSet::default())))
    }
}

struct Seen<'a>(&'a [usize], FxHashSet<Key>);

impl RowCheck for Seen<'_> {
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        self.1.insert(key(self.0, walk, row))
    }
}

impl RowRule for Sorted {
    fn start<'a>(&'a self, _: &Walk, _: usize) -> Option<Box<dyn RowCheck + 'a>> {
        Some(Box::new(Keys(&self.0, Vec::new())))
    }
}

struct Keys<'a>(&'a [usize], Vec<Key>);

impl RowCheck for Keys<'_> {
    /// A repair takes the rows in any order, and sorts them at the end.
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        let own = key(self.0, walk, row);
        // A later rule may have turned the last attempt at this row away.
        self.1.truncate(walk.place.row().map_or(0, |[nth, _]| nth));
        let follows = walk.mode == Mode::Repair || self.1.last().is_none_or(|last| *last <= own);
        self.1.push(own);
        follows
    }

    fn may_need_mending(&self) -> bool {
        true
    }

    fn holds(&self) -> bool {
        self.1.is_sorted()
    }

    fn mend(&self, case: &mut [Decimal], starts: &[usize]) {
        let order = (0..self.1.len()).sorted_by_key(|&nth| &self.1[nth]);
        let sorted =
            order.flat_map(|nth| &case[starts[nth]..starts[nth + 1]]).copied().collect_vec();
        case[starts[0]..][..sorted.len()].copy_from_slice(&sorted);
    }
}
