//! The order in which a component's states are eliminated, and the entries that this fills in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rug::Rational;
use rustc_hash::FxHashSet;

use super::meter::{Meter, Metered};

/// Up to this many states, finding an order costs more than it saves.
const MAX_DENSE_STATES: usize = 6;

/// One state's steps within its component, whose states are numbered from 0.
pub type Steps<'a> = Vec<(usize, &'a Rational)>;

/// Where the LU factors can have entries other than 0. Rows and columns are numbered by rank.
pub struct Pattern {
    /// For each state, how many are eliminated before it.
    pub ranks: Vec<usize>,
    /// The columns of each row, ascending, with the diagonal among them.
    columns: Vec<Vec<usize>>,
    /// For each row, how many of its columns come before the diagonal.
    diagonals: Vec<usize>,
}

impl Pattern {
    pub fn new(steps: &[Steps], meter: &mut Meter) -> Metered<Self> {
        let size = steps.len();
        if size > MAX_DENSE_STATES {
            return Self::markowitz(steps, meter);
        }
        let all: Vec<usize> = (0..size).collect();
        Ok(Self { columns: vec![all.clone(); size], diagonals: all.clone(), ranks: all })
    }

    /// Eliminating a state joins each of its predecessors to each of its successors. Markowitz's
    /// rule takes the state with the fewest such pairs. A tie goes to the state touched last, so
    /// a line of states is eliminated from one end, where Bareiss's method is at its cheapest.
    fn markowitz(steps: &[Steps], meter: &mut Meter) -> Metered<Self> {
        let size = steps.len();
        let mut graph = Graph::new(steps);
        let mut queue: BinaryHeap<_> =
            (0..size).map(|state| (Reverse(graph.pairs(state)), 0, state)).collect();
        let mut ranks = vec![usize::MAX; size];
        let mut columns = vec![Vec::new(); size];
        let mut rank = 0;
        while let Some((Reverse(pairs), _, state)) = queue.pop() {
            if ranks[state] != usize::MAX || pairs != graph.pairs(state) {
                continue;
            }
            ranks[state] = rank;
            rank += 1;
            let [before, after] = graph.eliminate(state, meter)?;
            before.iter().for_each(|&row| columns[row].push(state));
            columns[state].push(state);
            columns[state].extend(&after);
            let touched = before.iter().filter(|&other| after.binary_search(other).is_err());
            let touched = touched.chain(&after);
            queue.extend(touched.map(|&other| (Reverse(graph.pairs(other)), rank, other)));
        }
        let mut ranked = vec![Vec::new(); size];
        for (state, row) in columns.into_iter().enumerate() {
            ranked[ranks[state]] = row.into_iter().map(|at| ranks[at]).sorted_unstable().collect();
        }
        let diagonals =
            (0..size).map(|row| ranked[row].partition_point(|&column| column < row)).collect();
        Ok(Self { ranks, columns: ranked, diagonals })
    }

    pub fn is_dense(&self) -> bool {
        self.ranks.len() <= MAX_DENSE_STATES
    }

    pub fn columns(&self, row: usize) -> &[usize] {
        &self.columns[row]
    }

    /// The columns before the diagonal.
    pub fn lower(&self, row: usize) -> &[usize] {
        &self.columns[row][..self.diagonals[row]]
    }

    /// The columns after the diagonal.
    pub fn upper(&self, row: usize) -> &[usize] {
        &self.columns[row][self.diagonals[row] + 1..]
    }
}

/// The steps between different states that are not yet eliminated.
struct Graph {
    predecessors: Vec<FxHashSet<usize>>,
    successors: Vec<FxHashSet<usize>>,
}

impl Graph {
    fn new(steps: &[Steps]) -> Self {
        let empty = vec![FxHashSet::default(); steps.len()];
        let mut graph = Self { predecessors: empty.clone(), successors: empty };
        for (from, row) in steps.iter().enumerate() {
            for &(to, _) in row {
                graph.join(from, to);
            }
        }
        graph
    }

    /// Adds a step, and returns whether it is new.
    fn join(&mut self, from: usize, to: usize) -> bool {
        from != to && self.successors[from].insert(to) && self.predecessors[to].insert(from)
    }

    fn pairs(&self, state: usize) -> u64 {
        self.predecessors[state].len() as u64 * self.successors[state].len() as u64
    }

    /// Removes a state, and returns its predecessors and its successors, both sorted.
    fn eliminate(&mut self, state: usize, meter: &mut Meter) -> Metered<[Vec<usize>; 2]> {
        meter.spend(self.pairs(state) / 3)?;
        let [before, after] = [&mut self.predecessors, &mut self.successors].map(|sets| {
            std::mem::take(&mut sets[state]).into_iter().sorted_unstable().collect_vec()
        });
        for &to in &after {
            self.predecessors[to].remove(&state);
        }
        for &from in &before {
            self.successors[from].remove(&state);
            let filled = after.iter().filter(|&&to| self.join(from, to)).count();
            // A new entry takes room in two sets, in the queue, in the pattern and in the factors.
            meter.spend(20 * filled as u64)?;
        }
        Ok([before, after])
    }
}
