//! The quick ways through a sweep and through `solve` give what the ordinary ways do.

use std::sync::Arc;

use counterplay::internals::domain::Batch;
use counterplay::internals::engine::generate::Source;
use counterplay::internals::engine::generate::sweep::Sweep;
use counterplay::internals::engine::{Check, Plan, RunOptions, Unobserved, Verdict};
use counterplay::internals::games;
use counterplay::internals::games::euclid::{EUCLID, Winner};
use counterplay::internals::games::ruin::{HDU1204, RuinGame, Variant};
use counterplay::internals::judge::compare::Tolerance;
use counterplay::internals::judge::{Crash, SharedSubject};
use counterplay::internals::problem::line::Method;
use counterplay_core::{euclid, ruin};
use proptest::prelude::*;

use crate::common::seeded;

/// Compares the counts with those of judging each case, and returns the failures.
fn failures(check: Check) -> u64 {
    let (sweep, mut all) = (Sweep::new(&check.domain, u64::MAX).unwrap(), Batch::default());
    assert!(check.hints.row_filter.filter(&check.domain, sweep.size()).is_some());
    sweep.fill(0..sweep.size(), &mut all);
    let judgements = check.runner.judge(&all, &RunOptions::default()).judgements;
    let count =
        |is: fn(Verdict) -> bool| judgements.iter().filter(|one| is(one.verdict)).count() as u64;

    let findings = check.run(&Plan::EXHAUSTIVE, &Unobserved).unwrap().findings;
    assert_eq!(
        (findings.cases, findings.ties, findings.failures, findings.exhaustive),
        (sweep.size(), count(|verdict| verdict == Verdict::Tie), count(Verdict::is_bad), true)
    );
    findings.failures
}

fn ruin_failures(input: &str, subject: SharedSubject<RuinGame, f64>, tolerance: &Tolerance) -> u64 {
    failures(
        Variant::HDU1204
            .check_of(&HDU1204, HDU1204.domain(Some(input)).unwrap(), subject, tolerance)
            .unwrap(),
    )
}

#[test]
fn the_filter_passes_nothing_that_the_judge_would_not() {
    let spoilers: [fn(f64) -> f64; 8] = [
        |right| right + 0.004,
        |right| right - 1e-12,
        |right| -right,
        |right| 1.0 - right,
        |right| (right * 100.0).floor() / 100.0 + 0.005,
        |right| if right < 0.3 { f64::NAN } else { right },
        |right| if right > 0.9 { f64::INFINITY } else { right },
        |right| if right == 0.25 { panic!() } else { right },
    ];
    for (spoil, window) in
        spoilers.into_iter().zip([(0, 1), (1, 1000), (1, 1_000_000_000)].into_iter().cycle())
    {
        let subject = Arc::new(move |&RuinGame { n, m, p, q }: &RuinGame| {
            Ok(spoil(ruin::fast::chance(n, m, p, q)?))
        });
        let tolerance = Tolerance { tie_window: Some(window.into()), ..Tolerance::default() };
        assert!(ruin_failures("n:0..4 m:0..7 p:0.0..1.0 q:0.03..1.00", subject, &tolerance) > 0);
    }
}

#[test]
fn a_long_row_is_filtered_to_its_end() {
    let subject = Arc::new(|&RuinGame { n, m, p, q }: &RuinGame| {
        Ok(if q == 0.9999 { 0.5 } else { ruin::fast::chance(n, m, p, q)? })
    });
    assert_eq!(
        ruin_failures("n:1..2 m:3..3 p:0.5..0.5 q:0..1.0000", subject, &Tolerance::default()),
        2
    );
}

#[test]
fn the_table_finds_one_wrong_answer_wherever_it_is() {
    for spec in ["a:1..200 b:1..200", "a:60..200 b:63..a", "a:127..130 b:1..1100"] {
        for wrong in [(128, 63), (128, 64), (128, 127), (128, 128), (129, 65), (130, 129)] {
            let subject = Arc::new(move |&pair: &(u64, u64)| match pair {
                (127, 70) => Err(Crash("on purpose".into())),
                _ => Ok(euclid::fast::mover_wins(pair.0, pair.1) != (pair == wrong)),
            });
            assert_eq!(
                failures(Winner::THREAD.check_of(
                    &EUCLID,
                    EUCLID.domain(Some(spec)).unwrap(),
                    subject
                )),
                2
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_plain_line_gets_the_same_answer(line in r" ?([0-9]{1,2}|[0-9]{18,21}|1\.0|1\.000)[ \t]([0-9]{1,2}|[0-9]{19})( [01](\.[0-9]{0,2}|\.[0-9]{17,20}|\.5|x)?){0,3} ?") {
        let words: Vec<&str> = line.split_whitespace().collect();
        for problem in games::all() {
            let mut quick = Vec::new();
            if problem.solver().solve_plain(line.as_bytes(), &mut quick).is_some() {
                prop_assert_eq!(problem.solver().solve(&words, Method::Rounded), Ok(String::from_utf8(quick).unwrap()));
            } else {
                prop_assert!(quick.is_empty());
            }
        }
    }
}
