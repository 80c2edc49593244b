//! The bounds that one proof establishes and another one uses.
//!
//! Errors are relative. The *spread* of a number hi + lo is |lo / hi|.

use crate::operators::operators;
use crate::ruin::fast::small::power_of_two;

/// The unit roundoff.
pub const U: f64 = power_of_two(-53);
pub const U2: f64 = U * U;
pub const EPSILON: f64 = 16.0 * U2;

/// A factor that pays for terms of higher order in u.
pub const SLACK: f64 = 1.0 + power_of_two(-20);

/// The spread of a double-double.
pub const NORMALIZED: f64 = U * SLACK;
pub const SUM_ERROR: f64 = 9.0 * U2;
pub const PRODUCT_ERROR: f64 = 7.0 * U2;
pub const QUOTIENT_ERROR: f64 = 15.0 * U2;

/// What 1 - xy adds to the larger error of 1 - x and 1 - y, while that is below the limit.
pub const COMPLEMENT_STEP: f64 = 4.0 * EPSILON;
pub const COMPLEMENT_LIMIT: f64 = power_of_two(-92);

/// The errors of the chance in the two methods.
pub const SMALL_ERROR: f64 = power_of_two(-76);
pub const GENERAL_ERROR: f64 = power_of_two(-77);

/// The spread of an operation's result, and its own error.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub spread: f64,
    pub error: f64,
}

pub const ODDS: Outcome = Outcome { spread: 2.0 * U * SLACK, error: 2.0 * U2 * SLACK };

/// The spreads of the operands, and the outcome, for the divisions that give k and the chance.
pub const OVER: [([f64; 2], Outcome); 2] = [
    ([ODDS.spread; 2], Outcome { spread: 6.0 * U * SLACK * SLACK, error: 43.0 * U2 }),
    ([450.0 * U, NORMALIZED], Outcome { spread: CHANCE_SPREAD, error: 2800.0 * U2 }),
];
pub const CHANCE_SPREAD: f64 = 454.0 * U;

/// The outcome of a product, for operands of up to `spread`. The sum of the operands' spreads is to
/// be added to its spread, and their product to its error.
pub fn times(spread: f64) -> Outcome {
    Outcome { spread: U * SLACK, error: 3.0 * U * (spread + U) }
}

/// The spreads for which [`times`] is proved.
pub fn times_spreads() -> impl Iterator<Item = f64> {
    (3..=9).map(|exponent| power_of_two(exponent) * U)
}

/// The outcome of 1 - (hi + lo), for |lo| / (1 - hi) up to the limit.
pub const COMPLEMENT: Outcome = Outcome { spread: NORMALIZED, error: power_of_two(-85) };
pub const COMPLEMENT_SPREAD_LIMIT: f64 = power_of_two(20) * U;

/// An upper bound of a size. Its arithmetic rounds up.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Upper(pub f64);

operators!(Upper, |a, b|
    Add add => Self((a.0 + b.0).next_up()),
    Mul mul => Self((a.0 * b.0).next_up()),
);

impl Upper {
    pub fn max(self, other: Self) -> Self {
        if self < other { other } else { self }
    }

    /// The error of a product, from those of its factors.
    pub fn compound(self, other: Self) -> Self {
        self + other + self * other
    }

    /// x / (1 - x). Given the error of a number, that is the error of its reciprocal.
    pub fn over_complement(self) -> Self {
        let complement = (1.0 - self.0).next_down();
        assert!(complement > 0.0, "the bound {self:?} is not below 1");
        Self((self.0 / complement).next_up())
    }
}
