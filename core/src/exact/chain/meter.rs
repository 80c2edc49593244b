//! The count of work. A unit is about 20 ns or 3 bytes, and sizes are in words of 64 bits.
//!
//! An operation is paid for before it is done. No charge depends on how much work is left, so a
//! larger allowance only lets the same computation go further.

use rug::{Integer, Rational};

use super::Unsolved;
use crate::exact::stop;

/// The result of work that is paid for, and so can run out or be stopped.
pub type Metered<T> = Result<T, Unsolved>;

pub struct Meter<'a> {
    left: &'a mut u64,
    /// Words of memory that have been paid for and are not in use.
    spare: u64,
}

impl<'a> Meter<'a> {
    pub fn new(left: &'a mut u64) -> Self {
        Self { left, spare: 0 }
    }

    pub fn spend(&mut self, units: u64) -> Metered<()> {
        let before = *self.left;
        *self.left = before.checked_sub(units).ok_or(Unsolved::TooLarge)?;
        if stop::is_due_between(before, *self.left) { Err(Unsolved::Stopped) } else { Ok(()) }
    }

    /// Pays for one division, whose cost is that of multiplying back.
    pub fn quotient(&mut self, a: &Integer, b: &Integer) -> Metered<()> {
        self.spend(product_cost(words(a).saturating_sub(words(b)) + 1, words(b)))
    }

    /// Pays for one product.
    pub fn product(&mut self, a: &Integer, b: &Integer) -> Metered<()> {
        self.spend(product_cost(words(a), words(b)))
    }

    /// Pays for one greatest common divisor or least common multiple.
    pub fn gcd(&mut self, a: &Integer, b: &Integer) -> Metered<()> {
        self.spend(gcd_cost(words(a), words(b)))
    }

    /// Pays for a product or quotient of fractions, in lowest terms.
    pub fn fractions(&mut self, a: &Rational, b: &Rational) -> Metered<()> {
        let size = |x: &Rational| words(x.numer()).max(words(x.denom()));
        self.spend(2 * gcd_cost(size(a), size(b)))
    }

    /// Pays for a sum of fractions, in lowest terms.
    pub fn sum(&mut self, a: &Rational, b: &Rational) -> Metered<()> {
        self.gcd(a.denom(), b.denom())?;
        self.product(a.numer(), b.denom())?;
        self.product(b.numer(), a.denom())
    }

    /// Pays for as much of some scratch memory as has not been paid for yet.
    pub fn reserve(&mut self, words: u64) -> Metered<()> {
        self.spend(memory_cost(words.saturating_sub(self.spare)))?;
        self.spare = self.spare.max(words);
        Ok(())
    }

    /// Pays for memory that is kept.
    pub fn hold(&mut self, words: u64) -> Metered<()> {
        self.reserve(words)?;
        self.spare -= words;
        Ok(())
    }

    /// Notes that held memory has been freed, and can be used again for nothing.
    pub fn release(&mut self, words: u64) {
        self.spare += words;
    }
}

pub fn words(integer: &Integer) -> u64 {
    integer.significant_digits::<u64>() as u64
}

pub fn fraction_words(fraction: &Rational) -> u64 {
    words(fraction.numer()) + words(fraction.denom())
}

pub fn memory_cost(words: u64) -> u64 {
    words.saturating_mul(8).div_ceil(3)
}

/// GMP's cost for each word of the longer factor grows with the shorter one: in proportion at
/// first, then about as its square root, and hardly at all once it uses Fourier transforms.
pub fn product_cost(a: u64, b: u64) -> u64 {
    let (short, long) = (a.min(b), a.max(b));
    let per_word = if short <= 32 { short } else { (32 * short).isqrt().min(600) };
    1 + long * (1 + per_word) / 32
}

/// One division brings the longer number down to the shorter, and Euclid's algorithm follows.
pub fn gcd_cost(a: u64, b: u64) -> u64 {
    let short = a.min(b);
    let euclid = match short {
        0 | 1 => 1,
        _ => (4 + u64::from(short.ilog2())) * product_cost(short, short) + 8 * short,
    };
    2 * product_cost(a, b) + euclid
}
