//! Judging what a program printed.

use counterplay::internals::domain::{Decimal, Width};
use counterplay::internals::engine::{Kind, Verdict};
use counterplay::internals::games::ruin::digits::{Digits, Format};
use counterplay::internals::judge::compare::output::{
    self, divide_by_lines, divide_by_words, excerpt,
};
use counterplay::internals::judge::compare::real_places::{Numbers, RealPlaces};
use counterplay::internals::judge::compare::words::Words;
use counterplay::internals::judge::compare::{AnswerForm, Compare, ulps};
use counterplay::internals::text::printable;
use counterplay_core::ruin::filter::Enclosure;
use proptest::prelude::*;

use crate::common::seeded;

fn exact(ignore_case: bool) -> Words {
    Words::exact(ignore_case, AnswerForm::LikeExpected)
}

fn within(tolerance: (i32, i32)) -> Result<Words, impl std::fmt::Debug> {
    crate::common::within(tolerance.into(), true)
        .comparison(None, None)
        .map(|near| Words::new(near, |_, _| Numbers::Integers))
}

#[test]
fn digits_must_be_written_as_printf_writes_them() {
    let read = |word: &str| Format { certain: 1, places: 2 }.read(word.as_bytes());
    assert_eq!(["0.00", "0.57", "1.00", "10.03"].map(read), [Ok(0), Ok(57), Ok(100), Ok(1003)]);
    for word in [
        ".50",
        "0.5",
        "0.500",
        "00.50",
        "+0.50",
        "-0.50",
        "0,50",
        "0.5x",
        "5e-1",
        "184467440737095516.66",
    ] {
        assert_eq!(read(word), Err(Kind::WrongAnswer), "{word}");
    }
    assert_eq!(read("-0.00"), Err(Kind::NegativeZero));
    assert_eq!(read("0.\u{0}0"), Err(Kind::BinaryOutput));
    for word in ["nan", "-nan", "NaN", "-nan(ind)", "-1.#J", "inf", "+Infinity", "∞"] {
        assert_eq!(read(word), Err(Kind::NotANumber), "{word}");
    }
}

#[test]
fn an_answer_is_sure_only_if_no_tie_lies_between_it_and_the_enclosure() {
    let digits = Digits::new(Format { certain: 1, places: 2 }, Some(0.into())).unwrap();
    let is_sure = |got| digits.is_surely_right(Enclosure { low: 0.121, high: 0.122 }, got);
    assert_eq!([0.116, 0.1215, 0.124, 0.114, 0.125].map(is_sure), [true, true, true, false, false]);
}

#[test]
fn a_double_is_read_in_any_usual_form() {
    assert_eq!(
        [&b"0.25"[..], b"2.5E-1", b".25"].map(|word| ulps::read_word(Width::Double, word)),
        [Some(0.25); 3]
    );
    assert_eq!(ulps::read_word(Width::Double, b"0,25"), None);
    assert!(ulps::read_word(Width::Double, b"-nan(ind)").unwrap().is_nan());
}

#[test]
fn words_are_compared_whatever_the_spaces() {
    let differ = |right: &[u8], got: &[u8]| {
        let (judgement, word) = exact(false).judge_words(right, got);
        judgement.verdict.is_bad().then_some((word, judgement.verdict))
    };
    let at = |word, kind| Some((word, Verdict::Fail(kind)));
    assert_eq!(differ(b"1 2\n3\n", b" 1\t2 \x0b3\r\n\n"), None);
    assert_eq!(differ(b"nan \xc4\xe3", b"nan \xc4\xe3"), None);
    assert_eq!(differ(b"a Yes", b"a YES"), at(1, Kind::WrongAnswer));
    assert_eq!(differ(b"1", b"1.0"), at(0, Kind::WrongAnswer));
    assert_eq!(differ(b"1 2", b"1"), at(1, Kind::MissingOutput));
    assert_eq!(differ(b"1", b"1 2"), at(1, Kind::WrongAnswer));
    assert_eq!(differ(b"1", b"-nan"), at(0, Kind::NotANumber));
    assert_eq!(differ(b"ban", b"nan"), at(0, Kind::WrongAnswer));
    assert_eq!(differ(b"1", b"\xff"), at(0, Kind::BinaryOutput));
    assert_eq!(differ(b"\xfe", b"\xff"), at(0, Kind::WrongAnswer));
    assert_eq!(
        exact(true).judge_words("Yes é".as_bytes(), "YES É".as_bytes()).0.verdict,
        Verdict::Pass
    );
}

#[test]
fn the_tolerance_is_absolute_or_relative_to_the_right_answer() {
    let words = within((1, 100)).unwrap();
    let agree = |right: &str, got: &str| {
        words.judge_words(right.as_bytes(), got.as_bytes()).0.verdict == Verdict::Pass
    };
    for (right, edge, beyond) in [
        ("0", "-0.01", "-0.0100001"),
        ("0.5", "0.51", "0.5101"),
        ("-200.0", "-202", "-202.01"),
        ("2e2", "1.98e2", "197.99"),
    ] {
        assert!(agree(right, edge) && !agree(right, beyond), "{right}");
    }
    assert!(
        agree("x 1", "x 1.001")
            && !agree("x", "X")
            && !agree("nan", "nan")
            && !agree("1e400", "inf")
    );
    assert_eq!(
        Compare::<Vec<u8>, [u8]>::rule(&words).text,
        "the reference's words; real numbers within 1e-2, absolute or relative"
    );
    assert!(within((0, 1)).is_ok() && within((1, 1)).is_err());
    assert!(within((-1, 9)).is_err());
}

#[test]
fn an_output_is_divided_only_if_the_count_is_right() {
    let lines = |output: &'static str, answers, each| {
        let answers = divide_by_lines(output.as_bytes(), answers, each)?;
        Some(
            answers
                .into_iter()
                .map(|answer| str::from_utf8(answer).unwrap().trim())
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(lines("a\n\nb\n\n", 2, 1), Some(vec!["a", "b"]));
    assert_eq!(lines("a\n\nb", 3, 1), Some(vec!["a", "", "b"]));
    assert_eq!(lines("a\nb\nc\nd\n", 2, 2), Some(vec!["a\nb", "c\nd"]));
    assert_eq!([lines("a\n", 2, 1), lines("a\nb\nc\n", 2, 1), lines("", 1, 1)], [None, None, None]);

    let words = |output: &'static [u8]| divide_by_words(output, [2, 0, 1].into_iter());
    assert_eq!(words(b" a\nbb ccc\n"), Some(vec![&b" a\nbb"[..], b"", b" ccc"]));
    assert_eq!([words(b"a b"), words(b"a b c d")], [None, None]);
    assert_eq!(output::filled_lines(b"a\n \nb"), 2);
}

#[test]
fn an_answer_is_shown_short_and_inert() {
    assert_eq!(
        printable("é'\"\\\n\x1b\u{9b}\u{202e}".as_bytes()),
        "é'\"\\\n\\u{1b}\\u{9b}\\u{202e}"
    );
    assert_eq!(
        printable("u\u{308} हिंदी\u{a0}\u{feff}".as_bytes()),
        "u\u{308} हिंदी\\u{a0}\\u{feff}"
    );
    assert_eq!(excerpt(b" \n", 0), "nothing");
    assert_eq!(excerpt(b"1 2\n3 4 5", 4), r"1 2\n3 4 5");
    let long = (0..1000).map(|n| format!("{n} ")).collect::<String>();
    let shown = excerpt(long.as_bytes(), 500);
    assert!(
        shown.starts_with("… 497 498 499 500 ")
            && shown.ends_with('…')
            && shown.chars().count() == 203
    );
    assert_eq!(excerpt("é".repeat(5000).as_bytes(), 0), "é".repeat(200) + "…");
}

#[test]
fn hints_are_given_only_for_spelling() {
    let hint =
        |right: &str, got: &str| output::hint(right.as_bytes(), got.as_bytes()).unwrap_or("none");
    assert!(
        hint("1 0.50", "1 0,50").contains("comma")
            && hint("0.50", "0.5").contains("value is right")
    );
    assert!(hint("Yes", "YES").contains("case"));
    assert_eq!(
        [hint("0.50", "0.51"), hint("a", "1,2"), hint("1", "a,b"), hint("1", "1")],
        ["none"; 4]
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_quick_writer_agrees_with_display(digits in any::<i128>(), shift in 0..128u32, zeros in 0..4u32, places in 0..24u32) {
        let value = Decimal::new(((digits >> 12) >> shift) * 10i128.pow(zeros), places);
        let mut text = String::new();
        value.write_trimmed(&mut text);
        prop_assert_eq!(text, value.trimmed().to_string());
    }
}

#[test]
fn numbers_of_any_size_and_infinities_of_any_spelling_are_compared() {
    let words = within((1, 1_000_000)).unwrap();
    let agree = |right: &str, got: &str| {
        words.judge_words(right.as_bytes(), got.as_bytes()).0.verdict == Verdict::Pass
    };
    // These are right, but no precision shows it.
    for (right, got) in [("1e-999999999999", "1e-6"), ("1e999999999999", "0.9999991e999999999999")]
    {
        assert_eq!(
            words.judge_words(right.as_bytes(), got.as_bytes()).0.verdict,
            Verdict::Unjudged
        );
    }
    let spelt_out = format!("0.{}9", "0".repeat(100_000));
    for (right, got) in [
        ("9e-100001", "0"),
        ("0", &spelt_out),
        ("1e-999999999999", "0.9e-6"),
        ("1e99999999", "0.9999991e99999999"),
        ("inf", "INF"),
        ("-Infinity", "-inf"),
    ] {
        assert!(agree(right, got), "{right}");
    }
    for (right, got) in [
        ("1e-999999999999", "-1e-6"),
        ("1e999999999999", "1e999999999998"),
        ("1e99999999", "1e99999998"),
        ("1e999999999999", "0.5"),
        ("0.5", "1e999999999999"),
        ("inf", "-inf"),
    ] {
        assert!(!agree(right, got), "{right}");
    }
}

#[test]
fn a_count_is_exact_and_a_real_is_not_however_it_is_spelt() {
    let reals = RealPlaces::default();
    reals.learn(b"3 0.5");
    let words =
        Words::new(crate::common::near((1, 1_000_000)), move |word, count| reals.at(word, count));
    let agree = |right: &str, got: &str| {
        words.judge_words(right.as_bytes(), got.as_bytes()).0.verdict == Verdict::Pass
    };
    for got in ["16785408 1", "16785408.0 1", "16785408.5 1", "1.67854e+07 1"] {
        assert!(!agree("16785409 1", got), "{got}");
    }
    assert!(agree("16785409 1", "16785409.0 1") && agree("2 1", "2.0000001 1"));
    assert!(agree("1 16785409", "1 16785408") && agree("16785409.0 1", "16785408 1"));
}

#[test]
fn a_reference_that_gives_whole_reals_a_point_means_a_count_by_an_integer() {
    let reals = RealPlaces::default();
    reals.learn(b"1.000000");
    let words =
        Words::new(crate::common::near((1, 1_000_000)), move |word, count| reals.at(word, count));
    let agree =
        |got: &str| words.judge_words(b"16785409", got.as_bytes()).0.verdict == Verdict::Pass;
    assert_eq!(["16785408", "16785408.000", "16785409.25"].map(agree), [false, true, true]);
}
