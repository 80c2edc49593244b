//! New cases from an old one, in which each value keeps its place as far as it can.

use std::cell::OnceCell;

use itertools::Itertools;

use super::bound::Expr;
use super::shape::{MAX_DEPTH, Reductions, Shape};
use super::{Case, Decimal, Domain, Field, Span, cuts};

/// A case with its spans.
pub struct LaidOut<'a> {
    pub domain: &'a Domain,
    pub case: Case,
    pub spans: Vec<Span>,
    /// For each field, the numbers of its spans.
    by_field: OnceCell<Vec<Vec<u32>>>,
}

/// Which old elements the new ones are, in some arrays and groups.
pub struct Kept<'a> {
    pub counted: Counted,
    /// The mapping holds only inside these rows.
    pub within: &'a [u32],
    /// Returns an element's old place, given its new place and how many elements there now are.
    pub old_place: &'a dyn Fn(usize, usize) -> usize,
}

impl<'a> Kept<'a> {
    /// Applies to everything that this length counts.
    pub fn by(length: &'a Span, old_place: &'a dyn Fn(usize, usize) -> usize) -> Self {
        Self { counted: Counted::By(length.field), within: length.place.path(), old_place }
    }
}

#[derive(Clone, Copy)]
pub enum Counted {
    /// All whose length names this field.
    By(usize),
    Group(usize),
}

/// An [`old_place`](Kept::old_place) from the places that are kept of a length, which is now
/// `length`. An array of 2n values keeps two for each, and one of n - 1 has none for the first.
pub fn in_old_order(
    length: usize,
    kept: impl Fn(usize) -> usize,
) -> impl Fn(usize, usize) -> usize {
    move |place, count| {
        let each =
            if length > 0 && count.is_multiple_of(length) { (count / length).max(1) } else { 1 };
        let missing = length.saturating_sub(count);
        kept(place / each + missing).saturating_sub(missing) * each + place % each
    }
}

impl Domain {
    pub fn lay_out(&self, case: Case) -> Option<LaidOut<'_>> {
        Some(LaidOut { domain: self, spans: self.spans(&case)?, case, by_field: OnceCell::new() })
    }
}

impl LaidOut<'_> {
    /// The span that holds the value at this position.
    pub fn span(&self, position: usize) -> &Span {
        &self.spans[self.spans.partition_point(|span| span.positions().end <= position)]
    }

    fn numbers(&self, field: usize) -> &[u32] {
        &self.by_field.get_or_init(|| {
            let mut all = vec![Vec::new(); self.domain.fields.len()];
            (0..).zip(&self.spans).for_each(|(number, span)| all[span.field].push(number));
            all
        })[field]
    }

    pub fn spans_of(&self, field: usize) -> impl Iterator<Item = &Span> {
        self.numbers(field).iter().map(|&number| &self.spans[number as usize])
    }

    /// Cases of the domain with up to `size` fewer elements, the likeliest first.
    pub fn reductions(&self, size: usize) -> Reductions<'_> {
        let [tests, others] = [true, false].map(|are_tests| cuts::all(self, size, are_tests));
        Box::new(tests.chain(self.domain.outline.shape.reductions(self, size)).chain(others))
    }

    /// The case of the domain nearest to this one with new values at some positions. An array
    /// that is now shorter loses its end, and one that is longer gains simplest values.
    pub fn edited(&self, edit: impl IntoIterator<Item = (usize, Decimal)>) -> Option<Case> {
        let mut values = self.case.clone();
        edit.into_iter().for_each(|(position, value)| values[position] = value);
        self.rebuilt(&values, &[])
    }

    /// These values with the rows of each outermost group in rising order, if that is a case.
    pub fn with_sorted_rows(&self, values: &[Decimal]) -> Option<Case> {
        let group = |span: &&Span| {
            let scopes = &self.domain.fields[span.field].usage.scopes;
            scopes.iter().find(|scope| scope.rows.is_some()).map(|scope| scope.id)
        };
        let mut case = Case::new();
        for (_, spans) in &self.spans.iter().chunk_by(group) {
            let rows = spans.chunk_by(|span| span.place.path().first().copied());
            let rows = rows.into_iter().map(|(_, row)| {
                row.flat_map(|span| &values[span.positions()]).copied().collect_vec()
            });
            case.extend(rows.sorted().flatten());
        }
        self.domain.contains(&case).then_some(case)
    }

    /// Like [`edited`](Self::edited), from new values at all the old positions.
    /// The first of `kept` that applies counts.
    pub(super) fn rebuilt(&self, values: &[Decimal], kept: &[Kept]) -> Option<Case> {
        let rule = |group: Option<usize>, length: &Expr| {
            kept.iter().find(|kept| match kept.counted {
                Counted::By(field) => length.fields().contains(&field),
                Counted::Group(id) => group == Some(id),
            })
        };
        // For each field, what applies to each group around it and then to its columns and rows.
        let rules_of = |Field { usage, lengths, .. }: &Field| {
            let groups = usage.scopes.iter().filter_map(|own| Some((own.id, own.rows.as_ref()?)));
            let groups = groups.map(|(id, rows)| rule(Some(id), rows));
            groups.chain(lengths.iter().rev().map(|length| rule(None, length))).collect_vec()
        };
        let fields = if kept.is_empty() { &[] } else { self.domain.fields() };
        let rules = fields.iter().map(rules_of).collect_vec();
        let mut next = vec![0; self.domain.fields.len()];
        self.domain.build(|span, so_far| {
            let (element, depth) = (so_far.len() - span.start, usize::from(span.place.depth));
            let old_place = |level: usize, place: usize, count: usize| {
                let rule = rules.get(span.field).and_then(|rules| *rules.get(level)?);
                let rule = rule.filter(|rule| span.place.path().starts_with(rule.within));
                rule.map_or(place, |rule| (rule.old_place)(place, count))
            };
            let mut path = [0; MAX_DEPTH];
            for (level, row) in path[..depth].iter_mut().enumerate() {
                let (new, count) = (span.place.rows[level], span.place.counts[level]);
                let old = old_place(level, new as usize, count as usize);
                *row = old.try_into().unwrap_or(u32::MAX);
            }
            let column = old_place(depth, element % span.columns, span.columns);
            let row = old_place(depth + 1, element / span.columns, span.rows);
            let old = self.find(span.field, &path[..depth], &mut next[span.field]);
            Some(match old.filter(|old| row < old.rows && column < old.columns) {
                Some(old) => span.range.snap(values[old.start + row * old.columns + column]),
                None => span.range.simplest(),
            })
        })
    }

    /// The span of a field in these rows. It is mostly the one at `last`, or the next.
    fn find(&self, field: usize, path: &[u32], last: &mut usize) -> Option<&Span> {
        if !self.domain.has_arrays() {
            return self.spans.get(field);
        }
        let (numbers, span) = (self.numbers(field), |number: &u32| &self.spans[*number as usize]);
        let near = (*last..*last + 2)
            .find(|&at| numbers.get(at).is_some_and(|own| span(own).place.path() == path));
        *last =
            near.or_else(|| numbers.binary_search_by(|own| span(own).place.path().cmp(path)).ok())?;
        Some(span(&numbers[*last]))
    }

    /// Changes the values that this length bounds, which are likely to be places in its arrays.
    pub(super) fn renumber(
        &self,
        values: &mut [Decimal],
        length: &Span,
        mut new: impl FnMut(&Span, i128) -> i128,
    ) {
        let mut is_bounded = vec![false; self.domain.fields.len()];
        is_bounded[length.field] = true;
        for (at, field) in self.domain.fields.iter().enumerate().skip(length.field + 1) {
            is_bounded[at] = field.high.expr.fields().iter().any(|&named| is_bounded[named]);
            if !is_bounded[at] || !field.is_data() || field.extent.whole().is_none() {
                continue;
            }
            for span in self.spans_of(at).filter(|span| span.is_within(length)) {
                for value in &mut values[span.positions()] {
                    *value = new(span, value.units()).into();
                }
            }
        }
    }
}
