//! What rows are compared by, and rows that are in order.

use itertools::Itertools;
use smallvec::SmallVec;

use super::group::RowCheck;
use super::{Mode, RowRule, Walk};
use crate::domain::Decimal;

pub type RowKey = SmallVec<[Decimal; 2]>;

/// The fields of each name that rows are compared by. With none, whole rows are compared.
#[derive(Debug)]
pub struct KeyColumns(pub Vec<Vec<usize>>);

impl KeyColumns {
    /// Appends one column to a key, so that keys are in the order of their columns.
    pub(super) fn extend(&self, key: &mut RowKey, walk: &Walk, field: usize, values: &[Decimal]) {
        let like = walk.domain.fields[field].like();
        key.extend(like.usage.big.as_ref().map(|_| (values.len() as i128).into()));
        key.extend_from_slice(values);
        key.extend((like.is_word() && self.0.len() > 1).then_some((-1).into()));
    }

    /// The key of the row that has just been walked. `None` if its alternative lacks a column.
    pub(super) fn key(&self, walk: &Walk, row: &[Decimal]) -> Option<RowKey> {
        let mut key = if self.0.is_empty() { row.into() } else { RowKey::new() };
        for fields in &self.0 {
            let field = walk.in_row(fields, walk.position - row.len())?;
            self.extend(&mut key, walk, field, &walk.values()[walk.spelling(field)]);
        }
        Some(key)
    }
}

#[derive(Debug)]
pub struct Sorted(pub KeyColumns);

impl RowRule for Sorted {
    fn start<'a>(&'a self, _: &Walk, _: usize) -> Option<Box<dyn RowCheck + 'a>> {
        Some(Box::new(Keys(&self.0, Vec::new())))
    }
}

struct Keys<'a>(&'a KeyColumns, Vec<RowKey>);

impl RowCheck for Keys<'_> {
    /// A repair takes the rows in any order, and sorts them at the end.
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        let own = self.0.key(walk, row).unwrap_or_default();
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
