//! Probabilities printed to a fixed number of decimals.

use std::borrow::Cow;

use counterplay_core::exact::rounding::{Real, Rounded, nearest_double, round_to_steps};
use counterplay_core::ruin::filter::Enclosure;
use rug::Rational;

use super::{AnswerForm, CaseAt, Compare, ExactValue, Rule, ToleranceError, output};
use crate::domain::{Decimal, with_point, write_with_point};
use crate::engine::{Halt, Judgement, Kind, Remark, Verdict};
use crate::lang::show_float;

/// How a problem prints a probability.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What certainty prints as: 1, or 100 for a percentage.
    pub certain: u32,
    pub places: u32,
}

impl Format {
    /// How many of the last printed place make up certainty.
    #[inline]
    pub fn steps(self) -> u32 {
        self.certain * 10u32.pow(self.places)
    }

    pub fn show(self, steps: u64) -> String {
        with_point(itoa::Buffer::new().format(steps), self.places as usize)
    }

    /// Appends what [`Self::show`] gives.
    #[inline]
    pub fn write(self, steps: u64, out: &mut Vec<u8>) {
        let append = |part: &str| out.extend_from_slice(part.as_bytes());
        write_with_point(itoa::Buffer::new().format(steps), self.places as usize, append);
    }

    /// What a C program prints for a probability that it holds in a double.
    pub fn print(self, probability: f64) -> String {
        let number = probability * f64::from(self.certain);
        if number.is_finite() {
            format!("{number:.*}", self.places as usize)
        } else {
            show_float(crate::domain::Width::Double, number)
        }
    }

    /// What [`Self::print`] shows, as a count of steps, or why that can never be right.
    #[inline]
    pub fn printed_steps(self, probability: f64) -> Result<u64, Kind> {
        let number = probability * f64::from(self.certain);
        if !number.is_finite() {
            return Err(Kind::NotANumber);
        }
        let scaled = number.abs() * f64::from(10u32.pow(self.places));
        let below = scaled as u32;
        // Rounding is monotonic and a half is a double, so the product is on the same side of
        // the half as its exact value, unless it lands on it.
        let steps = match (scaled - f64::from(below)).total_cmp(&0.5) {
            std::cmp::Ordering::Less => below.into(),
            std::cmp::Ordering::Greater => u64::from(below) + 1,
            std::cmp::Ordering::Equal => {
                let text = self.print(probability.abs()).replace('.', "");
                text.parse().map_err(|_| Kind::WrongAnswer)?
            }
        };
        match (number.is_sign_negative(), steps) {
            (false, _) => Ok(steps),
            (true, 0) => Err(Kind::NegativeZero),
            (true, _) => Err(Kind::WrongAnswer),
        }
    }

    /// The count of steps that a program printed, if it wrote them as [`Self::show`] does.
    #[inline]
    pub fn read(self, word: &[u8]) -> Result<u64, Kind> {
        let plain = |word: &[u8]| {
            let (whole, rest) = word.split_at(word.len().checked_sub(self.places as usize + 1)?);
            let ([b'0'] | [b'1'..=b'9', ..], [b'.', fraction @ ..]) = (whole, rest) else {
                return None;
            };
            whole.iter().chain(fraction).try_fold(0u64, |steps, &digit| {
                steps.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
            })
        };
        plain(word).ok_or_else(|| match word.strip_prefix(b"-").and_then(plain) {
            Some(0) => Kind::NegativeZero,
            _ if output::is_nan_or_infinite(word) => Kind::NotANumber,
            _ => output::kind_of_wrong(word),
        })
    }
}

/// The rule that a printed answer is the exact one, rounded.
#[derive(Clone, Debug)]
pub struct Digits {
    pub format: Format,
    /// The tie window as a distance between probabilities.
    window: Rational,
    rough_window: f64,
    /// When [`ExactValue::alternative`] applies, for the rule.
    alternative: &'static str,
}

impl Digits {
    /// `tie_window` is a distance between printed numbers.
    pub fn new(format: Format, tie_window: &Rational) -> Result<Self, ToleranceError> {
        let half_a_step = Decimal::new(5, format.places + 1);
        if *tie_window < 0 || *tie_window >= half_a_step.to_rational() {
            return Err(ToleranceError::TieWindow(half_a_step.to_string()));
        }
        let window = Rational::from(tie_window / format.certain);
        Ok(Self { format, rough_window: nearest_double(&window), window, alternative: "" })
    }

    pub fn noting(self, alternative: &'static str) -> Self {
        Self { alternative, ..self }
    }

    pub fn round(&self, exact: &impl Real) -> Rounded {
        round_to_steps(exact, self.format.steps(), &self.window)
    }

    /// What [`Self::round`] would give, if the enclosure shows it.
    #[inline]
    pub fn round_enclosure(&self, enclosure: Enclosure) -> Option<Rounded> {
        let nearest = enclosure.round_clear_of_ties(self.format.steps(), self.rough_window)?;
        Some(Rounded { nearest, tied_with: None })
    }

    /// Whether a probability prints as the exact one does, because no tie lies between the two.
    #[inline(always)]
    pub fn is_surely_right(&self, Enclosure { low, high }: Enclosure, got: f64) -> bool {
        // Where an end is nan, it stays so.
        let both = Enclosure {
            low: if got < low { got } else { low },
            high: if got > high { got } else { high },
        };
        got.is_sign_positive()
            & !got.is_nan()
            & both.is_clear_of_ties(self.format.steps(), self.rough_window)
    }

    pub fn describe(&self) -> String {
        let window = nearest_double(&Rational::from(&self.window * self.format.certain));
        let ties = if window == 0.0 { "at".into() } else { format!("within {window:e} of") };
        let step = self.format.show(1);
        format!("rounded to {step}, either way {ties} a half-way point{}", self.alternative)
    }

    #[inline]
    fn judge_steps(&self, right: &impl ExactValue, steps: Result<u64, Kind>) -> Verdict {
        let steps = match steps {
            Ok(steps) => steps,
            Err(kind) => return Verdict::Fail(kind),
        };
        let allows =
            |rounded: Rounded| steps == rounded.nearest || Some(steps) == rounded.tied_with;
        let quick = right.enclosure().and_then(|enclosure| self.round_enclosure(enclosure));
        let rounded = quick.unwrap_or_else(|| self.round(&right.exact()));
        if allows(rounded) {
            if rounded.tied_with.is_some() { Verdict::Tie } else { Verdict::Pass }
        } else if right.alternative().is_some_and(|other| allows(self.round(&other))) {
            Verdict::Tie
        } else {
            Verdict::Fail(Kind::WrongAnswer)
        }
    }

    fn show(&self, right: &impl ExactValue) -> String {
        self.format.show(self.round(&right.exact()).nearest)
    }
}

/// A function gives the probability, and is judged by what `printf` would make of it.
impl<Right: ExactValue> Compare<Right, f64> for Digits {
    #[inline]
    fn judge(&self, _: CaseAt, right: &Right, got: &f64) -> Result<Judgement, Halt> {
        Ok(self.judge_steps(right, self.format.printed_steps(*got)).into())
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        self.show(right).into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Right, got: Option<&f64>) -> Remark {
        let (got, details) =
            (got.map(|&got| self.format.print(got)), vec![right.describe(self.format.certain)]);
        Remark { expected: self.show(right), got, details, word: None }
    }

    fn rule(&self) -> Rule {
        Rule::new(self.describe(), AnswerForm::Words(1))
    }
}

impl<Right: ExactValue> Compare<Right, [u8]> for Digits {
    #[inline]
    fn judge(&self, _: CaseAt, right: &Right, got: &[u8]) -> Result<Judgement, Halt> {
        Ok(self
            .judge_steps(right, output::exactly(got).and_then(|[word]| self.format.read(word)))
            .into())
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        self.show(right).into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Right, got: Option<&[u8]>) -> Remark {
        Remark::printed(self.show(right), Some(right.describe(self.format.certain)), got)
    }

    fn rule(&self) -> Rule {
        Rule::new(self.describe(), AnswerForm::Words(1))
    }
}
