//! Moves on whole stretches of arrays.

use itertools::{Itertools, iproduct};

use super::shrinker::{Edit, Start};
use crate::domain::{Case, Decimal, Domain, Grid, Span};

/// The most stretches of one size that are tried. A long array keeps its ends among them.
const MOST_STRETCHES: usize = 32;

/// By how much the field that gives a length could fall.
pub fn spare(start: &Start, length: usize) -> usize {
    let Span { start: position, range, .. } = start.layout[length];
    let index = range.snap(start.case[position]);
    (index - range.simplest()).try_into().unwrap_or(0)
}

/// The case without each stretch of `size` elements in turn, from the last to the first. Then the
/// same with places renumbered, and with sums kept.
pub fn cuts<'a>(
    domain: &'a Domain,
    start: &'a Start,
    length: usize,
    size: usize,
) -> impl Iterator<Item = Case> + 'a {
    let elements = start.case[start.layout[length].start].units_at(0).unwrap_or(0).max(0) as usize;
    let firsts =
        if (1..=elements).contains(&size) { stretches(elements, size) } else { Vec::new() };
    iproduct!(0..3, firsts).filter_map(move |(variant, first)| {
        let cut =
            domain.cut(&start.layout, &start.case, length, first..first + size, variant == 1)?;
        if variant == 2 { with_old_sums(domain, start, cut) } else { Some(cut) }
    })
}

/// Heaps what each array of numbers has lost onto its last values, as far as they can take it.
fn with_old_sums(domain: &Domain, start: &Start, mut case: Case) -> Option<Case> {
    for (old, new) in start.layout.iter().zip(domain.spans(&case)?) {
        let range = new.range;
        if old.positions().len() == new.positions().len() || range.grid == Grid::Letters {
            continue;
        }
        let sum = |values: &[Decimal]| {
            values.iter().try_fold(0i128, |sum, &value| sum.checked_add(range.snap(value)))
        };
        let mut lost =
            sum(&start.case[old.positions()])?.checked_sub(sum(&case[new.positions()])?)?;
        for value in case[new.positions()].iter_mut().rev() {
            let index = range.snap(*value);
            let heaped = range.clamp(index.saturating_add(lost));
            (*value, lost) = (range.grid.value(heaped), lost - (heaped - index));
        }
    }
    Some(case)
}

fn stretches(elements: usize, size: usize) -> Vec<usize> {
    let last = elements - size;
    let stride = size.max(last / MOST_STRETCHES);
    (0..=last).rev().step_by(stride).chain([0]).dedup().collect()
}

/// Stretches of each array made simplest, all its values made equal, and each replaced by its rank.
pub fn jumps(start: &Start) -> impl Iterator<Item = Edit> + '_ {
    let arrays = start.layout.iter().filter(|span| span.positions().len() > 1);
    arrays.flat_map(move |span| {
        let (range, values) = (span.range, &start.case[span.positions()]);
        let simplest = range.grid.value(range.simplest());
        let sizes = (0..4).map(|halvings| values.len() >> halvings).filter(|&size| size > 0);
        let cleared = sizes.flat_map(move |size| {
            stretches(values.len(), size).into_iter().map(move |first| {
                (span.start + first..span.start + first + size).map(|at| (at, simplest)).collect()
            })
        });

        let distinct = values.iter().copied().sorted().dedup().collect_vec();
        let first_natural = distinct.partition_point(|&value| value < simplest) as i128;
        let rank = |value| distinct.partition_point(|other| other < value) as i128;
        let ranked = [0, first_natural, first_natural - 1].map(|zero| {
            let ranks =
                values.iter().map(|value| range.clamp(range.simplest() + rank(value) - zero));
            span.positions().zip(ranks.map(|index| range.grid.value(index))).collect()
        });
        let equal = [distinct[0], distinct[distinct.len() - 1]]
            .map(|value| span.positions().map(|at| (at, value)).collect());
        ranked.into_iter().chain(equal).chain(cleared)
    })
}
