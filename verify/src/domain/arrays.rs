//! Arrays, and the fields that give their lengths.

use smallvec::SmallVec;

use super::expr::{Expr, Hull};
use super::field::Bound;
use super::{Case, Decimal, Domain, Field, Span};

impl Domain {
    pub fn has_arrays(&self) -> bool {
        self.fields.iter().any(|field| !field.is_single())
    }

    /// Whether the length of some array names the field at this position.
    pub fn gives_length(&self, field: usize) -> bool {
        self.fields.iter().any(|array| array.is_sized_by(field).contains(&true))
    }

    /// Whether a case has at least as many values as this field says, it being a length as it is.
    pub(super) fn counts_values(&self, field: usize) -> bool {
        self.fields.iter().any(|array| {
            let is_own = |length: &Bound| length.expr == Expr::Field(field);
            let is_filled = |length: &Bound| {
                is_own(length) || self.hull(length).is_some_and(|hull| hull.low >= 1)
            };
            array.lengths.iter().any(is_own) && array.lengths.iter().all(is_filled)
        })
    }

    fn hull(&self, length: &Bound) -> Option<Hull> {
        length.expr.hull(&|named| self.fields[named].hull()).ok()
    }

    /// No case has more values than this.
    pub fn longest_case(&self) -> usize {
        let elements = |field: &Field| {
            let lengths = field.lengths.iter().map(|length| {
                self.hull(length).and_then(|hull| hull.high.floor().numer().to_usize()).unwrap_or(0)
            });
            lengths.product::<usize>()
        };
        self.fields.iter().map(elements).sum::<usize>().min(self.most_values)
    }

    /// The part of the domain where each field that gives a length is within `more` of its least.
    pub fn with_short_arrays(&self, more: i128) -> Self {
        let mut short = self.clone();
        for (position, field) in short.fields.iter_mut().enumerate() {
            if self.gives_length(position) {
                let cap = field.extent.simplest().abs() + more;
                *field = field.capped(&cap.into()).unwrap_or_else(|| field.clone());
            }
        }
        short
    }

    /// What [`Self::layout`] gives for a case of the domain, without checking its values.
    pub fn spans(&self, case: &[Decimal]) -> Option<Vec<Span>> {
        let (mut earlier, mut start) = (SmallVec::<[Decimal; 8]>::new(), 0);
        let span = |(position, field): (usize, &Field)| {
            let (rows, columns) = field.shape(&earlier)?;
            let range = field.range(&earlier).unwrap_or(field.extent);
            let span = Span { field: position, start, rows, columns, range };
            earlier.push(case.get(start).copied().unwrap_or_default());
            start = span.positions().end;
            (start <= case.len()).then_some(span)
        };
        self.fields.iter().enumerate().map(span).collect()
    }

    /// The case with the field `length` made smaller by `cut.len()`, and that stretch taken out of
    /// every array that it sizes. With `renumber`, values that it bounds, which are likely to be
    /// places in those arrays, move down with what they point at.
    pub fn cut(
        &self,
        layout: &[Span],
        case: &[Decimal],
        length: usize,
        cut: std::ops::Range<usize>,
        renumber: bool,
    ) -> Option<Case> {
        let old_length = case[layout[length].start].units_at(0)?;
        let removed = cut.len() as i128;
        self.build(|span, so_far| {
            let (old, field) = (&layout[span.field], &self.fields[span.field]);
            if span.field == length {
                return Some(old_length - removed);
            }
            let old_place = |place: usize, is_cut: bool, new: usize, old: usize| {
                // An array of 2n values loses two for each one that n loses.
                let lost = old.saturating_sub(new);
                let first_lost = cut.start * (lost / cut.len()).max(1);
                if is_cut && place >= first_lost { place + lost } else { place }
            };
            let (element, [by_rows, by_columns]) =
                (so_far.len() - span.start, field.is_sized_by(length));
            let row = old_place(element / span.columns, by_rows, span.rows, old.rows);
            let column = old_place(element % span.columns, by_columns, span.columns, old.columns);
            if row >= old.rows || column >= old.columns {
                return Some(span.range.simplest());
            }
            let index = span.range.grid.index(case[old.start + row * old.columns + column])?;
            let moves = renumber && field.high.expr.fields().contains(&length);
            let shift = if moves { (index - cut.start as i128).clamp(0, removed) } else { 0 };
            Some(span.range.clamp(index - shift))
        })
    }
}

impl Field {
    /// Whether the number of its rows, and of its columns, depends on that field.
    fn is_sized_by(&self, field: usize) -> [bool; 2] {
        let mut lengths = self.lengths.iter().rev();
        let mut next =
            || lengths.next().is_some_and(|length| length.expr.fields().contains(&field));
        let columns = next();
        [next(), columns]
    }
}
