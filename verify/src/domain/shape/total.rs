//! A limit on integers, or on their sum over the rows of a group, as in `sum(n) <= 2e5`.
//!
//! Guards keep each row within what is left, so this only confirms it.

use super::{Mode, Shape, Walk};
use crate::domain::bound::Expr;

/// A total says that the sum, or else 0, is at most `bound`.
#[derive(Debug)]
pub struct Total {
    pub text: String,
    pub sum: Option<usize>,
    pub bound: Expr,
}

impl Shape for Total {
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()> {
        if walk.mode == Mode::Trust {
            return Some(());
        }
        let sum = self.sum.map_or(0, |sum| std::mem::take(&mut walk.sums[sum]));
        walk.ensure(sum <= walk.whole(&self.bound)?, &self.text)
    }
}
