//! Rows that may be edges, but have no rule. Every row is allowed, and most cases get a graph's families.

use super::Graph;
use crate::domain::Decimal;
use crate::domain::shape::group::RowCheck;
use crate::domain::shape::{RowRule, Walk};

#[derive(Debug)]
pub struct LikeGraph(pub Graph);

struct Proposals<'a>(Option<Box<dyn RowCheck + 'a>>);

impl RowRule for LikeGraph {
    /// The rows may as well be queries or points, so every third family is left to their columns.
    fn start<'a>(&'a self, walk: &Walk, rows: usize) -> Option<Box<dyn RowCheck + 'a>> {
        let style = walk.style.filter(|style| style.family % 3 != 1);
        Some(Box::new(Proposals(style.and_then(|_| self.0.start(walk, rows)))))
    }
}

impl RowCheck for Proposals<'_> {
    fn propose(&mut self, walk: &mut Walk, nth: usize) {
        self.0.iter_mut().for_each(|edges| edges.propose(walk, nth));
    }

    fn admit(&mut self, _: &Walk, _: &[Decimal]) -> bool {
        true
    }
}
