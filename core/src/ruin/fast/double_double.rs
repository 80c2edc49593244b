//! Numbers as the unevaluated sum of two doubles.
//!
//! Every operation has a relative error below ε = 2^-102, that is 16u² for u = 2^-53: 3u² for a
//! sum, 5u² for a product and 15u² + 56u³ for a quotient. Callers keep `hi` far from underflow,
//! so an underflow in `lo` is lost in that bound.

use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy, Debug)]
pub struct DoubleDouble {
    /// The double nearest the whole.
    pub hi: f64,
    pub lo: f64,
}

impl DoubleDouble {
    /// `a + b`, exactly.
    pub fn sum(a: f64, b: f64) -> Self {
        let hi = a + b;
        let from_b = hi - a;
        let lo = (a - (hi - from_b)) + (b - from_b);
        Self { hi, lo }
    }

    /// `large + small`, exactly, if the exponent of `large` is at least that of `small`.
    fn ordered_sum(large: f64, small: f64) -> Self {
        let hi = large + small;
        let lo = small - (hi - large);
        Self { hi, lo }
    }
}

impl From<f64> for DoubleDouble {
    fn from(hi: f64) -> Self {
        Self { hi, lo: 0.0 }
    }
}

impl From<u64> for DoubleDouble {
    /// Exact: each half has at most 32 significant bits.
    fn from(whole: u64) -> Self {
        let low_half = whole & u64::from(u32::MAX);
        Self::sum((whole - low_half) as f64, low_half as f64)
    }
}

impl Add for DoubleDouble {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let high = Self::sum(self.hi, other.hi);
        let low = Self::sum(self.lo, other.lo);
        let rough = Self::ordered_sum(high.hi, high.lo + low.hi);
        Self::ordered_sum(rough.hi, rough.lo + low.lo)
    }
}

impl Sub for DoubleDouble {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { hi: -other.hi, lo: -other.lo })
    }
}

impl Mul for DoubleDouble {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self.hi * other.hi;
        let residual = self.hi.mul_add(other.hi, -product);
        let cross = self.hi.mul_add(other.lo, self.lo * other.lo);
        Self::ordered_sum(product, residual + self.lo.mul_add(other.hi, cross))
    }
}

impl Div for DoubleDouble {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = self.hi / other.hi;
        let back = other * Self::from(quotient);
        let remainder = (self.hi - back.hi) + (self.lo - back.lo);
        Self::ordered_sum(quotient, remainder / other.hi)
    }
}
