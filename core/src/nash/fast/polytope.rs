//! A walk over the vertices of x ≥ 0, Mx ≤ 1.
//!
//! Ties are broken as if the right-hand sides were 1 + ε, 1 + ε² and so on. That polytope has no
//! degenerate vertex, its bases are connected by pivots, and each true vertex is among their limits.

use std::cmp::Ordering;

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::Refusal;
use super::tableau::Tableau;

/// A bit for each strategy of the row player, then for each of the column player.
pub type Labels = u128;

pub const MAX_BASES: usize = 5_000_000;
const STEPS_PER_REPORT: usize = 4096;

#[derive(Clone)]
pub struct Polytope {
    tableau: Tableau,
    /// The label of each row's variable, and of each column's, which is 0.
    basic: Vec<usize>,
    tight: Vec<usize>,
    first_own: usize,
    first_reply: usize,
}

impl Polytope {
    /// `replies` has the opponent's payoffs, a row for each reply. Labels count from the other two.
    pub fn new(replies: &[Vec<BigInt>], first_own: usize, first_reply: usize) -> Self {
        let floor = replies.iter().flatten().min().cloned().unwrap_or_default() - 1;
        let row = |reply: &Vec<BigInt>| {
            reply.iter().map(|payoff| payoff - &floor).chain([1.into()]).collect()
        };
        Self {
            tableau: Tableau::new(replies.iter().map(row).collect()),
            basic: (first_reply..first_reply + replies.len()).collect(),
            tight: (first_own..first_own + replies[0].len()).collect(),
            first_own,
            first_reply,
        }
    }

    /// The labels of every vertex but the origin. No two vertices have the same.
    /// `report` is told now and then how many bases have been visited.
    pub fn vertices(&self, report: impl FnMut(usize)) -> Result<Vec<Labels>, Refusal> {
        let mut vertices = Vec::new();
        self.clone().walk(|vertex| vertices.push(vertex.labels()), report)?;
        vertices.sort_unstable();
        vertices.dedup();
        Ok(vertices)
    }

    /// The coordinates of the vertex with these labels. The simplex method gets there by minimising
    /// the sum of the labels' variables, which is 0 at that vertex alone.
    pub fn move_to(&mut self, target: Labels) -> Vec<BigInt> {
        let is_wanted = |label: usize| target >> label & 1 == 1;
        while self.labels() != target {
            let gain = |&column: &usize| {
                let rows = (0..self.basic.len()).filter(|&row| is_wanted(self.basic[row]));
                let fall: BigInt = rows.map(|row| self.tableau.get(row, column)).sum();
                if is_wanted(self.tight[column]) { fall - self.tableau.denominator() } else { fall }
            };
            let column = (0..self.tight.len()).max_by_key(gain).expect("there is a strategy");
            self.pivot(self.leaving(column), column);
        }
        self.point()
    }

    fn basis(&self) -> Labels {
        self.tight.iter().fold(0, |labels, label| labels | 1 << label)
    }

    fn labels(&self) -> Labels {
        let zeros =
            (0..self.basic.len()).filter(|&row| self.tableau.sign(row, self.tight.len()).is_eq());
        zeros.fold(self.basis(), |labels, row| labels | 1 << self.basic[row])
    }

    fn point(&self) -> Vec<BigInt> {
        let value = |own: usize| {
            let row = self.basic.iter().position(|&label| label == self.first_own + own);
            row.map_or(BigInt::ZERO, |row| self.tableau.get(row, self.tight.len()))
        };
        (0..self.tight.len()).map(value).collect()
    }

    /// Depth first, with one tableau: a pivot is undone by making it again.
    fn walk(
        mut self,
        mut visit: impl FnMut(&Self),
        mut report: impl FnMut(usize),
    ) -> Result<(), Refusal> {
        let mut seen = FxHashSet::from_iter([self.basis()]);
        let (mut path, mut column, mut steps) = (Vec::new(), 0, 0usize);
        while seen.len() <= MAX_BASES {
            steps += 1;
            if steps.is_multiple_of(STEPS_PER_REPORT) {
                report(seen.len());
            }
            if column == self.tight.len() {
                let Some((row, last)) = path.pop() else { return Ok(()) };
                self.pivot(row, last);
                column = last + 1;
                continue;
            }
            let row = self.leaving(column);
            if seen.insert(self.basis() ^ 1 << self.tight[column] ^ 1 << self.basic[row]) {
                self.pivot(row, column);
                visit(&self);
                path.push((row, std::mem::take(&mut column)));
            } else {
                column += 1;
            }
        }
        Err(Refusal::TooManyBases)
    }

    fn pivot(&mut self, row: usize, column: usize) {
        self.tableau.pivot(row, column);
        std::mem::swap(&mut self.basic[row], &mut self.tight[column]);
    }

    /// The row whose variable reaches 0 first as this column's grows.
    fn leaving(&self, column: usize) -> usize {
        let by_epsilon = |a: usize, b: usize, label: usize| {
            let slack = self.tight.iter().position(|&own| own == label);
            match slack {
                Some(slack) => self.tableau.compare_ratios([a, b], slack, column),
                None => (self.basic[a] == label).cmp(&(self.basic[b] == label)),
            }
        };
        let order = |&a: &usize, &b: &usize| {
            self.tableau.compare_ratios([a, b], self.tight.len(), column).then_with(|| {
                let slacks = self.first_reply..self.first_reply + self.basic.len();
                let mut orders = slacks.map(|label| by_epsilon(a, b, label));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            })
        };
        let falling = (0..self.basic.len()).filter(|&row| self.tableau.sign(row, column).is_gt());
        falling.min_by(order).expect("positive payoffs bound the polytope")
    }
}

/// A wrong tie-break loses a vertex only in rare games, so this compares the bases themselves.
#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn bases(polytope: Polytope) -> Vec<Labels> {
        let mut bases = Vec::new();
        polytope.walk(|vertex| bases.push(vertex.basis()), drop).unwrap();
        bases.into_iter().sorted().collect()
    }

    #[test]
    fn ties_are_broken_as_by_a_perturbed_right_hand_side() {
        for game in (0..3u32.pow(12)).step_by(1009) {
            let payoff =
                |at: u32| BigInt::from(if at == 0 { 1 } else { game / 3u32.pow(at) % 3 + 1 });
            let replies =
                (0..4).map(|row| (0..3).map(|at| payoff(3 * row + at)).collect_vec()).collect_vec();
            // With ε = 2^-16, and scaled by ε^-4.
            let row = |(reply, nth): (&Vec<BigInt>, u32)| {
                [&reply[..], &[(BigInt::from(1) << 64) + (1u64 << (48 - 16 * nth))]].concat()
            };
            let tied = Polytope::new(&replies, 4, 0);
            let tableau = Tableau::new(replies.iter().zip(0..).map(row).collect());
            assert_eq!(bases(tied.clone()), bases(Polytope { tableau, ..tied }), "{replies:?}");
        }
    }
}
