//! The one kind of value that cases are made of.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use counterplay_core::exact::ulps::Width;
use rug::{Integer, Rational};

use crate::lang::{Numeral, power_of_ten};

/// The most decimals that a field can declare.
pub const MAX_PLACES: u32 = 18;

const POWERS_OF_TEN: [f64; MAX_PLACES as usize + 1] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18,
];
/// From here on, a float is written with an exponent.
const LEAST_WITH_EXPONENT: f64 = 1e16;

/// An integer, a decimal or a float. Equality, order and hash go by value, so 0.50 is 0.5.
///
/// An `f64` or `f32` is held as its bits, and counts as the shortest decimal that reads back as it.
/// A letter is its code point. The -0 of a floating-point field lies just below 0. The infinities
/// count as ±2e308 and nan as 3e308, which puts them beyond every finite float.
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    units: i128,
    /// The [`Encoding`] as one number. With two plain fields a value stays in registers, and copies of it do not stall.
    scale: i32,
}

/// What the units of a [`Decimal`] mean.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    /// Units of 10^-scale. The scale is negative only for the digits of a float with an exponent, or of -0.
    Scaled(i32),
    /// The bits of a double that is a value of this width.
    Bits(Width),
}

impl Decimal {
    #[inline(always)]
    fn form(self) -> Encoding {
        const DOUBLE: i32 = i32::MIN + Width::Double as i32;
        const SINGLE: i32 = i32::MIN + Width::Single as i32;
        match self.scale {
            DOUBLE => Encoding::Bits(Width::Double),
            SINGLE => Encoding::Bits(Width::Single),
            scale => Encoding::Scaled(scale),
        }
    }

    /// `units` / 10^`places`.
    pub const fn new(units: i128, places: u32) -> Self {
        Self { units, scale: places as i32 }
    }

    /// The double `x`, which counts as the shortest decimal that reads back as it.
    ///
    /// # Panics
    ///
    /// If it is not finite.
    pub fn shortest(x: f64) -> Self {
        assert!(x.is_finite(), "{x} has no decimal form");
        Self::of_float(Width::Double, x)
    }

    #[inline]
    pub(crate) fn of_float(width: Width, x: f64) -> Self {
        Self { units: x.to_bits().into(), scale: i32::MIN + width as i32 }
    }

    /// The value, if it is an infinity or nan.
    #[inline]
    pub(crate) fn non_finite(self) -> Option<f64> {
        let x = f64::from_bits(self.units as u64);
        (matches!(self.form(), Encoding::Bits(_)) && !x.is_finite()).then_some(x)
    }

    /// The value, if it is held as an integer.
    #[inline(always)]
    pub(crate) fn as_whole(self) -> Option<i128> {
        (self.form() == Encoding::Scaled(0)).then_some(self.units)
    }

    /// Differs for different values of one field. For equal ones it is mostly the same, and it is much quicker than a hash.
    #[inline]
    pub(crate) fn quick_key(self) -> u64 {
        match self.form() {
            Encoding::Bits(_) => self.units as u64,
            Encoding::Scaled(0) if self.units.unsigned_abs() < 1 << 53 => {
                (self.units as i64 as f64).to_bits()
            }
            Encoding::Scaled(0) => super::mix(self.units as u64) ^ (self.units >> 64) as u64,
            // Decimals of up to 15 digits are different doubles.
            Encoding::Scaled(0..) if self.units.unsigned_abs() < 10u128.pow(15) => {
                self.to_f64().to_bits()
            }
            Encoding::Scaled(_) => super::fingerprint(self),
        }
    }

    /// Appends bytes that no other value of its field gives, nor begins with. A small integer takes few.
    #[inline]
    pub(crate) fn pack(self, bytes: &mut impl Extend<u8>) {
        let (units, scale) =
            self.as_whole().map_or_else(|| self.trimmed().digits(), |whole| (whole, 0));
        let mut rest =
            units.unsigned_abs() << 2 | u128::from(units < 0) << 1 | u128::from(scale != 0);
        while rest >= 0x80 {
            bytes.extend([rest as u8 | 0x80]);
            rest >>= 7;
        }
        bytes.extend([rest as u8]);
        if scale != 0 {
            bytes.extend((scale as i16).to_le_bytes());
        }
    }

    /// The letter of this code point.
    #[inline]
    pub(crate) fn letter(self) -> char {
        char::from_u32(self.as_whole().map_or_else(|| self.whole(), |code| code as u32))
            .expect("an alphabet has only characters")
    }

    /// The value, if it is held as a float of this width.
    #[inline]
    pub(crate) fn as_float(self, width: Width) -> Option<f64> {
        (self.form() == Encoding::Bits(width)).then(|| f64::from_bits(self.units as u64))
    }

    /// The units and the scale with which it is written.
    #[inline]
    fn digits(self) -> (i128, i32) {
        match self.form() {
            Encoding::Scaled(scale) => (self.units, scale),
            Encoding::Bits(width) => shortest_digits(width, f64::from_bits(self.units as u64)),
        }
    }

    /// The value in units of its last place. A float beyond the range of `i128` saturates.
    #[inline]
    pub fn units(self) -> i128 {
        let (units, scale) = self.digits();
        rescaled((units, scale), scale.max(0)).unwrap_or(units.signum() * i128::MAX)
    }

    /// The decimals that it is held to, trailing zeros included.
    #[inline]
    pub fn places(self) -> u32 {
        self.digits().1.max(0) as u32
    }

    /// The digits after the point as it is written, which is 2 for both 0.25 and 1.25e300.
    pub(crate) fn decimals(self) -> u32 {
        match self.trimmed().digits() {
            (units, ..0) => units.unsigned_abs().max(1).ilog10(),
            (_, places) => places as u32,
        }
    }

    /// The exponent that it is written with, if it is large, and otherwise 0.
    pub(crate) fn exponent(self) -> u32 {
        match self.digits() {
            (units, scale @ ..0) if units != 0 => self.decimals() + scale.unsigned_abs(),
            _ => 0,
        }
    }

    pub(crate) fn is_negative(self) -> bool {
        match self.form() {
            Encoding::Scaled(scale) => self.units < 0 || (scale < 0 && self.units == 0),
            Encoding::Bits(_) => (self.units as i64) < 0,
        }
    }

    #[inline]
    pub(crate) fn is_minus_zero(self) -> bool {
        self.is_negative() && self.abs().units == 0
    }

    /// The same value without trailing zeros.
    pub fn trimmed(self) -> Self {
        if self.non_finite().is_some() {
            return self;
        }
        let (mut units, mut scale) = self.digits();
        while scale > 0 && units % 10 == 0 {
            (units, scale) = (units / 10, scale - 1);
        }
        Self { units, scale }
    }

    /// Appends what [`Self::trimmed`] would show. Programs are sent millions of these a second.
    #[inline]
    pub fn write_trimmed(self, text: &mut String) {
        let (units, scale) = self.digits();
        let (Ok(size), ..=MAX_PLACES) = (u64::try_from(units.unsigned_abs()), scale as u32) else {
            let digits = Self { units, scale };
            let shown = if self.non_finite().is_some() { self } else { digits.trimmed() };
            return text.push_str(&shown.to_string());
        };
        if units < 0 {
            text.push('-');
        }
        let mut buffer = itoa::Buffer::new();
        // Behind a leading 1 every small integer has as many digits, so no branch depends on its length.
        if scale == 0 && size < 10_000_000 {
            let (small, length) = (size as u32, (size as u32 | 1).ilog10() as usize + 1);
            return text.push_str(&buffer.format(10_000_000 + small)[8 - length..]);
        }
        let digits = buffer.format(size);
        let places = if size == 0 { 0 } else { scale as usize };
        let zeros = digits.bytes().rev().take(places).take_while(|&digit| digit == b'0').count();
        write_with_point(&digits[..digits.len() - zeros], places - zeros, |part| {
            text.push_str(part)
        });
    }

    /// The value without its sign.
    pub fn abs(self) -> Self {
        match self.form() {
            Encoding::Scaled(_) if self.units == 0 => Self::default(),
            Encoding::Scaled(_) => Self { units: self.units.abs(), ..self },
            Encoding::Bits(_) => Self { units: self.units & i128::from(i64::MAX), ..self },
        }
    }

    /// The value in units of 10^-`places`, if that is a whole number and fits.
    #[inline(always)]
    pub fn units_at(self, places: u32) -> Option<i128> {
        if self.scale == places as i32 { Some(self.units) } else { self.rescaled_to(places) }
    }

    #[inline(never)]
    fn rescaled_to(self, places: u32) -> Option<i128> {
        rescaled(self.digits(), places as i32)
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
        let value = self.trimmed();
        Rational::from((value.scaled_to(value.places()), power_of_ten(value.places())))
    }

    /// The value in units of 10^-`places`, which are no coarser than its own.
    pub(crate) fn scaled_to(self, places: u32) -> Integer {
        let (units, scale) = self.digits();
        let slowly = || power_of_ten((places as i32).abs_diff(scale)) * units;
        rescaled((units, scale), places as i32).map_or_else(slowly, Into::into)
    }

    /// The nearest double.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.form() {
            // Both operands are exact, so the one rounding is the right one.
            Encoding::Scaled(scale)
                if self.units.unsigned_abs() <= 1 << 53 && scale as u32 <= MAX_PLACES =>
            {
                self.units as i64 as f64 / POWERS_OF_TEN[scale as usize]
            }
            _ => self.to_float(Width::Double),
        }
    }

    /// The nearest `f32`.
    pub fn to_f32(self) -> f32 {
        self.to_float(Width::Single) as f32
    }

    #[inline]
    pub(crate) fn to_float(self, width: Width) -> f64 {
        self.as_float(width).unwrap_or_else(|| {
            width.parse(&self.to_string()).expect("this is the syntax of a float")
        })
    }
}

/// Units at one scale as units at another, if those are whole and fit.
#[inline]
fn rescaled((units, from): (i128, i32), to: i32) -> Option<i128> {
    if from == to || units == 0 {
        return Some(units);
    }
    let factor = 10i128.checked_pow(to.abs_diff(from))?;
    if to > from {
        units.checked_mul(factor)
    } else {
        (units % factor == 0).then(|| units / factor)
    }
}

fn shortest_digits(width: Width, x: f64) -> (i128, i32) {
    if !x.is_finite() {
        return (if x.is_nan() { 3 } else { 2 * x.signum() as i128 }, -f64::MAX_10_EXP);
    }
    let text = width.scientific(x);
    let numeral = Numeral::scan(text.as_bytes()).expect("a finite float is written as a number");
    let size = i128::from(numeral.units().expect("a float has at most 17 digits"));
    let (units, scale) = (if x < 0.0 { -size } else { size }, -numeral.last_place() as i32);
    match x {
        0.0 => (0, -i32::from(x.is_sign_negative())),
        _ if x.abs() < LEAST_WITH_EXPONENT && scale < 0 => {
            (units * 10i128.pow(scale.unsigned_abs()), 0)
        }
        _ => (units, scale),
    }
}

/// Writes `digits` with the last `places` of them after a point, and the zeros that this needs.
/// The text goes to `write` in parts, so that the hot paths allocate nothing.
#[inline]
pub fn write_with_point(digits: &str, places: usize, mut write: impl FnMut(&str)) {
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
    write(if whole.is_empty() { "0" } else { whole });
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
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.form(), other.form()) {
            (Encoding::Scaled(own @ 0..), Encoding::Scaled(others)) if own == others => {
                self.units.cmp(&other.units)
            }
            _ => self.cmp_rescaled(other),
        }
    }
}

impl Decimal {
    fn cmp_rescaled(&self, other: &Self) -> Ordering {
        if let Encoding::Bits(width) = self.form()
            && let (Some(a), Some(b)) = (self.as_float(width), other.as_float(width))
        {
            return a.total_cmp(&b);
        }
        let (own, others) = (self.digits(), other.digits());
        let scale = own.1.max(others.1);
        match (rescaled(own, scale), rescaled(others, scale)) {
            (Some(0), Some(0)) => other.is_negative().cmp(&self.is_negative()),
            (Some(a), Some(b)) => a.cmp(&b),
            // Only one side is scaled up, and if it overflows it is the further from zero.
            (None, _) => own.0.cmp(&0),
            (_, None) => 0.cmp(&others.0),
        }
    }
}

impl Default for Decimal {
    fn default() -> Self {
        Self::new(0, 0)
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
        let digits = self.trimmed().digits();
        let whole = if digits.1 < 0 { rescaled(digits, 0) } else { None };
        let (units, scale) = whole.map_or(digits, |whole| (whole, 0));
        (units, scale as u32).hash(state);
    }
}

/// Shows every place that is held. A float that is very large or small gets an exponent.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        if let Some(x) = self.non_finite() {
            return write!(f, "{sign}{}", if x.is_nan() { "nan" } else { "inf" });
        }
        let (mut buffer, (units, scale)) = (itoa::Buffer::new(), self.digits());
        let digits = buffer.format(units.unsigned_abs());
        if scale as u32 <= MAX_PLACES || self.is_minus_zero() {
            return write!(f, "{sign}{}", with_point(digits, scale.max(0) as usize));
        }
        let places = digits.len() - 1;
        write!(f, "{sign}{}e{}", with_point(digits, places), places as i64 - i64::from(scale))
    }
}
