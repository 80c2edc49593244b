//! When a printed number is right, and how a right one is printed.

use std::borrow::Cow;
use std::fmt;

use counterplay_core::exact::rounding::nearest_double;
use rug::{Integer, Rational};

use super::print;
use super::within::Within;
use crate::domain::Width;
use crate::engine::{Distance, Judgement, Kind, Unit, Verdict};
use crate::judge::Item;
use crate::judge::compare::output::{is_nan_or_infinite, kind_of_wrong};
use crate::judge::compare::ulps::{
    WithinUlps, {self},
};
use crate::judge::compare::{Closeness, ToleranceError};
use crate::lang::Operator::{Divide, Multiply, Subtract};
use crate::lang::Relation::{AtLeast, AtMost};
use crate::lang::{Arithmetic, Outcome, Precision, Stop, Value, near, power_of_ten};

const MAX_DIGITS: u32 = 1000;

pub enum Match {
    /// That integer.
    Equal,
    /// Rounded to so many decimals. The bounds are on the distance in units of the last one.
    Digits {
        places: u32,
        scale: Value,
        window: Rational,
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
    /// The usual window is 1e-9, or a thousandth of the last digit if that is less.
    pub fn digits(places: u32, window: Option<Rational>) -> Result<Self, ToleranceError> {
        let scale =
            (places <= MAX_DIGITS).then(|| power_of_ten(places)).ok_or(ToleranceError::Digits)?;
        let window = window.unwrap_or_else(|| (1, power_of_ten(9.max(places + 3))).into());
        let (half, scaled) = (Rational::from((1, 2)), Rational::from(&window * &scale));
        if scaled < 0 || scaled >= half {
            return Err(ToleranceError::TieWindow(print::fixed(&5.into(), places + 1)));
        }
        let (tie_from, right_up_to) =
            (Constant::new(half.clone() - &scaled), Constant::new(half + scaled));
        Ok(Self::Digits { places, scale: scale.into(), window, tie_from, right_up_to })
    }

    /// `floats` is the width of the subject's answers, if they are floats and not decimals.
    pub fn near(closeness: Closeness, floats: Option<Width>) -> Self {
        match &closeness {
            Closeness::Ulps(ulps) => Self::Ulps(*ulps),
            Closeness::Within { tolerance, least_size, width, .. } => {
                let [tolerance, least_size] = [tolerance, least_size].map(Rational::clone);
                Self::Within(Within::new(tolerance, least_size, *width, floats, closeness))
            }
        }
    }

    pub(super) fn closeness(&self) -> Option<Cow<'_, Closeness>> {
        match self {
            Self::Within(within) => Some(Cow::Borrowed(&within.closeness)),
            Self::Ulps(ulps) => Some(Cow::Owned(Closeness::Ulps(*ulps))),
            _ => None,
        }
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
        item: &Item,
        all: &[Item],
        word: &[u8],
    ) -> Outcome<Judgement> {
        let value = &item.value;
        let wrong = || {
            Verdict::Fail(if is_nan_or_infinite(word) {
                Kind::NotANumber
            } else {
                kind_of_wrong(word)
            })
        };
        let verdict = |is_right| if is_right { Verdict::Pass } else { wrong() };
        Ok(match self {
            Self::Digits { .. } if is_beside_reals(item, all) && !word.contains(&b'.') => {
                verdict(is_written(value, word)?).into()
            }
            Self::Digits { places, scale, tie_from, right_up_to, .. } => {
                let Some(units) = read_fixed(word, *places) else { return Ok(wrong().into()) };
                let scaled = arithmetic.apply(Multiply, value, scale)?;
                let distance = arithmetic
                    .apply(Subtract, &scaled, &units)
                    .and_then(|gap| arithmetic.abs(&gap))?;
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
                verdict.with_error(Distance::real(if distance == Value::Int(0) {
                    0.0
                } else {
                    error
                }))
            }
            Self::Within(within) => {
                let (is_right, error) = within.judge(arithmetic, item, word)?;
                verdict(is_right).with_error(error)
            }
            Self::Ulps(rule) => match ulps::read_word(rule.width, word) {
                Some(got) => {
                    let judgement = match arithmetic.nearest(rule.width, value)? {
                        // The right value may be only just past the largest float. Halving both
                        // counts the ulps as if the format went on.
                        right if right.is_infinite() && got.is_finite() => {
                            let half = arithmetic.apply(Divide, value, &Value::Int(2))?;
                            rule.judge_float(
                                arithmetic.nearest(rule.width, &half)?,
                                rule.width.round(got / 2.0),
                            )
                        }
                        right => rule.judge_float(right, got),
                    };
                    verdict(!judgement.verdict.is_bad()).with_error(judgement.error)
                }
                None => wrong().into(),
            },
            Self::Equal => verdict(is_written(value, word)?).into(),
            Self::Modulo(modulus) => {
                verdict(is_written(&residue(value, modulus)?.into(), word)?).into()
            }
        })
    }

    pub(super) fn print(
        &self,
        arithmetic: &mut Arithmetic,
        item: &Item,
        all: &[Item],
    ) -> Outcome<String> {
        let value = &item.value;
        match self {
            Self::Digits { places, scale, .. } if !is_beside_reals(item, all) => {
                let scaled = arithmetic.apply(Multiply, value, scale)?;
                Ok(print::fixed(&print::nearest_integer(arithmetic, &scaled)?, *places))
            }
            Self::Within(within) if !value.is_integer() => {
                let whole = if within.unit == Unit::Absolute {
                    near(&arithmetic.abs(value)?)?.high.log10().max(0.0)
                } else {
                    0.0
                };
                let digits = (4.0 + whole - within.rough.log10()).clamp(10.0, MAX_DIGITS.into());
                print::significant(arithmetic, value, digits as u32, within.unit != Unit::Relative)
            }
            Self::Ulps(rule) => arithmetic
                .nearest(rule.width, value)
                .map(|x| crate::lang::show_float(rule.width, x)),
            Self::Modulo(modulus) => residue(value, modulus).map(|residue| residue.to_string()),
            _ if value.is_inexact()
                && arithmetic.precision > Precision::DOUBLES
                && !item.is_count =>
            {
                print::significant(
                    arithmetic,
                    value,
                    15,
                    arithmetic.precision == Precision::HIGHEST,
                )
            }
            _ => value.exact().map(|_| value.to_string()),
        }
    }
}

/// A count among real numbers is printed as an integer, whatever their digits.
fn is_beside_reals(item: &Item, all: &[Item]) -> bool {
    item.is_count && all.iter().any(|other| !other.is_count && other.value.is_number())
}

/// Whether the word is this number, written as an integer.
fn is_written(value: &Value, word: &[u8]) -> Outcome<bool> {
    match value {
        Value::Int(whole) => Ok(itoa::Buffer::new().format(*whole).as_bytes() == word),
        _ => Ok(value.exact()?.is_integer() && value.to_string().as_bytes() == word),
    }
}

fn residue(value: &Value, modulus: &Integer) -> Outcome<Integer> {
    let fraction = value.exact()?;
    let inverse = fraction.denom().clone().invert(modulus);
    let inverse =
        inverse.map_err(|_| Stop::Undefined("its denominator has no inverse for that modulus"))?;
    Ok((inverse * fraction.numer()).modulo(modulus))
}

/// The units of the last place, if the word is written as `printf` writes so many decimals.
fn read_fixed(word: &[u8], places: u32) -> Option<Value> {
    let text = str::from_utf8(word).ok()?;
    let (whole, fraction) = if places == 0 { (text, "") } else { text.split_once('.')? };
    let unsigned = whole.strip_prefix('-').unwrap_or(whole);
    let is_plain = matches!(unsigned.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
        && fraction.len() == places as usize
        && unsigned.bytes().chain(fraction.bytes()).all(|digit| digit.is_ascii_digit());
    let digits = is_plain.then(|| [whole, fraction].concat())?;
    digits.parse().map(Value::Int).or_else(|_| digits.parse::<Integer>().map(Value::from)).ok()
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equal => write!(f, "the exact answer"),
            Self::Digits { places, window, .. } => {
                let ties = if *window == 0 {
                    "at".into()
                } else {
                    format!("within {:e} of", nearest_double(window))
                };
                write!(
                    f,
                    "rounded to {}, either way {ties} a half-way point",
                    print::fixed(&1.into(), *places)
                )
            }
            Self::Within(Within { rough, closeness, .. }) => {
                write!(f, "within {rough:e} of the exact answer, {}", closeness.measure())
            }
            Self::Ulps(rule) => f.write_str(&rule.describe()),
            Self::Modulo(modulus) => write!(f, "the exact answer modulo {modulus}"),
        }
    }
}
