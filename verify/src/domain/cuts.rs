//! Shorter cases: a stretch is taken out of all the arrays and groups that one field counts.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::{Itertools, iproduct};

use super::bound::Expr;
use super::edit::{Kept, in_old_order};
use super::field::Usage;
use super::{Case, Decimal, LaidOut, Span, windows};

/// Of a length in each of many rows, only so many are cut, the largest first.
const MAX_INSTANCES: usize = 32;

/// The cuts of the fields that count tests, or of the others.
pub fn all<'a>(from: &'a LaidOut, size: usize, are_tests: bool) -> impl Iterator<Item = Case> + 'a {
    let is_cut = move |usage: &Usage| usage.gives_length && usage.counts_tests == are_tests;
    let key = move |span: &&Span| (Reverse(from.case[span.start]), span.start);
    let largest = move |field| from.spans_of(field).k_smallest_by_key(MAX_INSTANCES, key);
    let fields = from.domain.fields.iter().positions(move |field| is_cut(&field.usage));
    fields.flat_map(largest).flat_map(move |length| of_length(from, length, size))
}

/// The case without each stretch of up to `size` elements in turn, from the last to the first. Then
/// the same with places renumbered, and with sums kept.
fn of_length(from: &LaidOut, length: &Span, size: usize) -> impl Iterator<Item = Case> {
    let elements = length.range.snap(from.case[length.start]);
    let size = size.min((elements - length.range.simplest()).try_into().unwrap_or(0));
    let mut firsts = if size > 0 { windows(elements as usize, size) } else { Vec::new() };
    // A graph has better ways to lose vertices, unless it has no edges.
    if from.domain.fields[length.field].usage.counts_vertices {
        firsts.truncate(1);
    }
    iproduct!(0..3, firsts).filter_map(move |(variant, first)| {
        let cut = cut(from, length, first..first + size, variant == 1)?;
        if variant == 2 { with_old_sums(from, cut) } else { Some(cut) }
    })
}

/// With `renumber`, places move down with what they point at, and a permutation closes its gaps.
fn cut(from: &LaidOut, length: &Span, cut: Range<usize>, renumber: bool) -> Option<Case> {
    let (mut values, removed) = (from.case.clone(), cut.len() as i128);
    let shorter = values[length.start].units_at(0)? - removed;
    values[length.start] = shorter.into();
    if renumber {
        let (mut gaps, mut gaps_of) = (Vec::new(), None);
        from.renumber(&mut values, length, |span, value| {
            let field = &from.domain.fields[span.field];
            if !field.usage.is_distinct || field.lengths != [Expr::Field(length.field)] {
                return value - (value - cut.start as i128).clamp(0, removed);
            }
            if gaps_of.replace(span.start) != Some(span.start) {
                let gone = &from.case[span.positions()][cut.clone()];
                gaps = gone.iter().map(|gone| gone.units()).sorted().collect();
            }
            value - gaps.partition_point(|&gone| gone < value) as i128
        });
    }
    let old_place = in_old_order(shorter.try_into().ok()?, |place| {
        if place < cut.start { place } else { place + cut.len() }
    });
    from.rebuilt(&values, &[Kept::by(length, &old_place)])
}

/// Adds what each field of many numbers has lost to its last values, as far as they can take it.
fn with_old_sums(from: &LaidOut, case: Case) -> Option<Case> {
    let new = from.domain.lay_out(case)?;
    let mut values = new.case.clone();
    for (at, field) in from.domain.fields.iter().enumerate() {
        let [old_places, new_places] =
            [from, &new].map(|case| case.spans_of(at).flat_map(Span::positions).collect_vec());
        let range = field.extent;
        let is_summed = field.is_data() && !field.usage.is_end && !range.grid.is_letters();
        if !is_summed || old_places.len() == new_places.len() {
            continue;
        }
        let sum = |case: &[Decimal], places: &[usize]| {
            places.iter().try_fold(0i128, |sum, &at| sum.checked_add(range.snap(case[at])))
        };
        let mut lost = sum(&from.case, &old_places)?.checked_sub(sum(&values, &new_places)?)?;
        for &place in new_places.iter().rev() {
            let (range, index) = (new.span(place).range, range.snap(values[place]));
            let raised = range.clamp(index.saturating_add(lost));
            (values[place], lost) = (range.grid.value(raised), lost - (raised - index));
        }
    }
    new.rebuilt(&values, &[])
}
