use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use counterplay::internals::domain::Decimal;
use counterplay::internals::engine::{Check, Observer, Plan, Unobserved};
use counterplay::internals::games;
use counterplay::internals::judge::compare::Tolerance;
use counterplay::{CheckRecord, Kind, Outcome, Smallest};

use crate::common::{judged_by, planted};

fn run(check: &Check, plan: Plan) -> CheckRecord {
    check.run(&plan, &Unobserved).unwrap()
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    for (problem, candidate, input, plan) in [
        ("hdu1204", "post", None, Plan::cases(50_000)),
        ("hdu1204", "fast", None, Plan::cases(50_000)),
        ("euclid", "golden-f64", None, Plan::cases(50_000)),
        ("euclid", "gamble", None, Plan::cases(50_000)),
        ("poj2348", "gamble-unsorted", Some("a:1..300 b:1..300"), Plan::EXHAUSTIVE),
    ] {
        let mut check =
            games::find(problem).unwrap().check(candidate, input, &Tolerance::default()).unwrap();
        check.recorded.clear();
        let [one, three, eight] = [1, 3, 8].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run(&check, plan.clone()))
        });
        assert!(one == three && one == eight, "{one:?}\n{three:?}\n{eight:?}");
    }
}

#[test]
fn an_exhaustive_run_counts_every_failure_and_keeps_the_simplest() {
    let check = planted("a:1..200 b:1..200", |case| case[0].units() * case[1].units() == 180);
    let findings = run(&check, Plan::EXHAUSTIVE).findings;
    let found = findings.counterexample.unwrap();
    assert_eq!((findings.cases, findings.failures, findings.exhaustive), (40_000, 18, true));
    assert_eq!((found.input.as_str(), found.smallest), ("12 15\n", Smallest::Proved));
}

#[test]
fn a_sample_has_exactly_its_cases_and_is_not_called_exhaustive() {
    let record = run(&planted("a:1..1e9 b:1..a", |_| false), Plan::cases(12_345));
    assert_eq!(
        (record.outcome, record.findings.cases, record.findings.exhaustive),
        (Outcome::Pass, 12_345, false)
    );
    assert_eq!(record.findings.exhausted.as_deref(), Some("a 1..64, b 1..min(a,64)"));
}

#[test]
fn a_domain_within_the_budget_is_exhausted_and_one_case_less_is_not() {
    let check = planted("a:1..100 b:1..100", |_| false);
    let covers = |cases| run(&check, Plan::cases(cases)).findings;
    assert_eq!(
        (covers(99_999).cases, covers(10_000).exhaustive, covers(9_999).exhaustive),
        (10_000, true, false)
    );
}

#[test]
fn recorded_cases_come_first_if_they_are_in_the_domain() {
    let mut check = planted("a:1..1e9", |case| case[0].units() % 1_000_000_000 == 123_456_789);
    check.recorded = vec![vec![1_123_456_789.into()], vec![5.into()], vec![123_456_789.into()]];
    let findings = run(&check, Plan::cases(1000)).findings;
    assert_eq!((findings.cases, findings.counterexample.unwrap().case.as_str()), (2, "123456789"));
}

#[test]
fn nothing_judged_is_no_pass() {
    let unjudged = judged_by("a:1..1e9", |_| None, |_| true);
    let empty = planted("a:1..9 b:a+1..a", |_| false);
    let sound = planted("a:1..9", |_| false);
    let no_time = Plan { time: Some(Duration::ZERO), ..Plan::cases(9) };
    for (check, plan) in [
        (&unjudged, Plan::cases(100)),
        (&empty, Plan::cases(100)),
        (&empty, Plan::EXHAUSTIVE),
        (&sound, Plan::cases(0)),
        (&sound, no_time),
    ] {
        let record = run(check, plan);
        assert_eq!((record.outcome, record.findings.exhaustive), (Outcome::Incomplete, false));
    }
}

#[test]
fn an_unjudged_case_spoils_exhaustion_and_proof() {
    let oracle = |case: &[Decimal]| (case[0].units() != 3).then_some(false);
    let sound = judged_by("a:1..100", oracle, |_| false);
    let record = run(&sound, Plan::EXHAUSTIVE);
    assert_eq!((record.outcome, record.findings.unjudged), (Outcome::Incomplete, 1));
    let record = run(&sound, Plan::cases(1000));
    assert_eq!((record.outcome, record.findings.exhaustive), (Outcome::Pass, false));

    let faulty = judged_by("a:1..100", oracle, |case| case[0].units() > 7);
    let found = run(&faulty, Plan::EXHAUSTIVE).findings.counterexample.unwrap();
    assert_eq!((found.case.as_str(), found.smallest), ("8", Smallest::Found));
}

#[test]
fn an_exhaustive_run_that_is_cut_short_has_no_verdict() {
    let record = run(&planted("a:1..100", |_| false), Plan { cases: Some(99), ..Plan::EXHAUSTIVE });
    assert_eq!((record.outcome, record.findings.cases), (Outcome::Incomplete, 99));
}

#[test]
fn an_interrupt_gives_the_partial_result() {
    struct Impatient(AtomicU64);
    impl Observer for Impatient {
        fn judged(&self, cases: u64) {
            self.0.fetch_add(cases, Ordering::Relaxed);
        }

        fn is_interrupted(&self) -> bool {
            self.0.load(Ordering::Relaxed) > 5000
        }
    }
    for plan in [Plan::EXHAUSTIVE, Plan::cases(u64::MAX)] {
        let observer = Impatient(AtomicU64::new(0));
        let record = planted("a:1..1e12", |_| false).run(&plan, &observer).unwrap();
        assert_eq!(
            (record.outcome, record.findings.stopped.as_deref()),
            (Outcome::Incomplete, Some("interrupted"))
        );
        assert_eq!(record.findings.cases, observer.0.into_inner());
    }
}

#[test]
fn a_panic_is_the_subjects_crash() {
    let check = planted("a:0..1e9", |case| [false; 1000][case[0].whole::<usize>()]);
    let found = run(&check, Plan::cases(10_000)).findings.counterexample.unwrap();
    assert_eq!((found.kind, found.case.as_str()), (Kind::Crash, "1000"));
    assert!(found.got.contains("index out of bounds"), "{}", found.got);
}

#[test]
fn a_failed_oracle_accuses_nobody() {
    let oracle = |case: &[Decimal]| Some([false; 5][case[0].whole::<usize>()]);
    let record = run(&judged_by("a:1..9", oracle, |_| true), Plan::EXHAUSTIVE);
    assert_eq!((record.outcome, &record.findings.counterexample), (Outcome::Incomplete, &None));
    assert!(record.findings.notes[0].starts_with("the subject also failed on `1`"), "{record:?}");
    assert!(record.findings.stopped.unwrap().starts_with("oracle failed on `5`, with panic at "));
}
