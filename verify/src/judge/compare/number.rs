//! When a printed number is right, and how a right one is printed.

use std::borrow::Cow;
use std::fmt;

use rug::{Integer, Rational};

use super::output::{is_nan_or_infinite, kind_of_wrong};
use super::tolerance::MAX_PLACES;
use super::ulps::{self, WithinUlps};
use super::within::{Within, distance_between};
use super::{TieWindow, ToleranceError, print};
use crate::engine::{Distance, Judgement, Kind, Unit, Verdict};
use crate::judge::AnswerItem;
use crate::lang::Operator::{Divide, Multiply};
use crate::lang::Relation::{AtLeast, AtMost};
use crate::lang::{
    Arithmetic, Evaluated, Numeral, Precision, Stop, Value, near, power_of_ten, show_float,
};

/// The rule for one number of an answer.
pub enum Match {
    /// That integer.
    Equal,
    /// Rounded to so many decimals. The bounds are on the distance in units of the last one.
    Digits {
        ties: TieWindow,
        scale: Value,
        tie_from: Constant,
        right_up_to: Constant,
    },
    Within(Within),
    Ulps(WithinUlps),
    Modulo(Integer),
}

/// A rational, with its form for working in doubles.
pub struct Constant([Value; 2]);

impl Constant {
    pub(super) fn new(number: Rational) -> Self {
        let exact = Value::from(number);
        Self([Precision::DOUBLES.rounded(&exact), exact])
    }

    pub(super) fn at(&self, arithmetic: &Arithmetic) -> &Value {
        &self.0[usize::from(arithmetic.precision > Precision::DOUBLES)]
    }
}

impl Match {
    pub fn digits(places: u32, window: Option<Rational>) -> Result<Self, ToleranceError> {
        let ties = TieWindow::new(places, window)?;
        let (half, scaled) = (Rational::from((1, 2)), ties.window.clone() * power_of_ten(places));
        let [tie_from, right_up_to] = [half.clone() - &scaled, half + scaled].map(Constant::new);
        Ok(Self::Digits { ties, scale: power_of_ten(places).into(), tie_from, right_up_to })
    }

    /// Whether a number may differ from the right one by a distance or by ulps.
    pub fn is_approximate(&self) -> bool {
        matches!(self, Self::Within(_) | Self::Ulps(_))
    }

    pub fn unit(&self) -> Option<Unit> {
        match self {
            Self::Digits { .. } => Some(Unit::Absolute),
            Self::Within(within) => Some(within.unit),
            Self::Ulps(_) => Some(Unit::Ulps),
            Self::Equal | Self::Modulo(_) => None,
        }
    }

    pub fn modulo(modulus: Integer) -> Result<Self, ToleranceError> {
        (modulus >= 2).then_some(Self::Modulo(modulus)).ok_or(ToleranceError::Modulus)
    }

    /// `item` is one of `all`.
    pub(super) fn judge(
        &self,
        arithmetic: &mut Arithmetic,
        item: &AnswerItem,
        all: &[AnswerItem],
        word: &[u8],
    ) -> Evaluated<Judgement> {
        let value = &item.value;
        let kind = || if is_nan_or_infinite(word) { Kind::NotANumber } else { kind_of_wrong(word) };
        let wrong = || Verdict::Fail(kind());
        let verdict = |is_right| if is_right { Verdict::Pass } else { wrong() };
        Ok(match self {
            Self::Digits { .. } if is_beside_reals(item, all) && !word.contains(&b'.') => {
                verdict(is_written(value, word)?).into()
            }
            Self::Digits { ties, scale, tie_from, right_up_to } => {
                let Some(units) = read_fixed(word, ties.places) else { return Ok(wrong().into()) };
                let scaled = arithmetic.apply(Multiply, value, scale)?;
                let distance = distance_between(arithmetic, &scaled, &units)?;
                let error = near(&distance)?.over(near(scale)?).map_or(0.0, |error| error.high);
                // C prints a minus sign before a negative number that rounds to 0.
                let has_sign = units == Value::Int(0) && word[0] == b'-';
                let verdict = if !arithmetic.holds(AtMost, &distance, right_up_to.at(arithmetic))? {
                    wrong()
                } else if has_sign && arithmetic.holds(AtLeast, value, &Value::Int(0))? {
                    Verdict::Fail(Kind::NegativeZero)
                } else if arithmetic.holds(AtLeast, &distance, tie_from.at(arithmetic))? {
                    Verdict::Tie
                } else {
                    Verdict::Pass
                };
                let error = if distance == Value::Int(0) { 0.0 } else { error };
                verdict.with_error(Distance::real(error))
            }
            Self::Within(within) => {
                let (is_right, error) = within.judge(arithmetic, item, word)?;
                verdict(is_right).with_error(error)
            }
            Self::Ulps(rule) => {
                let Some(mut got) = ulps::read_word(rule.width, word) else {
                    return Ok(wrong().into());
                };
                let mut right = arithmetic.nearest(rule.width, value)?;
                // The right value may be only just past the largest float. Halving both counts
                // the ulps as if the format went on.
                if right.is_infinite() && got.is_finite() {
                    let half = arithmetic.apply(Divide, value, &Value::Int(2))?;
                    right = arithmetic.nearest(rule.width, &half)?;
                    got = rule.width.round(got / 2.0);
                }
                let judgement = rule.judge_float(right, got);
                verdict(!judgement.verdict.is_bad()).with_error(judgement.error)
            }
            Self::Equal => verdict(is_written(value, word)?).into(),
            Self::Modulo(modulus) => {
                verdict(is_written(&residue(value, modulus)?.into(), word)?).into()
            }
        })
    }

    pub(super) fn print(
        &self,
        arithmetic: &mut Arithmetic,
        item: &AnswerItem,
        all: &[AnswerItem],
        spare_digits: u32,
    ) -> Evaluated<String> {
        let (value, precision) = (&item.value, arithmetic.precision);
        match self {
            Self::Digits { ties, scale, .. } if !is_beside_reals(item, all) => {
                let scaled = arithmetic.apply(Multiply, value, scale)?;
                Ok(print::fixed(&print::nearest_integer(arithmetic, &scaled)?, ties.places))
            }
            Self::Within(within) if !value.is_integer() => {
                let mut whole = 0.0;
                if within.unit == Unit::Absolute {
                    whole = near(&arithmetic.abs(value)?)?.high.log10().max(0.0);
                }
                let digits = (f64::from(spare_digits) + whole - within.rough.log10())
                    .clamp(10.0, MAX_PLACES.into());
                print::significant(arithmetic, value, digits as u32, within.unit != Unit::Relative)
            }
            Self::Ulps(rule) => Ok(show_float(rule.width, arithmetic.nearest(rule.width, value)?)),
            Self::Modulo(modulus) => residue(value, modulus).map(|residue| residue.to_string()),
            _ if value.is_inexact() && precision > Precision::DOUBLES && !item.is_count => {
                print::significant(arithmetic, value, 15, precision == Precision::HIGHEST)
            }
            _ => value.exact().map(|_| value.to_string()),
        }
    }
}

/// A count among real numbers is printed as an integer, whatever their digits.
fn is_beside_reals(item: &AnswerItem, all: &[AnswerItem]) -> bool {
    item.is_count && all.iter().any(|other| !other.is_count && other.value.is_number())
}

/// Whether the word is this number, written as an integer.
fn is_written(value: &Value, word: &[u8]) -> Evaluated<bool> {
    match value {
        Value::Int(whole) => Ok(itoa::Buffer::new().format(*whole).as_bytes() == word),
        _ => Ok(value.exact()?.is_integer() && value.to_string().as_bytes() == word),
    }
}

fn residue(value: &Value, modulus: &Integer) -> Evaluated<Integer> {
    let fraction = if let Value::Residue(own) = value {
        Cow::Owned(own.congruent())
    } else {
        value.exact()?
    };
    let inverse = fraction.denom().clone().invert(modulus);
    let inverse =
        inverse.map_err(|_| Stop::Undefined("its denominator has no inverse for that modulus"))?;
    Ok((inverse * fraction.numer()).modulo(modulus))
}

/// The units of the last place, if the word is written as `printf` writes so many decimals.
fn read_fixed(word: &[u8], places: u32) -> Option<Value> {
    let numeral = Numeral::scan(word).filter(|numeral| numeral.is_fixed(places))?;
    let small = numeral.units().and_then(|units| i64::try_from(units).ok());
    let Some(units) = small else { return Some(numeral.digits().into()) };
    Some(Value::Int(if numeral.sign.is_some() { -units } else { units }))
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equal => write!(f, "the exact answer"),
            Self::Digits { ties, .. } => ties.fmt(f),
            Self::Within(within) => {
                write!(f, "within {:e} of the exact answer, {}", within.rough, within.measure())
            }
            Self::Ulps(rule) => f.write_str(&rule.describe()),
            Self::Modulo(modulus) => write!(f, "the exact answer modulo {modulus}"),
        }
    }
}
