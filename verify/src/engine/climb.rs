//! Hill climbing toward larger errors. It needs no formula, so it serves programs too.
//!
//! The case with the largest error is kept for each stretch of each field. New cases are steps of
//! every size from those, and mostly from the highest.

use std::ops::Range;
use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::error_map::ErrorMap;
use super::scan::{CaseRange, Scan};
use super::tally::{Strategy, Tally};
use crate::domain::{Batch, Case, Domain, mix};
use crate::engine::generate::Source;
use crate::engine::generate::random::Random;
use crate::engine::{Distance, Until};

/// A round builds on those before it, so they are short.
const ROUND_TIME: Duration = Duration::from_millis(30);
const ROUND_CASES: Range<u64> = 16..512;
const ROUND_VALUES: usize = 1 << 21;

/// Random cases from this number on have values of every size, and no other strategy gets so far.
const FIRST_RANDOM: u64 = 1 << 62;

pub struct Climber<'a> {
    pub map: ErrorMap<'a>,
    /// How many random cases had an error of each number of bits. The last is for infinite ones.
    pub random_errors: [u64; 66],
    random: Random,
    seed: u64,
    made: u64,
}

impl<'a> Climber<'a> {
    /// Errors above `large` are mapped as such.
    pub fn new(domain: &'a Domain, seed: u64, large: Distance) -> Self {
        Self {
            map: ErrorMap::new(domain, large),
            random_errors: [0; 66],
            random: Random::new(domain, seed),
            seed,
            made: 0,
        }
    }

    pub fn round_size(scan: Scan) -> u64 {
        let room = (ROUND_VALUES / scan.domain.longest_case().max(1)).max(1) as u64;
        scan.affordable(ROUND_TIME.max(scan.costs().launch * 4))
            .clamp(ROUND_CASES.start, ROUND_CASES.end)
            .min(room)
    }

    /// Judges cases, and notes their errors.
    pub fn visit(&mut self, scan: Scan, cases: CaseRange, until: Until) -> Tally {
        Self::visit_with(&mut self.map, scan, cases, until, |_| ())
    }

    fn visit_with(
        map: &mut ErrorMap,
        mut scan: Scan,
        cases: CaseRange,
        until: Until,
        mut also: impl FnMut(Distance),
    ) -> Tally {
        scan.options.wants_errors = true;
        let mut tally = scan.run(&[cases], until);
        for (error, case) in std::mem::take(&mut tally.errors) {
            map.note(error, &case);
            also(error);
        }
        tally
    }

    /// Goes on for up to so many cases. A quarter of them are random, to find new hills.
    pub fn advance(&mut self, scan: Scan, mut cases: u64, until: Until) -> Tally {
        let mut tally = Tally::default();
        while cases > 0
            && !tally.cut_short
            && tally.oracle_failure.is_none()
            && (until == Until::End || !tally.has_failed())
        {
            let size = Self::round_size(scan).min(cases);
            let peaks: Vec<Case> =
                self.map.peaks().into_iter().map(|(_, case)| case.clone()).collect();
            let (first, fresh) =
                (FIRST_RANDOM + self.made, if peaks.is_empty() { size } else { size / 4 });
            let steps = Steps { domain: scan.domain, peaks, seed: self.seed };
            let steps = CaseRange {
                strategy: Strategy::Climbing,
                source: &steps,
                numbers: first + fresh..first + size,
            };
            tally.absorb(self.visit(scan, steps, until));
            if until == Until::End || !tally.has_failed() {
                let random = CaseRange {
                    strategy: Strategy::Random,
                    source: &self.random,
                    numbers: first..first + fresh,
                };
                let bits = |error: Distance| {
                    if error == Distance::INFINITE {
                        65
                    } else {
                        error.0.checked_ilog2().map_or(0, |log| log + 1)
                    }
                };
                tally.absorb(Self::visit_with(&mut self.map, scan, random, until, |error| {
                    self.random_errors[bits(error) as usize] += 1
                }));
            }
            (self.made, cases) = (self.made + size, cases - size);
        }
        tally
    }
}

struct Steps<'a> {
    domain: &'a Domain,
    /// The highest first.
    peaks: Vec<Case>,
    seed: u64,
}

impl Steps<'_> {
    fn case(&self, number: u64) -> Option<Case> {
        let mut rng = Pcg64Mcg::seed_from_u64(mix(self.seed) ^ number);
        // Each doubling of a peak's place in the order is as likely as any other.
        let place = (self.peaks.len() as f64 + 1.0).powf(rng.random()) as usize - 1;
        let from = self.domain.lay_out(self.peaks.get(place)?.clone())?;
        let moved = *[1, 1, 1, 2, 2, from.case.len().min(16)].choose(&mut rng)?;
        let positions =
            rand::seq::index::sample(&mut rng, from.case.len(), moved.min(from.case.len()));
        let share: f64 = rng.random();
        let edit = positions.into_iter().map(|position| {
            let range = from.span(position).range;
            let reach = 1i128 << (share * f64::from(range.size().ilog2() + 1)) as u32;
            let step = rng.random_range(1..=reach) * if rng.random() { 1 } else { -1 };
            (position, range.grid.value(range.clamp(range.snap(from.case[position]) + step)))
        });
        from.edited(edit).filter(|case| *case != from.case)
    }
}

impl Source for Steps<'_> {
    fn size(&self) -> u64 {
        u64::MAX
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.filter_map(|number| self.case(number)).for_each(|case| batch.push(&case));
    }
}
