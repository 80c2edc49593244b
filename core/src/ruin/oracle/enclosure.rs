//! The closed form of a biased game, enclosed by directed rounding in MPFR.

use std::cmp::Ordering;

use rug::float::Round;
use rug::ops::{DivAssignRound, MulAssignRound, SubFromRound};
use rug::{Float, Integer, Rational};

use super::walk::Walk;
use super::wide;
use crate::exact::rounding::Real;

/// Good bits of the first enclosure that is made in MPFR alone.
const GOOD_BITS: u32 = 96;

/// Powers in 128 bits leave about 60 good ones, if k has no more leading ones than this.
const MAX_LEADING_ONES: u32 = 56;

#[derive(Clone, Debug)]
pub struct Enclosed {
    walk: Walk,
    first: Interval,
}

impl Enclosed {
    pub fn new(walk: Walk) -> Self {
        let first = if leading_ones(&walk) <= MAX_LEADING_ONES {
            let [own, other] = wide::powers(&walk).map(|(low, high)| Interval { low, high });
            combine(&walk, own, other)
        } else {
            enclose(&walk, first_precision(&walk))
        };
        Self { walk, first }
    }

    pub fn close_bounds(&self) -> (Float, Float) {
        let Interval { low, high } = enclose(&self.walk, first_precision(&self.walk));
        (low, high)
    }
}

fn leading_ones(walk: &Walk) -> u32 {
    walk.more.significant_bits() - Integer::from(&walk.more - &walk.less).significant_bits()
}

/// Powering costs up to 64 bits, and 1 - k^j as many as k has leading ones. With those added, the
/// upper end of k stays below 1, so no divisor can be 0.
fn first_precision(walk: &Walk) -> u32 {
    GOOD_BITS + 64 + leading_ones(walk)
}

impl Real for Enclosed {
    fn bounds(&self) -> (Float, Float) {
        (self.first.low.clone(), self.first.high.clone())
    }

    /// This ends: the precision doubles only until the fraction itself is no larger. It ends
    /// soon, because the thresholds that a chance can come absurdly close to (0, 1 and its limit)
    /// are settled by reasoning.
    fn compare(&self, threshold: &Rational) -> Ordering {
        if *threshold <= 0 {
            return Ordering::Greater;
        }
        if *threshold >= 1 {
            return Ordering::Less;
        }
        let quick = self.first.compare(threshold);
        if let Some(order) = quick.or_else(|| self.walk.side_of_limit(threshold)) {
            return order;
        }
        let mut precision = first_precision(&self.walk);
        while u128::from(precision) < self.walk.fraction_bits() {
            precision = precision.strict_mul(2);
            if let Some(order) = enclose(&self.walk, precision).compare(threshold) {
                return order;
            }
        }
        self.walk.fraction().cmp(threshold)
    }
}

fn enclose(walk: &Walk, precision: u32) -> Interval {
    let k = Interval::new(walk.k(), precision);
    combine(walk, k.power(walk.n), k.power(walk.m))
}

/// The chance from k^n and k^m.
fn combine(walk: &Walk, own: Interval, other: Interval) -> Interval {
    let whole = own.clone().times(&other).complement();
    let share = own.complement().over(&whole);
    if walk.first_is_stronger { share } else { share.times(&other) }
}

/// An interval of numbers that are not negative. On underflow MPFR rounds down to 0 and up to its
/// least positive number, so the ends stay bounds.
#[derive(Clone, Debug)]
struct Interval {
    low: Float,
    high: Float,
}

impl Interval {
    fn new(value: &Rational, precision: u32) -> Self {
        let end = |round| Float::with_val_round(precision, value, round).0;
        Self { low: end(Round::Down), high: end(Round::Up) }
    }

    /// The exponent must be 1 or more. MPFR's own power is correctly rounded, which bounds do not
    /// need and which takes a minute where k has 100,000 leading nines.
    fn power(&self, exponent: u64) -> Self {
        let mut power = self.clone();
        for bit in (0..exponent.ilog2()).rev() {
            power.low.square_round(Round::Down);
            power.high.square_round(Round::Up);
            if exponent >> bit & 1 == 1 {
                power = power.times(self);
            }
        }
        power
    }

    fn times(mut self, other: &Self) -> Self {
        self.low.mul_assign_round(&other.low, Round::Down);
        self.high.mul_assign_round(&other.high, Round::Up);
        self
    }

    fn over(mut self, other: &Self) -> Self {
        self.low.div_assign_round(&other.high, Round::Down);
        self.high.div_assign_round(&other.low, Round::Up);
        self
    }

    fn complement(self) -> Self {
        let (mut low, mut high) = (self.high, self.low);
        low.sub_from_round(1, Round::Down);
        high.sub_from_round(1, Round::Up);
        Self { low, high }
    }

    fn compare(&self, threshold: &Rational) -> Option<Ordering> {
        if self.low > *threshold {
            return Some(Ordering::Greater);
        }
        (self.high < *threshold).then_some(Ordering::Less)
    }
}
