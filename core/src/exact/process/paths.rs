//! Processes with no chance, solved backward from their ends: shortest paths, and games with draws.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Add, Neg};

use super::attractor::Backlinks;
use super::{Best, Process};

impl<N: Clone + Default + Ord + Add<Output = N> + Neg<Output = N>> Process<N> {
    /// Solves a process in which each row has one step at most, whose factor is 1. `None` unless the gains of those
    /// steps are all 0, or else have one sign and add up to something on every cycle.
    pub fn by_paths(&self) -> Option<Vec<Best<N>>> {
        let (links, zero) = (Backlinks::of(self), N::default());
        let next = |row| self.steps(row).next().map(|(node, _)| node);
        let sign = |row| next(row).map_or(Equal, |_| self.gain(row).cmp(&zero));
        let mut signs = (0..self.rows.len()).map(sign).filter(|sign| sign.is_ne());
        let mut known = vec![None; self.len()];
        let endless = match signs.next() {
            None => {
                self.settle(&links, Less, |value| *value < zero, &mut known);
                self.settle(&links, Greater, |value| *value > zero, &mut known);
                Ok(zero.clone())
            }
            Some(first) => {
                let is_goal = |_, row| next(row).is_none() || sign(row).is_ne();
                let has_free_cycle = links.attract(self, Equal, |_| true, is_goal).contains(&None);
                (signs.all(|sign| sign == first) && !has_free_cycle).then_some(())?;
                self.settle(&links, first.reverse(), |_| true, &mut known);
                Err(first)
            }
        };
        let is_open: Vec<bool> = known.iter().map(Option::is_none).collect();
        let goes_on =
            |row| next(row).map_or(endless.as_ref() == Ok(self.gain(row)), |node| is_open[node]);
        let or_endless = |(node, best): (usize, Option<Best<N>>)| {
            best.unwrap_or_else(|| Best {
                value: endless.clone(),
                row: self.rows(node).position(goes_on).unwrap_or(0),
            })
        };
        Some(known.into_iter().enumerate().map(or_endless).collect())
    }

    /// Dijkstra's algorithm for two players. Rows come up from the best for `side`, which wants to reach an
    /// end. A node of that side takes the first of its rows, and one of the other side the last.
    fn settle(
        &self,
        links: &Backlinks,
        side: Ordering,
        is_wanted: impl Fn(&N) -> bool,
        known: &mut [Option<Best<N>>],
    ) {
        let signed = |value: N| if side == Less { -value } else { value };
        let needed = |node| if self.side(node) == side { 1 } else { self.rows(node).len() as u32 };
        let mut needed: Vec<u32> = (0..self.len()).map(needed).collect();
        // Of equal rows the one with the fewest moves comes first.
        let ends = (0..self.rows.len())
            .filter(|&row| self.steps(row).len() == 0 && is_wanted(self.gain(row)));
        let mut waiting: BinaryHeap<_> =
            ends.map(|row| (signed(self.gain(row).clone()), Reverse((0u32, row as u32)))).collect();
        while let Some((value, Reverse((moves, row)))) = waiting.pop() {
            let node = links.owners[row as usize] as usize;
            needed[node] = needed[node].wrapping_sub(1);
            if needed[node] == 0 {
                let before = |row| {
                    (
                        value.clone() + signed(self.gain(row).clone()),
                        Reverse((moves + 1, row as u32)),
                    )
                };
                waiting.extend(links.to(node).map(before));
                known[node] = Some(Best {
                    value: Ok(signed(value)),
                    row: row as usize - self.rows(node).start,
                });
            }
        }
    }
}
