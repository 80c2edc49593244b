//! Rows whose intervals have no point in common, or none where some other fields are equal.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::group::RowCheck;
use super::order::PackedKey;
use super::{KeyColumns, RowRule, Walk};
use crate::domain::Decimal;

#[derive(Debug)]
pub struct Disjoint {
    /// The fields of an interval's ends, which belong to it.
    pub ends: [usize; 2],
    /// Rows that differ in these lie on different lines.
    pub line: KeyColumns,
}

impl RowRule for Disjoint {
    fn start<'a>(&'a self, _: &Walk, _: usize) -> Option<Box<dyn RowCheck + 'a>> {
        Some(Box::new(Intervals { rule: self, ends: FxHashMap::default(), last: None }))
    }
}

struct Intervals<'a> {
    rule: &'a Disjoint,
    /// For each line, the upper end of each interval by its lower end.
    ends: FxHashMap<PackedKey, BTreeMap<Decimal, Decimal>>,
    /// The row, the line and the lower end of the latest, which a later rule may have turned away.
    last: Option<(usize, PackedKey, Decimal)>,
}

impl RowCheck for Intervals<'_> {
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        let nth = walk.place.row().map_or(0, |[nth, _]| nth);
        if let Some((_, line, low)) = self.last.take().filter(|(row, ..)| *row == nth) {
            self.ends.entry(line).or_default().remove(&low);
        }
        let (mut line, [a, b]) = (PackedKey::new(), self.rule.ends.map(|end| walk.known[end]));
        if !self.rule.line.0.is_empty() {
            self.rule.line.each(walk, row, |value| value.pack(&mut line));
        }
        let (ends, low, high) = (self.ends.entry(line.clone()).or_default(), a.min(b), a.max(b));
        // Of the intervals that begin by this one's end, only the last can reach it.
        let is_free = ends.range(..=high).next_back().is_none_or(|(_, end)| *end < low);
        if is_free {
            ends.insert(low, high);
            self.last = Some((nth, line, low));
        }
        is_free
    }
}
