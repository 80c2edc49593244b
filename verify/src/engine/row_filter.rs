//! The quick way through an exhaustive sweep.
//!
//! A filter looks at a whole row of answers, and can only pass them. Whatever it is not sure of is
//! judged in the ordinary way, so ties, failures and crashes come out as they would without it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::generate::Source;
use super::generate::sweep::{Row, Sweep};
use super::{Observer, Tally, origin};
use crate::domain::{Batch, Domain};

/// Cases for one turn of a thread, and for one call of the subject, which stay in the nearest cache.
const STRIDE: u64 = 1 << 17;
const LONGEST_ROW: usize = 1024;

pub trait RowFilter: Sync {
    /// The number of the oracle that passes the cases.
    fn oracle(&self) -> u8;

    /// Has the subject answer the row, and appends the place of each answer that is not surely
    /// right with no tie. `None` if the subject crashed.
    fn doubts(&self, row: &Row, doubts: &mut Vec<usize>) -> Option<()>;
}

pub trait MakeFilter: Send + Sync {
    /// A filter for a sweep of so many cases of this domain, if one would help.
    fn filter(&self, domain: &Domain, cases: u64) -> Option<Box<dyn RowFilter + '_>>;
}

impl<F: Fn(&Domain, u64) -> Option<Box<dyn RowFilter>> + Send + Sync> MakeFilter for F {
    fn filter(&self, domain: &Domain, cases: u64) -> Option<Box<dyn RowFilter + '_>> {
        self(domain, cases)
    }
}

/// The cases of a sweep that a filter leaves in doubt.
pub struct Filtered<'a> {
    sweep: &'a Sweep,
    filter: Box<dyn RowFilter + 'a>,
    observer: &'a dyn Observer,
    passed: AtomicU64,
}

impl<'a> Filtered<'a> {
    pub fn new(
        sweep: &'a Sweep,
        filter: Box<dyn RowFilter + 'a>,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { sweep, filter, observer, passed: AtomicU64::new(0) }
    }

    /// The cases that it has passed by itself.
    pub fn tally(self) -> Tally {
        let (mut tally, passed) = (Tally::default(), self.passed.into_inner());
        tally.credit(origin::SWEEP, passed);
        *tally.oracle(self.filter.oracle().into()) = passed;
        tally
    }
}

impl Source for Filtered<'_> {
    fn size(&self) -> u64 {
        self.sweep.size()
    }

    fn stride(&self) -> Option<u64> {
        Some(STRIDE)
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        self.fill_numbered(numbers, batch, &mut Vec::new());
    }

    fn fill_numbered(&self, numbers: Range<u64>, batch: &mut Batch, own: &mut Vec<u64>) {
        let (cases, before) = (numbers.end - numbers.start, batch.len());
        let (mut doubts, mut number) = (Vec::new(), numbers.start);
        self.sweep.rows(numbers, |mut row| {
            let (first, length) = (row.first, row.length);
            for done in (0..length).step_by(LONGEST_ROW) {
                (row.first, row.length) = (first + done as i128, LONGEST_ROW.min(length - done));
                row.nth(0);
                if self.filter.doubts(&row, &mut doubts).is_none() {
                    doubts.extend(0..row.length);
                }
                own.extend(doubts.iter().map(|&nth| number + nth as u64));
                number += row.length as u64;
                doubts.drain(..).for_each(|nth| batch.push(row.nth(nth)));
            }
        });
        let passed = cases - (batch.len() - before) as u64;
        self.passed.fetch_add(passed, Ordering::Relaxed);
        self.observer.judged(passed);
    }
}
