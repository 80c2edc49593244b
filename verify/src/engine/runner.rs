//! All that the engine sees of a subject, its oracle and their comparison.

use std::sync::Arc;
use std::time::Duration;

use super::{Halt, Judgement, RunOptions, Summary, Verdict};
use crate::domain::{Batch, Case, Decimal, Domain};

/// Long enough to hide the cost of handing out work, and short enough to stop promptly.
const BATCH_TIME: Duration = Duration::from_millis(1);
const MAX_BATCH: u128 = 2048;

pub trait Runner: Send + Sync {
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged;

    /// Gives the subject `cases` as one input, once. Describes case number `focus`, unless that
    /// passes and another fails.
    fn explain(&self, cases: &[Case], focus: usize, options: &RunOptions) -> Explanation;

    /// Whether a case of the domain may be sent. Those that may not are counted apart.
    fn admits(&self, _case: &[Decimal]) -> bool {
        true
    }

    /// Whether its verdicts come from a fork server, which plain launches could contradict.
    fn is_forking(&self) -> bool {
        false
    }

    fn stop_forking(&self) {}

    fn costs(&self, domain: &Domain) -> Costs;

    fn summary(&self) -> Summary;
}

/// What cases cost. This decides which are tried, and never a verdict.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// Of one case. It is the same on every run, so the budgets that follow from it are too.
    pub estimate: Duration,
    /// What a case has been taking, where that cannot be known beforehand. Budgets then go by the clock.
    pub measured: Option<Duration>,
    /// The least that an input takes, however few cases it has.
    pub launch: Duration,
    /// How long a case may run, if there is a limit.
    pub limit: Duration,
    /// How many cases the runner would like next.
    pub batch_size: u64,
    /// How many cases a bisection should try at once.
    pub width: u128,
    /// The most cases that share one input, and so may see each other's state.
    pub cases_per_input: usize,
}

impl Costs {
    /// The width where every case is expensive, and where a batch costs little more than one case.
    pub const NARROW: u128 = 2;
    pub const WIDE: u128 = 255;

    /// With a launch as slow as this, a search can afford only some hundreds.
    pub const SLOW_LAUNCH: Duration = Duration::from_millis(8);

    /// Those of independent cases that each take about this long.
    pub fn fixed(estimate: Duration) -> Self {
        let batch_size = BATCH_TIME.as_nanos() / estimate.as_nanos().max(1);
        Self {
            estimate,
            measured: None,
            launch: Duration::ZERO,
            limit: Duration::ZERO,
            batch_size: batch_size.clamp(1, MAX_BATCH) as u64,
            width: 15,
            cases_per_input: 1,
        }
    }
}

#[derive(Debug, Default)]
pub struct Judged {
    /// One for each case, in order. It may end early at a failure, or if the options say to stop.
    pub judgements: Vec<Judgement>,
    /// The answer to each case, if the options want them: the oracle's or, where there is no one right
    /// answer, the subject's own.
    pub answers: Vec<Option<Answer>>,
    /// What each case took that had a run of its own, by its place.
    pub loads: Vec<(usize, Load)>,
    /// The places of the unjudged cases on which the subject ran to its end within its limits.
    pub only_run: Vec<usize>,
    /// One for each failure that need not happen again.
    pub failed_runs: Vec<FailedRun>,
    /// The longest time of such a run, as it counts toward the limit.
    pub failed_time: Duration,
    /// What went wrong, if the last verdict is that the oracle failed.
    pub oracle_failure: Option<String>,
}

impl Judged {
    /// Ends the batch at the next case.
    pub fn halt(&mut self, halt: Halt) {
        if let Halt::Failed(error) = halt {
            self.judgements.push(Verdict::OracleFailed.into());
            self.oracle_failure = Some(error.to_string());
        }
    }
}

/// As much of a right answer as a search needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub fingerprint: u64,
    /// The same for answers that differ only in the size of their numbers.
    pub class: u64,
    /// Its first word, if that is a number.
    pub rough: Option<f64>,
    pub whole: Option<i128>,
}

/// What a program took for one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Load {
    pub time: Duration,
    /// Its parts of the limits on time and on memory.
    pub shares: [f32; 2],
}

impl Load {
    /// Orders cases by their time. Less than a hundredth of the limit is noise, so the longer case then counts as slower.
    pub fn rank(self, case: &[Decimal]) -> (u32, usize, Duration) {
        ((self.shares[0] * 100.0) as u32, case.len(), self.time)
    }
}

/// What a strategy may learn from one case.
#[derive(Clone, Debug)]
pub struct Signal {
    pub case: Case,
    pub answer: Option<Answer>,
    pub load: Option<Load>,
}

/// A failure as it happened, which may not happen again.
#[derive(Clone, Debug)]
pub struct FailedRun {
    /// Places in the batch: of the case, and of all that were in the same input.
    pub case: usize,
    pub together: Arc<[usize]>,
    pub seen: Observed,
}

/// What one run of a subject showed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    pub got: String,
    /// The end of the standard error, if the subject is a program.
    pub errors: Option<Arc<str>>,
    /// A fingerprint of all that the subject printed.
    pub output: u64,
    /// Whether it took so much of its time that another run could well pass the limit.
    pub is_slow: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub verdict: Verdict,
    /// Which of the cases this describes.
    pub focus: usize,
    /// The whole standard input.
    pub input: String,
    pub expected: String,
    /// More about the answer, or what went wrong with the oracle.
    pub detail: Option<String>,
    /// The right answer and the subject's as lines, if either has several.
    pub lines: Option<[Option<String>; 2]>,
    pub seen: Observed,
}

impl Explanation {
    /// `seen.got` stands unless the remark shows the answer.
    pub fn new(
        verdict: Verdict,
        focus: usize,
        input: String,
        remark: Remark,
        seen: Observed,
    ) -> Self {
        let Remark { expected, got, details, .. } = remark;
        let detail = (!details.is_empty()).then(|| details.join("; "));
        let seen = Observed { got: got.unwrap_or(seen.got), ..seen };
        Self { verdict, focus, input, expected, detail, lines: None, seen }
    }

    /// The case to describe, and its verdict: `focus`, unless another fails or else is unjudged.
    pub fn choose(focus: usize, verdicts: impl Iterator<Item = Verdict>) -> (usize, Verdict) {
        let verdicts: Vec<_> = verdicts.collect();
        let first = |is_such: fn(Verdict) -> bool| {
            [focus].into_iter().chain(0..verdicts.len()).find(|&at| is_such(verdicts[at]))
        };
        let focus = first(Verdict::is_bad)
            .or_else(|| first(|verdict| verdict == Verdict::Unjudged))
            .unwrap_or(focus);
        (focus, verdicts[focus])
    }

    /// One with nothing to show.
    pub fn bare(verdict: Verdict, focus: usize) -> Self {
        Self::new(verdict, focus, String::new(), Remark::default(), Observed::default())
    }

    pub fn of_halt(halt: Halt, focus: usize) -> Self {
        match halt {
            Halt::Interrupted => Self::bare(Verdict::Unjudged, focus),
            Halt::Failed(error) => {
                Self { detail: Some(error.to_string()), ..Self::bare(Verdict::OracleFailed, focus) }
            }
        }
    }
}

/// What a comparison says about one answer, for a report.
#[derive(Debug, Default)]
pub struct Remark {
    pub expected: String,
    pub got: Option<String>,
    pub details: Vec<String>,
    /// The number of the first word that differs, if the comparison goes by words.
    pub word: Option<usize>,
}
