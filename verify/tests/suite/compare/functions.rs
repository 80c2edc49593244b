//! The comparisons of functions' answers, and of the built-in problems' probabilities.

use counterplay::internals::domain::{Decimal, Width};
use counterplay::internals::engine::{Distance, Kind, Verdict};
use counterplay::internals::games::ruin::RuinGame;
use counterplay::internals::judge::compare::ulps::{WithinUlps, distance, read_word};
use counterplay::internals::judge::compare::{AnswerForm, Compare, Equal, Property, Unread};

use super::{NOT_A_NUMBER, PASS, WRONG, judge, remark, text};

#[test]
fn a_chance_is_held_to_ulps_alike_for_functions_and_programs() {
    let (ulps, quarter) =
        (WithinUlps::of(Width::Double, 0).unwrap(), RuinGame { n: 1, m: 3, p: 0.5, q: 0.5 });
    assert_eq!([text::<_, f64>(&ulps, &quarter), text::<_, [u8]>(&ulps, &quarter)], ["0.25"; 2]);
    let verdicts =
        [&b"2.5e-1"[..], b"0.3", b"x", b"inf"].map(|got| judge(&ulps, &quarter, got).verdict);
    assert_eq!(verdicts, [PASS, WRONG, WRONG, NOT_A_NUMBER]);
    assert_eq!(
        judge(&ulps, &RuinGame { n: 0, ..quarter }, &-0.0).verdict,
        Verdict::Fail(Kind::NegativeZero)
    );
    assert_eq!(remark(&ulps, &quarter, Some(&0.5)), "0.25 | 0.5 | 4503599627370496 ulps off");
    assert_eq!(remark(&ulps, &quarter, Some(&b"inf"[..])), "0.25 | inf | exact value 0.25");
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
