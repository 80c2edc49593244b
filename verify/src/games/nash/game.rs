//! A game with rational payoffs, and its equilibria.

use counterplay_core::nash::fast::{self, MAX_PAYOFF_BITS, Progress, Refusal};
use counterplay_core::nash::oracle::{self, Strategy};
use itertools::Itertools;
use rug::Rational;

use crate::games::whole::{common_denominator, from_gmp, shares};

/// The row player's payoffs and the column player's, each as a list of rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub a: Vec<Vec<Rational>>,
    pub b: Vec<Vec<Rational>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Equilibrium {
    pub strategies: [Strategy; 2],
    pub payoffs: [Rational; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsolved {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the solver gave a pair that is not an equilibrium, so none of its answers is shown")]
    FailedCheck,
}

impl Game {
    /// `payoffs` are all of A and then all of B, row by row.
    pub fn from_rows(columns: usize, payoffs: Vec<Rational>) -> Self {
        let mut a = payoffs.chunks(columns).map(<[_]>::to_vec).collect_vec();
        Self { b: a.split_off(a.len() / 2), a }
    }

    /// Every extreme equilibrium in rising order, each checked against the definition.
    pub fn solve(&self) -> Result<Vec<Equilibrium>, Unsolved> {
        self.solve_with_progress(&mut |_| {})
    }

    pub fn solve_with_progress(
        &self,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Equilibrium>, Unsolved> {
        let whole = |matrix: &[Vec<Rational>]| {
            let scale = common_denominator(matrix.iter().flatten(), MAX_PAYOFF_BITS as u32);
            let scale = scale.ok_or(Refusal::PayoffsTooLong)?;
            let row = |row: &Vec<Rational>| {
                row.iter().map(|payoff| from_gmp(Rational::from(payoff * &scale).numer())).collect()
            };
            Ok::<Vec<_>, Refusal>(matrix.iter().map(row).collect())
        };
        let checked = |counts: [Vec<_>; 2]| {
            let strategies = counts.map(|counts| shares(&counts));
            let payoffs =
                oracle::payoffs(&self.a, &self.b, &strategies).ok_or(Unsolved::FailedCheck)?;
            Ok(Equilibrium { strategies, payoffs })
        };
        let found = fast::equilibria_with_progress(&whole(&self.a)?, &whole(&self.b)?, report)?;
        let mut all = found.into_iter().map(checked).collect::<Result<Vec<_>, Unsolved>>()?;
        all.sort();
        Ok(all)
    }
}
