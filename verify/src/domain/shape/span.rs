//! Where values lie in a case.

use crate::domain::Range;

/// The most groups around one field.
pub const MAX_DEPTH: usize = 4;

/// Where some consecutive values of one field lie in a case, and what they may be.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub field: usize,
    pub start: usize,
    pub rows: usize,
    pub columns: usize,
    pub range: Range,
    pub place: Place,
}

/// A row of each group around a value, from the outermost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub depth: u8,
    pub rows: [u32; MAX_DEPTH],
    /// How many rows each of them has.
    pub counts: [u32; MAX_DEPTH],
}

impl Span {
    #[inline]
    pub fn positions(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.rows * self.columns
    }

    /// Whether this span lies in all the rows that `outer` lies in.
    #[inline]
    pub(crate) fn is_within(&self, outer: &Self) -> bool {
        self.place.path().starts_with(outer.place.path())
    }
}

impl Place {
    #[inline]
    pub fn path(&self) -> &[u32] {
        &self.rows[..self.depth.into()]
    }

    /// The row of the innermost group, and how many that has.
    #[inline]
    pub fn row(&self) -> Option<[usize; 2]> {
        let level = usize::from(self.depth).checked_sub(1)?;
        Some([self.rows[level] as usize, self.counts[level] as usize])
    }

    /// How many rows there are in all, if every group is like these.
    pub fn copies(&self) -> u64 {
        let counts = &self.counts[..self.depth.into()];
        counts.iter().fold(1, |all: u64, &count| all.saturating_mul(count.into()))
    }

    /// How many of those come after this one.
    pub fn later_copies(&self) -> u64 {
        let levels = self.path().iter().zip(self.counts);
        levels.fold(0, |later: u64, (&row, count)| {
            later.saturating_mul(count.into()).saturating_add((count - row - 1).into())
        })
    }
}
