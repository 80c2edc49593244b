//! The proof that a solution v of the equations is the limit of the rounds from 0. Equations may have many solutions.
//!
//! Take a vector u, at least v and at least 0, that no round raises. The rounds from 0 stay below those from u,
//! which fall to some solution w. Where w - v is largest, if that is above 0, there is a trap: a set of nodes
//! in which the larger side can keep play for ever, while both take only rows that are best under v. So the rounds
//! come to lie below v if u equals v somewhere in every trap. With no trap, v plus a constant will do for u.
//! The other bound is the same with the sides changed.

use std::cmp::Ordering::{self, Greater, Less};

use rug::Rational;

use super::Process;
use super::solver::{Solver, Unsettled};
use super::strategy::FixedPoint;

impl Solver<'_> {
    /// Tells whether the values are proved. The strategy then becomes one that gets them, where a tie could lead in a circle.
    pub fn prove(&mut self, fixed: &mut FixedPoint) -> Result<bool, Unsettled> {
        for side in [Greater, Less] {
            self.pay_for_pass()?;
            let escapes = |this: &Self, is_safe: &dyn Fn(usize) -> bool| {
                this.attract(
                    side.reverse(),
                    |row| fixed.is_tight[row],
                    |node, row| this.leaks[row] || is_safe(node),
                )
            };
            let is_whole = |this: &Self, ways: &[Option<usize>]| {
                ways.iter()
                    .zip(&this.infinite)
                    .all(|(way, infinite)| way.is_some() || infinite.is_some())
            };
            let mut ways = escapes(self, &|_| false);
            if !is_whole(self, &ways) {
                let Some(is_safe) = self.unraised(side, &fixed.values)? else { return Ok(false) };
                let others = escapes(self, &|node| is_safe[node]);
                ways.iter_mut().zip(others).for_each(|(way, other)| *way = way.or(other));
            }
            if !is_whole(self, &ways) {
                return Ok(false);
            }
            for (node, way) in
                ways.into_iter().enumerate().filter(|(node, _)| self.process.side(*node) != side)
            {
                fixed.strategy[node] = way.unwrap_or(fixed.strategy[node]);
            }
        }
        Ok(true)
    }

    /// Tells of each node whether u equals v there. That u solves the process in which `side` may also stop
    /// at any state, and then gets 0 or v.
    fn unraised(
        &mut self,
        side: Ordering,
        values: &[Rational],
    ) -> Result<Option<Vec<bool>>, Unsettled> {
        // A node that falls without end also starts from 0, and a side that can wait keeps what it got from that.
        let sign = |node: usize| self.infinite[node].map(|(sign, _)| sign);
        let is_short = |node: usize| {
            sign(node).map_or(
                self.process.is_state(node) && values[node].cmp0() == side.reverse(),
                |sign| sign != side,
            )
        };
        if !(0..values.len()).any(is_short) {
            return Ok(Some(vec![true; values.len()]));
        }
        let mut stopping = Process::default();
        for (node, value) in values.iter().enumerate() {
            let is_bounded = |&row: &usize| {
                sign(node) != Some(side)
                    && self.process.steps(row).all(|(next, _)| sign(next) != Some(side))
            };
            for row in self.process.rows(node).filter(is_bounded) {
                self.process
                    .steps(row)
                    .for_each(|(next, factor)| stopping.step(2 * next + 1, factor.clone()));
                stopping.end_row(self.process.gain(row).clone());
            }
            if sign(node) == Some(side) {
                stopping.end_row(Rational::new());
            }
            stopping.end_node(self.process.side(node), false);
            stopping.end_row(if is_short(node) { Rational::new() } else { value.clone() });
            stopping.step(2 * node, 1.into());
            stopping.end_row(Rational::new());
            stopping.end_node(side, true);
        }
        let mut solver = Solver::new(stopping, self.work)?;
        let fixed = solver.guess().and_then(|strategy| solver.improve(strategy, None))?;
        Ok(fixed.map(|fixed| {
            (0..values.len()).map(|node| fixed.values[2 * node + 1] == values[node]).collect()
        }))
    }
}
