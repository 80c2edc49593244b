//! Chances printed to a fixed number of decimals. The rule is that of `--digits`, decided here from
//! the game's own enclosure, which takes nanoseconds.

use std::borrow::Cow;

use counterplay_core::exact::rounding::{Real, Rounded, nearest_double, round_to_steps};
use counterplay_core::ruin::filter::Enclosure;
use rug::Rational;

use super::nearest::{GivenChance, show};
use super::oracle::WrittenChance;
use crate::domain::{with_point, write_with_point};
use crate::engine::{Halt, Judgement, Kind, Remark, Verdict};
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Rule, TieWindow, ToleranceError, output};
use crate::lang::Numeral;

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
        if number.is_finite() { format!("{number:.*}", self.places as usize) } else { show(number) }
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
        let fixed = Numeral::scan(word).filter(|numeral| numeral.is_fixed(self.places));
        match fixed.map(|numeral| (numeral.sign, numeral.units())) {
            Some((None, Some(steps))) => Ok(steps),
            Some((_, Some(0))) => Err(Kind::NegativeZero),
            _ if output::is_nan_or_infinite(word) => Err(Kind::NotANumber),
            _ => Err(output::kind_of_wrong(word)),
        }
    }
}

/// The rule that a printed answer is the exact one, rounded.
#[derive(Clone, Debug)]
pub struct Digits {
    pub format: Format,
    /// The tie window as a distance between probabilities.
    window: Rational,
    rough_window: f64,
    /// The rule in words.
    pub text: String,
}

impl Digits {
    /// `tie_window` is a distance between printed numbers.
    pub fn new(format: Format, tie_window: Option<Rational>) -> Result<Self, ToleranceError> {
        let ties = TieWindow::new(format.places, tie_window)?;
        let window = Rational::from(&ties.window / format.certain);
        Ok(Self { format, rough_window: nearest_double(&window), window, text: ties.to_string() })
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

    #[inline]
    fn judge_steps(&self, right: &WrittenChance, steps: u64) -> Verdict {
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

    fn show(&self, right: &WrittenChance) -> String {
        self.format.show(self.round(&right.exact()).nearest)
    }
}

/// A function gives the probability, and is judged by what `printf` would make of it.
impl<Got: GivenChance + ?Sized> Compare<WrittenChance, Got> for Digits {
    #[inline]
    fn judge(&self, _: CaseAt, right: &WrittenChance, got: &Got) -> Result<Judgement, Halt> {
        let steps = match got.printed() {
            Some(text) => output::exactly(text).and_then(|[word]| self.format.read(word)),
            None => got.double().and_then(|chance| self.format.printed_steps(chance)),
        };
        Ok(steps.map_or_else(Verdict::Fail, |steps| self.judge_steps(right, steps)).into())
    }

    fn text<'r>(&self, right: &'r WrittenChance) -> Cow<'r, [u8]> {
        self.show(right).into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &WrittenChance, got: Option<&Got>) -> Remark {
        let detail = Some(right.describe(self.format.certain));
        let mut remark = Remark::printed(self.show(right), detail, got.and_then(Got::printed));
        remark.got = remark.got.or_else(|| Some(self.format.print(got?.double().ok()?)));
        remark
    }

    fn rule(&self) -> Rule {
        Rule::new(&self.text, AnswerForm::Words(1))
    }
}
