//! Exact numbers as text.

use itertools::Itertools;
use rug::{Float, Integer, Rational};

use crate::domain::with_point;
use crate::judge::AnswerItem;
use crate::lang::Operator::{Add, FloorDivide};
use crate::lang::{Arithmetic, Evaluated, Precision, Stop, Value, power_of_ten};

/// The items with spaces between them.
pub fn all(
    items: &[AnswerItem],
    mut number: impl FnMut(&AnswerItem) -> Evaluated<String>,
) -> Evaluated<String> {
    let mut one = |item: &AnswerItem| item.text().map_or_else(|| number(item), Ok);
    match items {
        [item] => one(item),
        _ => items.iter().map(one).process_results(|mut words| words.join(" ")),
    }
}

/// `units` / 10^`places`, with all those decimals.
pub fn fixed(units: &Integer, places: u32) -> String {
    let sign = if *units < 0 { "-" } else { "" };
    format!("{sign}{}", with_point(&units.as_abs().to_string(), places as usize))
}

/// Rounds to an integer. An exact half goes to the even neighbour.
pub fn nearest_integer(arithmetic: &mut Arithmetic, value: &Value) -> Evaluated<Integer> {
    // So close to a half-way point, either neighbour is within any tie window but 0.
    if let (Value::Real(real), Precision::HIGHEST) = (value, arithmetic.precision)
        && Float::with_val(32, &real.high - &real.low) < 1e-100
    {
        return real.low.to_integer().ok_or(Stop::Undecided);
    }
    let twice = arithmetic.apply(Add, value, value)?;
    let above = arithmetic.apply(Add, &twice, &Value::Int(1))?;
    let up = arithmetic.apply(FloorDivide, &above, &Value::Int(2))?.integer()?;
    // An interval that starts on a half may or may not be one.
    let is_half = arithmetic.compare(&above, &Integer::from(&up * 2).into())?.is_eq();
    Ok(if is_half && up.is_odd() { up - 1 } else { up })
}

/// Prints so many digits, of which the last may be off by 1. With `is_absolute`, a number below
/// 10^-`digits` may be given as 0.
pub fn significant(
    arithmetic: &mut Arithmetic,
    value: &Value,
    digits: u32,
    is_absolute: bool,
) -> Evaluated<String> {
    let interval = arithmetic.interval(value)?;
    let bits = (f64::from(digits) * std::f64::consts::LOG2_10) as i32 + 2;
    let width = Float::with_val(32, &interval.high - &interval.low);
    let is_below =
        |size: &Float, exponent: Option<i32>| size.is_zero() || size.get_exp() < exponent;
    if width.is_finite() && is_below(&width, interval.low.get_exp().map(|power| power - bits)) {
        return Ok(digits_of(&interval.low, digits));
    }
    let is_zero = is_absolute && width.is_finite() && is_below(&interval.abs().high, Some(-bits));
    if is_zero { Ok("0".into()) } else { Err(Stop::Undecided) }
}

/// A short fraction as it is, and anything else to the digits of a double, with no promise.
pub fn roughly(arithmetic: &mut Arithmetic, value: &Value) -> Evaluated<String> {
    let bits =
        |exact: &Rational| exact.numer().significant_bits().max(exact.denom().significant_bits());
    if value.as_exact().is_some_and(|exact| bits(&exact) <= 64) {
        return Ok(value.to_string());
    }
    Ok(digits_of(&arithmetic.interval(value)?.low, 15))
}

/// Prints a number without trailing zeros, and with an exponent only if it is very large or small.
fn digits_of(number: &Float, digits: u32) -> String {
    let (is_negative, digits, exponent) = number.to_sign_string_exp(10, Some(digits as usize));
    let (digits, exponent) = (digits.trim_end_matches('0'), exponent.unwrap_or(1));
    let units = digits.parse::<Integer>().unwrap_or_default() * if is_negative { -1 } else { 1 };
    match digits.len() as i32 - exponent {
        places @ 0.. if exponent > -4 => fixed(&units, places as u32),
        zeros if (1..=21).contains(&exponent) => {
            fixed(&(units * power_of_ten(zeros.unsigned_abs())), 0)
        }
        _ => format!("{}e{}", fixed(&units, digits.len() as u32 - 1), exponent - 1),
    }
}
