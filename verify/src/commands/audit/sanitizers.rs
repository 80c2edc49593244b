//! Runs the accepted programs in C and C++ on the stored tests under the sanitizers. The search sees only the short ones.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::search::is_searched;
use super::test_set::TestSet;
use super::{Auditor, Entrant};
use crate::engine::{Counterexample, Kind, Phase};
use crate::process::Settings;
use crate::process::run::Fill;

/// For each entrant its undefined behaviour on a test, and the time spent. The builds do not count toward that.
pub fn findings(
    auditor: &Auditor,
    set: &TestSet,
    limits: &Settings,
    time: Option<Duration>,
    entrants: &mut [Entrant],
) -> (Vec<Option<Counterexample>>, Duration) {
    let observer = auditor.observer;
    observer.label("sanitizers");
    let is_due = |one: &Entrant| is_searched(one) && one.submission.is_accepted();
    let has_build =
        |one: &Entrant| is_due(one) && matches!(one.program.sanitized(Fill::Poison), Some(Ok(_)));
    let count = entrants.par_iter().filter(|one| has_build(one)).count();
    for one in entrants.iter_mut().filter(|one| is_due(one)) {
        if let Some(Err(cause)) = one.program.sanitized(Fill::Poison) {
            one.record.notes.push(format!("it could not be built under the sanitizers: {cause}"));
        }
    }
    observer.begin(Phase::Searching { cases: Some((count * set.tests.len()) as u64), time });
    // Overflows and small arrays show on the longest tests.
    let order =
        (0..set.tests.len()).sorted_by_key(|&nth| set.tests[nth].input.len()).rev().collect_vec();
    let find = |one: &mut Entrant| {
        has_build(one).then_some(())?;
        let (runner, started) =
            (set.runner(&set.tests, &one.program, limits, true), observer.now());
        let has_time =
            |_: &&usize| time.is_none_or(|time| observer.now() - started < time / count as u32);
        let ran = AtomicUsize::new(0);
        let is_unsound = |&&nth: &&usize| {
            ran.fetch_add(1, Relaxed);
            runner
                .run(nth, observer)
                .is_ok_and(|result| result.failure == Some(Kind::UndefinedBehavior))
        };
        let unsound: Vec<_> =
            order.iter().take_while(has_time).par_bridge().filter(is_unsound).collect();
        let (ran, all) = (ran.into_inner(), order.len());
        one.record.notes.extend((ran < all && unsound.is_empty()).then(|| {
            format!("--time let the sanitizers see only the longest {ran} of the {all} tests")
        }));
        let &nth = unsound.into_iter().min_by_key(|&&nth| (set.tests[nth].input.len(), nth))?;
        let input_file = Some(set.tests[nth].path.to_string_lossy().into());
        Some(Counterexample { input_file, case: String::new(), ..runner.counterexample(nth)? })
    };
    let started = observer.now();
    (entrants.iter_mut().map(find).collect(), observer.now() - started)
}
