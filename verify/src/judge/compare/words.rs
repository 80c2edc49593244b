//! Holds a text to the right one, word by word.
//!
//! A tolerance is for real numbers, and a count must be exact unless it is too large for a float.
//! A real number may print without a point, so whether a plain integer is a count goes by what
//! else the reference prints at its place.

use std::borrow::Cow;
use std::cell::LazyCell;

use counterplay_core::exact::rounding::nearest_double;
use itertools::{EitherOrBoth, Itertools};

use super::output::{
    excerpt, is_nan, is_nan_or_infinite, kind_of_wrong, words, {self},
};
use super::real_places::{Numbers, is_spelt_real};
use super::scientific::Scientific;
use super::{AnswerForm, CaseAt, Closeness, Compare, Rule};
use crate::domain::Width;
use crate::engine::{Distance, Halt, Judgement, Kind, Remark, Verdict};

/// What the right answers have where word number i of n stands.
type NumbersAt = dyn Fn(usize, usize) -> Numbers + Send + Sync;

pub struct Words {
    tolerance: Option<Closeness>,
    ignore_case: bool,
    numbers_at: Box<NumbersAt>,
    form: AnswerForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    /// How many words agree before it.
    pub word: usize,
    pub kind: Kind,
}

#[derive(Debug, thiserror::Error)]
#[error("the reference printed nan on {0}")]
struct NanExpected(String);

impl Words {
    pub fn exact(ignore_case: bool, form: AnswerForm) -> Self {
        Self { tolerance: None, ignore_case, numbers_at: Box::new(|_, _| Numbers::Integers), form }
    }

    pub fn within(
        self,
        closeness: Closeness,
        numbers_at: impl Fn(usize, usize) -> Numbers + Send + Sync + 'static,
    ) -> Self {
        Self { tolerance: Some(closeness), numbers_at: Box::new(numbers_at), ..self }
    }

    /// The largest among the numbers that are spelt differently.
    fn error(&self, expected: &[u8], got: &[u8]) -> Distance {
        let Some(tolerance) = &self.tolerance else { return Distance(0) };
        let unlike = words(expected).zip(words(got)).filter(|(right, own)| right != own);
        unlike.filter_map(|(right, own)| tolerance.error(right, own)).max().unwrap_or_default()
    }

    pub fn difference(&self, expected: &[u8], got: &[u8]) -> Option<Difference> {
        let count = LazyCell::new(|| words(expected).count());
        let mut pairs = words(expected).zip_longest(words(got)).enumerate();
        pairs.find_map(|(word, pair)| {
            let numbers = || (self.numbers_at)(word, *count);
            let kind = match pair {
                EitherOrBoth::Both(right, own) if self.matches(right, own, numbers) => return None,
                EitherOrBoth::Left(_) => Kind::MissingOutput,
                EitherOrBoth::Both(right, own) => kind_of_word(right, own),
                EitherOrBoth::Right(own) => kind_of_wrong(own),
            };
            // A reference may itself print in some other encoding.
            let is_encoded = kind == Kind::BinaryOutput && str::from_utf8(expected).is_err();
            let kind = if is_encoded { Kind::WrongAnswer } else { kind };
            Some(Difference { word, kind })
        })
    }

    fn matches(&self, right: &[u8], own: &[u8], numbers: impl Fn() -> Numbers) -> bool {
        word_matches(self.tolerance.as_ref(), self.ignore_case, right, own, numbers)
    }
}

/// Whether `own` may stand for the word `right`, whoever gave that.
pub(super) fn word_matches(
    tolerance: Option<&Closeness>,
    ignore_case: bool,
    right: &[u8],
    own: &[u8],
    numbers: impl Fn() -> Numbers,
) -> bool {
    let lowercase =
        |word| str::from_utf8(word).map(str::to_lowercase).map_err(|_| word.to_ascii_lowercase());
    if right == own || (ignore_case && lowercase(right) == lowercase(own)) {
        return tolerance.is_none() || !is_nan(own);
    }
    // Digits with a leading zero are a text, such as a string of bits.
    let is_text = matches!(right, [b'0', _, ..]) && right.iter().all(u8::is_ascii_digit);
    let Some(tolerance) = tolerance.filter(|_| !is_text) else { return false };
    let both = Scientific::read(right).zip(Scientific::read(own));
    let is_near = tolerance.allows(right, own, both.as_ref());
    let (Some((exact, near)), Closeness::Within { width, .. }) = (both, tolerance) else {
        return is_near;
    };
    is_near
        && (near == exact
            || is_spelt_real(right)
            || near.rounds_to(&exact)
            || (is_spelt_real(own)
                && exact.is_past_the_integers_of(width.unwrap_or(Width::Double)))
            || match numbers() {
                Numbers::Integers => false,
                Numbers::Reals => true,
                Numbers::RealsWithPoints => is_spelt_real(own),
            })
}

/// The kind of failure of a word that does not match.
pub(super) fn kind_of_word(right: &[u8], own: &[u8]) -> Kind {
    let is_no_number = is_nan_or_infinite(own) && Scientific::read(right).is_some();
    if is_no_number { Kind::NotANumber } else { kind_of_wrong(own) }
}

impl<Right: AsRef<[u8]>, Got: AsRef<[u8]> + ?Sized> Compare<Right, Got> for Words {
    fn judge(&self, case: CaseAt, right: &Right, got: &Got) -> Result<Judgement, Halt> {
        let error = self.error(right.as_ref(), got.as_ref());
        match self.difference(right.as_ref(), got.as_ref()) {
            None => Ok(Verdict::Pass.with_error(error)),
            Some(_) if self.tolerance.is_some() && words(right.as_ref()).any(is_nan) => {
                Err(NanExpected(case.input.text()?.name(&[case.at])).into())
            }
            Some(difference) => Ok(Verdict::Fail(difference.kind).with_error(error)),
        }
    }

    fn agree(&self, one: &Right, other: &Right) -> bool {
        one.as_ref() == other.as_ref() || self.difference(one.as_ref(), other.as_ref()).is_none()
    }

    fn printed<'g>(&self, got: &'g Got) -> &'g [u8] {
        got.as_ref()
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        right.as_ref().into()
    }

    fn remark(&self, _: CaseAt, right: &Right, got: Option<&Got>) -> Remark {
        let (expected, got) = (right.as_ref(), got.map(AsRef::as_ref));
        let word = got.and_then(|got| self.difference(expected, got)).map_or(0, |found| found.word);
        let [right, own] = [expected, got.unwrap_or_default()]
            .map(|text| words(text).nth(word).unwrap_or_default());
        let count = (right != own && self.matches(right, own, || Numbers::Reals)).then_some(
            "the reference prints this as an integer, so it is a count and must be exact; \
             for a real number, have it print a point",
        );
        let place = (word > 0).then(|| format!("word {} is the first to differ", word + 1));
        let off = if let Some(Closeness::Ulps(rule)) = self.tolerance {
            rule.how_far(right, own)
        } else {
            None
        };
        Remark {
            expected: excerpt(expected, word),
            got: got.map(|got| excerpt(got, word)),
            word: Some(word),
            details: place
                .into_iter()
                .chain(off)
                .chain(output::hint(right, own).or(count).map(Into::into))
                .collect(),
        }
    }

    fn rule(&self) -> Rule {
        let case = if self.ignore_case { ", in either case" } else { "" };
        let unit = self.tolerance.as_ref().map(Closeness::unit);
        let numbers = self.tolerance.as_ref().map_or(String::new(), |closeness| match closeness {
            Closeness::Within { tolerance, .. } => format!(
                "; real numbers within {:e}, {}",
                nearest_double(tolerance),
                closeness.measure()
            ),
            Closeness::Ulps(ulps) => format!("; each number {}", ulps.describe()),
        });
        let what = if self.form == AnswerForm::LikeExpected {
            "the reference's words"
        } else {
            "the same answer"
        };
        Rule { unit, ..Rule::new(format!("{what}{case}{numbers}"), self.form) }
    }
}
