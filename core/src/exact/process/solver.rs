//! The exact solver. It finds strategies in any way that it can, and gives their values only with a proof.

use std::cmp::Ordering;

use rug::Rational;

use super::attractor::Backlinks;
use super::{Best, Process};
use crate::exact::chain::Unsolved;
use crate::exact::chain::meter::{Meter, Metered};

/// The discounts that are tried are 1 - 2^-bits.
const DISCOUNT_BITS: [u32; 4] = [16, 64, 256, 1024];

/// Why a process was given no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsettled {
    #[error("the factors of node {0} add up to more than 1")]
    Factors(usize),
    /// Play can go on for ever through gains of both signs, so that the limit may not exist, or may be
    /// one that only a player who knows the last round can get.
    #[error("no strategies were proved to give the limit")]
    NoProof,
    #[error(transparent)]
    Unsolved(#[from] Unsolved),
}

pub(super) struct Solver<'a> {
    pub process: Process<Rational>,
    pub links: Backlinks,
    pub leaks: Vec<bool>,
    /// The nodes that are known to be infinite, each with its sign and a best row.
    pub infinite: Vec<Option<(Ordering, usize)>>,
    /// Whether a row belongs to a finite node, and steps only to such.
    pub is_live: Vec<bool>,
    pub work: &'a mut u64,
}

impl Process<Rational> {
    /// Solves a process with no negative factor. What that takes is taken off `work`, as by a chain.
    ///
    /// Strategies from doubles nearly always need little more. Where they lead to no proof, those for a discount
    /// near 1 are tried, which always exist, and which also show where play gains for ever.
    pub fn by_strategies(self, work: &mut u64) -> Result<Vec<Best<Rational>>, Unsettled> {
        let mut solver = Solver::new(self, work)?;
        let (mut discounts, mut next) = (&DISCOUNT_BITS[..], None);
        loop {
            while solver.mark_growth(None)? {}
            let mut strategy = next.take().map_or_else(|| solver.guess(), Ok)?;
            if let Some(mut fixed) = solver.improve(strategy.clone(), None)?
                && solver.prove(&mut fixed)?
            {
                let best = |(node, (value, row)): (usize, (Rational, usize))| {
                    let (value, row) = solver.infinite[node]
                        .map_or((Ok(value), row), |(sign, row)| (Err(sign), row));
                    Best { value, row: row - solver.process.rows(node).start }
                };
                return Ok(fixed
                    .values
                    .into_iter()
                    .zip(fixed.strategy)
                    .enumerate()
                    .map(best)
                    .collect());
            }
            let bits = *discounts.first().ok_or(Unsettled::NoProof)?;
            let discount = 1 - (Rational::from(1) >> bits);
            let fixed = solver.improve(strategy, Some(&discount))?.ok_or(Unsettled::NoProof)?;
            strategy = fixed.strategy;
            if !solver.mark_growth(Some(&fixed.values))? {
                (discounts, next) = (&discounts[1..], Some(strategy));
            }
        }
    }
}

impl<'a> Solver<'a> {
    pub fn new(mut process: Process<Rational>, work: &'a mut u64) -> Result<Self, Unsettled> {
        // This pays for the memory of the process too.
        Meter::new(work).spend(30 * process.size() as u64)?;
        let (leaks, links) = (process.leaks()?, Backlinks::of(&process));
        Ok(Self {
            infinite: vec![None; process.len()],
            is_live: vec![true; leaks.len()],
            process,
            links,
            leaks,
            work,
        })
    }

    pub fn meter(&mut self) -> Meter<'_> {
        Meter::new(self.work)
    }

    /// Pays for one pass over the process with no fractions.
    pub fn pay_for_pass(&mut self) -> Metered<()> {
        Meter::new(self.work).spend(4 + self.process.size() as u64 / 4)
    }

    pub fn live_rows(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.process.rows(node).filter(|&row| self.is_live[row])
    }

    /// As [`Backlinks::attract`], among the live rows.
    pub fn attract(
        &self,
        side: Ordering,
        is_allowed: impl Fn(usize) -> bool,
        is_goal: impl Fn(usize, usize) -> bool,
    ) -> Vec<Option<usize>> {
        self.links.attract(&self.process, side, |row| self.is_live[row] && is_allowed(row), is_goal)
    }

    /// A row's gain, plus its steps' part of these values times the discount.
    pub fn row_value(
        &mut self,
        row: usize,
        values: &[Rational],
        discount: Option<&Rational>,
    ) -> Metered<Rational> {
        let (mut sum, mut meter) = (Rational::new(), Meter::new(self.work));
        for (next, factor) in self.process.steps(row) {
            meter.fractions(factor, &values[next])?;
            let term = Rational::from(factor * &values[next]);
            meter.sum(&sum, &term)?;
            sum += term;
        }
        discount.into_iter().for_each(|discount| sum *= discount);
        meter.sum(&sum, self.process.gain(row))?;
        Ok(sum + self.process.gain(row))
    }
}
