use std::sync::Arc;

use counterplay::internals::domain::Width;
use counterplay::internals::engine::{Kind, Verdict};
use counterplay::internals::games::ruin::digits::{Digits, Format};
use counterplay::internals::games::ruin::nearest::{show, show_in_full};
use counterplay::internals::games::ruin::{HDU1204, RuinGame, Variant};
use counterplay::internals::judge::compare::Tolerance;
use counterplay::internals::judge::compare::ulps::WithinUlps;
use counterplay_core::ruin::filter::Enclosure;
use proptest::prelude::*;
use rug::Rational;

use crate::common::seeded;

const HUNDREDTHS: Format = Format { certain: 1, places: 2 };
const PERCENT: Format = Format { certain: 100, places: 1 };
const WRONG: Verdict = Verdict::Fail(Kind::WrongAnswer);

fn verdict(case: &str, tie_window: Option<Rational>, answer: f64) -> Verdict {
    let (tolerance, subject) = (
        Tolerance { tie_window, ..Tolerance::default() },
        Arc::new(move |_: &RuinGame| Ok(answer)),
    );
    let check = Variant::HDU1204.check_of(&HDU1204, HDU1204.limits(), subject, &tolerance);
    check.unwrap().judge(&HDU1204.limits().read(case).unwrap())
}

fn usual(case: &str, answer: f64) -> Verdict {
    verdict(case, None, answer)
}

#[test]
fn only_the_two_neighbours_pass_at_a_tie() {
    let verdicts = |case, window: Option<Rational>| {
        [0.11, 0.12, 0.13, 0.14].map(|x| verdict(case, window.clone(), x))
    };
    let tie = [WRONG, Verdict::Tie, Verdict::Tie, WRONG];
    assert_eq!(verdicts("1 7 0.5 0.5", Some(0.into())), tie);
    assert_eq!(verdicts("17 1 0.75 0.96", None), tie);
    assert_eq!(verdicts("17 1 0.75 0.96", Some(0.into())), [WRONG, Verdict::Pass, WRONG, WRONG]);
    assert_eq!(usual("1 1 0.125000001 0.5", 0.12), Verdict::Tie);
    assert_eq!(usual("1 1 0.1250000011 0.5", 0.12), WRONG);
}

#[test]
fn some_answers_always_fail() {
    for (answer, kind) in [
        (f64::NAN, Kind::NotANumber),
        (f64::INFINITY, Kind::NotANumber),
        (-0.0, Kind::NegativeZero),
        (-0.004, Kind::NegativeZero),
        (-0.01, Kind::WrongAnswer),
        (1e300, Kind::WrongAnswer),
        (42_949_672.96, Kind::WrongAnswer),
    ] {
        assert_eq!(usual("0 1 0.5 0.5", answer), Verdict::Fail(kind), "{answer}");
    }
    assert_eq!(usual("1 0 0.5 0.5", -1.0), WRONG);
}

#[test]
fn past_six_decimals_the_doubles_answer_passes_too() {
    // As doubles both skills are 1, and the game never ends.
    let long = "1 1 0.99999999999999999 0.99999999999999998";
    assert_eq!([0.67, 0.0, 0.5].map(|x| usual(long, x)), [Verdict::Pass, Verdict::Tie, WRONG]);
    // Both chances are 7/8 and a little as decimals, and a little less than 7/8 as doubles.
    let rich = |skills| verdict(&format!("1 1000 {skills}"), Some(0.into()), 0.87);
    assert_eq!(rich("0.96 0.75"), WRONG);
    assert_eq!(rich("0.96000000 0.75"), WRONG);
}

#[test]
fn the_window_is_in_printed_units() {
    let digits = Digits::new(PERCENT, Some((1, 100).into())).unwrap();
    let tied = |millionths: u32| digits.round(&Rational::from((millionths, 1_000_000))).tied_with;
    assert_eq!([tied(399), tied(400), tied(600), tied(601)], [None, Some(1), Some(0), None]);
    let clear =
        |x| digits.round_enclosure(Enclosure { low: x, high: x }).map(|rounded| rounded.nearest);
    assert_eq!([clear(0.000399), clear(0.000401), clear(0.000601)], [Some(0), None, Some(1)]);
    assert_eq!(digits.text, "rounded to 0.1, either way within 1e-2 of a half-way point");
    let strict = Digits::new(HUNDREDTHS, Some(0.into())).unwrap();
    assert_eq!(strict.text, "rounded to 0.01, either way at a half-way point");
}

#[test]
fn tolerance_that_could_hardly_fail_is_refused() {
    assert!(Digits::new(HUNDREDTHS, Some((499, 100_000).into())).is_ok());
    assert!(Digits::new(HUNDREDTHS, Some((5, 1000).into())).is_err());
    assert!(Digits::new(HUNDREDTHS, Some((-1, 1000).into())).is_err());
    assert!(WithinUlps::of(Width::Double, (1 << 52) - 1).is_ok());
    assert!(WithinUlps::of(Width::Double, 1 << 52).is_err());
}

#[test]
fn doubles_are_held_to_a_count_of_ulps() {
    let one = WithinUlps::of(Width::Double, 1).unwrap();
    let (next, after) = (0.5f64.next_up(), 0.5f64.next_up().next_up());
    assert_eq!(
        [0.5, next, after].map(|x| one.judge_float(0.5, x).verdict),
        [Verdict::Pass, Verdict::Pass, WRONG]
    );
    assert_eq!(WithinUlps::of(Width::Double, 0).unwrap().judge_float(0.5, next).verdict, WRONG);
    assert_eq!(one.judge_float(0.0, f64::NAN).verdict, Verdict::Fail(Kind::NotANumber));
    assert_eq!(one.judge_float(0.5, -0.5).verdict, WRONG);
    let rules = [0, 1, 2].map(|ulps| WithinUlps::of(Width::Double, ulps).unwrap().describe());
    assert_eq!(
        rules,
        [
            "the nearest double",
            "within 1 ulp of the nearest double",
            "within 2 ulps of the nearest double"
        ]
    );
}

#[test]
fn numbers_are_shown_as_c_shows_them() {
    assert_eq!(
        [1.0, 0.25, 1e-5, 9e-300, f64::NEG_INFINITY].map(show),
        ["1.0", "0.25", "1e-05", "9e-300", "-inf"]
    );
    assert_eq!(
        [f64::NAN.copysign(-1.0), f64::NAN.copysign(1.0)].map(|x| HUNDREDTHS.print(x)),
        ["-nan", "nan"]
    );
    assert_eq!(
        [0.0, 1.0, 0.1].map(show_in_full),
        ["0", "1", "0.1000000000000000055511151231257827021181583404541015625"]
    );
    assert_eq!(PERCENT.print(0.615), "61.5");
    assert_eq!(Kind::NotANumber.to_string(), "not a number");
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn counted_steps_are_what_is_printed(half_steps in 0..=2000u32, ulps in -2..=2i64, percent: bool) {
        let format = if percent { PERCENT } else { HUNDREDTHS };
        let near = f64::from(half_steps) / f64::from(2 * format.steps());
        let x = f64::from_bits(near.to_bits().saturating_add_signed(ulps));
        prop_assert_eq!(format.show(format.printed_steps(x).unwrap()), format.print(x));
    }
}
