//! How long the cases of a domain are.

use itertools::Itertools;
use rug::Rational;

use super::bound::Expr;
use super::field::Role;
use super::{Decimal, Domain, Field};
use crate::text::shortened;

/// A case with more values than this is described by its lengths.
pub const MOST_NAMED: usize = 8;

impl Domain {
    /// Whether a case is anything but one value of each field.
    #[inline]
    pub fn has_arrays(&self) -> bool {
        self.outline.has_arrays
    }

    #[inline]
    pub fn gives_length(&self, field: usize) -> bool {
        self.fields[field].usage.gives_length
    }

    /// A field has at least and at most so many values in a case.
    fn occurrences(&self, field: &Field) -> [usize; 2] {
        let size = |end: i128| end.max(0).try_into().unwrap_or(usize::MAX);
        let count =
            |expr: &Expr| expr.ends(&self.fields).map_or([0, usize::MAX], |ends| ends.map(size));
        let scopes =
            field.usage.scopes.iter().map(|scope| scope.rows.as_ref().map_or([0, 1], count));
        let own = [usize::from(field.usage.role != Role::Index); 2];
        scopes
            .chain(field.lengths.iter().map(count))
            .fold(own, |all, next| [0, 1].map(|end| all[end].saturating_mul(next[end])))
    }

    /// No case has more values than this.
    pub fn longest_case(&self) -> usize {
        let each = self.fields.iter().map(|field| self.occurrences(field)[1]);
        each.fold(0, usize::saturating_add).min(self.max_values)
    }

    pub fn max_values(&self) -> usize {
        self.max_values
    }

    /// The cases of at most `values` values.
    pub fn shortened(&self, values: usize) -> Self {
        Self { max_values: self.max_values.min(values), ..self.clone() }
    }

    /// The part of the domain where each field that gives a length is within `more` of its least.
    pub fn with_short_arrays(&self, more: i128) -> Self {
        self.with_lengths(|field| field.extent.simplest().abs() + more)
    }

    /// The part of the domain where no length is above `most`, as far as their bounds allow, and
    /// there are only a few tests.
    pub fn with_lengths_up_to(&self, most: i128) -> Self {
        self.with_lengths(|field| {
            if field.usage.counts_tests { 2 } else { most }.max(field.extent.simplest().abs())
        })
    }

    /// The part of the domain where no single number that bounds the values of a list, as that of a
    /// graph's vertices does, is more than `more` above its least.
    pub fn with_low_bounds(&self, more: i128) -> Self {
        let mut low = self.clone();
        let bounds =
            self.fields.iter().filter(|field| !field.is_single()).flat_map(Field::depends_on);
        for at in bounds
            .filter(|&at| self.fields[at].is_single() && self.fields[at].extent.whole().is_some())
        {
            let cap = self.fields[at].extent.simplest().abs().saturating_add(more);
            low.fields[at] =
                low.fields[at].capped(&cap.into()).unwrap_or_else(|| low.fields[at].clone());
        }
        low
    }

    fn with_lengths(&self, cap: impl Fn(&Field) -> i128) -> Self {
        let mut short = self.clone();
        for field in short.fields.iter_mut().filter(|field| field.usage.gives_length) {
            *field = field.capped(&cap(field).into()).unwrap_or_else(|| field.clone());
        }
        short
    }

    /// A part of the domain with every case whose numbers add up to at most `sum` in size. Each
    /// number has only what the least sizes of all the others leave.
    pub fn with_sum_up_to(&self, sum: &Rational) -> Option<Self> {
        let least = |field: &Field| match field.extent {
            range if range.grid.is_letters() => Rational::new(),
            range => range.grid.value(range.simplest()).abs().to_rational(),
        };
        let taken =
            self.fields.iter().map(|field| least(field) * self.occurrences(field)[0] as u64);
        let spare = sum - taken.sum::<Rational>();
        self.map_fields(|field| field.capped(&(least(field) + &spare)))
    }

    /// A case in a few words: its values if they are few, and otherwise its lengths.
    pub fn describe(&self, case: &[Decimal]) -> String {
        let lengths =
            (case.len() > MOST_NAMED).then(|| self.show_lengths(&self.largest_values(case)));
        lengths.flatten().unwrap_or_else(|| shortened(&self.named(case), 100))
    }

    /// Whether no case can be simpler: each field has its fewest values, and each is its simplest.
    pub fn is_simplest(&self, case: &[Decimal]) -> bool {
        let fewest = self.fields.iter().map(|field| self.occurrences(field)[0]);
        let mut is_simplest = case.len() == fewest.fold(0, usize::saturating_add);
        let is_valid = self.each_span(case, |span| {
            let range = self.fields[span.field].extent;
            let simplest = range.grid.value(range.simplest());
            let is_whole = simplest.trimmed().places() == 0 && simplest.exponent() == 0;
            is_simplest &=
                is_whole && case[span.positions()].iter().all(|value| *value == simplest);
        });
        is_simplest && is_valid.is_some()
    }

    /// The largest size of each field's values in a case.
    pub fn largest_values(&self, case: &[Decimal]) -> Vec<Decimal> {
        let mut largest = vec![Decimal::default(); self.fields.len()];
        self.each_span(case, |span| {
            let own = case[span.positions()].iter().map(|value| value.abs());
            largest[span.field] = own.fold(largest[span.field], Ord::max);
        });
        largest
    }

    /// The fields that give lengths, each with its own of these [largest values](Self::largest_values).
    pub fn lengths(&self, largest: &[Decimal]) -> impl Iterator<Item = (&Field, Decimal)> {
        self.fields.iter().zip(largest.to_vec()).filter(|(field, _)| field.usage.gives_length)
    }

    /// Shows the lengths for a report: `n = 200000`, or `n up to 200000, q up to 10`.
    pub fn show_lengths(&self, largest: &[Decimal]) -> Option<String> {
        let lengths = self.lengths(largest).collect_vec();
        let word =
            if matches!(lengths[..], [(only, _)] if only.is_single()) { "=" } else { "up to" };
        let mut shown = lengths.iter().map(|(field, size)| format!("{} {word} {size}", field.name));
        (!lengths.is_empty()).then(|| shown.join(", "))
    }
}
