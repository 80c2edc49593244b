//! Floats, held to a number of ulps.

use std::borrow::Cow;

use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::exact::ulps::{Width, ulps_between};

use super::{AnswerForm, CaseAt, Compare, ExactValue, Rule, ToleranceError, output};
use crate::engine::{Distance, Halt, Judgement, Kind, Remark, Unit, Verdict};
use crate::lang::show_float;

#[derive(Clone, Copy, Debug)]
pub struct WithinUlps {
    pub width: Width,
    pub most: u64,
}

impl WithinUlps {
    /// For doubles.
    pub fn new(most: u64) -> Result<Self, ToleranceError> {
        Self::of(Width::Double, most)
    }

    pub fn of(width: Width, most: u64) -> Result<Self, ToleranceError> {
        let bits = width.fraction_bits();
        (most < 1 << bits).then_some(Self { width, most }).ok_or(ToleranceError::Ulps(bits))
    }

    /// It passes even a nan, and serves only to measure errors.
    pub fn measuring(width: Width) -> Self {
        Self { width, most: Distance::INFINITE.0 }
    }

    /// The two zeros are one number.
    pub fn judge_float(self, nearest: f64, got: f64) -> Judgement {
        let error = distance(self.width, nearest, got);
        let verdict = match error {
            Distance(ulps) if ulps <= self.most => Verdict::Pass,
            _ if !got.is_finite() => Verdict::Fail(Kind::NotANumber),
            _ => Verdict::Fail(Kind::WrongAnswer),
        };
        verdict.with_error(error)
    }

    /// The same for a probability, which is never written with a minus sign.
    pub fn judge_chance(self, nearest: f64, got: f64) -> Judgement {
        let judgement = self.judge_float(nearest, got);
        let is_signed = judgement.verdict == Verdict::Pass && got.is_sign_negative();
        if is_signed {
            Verdict::Fail(Kind::NegativeZero).with_error(judgement.error)
        } else {
            judgement
        }
    }

    pub fn describe(self) -> String {
        let nearest =
            if self.width == Width::Double { "the nearest double" } else { "the nearest f32" };
        match self.most {
            0 => nearest.into(),
            1 => format!("within 1 ulp of {nearest}"),
            ulps => format!("within {ulps} ulps of {nearest}"),
        }
    }

    /// For a report, if both words are finite numbers.
    pub fn how_far(self, right: &[u8], got: &[u8]) -> Option<String> {
        let error =
            distance(self.width, read_word(self.width, right)?, read_word(self.width, got)?);
        (error < Distance::INFINITE)
            .then(|| format!("{} off", crate::text::counted(error.0, "ulp")))
    }

    fn rule_for_one_word(self) -> Rule {
        Rule { unit: Some(Unit::Ulps), ..Rule::new(self.describe(), AnswerForm::Words(1)) }
    }
}

/// How many floats `got` lies from the right one. An infinity is near only to itself.
#[inline]
pub fn distance(width: Width, right: f64, got: f64) -> Distance {
    let are_comparable = (got.is_finite() && right.is_finite()) || got == right;
    let ulps = width.ulps_between(right, got).filter(|_| are_comparable);
    ulps.map_or(Distance::INFINITE, Distance::ulps)
}

impl<Right: ExactValue> Compare<Right, f64> for WithinUlps {
    fn judge(&self, _: CaseAt, right: &Right, got: &f64) -> Result<Judgement, Halt> {
        Ok(self.judge_chance(nearest_double(&right.exact()), *got))
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        show(nearest_double(&right.exact())).into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Right, got: Option<&f64>) -> Remark {
        let (expected, detail) = explain(right, got.copied());
        Remark { expected, got: got.copied().map(show), details: vec![detail], word: None }
    }

    fn rule(&self) -> Rule {
        self.rule_for_one_word()
    }
}

impl<Right: ExactValue> Compare<Right, [u8]> for WithinUlps {
    fn judge(&self, case: CaseAt, right: &Right, got: &[u8]) -> Result<Judgement, Halt> {
        read(got)
            .map_or_else(|kind| Ok(Verdict::Fail(kind).into()), |got| self.judge(case, right, &got))
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        Compare::<_, f64>::text(self, right)
    }

    fn remark(&self, _: CaseAt, right: &Right, got: Option<&[u8]>) -> Remark {
        let (expected, detail) = explain(right, got.and_then(|got| read(got).ok()));
        Remark::printed(expected, Some(detail), got)
    }

    fn rule(&self) -> Rule {
        self.rule_for_one_word()
    }
}

/// The nearest double, and how far off the subject's is.
fn explain(right: &impl ExactValue, got: Option<f64>) -> (String, String) {
    let nearest = nearest_double(&right.exact());
    let ulps = got.filter(|got| got.is_finite()).and_then(|got| ulps_between(got, nearest));
    (show(nearest), ulps.map_or_else(|| right.describe(1), |ulps| format!("{ulps} ulps off")))
}

/// The float nearest to a word, which may be an infinity or a nan in any spelling.
pub fn read_word(width: Width, word: &[u8]) -> Option<f64> {
    let parsed = str::from_utf8(word).ok().and_then(|word| width.parse(word));
    parsed.or_else(|| {
        output::is_nan_or_infinite(word).then(|| match word {
            _ if output::is_nan(word) => f64::NAN,
            [b'-', ..] => f64::NEG_INFINITY,
            _ => f64::INFINITY,
        })
    })
}

/// The double nearest to the number that a program printed.
pub fn read(answer: &[u8]) -> Result<f64, Kind> {
    let [word] = output::exactly(answer)?;
    read_word(Width::Double, word).ok_or_else(|| output::kind_of_wrong(word))
}

/// The shortest text that reads back as `x`. An exponent has two digits or more, as in C.
pub fn show(x: f64) -> String {
    show_float(Width::Double, x)
}

/// The exact value of a probability in decimal, so that no reader can round it to another.
pub fn show_in_full(x: f64) -> String {
    let text = format!("{x:.1074}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
