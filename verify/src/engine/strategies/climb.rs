//! Hill climbing toward larger errors. It needs no formula, so it serves programs too.
//!
//! The case with the largest error is kept for each stretch of each field. New cases are steps of
//! every size from those, and mostly from the highest.

use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Offer, Survey};
use crate::domain::{Batch, Case, Domain};
use crate::engine::error_map::ErrorMap;
use crate::engine::generate::random::Random;
use crate::engine::generate::{Source, rng_for};
use crate::engine::map::label::KeptCases;
use crate::engine::{CaseRange, Distance, Priority, Proposal, Scan, Strategy, Tally, Verdict};

/// A turn builds on those before it, so it has at most so many cases and values.
const TURN_CASES: u64 = 384;
const TURN_VALUES: usize = 1 << 21;
/// Random cases from this number on have values of every size, and no other strategy gets so far.
const FIRST_RANDOM: u64 = 1 << 62;

pub struct Climber<'a> {
    pub map: ErrorMap<'a>,
    /// How many random cases had an error of each number of bits. The last is for infinite ones.
    pub random_errors: [u64; 66],
    /// If present, it gets a sample of the cases, with the large errors as failures.
    pub kept: Option<KeptCases>,
    pub priority: Priority,
    random: Random,
    steps: Steps<'a>,
    /// The next number of a random case, and of a step.
    next: [u64; 2],
    was_random: bool,
}

pub fn strategy<'a>(Survey { scan, plan, .. }: &'a Survey<'a>) -> Offer<'a> {
    (scan.hints.climbs && scan.runner.summary().unit.is_some())
        .then(|| Box::new(Climber::new(scan.domain, plan.seed, Distance::INFINITE)) as _)
}

impl<'a> Climber<'a> {
    /// Errors above `large` are mapped as such.
    pub fn new(domain: &'a Domain, seed: u64, large: Distance) -> Self {
        Self {
            map: ErrorMap::new(domain, large),
            random_errors: [0; 66],
            kept: None,
            priority: Priority::Weight(1.0),
            random: Random::new(domain, seed),
            steps: Steps { domain, peaks: Vec::new(), seed },
            next: [FIRST_RANDOM; 2],
            was_random: false,
        }
    }
}

impl Strategy for Climber<'_> {
    /// A quarter of the cases are random, to find new hills.
    fn propose<'s>(&'s mut self, mut scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let room = (TURN_VALUES / scan.domain.longest_case().max(1)).max(1) as u64;
        let (most, [random, step]) = (most.min(TURN_CASES).min(room), &mut self.next);
        self.steps.peaks = self.map.peaks().into_iter().map(|(_, case)| case.clone()).collect();
        self.was_random =
            self.steps.peaks.is_empty() || 3 * (*random - FIRST_RANDOM) < *step - FIRST_RANDOM;
        let cases = if self.was_random {
            CaseRange::next("random", &self.random, random, most)
        } else {
            CaseRange::next("climbing", &self.steps, step, most)
        };
        scan.options.wants_errors = true;
        Proposal::of(scan, cases)
    }

    fn observe(&mut self, results: &Tally, is_own: bool) {
        for (error, case) in &results.errors {
            self.map.note(*error, case);
            if let Some(kept) = &mut self.kept {
                kept.push(
                    case,
                    Verdict::of_equality(!self.map.is_large(*error)).with_error(*error),
                );
            }
            let bits =
                if *error == Distance::INFINITE { 65 } else { u64::BITS - error.0.leading_zeros() };
            self.random_errors[bits as usize] += u64::from(is_own && self.was_random);
        }
    }

    fn priority(&self, _: u64) -> Priority {
        self.priority
    }
}

/// Steps of every size from some cases.
pub struct Steps<'a> {
    pub domain: &'a Domain,
    /// The highest first.
    pub peaks: Vec<Case>,
    pub seed: u64,
}

impl Steps<'_> {
    pub fn case(&self, number: u64) -> Option<Case> {
        let mut rng = rng_for(self.seed, number);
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
