//! The formulas that occur in the chance: products of powers of the skills and their complements,
//! with at most one other factor above the line and one below.

use std::array::from_fn;

use crate::operators::operators;

#[derive(Clone, Copy)]
pub enum Base {
    Weak,
    Strong,
    OneMinusWeak,
    OneMinusStrong,
    StrongMinusWeak,
    Two,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Factor {
    Whole(u128),
    /// 1 - k^j, for this j.
    Complement(i128),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exact {
    /// The power of each [`Base`].
    powers: [i128; 6],
    above: Option<Factor>,
    below: Option<Factor>,
}

impl Exact {
    pub const ONE: Self = Self { powers: [0; 6], above: None, below: None };

    pub fn power(base: Base, exponent: i128) -> Self {
        let mut power = Self::ONE;
        power.powers[base as usize] = exponent;
        power
    }

    pub fn exponent_of(self, base: Base) -> i128 {
        self.powers[base as usize]
    }

    /// k^j, for k = weak · (1 - strong) / (strong · (1 - weak)).
    pub fn k_to(j: i128) -> Self {
        Self::power(Base::Weak, j) * Self::power(Base::OneMinusStrong, j)
            / (Self::power(Base::Strong, j) * Self::power(Base::OneMinusWeak, j))
    }

    /// The j for which this is k^j.
    pub fn as_power_of_k(self) -> Option<i128> {
        Some(self.exponent_of(Base::Weak)).filter(|&j| self == Self::k_to(j))
    }

    /// 1 - k, as (strong - weak) / (strong · (1 - weak)).
    pub fn one_minus_k() -> Self {
        Self::from(Base::StrongMinusWeak) / (Self::from(Base::Strong) * Base::OneMinusWeak.into())
    }

    /// The one factor that this is.
    pub fn as_factor(self) -> Option<Factor> {
        if self == Self::one_minus_k() {
            return Some(Factor::Complement(1));
        }
        self.above.filter(|&factor| self == factor.into())
    }

    /// The first player's chance, given 1 - k^n, 1 - k^(n+m) and the j of k^j in front.
    pub fn chance(own: Self, whole: Self, j: i128) -> Self {
        Self::k_to(j) * own / whole
    }

    fn reciprocal(self) -> Self {
        Self { powers: self.powers.map(|power| -power), above: self.below, below: self.above }
    }
}

impl From<Base> for Exact {
    fn from(base: Base) -> Self {
        Self::power(base, 1)
    }
}

impl From<Factor> for Exact {
    fn from(factor: Factor) -> Self {
        Self { above: Some(factor), ..Self::ONE }
    }
}

fn at_most_one(a: Option<Factor>, b: Option<Factor>) -> Option<Factor> {
    assert!(a.and(b).is_none(), "the chance has no product of {a:?} and {b:?}");
    a.or(b)
}

operators!(Exact, |a, b|
    Mul mul => Self {
        powers: from_fn(|base| a.powers[base] + b.powers[base]),
        above: at_most_one(a.above, b.above),
        below: at_most_one(a.below, b.below),
    },
    Div div => std::ops::Mul::mul(a, b.reciprocal()),
);
