//! The makers of cases, on which strategies, shrinking and exports draw.

pub mod arrays;
pub mod bytes;
pub mod corners;
pub mod edges;
mod floats;
pub mod large;
pub mod orders;
mod patterns;
pub mod random;
pub mod rarity;
pub mod recorded;
pub mod sweep;

use std::ops::Range;

use crate::domain::{Attempt, Batch, Case, Field};

/// Cases that can be reached by number, so that any thread can make any stretch of them.
pub trait Source: Sync {
    fn size(&self) -> u64;

    /// How many numbers to ask for at once, if most of them give no case.
    fn stride(&self) -> Option<u64> {
        None
    }

    /// Appends the cases with these numbers, in order. Only a sweep promises one for each number.
    fn fill(&self, numbers: Range<u64>, batch: &mut Batch);
}

/// Whether a field gives a length other than the number of tests.
fn is_size(field: &Field) -> bool {
    field.usage.gives_length && !field.usage.counts_tests
}

/// Tries up to `attempts` times to make a case, within `max_work`. Returns whether one was made.
#[inline]
fn retry(attempts: u32, max_work: u64, mut make: impl FnMut(u32) -> Attempt) -> bool {
    let mut work = 0;
    for nth in 0..attempts {
        let attempt = make(nth);
        work += attempt.work;
        if attempt.is_made || work > max_work {
            return attempt.is_made;
        }
    }
    false
}

impl Source for Vec<Case> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.for_each(|number| batch.push(&self[number as usize]));
    }
}
