//! The map of a sweep. It follows from the labels alone, so shards merge to the map of the single run.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::Map;
use super::fit::{Example, FIRST_EXAMPLES, Fitter};
use super::label::{Label, SweepLabels, WRONG};
use super::partition::{PartCensus, Partition, Sorter, together};
use super::picture::{MapPicture, POINTS};
use super::terms::TermHints;
use crate::domain::{self, Batch, Case, Domain, Grid, MAX_PLACES, mix};
use crate::engine::Basis;
use crate::engine::generate::Source;
use crate::engine::generate::orders::Permutation;
use crate::engine::generate::sweep::{Row, Sweep};

/// The cases that one thread counts at a time.
const CHUNK: u64 = 1 << 16;
/// A stretch of a row that intervals do not place is cut into so many, unless it is no longer than that.
const PARTS: usize = 8;

pub struct LabelledSweep<'a> {
    pub domain: &'a Domain,
    pub sweep: &'a Sweep,
    pub labels: &'a SweepLabels,
}

impl LabelledSweep<'_> {
    fn example(&self, number: u64) -> Option<Example> {
        let (mut batch, (_, label)) =
            (Batch::default(), self.labels.within(number..number + 1).next()?);
        (number < self.sweep.size() && label != Label::Unsent)
            .then(|| self.sweep.fill(number..number + 1, &mut batch))?;
        batch.iter().next().map(|case| Example::new(case.into(), label))
    }

    /// Up to so many numbers of the sweep, drawn at random.
    fn any_numbers(size: u64, most: usize) -> impl Iterator<Item = u64> {
        (0..size).take(most).map(move |nth| Permutation { size, seed: 0 }.at(nth))
    }

    /// Cases from all over these numbers, and from within and beside the stretches of each class.
    pub fn examples(&self, numbers: Range<u64>, most: usize) -> Vec<Example> {
        let classes = self.labels.stretches.iter().into_group_map_by(|(_, label)| label.class());
        let of_stretches = classes.into_values().flat_map(|own| {
            let count = own.len() as u64;
            let within = Self::any_numbers(u64::MAX, most / 2).map(|random| {
                let (numbers, _) = own[(random % count) as usize];
                numbers.start + mix(random) % (numbers.end - numbers.start)
            });
            let ends = Self::any_numbers(count, most / 6).flat_map(|nth| {
                let (Range { start, end }, _) = *own[nth as usize];
                [start.saturating_sub(1), start, end - 1, end]
            });
            within.chain(ends).collect_vec()
        });
        let anywhere = Self::any_numbers(numbers.end - numbers.start, most)
            .map(|offset| numbers.start + offset);
        let all = anywhere.chain(of_stretches).filter(|number| numbers.contains(number));
        all.sorted_unstable().dedup().filter_map(|number| self.example(number)).collect()
    }

    /// The failing cases, the simplest first.
    pub fn failures(&self) -> Vec<Case> {
        let stretches = self.labels.stretches.iter().filter(|(_, label)| label.class() == WRONG);
        let examples = stretches
            .flat_map(|(numbers, _)| numbers.clone())
            .filter_map(|number| self.example(number));
        examples
            .map(|example| example.case)
            .sorted_by_cached_key(|case| self.domain.simplicity(case))
            .collect()
    }

    pub fn map(&self, hints: &TermHints, wants_picture: bool) -> Map {
        let all = 0..self.sweep.size();
        let mut fitter =
            Fitter::new(self.domain, hints, true, self.examples(all.clone(), FIRST_EXAMPLES));
        let (partition, census) =
            fitter.fit(&Partition::default(), |partition| self.census(partition));
        let picture = wants_picture
            .then(|| MapPicture::new(self.domain, &partition, &self.examples(all, POINTS)));
        Map { regions: partition.regions(self.domain, &census, Basis::Exhaustive), picture }
    }

    fn census(&self, partition: &Partition) -> Vec<PartCensus> {
        let (sorter, classes, size) =
            (partition.sorter(self.domain), partition.classes(), self.sweep.size());
        let empty = vec![PartCensus::default(); classes.len()];
        let new = || RowCounter {
            of: self,
            sorter: sorter.clone(),
            classes: &classes,
            census: empty.clone(),
        };
        let counters = (0..size.div_ceil(CHUNK)).into_par_iter().fold(new, RowCounter::with_chunk);
        counters.map(|counter| counter.census).reduce(|| empty.clone(), together)
    }
}

struct RowCounter<'a> {
    of: &'a LabelledSweep<'a>,
    sorter: Sorter<'a>,
    classes: &'a [Option<usize>],
    census: Vec<PartCensus>,
}

impl RowCounter<'_> {
    fn with_chunk(mut self, chunk: u64) -> Self {
        let (sweep, mut first) = (self.of.sweep, chunk * CHUNK);
        sweep.rows(first..sweep.size().min(first + CHUNK), |mut row| {
            let all = 0..row.length;
            self.place(&mut row, first, all);
            first += row.length as u64;
        });
        self
    }

    /// Counts these places of a row, whose first case has this number.
    fn place(&mut self, row: &mut Row, first: u64, places: Range<usize>) {
        let is_long =
            places.len() > PARTS && !self.of.domain.has_arrays() && !row.grid.is_letters();
        let last = row.grid.value(row.first + places.end as i128 - 1);
        if !is_long {
            for nth in places {
                let part = self.sorter.part(row.nth(nth));
                self.count(row, first, nth..nth + 1, part);
            }
        } else if let Some(part) = self.sorter.part_along(row.nth(places.start), last) {
            self.count(row, first, places, part);
        } else {
            let step = places.len().div_ceil(PARTS);
            places
                .clone()
                .step_by(step)
                .for_each(|start| self.place(row, first, start..places.end.min(start + step)));
        }
    }

    fn count(&mut self, row: &mut Row, first: u64, places: Range<usize>, part: usize) {
        let (LabelledSweep { domain, labels, .. }, census) = (self.of, &mut self.census[part]);
        for (numbers, label) in labels
            .within(first + places.start as u64..first + places.end as u64)
            .filter(|(_, label)| *label != Label::Unsent)
        {
            census.count(label, numbers.end - numbers.start);
            let [low, high] = [numbers.start, numbers.end - 1]
                .map(|number| row.first + i128::from(number - first));
            let start = row.first;
            simplest_of(domain::Range { grid: row.grid, low, high }, |index| {
                census.offer(domain, row.nth((index - start) as usize), label)
            });
            if self.classes[part].is_some_and(|class| class != label.class()) {
                for number in [numbers.start, numbers.end - 1].into_iter().dedup() {
                    census.stray(mix(number), row.nth((number - first) as usize), label);
                }
            }
        }
    }
}

/// Gives the value nearest to 0 for each number of decimals. One of those is in the simplest case.
fn simplest_of(range: domain::Range, mut take: impl FnMut(i128)) {
    take(range.simplest());
    match range.grid {
        _ if range.size() <= PARTS as u128 => {
            (range.low..=range.high).filter(|_| range.whole().is_none()).for_each(take)
        }
        Grid::Places(places) => {
            let nearest = range.simplest();
            let away = |unit: i128| (nearest + nearest.signum() * (unit - 1)) / unit * unit;
            (1..=places)
                .map(|dropped| away(10i128.pow(dropped)))
                .filter(|&index| range.contains(index))
                .for_each(take);
        }
        Grid::Floats(_) => {
            let [low, high] =
                [range.low, range.high].map(|end| range.grid.value(end).to_rational());
            let parts = (0..=MAX_PLACES)
                .filter_map(|places| domain::Range::between(Grid::Places(places), &low, &high));
            let indices =
                parts.filter_map(|part| range.grid.index(part.grid.value(part.simplest())));
            indices.filter(|&index| range.contains(index)).for_each(take);
        }
        Grid::Letters(_) => {}
    }
}
