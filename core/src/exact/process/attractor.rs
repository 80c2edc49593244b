//! The nodes from which one side can make sure of some chance to reach a goal.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::Process;

/// The steps of a process, backward.
pub struct Backlinks {
    /// The node of each row.
    pub owners: Vec<u32>,
    /// The rows that step to each node, and where those of each node start.
    rows: Vec<u32>,
    starts: Vec<u32>,
}

impl Backlinks {
    pub fn of<N>(process: &Process<N>) -> Self {
        let mut starts = vec![0; process.len() + 1];
        process.steps.iter().for_each(|(node, _)| starts[*node as usize] += 1);
        (0..process.len()).for_each(|node| starts[node + 1] += starts[node]);
        let mut rows = vec![0; process.steps.len()];
        for row in (0..process.rows.len()).rev() {
            for (node, _) in process.steps(row) {
                starts[node] -= 1;
                rows[starts[node] as usize] = row as u32;
            }
        }
        let owners =
            (0..process.len()).flat_map(|node| process.rows(node).map(move |_| node as u32));
        Self { owners: owners.collect(), rows, starts }
    }

    pub fn to(&self, node: usize) -> impl Iterator<Item = usize> {
        self.rows[self.starts[node] as usize..self.starts[node + 1] as usize]
            .iter()
            .map(|&row| row as usize)
    }

    /// For each node from which `side` can make sure of that, a row that brings a goal nearer. Both sides
    /// keep to the rows that are allowed. A goal is a row, which `is_goal` gets after its node.
    pub fn attract<N>(
        &self,
        process: &Process<N>,
        side: Ordering,
        is_allowed: impl Fn(usize) -> bool,
        is_goal: impl Fn(usize, usize) -> bool,
    ) -> Vec<Option<usize>> {
        let mut is_open: Vec<bool> = (0..self.owners.len()).map(is_allowed).collect();
        let needed = |node| {
            if process.side(node) == side {
                1
            } else {
                process.rows(node).filter(|&row| is_open[row]).count()
            }
        };
        let mut needed: Vec<usize> = (0..process.len()).map(needed).collect();
        let mut waiting: VecDeque<usize> = (0..self.owners.len())
            .filter(|&row| is_open[row] && is_goal(self.owners[row] as usize, row))
            .collect();
        let mut ways = vec![None; process.len()];
        while let Some(row) = waiting.pop_front() {
            let node = self.owners[row] as usize;
            if std::mem::take(&mut is_open[row]) && ways[node].is_none() {
                needed[node] -= 1;
                if needed[node] == 0 {
                    ways[node] = Some(row);
                    waiting.extend(self.to(node));
                }
            }
        }
        ways
    }
}
