//! The exact chance, for any stakes and any rational skills.

mod enclosure;
mod walk;
mod wide;

use std::cmp::Ordering;

use enclosure::Enclosed;
use rug::{Float, Integer, Rational};
use walk::Walk;

use super::InvalidProbability;
use crate::exact::chain::{Chain, Row};
use crate::exact::rounding::Real;

/// Up to this size, working out a fraction is quicker than enclosing it.
const SMALL_FRACTION_BITS: u128 = 1024;

/// One game, with exact skills.
///
/// ```
/// use counterplay_core::exact::rounding::nearest_double;
/// use counterplay_core::ruin::oracle::Ruin;
///
/// let game = Ruin::new(2, 1, (1, 3).into(), (1, 2).into()).unwrap();
/// assert_eq!(game.fraction(1000).unwrap().to_string(), "3/7");
/// assert_eq!(nearest_double(&game.chance()), 3.0 / 7.0);
/// ```
#[derive(Clone, Debug)]
pub struct Ruin {
    n: u64,
    m: u64,
    /// Of this many rounds, the first player gains a sweet in `gain` and loses one in `loss`.
    rounds: Integer,
    gain: Integer,
    loss: Integer,
}

/// The fraction would be larger than the caller allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the fraction has up to {bits} bits")]
pub struct FractionTooLarge {
    pub bits: u128,
}

impl Ruin {
    pub fn new(n: u64, m: u64, p: Rational, q: Rational) -> Result<Self, InvalidProbability> {
        if !(0..=1).contains(&p) {
            return Err(InvalidProbability::P);
        }
        if !(0..=1).contains(&q) {
            return Err(InvalidProbability::Q);
        }
        let ((p, p_of), (q, q_of)) = (p.into_numer_denom(), q.into_numer_denom());
        let (both, rounds) = (Integer::from(&p * &q), Integer::from(&p_of * &q_of));
        Ok(Self { n, m, rounds, gain: p * q_of - &both, loss: q * p_of - both })
    }

    /// The game whose skills are the exact values of two doubles.
    pub fn from_doubles(n: u64, m: u64, p: f64, q: f64) -> Result<Self, InvalidProbability> {
        let p = Rational::from_f64(p).ok_or(InvalidProbability::P)?;
        let q = Rational::from_f64(q).ok_or(InvalidProbability::Q)?;
        Self::new(n, m, p, q)
    }

    /// The chance in a form that can be compared and rounded exactly, whatever its size.
    pub fn chance(&self) -> Chance {
        Chance(match self.classify() {
            Class::Plain(chance) => Form::Fraction(chance),
            Class::Biased(walk) if walk.fraction_fits(SMALL_FRACTION_BITS) => {
                Form::Fraction(walk.fraction())
            }
            Class::Biased(walk) => Form::Enclosed(Enclosed::new(walk)),
        })
    }

    /// The chance from the closed form, unless its denominator could pass `most_bits` bits.
    pub fn fraction(&self, most_bits: u32) -> Result<Rational, FractionTooLarge> {
        match self.classify() {
            Class::Plain(chance) => Ok(chance),
            Class::Biased(walk) if walk.fraction_fits(most_bits.into()) => Ok(walk.fraction()),
            Class::Biased(walk) => Err(FractionTooLarge { bits: walk.fraction_bits() }),
        }
    }

    /// The chance from the chain's equations, with no use of the closed form or its special
    /// cases. `None` if there are more than `most_sweets` sweets, each of which is a state.
    pub fn solve_chain(&self, most_sweets: usize) -> Option<Rational> {
        let all = usize::try_from(self.n.checked_add(self.m)?).ok()?;
        if all > most_sweets {
            return None;
        }
        if all == 0 {
            // Having all and having none are the same state here. It counts as ruin.
            return Some(Rational::new());
        }
        let [gain, loss] =
            [&self.gain, &self.loss].map(|count| Rational::from((count, &self.rounds)));
        let stay = 1u8 - Rational::from(&gain + &loss);
        let rows = (0..=all).map(|held| {
            if held == 0 || held == all {
                return Row { gain: u8::from(held == all).into(), steps: Vec::new() };
            }
            let steps =
                vec![(held - 1, loss.clone()), (held, stay.clone()), (held + 1, gain.clone())];
            Row { gain: Rational::new(), steps }
        });
        let mut chain =
            Chain::new(rows.collect()).expect("gain, loss and stay are chances that add up to 1");
        // The caller's limit is on the states, so the work has none.
        let mut work = u64::MAX;
        chain.value(self.n as usize, &mut work).ok()
    }

    fn classify(&self) -> Class {
        let Self { gain, loss, .. } = self;
        Class::Plain(match (self.n, self.m) {
            (0, _) => 0.into(),
            (_, 0) => 1.into(),
            _ if *gain == 0 => 0.into(),
            _ if *loss == 0 => 1.into(),
            (n, m) if gain == loss => (n, u128::from(n) + u128::from(m)).into(),
            (n, m) => return Class::Biased(Walk::new(n, m, gain, loss)),
        })
    }
}

enum Class {
    /// No power of K is needed.
    Plain(Rational),
    Biased(Walk),
}

/// The exact chance that the first player wins. Use it through [`Real`].
#[derive(Clone, Debug)]
pub struct Chance(Form);

#[derive(Clone, Debug)]
enum Form {
    Fraction(Rational),
    Enclosed(Enclosed),
}

impl Chance {
    /// A lower and an upper bound that agree to 90 bits, unless the chance is below 1e-300000000.
    pub fn close_bounds(&self) -> (Float, Float) {
        match &self.0 {
            Form::Fraction(fraction) => fraction.bounds(),
            Form::Enclosed(enclosed) => enclosed.close_bounds(),
        }
    }
}

impl Real for Chance {
    fn bounds(&self) -> (Float, Float) {
        match &self.0 {
            Form::Fraction(fraction) => fraction.bounds(),
            Form::Enclosed(enclosed) => enclosed.bounds(),
        }
    }

    fn compare(&self, threshold: &Rational) -> Ordering {
        match &self.0 {
            Form::Fraction(fraction) => fraction.compare(threshold),
            Form::Enclosed(enclosed) => enclosed.compare(threshold),
        }
    }
}
