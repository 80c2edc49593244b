//! The LU factors of a system modulo a prime.

use std::mem::take;

use rug::Integer;

use super::Unsolved;
use super::meter::{Meter, Metered};
use super::system::System;
use crate::exact::stop;

/// The primes are the first ones above 2^51, so a product of two residues is below 2^104.
pub const PRIME_BITS: u64 = 51;
/// A sum of this many such products is below 2^126, and fits an `i128` with room to spare.
pub const MAX_TERMS: u64 = 1 << 22;

/// Sparse rows of numbers smaller in size than the prime. The lifting reads them once for each
/// digit, so they are packed.
pub struct Matrix {
    /// Where each row starts, and where the last one ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
    entries: Vec<i64>,
}

impl Matrix {
    pub fn new() -> Self {
        Self { starts: vec![0], columns: Vec::new(), entries: Vec::new() }
    }

    /// Adds a row of pairs of a column, below `MAX_TERMS`, and an entry.
    pub fn push(&mut self, row: impl Iterator<Item = (usize, i64)>) {
        for (column, entry) in row {
            self.columns.push(column as u32);
            self.entries.push(entry);
        }
        self.starts.push(self.entries.len());
    }

    fn row(&self, row: usize) -> impl Iterator<Item = (usize, i64)> {
        let span = self.starts[row]..self.starts[row + 1];
        let pairs = self.columns[span.clone()].iter().zip(&self.entries[span]);
        pairs.map(|(&column, &entry)| (column as usize, entry))
    }

    /// `MAX_TERMS` rules out overflow, so this innermost loop does without the checks.
    pub fn dot(&self, row: usize, x: &[i64]) -> i128 {
        self.row(row).fold(0, |sum, (column, entry)| sum.wrapping_add(product(entry, x[column])))
    }
}

/// A = L D U, where L and U have ones on the diagonal.
pub struct Factors {
    pub prime: i64,
    lower: Matrix,
    /// The inverses of the pivots, which make up D.
    inverses: Vec<i64>,
    upper: Matrix,
}

impl Factors {
    /// The factors modulo the first prime that divides no pivot. The pivots are ratios of
    /// positive minors, so only finitely many primes fail. Each try is paid for.
    pub fn new(system: &System, meter: &mut Meter) -> Metered<Self> {
        let (mut prime, cost) = (Integer::from(1) << PRIME_BITS as u32, Self::cost(system));
        loop {
            meter.spend(cost)?;
            prime.next_prime_mut();
            if let Some(factors) = Self::modulo(&prime, system) {
                return Ok(factors);
            }
            if stop::is_due() {
                return Err(Unsolved::Stopped);
            }
        }
    }

    /// The work of one try.
    pub fn cost(system: &System) -> u64 {
        let pattern = &system.pattern;
        let rows = system.equations.iter().enumerate().map(|(row, equation)| {
            let products: usize = pattern.lower(row).iter().map(|&k| pattern.upper(k).len()).sum();
            let words = equation.terms.len() * equation.diagonal().significant_digits::<u64>();
            (40 + 2 * pattern.columns(row).len() + (products + words) / 10) as u64
        });
        500 + rows.sum::<u64>()
    }

    /// `None` if a pivot has no inverse, or if the work must stop.
    pub fn modulo(modulus: &Integer, system: &System) -> Option<Self> {
        let prime = modulus.to_i64_wrapping();
        let mut factors =
            Self { prime, lower: Matrix::new(), inverses: Vec::new(), upper: Matrix::new() };
        let mut sums = vec![0; system.equations.len()];
        for (row, equation) in system.equations.iter().enumerate() {
            if row % 16 == 0 && stop::is_due() {
                return None;
            }
            for (column, coefficient) in &equation.terms {
                sums[*column] = Integer::from(coefficient % modulus).to_i128_wrapping();
            }
            let lower = system.pattern.lower(row).iter().map(|&step| {
                let factor = reduce(take(&mut sums[step]), prime);
                for (column, entry) in factors.upper.row(step) {
                    sums[column] -= product(factor, entry);
                }
                (step, reduce(product(factor, factors.inverses[step]), prime))
            });
            factors.lower.push(lower);
            let inverse = inverse(reduce(take(&mut sums[row]), prime), prime)?;
            factors.inverses.push(inverse);
            let upper = system.pattern.upper(row).iter().map(|&column| {
                let entry = reduce(take(&mut sums[column]), prime);
                (column, reduce(product(entry, inverse), prime))
            });
            factors.upper.push(upper);
        }
        Some(factors)
    }

    /// The residues x with A x = b.
    pub fn solve(&self, b: &[i128]) -> Vec<i64> {
        let mut x = vec![0; b.len()];
        for row in 0..b.len() {
            x[row] = reduce(b[row] - self.lower.dot(row, &x), self.prime);
        }
        for row in (0..b.len()).rev() {
            let scaled = product(x[row], self.inverses[row]);
            x[row] = reduce(scaled - self.upper.dot(row, &x), self.prime);
        }
        x
    }
}

pub fn product(a: i64, b: i64) -> i128 {
    i128::from(a).wrapping_mul(b.into())
}

/// A residue smaller in size than the prime, of either sign.
fn reduce(sum: i128, prime: i64) -> i64 {
    (sum % i128::from(prime)) as i64
}

/// The inverse by Euclid's algorithm, which does not rely on the modulus being prime.
fn inverse(residue: i64, modulus: i64) -> Option<i64> {
    let (mut old, mut new) = ((modulus, 0), (residue.rem_euclid(modulus), 1));
    while new.0 != 0 {
        let quotient = old.0 / new.0;
        (old, new) = (new, (old.0 - quotient * new.0, old.1 - quotient * new.1));
    }
    (old.0 == 1).then_some(old.1)
}
