//! k^j and 1 - k^j for 0 < k < 1, each with a small relative error however large j is.
//!
//! Plain powering multiplies the error of k by j, and j reaches 2^64. So while k^j > 1/2 only
//! the complement is carried forward, by c(a+b) = c(a) + c(b) - c(a)c(b). That step passes on no
//! more than the larger relative error of its operands and adds 4ε, so 126 steps stay below 2^-92.
//! From 1/2 down the values are multiplied. After 11 more squarings nothing is left that a double
//! could show, so their error stays below 2^14 · 2^-92.

use std::ops::Mul;

use super::double_double::DoubleDouble;
use super::small::power_of_two;

/// Below 2^this, a factor makes any probability round to 0.
const NEGLIGIBLE_EXPONENT: i32 = -1100;

/// 8 times the relative error bound of the chance.
const RADIUS: f64 = power_of_two(-74);

/// One power of k.
#[derive(Clone, Copy, Debug)]
pub struct Power {
    pub value: Scaled,
    /// 1 - `value`.
    pub complement: DoubleDouble,
}

impl Power {
    /// This power raised to `exponent` ≥ 1. Once the value is negligible it is not lowered further.
    pub fn raise(self, exponent: u64) -> Self {
        let mut power = self;
        for bit in (0..exponent.ilog2()).rev() {
            if power.value.exponent < NEGLIGIBLE_EXPONENT {
                break;
            }
            power = power.times(power);
            if exponent >> bit & 1 == 1 {
                power = power.times(self);
            }
        }
        power
    }

    pub fn complement_of_product(self, other: Self) -> DoubleDouble {
        self.complement + other.complement - self.complement * other.complement
    }

    fn times(self, other: Self) -> Self {
        let complement = self.complement_of_product(other);
        let value = if complement.hi < 0.5 {
            Scaled::new(DoubleDouble::from(1.0) - complement, 0)
        } else {
            self.value * other.value
        };
        Self { value, complement }
    }
}

/// `fraction` · 2^`exponent`, with the fraction in [1/2, 1), so that products cannot underflow.
#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    fraction: DoubleDouble,
    exponent: i32,
}

impl Scaled {
    pub fn new(number: DoubleDouble, exponent: i32) -> Self {
        let (hi, shift) = libm::frexp(number.hi);
        let lo = libm::ldexp(number.lo, -shift);
        Self { fraction: DoubleDouble { hi, lo }, exponent: exponent + shift }
    }

    /// The doubles nearest to the two ends of the error bound. They are equal or neighbours.
    pub fn round(self) -> (f64, f64) {
        if self.exponent < NEGLIGIBLE_EXPONENT {
            return (0.0, 0.0);
        }
        // Adding the least normal double gives a subnormal one's last place to a normal number.
        let is_subnormal = self.exponent < f64::MIN_EXP;
        let bias = if is_subnormal { libm::ldexp(f64::MIN_POSITIVE, -self.exponent) } else { 0.0 };
        let DoubleDouble { hi, lo } = self.fraction + bias.into();
        let end = |radius: f64| libm::ldexp((hi + (lo + hi * radius)) - bias, self.exponent);
        (end(-RADIUS), end(RADIUS))
    }
}

impl Mul for Scaled {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.fraction * other.fraction, self.exponent.strict_add(other.exponent))
    }
}
