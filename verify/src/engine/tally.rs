//! Counts of verdicts.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::map::label::{KeptCases, SweepLabels};
use super::{Distance, Explanation, Judgement, Kind, Load, Observed, Signal, Until, Verdict};
use crate::domain::{Case, Decimal, Domain, Simplicity};

/// The names of the sources of cases that the engine itself refers to. A strategy may use any other.
pub mod origin {
    pub const GIVEN: &str = "given";
    pub const RECORDED: &str = "recorded";
    pub const EDGES: &str = "edges";
    /// Only cases under this name count toward a claim that a domain was exhausted.
    pub const SWEEP: &str = "sweep";
    pub const RERUN: &str = "rerun";
    pub const SHRINKING: &str = "shrinking";
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub case: Case,
    pub kind: Kind,
    pub simplicity: Simplicity,
    /// The name of the strategy that proposed the case.
    pub found_by: &'static str,
    /// The run of a program that showed it.
    pub witness: Option<Witness>,
}

/// One input on which the subject was seen to fail.
#[derive(Clone, Debug)]
pub struct Witness {
    pub cases: Vec<Case>,
    /// The case that it failed on.
    pub focus: usize,
    pub kind: Kind,
    pub seen: Option<Observed>,
    /// As in the [`RunOptions`](crate::engine::RunOptions) of that run.
    pub verbatim: Option<Arc<[u8]>>,
    pub extra_time: Duration,
}

impl Witness {
    pub fn new(cases: Vec<Case>, focus: usize, kind: Kind, seen: Option<Observed>) -> Self {
        Self { cases, focus, kind, seen, verbatim: None, extra_time: Duration::ZERO }
    }

    /// The witness of a run of `cases`, if the subject failed.
    pub fn of(cases: &[Case], run: Explanation) -> Option<Self> {
        let Verdict::Fail(kind) = run.verdict else { return None };
        Some(Self::new(cases.to_vec(), run.focus, kind, Some(run.seen)))
    }
}

impl Failure {
    /// Whether other cases were in the same input, so that it may not fail by itself.
    pub fn was_batched(&self) -> bool {
        self.witness.as_ref().is_some_and(|witness| witness.cases.len() > 1)
    }

    pub fn into_witness(self) -> Witness {
        let Self { case, kind, witness, .. } = self;
        witness.unwrap_or(Witness::new(vec![case], 0, kind, None))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// In the order of their first turns.
    pub by_strategy: Vec<(&'static str, u64)>,
    pub by_oracle: Vec<u64>,
    pub ties: u64,
    pub unjudged: u64,
    /// Those of them on which the subject ran to its end within its limits.
    pub only_run: u64,
    /// The first of them to which the subject's answer was nan.
    pub unjudged_nan: Option<String>,
    /// The largest value of each field, among the longest cases that were judged, and that were only run.
    pub longest: [Vec<Decimal>; 2],
    /// Kept only under a fork server, to be launched plainly.
    pub longest_passed: Option<Case>,
    /// The values in all the cases.
    pub values: u64,
    pub undefined: u64,
    /// Cases of a sweep that may not be sent. They are not among the cases.
    pub unsent: u64,
    pub failures: u64,
    pub simplest: Option<Failure>,
    /// How the oracle itself first failed.
    pub oracle_failure: Option<String>,
    /// How far from its start every case of a sweep has a verdict.
    pub swept: u64,
    pub sweep_has_gap: bool,
    /// One for each case whose answer was asked for, or whose run was measured.
    pub signals: Vec<Signal>,
    /// The case on which a program took longest without failing, and the most memory that any took.
    pub slowest: Option<(Load, Case)>,
    pub memory_share: f32,
    /// The first case with the largest error, if any had one.
    pub largest: Option<(Distance, Case)>,
    /// The error of each case that was judged, if they were asked for.
    pub errors: Vec<(Distance, Case)>,
    /// What the options ask to keep of single cases.
    pub kept: KeptCases,
    pub labels: SweepLabels,
    /// Whether the clock or an interrupt left cases out.
    pub cut_short: bool,
}

impl Tally {
    pub fn cases(&self) -> u64 {
        self.by_strategy.iter().map(|(_, cases)| cases).sum()
    }

    /// Counts cases for a strategy, and gives it the credit for a failure that has none yet.
    pub fn credit(&mut self, strategy: &'static str, cases: u64) {
        match self.by_strategy.iter_mut().find(|(name, _)| *name == strategy) {
            Some((_, count)) => *count += cases,
            None => self.by_strategy.push((strategy, cases)),
        }
        if let Some(failure) = self.simplest.as_mut().filter(|failure| failure.found_by.is_empty())
        {
            failure.found_by = strategy;
        }
    }

    /// The cases that were held to a right answer.
    pub fn judged(&self) -> u64 {
        self.cases() - self.unjudged - self.undefined
    }

    /// Whether a failure of the oracle, or one of the subject that was being looked for, ends a scan.
    #[inline]
    pub fn ends(&self, until: Until) -> bool {
        self.oracle_failure.is_some() || (self.failures > 0 && until != Until::End)
    }

    /// Whether a search for the first failure has nothing more to do.
    pub fn ends_search(&self) -> bool {
        self.has_failed() || self.cut_short
    }

    /// Whether the subject or the oracle failed.
    pub fn has_failed(&self) -> bool {
        self.simplest.is_some() || self.oracle_failure.is_some()
    }

    /// Whether every case that was asked for got a verdict.
    pub fn is_whole(&self) -> bool {
        !self.cut_short && self.unjudged == 0 && self.oracle_failure.is_none()
    }

    /// Counts everything about a case but its strategy.
    #[inline]
    pub fn count(&mut self, domain: &Domain, case: &[Decimal], judgement: Judgement) {
        if let Some(oracle) = judgement.oracle {
            *self.oracle(oracle.into()) += 1;
        }
        if judgement == Judgement::UNJUDGED_NAN {
            self.unjudged_nan.get_or_insert_with(|| domain.line(case));
        } else if judgement.error > self.largest_error() {
            self.largest = Some((judgement.error, case.to_vec()));
        }
        match judgement.verdict {
            Verdict::Pass => {}
            Verdict::Tie => self.ties += 1,
            Verdict::Unjudged => self.unjudged += 1,
            Verdict::Undefined => self.undefined += 1,
            Verdict::OracleFailed => {
                self.unjudged += 1;
                self.oracle_failure
                    .get_or_insert_with(|| format!("the oracle failed on {}", domain.line(case)));
            }
            Verdict::Fail(kind) => {
                self.failures += 1;
                let (simplicity, case) = (domain.simplicity(case), case.to_vec());
                self.offer(Failure { case, kind, simplicity, found_by: "", witness: None });
            }
        }
    }

    #[inline]
    fn largest_error(&self) -> Distance {
        self.largest.as_ref().map_or(Distance(0), |(error, _)| *error)
    }

    pub fn absorb(&mut self, later: Self) {
        if later.largest_error() > self.largest_error() {
            self.largest = later.largest;
        }

        for (strategy, cases) in later.by_strategy {
            self.credit(strategy, cases);
        }
        for (oracle, cases) in later.by_oracle.into_iter().enumerate() {
            *self.oracle(oracle) += cases;
        }
        if !self.sweep_has_gap {
            self.swept += later.swept;
        }
        self.sweep_has_gap |= later.sweep_has_gap;
        self.signals.extend(later.signals);
        self.slowest = self
            .slowest
            .take()
            .into_iter()
            .chain(later.slowest)
            .max_by_key(|(load, case)| load.rank(case));
        self.memory_share = self.memory_share.max(later.memory_share);
        self.errors.extend(later.errors);
        self.kept.absorb(later.kept);
        self.labels.absorb(later.labels);
        self.ties += later.ties;
        self.unjudged += later.unjudged;
        self.only_run += later.only_run;
        self.unjudged_nan = self.unjudged_nan.take().or(later.unjudged_nan);
        self.values += later.values;
        for (own, other) in self.longest.iter_mut().zip(later.longest) {
            *own = own.drain(..).zip_longest(other).map(|both| both.reduce(Ord::max)).collect();
        }
        self.longest_passed =
            self.longest_passed.take().into_iter().chain(later.longest_passed).max_by_key(Vec::len);
        self.undefined += later.undefined;
        self.unsent += later.unsent;
        self.failures += later.failures;
        self.cut_short |= later.cut_short;
        self.oracle_failure = self.oracle_failure.take().or(later.oracle_failure);
        if let Some(failure) = later.simplest {
            self.offer(failure);
        }
    }

    /// Takes the failure of cases that are not counted here, unless this has one of its own.
    pub fn adopt_failure(&mut self, other: Self) {
        if !self.has_failed() {
            self.failures = other.simplest.is_some().into();
            self.simplest = other.simplest;
        }
        self.oracle_failure = self.oracle_failure.take().or(other.oracle_failure);
    }

    #[inline]
    pub fn oracle(&mut self, oracle: usize) -> &mut u64 {
        if self.by_oracle.len() <= oracle {
            self.by_oracle.resize(oracle + 1, 0);
        }
        &mut self.by_oracle[oracle]
    }

    fn offer(&mut self, failure: Failure) {
        if self.simplest.as_ref().is_none_or(|best| failure.simplicity < best.simplicity) {
            self.simplest = Some(failure);
        }
    }
}
