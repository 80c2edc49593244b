//! Strategy iteration: a guess in doubles, and then switches to better rows in rationals.

use std::cmp::Ordering::{self, Greater, Less};
use std::convert::Infallible;
use std::hash::BuildHasher;

use rug::Rational;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::solver::Solver;
use crate::exact::chain::meter::Metered;
use crate::exact::chain::{Chain, Row, Unsolved};

/// A guess takes rounds until none has changed a choice for half of them, within these limits.
const GUESS_ROUNDS: [usize; 2] = [24, 2000];
/// A guess keeps its row unless another is better by this part, so a tie stays with the row that made progress.
const GUESS_MARGIN: f64 = 1e-13;
/// Both sides switch at once so many times, which is quicker but may go in circles.
const JOINT_SWITCHES: usize = 8;

/// A row for each node.
pub type Strategy = Vec<usize>;

/// Values that solve every equation of the finite nodes.
pub struct FixedPoint {
    pub values: Vec<Rational>,
    pub strategy: Strategy,
    /// Whether each row has the value of its node.
    pub is_tight: Vec<bool>,
}

impl Solver<'_> {
    pub fn guess(&mut self) -> Metered<Strategy> {
        let Ok(rough) = self.process.convert(
            false,
            |gain, _| Ok::<_, Infallible>(gain.to_f64()),
            |factor| Ok((factor.to_f64(), false)),
        );
        let first = |node| self.live_rows(node).next().unwrap_or(rough.rows(node).start);
        let mut strategy: Strategy = (0..rough.len()).map(first).collect();
        let (mut values, mut last_switch) = (vec![0.0; rough.len()], 0);
        for round in 0..GUESS_ROUNDS[1] {
            if round > GUESS_ROUNDS[0] + 2 * last_switch {
                break;
            }
            self.meter().spend(1 + rough.size() as u64 / 8)?;
            for node in (0..rough.len()).filter(|&node| self.infinite[node].is_none()) {
                let value = |row| {
                    rough
                        .steps(row)
                        .fold(*rough.gain(row), |sum, (next, factor)| sum + factor * values[next])
                };
                let (sign, mut best) = (f64::from(rough.side(node) as i8), value(strategy[node]));
                for (row, own) in self.live_rows(node).map(|row| (row, value(row))) {
                    if (own - best) * sign > GUESS_MARGIN * best.abs() {
                        (strategy[node], best, last_switch) = (row, own, round);
                    }
                }
                values[node] = best;
            }
        }
        Ok(strategy)
    }

    /// Switches rows until none is better. With a discount that always ends, by Hoffman and Karp's order: one
    /// side switches only when the other has its best answer. Without one it may give up.
    pub fn improve(
        &mut self,
        mut strategy: Strategy,
        discount: Option<&Rational>,
    ) -> Metered<Option<FixedPoint>> {
        let mut seen = FxHashSet::default();
        for round in 0.. {
            if round >= JOINT_SWITCHES && !seen.insert(FxBuildHasher.hash_one(&strategy)) {
                break;
            }
            let outcomes = self.evaluate(&strategy, discount)?;
            if outcomes.iter().any(Result::is_err) {
                if self.turn_to_ends(&mut strategy, &outcomes)? { continue } else { break }
            }
            let values: Vec<Rational> = outcomes.into_iter().flatten().collect();
            let (mut is_tight, mut switches) = (vec![false; self.leaks.len()], Vec::new());
            for node in 0..values.len() {
                let (side, mut best) = (self.process.side(node), None);
                for row in self.process.rows(node) {
                    is_tight[row] = row == strategy[node];
                    if self.is_live[row] && !is_tight[row] {
                        let value = self.row_value(row, &values, discount)?;
                        is_tight[row] = value == values[node];
                        if value.cmp(best.as_ref().map_or(&values[node], |(_, best)| best)) == side
                        {
                            best = Some((row, value));
                        }
                    }
                }
                switches.extend(best.map(|(row, _)| (node, row)));
            }
            if switches.is_empty() {
                return Ok(Some(FixedPoint { values, strategy, is_tight }));
            }
            let is_least = |&(node, _): &(usize, usize)| self.process.side(node) == Less;
            if round + 1 >= JOINT_SWITCHES && switches.iter().any(is_least) {
                switches.retain(is_least);
            }
            switches.into_iter().for_each(|(node, row)| strategy[node] = row);
        }
        Ok(None)
    }

    /// The value of each node under a strategy, or the sign of its infinity. A node that is known to be infinite gets 0.
    fn evaluate(
        &mut self,
        strategy: &[usize],
        discount: Option<&Rational>,
    ) -> Metered<Vec<Result<Rational, Ordering>>> {
        let row = |&row: &usize| {
            let step = |(next, factor): (usize, &Rational)| {
                (
                    next,
                    discount.map_or_else(|| factor.clone(), |discount| (factor * discount).into()),
                )
            };
            match self.is_live[row] {
                true => Row {
                    gain: self.process.gain(row).clone(),
                    steps: self.process.steps(row).map(step).collect(),
                },
                false => Row { gain: Rational::new(), steps: Vec::new() },
            }
        };
        let rows: Vec<Row> = strategy.iter().map(row).collect();
        self.meter().spend(rows.iter().map(|row| 10 + 10 * row.steps.len() as u64).sum())?;
        let mut chain = Chain::new(rows).expect("the factors have been checked");
        let value = |node| match chain.value(node, self.work) {
            Err(Unsolved::Infinite(sign)) => Ok(Err(sign)),
            outcome => outcome.map(Ok),
        };
        (0..strategy.len()).map(value).collect()
    }

    /// Where the strategy goes on for ever to a side's loss, has that side head for an end. Tells whether that changed it.
    fn turn_to_ends(
        &mut self,
        strategy: &mut [usize],
        outcomes: &[Result<Rational, Ordering>],
    ) -> Metered<bool> {
        let mut has_changed = false;
        for side in [Less, Greater] {
            self.pay_for_pass()?;
            let ways =
                self.attract(side, |_| true, |node, row| self.leaks[row] || outcomes[node].is_ok());
            for (node, way) in ways.into_iter().enumerate() {
                if let (Some(way), Err(sign)) = (way, &outcomes[node])
                    && *sign != side
                    && self.process.side(node) == side
                {
                    has_changed |= std::mem::replace(&mut strategy[node], way) != way;
                }
            }
        }
        Ok(has_changed)
    }
}
