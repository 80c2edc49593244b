//! Rows whose intervals have no point in common, or none where some other fields are equal.

use std::collections::BTreeMap;

use super::group::RowCheck;
use super::{KeyColumns, RowKey, RowRule, Walk};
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
        Some(Box::new(Intervals { rule: self, ends: BTreeMap::new(), last: None }))
    }
}

struct Intervals<'a> {
    rule: &'a Disjoint,
    /// The upper end of each, by its line and its lower end.
    ends: BTreeMap<(RowKey, Decimal), Decimal>,
    /// The latest with its row, which a later rule may have turned away.
    last: Option<(usize, (RowKey, Decimal))>,
}

impl RowCheck for Intervals<'_> {
    fn admit(&mut self, walk: &Walk, row: &[Decimal]) -> bool {
        let nth = walk.place.row().map_or(0, |[nth, _]| nth);
        if let Some((_, key)) = self.last.take().filter(|(row, _)| *row == nth) {
            self.ends.remove(&key);
        }
        let [a, b] = self.rule.ends.map(|end| walk.known[end]);
        let line = if self.rule.line.0.is_empty() { None } else { self.rule.line.key(walk, row) };
        // Of the intervals that begin by this one's end, only the last can reach it.
        let mut key = (line.unwrap_or_default(), a.max(b));
        let last = self.ends.range(..=&key).next_back();
        if last.is_some_and(|((line, _), end)| *line == key.0 && *end >= a.min(b)) {
            return false;
        }
        key.1 = a.min(b);
        self.last = Some((nth, key.clone()));
        self.ends.insert(key, a.max(b));
        true
    }
}
