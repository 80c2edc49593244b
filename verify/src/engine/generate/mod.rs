//! The makers of cases, on which strategies, shrinking and exports draw.

pub mod arrays;
mod big_integers;
pub mod bytes;
mod characters;
pub mod columns;
pub mod corners;
pub mod edges;
mod floats;
pub mod large;
pub mod mutations;
pub mod orders;
pub mod patterns;
pub mod random;
pub mod rarity;
pub mod recorded;
pub mod sweep;

use std::ops::Range;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::domain::{Attempt, Batch, Case, Field, mix};

/// Cases that can be reached by number, so that any thread can make any stretch of them.
pub trait Source: Sync {
    fn size(&self) -> u64;

    /// How many numbers to ask for at once, if most of them give no case.
    fn stride(&self) -> Option<u64> {
        None
    }

    /// Appends the cases with these numbers, in order. Only a sweep promises one for each number.
    fn fill(&self, numbers: Range<u64>, batch: &mut Batch);

    /// The same for a sweep, which also appends the number of each case.
    fn fill_numbered(&self, numbers: Range<u64>, batch: &mut Batch, own: &mut Vec<u64>) {
        own.extend(numbers.clone());
        self.fill(numbers, batch);
    }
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

/// The cases that a function makes of so many numbers.
pub struct Made<F>(pub u64, pub F);

impl<F: Fn(u64) -> Option<Case> + Sync> Source for Made<F> {
    fn size(&self) -> u64 {
        self.0
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.filter_map(&self.1).for_each(|case| batch.push(&case));
    }
}

/// The random numbers for one case of one stream.
pub fn rng_for(seed: u64, number: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(mix(seed) ^ number)
}

/// `None` has no cases.
impl<S: Source> Source for Option<S> {
    fn size(&self) -> u64 {
        self.as_ref().map_or(0, S::size)
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        self.iter().for_each(|source| source.fill(numbers.clone(), batch));
    }
}
