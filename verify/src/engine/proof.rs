//! What the engine asks of a subject whose errors can be bounded over whole boxes of inputs.

use std::time::Duration;

use itertools::Itertools;

use super::generate::random::between;
use super::generate::rng_for;
use super::{CaseRange, Plan, RunOptions, Scan, Until};
use crate::domain::{Case, Decimal, Domain, Range};

const OPERATION: Duration = Duration::from_nanos(50);
/// The work for a proof where there is no clock.
const PROOF_WORK: u64 = 10_000_000;
/// A bound gets a twentieth of the time, or so much work for each case of the budget, within these limits.
const WORK_FOR_A_CASE: u64 = 20;
const BOUND_WORK: [u64; 2] = [100_000, 8_000_000];
/// The cases that are drawn from each box that resists.
const SUSPECTS_OF_A_BOX: u64 = 8;

/// The range of each field.
pub type InputBox = Vec<Range>;

/// `work` counts operations on intervals, which take about 50 ns each.
pub trait Prover: Send + Sync {
    /// Tries to prove the subject right on every case that meets this condition on the fields.
    fn prove(&self, condition: &str, work: u64, options: &RunOptions) -> Proof;

    /// Whether a proof would hold at this case and, with room to spare, near it.
    fn is_provable(&self, case: &[Decimal]) -> bool;

    /// Bounds the error over the whole domain.
    fn bound(&self, work: u64, options: &RunOptions) -> ErrorBound;

    /// What these proofs take on trust, if anything.
    fn assumption(&self) -> Option<String>;
}

#[derive(Default)]
pub struct Proof {
    /// Boxes in which it is not proved, the worst first.
    pub open: Vec<InputBox>,
    /// Why it is not proved everywhere else either.
    pub reason: Option<String>,
    /// Whether some of the cases may have no right answer.
    pub may_be_undefined: bool,
}

/// Each bound is rounded up, or is the reason why there is none.
#[derive(Clone, Debug)]
pub struct ErrorBound {
    pub absolute: Result<f64, String>,
    pub relative: Result<f64, String>,
    /// It follows from the relative one.
    pub ulps: Option<u64>,
    /// The boxes with the largest bounds.
    pub worst: Vec<InputBox>,
}

/// What came of trying to prove a subject right.
pub struct ProofAttempt {
    /// Whether some case may have no right answer, if it is proved. Otherwise the reason why not.
    pub proved: Result<bool, String>,
    /// Cases in the boxes that resisted.
    pub suspects: Vec<Case>,
}

/// Tries to prove the subject right wherever the condition holds. Single cases that the bounds leave open are judged.
pub fn attempt(
    prover: &dyn Prover,
    scan: Scan,
    condition: &str,
    time: Option<Duration>,
) -> ProofAttempt {
    let work = time.map_or(PROOF_WORK, |_| u64::MAX);
    let Proof { open, reason, may_be_undefined } =
        prover.prove(condition, work, &scan.for_up_to(time).options);
    let suspects = suspects(scan.domain, &open);
    let proved = reason.map_or(Ok(()), Err).and_then(|()| {
        let tally = scan.for_up_to(None).run(CaseRange::all(UNPROVED, &suspects), Until::Failure);
        let is_right = tally.is_whole() && !tally.has_failed();
        is_right
            .then_some(may_be_undefined || tally.undefined > 0)
            .ok_or_else(|| "single cases are left open".into())
    });
    ProofAttempt { proved, suspects }
}

/// The name of the strategy that tries the suspects.
pub const UNPROVED: &str = "unproved";

pub fn bound_work(plan: &Plan) -> u64 {
    let by_time = plan.time.map(|time| (time / 20).div_duration_f64(OPERATION) as u64);
    let by_cases = plan.cases.map(|cases| cases.saturating_mul(WORK_FOR_A_CASE));
    by_time
        .into_iter()
        .chain(by_cases)
        .min()
        .unwrap_or(u64::MAX)
        .clamp(BOUND_WORK[0], BOUND_WORK[1])
}

/// The cases of the domain among the ends of these boxes, and some within them.
pub fn suspects(domain: &Domain, boxes: &[InputBox]) -> Vec<Case> {
    let case = |(nth, ranges): (u64, &InputBox)| {
        let rng = &mut rng_for(0, nth);
        let index = |range: &Range| {
            [range.low, range.high]
                .get(nth as usize)
                .copied()
                .unwrap_or_else(|| between(rng, range.low, range.high))
        };
        ranges
            .iter()
            .map(index)
            .zip(ranges)
            .map(|(index, range)| range.grid.value(index))
            .collect_vec()
    };
    (0..SUSPECTS_OF_A_BOX)
        .cartesian_product(boxes)
        .map(case)
        .filter(|case| domain.contains(case))
        .unique()
        .collect()
}
