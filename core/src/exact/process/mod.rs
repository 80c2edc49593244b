//! Equations with choices: decision processes, games of chance for two, shortest paths and draws.
//!
//! Each unknown is the largest or the least of some rows, and a row is a gain plus multiples of unknowns.
//! Its value is the limit of working all the equations out again and again, from 0 for each state.
//!
//! [`Process::convert`] removes negative factors. The equations then only rise with each unknown, and by no more
//! than it does, which all the proofs here rest on. There are four ways to solve them:
//! [`by_paths`](Process::by_paths) if there is no chance, [`by_strategies`](Process::by_strategies) in
//! rationals, [`by_enclosure`](Process::by_enclosure) in doubles, and [`by_residues`](Process::by_residues).

mod attractor;
mod enclosure;
mod growth;
mod paths;
mod proof;
mod residues;
mod scaling;
mod solver;
mod strategy;

use std::cmp::Ordering;
use std::ops::Range;

pub use solver::Unsettled;

/// Nodes, each with its rows, each with its steps. They are written in that order, the innermost first.
///
/// ```
/// use std::cmp::Ordering::Greater;
/// use counterplay_core::exact::process::Process;
/// use rug::Rational;
///
/// // Take 1, or take 3/4 and go on with the chance 1/2.
/// let mut process = Process::default();
/// process.end_row(Rational::from(1));
/// process.step(0, (1, 2).into());
/// process.end_row((3, 4).into());
/// process.end_node(Greater, true);
/// let best = &process.by_strategies(&mut 1_000_000).unwrap()[0];
/// assert_eq!((&best.value, best.row), (&Ok((3, 2).into()), 1));
/// ```
#[derive(Clone, Debug)]
pub struct Process<N> {
    nodes: Vec<Node>,
    /// Each row's gain, and where its steps end.
    rows: Vec<(N, u32)>,
    steps: Vec<(u32, N)>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    side: Ordering,
    is_state: bool,
    rows_end: u32,
}

/// What a node comes to.
#[derive(Clone, Debug, PartialEq)]
pub struct Best<N> {
    /// Its value, or the sign of its infinity.
    pub value: Result<N, Ordering>,
    /// Which of its own rows a best strategy takes.
    pub row: usize,
}

impl<N> Default for Process<N> {
    fn default() -> Self {
        Self { nodes: Vec::new(), rows: Vec::new(), steps: Vec::new() }
    }
}

impl<N> Process<N> {
    /// Adds a step to the row that is being written. No two of a row may go to one node, and no factor may be 0.
    pub fn step(&mut self, node: usize, factor: N) {
        self.steps.push((node as u32, factor));
    }

    pub fn end_row(&mut self, gain: N) {
        self.rows.push((gain, self.steps.len() as u32));
    }

    /// Ends a node that is the largest of its rows if `side` is `Greater`, and the least if that is `Less`. One that
    /// is no state is a part of a later node's equation: it does not start from 0, and every cycle has a state.
    pub fn end_node(&mut self, side: Ordering, is_state: bool) {
        self.nodes.push(Node { side, is_state, rows_end: self.rows.len() as u32 });
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Its rows and steps together.
    pub fn size(&self) -> usize {
        self.rows.len() + self.steps.len()
    }

    pub fn has_choices(&self) -> bool {
        self.rows.len() > self.nodes.len()
    }

    pub fn is_state(&self, node: usize) -> bool {
        self.nodes[node].is_state
    }

    pub fn side(&self, node: usize) -> Ordering {
        self.nodes[node].side
    }

    /// The numbers of a node's rows.
    #[inline]
    pub fn rows(&self, node: usize) -> Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.nodes[before].rows_end as usize)
            ..self.nodes[node].rows_end as usize
    }

    #[inline]
    pub fn gain(&self, row: usize) -> &N {
        &self.rows[row].0
    }

    #[inline]
    fn step_places(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.rows[before].1 as usize)
            ..self.rows[row].1 as usize
    }

    #[inline]
    pub fn steps(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, &N)> + Clone {
        self.steps[self.step_places(row)].iter().map(|(node, factor)| (*node as usize, factor))
    }

    pub fn gains(&self) -> impl Iterator<Item = &N> {
        self.rows.iter().map(|(gain, _)| gain)
    }

    pub fn factors(&self) -> impl Iterator<Item = &N> {
        self.steps.iter().map(|(_, factor)| factor)
    }

    /// Takes off the nodes from `first` on. `renumber` gives the new number of each node that they step to.
    pub fn split_off(&mut self, first: usize, renumber: impl Fn(usize) -> usize) -> Self {
        let first_row = self.rows(first).start;
        let first_step = self.step_places(first_row).start;
        let node = |node: Node| Node { rows_end: node.rows_end - first_row as u32, ..node };
        Self {
            nodes: self.nodes.drain(first..).map(node).collect(),
            rows: self
                .rows
                .drain(first_row..)
                .map(|(gain, end)| (gain, end - first_step as u32))
                .collect(),
            steps: self
                .steps
                .drain(first_step..)
                .map(|(node, factor)| (renumber(node as usize) as u32, factor))
                .collect(),
        }
    }

    /// The same in other numbers. If it is mirrored, node 2n is the old node n and node 2n + 1 is its negative, so
    /// that a negative factor becomes a positive one of the other. `gain` is told whether to give the
    /// negative, and `factor` gives the size of a factor and whether it is negative.
    pub fn convert<M, E>(
        &self,
        is_mirrored: bool,
        mut gain: impl FnMut(&N, bool) -> Result<M, E>,
        mut factor: impl FnMut(&N) -> Result<(M, bool), E>,
    ) -> Result<Process<M>, E> {
        let (mut new, copies) = (Process::default(), 1 + usize::from(is_mirrored));
        new.rows.reserve(copies * self.rows.len());
        new.steps.reserve(copies * self.steps.len());
        for (node, &Node { side, is_state, .. }) in self.nodes.iter().enumerate() {
            for &is_negated in &[false, true][..copies] {
                for row in self.rows(node) {
                    for (next, own) in self.steps(row) {
                        let (size, is_negative) = factor(own)?;
                        assert!(is_mirrored || !is_negative, "a negative factor needs the mirror");
                        new.step(copies * next + usize::from(is_negative != is_negated), size);
                    }
                    new.end_row(gain(self.gain(row), is_negated)?);
                }
                new.end_node(if is_negated { side.reverse() } else { side }, is_state);
            }
        }
        Ok(new)
    }
}
