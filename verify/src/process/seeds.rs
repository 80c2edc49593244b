//! The search where there is no declaration: over a generator's inputs, and over changes to stored
//! tests. A case is only a number that stands for an input, and perhaps a size.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::edits::InputWords;
use super::{Generator, Protocol, Validator};
use crate::domain::{Batch, Case, Decimal, Domain, fingerprint};
use crate::engine::generate::{Made, Source, rng_for};
use crate::engine::{
    CaseRange, Failure, Ledger, Passed, Plan, Proposal, RunOptions, Scan, Search, Shrunk, Strategy,
    Tally, Until, isolate, origin, schedule,
};
use crate::text::{counted, grouped};

/// How long to go on looking for a shorter input, after the first failure. With sizes it is twice that.
const EFFORT: Duration = Duration::from_secs(2);

/// The generator makes up to so many inputs at a time, and the first so many are kept to be run again.
const MAX_ROUND: u64 = 128;
const MAX_KEPT: usize = 128;

/// There is no verdict on fewer different inputs than this, if most seeds only repeat them.
const HANDFUL: u64 = 32;

/// Edited inputs are judged so many at a time. They are kept under numbers that are no seeds.
const EDITS_AT_ONCE: usize = 8;
const FIRST_EDIT: i128 = 1 << 64;

/// Changed tests have the numbers from here on, and are made from stored ones of up to so many bytes.
const FIRST_MUTANT: u64 = 1 << 63;
pub const LONGEST_CHANGED: usize = 1 << 14;
/// Two changes in three are made to an earlier valid change. Of those so many are kept, and short ones for longest.
const MAX_PARENTS: usize = 64;

pub struct SeedSearch {
    pub protocol: Arc<Protocol>,
    pub generator: Arc<Generator>,
    pub validator: Option<Arc<Validator>>,
    /// Stored tests, the shortest first.
    pub stored: Vec<String>,
}

impl SeedSearch {
    fn input(&self, case: &[Decimal], options: &RunOptions) -> Option<Arc<str>> {
        self.generator.input(case, self.protocol.settings.helper_limits(), options).ok()
    }

    /// A stored test as it is or, once each has had its turn, changed a little. `None` if that is not valid.
    fn mutant(
        &self,
        seed: u64,
        nth: u64,
        parents: &[Arc<str>],
        options: &RunOptions,
    ) -> Option<Arc<str>> {
        let short = self.stored.partition_point(|text| text.len() <= LONGEST_CHANGED).max(1);
        if nth < short as u64 {
            return Some(self.stored[nth as usize][..].into());
        }
        let rng = &mut rng_for(seed, nth);
        // Faults that tests miss are mostly on tiny inputs, so half of the draws fall in the shortest eighth.
        let stored = &self.stored[(short as f64 * rng.random::<f64>().powi(3)) as usize];
        let parent = parents
            .choose(rng)
            .filter(|_| rng.random_ratio(2, 3))
            .map_or(&stored[..], |parent| parent);
        let text = InputWords::of(parent).mutant(rng)?.text();
        self.validator
            .as_ref()?
            .rejection(text.as_bytes(), options)
            .ok()?
            .is_none()
            .then(|| text.into())
    }

    /// Tries later seeds, with no larger size, where they give a shorter input.
    fn try_other_seeds(&self, scan: Scan, mut best: Failure) -> Failure {
        let scan = scan.for_up_to(Some(EFFORT * best.case.len() as u32));
        let mut last: u64 = best.case[0].whole();
        while !self.generator.makes_nothing()
            && let Some(longer) = self.input(&best.case, &scan.options)
        {
            let most = best.case.get(1).map_or(0, |size| size.whole());
            let later = Made(u64::MAX, |nth| {
                let case = self.generator.case(last.wrapping_add(nth + 1), nth, most);
                let input = self.input(&case, &scan.options);
                self.generator.keep(&case, &input.filter(|input| input.len() < longer.len())?);
                Some(case)
            });
            let tally = scan.run(CaseRange::all(origin::SHRINKING, &later), Until::Failure);
            let Some(found) = tally.simplest else { break };
            last = found.case[0].whole();
            best = scan.alone(&found).unwrap_or(best);
        }
        best
    }

    /// The first of these forms that is simpler, valid and failing takes the place of `best`'s input.
    fn try_forms(
        &self,
        scan: Scan,
        best: &mut Failure,
        tried: &mut HashSet<u64>,
        forms: impl Iterator<Item = InputWords>,
    ) -> Option<()> {
        let (validator, old) = (self.validator.as_ref()?, self.input(&best.case, &scan.options)?);
        let texts = forms.map(|form| form.text()).take_while(|_| !scan.must_stop());
        let mut texts = texts.filter(|text| {
            (text.len(), &text[..]) < (old.len(), &*old) && tried.insert(fingerprint(text))
        });
        let key = |nth: usize| [&[(FIRST_EDIT + nth as i128).into()], &best.case[1..]].concat();
        let (text, found) = loop {
            let some = texts.by_ref().take(EDITS_AT_ONCE).collect_vec();
            if some.is_empty() {
                return None;
            }
            let valid = Made(u64::MAX, |nth| {
                let (text, case) = (&some[nth as usize], key(nth as usize));
                let input = self.protocol.settings.framing.frame(1, text.clone());
                let Ok(None) = validator.rejection(input.as_bytes(), &scan.options) else {
                    return None;
                };
                self.generator.keep(&case, text);
                Some(case)
            });
            let range = CaseRange::all(origin::SHRINKING, &valid).take(some.len() as u64);
            let found = scan.in_inputs_of(1).run(range, Until::Failure).simplest;
            (0..some.len()).for_each(|nth| self.generator.forget(&key(nth)));
            if let Some(found) = found {
                break (some[(found.case[0].units() - FIRST_EDIT) as usize].clone(), found);
            }
        };
        self.generator.forget(&best.case);
        self.generator.keep(&best.case, &text);
        *best = Failure { case: best.case.clone(), ..found };
        best.witness.iter_mut().for_each(|witness| witness.cases = vec![best.case.clone()]);
        Some(())
    }

    fn edit(&self, scan: Scan, best: &mut Failure) -> Option<()> {
        let (mut tried, mut size) = (HashSet::new(), usize::MAX);
        while !scan.must_stop() {
            let words = InputWords::of(&self.input(&best.case, &scan.options)?);
            size = size.min(words.longest().next_power_of_two());
            if size == 0 {
                self.try_forms(scan, best, &mut tried, words.lowered())?;
                size = 1;
            } else if self.try_forms(scan, best, &mut tried, words.cuts(size)).is_none() {
                size /= 2;
            }
        }
        Some(())
    }
}

/// The strategy that tries each seed or change in turn, but for those that repeat an earlier input.
struct Seeds<'a> {
    search: &'a SeedSearch,
    first: u64,
    changes_tests: bool,
    tried: u64,
    seen: HashSet<u64>,
    turn: Vec<Case>,
    kept: Vec<Case>,
    parents: Vec<Arc<str>>,
}

/// Some numbers give no case, so that a seed which repeats an input counts as an attempt.
impl Source for Seeds<'_> {
    fn size(&self) -> u64 {
        u64::MAX
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.filter_map(|nth| self.turn.get(nth as usize)).for_each(|case| batch.push(case));
    }
}

impl Strategy for Seeds<'_> {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let (search, size) = (self.search, most.min((self.tried / 4).clamp(2, MAX_ROUND)));
        let make = |nth| {
            let seed =
                if self.changes_tests { FIRST_MUTANT + nth } else { self.first.wrapping_add(nth) };
            let case = search.generator.case(seed, nth, u64::MAX);
            match self.changes_tests {
                true => Some((
                    Some(search.mutant(self.first, nth, &self.parents, &scan.options)?),
                    case,
                )),
                false => Some((search.input(&case, &scan.options), case)),
            }
        };
        let numbers = (self.tried..self.tried + size).into_par_iter().filter(|_| !scan.must_stop());
        let made: Vec<_> = numbers.map(make).collect();
        self.tried += made.len() as u64;
        // Where the generator fails, judging its case reports that.
        for (input, case) in made.into_iter().flatten() {
            if input.as_ref().is_none_or(|input| self.seen.insert(fingerprint(input))) {
                input.iter().for_each(|input| search.generator.keep(&case, input));
                self.turn.push(case);
                self.parents.extend(input.filter(|_| self.changes_tests));
            }
        }
        while self.parents.len() > MAX_PARENTS {
            let longest =
                self.parents[..MAX_PARENTS / 4].iter().position_max_by_key(|parent| parent.len());
            self.parents.remove(longest.unwrap_or(0));
        }
        let name = if self.changes_tests { "mutation" } else { "generator" };
        Proposal::of(scan, CaseRange::all(name, self).take(size))
    }

    fn observe(&mut self, results: &Tally, _: bool) {
        let free = MAX_KEPT.saturating_sub(self.kept.len());
        let room = if results.has_failed() { usize::MAX } else { free };
        let is_slowest =
            |case| results.slowest.as_ref().is_some_and(|(_, slowest)| slowest == case);
        let dropped = self.turn.iter().skip(room).filter(|case| !is_slowest(*case));
        dropped.for_each(|case| self.search.generator.forget(case));
        self.kept.extend(self.turn.drain(..).take(room));
    }

    fn close(&mut self, ledger: &mut Ledger) {
        let (different, seeds) = (self.seen.len() as u64, self.tried);
        let inputs = counted(different, "different input");
        let account = format!("the generator printed {inputs} for {}", counted(seeds, "seed"));
        if self.changes_tests {
            ledger.notes.push(format!(
                "changing the stored tests {} times gave {inputs} that the validator accepts",
                grouped(seeds)
            ));
        } else if different < HANDFUL && seeds >= 2 * different {
            ledger.doubts.push(format!("{account}; it must take its seed from its arguments and not from the clock, and so few inputs are better declared with --input"));
        } else if seeds > different {
            ledger.notes.push(account);
        }
        let kept = std::mem::take(&mut self.kept);
        ledger.passed = Some(Passed { cases: Arc::new(kept), is_whole_domain: false });
    }
}

impl Search for SeedSearch {
    fn explore(&self, scan: Scan, _: &[Case], plan: &Plan) -> Ledger {
        let seeds = |changes_tests| {
            let (tried, seen, turn, kept, parents) = Default::default();
            Seeds {
                search: self,
                first: plan.seed,
                changes_tests,
                tried,
                seen,
                turn,
                kept,
                parents,
            }
        };
        let mut both = [
            (!self.stored.is_empty()).then(|| seeds(true)),
            (!self.generator.makes_nothing()).then(|| seeds(false)),
        ];
        let mut all = both.iter_mut().flatten().map(|own| own as _).collect_vec();
        schedule(scan.for_up_to(plan.time), &mut all, plan, Until::Failure)
    }

    /// Without a validator, only the generator knows what is valid, so an input is never edited.
    fn shrink(&self, mut scan: Scan, failure: Failure, _: bool, _: u64) -> Shrunk {
        let first = match isolate(scan, failure) {
            Continue(failure) => failure,
            Break(sequence) => return Shrunk::found(sequence),
        };
        scan.options.or_wrong_answer = scan.options.only.is_none();
        let mut best = self.try_other_seeds(scan.only(Some(first.kind)), first);
        if self.validator.is_some() {
            self.edit(scan.only(Some(best.kind)), &mut best);
        }
        Shrunk::found(best.into_witness())
    }

    fn scope(&self, _: &Domain, given: Option<&Case>) -> String {
        let all = if self.generator.makes_nothing() {
            "the stored tests, and changes to them"
        } else {
            "what the generator prints"
        };
        given.map_or(all, |_| "the one input given").into()
    }
}
