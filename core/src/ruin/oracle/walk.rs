//! The closed form of a biased game, as a fraction.

use std::cmp::Ordering;

use rug::ops::Pow;
use rug::{Integer, Rational};

/// A game in which both players have sweets, both can gain one, and one is the stronger. Its
/// chance lies strictly between 0 and 1: (1-k^n)/(1-k^(n+m)), times k^m for the weaker player.
#[derive(Clone, Debug)]
pub struct Walk {
    pub n: u64,
    pub m: u64,
    /// The smaller of K and 1/K.
    pub k: Rational,
    pub first_is_stronger: bool,
}

impl Walk {
    pub fn new(n: u64, m: u64, gain: &Rational, loss: &Rational) -> Self {
        Self {
            n,
            m,
            k: Rational::from(gain.min(loss) / gain.max(loss)),
            first_is_stronger: gain > loss,
        }
    }

    /// An upper bound on the bits of the fraction's denominator.
    pub fn fraction_bits(&self) -> u128 {
        (u128::from(self.n) + u128::from(self.m)) * u128::from(self.k.denom().significant_bits())
    }

    /// The chance. The caller has seen that [`Self::fraction_bits`] fits in a `u32`.
    pub fn fraction(&self) -> Rational {
        let power = |base: &Integer, stake: u64| {
            let stake = u32::try_from(stake).expect("a stake is less than the fraction's bits");
            Integer::from(base.pow(stake))
        };
        let (up, down) = if self.first_is_stronger {
            (self.k.denom(), self.k.numer())
        } else {
            (self.k.numer(), self.k.denom())
        };
        let (up_n, down_n) = (power(up, self.n), power(down, self.n));
        let (up_m, down_m) = (power(up, self.m), power(down, self.m));
        let numerator = Integer::from(&up_n - &down_n) * &up_m;
        Rational::from((numerator, up_n * up_m - down_n * down_m))
    }

    /// The order of the chance and `threshold`, if that is the chance's limit as the stronger
    /// player's opponent grows richer (1 - k^n) or the weaker player does (k^m).
    ///
    /// The chance can be within 2^-(2^64) of its limit, so no enclosure would tell them apart.
    /// But a finite opponent is easier to ruin, and a finite purse is easier to lose.
    pub fn side_of_limit(&self, threshold: &Rational) -> Option<Ordering> {
        let (stake, power, side) = if self.first_is_stronger {
            (self.n, Rational::from(1 - threshold), Ordering::Greater)
        } else {
            (self.m, threshold.clone(), Ordering::Less)
        };
        // k is in lowest terms, so k^stake has a denominator of more than this many bits.
        let least_bits = u128::from(stake) * u128::from(self.k.denom().significant_bits() - 1);
        if least_bits >= u128::from(power.denom().significant_bits()) {
            return None;
        }
        (Rational::from((&self.k).pow(stake as u32)) == power).then_some(side)
    }
}
