//! The closed form of a biased game, as a fraction.

use std::cmp::Ordering;
use std::sync::OnceLock;

use rug::ops::Pow;
use rug::{Integer, Rational};

/// A game in which both players have sweets, both can gain one, and one is the stronger. Its
/// chance lies strictly between 0 and 1: (1-k^n)/(1-k^(n+m)), times k^m for the weaker player.
#[derive(Clone, Debug)]
pub struct Walk {
    pub n: u64,
    pub m: u64,
    /// The smaller of K and 1/K is `less` / `more`.
    pub less: Integer,
    pub more: Integer,
    pub first_is_stronger: bool,
    /// That ratio in lowest terms. It is made on demand, as an enclosure has no need of it.
    k: OnceLock<Rational>,
}

impl Walk {
    pub fn new(n: u64, m: u64, gain: &Integer, loss: &Integer) -> Self {
        let (less, more) = (gain.min(loss).clone(), gain.max(loss).clone());
        Self { n, m, less, more, first_is_stronger: gain > loss, k: OnceLock::new() }
    }

    pub fn k(&self) -> &Rational {
        self.k.get_or_init(|| (&self.less, &self.more).into())
    }

    fn sweets(&self) -> u128 {
        u128::from(self.n) + u128::from(self.m)
    }

    /// An upper bound on the bits of the fraction's denominator.
    pub fn fraction_bits(&self) -> u128 {
        self.sweets() * u128::from(self.k().denom().significant_bits())
    }

    pub fn fraction_fits(&self, bits: u128) -> bool {
        self.sweets() <= bits && self.fraction_bits() <= bits
    }

    /// The chance. The caller has seen that [`Self::fraction_bits`] fits in a `u32`.
    #[expect(unsafe_code, reason = "a gcd of the huge terms would take most of the time")]
    pub fn fraction(&self) -> Rational {
        let stake = |stake| u32::try_from(stake).expect("a stake is less than the fraction's bits");
        let (n, m, (a, b)) = (stake(self.n), stake(self.m), (self.k().numer(), self.k().denom()));
        let power = |base: &Integer, exponent| Integer::from(base.pow(exponent));
        let gap = |exponent| power(b, exponent) - power(a, exponent);
        let common = gap(Integer::from(n).gcd_u(m).to_u32_wrapping());
        let lead = power(if self.first_is_stronger { b } else { a }, m);
        let (above, below) = (gap(n).div_exact(&common) * lead, gap(n + m).div_exact(&common));
        // SAFETY: the terms are positive and coprime. For coprime a < b, the gcd of b^i - a^i and
        // b^j - a^j is b^g - a^g with g = gcd(i, j), and neither shares a factor with a or b.
        unsafe { Rational::from_canonical(above, below) }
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
        let least_bits = u128::from(stake) * u128::from(self.k().denom().significant_bits() - 1);
        if least_bits >= u128::from(power.denom().significant_bits()) {
            return None;
        }
        (Rational::from(self.k().pow(stake as u32)) == power).then_some(side)
    }
}
