//! From a failure to the smallest one that can be found.
//!
//! Local moves keep the kind of failure. They stall on isolated faults, so the part of the domain
//! below the best case is then searched afresh, and at last swept if it is small enough. Those two
//! steps are searches in their own right, and take a smaller failure of any kind that the scan
//! counts.

mod jumps;
mod lines;
mod proof;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use itertools::Itertools;

use super::scan::{Scan, Stretch, Until};
use super::tally::{Failure, Strategy};
use crate::domain::{Batch, Case, Decimal, Span};
use crate::generate::random::Random;
use crate::generate::{Source, edges};
use crate::judge::Kind;
use crate::record::Smallest;
use lines::Line;

/// What the moves and fresh searches may cost in all, by the trial's estimate.
const EFFORT: Duration = Duration::from_secs(5);

/// Random cases for each fresh search of a part of the domain.
const FRESH_SAMPLES: u64 = 2000;

/// Points tried at once between a passing and a failing point of a line.
const PROBES: u128 = 15;

pub struct Shrunk {
    pub failure: Failure,
    pub smallest: Smallest,
}

/// New values for some positions of a case.
type Edit = Vec<(usize, Decimal)>;

pub fn shrink(scan: Scan, failure: Failure, seed: u64) -> Shrunk {
    let mut shrinker =
        Shrinker { budget: scan.affordable(EFFORT), scan, best: failure, tried: HashSet::new() };
    loop {
        while shrinker.move_locally() {}
        if !shrinker.search_below(seed) {
            return proof::sweep_below(scan, shrinker.best);
        }
    }
}

struct Shrinker<'a> {
    scan: Scan<'a>,
    best: Failure,
    budget: u64,
    /// Hashes of the cases that the moves have tried. A collision costs one move, never a verdict.
    tried: HashSet<u64>,
}

/// A failing case as the moves see it.
struct Start {
    case: Case,
    layout: Vec<Span>,
    places: u32,
}

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.budget == 0 || self.scan.must_stop()
    }

    fn start(&self) -> Start {
        Start {
            case: self.best.case.clone(),
            layout: self
                .scan
                .domain
                .layout(&self.best.case)
                .expect("only cases of the domain are tried"),
            places: self.best.simplicity.places,
        }
    }

    fn edited(&self, start: &Start, edit: Edit) -> Option<Case> {
        let mut values = start.case.clone();
        edit.into_iter().for_each(|(position, value)| values[position] = value);
        self.scan.domain.repair(&start.layout, &values)
    }

    /// One pass over all the moves. Tells whether any helped.
    fn move_locally(&mut self) -> bool {
        let start = self.start();
        let jumps = jumps::all(&start).into_iter().filter_map(|edit| self.edited(&start, edit));
        let mut improved = self.try_simplest_first(jumps.collect(), Some(self.best.kind));
        for turn in 0.. {
            let start = self.start();
            let Some(line) = lines::nth(&start, turn).filter(|_| !self.is_spent()) else {
                break;
            };
            improved |= line.is_some_and(|line| self.descend(&start, &line));
        }
        improved
    }

    /// Goes as far down a line as the failure lasts: a look at every scale, then bisection.
    fn descend(&mut self, start: &Start, line: &Line) -> bool {
        let ladder =
            (0..line.steps.ilog2() + 1).flat_map(|bit| [(1 << bit) - 1, line.steps - (1 << bit)]);
        let mut probes = ladder.sorted().dedup().collect_vec();
        let (mut passing, mut failing) = (0, None);
        while !probes.is_empty() {
            let cases = probes.iter().map(|&step| self.edited(start, line.at(step))).collect_vec();
            let found = self.attempt(cases.iter().flatten().cloned(), Some(self.best.kind));
            let is_best = |case: &Option<Case>| found && case.as_ref() == Some(&self.best.case);
            let passed = cases.iter().position(is_best).unwrap_or(probes.len());
            failing = probes.get(passed).copied().or(failing);
            passing = probes[..passed].last().copied().unwrap_or(passing);
            let Some(failing) = failing.filter(|_| !self.is_spent()) else {
                break;
            };
            let between = (1..=PROBES).map(|i| passing + (failing - passing) * i / (PROBES + 1));
            probes = between.filter(|&step| passing < step && step < failing).dedup().collect();
        }
        failing.is_some()
    }

    /// Edges and random cases with fewer decimals than the best case, or smaller numbers.
    fn search_below(&mut self, seed: u64) -> bool {
        if self.is_spent() {
            return false;
        }
        let parts = proof::parts_below(self.scan.domain, &self.best.simplicity);
        let mut cases = Vec::new();
        for part in &parts {
            cases.extend(edges::of_levels(&part.levels(), |level| self.scan.trial.edges(level)));
            let mut samples = Batch::default();
            Random::new(part, seed).fill(0..FRESH_SAMPLES, &mut samples);
            cases.extend(samples.iter().map(<[_]>::to_vec));
        }
        self.try_simplest_first(cases, self.scan.only)
    }

    fn try_simplest_first(&mut self, mut cases: Vec<Case>, only: Option<Kind>) -> bool {
        cases.sort_by_cached_key(|case| self.scan.domain.simplicity(case));
        self.attempt(cases, only)
    }

    /// Judges those of `cases` that are new and simpler than the best, and keeps the first failure.
    fn attempt(&mut self, cases: impl IntoIterator<Item = Case>, only: Option<Kind>) -> bool {
        let hash = |case: &Case| BuildHasherDefault::<DefaultHasher>::default().hash_one(case);
        let is_worth_trying = |case: &Case| {
            !self.tried.contains(&hash(case))
                && self.scan.domain.simplicity(case) < self.best.simplicity
        };
        let cases = cases.into_iter().filter(is_worth_trying).unique_by(hash);
        let cases = cases.take(self.budget.try_into().unwrap_or(usize::MAX)).collect_vec();
        let tally = Scan { only, ..self.scan }
            .run(&[Stretch::all(Strategy::Shrinking, &cases)], Until::Failure);
        self.budget -= tally.cases();
        self.tried.extend(cases.iter().take(tally.cases() as usize).map(hash));
        tally.simplest.map(|failure| self.best = failure).is_some()
    }
}

impl Start {
    fn span(&self, position: usize) -> &Span {
        let after = self.layout.partition_point(|span| span.positions().end <= position);
        &self.layout[after]
    }

    /// The pairs of values that are moved together. Only the first few take part, as their
    /// number grows with the square.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.case.len().min(8)).tuple_combinations()
    }
}
