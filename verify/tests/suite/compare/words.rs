//! A program's words against a reference's.

use counterplay::internals::domain::Width;
use counterplay::internals::engine::{Distance, Unit, Verdict};
use counterplay::internals::judge::compare::real_places::{Numbers, RealPlaces};
use counterplay::internals::judge::compare::words::Words;
use counterplay::internals::judge::compare::{AnswerForm, Compare, Tolerance};
use counterplay::internals::lang::parse_number;
use itertools::iproduct;
use proptest::prelude::*;
use rug::Rational;

use super::{NOT_A_NUMBER, PASS, WRONG, judge, on_a_case, remark, text};
use crate::common::seeded;

fn exact() -> Words {
    Words::exact(false, AnswerForm::LikeExpected)
}

fn within(tolerance: &str, is_absolute: bool, width: Option<Width>, numbers: Numbers) -> Words {
    let tolerance = crate::common::within(parse_number(tolerance).unwrap(), is_absolute);
    Words::new(tolerance.comparison(width, None).unwrap(), move |_, _| numbers)
}

fn ulps(width: Width, most: u64) -> Words {
    let tolerance = Tolerance { ulps: Some(most), ..Tolerance::default() };
    Words::new(tolerance.comparison(Some(width), None).unwrap(), |_, _| Numbers::Integers)
}

fn verdict(words: &Words, right: &str, got: &str) -> Verdict {
    judge(words, &right, got).verdict
}

fn is_near(tolerance: &str, is_absolute: bool, right: &str, got: &str) -> bool {
    let [tolerance, right, got] = [tolerance, right, got].map(|text| parse_number(text).unwrap());
    let size = right.clone().abs().max(u8::from(is_absolute).into());
    Rational::from(&right - &got).abs() <= size * tolerance
}

#[test]
fn a_tolerance_agrees_with_fractions_at_every_pair_of_sizes() {
    let digits = ["0", "1", "-1", "9.9", "1.000000000000000000001", "0.999999999999999999999"];
    let exponents = [-400, -45, -21, -20, -1, 0, 1, 2, 300];
    let numbers = Vec::from_iter(
        iproduct!(digits, exponents).map(|(digits, exponent)| format!("{digits}e{exponent}")),
    );
    for (tolerance, is_absolute) in
        iproduct!(["0", "1e-300", "1e-20", "1/3", "0.99"], [false, true])
    {
        let words = within(tolerance, is_absolute, None, Numbers::Reals);
        for (right, got) in iproduct!(&numbers, &numbers) {
            let passes =
                words.judge_words(right.as_bytes(), got.as_bytes()).0.verdict == Verdict::Pass;
            assert_eq!(
                passes,
                is_near(tolerance, is_absolute, right, got),
                "{right} {got} {tolerance}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    /// One number is a hair from the tolerance, and the other is about as small as that hair.
    #[test]
    fn a_minute_number_counts_at_the_edge_of_the_tolerance(zeros in 0..200usize, exponent in 0..250, length in 0..40usize, swap: bool) {
        let (edge, minute) = (format!("0.5{}1", "0".repeat(zeros)), format!("1.{}1e-{exponent}", "0".repeat(length)));
        let (right, got) = if swap { (edge, minute) } else { (minute, edge) };
        let passes = verdict(&within("0.5", true, None, Numbers::Reals), &right, &got) == PASS;
        prop_assert_eq!(passes, is_near("0.5", true, &right, &got));
    }
}

#[test]
fn what_is_printed_for_a_count_must_round_to_it() {
    let words = within("0.99", true, None, Numbers::Integers);
    for (right, near, far) in [
        ("0", "0.04", "0.5"),
        ("0", "-0.49", "-0.6"),
        ("1", "0.51", "0.04"),
        ("300", "300.49", "301"),
        ("-20", "-19.6", "-19.5"),
        ("1", "1.0", "0.5"),
    ] {
        assert_eq!([near, far].map(|got| verdict(&words, right, got)), [PASS, WRONG], "{right}");
    }
    assert_eq!([verdict(&words, "10", "1e1"), verdict(&words, "0", "1e-4000000000")], [PASS; 2]);
    assert_eq!(verdict(&words, "10", "1"), WRONG);
}

#[test]
fn floats_may_be_less_precise_only_below_the_least_normal_one() {
    let relative = |width| within("1e-3", false, width, Numbers::Reals);
    let single = relative(Some(Width::Single));
    for (right, near, far) in
        [("1e-41", "0", "3e-41"), ("0", "1e-41", "2e-41"), ("2e-38", "2.001e-38", "2.003e-38")]
    {
        assert_eq!([near, far].map(|got| verdict(&single, right, got)), [PASS, WRONG], "{right}");
    }
    assert_eq!(verdict(&relative(None), "1e-41", "0"), WRONG);
    // As doubles, these are within the tolerance. As they are written, they are not.
    let hair = "0".repeat(30) + "1";
    let half = |is_absolute| within("0.5", is_absolute, Some(Width::Double), Numbers::Reals);
    assert_eq!(verdict(&half(false), "1", &format!("1.5{hair}")), WRONG);
    assert_eq!(verdict(&half(true), "0", &format!("0.5{hair}")), WRONG);
}

#[test]
fn an_infinity_is_right_only_where_the_float_overflows() {
    let single = within("1e-3", false, Some(Width::Single), Numbers::Reals);
    let verdicts = [("1e39", "inf"), ("1e39", "-inf"), ("1e38", "inf"), ("1e39", "x"), ("x", "y")];
    assert_eq!(
        verdicts.map(|(right, got)| verdict(&single, right, got)),
        [PASS, NOT_A_NUMBER, NOT_A_NUMBER, WRONG, WRONG]
    );
}

#[test]
fn ulps_are_counted_in_the_width_of_the_inputs() {
    let verdicts =
        |words| ["1.0000001", "1.0000002", "x", "nan"].map(|got| verdict(&words, "1", got));
    assert_eq!(verdicts(ulps(Width::Single, 1)), [PASS, WRONG, WRONG, NOT_A_NUMBER]);
    assert_eq!(verdicts(ulps(Width::Double, 1)), [WRONG, WRONG, WRONG, NOT_A_NUMBER]);
    let shown = |got| remark(&ulps(Width::Single, 1), &"1", Some(got));
    assert_eq!(["1.0000002", "inf"].map(shown), ["1 | 1.0000002 | 2 ulps off", "1 | inf"]);
}

#[test]
fn the_error_is_the_largest_among_the_words() {
    let error = |words: &Words, right, got: &str| judge(words, &right, got).error;
    let [mixed, relative] =
        [true, false].map(|is_absolute| within("0.9", is_absolute, None, Numbers::Reals));
    let bounds =
        |error, size: f64| (Distance::real(size)..Distance::real(size * 1.01)).contains(&error);
    assert!(bounds(error(&mixed, "0.25 x 8", "0.375 x 12"), 0.5));
    assert!(bounds(error(&mixed, "0.25", "0.375"), 0.125));
    assert!(bounds(error(&relative, "0.25", "0.375"), 0.5));
    assert_eq!([error(&relative, "0", "0.0"), error(&exact(), "1", "2")], [Distance(0); 2]);
    assert_eq!(error(&ulps(Width::Single, 9), "1", "1.0000002"), Distance(2));
    let units = [mixed, relative, ulps(Width::Single, 9), exact()]
        .map(|words| Compare::<&str, str>::rule(&words).unit);
    assert_eq!(units, [Some(Unit::Mixed), Some(Unit::Relative), Some(Unit::Ulps), None]);
}

#[test]
fn a_reference_that_prints_nan_under_a_tolerance_is_at_fault() {
    let near = within("1e-3", true, None, Numbers::Reals);
    assert!(on_a_case(|case| near.judge(case, &"1 nan", "1 0").is_err()));
    assert_eq!([verdict(&near, "1", "2"), verdict(&exact(), "nan", "0")], [WRONG; 2]);
    let agree = |one, other| Compare::<&str, str>::agree(&near, &one, &other);
    assert_eq!(
        [agree("nan", "nan"), agree("1.0", "1.0001"), agree("1.0", "1.1")],
        [true, true, false]
    );
}

#[test]
fn a_remark_names_the_word_and_says_why_a_count_must_be_exact() {
    let counts = within("0.1", true, None, Numbers::Integers);
    assert_eq!(
        remark(&exact(), &"a b c", Some("a b d")),
        "a b c | a b d | word 3 is the first to differ"
    );
    assert_eq!(
        [remark(&counts, &"100", Some("200")), remark(&counts, &"1", Some("1"))],
        ["100 | 200", "1 | 1"]
    );
    assert_eq!(text::<_, str>(&counts, &"a  b"), "a  b");
    assert!(remark(&counts, &"100", Some("101")).contains("it is a count"));
}

#[test]
fn a_place_is_real_if_it_was_so_from_both_ends_of_an_answer() {
    let reals = |learnt: usize, of: usize, count: usize| {
        let places = RealPlaces::default();
        let words = (0..of).map(|nth| if nth == learnt { "0.5 " } else { "1 " });
        places.learn(String::from_iter(words).as_bytes());
        Vec::from_iter((0..count).filter(|&word| places.at(word, count) == Numbers::Reals))
    };
    assert_eq!([reals(1, 3, 3), reals(1, 3, 4), reals(2, 3, 3)], [vec![1], vec![], vec![2]]);
    // From the fifth on, places repeat after 60.
    assert_eq!(
        [reals(3, 130, 130), reals(4, 130, 130), reals(7, 130, 130)],
        [vec![3], vec![4, 64, 124], vec![7, 67]]
    );
    assert_eq!([reals(0, 130, 130), reals(129, 130, 190)], [vec![0], vec![189]]);
}
