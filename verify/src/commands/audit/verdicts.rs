//! Holds each submission's verdicts on the stored tests to those that are expected of it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::test_set::TestSet;
use super::{Auditor, Entrant};
use crate::engine::{Halt, Kind, Phase};
use crate::problem::Fallible;
use crate::problem::package::JudgeVerdict;
use crate::process::Settings;

/// A test's number, with the time of a pass or the kind of failure.
type TestResult = (usize, Result<Duration, Kind>);

/// The accepted ones go first, as the time limit may follow from them. Gives the limits, unless that leaves none.
pub fn judge(
    auditor: &Auditor,
    tests: &TestSet,
    entrants: &mut [Entrant],
) -> Fallible<Option<Settings>> {
    auditor.observer.label("stored tests");
    auditor.observer.begin(Phase::Searching {
        cases: Some((tests.tests.len() * entrants.len()) as u64),
        time: None,
    });
    let (mut accepted, mut others): (Vec<_>, Vec<_>) =
        entrants.iter_mut().partition(|one| one.submission.is_accepted());
    let (first, margin) = (auditor.limits(None)?, auditor.package.time_margin()?);
    accepted.par_iter_mut().with_max_len(1).for_each(|one| hold(auditor, tests, one, &first, 1.0));
    let slowest = accepted
        .iter()
        .filter(|one| one.record.as_expected)
        .map(|one| Duration::from_secs_f64(one.record.seconds))
        .max();
    let limits = auditor.limits(Some(slowest.unwrap_or_default()))?;
    let is_known = slowest.is_some() || limits.timeout == first.timeout;
    others.par_iter_mut().with_max_len(1).for_each(|one| match is_known {
        true => hold(auditor, tests, one, &limits, margin),
        false => {
            one.record.stopped =
                Some("no accepted submission passed, so there is no time limit".into())
        }
    });
    if auditor.observer.is_interrupted() {
        Err(Halt::Interrupted.into())
    } else {
        Ok(is_known.then_some(limits))
    }
}

fn hold(auditor: &Auditor, tests: &TestSet, entrant: &mut Entrant, limits: &Settings, margin: f64) {
    let results = match results(auditor, tests, entrant, limits, margin) {
        Ok(results) => results,
        Err(error) => return entrant.record.stopped = Some(error.message),
    };
    let Entrant { submission, record, .. } = entrant;
    let verdict = |(_, result): &TestResult| JudgeVerdict::of(result.err());
    // A legacy package with scores takes the worst verdict, so the others do not count against it.
    let is_lenient =
        auditor.package.is_legacy() && auditor.package.is_scored() && !submission.is_accepted();
    let is_permitted = |result: &&TestResult| submission.permitted.contains(&verdict(result));
    let has_required = submission.has_required(&results.iter().map(verdict).collect_vec());
    record.as_expected =
        has_required && (is_lenient || results.iter().all(|result| is_permitted(&result)));
    let failures = results.iter().filter(|(_, result)| result.is_err());
    let shown = failures.min_by_key(|result| is_permitted(result) != record.as_expected);
    record.on_tests = Some(shown.and_then(|(_, result)| result.err()));
    record.test = shown.map(|&(nth, _)| {
        let path = &tests.tests[nth].path;
        path.strip_prefix(&auditor.package.root).unwrap_or(path).to_string_lossy().into()
    });
    record.seconds = results
        .iter()
        .filter_map(|(_, result)| result.ok())
        .max()
        .unwrap_or_default()
        .as_secs_f64();
}

/// The results in the tests' order, up to the one that settles the matter.
fn results(
    auditor: &Auditor,
    tests: &TestSet,
    entrant: &Entrant,
    limits: &Settings,
    margin: f64,
) -> Fallible<Vec<TestResult>> {
    let (Entrant { submission, program, .. }, package) = (entrant, &auditor.package);
    let is_slow = submission.permitted.contains(&JudgeVerdict::TimeLimit);
    let timeout = limits.timeout.mul_f64(if is_slow { 1.0 } else { margin });
    let runner =
        tests.runner(&tests.tests, program, &Settings { timeout, ..limits.clone() }, false);
    // The legacy version judges up to the first failure. The current one asks something of every test.
    let settles = |kind| match (
        package.is_legacy(),
        submission.permitted.contains(&JudgeVerdict::of(Some(kind))),
    ) {
        (true, is_permitted) => is_permitted || !package.is_scored() || submission.is_accepted(),
        (false, is_permitted) => !is_permitted,
    };
    // Free cores take the next tests in order. What they began after the settling one is dropped.
    let last = AtomicUsize::new(usize::MAX);
    let run = |nth| {
        let result = runner.run(nth, auditor.observer);
        if !result.as_ref().is_ok_and(|result| !result.is_err_and(settles)) {
            last.fetch_min(nth, Relaxed);
        }
        (nth, result)
    };
    let all: Vec<_> = (0..tests.tests.len())
        .take_while(|&nth| nth <= last.load(Relaxed))
        .par_bridge()
        .map(run)
        .collect();
    let all = all
        .into_iter()
        .filter(|(nth, _)| *nth <= last.load(Relaxed))
        .sorted_by_key(|(nth, _)| *nth);
    all.map(|(nth, result)| Ok((nth, result?))).collect()
}
