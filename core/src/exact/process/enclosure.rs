//! Upper bounds in doubles, where fractions would be too long. Those of the mirror's nodes are lower bounds.
//!
//! If working the equations out lowers every entry of a vector, then it lowers that vector plus any constant by
//! as much. So from any start, the rounds come to lie below the vector and stay there. Iteration only
//! finds such a vector. The proof is one last round, with every rounding counted against it.

use std::cmp::Ordering::Greater;

use super::{Best, Process};
use crate::exact::chain::Unsolved;
use crate::exact::chain::meter::Meter;
use crate::exact::double_interval::DoubleInterval;

/// The most rounds, beside so many for each node. A process that needs more is left to the exact solver.
const ROUNDS: usize = 400;
const ROUNDS_A_NODE: usize = 2;
const MAX_ROUNDS: usize = 20_000;
const PATIENT_ROUNDS: usize = 1 << 22;
/// In a line of states, all steps but those around the start go to nodes whose numbers are so near.
const NEAR: usize = 8;
/// The pace of the iteration is measured over so many rounds.
const STRETCH: usize = 128;
/// A change of up to so many times the rounding is taken for its noise.
const SWING: f64 = 32.0;
/// A unit of work pays for so many rows and steps.
const TERMS_A_UNIT: usize = 16;

impl Process<DoubleInterval> {
    /// An upper bound on each node, from the upper end of each gain. `None` if there is no such vector, as
    /// where play can go on for ever at no cost, or if the factors of a row add up to more than 1. Factors
    /// that doubles cannot tell from that pass, as a process has no value if they do.
    /// `is_patient` allows many more rounds, for a process that nothing else can solve.
    pub fn by_enclosure(
        &self,
        is_patient: bool,
        work: &mut u64,
    ) -> Result<Option<Vec<Best<f64>>>, Unsolved> {
        let is_too_large = |row| {
            self.steps(row).fold(0.0, |sum: f64, (_, factor)| (sum + factor.low).next_down()) > 1.0
        };
        if (0..self.rows.len()).any(is_too_large) {
            return Ok(None);
        }
        // A change takes many rounds to cross a line of states, which fractions solve sooner.
        let far = |node: usize| {
            self.steps(node).filter(move |(next, _)| next.abs_diff(node) > NEAR).count()
        };
        let is_line = !self.has_choices() && (0..self.len()).map(far).sum::<usize>() <= 2 * NEAR;
        let most = match is_patient {
            true => PATIENT_ROUNDS,
            false => MAX_ROUNDS.min(ROUNDS + if is_line { 0 } else { ROUNDS_A_NODE * self.len() }),
        };
        let (mut bounds, mut earlier) = (vec![0.0; self.len()], f64::INFINITY);
        // Rounding can make the last bits swing for ever. From then on a bound only rises, which must end.
        let mut only_rises = false;
        for round in 1..=most {
            Meter::new(work).spend((1 + self.size() / TERMS_A_UNIT) as u64)?;
            let (mut change, mut rounding, mut is_steady) = (0.0, 0.0, true);
            for node in 0..self.len() {
                let (bound, error, _) = self.bound(node, &bounds);
                let new =
                    if only_rises && bound < bounds[node] { bounds[node] } else { bound + error };
                let moved = (new - std::mem::replace(&mut bounds[node], new)).abs();
                (change, rounding, is_steady) =
                    (change + moved, rounding + error, is_steady & (moved <= error));
            }
            if is_steady && let Some(proved) = self.proved(&bounds) {
                return Ok(Some(proved));
            }
            if round % STRETCH == 0 {
                only_rises |= change <= SWING * rounding;
                // At this pace the change must fall by 2^20 at least in the rounds that are left.
                let halvings = (std::mem::replace(&mut earlier, change) / change).log2()
                    * ((most - round) / STRETCH) as f64;
                if !change.is_finite()
                    || (!only_rises
                        && round > 2 * STRETCH + self.len().min(most / 4)
                        && halvings < 20.0)
                {
                    break;
                }
            }
        }
        Ok(None)
    }

    fn proved(&self, bounds: &[f64]) -> Option<Vec<Best<f64>>> {
        let lowered = |node| {
            let (bound, _, row) = self.bound(node, bounds);
            (bound < bounds[node] && bounds[node].is_finite())
                .then_some(Best { value: Ok(bounds[node]), row })
        };
        (0..self.len()).map(lowered).collect()
    }

    /// An upper bound on a node's equation, the part of it that is for rounding, and the row that gives it. A
    /// sum of n products is off by less than n + 1 half-ulps of the sum of their sizes, and what underflows.
    #[inline]
    fn bound(&self, node: usize, bounds: &[f64]) -> (f64, f64, usize) {
        let is_max = self.side(node) == Greater;
        let mut best = (if is_max { f64::NEG_INFINITY } else { f64::INFINITY }, 0.0, 0);
        for (nth, row) in self.rows(node).enumerate() {
            let (mut sum, steps) = (self.gain(row).high, self.steps(row));
            let (mut size, roundings) = (sum.abs(), (steps.len() + 3) as f64);
            for (next, factor) in steps {
                let term = bounds[next] * if bounds[next] < 0.0 { factor.low } else { factor.high };
                (sum, size) = (sum + term, size + term.abs());
            }
            let error = size * roundings * (f64::EPSILON / 2.0) + f64::MIN_POSITIVE;
            // A row that has overflowed has no bound.
            let bound = if size.is_finite() { sum + error } else { f64::INFINITY };
            if (bound > best.0) == is_max {
                best = (bound, error, nth);
            }
        }
        best
    }
}
