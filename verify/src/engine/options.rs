//! How a caller watches and stops a run, and what the engine asks of each batch.

use std::time::{Duration, Instant};

use super::Kind;
use super::map::label::Keeping;
use crate::domain::{Decimal, Domain, Simplicity};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It ends after so many cases or so much time, whichever comes first.
    Searching {
        cases: Option<u64>,
        time: Option<Duration>,
    },
    /// Cases that passed are run again in other orders.
    Rerunning,
    Shrinking,
}

/// Watches a run, stops it, and tells it the time. Every worker thread calls it once for each batch.
pub trait Observer: Sync {
    /// The clock by which a search shares out its time and ends.
    fn now(&self) -> Instant {
        Instant::now()
    }
    /// Names what the next phases are about.
    fn label(&self, _label: &str) {}

    fn begin(&self, _phase: Phase) {}

    fn judged(&self, _cases: u64) {}

    /// Once this is true, the run ends with what it has.
    fn is_interrupted(&self) -> bool {
        false
    }
}

pub struct Unobserved;

impl Observer for Unobserved {}

impl Default for &dyn Observer {
    fn default() -> Self {
        &Unobserved
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Until {
    #[default]
    End,
    Failure,
}

/// What the engine wants from a batch.
#[derive(Clone, Copy, Default)]
pub struct RunOptions<'a> {
    pub observer: &'a dyn Observer,
    pub deadline: Option<Instant>,
    pub until: Until,
    /// If set, failures of other kinds are of no interest.
    pub only: Option<Kind>,
    /// Whether a wrong answer is of interest all the same, as it tells the most.
    pub or_wrong_answer: bool,
    /// If set, nor is a sanitizer's finding with another signature.
    pub finding: Option<u64>,
    /// If set, nor are those that are not simpler than this, in that domain.
    pub below: Option<(&'a Domain, &'a Simplicity)>,
    pub is_shrinking: bool,
    /// Whether a pass will count toward a proof that a failure is the smallest.
    pub is_proving: bool,
    /// Whether the result will be shown, so that an oracle must spare no effort.
    pub is_explaining: bool,
    /// Whether the oracle is being asked again, before a subject is accused of a wrong answer.
    pub is_rechecking: bool,
    /// Whether programs must be launched plainly, and not forked.
    pub is_plain: bool,
    /// Whether these cases have passed before.
    pub is_rerun: bool,
    /// Whether the tally is to have a signal for each case, and whether those are to have answers.
    pub wants_signals: bool,
    pub wants_answers: bool,
    pub wants_errors: bool,
    /// Whether each verdict will be taken by itself, and not only the first failure.
    pub is_mapping: bool,
    pub keeping: Keeping,
    /// If it is not 0, a sweep keeps its labels while they make no more stretches than this.
    pub label_room: usize,
    /// If set, the steps that an oracle may take on one case, in place of its usual number.
    pub oracle_budget: Option<u64>,
    /// If set, a program gets up to this many cases in one input, whatever suits the cores.
    pub input_size: Option<usize>,
    /// If set, these bytes are the input, in place of the cases written out.
    pub verbatim: Option<&'a [u8]>,
    /// What an input of several cases may take beyond the limit for one.
    pub extra_time: Duration,
}

impl RunOptions<'_> {
    pub fn is_of_interest(&self, case: &[Decimal], kind: Kind) -> bool {
        let is_wanted = self.only.is_none_or(|wanted| kind == wanted);
        (is_wanted || (self.or_wrong_answer && kind == Kind::WrongAnswer))
            && self.is_simple_enough(case)
    }

    pub fn is_simple_enough(&self, case: &[Decimal]) -> bool {
        self.below.is_none_or(|(domain, best)| domain.simplicity(case) < *best)
    }

    pub fn must_stop(&self) -> bool {
        self.observer.is_interrupted()
            || self.deadline.is_some_and(|end| self.observer.now() >= end)
    }
}
