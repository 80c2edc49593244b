//! Arithmetic on doubles that rounds outward only where a result is not exact.
//!
//! An end that is exact must stay so. Otherwise `1 - x*x` could be negative at x = 1, and a sum that
//! ends at a power of 2 would be charged the larger rounding error of the numbers above it.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::DoubleInterval;

/// From this size on, the residual of a product, a quotient or a root does not underflow.
const LEAST_WITH_RESIDUAL: f64 = 1e-290;

#[inline]
pub fn add_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let part = sum - a;
    // The residual is nan where the sum overflows.
    let residual = (a - (sum - part)) + (b - part);
    if residual <= 0.0 { sum } else { above(sum) }
}

/// 0 times an infinity is 0, as an infinite end only stands for numbers without bound.
#[inline]
pub fn mul_up(a: f64, b: f64) -> f64 {
    let product = a * b;
    if product.abs() >= LEAST_WITH_RESIDUAL {
        return if a.mul_add(b, -product) <= 0.0 { product } else { above(product) };
    }
    if a == 0.0 || b == 0.0 { 0.0 } else { above_tiny(product) }
}

#[inline]
pub fn div_up(a: f64, b: f64) -> f64 {
    let quotient = a / b;
    if quotient.abs() >= LEAST_WITH_RESIDUAL && a.abs() >= LEAST_WITH_RESIDUAL {
        let residual = (-quotient).mul_add(b, a) * b.signum();
        return if residual <= 0.0 { quotient } else { above(quotient) };
    }
    if a == 0.0 { 0.0 } else { above_tiny(quotient) }
}

#[inline]
fn above(x: f64) -> f64 {
    if x.is_nan() { f64::INFINITY } else { x.next_up() }
}

/// A negative result that has underflowed to -0 is still not above 0.
fn above_tiny(x: f64) -> f64 {
    if x == 0.0 && x.is_sign_negative() { 0.0 } else { above(x) }
}

fn root_of(x: f64) -> DoubleInterval {
    let root = x.sqrt();
    let is_exact = x == 0.0 || (x >= LEAST_WITH_RESIDUAL && root.mul_add(root, -x) == 0.0);
    let (low, high) = if is_exact { (root, root) } else { (root.next_down(), root.next_up()) };
    DoubleInterval { low, high }
}

impl DoubleInterval {
    pub const ENTIRE: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const ZERO: Self = Self { low: 0.0, high: 0.0 };
    pub const ONE: Self = Self { low: 1.0, high: 1.0 };

    #[inline]
    pub fn around_zero(radius: f64) -> Self {
        Self { low: -radius, high: radius }
    }

    /// The largest size of a number in it.
    #[inline]
    pub fn magnitude(self) -> f64 {
        if -self.low > self.high { -self.low } else { self.high }
    }

    /// The least size of a number in it.
    #[inline]
    pub fn mignitude(self) -> f64 {
        self.abs().low
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    #[inline]
    pub fn has_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    /// The interval must not reach below 0.
    pub(super) fn root(self) -> Self {
        Self { low: root_of(self.low).low, high: root_of(self.high).high }
    }

    /// Each end is raised by itself, as the power only rises with the base or with its size.
    pub(super) fn raised(self, times: u32) -> Self {
        let base = if times % 2 == 1 { self } else { self.abs() };
        let raise = |end: f64| {
            let end = Self::point(end);
            (0..times.ilog2()).rev().fold(end, |power, bit| {
                if times >> bit & 1 == 1 { power * power * end } else { power * power }
            })
        };
        match times {
            0 => Self::ONE,
            2 => base * base,
            _ => Self { low: raise(base.low).low, high: raise(base.high).high },
        }
    }
}

impl Neg for DoubleInterval {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Add for DoubleInterval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { low: -add_up(-self.low, -other.low), high: add_up(self.high, other.high) }
    }
}

impl Sub for DoubleInterval {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for DoubleInterval {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let by_positive = |a: Self, b: Self| Self {
            low: -mul_up(if b.low >= 0.0 { a.low } else { a.high }, -b.low),
            high: mul_up(if b.high >= 0.0 { a.high } else { a.low }, b.high),
        };
        if self.low >= 0.0 {
            by_positive(self, other)
        } else if self.high <= 0.0 {
            by_positive(-self, -other)
        } else {
            let [above, below] = [self.high, -self.low].map(|high| Self { low: 0.0, high });
            by_positive(above, other).hull(by_positive(below, -other))
        }
    }
}

/// A divisor that holds 0 gives all numbers.
impl Div for DoubleInterval {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        let (a, b) = match other {
            _ if other.low > 0.0 => (self, other),
            _ if other.high < 0.0 => (-self, -other),
            _ => return Self::ENTIRE,
        };
        Self {
            low: -div_up(-a.low, if a.low >= 0.0 { b.high } else { b.low }),
            high: div_up(a.high, if a.high >= 0.0 { b.low } else { b.high }),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use rug::Rational;

    use super::*;

    #[test]
    fn each_result_is_above_the_exact_one_and_exact_where_it_can_be() {
        let sizes = [5e-324, 1e-310, 1e-295, 1e-160, 0.1, 1.0, 3.0, 4.5, 1e160, 1e300, f64::MAX];
        let all: Vec<f64> = sizes.iter().flat_map(|&x| [x, -x, x.next_down()]).collect();
        let exact = |x: f64| Rational::from_f64(x).unwrap();
        for (&a, &b) in iproduct!(&all, &all).filter(|(_, b)| **b != 0.0) {
            for (up, due) in [
                (add_up(a, b), exact(a) + exact(b)),
                (mul_up(a, b), exact(a) * exact(b)),
                (div_up(a, b), exact(a) / exact(b)),
            ] {
                let is_tiny = up.abs().min(a.abs()) < LEAST_WITH_RESIDUAL;
                assert!(due <= up && (is_tiny || due > up.next_down()), "{a:e} {b:e}: {up:e}");
            }
        }
    }
}
