//! Rational reconstruction: from the p-adic digits of x to its fractions.

use std::mem::swap;

use rug::ops::RemRounding;
use rug::{Assign, Integer};

use super::meter::{Meter, Metered, product_cost, words};
use super::radix::Radix;
use super::system::{Fractions, System, bits};

/// The solution x of a system, modulo a power of a prime that does not divide its determinant.
#[derive(Debug)]
pub struct Expansion {
    /// For each position, from the lowest, that digit of every entry.
    pub digits: Vec<Vec<i64>>,
    /// The prime to the power of the number of digits.
    pub modulus: Integer,
    radix: Radix,
}

impl Expansion {
    pub fn new(radix: Radix) -> Self {
        Self { digits: Vec::new(), modulus: Integer::from(1), radix }
    }

    /// Reconstructs an entry times `denominator`, multiplies `denominator` by the one found, and
    /// returns the numerator. A denominator carried from entry to entry soon clears them all, and
    /// Euclid's algorithm then ends at once.
    ///
    /// If that product is a fraction n/d with |n| < 2^`numerator_bits`, and the modulus is more
    /// than 2^(`numerator_bits` + 1) d, then the first remainder below the bound is |n|, and its
    /// cofactor is d, up to sign (Wang's theorem). Otherwise the result means nothing.
    pub fn reconstruct(
        &mut self,
        entry: usize,
        denominator: &mut Integer,
        numerator_bits: u64,
        meter: &mut Meter,
    ) -> Metered<Integer> {
        let length = words(&self.modulus);
        let joining = Radix::cost(self.digits.len() as u64);
        meter.spend(10 + joining + 3 * product_cost(length, words(denominator)))?;
        let digits = Vec::from_iter(self.digits.iter().map(|position| position[entry]));
        let mut remainder = (self.radix.join(&digits) * &*denominator).rem_euc(&self.modulus);
        let (mut old_remainder, mut old_cofactor) = (self.modulus.clone(), Integer::new());
        let (mut cofactor, mut quotient, mut rest) =
            (Integer::from(1), Integer::new(), Integer::new());
        while bits(&remainder) > numerator_bits {
            meter.spend(step_cost(length, words(&old_remainder) - words(&remainder) + 1))?;
            (&mut quotient, &mut rest).assign(old_remainder.div_rem_ref(&remainder));
            old_cofactor -= &quotient * &cofactor;
            swap(&mut old_cofactor, &mut cofactor);
            swap(&mut old_remainder, &mut remainder);
            swap(&mut remainder, &mut rest);
        }
        *denominator *= &*cofactor.as_abs();
        Ok(if cofactor < 0 { -remainder } else { remainder })
    }

    /// All of x, if so few digits already show it. The guess is returned only if it satisfies
    /// every equation exactly, and the system has no other solution.
    pub fn guess(&mut self, system: &System, meter: &mut Meter) -> Metered<Option<Fractions>> {
        let (size, half) = (system.equations.len(), bits(&self.modulus) / 2 - 1);
        let mut x = Fractions { numerators: Vec::new(), denominator: Integer::from(1) };
        for entry in 0..size {
            self.reconstruct(entry, &mut x.denominator, half, meter)?;
            if bits(&x.denominator) > half {
                return Ok(None);
            }
        }
        // The denominator is complete now, so a numerator may take all the digits.
        for entry in 0..size {
            let numerator = self.reconstruct(entry, &mut x.denominator.clone(), 2 * half, meter)?;
            meter.hold(6 + words(&self.modulus))?;
            x.numerators.push(numerator);
        }
        Ok(system.is_solved_by(&x, meter)?.then_some(x))
    }
}

/// The work of reconstructing a first entry. Euclid's algorithm takes 0.58 steps for each bit.
pub fn estimate(digits: u64, denominator_bits: u64) -> u64 {
    (denominator_bits * 3 / 5).saturating_mul(step_cost(digits, 1))
}

fn step_cost(modulus_words: u64, quotient_words: u64) -> u64 {
    2 + product_cost(modulus_words, quotient_words)
}
