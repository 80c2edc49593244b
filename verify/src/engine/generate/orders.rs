//! The cases of another source in other orders.

use std::ops::Range;

use super::Source;
use crate::domain::Batch;

/// A seeded permutation of `0..size`, computed number by number.
#[derive(Clone, Copy)]
pub struct Permutation {
    pub size: u64,
    pub seed: u64,
}

impl Permutation {
    /// Each step is a bijection on the numbers of so many bits. Repeating the steps until the
    /// result is below `size` restricts that bijection to `0..size`.
    pub fn at(self, mut number: u64) -> u64 {
        let bits = self.size.max(2).ilog2() + 1;
        loop {
            for factor in [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb] {
                number = number.wrapping_add(self.seed).wrapping_mul(factor);
                number &= u64::MAX >> (64 - bits);
                number ^= number >> bits.div_ceil(2);
            }
            if number < self.size {
                return number;
            }
        }
    }
}

/// A source in which each number stands for some numbers of another.
pub struct Reordered<'a, F> {
    pub source: &'a dyn Source,
    pub size: u64,
    pub numbers: F,
}

impl<F: Fn(u64) -> I + Sync, I: IntoIterator<Item = u64>> Source for Reordered<'_, F> {
    fn size(&self) -> u64 {
        self.size
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.flat_map(&self.numbers).for_each(|at| self.source.fill(at..at + 1, batch));
    }
}
