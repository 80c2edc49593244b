//! A program's answer against that of equations.

use counterplay::internals::domain::Width;
use counterplay::internals::engine::{Distance, Kind, Unit, Verdict};
use counterplay::internals::judge::compare::real_places::Numbers;
use counterplay::internals::judge::compare::ulps::WithinUlps;
use counterplay::internals::judge::compare::words::Words;
use counterplay::internals::judge::compare::{Compare, Exactly, Match, Printed, Tolerance};
use counterplay::internals::judge::{Equations, Oracle, Solution};
use counterplay::internals::lang::{Precision, parse_number};
use proptest::prelude::*;
use proptest::sample::select;
use rug::Integer;
use rug::ops::Pow;

use super::{DOMAIN, NOT_A_NUMBER, PASS, WRONG, judge, on_a_case, remark, text};
use crate::common::{domain, seeded};

const TIE: Verdict = Verdict::Tie;

/// Texts, counts and real numbers, each with near misses.
#[rustfmt::skip]
const WORDS: [&str; 36] = [
    "é", "É", "Yes", "YES", "inf", "Infinity", "-inf", "0011", "11", "0", "3", "4", "-3", "3.0",
    "3.000001", "3.49", "3.5", "0.0", "16777216", "16777217", "1.6777218e7", "9007199254740992",
    "9007199254740993", "9.007199254740994e15", "100000000000000000000", "100000000000000000001",
    "1.00000000001e20", "3.4028235e38", "3.4028237e38", "1.7976931348623157e308",
    "1.7976931348623159e308", "1.0e-41", "1.00001e-41", "1.0e-320", "1.0001e-320", "1.0e400",
];

fn equations(text: &str) -> Equations {
    Equations::new(text, &domain(DOMAIN)).unwrap()
}

fn answer<O: Oracle>(oracle: &O) -> O::Right {
    let mut answers = Vec::new();
    on_a_case(|case| oracle.answer(case.input, &mut answers).unwrap());
    answers.pop().unwrap().unwrap()
}

fn solution(text: &str) -> Solution {
    answer(&equations(text))
}

fn by(rule: Match) -> Exactly {
    Exactly { rule, ignore_case: false }
}

fn digits(places: u32, window: Option<&str>) -> Exactly {
    by(Match::digits(places, window.map(|window| parse_number(window).unwrap())).unwrap())
}

/// `widths` are those of the inputs and of the answers, where they are floats.
fn near(tolerance: &str, is_absolute: bool, widths: [Option<Width>; 2]) -> Exactly {
    crate::common::within(parse_number(tolerance).unwrap(), is_absolute)
        .comparison(widths[0], widths[1])
        .unwrap()
}

fn ulps(width: Width, most: u64) -> Exactly {
    by(Match::Ulps(WithinUlps::of(width, most).unwrap()))
}

#[track_caller]
fn assert_verdicts(compare: &Exactly, rows: &[(&str, &str, Verdict)]) {
    for &(right, got, verdict) in rows {
        assert_eq!(
            judge(compare, &solution(right), got.as_bytes()).verdict,
            verdict,
            "{right}: {got}"
        );
    }
}

#[test]
fn integers_and_texts_must_be_written_as_they_are() {
    assert_verdicts(
        &by(Match::Equal),
        &[
            ("n, 'a b', [2^70]", "3 a\nb 1180591620717411303424", PASS),
            ("n, 'a b'", "3 a c", WRONG),
            ("n, 'a b'", "3 a B", WRONG),
            ("n, 'a b'", "3 a", Verdict::Fail(Kind::MissingOutput)),
            ("n", "3 3", WRONG),
            ("n", "3.0", WRONG),
            ("n", "nan", NOT_A_NUMBER),
            ("2^70", "1180591620717411303425", WRONG),
            ("n/7*7", "3", PASS),
            ("abs(pi - pi)", "0", Verdict::Unjudged),
        ],
    );
    let any_case = Exactly { rule: Match::Equal, ignore_case: true };
    assert_verdicts(
        &any_case,
        &[("'Yes'", "YES", PASS), ("'é'", "É", PASS), ("'Yes'", "No", WRONG)],
    );
    for (right, shown) in
        [("1, n/8", "0.375"), ("pi", "3.14159265358979"), ("1/3^50", "1.39295556909854e-24")]
    {
        let halt =
            on_a_case(|case| by(Match::Equal).judge(case, &solution(right), b"1").unwrap_err());
        assert!(format!("{halt:?}").contains(&format!("{shown:?}")), "{halt:?}");
    }
}

#[test]
fn digits_are_the_exact_value_rounded_with_either_neighbour_at_a_tie() {
    assert_verdicts(
        &digits(2, None),
        &[
            ("1/8", "0.12", TIE),
            ("1/8, 1/3", "0.13 0.33", TIE),
            ("1/8 + 1e-9", "0.12", TIE),
            ("1/8 + 1e-9", "0.13", TIE),
            ("1/8 + 1.1e-9", "0.12", WRONG),
            ("1/8 + 1.1e-9", "0.13", PASS),
            ("-pi", "-3.14", PASS),
            ("-0.001", "-0.00", PASS),
            ("-0.001", "0.00", PASS),
            ("0.001", "0.00", PASS),
            ("0.001", "-0.00", Verdict::Fail(Kind::NegativeZero)),
            ("2^70/1", "1180591620717411303424.00", PASS),
            ("1/2", "nan", NOT_A_NUMBER),
            ("n, 1/2", "3 0.50", PASS),
            ("n, 1/2", "3.00 0.50", PASS),
            ("n, 1/2", "4 0.50", WRONG),
            ("n, n/1", "3 3", WRONG),
            ("n, n", "3 3", WRONG),
            ("n, 'a'", "3 a", WRONG),
        ],
    );
    for got in ["0.5", "0.500", ".50", "00.50", "+0.50", "0.5_", "1"] {
        assert_verdicts(&digits(2, None), &[("1/2", got, WRONG)]);
    }
    assert_verdicts(&digits(2, None), &[("0.05", "0.5", WRONG), ("100/1", "1_00.00", WRONG)]);
    assert_verdicts(
        &digits(0, Some("0")),
        &[("pi", "3", PASS), ("pi", "3.", WRONG), ("5/2", "3", TIE)],
    );
}

#[test]
fn a_tolerance_holds_up_to_its_edge_and_never_loosens_a_count() {
    assert_verdicts(
        &near("1e-3", true, [None; 2]),
        &[
            ("0.5", "0.501", PASS),
            ("0.5", "0.5010000000000000000000001", WRONG),
            ("-2000/1", "-2002", PASS),
            ("-2000/1", "-2002.001", WRONG),
            ("2000", "2000.49", PASS),
            ("2000", "2000.5", WRONG),
            ("0", "0.01", WRONG),
            ("2^53", "9007199254740993.0", WRONG),
            ("2^53 + 1", "9007199254740992.0", PASS),
            ("2^53 + 1", "9007199254740992", WRONG),
            ("1e400/1", "1.0001e400", PASS),
            ("1e400/1", "inf", NOT_A_NUMBER),
            ("0.5", "1e9999999999", WRONG),
            ("0.5", "x", WRONG),
        ],
    );
    assert_verdicts(
        &near("1e-3", false, [None; 2]),
        &[("0.5", "0.501", WRONG), ("0/1", "0", PASS), ("0/1", "1e-999", WRONG)],
    );
}

#[test]
fn floats_may_overflow_and_underflow_where_the_value_does() {
    let single = Some(Width::Single);
    assert_verdicts(
        &near("1e-3", false, [single, None]),
        &[
            ("1e39/1", "inf", PASS),
            ("1e39/1", "-inf", NOT_A_NUMBER),
            ("1e38/1", "inf", NOT_A_NUMBER),
            ("1e-41", "0", PASS),
            ("2e-41", "0", WRONG),
        ],
    );
    // Each word stands for its float, so 0.1 is not a tenth.
    assert_verdicts(
        &near("1e-9", false, [None, single]),
        &[("0.1", "0.1", WRONG), ("0.100000001490116", "0.1", PASS), ("0.1", "x", WRONG)],
    );
    assert_verdicts(
        &near("1e-3", false, [None, single]),
        &[("2^24 + 1", "16777216", PASS), ("2^24", "16777215", WRONG)],
    );
    assert_verdicts(
        &ulps(Width::Single, 1),
        &[
            ("1/3", "0.33333331", PASS),
            ("1/3", "0.3333333", PASS),
            ("1/3", "0.33333328", WRONG),
            ("1/3", "x", WRONG),
            ("2^128", "inf", PASS),
            ("2^128", "3.4028235e38", PASS),
            ("2^128", "3.4028233e38", WRONG),
            ("2^129", "3.4028235e38", WRONG),
            ("2^500", "inf", PASS),
            ("2^127", "inf", NOT_A_NUMBER),
        ],
    );
    assert_verdicts(&ulps(Width::Single, 0), &[("2^-149", "1e-45", PASS), ("2^-149", "0", WRONG)]);
}

#[test]
fn a_fraction_is_taken_modulo_a_prime() {
    let modulo = by(Match::modulo(7.into()).unwrap());
    assert_verdicts(
        &modulo,
        &[("-2/3", "4", PASS), ("-2/3", "-3", WRONG), ("1/7", "0", Verdict::Undefined)],
    );
}

#[test]
fn the_closed_end_of_a_domain_is_judged_under_every_rule() {
    let relative = || near("1e-9", false, [None; 2]);
    for right in ["acos(pi/pi)", "sqrt(sqrt(2)^2 - 2)", "acosh(e/e)", "max(0, pi - pi)^(1/3)"] {
        for (compare, zero) in [
            (by(Match::Equal), "0"),
            (digits(2, None), "0.00"),
            (relative(), "0"),
            (ulps(Width::Double, 0), "0.0"),
        ] {
            let rows = [(right, zero, PASS), (right, "0.01", WRONG), (right, "nan", NOT_A_NUMBER)];
            assert_verdicts(&compare, &rows);
            assert_eq!(text(&compare, &solution(right)), zero);
        }
    }
    // This is 1, although no precision tells the root's argument from 0.
    let magnified = "sqrt(pi - pi + 2^-9000) * 2^4500";
    assert_verdicts(
        &relative(),
        &[
            (magnified, "0", Verdict::Unjudged),
            (magnified, "1", Verdict::Unjudged),
            ("pi - pi", "1", WRONG),
        ],
    );
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_verdict_is_the_same_whoever_gives_the_answer(
        (rule, ignore_case) in (0..7usize, any::<bool>()),
        width in select(&[None, Some(Width::Single), Some(Width::Double)]),
        right in select(&WORDS[..]),
    ) {
        let within = |size, is_absolute| crate::common::within(parse_number(size).unwrap(), is_absolute);
        let ulps = |most| Tolerance { ulps: Some(most), ..Tolerance::default() };
        let tolerances = [Tolerance::default(), within("1e-6", true), within("1e-6", false), within("0.5", true), within("1e-20", false), ulps(0), ulps(2)];
        let tolerance = Tolerance { ignore_case, ..tolerances[rule].clone() };
        let (is_number, is_real) = (parse_number(right).is_ok() && right != "0011", right.contains('.'));
        // Equations need a rule for a real number.
        prop_assume!(tolerance.is_approximate() || !is_real);
        let solution = solution(&if !is_number { format!("'{right}'") } else if is_real { format!("{right}/1") } else { right.into() });
        let exactly = tolerance.comparison(width, None).unwrap();
        let words = Words::new(tolerance.comparison(width, None).unwrap(), |_, _| Numbers::Integers);
        let others = ["", "nan", "-0", "+3", "3 3", "1e999", "1e-999"].map(str::as_bytes);
        for got in WORDS.map(str::as_bytes).into_iter().chain(others).chain([&b"\xff"[..]]) {
            let verdicts = [judge(&words, &right, got), judge(&exactly, &solution, got)].map(|own| own.verdict);
            prop_assert_eq!(verdicts[0], verdicts[1], "{}", got.escape_ascii());
        }
    }
}

#[test]
fn the_error_is_bounded_to_a_hundredth_of_itself() {
    let error = |compare: Exactly, right, got: &str| {
        judge(&compare, &solution(right), got.as_bytes()).error
    };
    let is_about =
        |error, size: f64| (Distance::real(size)..=Distance::real(size * 1.011)).contains(&error);
    assert!(is_about(error(digits(2, None), "0.124, 0.5", "0.12 0.50"), 0.004));
    assert!(is_about(error(near("1e-3", true, [None; 2]), "8/1", "10"), 0.25));
    assert!(is_about(error(near("1e-3", true, [None; 2]), "1/8", "0.25"), 0.125));
    for (tolerance, got, size) in [
        ("1e-3", "0.5001", 2e-4),
        ("1e-18", "0.50000000000001", 2e-14),
        ("3e-15", "0.5000000000001", 2e-13),
    ] {
        assert!(is_about(error(near(tolerance, false, [None; 2]), "pi/pi/2", got), size), "{got}");
    }
    assert_eq!(error(digits(2, None), "n", "3.00"), Distance(0));
    assert_eq!(error(near("1e-3", false, [None; 2]), "0/1", "1"), Distance::INFINITE);
}

#[test]
fn an_ordinary_answer_is_judged_in_doubles() {
    for compare in [digits(4, None), near("1e-3", false, [None; 2])] {
        let right = solution("pi");
        assert_eq!(judge(&compare, &right, &b"3.1416"[..]).verdict, PASS);
        assert_eq!(right.settle(|arithmetic, _| Ok(arithmetic.precision)), Ok(Precision::DOUBLES));
    }
}

#[test]
fn a_right_answer_is_printed_so_that_its_rule_passes_it() {
    let (mixed, relative) = (|| near("1e-9", true, [None; 2]), || near("1e-3", false, [None; 2]));
    for (compare, right, expected) in [
        (by(Match::Equal), "n, 'a', 2^70", "3 a 1180591620717411303424"),
        (
            digits(2, None),
            "1/8, 3/8, -1/8, 0.126, -pi, -0.001, n",
            "0.12 0.38 -0.12 0.13 -3.14 0.00 3",
        ),
        (digits(1, None), "n", "3.0"),
        (digits(1, None), "pi/pi/4", "0.2"),
        (digits(0, None), "5/2, 7/2, 2.6", "2 4 3"),
        (
            mixed(),
            "pi, -1/3, n, 2^70, pi - pi",
            "3.14159265359 -0.3333333333333 3 1180591620717411303424 0",
        ),
        (mixed(), "2^-30 * pi, 2^-60 * pi", "2.925836158534e-9 2.724897264069e-18"),
        (
            relative(),
            "pi/10^4, pi/10^5, -pi * 10^20, pi * 10^21",
            "0.0003141592654 3.141592654e-5 -314159265400000000000 3.141592654e21",
        ),
        (relative(), "1 + 10^30 * pi - 10^30 * pi + 1/3", "1.333333333"),
        (ulps(Width::Single, 0), "1/3, 2^200", "0.33333334 inf"),
        (by(Match::modulo(7.into()).unwrap()), "1/2", "4"),
    ] {
        assert_eq!(text(&compare, &solution(right)), expected);
        assert!(
            !judge(&compare, &solution(right), expected.as_bytes()).verdict.is_bad(),
            "{right}"
        );
    }
    assert_eq!(text(&by(Match::Equal), &solution("pi, 1/3")), "3.14159265358979 1/3");
    assert_eq!(
        text(&by(Match::Equal), &solution("7^2049")),
        Integer::from(7).pow(2049).to_string()
    );
    assert_eq!(
        text(&relative(), &solution("abs(pi - pi), 1/3, 1/3^50")),
        "0 1/3 1.39295556909854e-24"
    );
    assert_eq!(Exactly::fractions(&solution("n/7, 'a'")), Ok("3/7 a".into()));
}

#[test]
fn a_checker_gets_the_printed_answer_of_the_same_oracle() {
    let printed = Printed(equations("n/7"), digits(2, None));
    assert_eq!(answer(&printed), b"0.43\n");
    assert_eq!(printed.summary().oracles, ["the equations"]);
    assert_eq!(printed.cost(&domain(DOMAIN)), printed.0.cost(&domain(DOMAIN)));
}

#[test]
fn a_remark_gives_the_exact_value_and_the_first_wrong_word() {
    for (compare, right, got, expected) in [
        (digits(1, None), "n/8", "9", "0.4 | 9 | exact value 0.375"),
        (digits(1, None), "n/9", "9", "0.3 | 9 | exact value ≈ 0.33333333333333333333"),
        (digits(1, None), "n/6", "9", "0.5 | 9"),
        (digits(1, None), "n", "9", "3.0 | 9"),
        (by(Match::Equal), "'a'", "b", "a | b"),
        (
            by(Match::Equal),
            "1, 'a b', 3",
            "1 a b 4",
            "1 a b 3 | 1 a b 4 | word 4 is the first to differ",
        ),
        (by(Match::Equal), "1, 2", "1 2", "1 2 | 1 2"),
        (ulps(Width::Single, 0), "1", "1.0000001", "1.0 | 1.0000001 | 1 ulp off"),
    ] {
        assert_eq!(remark(&compare, &solution(right), Some(got.as_bytes())), expected);
    }
}

#[test]
fn each_rule_is_described_and_a_useless_one_refused() {
    for (compare, expected, unit) in [
        (by(Match::Equal), "the exact answer", None),
        (
            digits(2, None),
            "rounded to 0.01, either way within 1e-9 of a half-way point",
            Some(Unit::Absolute),
        ),
        (
            digits(8, None),
            "rounded to 0.00000001, either way within 1e-11 of a half-way point",
            Some(Unit::Absolute),
        ),
        (
            digits(0, Some("0")),
            "rounded to 1, either way at a half-way point",
            Some(Unit::Absolute),
        ),
        (
            near("1e-3", false, [None; 2]),
            "within 1e-3 of the exact answer, relative",
            Some(Unit::Relative),
        ),
        (ulps(Width::Single, 0), "the nearest f32", Some(Unit::Ulps)),
        (by(Match::modulo(2.into()).unwrap()), "the exact answer modulo 2", None),
    ] {
        assert_eq!((&*compare.rule().text, compare.rule().unit), (expected, unit));
    }
    let refusal =
        |window| Match::digits(2, parse_number(window).ok()).err().map(|error| error.to_string());
    assert_eq!(refusal("0.00499"), None);
    assert!(
        ["0.005", "-0.001"]
            .map(refusal)
            .iter()
            .all(|error| error.as_ref().unwrap().contains("below 0.005,"))
    );
    assert!(
        Match::digits(1000, None).is_ok()
            && Match::digits(1001, None).is_err()
            && Match::modulo(1.into()).is_err()
    );
}
