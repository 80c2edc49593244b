//! The two floating-point formats, and error in units in the last place.

use std::fmt;

/// A number of either format is held in an `f64`, which has room for every `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Single,
    Double,
}

impl Width {
    /// The nearest number of this width, or an infinity.
    #[inline]
    pub fn round(self, x: f64) -> f64 {
        if self == Self::Single { f64::from(x as f32) } else { x }
    }

    pub fn largest(self) -> f64 {
        if self == Self::Single { f32::MAX.into() } else { f64::MAX }
    }

    pub fn least_normal(self) -> f64 {
        if self == Self::Single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
    }

    /// A decimal of up to so many digits is the shortest form of the number nearest to it.
    pub fn digits(self) -> u32 {
        if self == Self::Single { f32::DIGITS } else { f64::DIGITS }
    }

    /// The bits after the leading one.
    pub fn fraction_bits(self) -> u32 {
        if self == Self::Single { f32::MANTISSA_DIGITS - 1 } else { f64::MANTISSA_DIGITS - 1 }
    }

    /// The steps from 0 to the size of `x`.
    #[inline]
    fn steps(self, x: f64) -> i64 {
        match self {
            Self::Single => (x as f32).abs().to_bits().into(),
            Self::Double => x.abs().to_bits().cast_signed(),
        }
    }

    /// Numbers in order have consecutive ranks. That of 0 is 0, and that of -0 is -1.
    #[inline]
    pub fn rank(self, x: f64) -> i64 {
        if x.is_sign_negative() { !self.steps(x) } else { self.steps(x) }
    }

    /// The number of this rank, or the nearest finite one.
    #[inline]
    pub fn at(self, rank: i64) -> f64 {
        let steps = (if rank < 0 { !rank } else { rank }).min(self.steps(self.largest()));
        let size = match self {
            Self::Single => f32::from_bits(steps as u32).into(),
            Self::Double => f64::from_bits(steps as u64),
        };
        if rank < 0 { -size } else { size }
    }

    /// How many steps from one number to the next lead from `a` to `b`, or `None` if either is nan.
    /// The two zeros are one point.
    #[inline]
    pub fn ulps_between(self, a: f64, b: f64) -> Option<u64> {
        let place = |x: f64| if x < 0.0 { -self.steps(x) } else { self.steps(x) };
        (!a.is_nan() && !b.is_nan()).then(|| place(a).abs_diff(place(b)))
    }

    /// The number nearest to a decimal, in one rounding.
    pub fn parse(self, text: &str) -> Option<f64> {
        match self {
            Self::Single => text.parse::<f32>().ok().map(f64::from),
            Self::Double => text.parse().ok(),
        }
    }

    /// The shortest decimal that reads back as `x`, with an exponent.
    pub fn scientific(self, x: f64) -> String {
        if self == Self::Single { format!("{:e}", x as f32) } else { format!("{x:e}") }
    }
}

impl fmt::Display for Width {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Single { "f32" } else { "f64" })
    }
}

/// [`Width::ulps_between`] for doubles.
pub fn ulps_between(a: f64, b: f64) -> Option<u64> {
    Width::Double.ulps_between(a, b)
}
