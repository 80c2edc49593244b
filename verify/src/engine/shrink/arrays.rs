//! Moves on whole stretches of arrays and columns.

use itertools::{Itertools, chain};

use super::shrinker::{Column, Edit, Start, simplest_value};
use crate::domain::{Case, Decimal, Range, Span, windows};

/// The pairs of vertices grow with the square of this.
const MAX_EXCHANGED: usize = 6;

/// Every column at its simplest value at once, and then every column at its largest one.
pub fn levelled(start: &Start) -> [Edit; 2] {
    let edit = |pick: &dyn Fn(&Column) -> Decimal| {
        start.columns.iter().flat_map(|own| filled(&own.positions, pick(own))).collect()
    };
    let largest = |own: &Column| own.positions.iter().map(|&at| start.case[at]).max();
    [edit(&|own| simplest_value(own.range)), edit(&|own| largest(own).unwrap_or_default())]
}

/// The edit that puts one value at all these positions.
fn filled(positions: &[usize], value: Decimal) -> Edit {
    positions.iter().map(|&at| (at, value)).collect()
}

/// Stretches of each column made simplest, all its values made equal, each replaced by its rank,
/// all sorted, and their sum moved to the last ones.
pub fn jumps(start: &Start) -> impl Iterator<Item = Edit> {
    start.columns.iter().flat_map(move |Column { range, positions }| {
        let (range, values) = (*range, positions.iter().map(|&at| start.case[at]).collect_vec());
        let edit = |values: Vec<Decimal>| positions.iter().copied().zip(values).collect();
        let simplest = simplest_value(range);
        let sizes = (0..4).map(|halvings| positions.len() >> halvings).filter(|&size| size > 0);
        let cleared = sizes.flat_map(move |size| {
            let firsts = windows(positions.len(), size).into_iter();
            firsts.map(move |first| filled(&positions[first..first + size], simplest))
        });

        let distinct = values.iter().copied().sorted().dedup().collect_vec();
        let first_natural = distinct.partition_point(|&value| value < simplest) as i128;
        let rank = |value| distinct.partition_point(|other| other < value) as i128;
        let ranked = [0, first_natural, first_natural - 1].map(|zero| {
            let index = |value| range.clamp(range.simplest() + rank(value) - zero);
            edit(values.iter().map(|value| range.grid.value(index(value))).collect())
        });
        let equal = [0, distinct.len() - 1].map(|nth| filled(positions, distinct[nth]));
        let moved = [values.iter().copied().sorted().collect(), packed(&values, range)].map(edit);
        chain!(ranked, equal, moved, cleared)
    })
}

/// The rows sorted, as they are and with two of the lowest vertices exchanged.
pub fn reordered(start: &Start) -> impl Iterator<Item = Case> {
    let ends = start.spans.iter().filter(|span| start.domain.fields()[span.field].usage.is_end);
    let ends = ends.flat_map(Span::positions).collect_vec();
    let vertices = ends.iter().map(|&at| start.case[at]).sorted().dedup().take(MAX_EXCHANGED);
    let exchanges = std::iter::once(Default::default()).chain(vertices.tuple_combinations());
    exchanges.filter_map(move |(a, b): (Decimal, Decimal)| {
        let mut values = start.case.clone();
        for &at in ends.iter().filter(|&&at| [a, b].contains(&start.case[at])) {
            values[at] = if values[at] == a { b } else { a };
        }
        start.with_sorted_rows(&values)
    })
}

/// The same sum, with the first values as near to the simplest as that allows.
fn packed(values: &[Decimal], range: Range) -> Vec<Decimal> {
    let excess = |&value: &Decimal| range.snap(value) - range.simplest();
    let mut left = values.iter().map(excess).fold(0, i128::saturating_add);
    let mut all = vec![Decimal::default(); values.len()];
    for value in all.iter_mut().rev() {
        let index = range.clamp(range.simplest().saturating_add(left));
        (*value, left) = (range.grid.value(index), left - (index - range.simplest()));
    }
    all
}
