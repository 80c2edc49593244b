//! The comparisons of functions' answers, and of the built-in problems' probabilities.

use counterplay::internals::domain::{Decimal, Width};
use counterplay::internals::engine::{Distance, Unit};
use counterplay::internals::judge::compare::digits::{Digits, Format};
use counterplay::internals::judge::compare::ulps::{WithinUlps, distance, read_word};
use counterplay::internals::judge::compare::{
    AnswerForm, Compare, Equal, ExactValue, Property, Rule, Unread,
};
use counterplay_core::exact::rounding::Real;
use counterplay_core::ruin::filter::Enclosure;
use rug::Rational;

use super::{NOT_A_NUMBER, PASS, WRONG, judge, remark, text};

struct Quarter;

impl ExactValue for Quarter {
    fn enclosure(&self) -> Option<Enclosure> {
        None
    }

    fn exact(&self) -> impl Real {
        Rational::from((1, 4))
    }

    fn alternative(&self) -> Option<impl Real> {
        None::<Rational>
    }

    fn describe(&self, scale: u32) -> String {
        format!("{scale}/4")
    }
}

/// The text and the rule, which must be the same for a function and for a program.
fn text_and_rule<C>(compare: &C) -> (String, String, AnswerForm, Option<Unit>)
where
    C: Compare<Quarter, f64> + Compare<Quarter, [u8]>,
{
    let both = [
        (text::<_, f64>(compare, &Quarter), Compare::<Quarter, f64>::rule(compare)),
        (text::<_, [u8]>(compare, &Quarter), Compare::<Quarter, [u8]>::rule(compare)),
    ];
    let [own, other] =
        both.map(|(answer, Rule { text, form, unit, .. })| (answer, text, form, unit));
    assert_eq!(own, other);
    own
}

#[test]
fn digits_are_judged_and_shown_alike_for_functions_and_programs() {
    let digits =
        Digits::new(Format { certain: 100, places: 1 }, &0.into()).unwrap().noting(", or so");
    let rule = "rounded to 0.1, either way at a half-way point, or so";
    assert_eq!(text_and_rule(&digits), ("25.0".into(), rule.into(), AnswerForm::Words(1), None));
    assert_eq!(
        [&b"25.0"[..], b"25.1", b"25.0 1"].map(|got| judge(&digits, &Quarter, got).verdict),
        [PASS, WRONG, WRONG]
    );
    assert_eq!(remark(&digits, &Quarter, Some(&0.3)), "25.0 | 30.0 | 100/4");
    assert_eq!(
        remark(&digits, &Quarter, Some(&b"25"[..])),
        "25.0 | 25 | 100/4 | the value is right, but it is not written as expected"
    );
}

#[test]
fn ulps_are_judged_and_shown_alike_for_functions_and_programs() {
    let ulps = WithinUlps::new(0).unwrap();
    let rule = "the nearest double".into();
    assert_eq!(text_and_rule(&ulps), ("0.25".into(), rule, AnswerForm::Words(1), Some(Unit::Ulps)));
    let verdicts =
        [&b"2.5e-1"[..], b"0.3", b"x", b"inf"].map(|got| judge(&ulps, &Quarter, got).verdict);
    assert_eq!(verdicts, [PASS, WRONG, WRONG, NOT_A_NUMBER]);
    assert_eq!(remark(&ulps, &Quarter, Some(&0.5)), "0.25 | 0.5 | 4503599627370496 ulps off");
    assert_eq!(remark(&ulps, &Quarter, Some(&b"inf"[..])), "0.25 | inf | 1/4");
}

#[test]
fn an_infinity_is_near_only_to_itself() {
    let (most, infinity) = (f64::MAX, f64::INFINITY);
    let pairs = [(most, infinity), (infinity, most), (infinity, -infinity), (infinity, infinity)];
    let distances = pairs.map(|(right, got)| distance(Width::Double, right, got));
    assert_eq!(
        distances,
        [Distance::INFINITE, Distance::INFINITE, Distance::INFINITE, Distance(0)]
    );
    let read = |word: &str| read_word(Width::Single, word.as_bytes());
    assert_eq!(["∞", "-1.#INF", "x"].map(read), [Some(infinity), Some(-infinity), None]);
}

#[test]
fn answers_that_hold_a_nan_are_equal_only_if_both_do_and_they_look_alike() {
    let second = Equal::<(f64, u8)>(|pair| pair.1.to_string());
    let nan = f64::NAN;
    for (right, got, verdict) in [
        ((nan, 1), (nan, 1), PASS),
        ((nan, 1), (nan, 2), WRONG),
        ((nan, 1), (0.0, 1), WRONG),
        ((0.0, 1), (nan, 1), WRONG),
        ((0.0, 1), (1.0, 1), WRONG),
    ] {
        assert_eq!(
            (judge(&second, &right, &got).verdict, second.agree(&right, &got)),
            (verdict, verdict == PASS)
        );
    }
    assert_eq!([text(&second, &(0.0, 7)), second.rule().text], ["7", "the same answer"]);
}

#[test]
fn a_long_answer_is_shown_from_just_before_the_difference() {
    let shown = |same: usize| {
        let [right, got] = ["x", "y"].map(|end| "a".repeat(same) + end);
        remark(&Equal(String::clone), &right, Some(&got))
    };
    assert_eq!(shown(160), format!("{0}x | {0}y", "a".repeat(160)));
    assert_eq!([161, 900].map(shown), [(); 2].map(|()| format!("…{0}x | …{0}y", "a".repeat(40))));
}

#[test]
fn a_property_and_an_unread_answer_expect_no_text() {
    let is_case = Property(|case: &[Decimal], got: &i128| case[0].units() == *got);
    assert_eq!([3, 4].map(|got| judge(&is_case, &(), &got).verdict), [PASS, WRONG]);
    assert_eq!(remark(&is_case, &(), Some(&4)), "an answer with the property | 4");
    assert_eq!([text(&is_case, &()), is_case.rule().text], ["", "any answer with the property"]);

    assert_eq!([text(&Unread, &()), remark(&Unread, &(), None)], ["", "an answer"]);
    assert_eq!(Compare::<(), _>::rule(&Unread).form, AnswerForm::Unread);
    assert!(Unread.agree(&1, &2));
}
