//! Dixon's p-adic lifting, which suits wide components.
//!
//! One factorization modulo a prime p gives x in base p, a digit at a time. A and b are written
//! in base p too, so the lifting works in machine words however long they are.

use rug::Integer;
use rug::ops::Pow;

use super::Unsolved;
use super::expansion::{self, Expansion};
use super::meter::{Meter, Metered, memory_cost};
use super::modular::{Factors, MAX_TERMS, Matrix, PRIME_BITS, product};
use super::radix::Radix;
use super::system::{System, bits};
use crate::exact::stop;

/// The work of lifting, known before it starts.
pub struct Costs {
    /// Enough digits to fix every entry of x.
    pub digits: u64,
    setup: u64,
    per_digit: u64,
    first_reading: u64,
}

impl Costs {
    /// `None` if a row is so long that its sums could overflow.
    pub fn new(system: &System) -> Option<Self> {
        let size = system.equations.len() as u64;
        let mut products = 0;
        for (row, equation) in system.equations.iter().enumerate() {
            let digits: u64 = equation.terms.iter().map(|term| length(&term.1)).sum();
            if digits.max(size) >= MAX_TERMS {
                return None;
            }
            products += 2 * digits + system.pattern.columns(row).len() as u64;
        }
        let (numerator, denominator) = system.cramer_bits();
        // Two fractions within these bounds differ modulo any number above twice their product.
        let digits = (numerator + denominator + 1).div_ceil(PRIME_BITS);
        Some(Self {
            digits,
            setup: Factors::cost(system) + splitting_cost(system),
            per_digit: (2 * size + products / 20).max(memory_cost(size + 4)),
            first_reading: expansion::estimate(digits, denominator),
        })
    }

    pub fn lifting(&self, digits: u64) -> u64 {
        self.setup.saturating_add(self.per_digit.saturating_mul(digits))
    }

    pub fn total(&self) -> u64 {
        self.lifting(self.digits).saturating_add(self.first_reading)
    }
}

pub struct Lifting {
    factors: Factors,
    /// The lowest digit of each coefficient.
    low: Matrix,
    rows: Vec<LiftedRow>,
    /// By row, what is carried into the next digit of b - A x. The lower digits are all 0.
    carries: Vec<i128>,
    per_digit: u64,
    pub expansion: Expansion,
}

/// The rest of an equation in base p.
struct LiftedRow {
    /// The coefficients' higher digits, each after its position and its column.
    high: Vec<(usize, usize, i64)>,
    constant: Vec<i64>,
}

impl Lifting {
    pub fn new(system: &System, costs: &Costs, meter: &mut Meter) -> Metered<Self> {
        let factors = Factors::new(system, meter)?;
        meter.spend(splitting_cost(system))?;
        let mut radix = Radix::new(factors.prime);
        let (mut low, mut rows) = (Matrix::new(), Vec::new());
        for equation in &system.equations {
            let mut high = Vec::new();
            low.push(equation.terms.iter().map(|(column, coefficient)| {
                let digits = radix.split(coefficient);
                high.extend((1..digits.len()).map(|shift| (shift, *column, digits[shift])));
                (*column, digits[0])
            }));
            rows.push(LiftedRow { high, constant: radix.split(&equation.constant) });
        }
        let (carries, expansion) = (vec![0; rows.len()], Expansion::new(radix));
        Ok(Self { factors, low, rows, carries, per_digit: costs.per_digit, expansion })
    }

    /// Goes on until x has this many digits. They are all paid for first.
    pub fn lift(&mut self, count: u64, meter: &mut Meter) -> Metered<()> {
        let (digits, prime) = (&mut self.expansion.digits, self.factors.prime);
        meter.spend(self.per_digit.saturating_mul(count.saturating_sub(digits.len() as u64)))?;
        let count = u32::try_from(count).map_err(|_| Unsolved::TooLarge)?;
        for position in digits.len()..count as usize {
            if stop::is_due() {
                return Err(Unsolved::Stopped);
            }
            for (row, carry) in self.rows.iter().zip(&mut self.carries) {
                *carry += i128::from(row.constant.get(position).copied().unwrap_or(0));
                for &(shift, column, digit) in row.high.iter().filter(|term| term.0 <= position) {
                    *carry -= product(digit, digits[position - shift][column]);
                }
            }
            let next = self.factors.solve(&self.carries);
            for (row, carry) in self.carries.iter_mut().enumerate() {
                let residual = *carry - self.low.dot(row, &next);
                *carry = residual / i128::from(prime);
                // This checks every digit against the equations themselves, not their factors.
                assert!(carry.wrapping_mul(prime.into()) == residual, "a lifted digit is wrong");
            }
            digits.push(next);
        }
        self.expansion.modulus = Integer::from(prime).pow(digits.len() as u32);
        Ok(())
    }
}

/// The most digits that an integer has in base p.
fn length(integer: &Integer) -> u64 {
    bits(integer).div_ceil(PRIME_BITS)
}

/// The work of writing A and b in base p, and of keeping them so.
fn splitting_cost(system: &System) -> u64 {
    let coefficients = system.equations.iter().flat_map(|row| &row.terms).map(|term| &term.1);
    let numbers = coefficients.chain(system.equations.iter().map(|row| &row.constant));
    numbers.map(length).map(|digits| 2 * Radix::cost(digits) + memory_cost(3 * digits)).sum()
}
