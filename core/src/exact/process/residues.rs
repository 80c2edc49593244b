//! A process with no choices, solved modulo a number.

use std::cmp::Ordering::Equal;

use rug::{Integer, Rational};

use super::attractor::Backlinks;
use super::{Process, Unsettled};
use crate::exact::chain::meter::Meter;
use crate::exact::chain::modular::{Factors, MAX_TERMS, PRIME_BITS};
use crate::exact::chain::order::{Pattern, Steps};
use crate::exact::chain::system::{Equation, System};

impl Process<Rational> {
    /// The residue of each value, where factors may be negative, and each gain need only be congruent to the true one.
    /// `None` if some node cannot reach an end, or if a denominator or a pivot has no inverse. Otherwise the rounds
    /// have a limit, which is the one solution of the equations and has no factor of the modulus in its denominators.
    pub fn by_residues(
        mut self,
        modulus: u64,
        work: &mut u64,
    ) -> Result<Option<Vec<u64>>, Unsettled> {
        let meter = &mut Meter::new(work);
        meter.spend(30 * self.size() as u64)?;
        let leaks = self.leaks()?;
        let has_trap = Backlinks::of(&self)
            .attract(&self, Equal, |_| true, |_, row| leaks[row])
            .contains(&None);
        if has_trap
            || self.has_choices()
            || modulus >> PRIME_BITS > 0
            || self.len() as u64 >= MAX_TERMS
        {
            return Ok(None);
        }
        let steps: Vec<Steps> = (0..self.len()).map(|row| self.steps(row).collect()).collect();
        let Some(system) = self.reduced(Pattern::new(&steps, meter)?, &modulus.into()) else {
            return Ok(None);
        };
        meter.spend(Factors::cost(&system))?;
        let constants: Vec<i128> =
            system.equations.iter().map(|own| own.constant.to_i128_wrapping()).collect();
        let solved =
            Factors::modulo(&modulus.into(), &system).map(|factors| factors.solve(&constants));
        Ok(solved.map(|x| {
            system
                .pattern
                .ranks
                .iter()
                .map(|&rank| x[rank].rem_euclid(modulus as i64) as u64)
                .collect()
        }))
    }

    fn reduced(&self, pattern: Pattern, modulus: &Integer) -> Option<System> {
        let residue = |number: &Rational| {
            Some(number.denom().clone().invert(modulus).ok()? * number.numer() % modulus)
        };
        let mut equations = vec![Equation::default(); self.len()];
        for (node, &rank) in pattern.ranks.iter().enumerate() {
            let mut terms = vec![(rank, Integer::from(1))];
            for (next, factor) in self.steps(node) {
                match next == node {
                    true => terms[0].1 -= residue(factor)?,
                    false => terms.push((pattern.ranks[next], -residue(factor)?)),
                }
            }
            equations[rank] = Equation { terms, constant: residue(self.gain(node))? };
        }
        Some(System { equations, scale: 1.into(), pattern })
    }
}
