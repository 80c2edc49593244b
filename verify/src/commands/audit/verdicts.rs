//! Holds each submission's verdicts on the stored tests to those that are expected of it.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::test_set::{TestResult, TestRunner, TestSet};
use super::{Auditor, Entrant};
use crate::engine::{Halt, Phase};
use crate::problem::Fallible;
use crate::problem::package::JudgeVerdict;
use crate::process::Settings;

/// Those that bound the time limit go first, as it may follow from them. Gives the limits, unless that leaves none.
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
    let (mut bounding, mut others): (Vec<_>, Vec<_>) =
        entrants.iter_mut().partition(|one| one.submission.bounds_time);
    let (first, margin) = (auditor.limits(None)?, auditor.package.time_margin()?);
    bounding.par_iter_mut().with_max_len(1).for_each(|one| hold(auditor, tests, one, &first, 1.0));
    bounding.retain(|one| one.record.as_expected);
    let slowest = bounding.iter().map(|one| Duration::from_secs_f64(one.record.seconds)).max();
    let (limits, factor) =
        (auditor.limits(Some(slowest.unwrap_or_default()))?, auditor.package.time_factor()?);
    for one in
        bounding.iter_mut().filter(|one| one.record.seconds * factor > limits.timeout.as_secs_f64())
    {
        one.record
            .notes
            .push(format!("the format wants a time limit of {factor} times its longest run"));
    }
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

/// One submission on its way through the tests.
struct Judging<'a> {
    auditor: &'a Auditor<'a>,
    set: &'a TestSet,
    runner: TestRunner<'a>,
    results: Vec<TestResult>,
}

fn hold(auditor: &Auditor, set: &TestSet, entrant: &mut Entrant, limits: &Settings, margin: f64) {
    let (Entrant { submission, program, record }, package) = (entrant, &auditor.package);
    let is_slow = submission.permitted.contains(&JudgeVerdict::TimeLimit);
    let timeout = limits.timeout.mul_f64(if is_slow { 1.0 } else { margin });
    let runner = set.runner(&set.tests, program, &Settings { timeout, ..limits.clone() }, false);
    let (mut judging, all) =
        (Judging { auditor, set, runner, results: Vec::new() }, 0..set.tests.len());
    let is_permitted = |result: &TestResult| submission.permitted.contains(&result.verdict());
    // The legacy version expects one verdict of the grader. The current one, and `accepted`, ask something of every test.
    let counted = match package.is_legacy() && !submission.is_accepted() {
        true => judging.grade(&package.root.join("data"), all).map(Vec::from_iter),
        false => judging.run(all, |result| !is_permitted(result)),
    };
    let counted = match counted {
        Ok(counted) => counted,
        Err(error) => return record.stopped = Some(error.message),
    };
    let verdicts = counted.iter().map(TestResult::verdict).collect_vec();
    record.as_expected = submission.has_required(&verdicts) && counted.iter().all(is_permitted);
    let failures = counted.iter().filter(|result| result.failure.is_some());
    let deciding = failures.min_by_key(|result| is_permitted(result) != record.as_expected);
    let shown = deciding.or(judging.results.iter().find(|result| result.failure.is_some()));
    record.notes.extend(
        (deciding.is_none() && shown.is_some()).then(|| {
            "by the grader's flags in testdata.yaml, a judge accepts it all the same".into()
        }),
    );
    record.on_tests = Some(shown.and_then(|result| result.failure));
    record.test = shown.map(|result| package.name_of(&set.tests[result.nth].path));
    let in_time =
        judging.results.iter().filter(|result| result.verdict() != JudgeVerdict::TimeLimit);
    record.seconds = in_time.map(|result| result.time).max().unwrap_or_default().as_secs_f64();
}

impl Judging<'_> {
    /// The failure that gives a folder its verdict. `tests` are those under it.
    fn grade(&mut self, folder: &Path, tests: Range<usize>) -> Fallible<Option<TestResult>> {
        let (grader, set, mut parts) = (self.auditor.package.grader(folder)?, self.set, Vec::new());
        let subfolder = |&nth: &usize| {
            set.tests[nth].path.ancestors().skip(1).find(|own| own.parent() == Some(folder))
        };
        for (subfolder, run) in &tests.chunk_by(subfolder) {
            let run = run.collect_vec();
            let tests = run[0]..run[0] + run.len();
            match subfolder {
                Some(subfolder) => parts.push(self.grade(subfolder, tests)?),
                None => {
                    let results =
                        self.run(tests, |result| grader.breaks && result.failure.is_some())?;
                    parts.extend(results.into_iter().map(|result| result.failure.map(|_| result)));
                }
            }
            if grader.breaks && parts.iter().any(Option::is_some) {
                break;
            }
        }
        let verdicts = parts
            .iter()
            .map(|part| JudgeVerdict::of(part.and_then(|own| own.failure)))
            .collect_vec();
        Ok(grader.deciding(&verdicts).and_then(|nth| parts[nth]))
    }

    /// The results in the tests' order, up to the first that settles the matter.
    fn run(
        &mut self,
        tests: Range<usize>,
        settles: impl Fn(&TestResult) -> bool + Sync,
    ) -> Fallible<Vec<TestResult>> {
        // Free cores take the next tests in order. What they began after the settling one is dropped.
        let last = AtomicUsize::new(usize::MAX);
        let run = |nth| {
            let result = self.runner.run(nth, self.auditor.observer);
            if result.as_ref().map_or(true, &settles) {
                last.fetch_min(nth, Relaxed);
            }
            (nth, result)
        };
        let is_due = |nth: &usize| *nth <= last.load(Relaxed);
        let all: Vec<_> = tests.take_while(is_due).par_bridge().map(run).collect();
        let all = all.into_iter().filter(|(nth, _)| is_due(nth)).sorted_by_key(|(nth, _)| *nth);
        let all: Vec<_> = all.map(|(_, result)| result).try_collect()?;
        self.results.extend(&all);
        Ok(all)
    }
}
