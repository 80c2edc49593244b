//! Numbers that are too long to keep, where only the answer's residue is asked for.
//!
//! Such a number is a fraction whose denominator has an inverse, and only the residues of its two terms are known. It
//! can be added, multiplied and divided. Any other question about it is undecided, and goes to the fractions.

use rug::integer::IsPrime;
use rug::{Integer, Rational};

use super::Operator::{self, Add, Divide, Multiply, Subtract};
use super::{Arithmetic, Evaluated, Stop, Value};

/// Factorials are kept up to this one.
const MAX_TABLE: u64 = 20_000_000;

/// The two terms are kept apart, so that no division needs an inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Residue {
    pub above: u64,
    pub below: u64,
}

impl Residue {
    #[inline]
    pub fn whole(above: u64) -> Self {
        Self { above, below: 1 }
    }

    /// A fraction that is congruent to the number.
    pub fn congruent(self) -> Rational {
        (self.above, self.below).into()
    }
}

pub struct Modulus {
    pub size: u64,
    is_prime: bool,
    factorials: Vec<u64>,
}

impl Modulus {
    /// The size must be below 2^63.
    pub fn new(size: u64) -> Self {
        Self {
            size,
            is_prime: Integer::from(size).is_probably_prime(30) != IsPrime::No,
            factorials: vec![1],
        }
    }

    #[inline]
    fn times(&self, a: u64, b: u64) -> u64 {
        match a.checked_mul(b) {
            Some(small) if small < self.size => small,
            Some(product) => product % self.size,
            None => (u128::from(a) * u128::from(b) % u128::from(self.size)) as u64,
        }
    }

    fn has_inverse(&self, number: u64) -> bool {
        if self.is_prime { number != 0 } else { Integer::from(number).gcd(&self.size.into()) == 1 }
    }

    /// `None` unless it is a rational whose denominator has an inverse.
    #[inline(always)]
    pub fn of(&self, value: &Value) -> Option<Residue> {
        match *value {
            Value::Residue(residue) => Some(residue),
            Value::Int(whole) if (whole as u64) < self.size => Some(Residue::whole(whole as u64)),
            Value::Int(whole) => Some(Residue::whole(whole.rem_euclid(self.size as i64) as u64)),
            Value::Exact(ref number) => self.of_fraction(number),
            _ => None,
        }
    }

    fn of_fraction(&self, number: &Rational) -> Option<Residue> {
        let [above, below] = [number.numer(), number.denom()].map(|term| match term.to_u64() {
            Some(small) => small % self.size,
            None => term.clone().modulo(&self.size.into()).to_u64_wrapping(),
        });
        self.has_inverse(below).then_some(Residue { above, below })
    }

    /// The result, if an operand is a residue already and the operation can be made on those.
    #[inline(always)]
    pub fn on_values(&self, operator: Operator, a: &Value, b: &Value) -> Option<Residue> {
        (matches!(a, Value::Residue(_)) || matches!(b, Value::Residue(_))).then_some(())?;
        self.apply(operator, self.of(a)?, self.of(b)?)
    }

    #[inline(always)]
    fn apply(&self, operator: Operator, a: Residue, b: Residue) -> Option<Residue> {
        let (above, below) = match operator {
            Add | Subtract => {
                let (first, second, below) = match a.below == b.below {
                    true => (a.above, b.above, a.below),
                    false => (
                        self.times(a.above, b.below),
                        self.times(b.above, a.below),
                        self.times(a.below, b.below),
                    ),
                };
                let sum = first + if operator == Add { second } else { self.size - second };
                (sum.min(sum.wrapping_sub(self.size)), below)
            }
            Multiply => (self.times(a.above, b.above), self.times(a.below, b.below)),
            Divide if self.has_inverse(b.above) => {
                (self.times(a.above, b.below), self.times(a.below, b.above))
            }
            _ => return None,
        };
        Some(Residue { above, below })
    }

    fn product(&self, factors: impl Iterator<Item = u64>) -> u64 {
        factors.fold(1, |product, factor| self.times(product, factor))
    }
}

impl Arithmetic {
    fn modulus(&self) -> Evaluated<&Modulus> {
        self.modulus.as_deref().ok_or(Stop::Undecided)
    }

    #[inline]
    pub(super) fn on_residues(&self, operator: Operator, a: &Value, b: &Value) -> Evaluated {
        let modulus = self.modulus()?;
        let result =
            modulus.of(a).zip(modulus.of(b)).and_then(|(a, b)| modulus.apply(operator, a, b));
        result.map(Value::Residue).ok_or(Stop::Undecided)
    }

    /// Whether the residues of two numbers show that they differ.
    pub(super) fn differ_in_residues(&self, a: &Value, b: &Value) -> bool {
        matches!(self.on_residues(Subtract, a, b), Ok(Value::Residue(Residue { above: 1.., .. })))
    }

    pub(super) fn residue_of_power(
        &mut self,
        base: &Value,
        bits: u32,
        has_bit: impl Fn(u32) -> bool,
    ) -> Evaluated {
        self.spend(1 + u64::from(bits))?;
        let modulus = self.modulus()?;
        let base = modulus.of(base).ok_or(Stop::Undecided)?;
        let [above, below] = [base.above, base.below].map(|term| {
            (0..bits).rev().fold(1, |power, bit| {
                modulus.times(modulus.times(power, power), if has_bit(bit) { term } else { 1 })
            })
        });
        Ok(Value::Residue(Residue { above, below }))
    }

    pub(super) fn residue_of_factorial(&mut self, n: u64) -> Evaluated<u64> {
        let Modulus { size, factorials, .. } = self.modulus()?;
        let (known, kept) = (factorials.len() as u64, n.min(MAX_TABLE));
        if n >= *size {
            return Ok(0);
        }
        self.spend((kept + 1).saturating_sub(known) * 2 + (n - kept) / 2)?;
        let modulus = self.modulus.as_deref_mut().ok_or(Stop::Undecided)?;
        for next in known..=kept {
            modulus.factorials.push(modulus.times(modulus.factorials[next as usize - 1], next));
        }
        Ok(modulus.times(modulus.factorials[kept as usize], modulus.product(kept + 1..=n)))
    }

    /// For 0 <= k <= n. By Lucas's theorem, modulo a prime it is the product of the coefficients of their digits.
    pub(super) fn residue_of_binomial(&mut self, mut n: u64, mut k: u64) -> Evaluated {
        let &Modulus { size, is_prime, .. } = self.modulus()?;
        let (base, mut all) = (if is_prime { size } else { u64::MAX }, Residue::whole(1));
        while k > 0 {
            let (top, bottom) = (n % base, k % base);
            let Some(rest) = top.checked_sub(bottom) else {
                return Ok(Value::Residue(Residue::whole(0)));
            };
            let few = bottom.min(rest);
            let (above, other) = if top <= MAX_TABLE && top < size {
                (self.residue_of_factorial(top)?, self.residue_of_factorial(top - few)?)
            } else {
                self.spend(few / 2)?;
                (self.modulus()?.product((0..few).map(|nth| top - nth)), 1)
            };
            let below = self.residue_of_factorial(few)?;
            let modulus = self.modulus()?;
            all = Residue {
                above: modulus.times(all.above, above),
                below: modulus.product([all.below, below, other].into_iter()),
            };
            (n, k) = (n / base, k / base);
        }
        self.spend(4)?;
        self.modulus()?.has_inverse(all.below).then_some(Value::Residue(all)).ok_or(Stop::Undecided)
    }
}
