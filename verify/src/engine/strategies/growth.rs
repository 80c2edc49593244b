//! Grows small cases to full size, above all those whose class of answer no large case has had.
//!
//! Repeating a case keeps much that a random large one lacks: a sum that the length divides, two
//! arrays that are equal, a word that is a palindrome.

use std::iter::repeat_n;

use rand::RngExt;

use super::{Draws, Offer, Survey, large};
use crate::domain::{Case, Domain};
use crate::engine::corpus::Corpus;
use crate::engine::generate::columns::Columns;
use crate::engine::generate::rng_for;
use crate::engine::{CaseRange, Priority, Proposal, Scan, Strategy, Tally};

struct Grower<'a> {
    domain: &'a Domain,
    corpus: Corpus,
    /// The values in the longest case that has been seen.
    longest: usize,
    seed: u64,
    draws: Draws,
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let (domain, seed) = (large::domain(survey)?, survey.plan.seed);
    let (corpus, longest, draws) = Default::default();
    Some(Box::new(Grower { domain, corpus, longest, seed, draws }))
}

impl Grower<'_> {
    fn case(&self, number: u64) -> Option<Case> {
        let rng = &mut rng_for(self.seed, number);
        let small = self.corpus.choose(rng, |class| (class.seen[1] as f64).powi(2))?;
        let mut columns = Columns::of(self.domain, small)?;
        let mut lengths = columns.lengths();
        lengths.retain(|&field| !columns.field(field).usage.counts_tests);
        let room = |&field: &usize| {
            columns.extent(field).high.checked_div(*columns.values[field].iter().max()?)
        };
        let factor = lengths.iter().filter_map(room).filter(|&factor| factor > 1).max()?;
        // The whole list is repeated, or each of its values. Values that a length bounds may grow with it.
        let (repeats_each, scales) = (rng.random(), rng.random());
        for field in columns.free() {
            let scale = if scales && !columns.field(field).is_fixed() { factor } else { 1 };
            let is_list = repeats_each && !columns.field(field).is_single();
            let copies = if is_list {
                (factor as usize).min(self.domain.longest_case() / small.len())
            } else {
                1
            };
            let values = &mut columns.values[field];
            *values = values
                .iter()
                .flat_map(|index| repeat_n(index.saturating_mul(scale), copies))
                .collect();
        }
        for field in lengths {
            columns.values[field].iter_mut().for_each(|length| *length *= factor);
        }
        columns.build()
    }
}

impl Strategy for Grower<'_> {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        self.draws = self.draws.after(scan, large::turn_size(scan, most), |nth| self.case(nth));
        Proposal::of(scan.in_inputs_of(1), CaseRange::all("growth", &self.draws.cases))
    }

    fn observe(&mut self, results: &Tally, _: bool) {
        self.longest =
            results.signals.iter().map(|signal| signal.case.len()).fold(self.longest, usize::max);
        self.corpus.note(&results.signals, self.longest.max(self.domain.longest_case() / 16) / 4);
    }

    fn priority(&self, _: u64) -> Priority {
        Priority::Later(2.0)
    }

    fn price(&self, scan: Scan, attempts: u64, results: &Tally) -> u64 {
        large::price(scan, attempts, results)
    }
}
