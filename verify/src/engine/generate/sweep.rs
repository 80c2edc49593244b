//! Every case of a domain, once.
//!
//! A field that a bound, a rule or a condition depends on is a *driver*. With the drivers' values fixed, the remaining
//! cases form a *block* that counts like an odometer. The sweep lists the blocks and nothing else.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Source;
use crate::domain::{self, Batch, Case, Decimal, Domain, Grid, MAX_VALUES};

/// The most combinations of drivers that a sweep visits.
pub const MAX_BLOCKS: u64 = 4_000_000;
const MAX_QUICK_BLOCKS: u64 = 20_000;

/// Finding them may take so much work for each, as rules turn most combinations away.
const WORK_FOR_A_BLOCK: u64 = 100;

/// With more drivers in one case there are always too many, unless nearly all have just one value.
const MAX_DRIVERS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    #[error("the domain has more than {0} cases")]
    Cases(u64),
    #[error("the fields that other fields or rules depend on take more than {MAX_BLOCKS} values")]
    Blocks,
}

#[derive(Debug)]
pub struct Sweep {
    domain: Domain,
    /// The number of each block's first case.
    starts: Vec<u64>,
    /// How far each driver lies into its range, block after block, and where each block's begin.
    drivers: Vec<u32>,
    firsts: Vec<usize>,
    size: u64,
}

impl Sweep {
    /// Counts the domain, and gives up as soon as the count passes `most`.
    pub fn new(domain: &Domain, most: u64) -> Result<Self, TooLarge> {
        Self::count(domain, most, MAX_BLOCKS)
    }

    /// The same for a sweep that is only worth having if it is also quick to count.
    pub fn if_small(domain: &Domain, most: u64) -> Option<Self> {
        Self::count(domain, most, MAX_QUICK_BLOCKS).ok()
    }

    fn count(domain: &Domain, most: u64, max_blocks: u64) -> Result<Self, TooLarge> {
        let (starts, drivers, firsts, size) = Default::default();
        let mut sweep = Self { domain: domain.clone(), starts, drivers, firsts, size };
        if max_blocks == MAX_BLOCKS && has_too_many_drivers(domain) {
            return Err(TooLarge::Blocks);
        }
        // For each driver, the offset that is being tried and the last one.
        let (mut untried, mut case, mut work) = (Vec::<(u32, u128)>::new(), Case::new(), 0);
        let max_work = max_blocks * WORK_FOR_A_BLOCK;
        while sweep.starts.len() as u64 <= max_blocks && work <= max_work && !domain.is_late() {
            let (mut depth, mut cases) = (0, 1u128);
            let attempt = domain.build_strictly(&mut case, |span, _| {
                if !domain.fields()[span.field].usage.is_driver {
                    cases = cases.saturating_mul(span.range.size());
                    return Some(span.range.low);
                }
                untried.extend((depth == untried.len()).then(|| (0, span.range.size() - 1)));
                depth += 1;
                Some(span.range.low + i128::from(untried[depth - 1].0))
            });
            let is_measured = domain.has_rules() || attempt.is_made;
            work += if is_measured { attempt.work + 1 } else { WORK_FOR_A_BLOCK };
            if attempt.is_too_long && domain.max_values() == MAX_VALUES {
                break;
            } else if attempt.is_made {
                sweep.starts.push(sweep.size);
                sweep.firsts.push(sweep.drivers.len());
                sweep.drivers.extend(untried.iter().map(|(offset, _)| offset));
                let total = u64::try_from(cases.saturating_add(sweep.size.into())).ok();
                sweep.size = total.filter(|&total| total <= most).ok_or(TooLarge::Cases(most))?;
            }
            while untried.pop_if(|(offset, last)| u128::from(*offset) == *last).is_some() {}
            match untried.last_mut() {
                Some((offset, _)) => *offset += 1,
                None => return Ok(sweep),
            }
        }
        Err(TooLarge::Blocks)
    }

    /// The range of each value in a block. A driver's range is its one value.
    fn ranges(&self, block: usize) -> Vec<domain::Range> {
        let (mut drivers, mut ranges) = (self.drivers[self.firsts[block]..].iter(), Vec::new());
        let first = self.domain.build_strictly(&mut Case::new(), |span, _| {
            let mut range = span.range;
            if self.domain.fields()[span.field].usage.is_driver {
                range.low += i128::from(*drivers.next()?);
                range.high = range.low;
            }
            ranges.push(range);
            Some(range.low)
        });
        assert!(first.is_made, "only blocks with cases are listed");
        ranges
    }

    /// Gives the cases with these numbers as rows, in order.
    #[inline]
    pub fn rows(&self, mut numbers: Range<u64>, mut take: impl FnMut(Row)) {
        while !numbers.is_empty() {
            let next = self.starts.partition_point(|&start| start <= numbers.start);
            let end = self.starts.get(next).map_or(numbers.end, |&start| start.min(numbers.end));
            self.rows_of_block(next - 1, numbers.start..end, &mut take);
            numbers.start = end;
        }
    }

    #[inline]
    fn rows_of_block(&self, block: usize, numbers: Range<u64>, take: &mut impl FnMut(Row)) {
        let ranges = self.ranges(block);
        let mut rest = u128::from(numbers.start - self.starts[block]);
        let mut indices = vec![0; ranges.len()];
        for (index, range) in indices.iter_mut().zip(&ranges).rev() {
            *index = range.low + (rest % range.size()) as i128;
            rest /= range.size();
        }
        let values = ranges.iter().zip(&indices);
        let mut case: Vec<_> = values.map(|(range, &index)| range.grid.value(index)).collect();
        let Some(&last) = ranges.last() else {
            return take(Row { case: &mut [], grid: Grid::Places(0), first: 0, length: 1 });
        };

        let mut left = i128::from(numbers.end - numbers.start);
        while left > 0 {
            let first = std::mem::replace(&mut indices[ranges.len() - 1], last.high);
            let length = left.min(last.high - first + 1);
            take(Row { case: &mut case, grid: last.grid, first, length: length as usize });
            left -= length;
            for ((index, value), range) in indices.iter_mut().zip(&mut case).zip(&ranges).rev() {
                let carries = *index == range.high;
                *index = if carries { range.low } else { *index + 1 };
                *value = range.grid.value(*index);
                if !carries {
                    break;
                }
            }
        }
    }
}

/// Looks at the largest case, which spares counting up to the limit.
fn has_too_many_drivers(domain: &Domain) -> bool {
    let mut drivers = FxHashSet::default();
    if domain.has_rules() {
        domain.build(|span, so_far| {
            let varies = domain.fields()[span.field].usage.is_driver && span.range.size() > 1;
            drivers.extend(varies.then_some(so_far.len()));
            Some(span.range.high).filter(|_| drivers.len() <= MAX_DRIVERS)
        });
    }
    drivers.len() > MAX_DRIVERS
}

/// Cases that differ only in their last value, which counts up.
pub struct Row<'a> {
    /// The first of them, until [`Self::nth`] is called.
    pub case: &'a mut [Decimal],
    pub grid: Grid,
    /// The index of the last value in the first case.
    pub first: i128,
    pub length: usize,
}

impl Row<'_> {
    #[inline]
    pub fn nth(&mut self, nth: usize) -> &[Decimal] {
        if let Some(last) = self.case.last_mut() {
            *last = self.grid.value(self.first + nth as i128);
        }
        self.case
    }
}

impl Source for Sweep {
    fn size(&self) -> u64 {
        self.size
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        self.rows(numbers, |mut row| (0..row.length).for_each(|nth| batch.push(row.nth(nth))));
    }
}
