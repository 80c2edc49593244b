//! Holds a text to the right one, word by word.
//!
//! A tolerance is for real numbers, and a count must be exact unless it is too large for a float.
//! A real number may print without a point, so whether a plain integer is a count goes by what
//! else the reference prints at its place.

use std::borrow::Cow;
use std::cell::LazyCell;

use itertools::{EitherOrBoth, Itertools};

use super::output::{self, excerpt, is_nan, is_nan_or_infinite, kind_of_wrong, words};
use super::real_places::Numbers;
use super::ulps::read_word;
use super::within::read_real;
use super::{AnswerForm, CaseAt, Compare, Exactly, Match, Rule};
use crate::domain::Width;
use crate::engine::{Distance, Halt, Judgement, Kind, Remark, Verdict};
use crate::judge::AnswerItem;
use crate::lang::{Arithmetic, Numeral, Precision, Stop, USUAL_BUDGET};

/// What the right answers have where word number i of n stands.
type NumbersAt = dyn Fn(usize, usize) -> Numbers + Send + Sync;

pub struct Words {
    exactly: Exactly,
    numbers_at: Box<NumbersAt>,
    form: AnswerForm,
    is_of_kattis: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the reference printed nan on {0}")]
struct NanExpected(String);

/// Word number `word` of each answer, which is empty where there is none.
fn words_at<'a>(expected: &'a [u8], got: Option<&'a [u8]>, word: usize) -> [&'a [u8]; 2] {
    [expected, got.unwrap_or_default()].map(|text| words(text).nth(word).unwrap_or_default())
}

impl Exactly {
    /// Judges `own` against the word `right`, whoever gave that.
    pub(super) fn judge_word(
        &self,
        right: &[u8],
        own: &[u8],
        numbers: impl Fn() -> Numbers,
    ) -> Judgement {
        let lowercase = |word| {
            str::from_utf8(word).map(str::to_lowercase).map_err(|_| word.to_ascii_lowercase())
        };
        let is_same = right == own || (self.ignore_case && lowercase(right) == lowercase(own));
        if is_same && !(self.rule.is_approximate() && is_nan(own)) {
            return Verdict::Pass.into();
        }
        let number = Numeral::scan(right);
        let is_no_number = is_nan_or_infinite(own) && number.is_some();
        let wrong = Verdict::Fail(if is_no_number { Kind::NotANumber } else { kind_of_wrong(own) });
        // Digits with a leading zero are a text, such as a string of bits.
        let is_text = matches!(right, [b'0', _, ..]) && right.iter().all(u8::is_ascii_digit);
        if is_text || !self.rule.is_approximate() || is_nan(right) {
            return wrong.into();
        }
        let Some(number) = number else {
            return match ([right, own].map(|word| read_word(Width::Double, word)), &self.rule) {
                ([Some(right), Some(got)], Match::Ulps(rule)) => rule.judge_float(right, got),
                ([Some(right), Some(got)], _) if right == got && is_nan_or_infinite(own) => {
                    Verdict::Pass.into()
                }
                ([Some(_), Some(_)], _) => wrong.with_error(Distance::INFINITE),
                _ => wrong.into(),
            };
        };
        let as_real = self.judge_number(right, own, false);
        if number.is_real() || as_real.verdict != Verdict::Pass {
            return as_real;
        }
        let as_count = self.judge_number(right, own, true);
        let is_real = || match numbers() {
            Numbers::Integers => false,
            Numbers::Reals => true,
            Numbers::RealsWithPoints => Numeral::scan(own).is_some_and(Numeral::is_real),
        };
        if as_count.verdict == Verdict::Pass || is_real() { as_real } else { as_count }
    }

    /// A printed number is an exact value like any other, and is worked out as precisely as is needed.
    fn judge_number(&self, right: &[u8], own: &[u8], is_count: bool) -> Judgement {
        let attempt = |precision| {
            let arithmetic = &mut Arithmetic::new(precision, USUAL_BUDGET);
            let value = read_real(arithmetic, right)?.ok_or(Stop::Undecided)?;
            self.rule.judge(arithmetic, &AnswerItem { value, is_count }, &[], own)
        };
        let mut precisions =
            std::iter::successors(Some(Precision::DOUBLES), |precision| precision.next());
        precisions.find_map(|precision| attempt(precision).ok()).unwrap_or(Verdict::Unjudged.into())
    }

    /// The words for a report on two answers that first differ in word number `word`.
    pub(super) fn remark_at(&self, expected: &[u8], got: Option<&[u8]>, word: usize) -> Remark {
        let [right, own] = words_at(expected, got, word);
        let place = (word > 0).then(|| format!("word {} is the first to differ", word + 1));
        let off = if let Match::Ulps(rule) = &self.rule { rule.how_far(right, own) } else { None };
        let hint = output::hint(right, own).map(Into::into);
        let details = [place, off, hint].into_iter().flatten().collect();
        let got = got.map(|got| excerpt(got, word));
        Remark { expected: excerpt(expected, word), got, word: Some(word), details }
    }
}

impl Words {
    pub fn exact(ignore_case: bool, form: AnswerForm) -> Self {
        let exactly = Exactly { rule: Match::Equal, ignore_case };
        Self { form, ..Self::new(exactly, |_, _| Numbers::Integers) }
    }

    pub fn new(
        exactly: Exactly,
        numbers_at: impl Fn(usize, usize) -> Numbers + Send + Sync + 'static,
    ) -> Self {
        Self {
            exactly,
            numbers_at: Box::new(numbers_at),
            form: AnswerForm::LikeExpected,
            is_of_kattis: false,
        }
    }

    /// As Kattis's default validator compares: every number has the tolerance, nan is a word like
    /// any other, and only the letters of ASCII have two cases.
    pub fn of_kattis(exactly: Exactly) -> Self {
        Self { is_of_kattis: true, ..Self::new(exactly, |_, _| Numbers::Reals) }
    }

    fn judge_as_kattis(&self, right: &[u8], own: &[u8]) -> Judgement {
        let Exactly { rule, ignore_case } = &self.exactly;
        if right == own || (*ignore_case && right.eq_ignore_ascii_case(own)) {
            return Verdict::Pass.into();
        } else if !rule.is_approximate() || !right.is_ascii() || !own.is_ascii() {
            return Verdict::Fail(kind_of_wrong(own)).into();
        }
        let zeros =
            right.windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count();
        let is_number = Numeral::scan(right).is_some();
        self.exactly.judge_word(&right[if is_number { zeros } else { 0 }..], own, || Numbers::Reals)
    }

    /// The verdict with the largest error up to it, and how many words agree before one that does not.
    pub fn judge_words(&self, expected: &[u8], got: &[u8]) -> (Judgement, usize) {
        let (count, mut error) = (LazyCell::new(|| words(expected).count()), Distance(0));
        for (word, pair) in words(expected).zip_longest(words(got)).enumerate() {
            let judgement = match pair {
                EitherOrBoth::Both(right, own) if self.is_of_kattis => {
                    self.judge_as_kattis(right, own)
                }
                EitherOrBoth::Both(right, own) => {
                    self.exactly.judge_word(right, own, || (self.numbers_at)(word, *count))
                }
                EitherOrBoth::Left(_) => Verdict::Fail(Kind::MissingOutput).into(),
                EitherOrBoth::Right(own) => Verdict::Fail(kind_of_wrong(own)).into(),
            };
            error = error.max(judgement.error);
            match judgement.verdict {
                Verdict::Pass => {}
                Verdict::Unjudged => return (Verdict::Unjudged.into(), word),
                // A reference may itself print in some other encoding.
                Verdict::Fail(Kind::BinaryOutput) if str::from_utf8(expected).is_err() => {
                    return (Verdict::of_equality(false).with_error(error), word);
                }
                verdict => return (verdict.with_error(error), word),
            }
        }
        (Verdict::Pass.with_error(error), 0)
    }
}

impl<Right: AsRef<[u8]>, Got: AsRef<[u8]> + ?Sized> Compare<Right, Got> for Words {
    fn judge(&self, case: CaseAt, right: &Right, got: &Got) -> Result<Judgement, Halt> {
        let (judgement, _) = self.judge_words(right.as_ref(), got.as_ref());
        let is_suspect = judgement.verdict.is_bad() && self.exactly.rule.is_approximate();
        if is_suspect && !self.is_of_kattis && words(right.as_ref()).any(is_nan) {
            return Err(NanExpected(case.input.text()?.name(&[case.at])).into());
        }
        Ok(judgement)
    }

    fn agree(&self, one: &Right, other: &Right) -> bool {
        one.as_ref() == other.as_ref()
            || !self.judge_words(one.as_ref(), other.as_ref()).0.verdict.is_bad()
    }

    fn printed<'g>(&self, got: &'g Got) -> &'g [u8] {
        got.as_ref()
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        right.as_ref().into()
    }

    fn remark(&self, _: CaseAt, right: &Right, got: Option<&Got>) -> Remark {
        let (expected, got) = (right.as_ref(), got.map(AsRef::as_ref));
        let word = got.map_or(0, |got| self.judge_words(expected, got).1);
        let mut remark = self.exactly.remark_at(expected, got, word);
        let [right, own] = words_at(expected, got, word);
        let passes =
            |numbers| self.exactly.judge_word(right, own, || numbers).verdict == Verdict::Pass;
        remark.details.extend(
            (!self.is_of_kattis && passes(Numbers::Reals) && !passes(Numbers::Integers)).then(
                || {
                    "the reference prints this as an integer, so it is a count and must be exact; \
             for a real number, have it print a point"
                        .into()
                },
            ),
        );
        remark
    }

    fn rule(&self) -> Rule {
        let Exactly { rule, ignore_case } = &self.exactly;
        let numbers = match rule {
            Match::Within(within) => {
                format!("; real numbers within {:e}, {}", within.rough, within.measure())
            }
            Match::Ulps(ulps) => format!("; each number {}", ulps.describe()),
            _ => String::new(),
        };
        let has_reference = self.form == AnswerForm::LikeExpected;
        let what = if has_reference { "the reference's words" } else { "the same answer" };
        let case = if *ignore_case { ", in either case" } else { "" };
        Rule { unit: rule.unit(), ..Rule::new(format!("{what}{case}{numbers}"), self.form) }
    }
}
