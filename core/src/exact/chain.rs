//! Absorbing Markov chains, solved in rationals.

use std::collections::BTreeMap;

use rug::Rational;

/// A finite Markov chain on the states `0..states`.
#[derive(Clone, Debug)]
pub struct Chain {
    rows: Vec<Row>,
}

/// The chance of each next state. Only nonzero chances are kept.
type Row = BTreeMap<usize, Rational>;

/// A state's transitions are not a probability distribution over the chain's states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the transitions from state {state} are not a probability distribution")]
pub struct InvalidRow {
    pub state: usize,
}

impl Chain {
    /// Builds a chain from each state's `(next state, chance)` pairs. Repeated states add up.
    pub fn new<R>(transitions: impl IntoIterator<Item = R>) -> Result<Self, InvalidRow>
    where
        R: IntoIterator<Item = (usize, Rational)>,
    {
        let transitions: Vec<R> = transitions.into_iter().collect();
        let states = transitions.len();
        let mut rows = Vec::with_capacity(states);
        for (state, steps) in transitions.into_iter().enumerate() {
            let mut row = Row::new();
            for (next, chance) in steps {
                if next >= states || chance < 0 {
                    return Err(InvalidRow { state });
                }
                if chance != 0 {
                    *row.entry(next).or_default() += chance;
                }
            }
            if row.values().sum::<Rational>() != 1 {
                return Err(InvalidRow { state });
            }
            rows.push(row);
        }
        Ok(Self { rows })
    }

    /// From each state, the chance of ever reaching `target`.
    ///
    /// This is Gaussian elimination, which keeps a banded chain banded. States that can only
    /// return to themselves get 0, which picks the least solution where the equations have many.
    pub fn chances_of_reaching(&self, target: usize) -> Vec<Rational> {
        // Row i of `reduced` gives the chances of the first state past i that the walk visits.
        // The target is a column of its own, after all states.
        let arrived = self.rows.len();
        let mut reduced: Vec<Row> = Vec::with_capacity(arrived);
        for (state, row) in self.rows.iter().enumerate() {
            let mut row = if state == target {
                Row::from([(arrived, Rational::from(1))])
            } else {
                row.clone()
            };
            while let Some(entry) = row.first_entry().filter(|entry| *entry.key() < state) {
                let (earlier, chance) = entry.remove_entry();
                for (next, onward) in &reduced[earlier] {
                    *row.entry(*next).or_default() += Rational::from(&chance * onward);
                }
            }
            // If the walk returns for certain, the row is now empty and nothing is divided by 0.
            let leaves = 1u8 - row.remove(&state).unwrap_or_default();
            row.values_mut().for_each(|chance| *chance /= &leaves);
            reduced.push(row);
        }

        let mut chances = vec![Rational::new(); arrived];
        chances.push(Rational::from(1));
        for (state, row) in reduced.iter().enumerate().rev() {
            chances[state] =
                row.iter().map(|(next, chance)| Rational::from(chance * &chances[*next])).sum();
        }
        chances.pop();
        chances
    }
}
