//! Changes known cases: the user's own, and those that the search has seen, rare answers most.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Draws, Offer, Survey};
use crate::domain::{Case, Domain};
use crate::engine::corpus::Corpus;
use crate::engine::generate::mutations::{OF_PAIRS, OF_SMALL, mutant};
use crate::engine::generate::rng_for;
use crate::engine::{CaseRange, Priority, Proposal, Scan, Strategy, Tally};

/// The user's cases are changed if they have at most so many values.
const LONGEST_SEED: usize = 2000;
/// A turn builds on those before it, so the early ones are short. The later ones save launches.
const TURN_CASES: [u64; 2] = [256, 4096];

struct Mutator<'a> {
    domain: &'a Domain,
    seeds: Vec<&'a Case>,
    corpus: Corpus,
    seed: u64,
    draws: Draws,
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let (domain, seed) = (survey.scan.domain, survey.plan.seed);
    let known = survey.scan.hints.seeds.iter().chain(survey.recorded);
    let seeds = known.filter(|case| case.len() <= LONGEST_SEED && domain.contains(case)).collect();
    let (corpus, draws) = Default::default();
    Some(Box::new(Mutator { domain, seeds, corpus, seed, draws }))
}

impl Mutator<'_> {
    fn case(&self, number: u64) -> Option<Case> {
        let rng = &mut rng_for(self.seed, number);
        let mut parent = || {
            let seen = self.corpus.choose(rng, |class| (class.seen[0] as f64).sqrt());
            let own = self.seeds.choose(rng).copied();
            if rng.random_ratio(2, 3) { own.or(seen) } else { seen.or(own) }
        };
        let parents = [&parent()?[..], parent()?];
        let related = number.is_multiple_of(3).then(|| mutant(self.domain, parents, OF_PAIRS, rng));
        related.flatten().or_else(|| mutant(self.domain, parents, OF_SMALL, rng))
    }
}

impl Strategy for Mutator<'_> {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        self.draws = self.draws.after(
            scan,
            most.min((self.draws.next / 2).clamp(TURN_CASES[0], TURN_CASES[1])),
            |nth| self.case(nth),
        );
        Proposal::of(scan, CaseRange::all("mutation", &self.draws.cases))
    }

    fn observe(&mut self, results: &Tally, _: bool) {
        self.corpus.note(&results.signals, usize::MAX);
    }

    fn priority(&self, _: u64) -> Priority {
        super::fading(if self.seeds.is_empty() { 3.0 } else { 6.0 }, self.draws.next)
    }

    fn price(&self, scan: Scan, attempts: u64, _: &Tally) -> u64 {
        attempts * super::steering_price(scan, self.draws.next, 256)
    }
}
