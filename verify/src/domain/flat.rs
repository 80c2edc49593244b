//! The walk of a domain that is only numbers and arrays with no rules. Such cases are made and read by
//! the million, so it is written out here. `tests/suite/shapes.rs` holds it to the walk of the shapes.

use smallvec::SmallVec;

use super::cases::Choose;
use super::shape::{Place, array_item};
use super::{Attempt, Case, CaseItems, Decimal, Domain, Item, Range, Span};

enum FlatEnding {
    Invalid,
    TooLong,
}

impl Domain {
    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        !self.outline.has_rules
    }

    /// Shows each field's span to `visit`, which gives the value of a single one. Returns the number of values.
    #[inline(always)]
    fn walk_flat(
        &self,
        mut visit: impl FnMut(&Span) -> Option<Decimal>,
    ) -> Result<usize, FlatEnding> {
        let (mut known, mut start) = (SmallVec::<[Decimal; 8]>::new(), 0);
        for (field, own) in self.fields.iter().enumerate() {
            let length = |nth: usize| {
                let length =
                    own.lengths[nth].floor_at(&known).and_then(|length| length.try_into().ok());
                length.ok_or(FlatEnding::Invalid)
            };
            let (rows, columns): (usize, usize) = match own.lengths.len() {
                0 => (1, 1),
                1 => (1, length(0)?),
                _ => (length(0)?, length(1)?),
            };
            let count = rows.saturating_mul(columns);
            if count > self.max_values.saturating_sub(start) {
                return Err(FlatEnding::TooLong);
            }
            // A copy of a whole range would stall the processor. An empty array needs no value, so its bounds do not have to allow one.
            let Range { grid, mut low, mut high } = own.extent;
            if count > 0 && !own.fixed {
                Range { low, high, .. } = own.range(&known).ok_or(FlatEnding::Invalid)?;
            }
            let range = Range { grid, low, high };
            let value =
                visit(&Span { field, start, rows, columns, range, place: Place::default() });
            let value = value.ok_or(FlatEnding::Invalid)?;
            if field + 1 < self.fields.len() {
                known.push(value);
            }
            start += count;
        }
        Ok(start)
    }

    #[inline]
    pub(super) fn make_flat(&self, case: &mut Case, mut choose: impl Choose) -> Attempt {
        case.clear();
        let ending = self.walk_flat(|span| {
            let mut value = Decimal::default();
            for _ in span.positions() {
                value = span
                    .range
                    .grid
                    .value(choose(span, case).filter(|&index| span.range.contains(index))?);
                case.push(value);
            }
            Some(value)
        });
        Attempt {
            is_made: ending.is_ok(),
            work: case.len().max(self.fields.len()) as u64,
            is_too_long: matches!(ending, Err(FlatEnding::TooLong)),
            is_too_costly: false,
        }
    }

    pub(super) fn contains_flat(&self, case: &[Decimal]) -> bool {
        let ending = self.walk_flat(|span| {
            let fits = |&value| {
                span.range.grid.index(value).is_some_and(|index| span.range.contains(index))
            };
            let values = case.get(span.positions())?;
            values.iter().all(fits).then(|| values.first().copied().unwrap_or_default())
        });
        ending.is_ok_and(|count| count == case.len())
    }

    #[inline(always)]
    pub(super) fn flat_items(&self, case: &[Decimal], items: &mut CaseItems) -> Option<()> {
        let ending = self.walk_flat(|span| {
            let field = &self.fields[span.field];
            match field.lengths.len() {
                _ if field.usage.variable.is_none() => {}
                0 => items.push(Item::Value(span.start)),
                1 => items.push(Item::Row(span.positions())),
                _ => items.push(array_item(field, span)),
            }
            Some(case.get(span.positions())?.first().copied().unwrap_or_default())
        });
        ending.is_ok_and(|count| count == case.len()).then_some(())
    }
}
