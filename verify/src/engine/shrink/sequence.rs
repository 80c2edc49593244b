//! Faults that need more than one case in the input.

use std::collections::HashSet;
use std::time::Duration;

use super::shrinker::Shrinker;
use crate::domain::{Batch, Case, Decimal, Domain, fingerprint};
use crate::engine::tally::{Failure, Witness};
use crate::engine::{
    Costs, Explanation, FailedRun, Hints, Judged, RunOptions, Runner, Scan, Summary,
};

/// The cases of a longer sequence are not shrunk one by one.
const MAX_SIMPLIFIED: usize = 8;

/// Drops ever shorter stretches of cases, as long as the rest fail in the same way.
pub fn shorten(mut scan: Scan, mut best: Witness) -> Witness {
    scan.options.extra_time = best.extra_time;
    let mut tried = HashSet::new();
    let mut keep_if_failing = |best: &mut Witness, cases: Vec<Case>| {
        let is_other = !cases.is_empty() && cases != best.cases;
        if !is_other || scan.must_stop() || !tried.insert(fingerprint(&cases)) {
            return false;
        }
        let run = scan.runner.explain(&cases, cases.len() - 1, &scan.options);
        scan.options.observer.judged(cases.len() as u64);
        let found = Witness::of(&cases, run).filter(|found| found.kind == best.kind);
        found.map(|found| *best = Witness { extra_time: best.extra_time, ..found }).is_some()
    };

    // Most such faults need only the case before.
    for first in [best.focus.saturating_sub(1), 0] {
        let cases = best.cases[first.min(best.focus)..=best.focus].to_vec();
        keep_if_failing(&mut best, cases);
    }
    // If only the number of cases matters, equal ones leave few different sequences to try.
    let own = best.cases.iter().min_by_key(|case| scan.domain.simplicity(case)).cloned();
    let simplest = scan.domain.build(|span, _| Some(span.range.simplest()));
    for case in own.into_iter().chain(simplest.filter(|case| scan.runner.admits(case))) {
        let cases = vec![case; best.cases.len()];
        keep_if_failing(&mut best, cases);
    }
    let mut size = best.cases.len() / 2;
    while size > 0 && !scan.must_stop() {
        let (mut first, before) = (0, best.cases.len());
        while first < best.cases.len() && !scan.must_stop() {
            let mut cases = best.cases.clone();
            cases.drain(first..(first + size).min(cases.len()));
            if !keep_if_failing(&mut best, cases) {
                first += size;
            }
        }
        let goes_again = size == 1 && best.cases.len() < before;
        size = if goes_again { 1 } else { size / 2 };
    }

    best
}

/// Shrinks each case in turn, with the others as they are.
pub fn simplify(mut scan: Scan, mut best: Witness, seed: u64) -> Witness {
    scan.options.extra_time = best.extra_time;
    let mut improved = best.cases.len() <= MAX_SIMPLIFIED;
    while std::mem::take(&mut improved) {
        for place in 0..best.cases.len() {
            let runner = InPlace { scan, cases: &best.cases, place, focus: best.focus };
            let hints = Hints { has_boundaries: false, ..scan.hints.clone() };
            let within = Scan { runner: &runner, hints: &hints, ..scan }.only(Some(best.kind));
            let shrunk = Shrinker::run(within, failure_at(scan, best.clone(), place), seed);
            if shrunk.case != best.cases[place] {
                best.cases[place].clone_from(&shrunk.case);
                best.seen = shrunk.into_witness().seen;
                improved = true;
            }
        }
    }
    shorten(scan, best)
}

/// The witness as a failure of its case at `place`.
pub fn failure_at(scan: Scan, witness: Witness, place: usize) -> Failure {
    let case = witness.cases[place].clone();
    Failure {
        simplicity: scan.domain.simplicity(&case),
        kind: witness.kind,
        found_by: crate::engine::origin::SHRINKING,
        witness: Some(Witness { cases: vec![case.clone()], focus: 0, ..witness }),
        case,
    }
}

/// A runner in which each case takes one place in a fixed sequence.
struct InPlace<'a> {
    scan: Scan<'a>,
    cases: &'a [Case],
    place: usize,
    focus: usize,
}

impl Runner for InPlace<'_> {
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged {
        let mut judged = Judged::default();
        for (at, case) in cases.iter().enumerate() {
            let run = self.explain(&[case.to_vec()], 0, options);
            judged.judgements.push(run.verdict.into());
            judged.failed_runs.push(FailedRun { case: at, together: [at].into(), seen: run.seen });
        }
        judged
    }

    fn explain(&self, cases: &[Case], focus: usize, options: &RunOptions) -> Explanation {
        let mut sequence = self.cases.to_vec();
        sequence[self.place].clone_from(&cases[focus]);
        self.scan.runner.explain(&sequence, self.focus, options)
    }

    fn admits(&self, case: &[Decimal]) -> bool {
        self.scan.runner.admits(case)
    }

    /// Each case costs a launch.
    fn costs(&self, _: &Domain) -> Costs {
        let launch = Duration::from_millis(10);
        Costs { measured: Some(launch), width: Costs::NARROW, ..Costs::fixed(launch) }
    }

    fn summary(&self) -> Summary {
        self.scan.runner.summary()
    }
}
