//! A copy of a memo's small values as a plain table, for arguments that fill a rectangle from 0.
//!
//! Minimax looks up each position many times, and a hash table misses the processor's cache.

use super::memo::Packed;

const EMPTY: i16 = i16::MIN;

/// The table has at most this many cells for each entry of the memo.
const SPARSEST: u64 = 16;

#[derive(Default)]
pub struct Dense {
    cells: Vec<i16>,
    size: (u64, u64),
}

impl Dense {
    /// A table for these entries and for arguments half as large again. It is empty if they lie too far apart.
    pub fn of(entries: impl Iterator<Item = (Packed, i64)> + Clone) -> Self {
        let near = entries.filter(|((a, b), _)| a | b < 1 << 24);
        let grow = |(count, a, b), (key, _): (Packed, _)| (count + 1, key.0.max(a), key.1.max(b));
        let (count, a, b) = near.clone().fold((0, 0, 0), grow);
        let (rows, columns) = (a + a / 2 + 1, b + b / 2 + 1);
        let size = if rows * columns <= SPARSEST * count { (rows, columns) } else { (0, 0) };
        let mut table = Self { cells: vec![EMPTY; (size.0 * size.1) as usize], size };
        near.for_each(|(key, value)| table.set(key, value));
        table
    }

    #[inline(always)]
    fn place(&self, (a, b): Packed) -> Option<usize> {
        (a < self.size.0 && b < self.size.1).then(|| (a * self.size.1 + b) as usize)
    }

    #[inline(always)]
    pub fn get(&self, key: Packed) -> Option<i64> {
        self.cells.get(self.place(key)?).filter(|&&cell| cell != EMPTY).map(|&cell| cell.into())
    }

    pub fn set(&mut self, key: Packed, value: i64) {
        if let Some(at) = self.place(key) {
            self.cells[at] = value.try_into().unwrap_or(EMPTY);
        }
    }
}

/// The memo answers whatever this table lacks, so no value would show that it has stopped helping.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_small_values_with_room_to_grow() {
        let entries = (0..=10).map(|a| ((a, 6), 4000 * a as i64));
        let table = Dense::of(entries.clone().chain([((1 << 24, 0), 1), ((u64::MAX, 0), 1)]));
        assert_eq!(table.size, (16, 10));
        assert_eq!(
            [(8, 6), (9, 6), (8, 5), (16, 0)].map(|key| table.get(key)),
            [Some(32_000), None, None, None]
        );
        assert_eq!(Dense::of(entries.skip(2)).size, (0, 0));
    }
}
