//! Where a brute-force reference gives out, so that little of the budget is spent waiting for it.
//!
//! This only chooses which cases to leave unjudged. It has no part in a verdict.

use std::time::{Duration, Instant};

use itertools::izip;
use smallvec::SmallVec;

/// How large a case is in each field: the largest absolute value.
pub type Sizes = SmallVec<[f64; 6]>;

/// Slow runs may take this share of the time so far, and this much more.
const SLOW_SHARE: f64 = 0.2;
const SLOW_ADVANCE: Duration = Duration::from_millis(500);

/// Sizes within this factor of each other are taken to be alike.
const STRIDE: f64 = 4.0;

const MAX_REMEMBERED: usize = 256;

/// How long the reference gets for one case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Little more than it takes to start.
    None,
    Short,
    Full,
}

#[derive(Default)]
pub struct SlowCases {
    started: Option<Instant>,
    waited: Duration,
    /// The same for middling cases, which have an allowance of their own.
    tried: Duration,
    /// The cases on which a wait was in vain.
    hopeless: Vec<Sizes>,
    /// In each field, the largest size that was answered quickly, and that was answered at all.
    quick: Sizes,
    pub answered: Sizes,
    slow: Vec<Sizes>,
    pub given_up: u64,
    pub skipped: u64,
    /// The bulk and the name of the smallest case that it gave up on.
    pub smallest: Option<(f64, String)>,
}

/// One number to sort cases by.
pub fn bulk(sizes: &Sizes) -> f64 {
    sizes.iter().map(|size| size.ln_1p()).sum()
}

fn raise(largest: &mut Sizes, sizes: &Sizes) {
    largest.resize(sizes.len(), 0.0);
    largest.iter_mut().zip(sizes).for_each(|(largest, size)| *largest = largest.max(*size));
}

impl SlowCases {
    fn allowance(&mut self) -> Duration {
        SLOW_ADVANCE + self.started.get_or_insert_with(Instant::now).elapsed().mul_f64(SLOW_SHARE)
    }

    pub fn can_wait(&mut self) -> bool {
        self.allowance() >= self.waited
    }

    /// Whether this case is worth a short wait, as it is well below each on which one was in vain.
    pub fn can_try(&mut self, sizes: &Sizes) -> bool {
        let is_below = |hopeless: &Sizes| {
            izip!(sizes, hopeless, &self.quick)
                .any(|(size, slow, quick)| slow > quick && size * STRIDE < *slow)
        };
        let is_below_all = !self.hopeless.is_empty() && self.hopeless.iter().all(is_below);
        is_below_all && self.allowance() >= self.tried
    }

    pub fn charge(&mut self, wait: Wait, time: Duration) {
        *(if wait == Wait::Short { &mut self.tried } else { &mut self.waited }) += time;
    }

    pub fn note_answered(&mut self, sizes: &Sizes, was_quick: bool) {
        raise(&mut self.answered, sizes);
        if was_quick {
            raise(&mut self.quick, sizes);
        } else {
            self.note_slow(sizes);
        }
    }

    pub fn note_given_up(&mut self, sizes: &Sizes, wait: Wait, name: impl FnOnce() -> String) {
        *(if wait == Wait::Full { &mut self.given_up } else { &mut self.skipped }) += 1;
        if wait != Wait::None && self.hopeless.len() < MAX_REMEMBERED {
            self.hopeless.push(sizes.clone());
        }
        let is_smallest = self.smallest.as_ref().is_none_or(|(least, _)| bulk(sizes) < *least);
        if wait == Wait::Full && is_smallest {
            self.smallest = Some((bulk(sizes), name()));
        }
        self.note_slow(sizes);
    }

    fn note_slow(&mut self, sizes: &Sizes) {
        self.quick.resize(sizes.len(), 0.0);
        if self.slow.len() == MAX_REMEMBERED {
            self.slow.remove(0);
        }
        self.slow.push(sizes.clone());
    }

    /// A slow case is blamed on the fields in which it was larger than any quick one. If there are
    /// none, only cases like it are suspected.
    pub fn is_likely_slow(&self, sizes: &Sizes) -> bool {
        self.slow.iter().any(|slow| {
            let fields = || izip!(sizes, slow, &self.quick);
            let mut blamed = fields().filter(|(_, slow, quick)| slow > quick).peekable();
            if blamed.peek().is_some() {
                return blamed.all(|(&size, slow, quick)| size >= slow.min(quick * STRIDE + 2.0));
            }
            let alike = 1.0 / STRIDE..=STRIDE;
            fields().all(|(size, slow, _)| alike.contains(&((size + 1.0) / (slow + 1.0))))
        })
    }
}
