//! Intervals of any precision. MPFR rounds each end outward, so the exact result is always inside.
//!
//! An infinite end means that there is no bound on that side. An end is nan outside a function's
//! domain, which the caller checks.

use std::cmp::Ordering;

use rug::Float;
use rug::float::{Constant, Round};
use rug::ops::AssignRound;

use super::double_interval::DoubleInterval;

/// A function of MPFR, applied in place with this rounding.
pub type Rounded = fn(&mut Float, Round) -> Ordering;

/// Past 2 to this power, reducing the argument of a sine would take too long.
pub const MAX_ANGLE_BITS: i32 = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub low: Float,
    pub high: Float,
}

fn rounded<T>(bits: u32, value: T, round: Round) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(bits, value, round).0
}

impl Interval {
    /// Rounds two exact ends outward.
    pub fn new<T>(bits: u32, low: T, high: T) -> Self
    where
        Float: AssignRound<T, Round = Round, Ordering = Ordering>,
    {
        Self { low: rounded(bits, low, Round::Down), high: rounded(bits, high, Round::Up) }
    }

    pub fn pi(bits: u32) -> Self {
        Self::new(bits, Constant::Pi, Constant::Pi)
    }

    pub(super) fn bits(&self) -> u32 {
        self.low.prec()
    }

    pub fn is_finite(&self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// The narrowest interval of doubles around it.
    pub fn in_doubles(&self) -> DoubleInterval {
        DoubleInterval {
            low: self.low.to_f64_round(Round::Down),
            high: self.high.to_f64_round(Round::Up),
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(self.bits(), &self.low + &other.low, &self.high + &other.high)
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::new(self.bits(), &self.low - &other.high, &self.high - &other.low)
    }

    pub fn times(&self, other: &Self) -> Self {
        if self.low > 0 && other.low > 0 {
            return Self::new(self.bits(), &self.low * &other.low, &self.high * &other.high);
        }
        self.by_corners(other, |a, b| Self::new(self.bits(), a * b, a * b))
    }

    /// The divisor must not contain 0.
    pub fn over(&self, other: &Self) -> Self {
        if self.low > 0 && other.low > 0 {
            return Self::new(self.bits(), &self.low / &other.high, &self.high / &other.low);
        }
        self.by_corners(other, |a, b| Self::new(self.bits(), a / b, a / b))
    }

    /// A corner that is nan, as 0 times infinity is, is left out. The others then cover its limit.
    fn by_corners(&self, other: &Self, operation: impl Fn(&Float, &Float) -> Self) -> Self {
        let side = |end| operation(end, &other.low).hull(operation(end, &other.high));
        side(&self.low).hull(side(&self.high))
    }

    fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(&other.low), high: self.high.max(&other.high) }
    }

    pub fn abs(&self) -> Self {
        let low = (-self.high.clone()).max(&self.low).max(&Float::new(self.bits()));
        Self { low, high: (-self.low.clone()).max(&self.high) }
    }

    /// The image under a function that only rises or only falls over the interval.
    pub fn monotonic(&self, function: Rounded) -> Self {
        let first = Self::at(&self.low, function);
        if self.low == self.high {
            return first;
        }
        let last = Self::at(&self.high, function);
        // The hull would leave a nan out.
        match (first.low.is_nan(), last.low.is_nan()) {
            (true, _) => first,
            (_, true) => last,
            _ => first.hull(last),
        }
    }

    /// The image of one point. MPFR tells whether it rounded, so one call gives both ends.
    pub(super) fn at(point: &Float, function: Rounded) -> Self {
        let mut low = point.clone();
        let is_exact = function(&mut low, Round::Down).is_eq();
        let mut high = low.clone();
        if !is_exact {
            high.next_up();
        }
        Self { low, high }
    }

    /// The image under the sine or the cosine, neither of which is steeper than 1.
    pub fn wave(&self, function: Rounded) -> Self {
        let (bits, width) = (self.bits(), rounded(self.bits(), &self.high - &self.low, Round::Up));
        if !self.is_finite() || width >= 2 || self.low.get_exp() > Some(MAX_ANGLE_BITS) {
            return Self::new(bits, -1, 1);
        }
        let Self { low, high } =
            Self::at(&self.low, function).plus(&Self { low: -width.clone(), high: width });
        Self { low: low.clamp(&-1, &1), high: high.clamp(&-1, &1) }
    }
}
