//! Inputs that the user gave or saved. Each reaches the subject as it is, and none is left out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::tally::{Tally, Witness, origin};
use super::{CaseRange, Kind, RunOptions, Saved, Scan, Until, Verdict};
use crate::domain::Case;

/// Cases that a program gets in one run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GivenInput {
    pub cases: Vec<Case>,
    /// The bytes that the cases were read from, if those are to be sent.
    pub verbatim: Option<Arc<[u8]>>,
}

impl From<Vec<Case>> for GivenInput {
    fn from(cases: Vec<Case>) -> Self {
        Self { cases, verbatim: None }
    }
}

pub fn judge(scan: Scan, input: &GivenInput, strategy: &'static str) -> Tally {
    let GivenInput { cases, verbatim } = input;
    if !cases.iter().all(|case| scan.runner.admits(case)) {
        return Tally::default();
    }
    if cases.len() <= 1 && verbatim.is_none() || cases.is_empty() {
        return scan.plainly().run(CaseRange::all(strategy, cases), Until::Failure);
    }
    let whole = as_one_run(scan, input, Duration::ZERO, strategy);
    if cases.len() == 1 || whole.simplest.as_ref().is_none_or(|found| found.kind != Kind::Timeout) {
        return whole;
    }
    // The limit is for one case. Smaller runs show whether any case passes it, and what all need.
    let started = Instant::now();
    let parts = scan.run(CaseRange::all(strategy, cases), Until::Failure);
    if parts.ends_search() {
        return parts;
    }
    let work = started.elapsed() * rayon::current_num_threads() as u32;
    as_one_run(scan, input, work * 4, strategy)
}

fn as_one_run(
    scan: Scan,
    input: &GivenInput,
    extra_time: Duration,
    strategy: &'static str,
) -> Tally {
    let GivenInput { cases, verbatim } = input;
    let options = RunOptions { verbatim: verbatim.as_deref(), extra_time, ..scan.options };
    let run = scan.runner.explain(cases, 0, &options);
    let mut tally = Tally::default();
    tally.count(scan.domain, &cases[run.focus], run.verdict.into());
    tally.credit(strategy, cases.len() as u64);
    match (run.verdict, &mut tally.simplest) {
        // The whole input is withheld with its one case.
        (Verdict::Undefined, _) => tally.unjudged = cases.len() as u64 - 1,
        (Verdict::Unjudged, _) => {
            tally.unjudged = cases.len() as u64;
            tally.cut_short = scan.must_stop();
        }
        (Verdict::OracleFailed, _) => tally.oracle_failure = run.detail.or(tally.oracle_failure),
        (_, Some(failure)) => {
            let witness = Witness::of(cases, run);
            let verbatim = verbatim.clone();
            failure.witness = witness.map(|witness| Witness { verbatim, extra_time, ..witness });
        }
        _ => {}
    }
    tally
}

/// Judges every saved input that lies in the domain, whatever the budget.
pub fn replay_saved(scan: Scan, saved: &[GivenInput]) -> (Tally, Saved) {
    let fits = |case: &Case| scan.domain.contains(case) && scan.runner.admits(case);
    let (mut singles, mut longer, mut counts) = (Vec::new(), Vec::new(), Saved::default());
    for input in saved {
        let is_whole = input.cases.iter().all(fits)
            && input.cases.len() <= scan.costs().cases_per_input.max(1);
        if is_whole && (input.cases.len() > 1 || input.verbatim.is_some()) {
            longer.push(input);
        } else if input.verbatim.is_none() {
            singles.extend(input.cases.iter().filter(|case| fits(case)).cloned());
        }
        *(if is_whole { &mut counts.replayed } else { &mut counts.left_out }) += 1;
    }
    let mut tally =
        scan.plainly().in_inputs_of(1).run(CaseRange::all(origin::RECORDED, &singles), Until::End);
    for input in longer {
        let mut later = judge(scan, input, origin::RECORDED);
        // A failure of one case is simpler than that of a longer input.
        later.simplest.take_if(|_| tally.simplest.is_some());
        tally.absorb(later);
    }
    (tally, counts)
}
