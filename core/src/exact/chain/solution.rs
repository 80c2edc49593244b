//! The choice of a method for one component, and the reading of its values.

use rug::{Integer, Rational};

use super::bareiss;
use super::dixon::{Costs, Lifting};
use super::expansion::Expansion;
use super::meter::{Meter, Metered, words};
use super::system::{Fractions, System};

/// The values are often far shorter than their bound: a walk that is sure to end does so with
/// chance 1. They are guessed from this many digits, while that is a small part of the full cost.
const GUESS_DIGITS: [u64; 4] = [2, 8, 32, 128];
const GUESS_SHARE: u64 = 16;

/// The values of a component's states.
#[derive(Debug)]
pub struct Solution {
    ranks: Vec<usize>,
    /// The values are x divided by this.
    scale: Integer,
    x: Vector,
}

#[derive(Debug)]
enum Vector {
    /// All of x is known.
    Fractions(Fractions),
    /// x was lifted past Cramer's bounds. `denominator` is the least common one of the entries read
    /// so far. It divides the determinant, so an entry times it is within those bounds too.
    Lifted { expansion: Expansion, numerator_bits: u64, denominator: Integer },
}

impl Solution {
    pub fn new(system: System, meter: &mut Meter) -> Metered<Self> {
        let x = solve(&system, meter)?;
        Ok(Self { ranks: system.pattern.ranks, scale: system.scale, x })
    }

    /// The value of the component's member at `place`, in lowest terms.
    pub fn value(&mut self, place: usize, meter: &mut Meter) -> Metered<Rational> {
        let entry = self.ranks[place];
        let (numerator, denominator) = match &mut self.x {
            Vector::Fractions(x) => (x.numerators[entry].clone(), &x.denominator),
            Vector::Lifted { expansion, numerator_bits, denominator } => {
                (expansion.reconstruct(entry, denominator, *numerator_bits, meter)?, &*denominator)
            }
        };
        meter.product(denominator, &self.scale)?;
        let denominator = Integer::from(denominator * &self.scale);
        meter.gcd(&numerator, &denominator)?;
        meter.hold(4 + words(&numerator) + words(&denominator))?;
        Ok(Rational::from((numerator, denominator)))
    }
}

fn solve(system: &System, meter: &mut Meter) -> Metered<Vector> {
    if !system.pattern.is_dense()
        && let Some(costs) = Costs::new(system)
        && let Some(x) = lift(system, &costs, meter)?
    {
        return Ok(x);
    }
    bareiss::solve(system, meter).map(Vector::Fractions)
}

/// Returns `None` if no guess is right and elimination looks cheaper than lifting all the way.
fn lift(system: &System, costs: &Costs, meter: &mut Meter) -> Metered<Option<Vector>> {
    let elimination = bareiss::estimate(system);
    let lifting_wins = costs.total() < elimination;
    let is_cheap = |&digits: &u64| {
        // If lifting wins, the factors are needed anyway.
        if lifting_wins {
            digits <= costs.digits / GUESS_SHARE
        } else {
            costs.lifting(digits) <= elimination / GUESS_SHARE
        }
    };
    if !lifting_wins && !is_cheap(&GUESS_DIGITS[0]) {
        return Ok(None);
    }
    let mut lifting = Lifting::new(system, costs, meter)?;
    for digits in GUESS_DIGITS.into_iter().take_while(is_cheap) {
        lifting.lift(digits, meter)?;
        if let Some(x) = lifting.expansion.guess(system, meter)? {
            return Ok(Some(Vector::Fractions(x)));
        }
    }
    if !lifting_wins {
        return Ok(None);
    }
    lifting.lift(costs.digits, meter)?;
    let (expansion, numerator_bits) = (lifting.expansion, system.cramer_bits().0);
    Ok(Some(Vector::Lifted { expansion, numerator_bits, denominator: Integer::from(1) }))
}
