//! Whether a printed number is within a tolerance of another, decided exactly whatever its size.

use rug::{Integer, Rational};

use super::output::{is_nan, is_nan_or_infinite};
use crate::domain::Width;
use crate::lang::{Arithmetic, Operator, Outcome, Value, power_of_ten};

/// `digits` × 10^`exponent`, where the digits end in no zero.
#[derive(Debug, PartialEq, Eq)]
pub struct Scientific {
    digits: Integer,
    length: i128,
    exponent: i128,
}

impl Scientific {
    pub fn read(word: &[u8]) -> Option<Self> {
        let word = str::from_utf8(word).ok()?;
        let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let (all, exponent) = ([whole, fraction].concat(), exponent.parse::<i64>().ok()?);
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (kept, zeros) = (all.trim_matches('0'), all.len() - all.trim_end_matches('0').len());
        let digits: Integer = kept.parse().unwrap_or_default();
        let exponent = i128::from(exponent) + zeros as i128 - fraction.len() as i128;
        Some(Self {
            exponent: if kept.is_empty() { 0 } else { exponent },
            length: kept.len() as i128,
            digits: if mantissa.starts_with('-') { -digits } else { digits },
        })
    }

    /// Whether it has decimals, and is less than a half away from `whole`, which has no exponent.
    pub fn rounds_to(&self, whole: &Self) -> bool {
        if self.exponent >= 0 || self.magnitude() < 0 {
            return self.exponent < 0 && whole.digits == 0;
        }
        let one = power_of_ten(self.exponent.unsigned_abs() as u32);
        let distance = power_of_ten(whole.exponent as u32) * &whole.digits * &one - &self.digits;
        distance.abs() * 2 < one
    }

    /// Whether this whole number is too large for floats to tell from its neighbours.
    pub fn is_past_the_integers_of(&self, width: Width) -> bool {
        let size = || self.digits.clone().abs() * power_of_ten(self.exponent as u32);
        self.magnitude() > 16 || size() > 2u64 << width.fraction_bits()
    }

    pub fn value(&self, arithmetic: &mut Arithmetic) -> Outcome<Value> {
        let scale = arithmetic.apply(Operator::Power, &Value::Int(10), &self.exponent.into())?;
        arithmetic.apply(Operator::Multiply, &self.digits.clone().into(), &scale)
    }

    /// Its size is below 10 to this power and, unless it is 0, at least a tenth of that.
    fn magnitude(&self) -> i128 {
        self.exponent + self.length
    }

    /// Whether `self` is within `tolerance`, which is below 1, of `right`.
    pub fn is_near(&self, right: &Self, tolerance: &Rational, is_absolute: bool) -> bool {
        let unit = if is_absolute { 0 } else { right.magnitude() };
        let are_whole = self.exponent >= 0 && right.exponent >= 0;
        if self == right || *tolerance == 0 || (is_absolute && are_whole) {
            return self == right;
        }
        // In units of 10^unit, a number below 10^-floor counts only by its sign: either the other
        // one is far below the tolerance too, or all else lies on a much coarser grid. At most one is
        // above 10^floor, and that is too far whatever its size.
        let digits = self.length + right.length + i128::from(tolerance.denom().significant_bits());
        let floor = 4 * (digits + 1);
        let scaled = |number: &Self| {
            let exponent = (number.exponent - unit).clamp(-floor - number.length, floor);
            let power = power_of_ten(exponent.unsigned_abs() as u32);
            let digits = Rational::from(&number.digits);
            if exponent < 0 { digits / power } else { digits * power }
        };
        let size = if is_absolute { 1.into() } else { scaled(right).abs() };
        (scaled(self) - scaled(right)).abs() <= size * tolerance
    }
}

/// Whether two words are the same infinity, however each is spelt.
pub fn are_same_infinity(a: &[u8], b: &[u8]) -> bool {
    [a, b].iter().all(|word| is_nan_or_infinite(word) && !is_nan(word))
        && a.starts_with(b"-") == b.starts_with(b"-")
}
