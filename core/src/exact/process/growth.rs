//! The nodes whose values pass every bound.
//!
//! Give each node any potential, and count a row's gain with the change of potential that it brings. Say that
//! one side can keep play in a set that it never leaves, where no row loses and one that gains is always
//! within reach. Then its total grows without end, as does that of every node that it can lead there.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rug::Rational;

use super::solver::{Solver, Unsettled};
use crate::exact::chain::meter::Metered;

impl Solver<'_> {
    /// Marks the nodes that these potentials, or else none, show to be infinite. Tells whether there were any.
    pub fn mark_growth(&mut self, potentials: Option<&[Rational]>) -> Result<bool, Unsettled> {
        let mut signs = vec![Equal; self.leaks.len()];
        for (row, sign) in signs.iter_mut().enumerate() {
            *sign = match potentials {
                _ if self.leaks[row] || !self.is_live[row] => Equal,
                Some(all) => {
                    self.row_value(row, all, None)?.cmp(&all[self.links.owners[row] as usize])
                }
                None => self.process.gain(row).cmp0(),
            };
        }
        for side in [Greater, Less].into_iter().filter(|side| signs.contains(side)) {
            let core = self.core(side, &signs)?;
            if core.iter().any(Option::is_some) {
                let ways = self.attract(side, |_| true, |node, _| core[node].is_some());
                for (node, way) in ways.into_iter().enumerate() {
                    self.infinite[node] =
                        self.infinite[node].or(core[node].or(way).map(|row| (side, row)));
                }
                return self.drop_rows().map(|()| true);
            }
        }
        Ok(false)
    }

    /// The largest such set, with a row for each of its nodes.
    fn core(&mut self, side: Ordering, signs: &[Ordering]) -> Metered<Vec<Option<usize>>> {
        let mut is_out: Vec<bool> = self.infinite.iter().map(Option::is_some).collect();
        loop {
            self.pay_for_pass()?;
            let is_bad = |row: usize| self.leaks[row] || signs[row] == side.reverse();
            let escapes =
                self.attract(side.reverse(), |_| true, |node, row| is_out[node] || is_bad(row));
            let is_in = |node: usize| !is_out[node] && escapes[node].is_none();
            let stays = |row| {
                is_in(self.links.owners[row] as usize)
                    && !is_bad(row)
                    && self.process.steps(row).all(|(next, _)| is_in(next))
            };
            let ways = self.attract(side, stays, |_, row| signs[row] == side);
            if (0..ways.len()).all(|node| ways[node].is_some() || !is_in(node)) {
                return Ok(ways);
            }
            is_out = ways.iter().map(Option::is_none).collect();
        }
    }

    /// A finite node never takes a row that leads to an infinite one. A row that leads to both infinities has no value.
    fn drop_rows(&mut self) -> Result<(), Unsettled> {
        for row in 0..self.is_live.len() {
            let mut signs = self
                .process
                .steps(row)
                .filter_map(|(next, _)| self.infinite[next])
                .map(|(sign, _)| sign);
            let first = signs.next();
            if signs.any(|sign| Some(sign) != first) {
                return Err(Unsettled::NoProof);
            }
            self.is_live[row] =
                first.is_none() && self.infinite[self.links.owners[row] as usize].is_none();
        }
        Ok(())
    }
}
