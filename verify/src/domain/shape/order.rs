//! What rows are compared by, and rows that are in order.

use itertools::Itertools;
use smallvec::SmallVec;

use super::group::RowCheck;
use super::{Mode, RowRule, Walk};
use crate::domain::Decimal;

pub type RowKey = SmallVec<[Decimal; 2]>;

/// Values in few bytes, for a table of them.
pub type PackedKey = SmallVec<[u8; 24]>;

#[inline]
pub fn packed(values: &[Decimal]) -> PackedKey {
    let mut key = PackedKey::new();
    values.iter().for_each(|value| value.pack(&mut key));
    key
}

/// The fields of each name that rows are compared by. With none, whole rows are compared.
#[derive(Debug)]
pub struct KeyColumns(pub Vec<Vec<usize>>);

impl KeyColumns {
    /// Gives the values that one column adds to a key, so that keys are in the order of their columns.
    #[inline]
    pub(super) fn column(
        &self,
        walk: &Walk,
        field: usize,
        values: &[Decimal],
        mut add: impl FnMut(Decimal),
    ) {
        let like = walk.domain.fields[field].like();
        like.usage.big.iter().for_each(|_| add((values.len() as i128).into()));
        values.iter().copied().for_each(&mut add);
        if like.is_word() && self.0.len() > 1 {
            add((-1).into());
        }
    }

    /// Gives the key of the row that has just been walked. `None` if its alternative lacks a column.
    #[inline]
    pub(super) fn each(
        &self,
        walk: &Walk,
        row: &[Decimal],
        mut add: impl FnMut(Decimal),
    ) -> Option<()> {
        row.iter().copied().filter(|_| self.0.is_empty()).for_each(&mut add);
        self.0.iter().try_for_each(|fields| {
            let field = walk.in_row(fields, walk.position - row.len())?;
            self.column(walk, field, &walk.values()[walk.spelling(field)], &mut add);
            Some(())
        })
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
        let mut own = RowKey::new();
        self.0.each(walk, row, |value| own.push(value)).expect("every row has these columns");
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
