//! Every case of a domain, once.
//!
//! A field that a later one names is a *driver*. With the drivers' values fixed, the remaining
//! cases form a *block* that counts like an odometer. The sweep lists the blocks and nothing else.

use std::ops::Range;

use super::Source;
use crate::domain::{self, Batch, Decimal, Domain, Grid};

/// The most combinations of drivers that a sweep visits.
pub const MOST_BLOCKS: u64 = 4_000_000;
const MOST_QUICK_BLOCKS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    #[error("the domain has more than {0} cases")]
    Cases(u64),
    #[error("the fields that other fields depend on take more than {MOST_BLOCKS} values")]
    Blocks,
}

#[derive(Debug)]
pub struct Sweep {
    domain: Domain,
    is_driver: Vec<bool>,
    /// The number of each block's first case.
    starts: Vec<u64>,
    /// The drivers' indices, block after block.
    drivers: Vec<i128>,
    size: u64,
}

impl Sweep {
    /// Counts the domain, and gives up as soon as the count passes `most`.
    pub fn new(domain: &Domain, most: u64) -> Result<Self, TooLarge> {
        Self::count(domain, most, MOST_BLOCKS)
    }

    /// The same for a sweep that is only worth having if it is also quick to count.
    pub fn if_small(domain: &Domain, most: u64) -> Option<Self> {
        Self::count(domain, most, MOST_QUICK_BLOCKS).ok()
    }

    fn count(domain: &Domain, most: u64, most_visits: u64) -> Result<Self, TooLarge> {
        let mut is_driver = vec![false; domain.fields().len()];
        for driver in domain.fields().iter().flat_map(|field| field.depends_on()) {
            is_driver[driver] = true;
        }
        let mut census = Census {
            sweep: Self {
                domain: domain.clone(),
                is_driver,
                starts: Vec::new(),
                drivers: Vec::new(),
                size: 0,
            },
            most,
            visits_left: most_visits,
            earlier: vec![Decimal::default(); domain.fields().len()],
            drivers: Vec::new(),
        };
        census.count(0, 1, 0)?;
        Ok(census.sweep)
    }

    /// The range of each value in a block. A driver's range is its one value.
    fn wheels(&self, block: usize) -> Vec<domain::Range> {
        let per_block = self.drivers.len() / self.starts.len();
        let mut drivers = self.drivers[block * per_block..].iter();
        let mut wheels = Vec::new();
        let first = self.domain.build(|span, _| {
            let mut wheel = span.range;
            if self.is_driver[span.field] {
                wheel.low = *drivers.next()?;
                wheel.high = wheel.low;
            }
            wheels.push(wheel);
            Some(wheel.low)
        });
        first.expect("only blocks with cases are listed");
        wheels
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
        let wheels = self.wheels(block);
        let mut rest = u128::from(numbers.start - self.starts[block]);
        let mut indices = vec![0; wheels.len()];
        for (index, wheel) in indices.iter_mut().zip(&wheels).rev() {
            *index = wheel.low + (rest % wheel.size()) as i128;
            rest /= wheel.size();
        }
        let values = wheels.iter().zip(&indices);
        let mut case: Vec<_> = values.map(|(wheel, &index)| wheel.grid.value(index)).collect();
        let Some(&last) = wheels.last() else {
            return take(Row { case: &mut [], grid: Grid::Places(0), first: 0, length: 1 });
        };

        let mut left = i128::from(numbers.end - numbers.start);
        while left > 0 {
            let first = std::mem::replace(&mut indices[wheels.len() - 1], last.high);
            let length = left.min(last.high - first + 1);
            take(Row { case: &mut case, grid: last.grid, first, length: length as usize });
            left -= length;
            for ((index, value), wheel) in indices.iter_mut().zip(&mut case).zip(&wheels).rev() {
                let carries = *index == wheel.high;
                *index = if carries { wheel.low } else { *index + 1 };
                *value = wheel.grid.value(*index);
                if !carries {
                    break;
                }
            }
        }
    }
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

struct Census {
    sweep: Sweep,
    most: u64,
    visits_left: u64,
    earlier: Vec<Decimal>,
    drivers: Vec<i128>,
}

impl Census {
    /// Lists the blocks from field `position` on. The fields before it hold `values` values,
    /// which can be chosen in `ways` ways.
    fn count(&mut self, position: usize, ways: u128, values: usize) -> Result<(), TooLarge> {
        let domain = &self.sweep.domain;
        let Some(field) = domain.fields().get(position) else {
            return self.add_block(ways);
        };
        let Some((rows, columns)) = field.shape(&self.earlier) else {
            return Ok(());
        };
        let (elements, values) = (rows * columns, values + rows * columns);
        if values > domain.most_values() {
            return Ok(());
        }
        if elements == 0 {
            return self.count(position + 1, ways, values);
        }
        let Some(range) = field.range(&self.earlier) else {
            return Ok(());
        };
        if !self.sweep.is_driver[position] {
            let ways = ways.saturating_mul(range.size().saturating_pow(elements as u32));
            return self.count(position + 1, ways, values);
        }
        for index in range.low..=range.high {
            self.visits_left = self.visits_left.checked_sub(1).ok_or(TooLarge::Blocks)?;
            self.earlier[position] = range.grid.value(index);
            self.drivers.push(index);
            self.count(position + 1, ways, values)?;
            self.drivers.pop();
        }
        Ok(())
    }

    fn add_block(&mut self, cases: u128) -> Result<(), TooLarge> {
        let sweep = &mut self.sweep;
        sweep.starts.push(sweep.size);
        sweep.drivers.extend(&self.drivers);
        sweep.size = u64::try_from(cases.saturating_add(sweep.size.into()))
            .ok()
            .filter(|&size| size <= self.most)
            .ok_or(TooLarge::Cases(self.most))?;
        Ok(())
    }
}
