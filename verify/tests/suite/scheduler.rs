//! The search by time, on a clock that moves only as cases are judged.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use counterplay::internals::domain::Decimal;
use counterplay::internals::engine::{Observer, Plan};
use counterplay::{Findings, Outcome};

use crate::common::{judged_by, planted};

struct FakeClock {
    start: Instant,
    micros: AtomicU64,
}

impl Observer for FakeClock {
    fn now(&self) -> Instant {
        self.start + Duration::from_micros(self.micros.load(Ordering::Relaxed))
    }
}

/// Searches for ten seconds on one core, where a case takes `micros`. Also gives the seconds taken.
fn search(
    spec: &str,
    micros: fn(&[Decimal]) -> u64,
    is_wrong: fn(&[Decimal]) -> bool,
) -> (Findings, f64) {
    let clock = FakeClock { start: Instant::now(), micros: 0.into() };
    let check = planted(spec, |case| {
        clock.micros.fetch_add(micros(case), Ordering::Relaxed);
        is_wrong(case)
    });
    let plan = Plan { exhaustive: false, time: Some(Duration::from_secs(10)), ..Plan::EXHAUSTIVE };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let record = pool.install(|| check.run(&plan, &clock).unwrap());
    (record.findings, (clock.now() - clock.start).as_secs_f64())
}

fn cases_of(findings: &Findings, strategy: &str) -> u64 {
    findings.strategies.iter().find(|share| share.name == strategy).map_or(0, |share| share.cases)
}

#[test]
fn a_search_uses_its_time_and_gives_each_strategy_a_part() {
    let (findings, seconds) = search("a:1..1e18 b:1..1e18", |_| 200, |_| false);
    assert!((10.0..10.1).contains(&seconds), "{seconds}");
    assert_eq!((findings.outcome(), findings.exhaustive), (Outcome::Pass, false));
    for strategy in ["sweep", "random", "edges", "boundaries"] {
        assert!(cases_of(&findings, strategy) > findings.cases / 50, "{findings:?}");
    }
}

#[test]
fn a_domain_that_fits_the_time_is_exhausted_and_one_that_does_not_is_never_called_so() {
    let (quick, seconds) = search("a:1..150 b:1..150", |_| 100, |_| false);
    assert!(quick.exhaustive && seconds < 5.0, "{seconds} {quick:?}");
    let (slow, _) = search("a:1..150 b:1..150", |_| 1000, |_| false);
    assert!(!slow.exhaustive && cases_of(&slow, "random") > 0, "{slow:?}");
}

#[test]
fn slow_large_cases_leave_time_for_small_ones_and_still_get_theirs() {
    let (findings, _) =
        search("n:1..20000; x[n]:0..9", |case| 100 + 10 * case.len() as u64, |_| false);
    let large: u64 =
        ["large", "growth", "phases"].map(|name| cases_of(&findings, name)).iter().sum();
    assert!(large >= 20 && findings.cases > 5000, "{findings:?}");
    assert_eq!(findings.largest_judged.as_deref(), Some("n = 20000"));
}

#[test]
fn a_counterexample_names_the_strategy_that_found_it() {
    let found_by =
        |spec, is_wrong| search(spec, |_| 10, is_wrong).0.counterexample.unwrap().found_by.unwrap();
    assert_eq!(found_by("a:1..1e18", |case| case[0].units() == 3), "sweep");
    assert_eq!(found_by("a:1..1e18", |case| case[0].units() == 1_000_000_000_001), "edges");
    assert_eq!(found_by("n:1..3000; x[n]:0..9", |case| case.len() > 3000), "ends");
}

#[test]
fn a_slow_subject_gets_both_ends() {
    let (findings, _) = search("n:2..1e9", |_| 11_000_000, |case| case[0].units() == 1_000_000_000);
    assert_eq!((findings.cases, findings.outcome()), (2, Outcome::Fail));
}

#[test]
fn a_handful_of_cases_is_a_pass_only_with_the_largest_among_them() {
    for (reach, outcome) in [(1_000_000_000, Outcome::Pass), (999, Outcome::Incomplete)] {
        let clock = FakeClock { start: Instant::now(), micros: 0.into() };
        let check = judged_by(
            "n:1..1e9",
            |case| (case[0].units() <= reach).then_some(false),
            |_| {
                clock.micros.fetch_add(6_000_000, Ordering::Relaxed);
                false
            },
        );
        let plan =
            Plan { exhaustive: false, time: Some(Duration::from_secs(10)), ..Plan::EXHAUSTIVE };
        assert_eq!(check.run(&plan, &clock).unwrap().outcome, outcome);
    }
}
