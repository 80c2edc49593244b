//! The one kind of value that cases are made of.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use counterplay_core::exact::ulps::Width;
use rug::{Integer, Rational};

use crate::lang::power_of_ten;

/// The most decimals that a field can declare.
pub const MAX_PLACES: u32 = 18;

/// From here on, a float is written with an exponent.
const LEAST_WITH_EXPONENT: f64 = 1e16;

/// `units` / 10^`places`. Equality, order and hash go by value, so 0.50 is 0.5.
///
/// An `f64` or `f32` is held as its shortest decimal form, and a letter as its ASCII code. The -0 of a
/// floating-point field lies just below 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decimal {
    units: i128,
    /// The places. It is negative only for a float with an exponent, and for -0.
    scale: i32,
}

impl Decimal {
    /// `units` / 10^`places`.
    pub const fn new(units: i128, places: u32) -> Self {
        Self { units, scale: places as i32 }
    }

    /// The value in units of its last place. A float beyond the range of `i128` saturates.
    #[inline]
    pub fn units(self) -> i128 {
        self.units_at(self.places()).unwrap_or(self.units.signum() * i128::MAX)
    }

    /// The decimals that it is held to, trailing zeros included.
    #[inline]
    pub fn places(self) -> u32 {
        self.scale.max(0) as u32
    }

    /// The digits after the point as it is written, which is 2 for both 0.25 and 1.25e300.
    pub(crate) fn decimals(self) -> u32 {
        match self.scale {
            ..0 => self.units.unsigned_abs().max(1).ilog10(),
            _ => self.trimmed().places(),
        }
    }

    /// The exponent that it is written with, if it is large, and otherwise 0.
    pub(crate) fn exponent(self) -> u32 {
        if self.scale < 0 && self.units != 0 {
            self.decimals() + self.scale.unsigned_abs()
        } else {
            0
        }
    }

    pub(crate) fn is_negative(self) -> bool {
        self.units < 0 || self.is_minus_zero()
    }

    #[inline]
    pub(crate) fn is_minus_zero(self) -> bool {
        self.scale < 0 && self.units == 0
    }

    /// The same value without trailing zeros.
    pub fn trimmed(mut self) -> Self {
        while self.scale > 0 && self.units % 10 == 0 {
            self.units /= 10;
            self.scale -= 1;
        }
        self
    }

    /// Appends what [`Self::trimmed`] would show. Programs are sent millions of these a second.
    #[inline]
    pub fn write_trimmed(self, text: &mut String) {
        let (Ok(size), ..=MAX_PLACES) =
            (u64::try_from(self.units.unsigned_abs()), self.scale as u32)
        else {
            return text.push_str(&self.trimmed().to_string());
        };
        if self.units < 0 {
            text.push('-');
        }
        let mut buffer = itoa::Buffer::new();
        // Behind a leading 1 every small integer has as many digits, so no branch depends on its length.
        if self.scale == 0 && size < 10_000_000 {
            let (small, length) = (size as u32, (size as u32 | 1).ilog10() as usize + 1);
            return text.push_str(&buffer.format(10_000_000 + small)[8 - length..]);
        }
        let digits = buffer.format(size);
        let places = if size == 0 { 0 } else { self.scale as usize };
        let zeros = digits.bytes().rev().take(places).take_while(|&digit| digit == b'0').count();
        write_with_point(&digits[..digits.len() - zeros], places - zeros, |part| {
            text.push_str(part)
        });
    }

    /// The value without its sign.
    pub fn abs(self) -> Self {
        if self.is_minus_zero() {
            Self::default()
        } else {
            Self { units: self.units.abs(), ..self }
        }
    }

    /// The value in units of 10^-`places`, if that is a whole number and fits.
    #[inline]
    pub fn units_at(self, places: u32) -> Option<i128> {
        self.at_scale(places as i32)
    }

    #[inline]
    fn at_scale(self, scale: i32) -> Option<i128> {
        if scale == self.scale || self.units == 0 {
            return Some(self.units);
        }
        let factor = 10i128.checked_pow(scale.abs_diff(self.scale))?;
        if scale > self.scale {
            self.units.checked_mul(factor)
        } else {
            (self.units % factor == 0).then(|| self.units / factor)
        }
    }

    /// The value as an integer type.
    ///
    /// # Panics
    ///
    /// If it is not one. A problem calls this on fields that its domain keeps in range.
    #[inline]
    pub fn whole<T: TryFrom<i128>>(self) -> T {
        self.units_at(0)
            .and_then(|whole| whole.try_into().ok())
            .expect("the domain keeps this field a whole number of this type")
    }

    /// The exact value.
    pub fn to_rational(self) -> Rational {
        Rational::from((self.scaled_to(self.places()), power_of_ten(self.places())))
    }

    /// The value in units of 10^-`places`, which are no coarser than its own.
    pub(crate) fn scaled_to(self, places: u32) -> Integer {
        let slowly = || power_of_ten((places as i32).abs_diff(self.scale)) * self.units;
        self.units_at(places).map_or_else(slowly, Into::into)
    }

    /// The nearest double.
    #[inline]
    pub fn to_f64(self) -> f64 {
        if self.units.unsigned_abs() <= 1 << 53 && self.scale as u32 <= MAX_PLACES {
            // Both operands are exact, so the one rounding is the right one.
            return self.units as i64 as f64 / 10i64.pow(self.places()) as f64;
        }
        self.to_float(Width::Double)
    }

    /// The nearest `f32`.
    pub fn to_f32(self) -> f32 {
        self.to_float(Width::Single) as f32
    }

    pub(crate) fn to_float(self, width: Width) -> f64 {
        let (mut units, mut scale) = (itoa::Buffer::new(), itoa::Buffer::new());
        let sign = if self.is_minus_zero() { "-" } else { "" };
        let text = [sign, units.format(self.units), "e", scale.format(-self.scale)].concat();
        width.parse(&text).expect("this is the syntax of a float")
    }

    /// The shortest decimal that reads back as `x`.
    ///
    /// # Panics
    ///
    /// If it is not finite.
    pub fn shortest(x: f64) -> Self {
        Self::of_float(Width::Double, x)
    }

    pub(crate) fn of_float(width: Width, x: f64) -> Self {
        let text = width.scientific(x.abs());
        let (mantissa, exponent) = text.split_once('e').expect("it is finite");
        let digits = mantissa.bytes().filter(u8::is_ascii_digit);
        let (size, count) = digits
            .fold((0, 0), |(size, count), digit| (size * 10 + i64::from(digit - b'0'), count + 1));
        let scale = count - 1 - exponent.parse::<i32>().expect("it is an integer");
        let units = i128::from(if x < 0.0 { -size } else { size });
        match x {
            0.0 => Self { units, scale: -i32::from(x.is_sign_negative()) },
            _ if x.abs() < LEAST_WITH_EXPONENT && scale < 0 => {
                (units * 10i128.pow(scale.unsigned_abs())).into()
            }
            _ => Self { units, scale },
        }
    }
}

/// Writes `digits` with the last `places` of them after a point, and the zeros that this needs.
/// The text goes to `write` in parts, so that the hot paths allocate nothing.
#[inline]
pub fn write_with_point(digits: &str, places: usize, mut write: impl FnMut(&str)) {
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
    if whole.is_empty() {
        write("0")
    } else {
        write(whole)
    }
    if places > 0 {
        write(".");
        (fraction.len()..places).for_each(|_| write("0"));
        write(fraction);
    }
}

/// What [`write_with_point`] writes.
pub fn with_point(digits: &str, places: usize) -> String {
    let mut text = String::new();
    write_with_point(digits, places, |part| text.push_str(part));
    text
}

impl<T: Into<i128>> From<T> for Decimal {
    fn from(whole: T) -> Self {
        Self::new(whole.into(), 0)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        match (self.at_scale(scale), other.at_scale(scale)) {
            (Some(0), Some(0)) => other.is_minus_zero().cmp(&self.is_minus_zero()),
            (Some(a), Some(b)) => a.cmp(&b),
            // Only one side is scaled up, and if it overflows it is the further from zero.
            (None, _) => self.units.cmp(&0),
            (_, None) => 0.cmp(&other.units),
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl Hash for Decimal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let whole = (self.scale < 0).then(|| self.at_scale(0)).flatten();
        let Self { units, scale } = whole.map_or_else(|| self.trimmed(), Self::from);
        (units, scale as u32).hash(state);
    }
}

/// Shows every place that is held. A float that is very large or small gets an exponent.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(self.units.unsigned_abs());
        if self.scale as u32 <= MAX_PLACES || self.is_minus_zero() {
            return write!(f, "{sign}{}", with_point(digits, self.places() as usize));
        }
        let places = digits.len() - 1;
        write!(f, "{sign}{}e{}", with_point(digits, places), places as i64 - i64::from(self.scale))
    }
}
