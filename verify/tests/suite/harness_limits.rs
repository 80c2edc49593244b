//! The library on functions that keep state, go deep, hang or abort.

use std::hint::black_box;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use counterplay::{Harness, Kind, Outcome, Smallest};

/// Only n = 1000 is at fault, and its panic poisons the lock.
fn square(table: &Mutex<Vec<usize>>, n: usize) -> usize {
    table.lock().unwrap()[n]
}

#[test]
fn a_poisoned_lock_does_not_shift_the_blame() {
    let folder = tempfile::tempdir().unwrap();
    // In the second run the saved case fails before anything has passed.
    for run in 0..3 {
        let table = Mutex::new((0..1000).map(|n| n * n).collect());
        let harness = Harness::of("n:0..1000", |n: usize| square(&table, n))
            .equals(|n| n * n)
            .case_dir(folder.path());
        let error = if run == 2 {
            harness.fuzz(&[0, 0, 0xe8, 3]).unwrap_err()
        } else {
            harness.test(100_000).unwrap_err()
        };
        let found = error.0.findings.counterexample.unwrap();
        assert_eq!(
            (&*found.case, found.kind, found.smallest),
            ("1000", Kind::Crash, Smallest::Found)
        );
        assert!(found.got.contains("index out of bounds"), "{}", found.got);
    }
}

#[test]
fn an_input_that_has_passed_is_not_blamed() {
    let is_spoilt = AtomicBool::new(false);
    let spoiling = |n: u32| n + u32::from(is_spoilt.fetch_or(n == 1000, Ordering::SeqCst));
    let error = Harness::of("n:0..1000", spoiling)
        .equals(|n| n)
        .without_saved_cases()
        .test(500)
        .unwrap_err();
    assert_eq!((error.0.outcome, error.kind()), (Outcome::Incomplete, None));
    assert!(error.to_string().contains("keeps state"), "{error}");
}

fn triangle(n: u64) -> u64 {
    if n == 0 { 0 } else { black_box(triangle(black_box(n - 1))) + n }
}

#[test]
fn a_function_has_the_stack_of_a_test_and_its_reference_has_more() {
    let closed = |n: u64| n * (n + 1) / 2;
    let deep = || Harness::of("n:999_998..1e6", triangle).equals(closed).without_saved_cases();
    let found = deep().exhaust().unwrap_err().0.findings.counterexample.unwrap();
    assert_eq!((&*found.case, found.kind), ("999998", Kind::Crash));
    assert!(found.got.contains("stack overflow"), "{}", found.got);
    let deep_at_two = |x: f32| if x == 2.0 { x.min(triangle(1_000_000) as f32) } else { x };
    let swept =
        Harness::of("x:f32(1.9..2.1)", deep_at_two).exactly("x").without_saved_cases().exhaust();
    assert_eq!(swept.unwrap_err().0.findings.counterexample.unwrap().case, "2");
    deep().stack(200 << 20).exhaust().unwrap();
    Harness::of("n:999_998..1e6", closed).equals(triangle).without_saved_cases().exhaust().unwrap();
    Harness::of("n:0..5000", triangle).equals(closed).without_saved_cases().exhaust().unwrap();
}

/// The test runs itself again, as these end the process.
#[test]
fn a_hang_or_an_abort_names_its_input_and_saves_it() {
    if let Ok(task) = std::env::var("COUNTERPLAY_TEST_ENDING") {
        let [ending, way, folder] = task.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
        let function = move |n: u64| match (n, ending) {
            (777, "hang") => loop {
                std::thread::sleep(Duration::from_secs(1));
            },
            (777, "memory") => black_box(vec![1u8; black_box(1 << 62)]).len() as u64,
            (777, "recursion") => triangle(u64::MAX),
            _ => n,
        };
        let timeout = Duration::from_millis(if ending == "hang" { 500 } else { 60_000 });
        let harness =
            match way {
                "quick" => Harness::of("n:f32(770..780)", move |n: f32| {
                    if n == 777.0 { function(777) as f32 } else { n }
                })
                .exactly("n"),
                "late" => Harness::of("n:0..1000", function).equals(|n| n + u64::from(n == 5)),
                "reference" => Harness::of("n:0..1000", |n: u64| n).equals(function),
                _ => Harness::of("n:0..1000", function).never_panics(),
            };
        let harness = harness.case_dir(folder).timeout(timeout);
        if way == "late" {
            harness.fuzz(&[0, 0, 0x84, 3]).unwrap();
            _ = harness.fuzz(&[0, 0, 5, 0]);
            _ = harness.fuzz(&[0, 0, 9, 3]);
        } else {
            _ = harness.exhaust();
        }
        return;
    }
    let endings = [
        ("hang", "plain", "time limit"),
        ("memory", "plain", "crash"),
        ("recursion", "plain", "crash"),
        ("hang", "quick", "time limit"),
        ("hang", "late", "time limit"),
        ("memory", "reference", ""),
    ];
    for (ending, way, kind) in endings {
        let folder = tempfile::tempdir().unwrap();
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "harness_limits::a_hang_or_an_abort_names_its_input_and_saves_it"])
            .env("COUNTERPLAY_TEST_ENDING", format!("{ending} {way} {}", folder.path().display()))
            .current_dir(folder.path())
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success(), "{errors}");
        if way == "reference" {
            assert!(errors.contains("on 777: an abort") && !errors.contains("FAIL  "), "{errors}");
            continue;
        }
        assert!(errors.contains(&format!("{kind}\n  input      777\n")), "{errors}");
        assert_eq!(errors.contains("failed on 5"), way == "late", "{errors}");
        let saved =
            Harness::of("n:0..1000", |n: u64| n != 777).equals(|_| true).case_dir(folder.path());
        assert_eq!(saved.test(0).unwrap_err().0.findings.counterexample.unwrap().case, "777");
    }
}
