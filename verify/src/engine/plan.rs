//! The budget of a check.

use std::ops::Range;
use std::time::Duration;

use super::map::Mapping;

/// How hard to look. With neither `time` nor `cases`, a run that is not exhaustive has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Judge every case and count the failures, rather than stop at the first.
    pub exhaustive: bool,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub seed: u64,
    /// Whether shrinking has a time limit even if the search has none, as costs are only guessed.
    pub times_shrinking: bool,
    /// Which shard of an exhaustive run, counted from 1, and of how many.
    pub shard: Option<(u64, u64)>,
    pub mapping: Mapping,
}

impl Plan {
    pub const EXHAUSTIVE: Self = Self {
        exhaustive: true,
        time: None,
        cases: None,
        seed: 1,
        times_shrinking: false,
        shard: None,
        mapping: Mapping::None,
    };

    pub const fn cases(cases: u64) -> Self {
        Self { exhaustive: false, cases: Some(cases), ..Self::EXHAUSTIVE }
    }

    pub(super) fn shards(&self) -> u64 {
        self.shard.map_or(1, |(_, of)| of)
    }

    /// This shard's part of so many numbers.
    pub(super) fn share(&self, size: u64) -> Range<u64> {
        let (index, of) = self.shard.unwrap_or((1, 1));
        let border = |index| (u128::from(size) * u128::from(index) / u128::from(of)) as u64;
        border(index - 1)..border(index)
    }
}
