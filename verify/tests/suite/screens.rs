//! The quick ways through a sweep and through `solve` give what the ordinary ways do.

use counterplay::domain::{Batch, Domain};
use counterplay::generate::Source;
use counterplay::generate::sweep::Sweep;
use counterplay::judge::digits::Format;
use counterplay::judge::{Leeway, Verdict};
use counterplay::problems::euclid::{EUCLID, Winner};
use counterplay::problems::ruin::{HDU1204, Layout, Printed, Wager};
use counterplay::problems::{self, Method};
use counterplay::search::{Brief, Check, Pairing, Plan, Trial, Unobserved};
use counterplay::subject::{Crash, Function};
use counterplay_core::{euclid, ruin};
use proptest::prelude::*;

use crate::common::seeded;

/// Compares the counts with those of judging each case, and returns the failures.
fn failures(domain: Domain, trial: impl Trial) -> u64 {
    let (sweep, mut all) = (Sweep::new(&domain, u64::MAX).unwrap(), Batch::default());
    assert!(trial.sieve(&domain, sweep.size()).is_some());
    sweep.fill(0..sweep.size(), &mut all);
    let judgements = trial.judge(&all, &Brief::default()).judgements;
    let count =
        |is: fn(Verdict) -> bool| judgements.iter().filter(|one| is(one.verdict)).count() as u64;

    let check = Check::new("test", "test", Box::new(trial), domain);
    let findings = check.run(&Plan::EXHAUSTIVE, &Unobserved).unwrap().findings;
    assert_eq!(
        (findings.cases, findings.ties, findings.failures, findings.exhaustive),
        (sweep.size(), count(|verdict| verdict == Verdict::Tie), count(Verdict::is_bad), true)
    );
    findings.failures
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
        let subject = Function(move |&Wager { n, m, p, q }: &Wager| {
            Ok(spoil(ruin::fast::chance(n, m, p, q)?))
        });
        let problem =
            Printed::new(Layout::Skills, Format { certain: 1, places: 2 }, &window.into()).unwrap();
        let domain = HDU1204.domain(Some("n:0..4 m:0..7 p:0.0..1.0 q:0.03..1.00")).unwrap();
        assert!(failures(domain, Pairing { problem, subject, framing: HDU1204.framing() }) > 0);
    }
}

#[test]
fn a_long_row_is_screened_to_its_end() {
    let subject = Function(|&Wager { n, m, p, q }: &Wager| {
        Ok(if q == 0.9999 { 0.5 } else { ruin::fast::chance(n, m, p, q)? })
    });
    let problem = Printed::new(
        Layout::Skills,
        Format { certain: 1, places: 2 },
        &Leeway::default().tie_window,
    )
    .unwrap();
    let domain = HDU1204.domain(Some("n:1..2 m:3..3 p:0.5..0.5 q:0..1.0000")).unwrap();
    assert_eq!(failures(domain, Pairing { problem, subject, framing: HDU1204.framing() }), 2);
}

#[test]
fn the_table_finds_one_wrong_answer_wherever_it_is() {
    for spec in ["a:1..200 b:1..200", "a:60..200 b:63..a", "a:127..130 b:1..1100"] {
        for wrong in [(128, 63), (128, 64), (128, 127), (128, 128), (129, 65), (130, 129)] {
            let subject = Function(move |&pair: &(u64, u64)| match pair {
                (127, 70) => Err(Crash("on purpose".into())),
                _ => Ok(euclid::fast::mover_wins(pair.0, pair.1) != (pair == wrong)),
            });
            let trial = Pairing { problem: Winner::THREAD, subject, framing: EUCLID.framing() };
            assert_eq!(failures(EUCLID.domain(Some(spec)).unwrap(), trial), 2);
        }
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_plain_line_gets_the_same_answer(line in r" ?([0-9]{1,2}|[0-9]{18,21}|1\.0|1\.000)[ \t]([0-9]{1,2}|[0-9]{19})( [01](\.[0-9]{0,2}|\.[0-9]{17,20}|\.5|x)?){0,3} ?") {
        let words: Vec<&str> = line.split_whitespace().collect();
        for problem in problems::all() {
            let mut quick = Vec::new();
            if problem.solve_plain(line.as_bytes(), &mut quick) {
                prop_assert_eq!(problem.solve(&words, Method::Rounded), Ok(String::from_utf8(quick).unwrap()));
            } else {
                prop_assert!(quick.is_empty());
            }
        }
    }
}
