//! The quick way through an exhaustive sweep.
//!
//! A screen looks at a whole row of answers, and can only pass them. Whatever it is not sure of is
//! judged in the ordinary way, so ties, failures and crashes come out as they would without it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Observer;
use super::tally::{Strategy, Tally};
use crate::domain::Batch;
use crate::generate::Source;
use crate::generate::sweep::{Row, Sweep};
use crate::subject::Subject;

/// Cases for one turn of a thread, and for one call of the subject, which stay in the nearest cache.
const STRIDE: u64 = 1 << 17;
const LONGEST_ROW: usize = 1024;

pub trait Screen<Input, Answer>: Sync {
    /// The number of the oracle that passes the cases.
    fn oracle(&self) -> u8;

    /// Appends the input for each case of the row.
    fn inputs(&self, row: &Row, inputs: &mut Vec<Input>);

    /// Appends the place in the row of each answer that is not surely right with no tie.
    fn doubts(&self, row: &Row, answers: &[Answer], doubts: &mut Vec<usize>);
}

/// A screen with its subject.
pub trait Sieve: Sync {
    fn oracle(&self) -> u8;

    /// Appends those of the sweep's cases that are in doubt.
    fn sift(&self, sweep: &Sweep, numbers: Range<u64>, doubtful: &mut Batch);
}

impl<Input, Answer, S: Subject<Input, Answer>> Sieve for (Box<dyn Screen<Input, Answer> + '_>, &S) {
    fn oracle(&self) -> u8 {
        self.0.oracle()
    }

    fn sift(&self, sweep: &Sweep, numbers: Range<u64>, doubtful: &mut Batch) {
        let (screen, subject) = self;
        let (mut inputs, mut answers, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
        sweep.rows(numbers, |mut row| {
            let (first, length) = (row.first, row.length);
            for done in (0..length).step_by(LONGEST_ROW) {
                (row.first, row.length) = (first + done as i128, LONGEST_ROW.min(length - done));
                row.nth(0);
                inputs.clear();
                screen.inputs(&row, &mut inputs);
                if subject.answer_all(&inputs, &mut answers) {
                    screen.doubts(&row, &answers, &mut doubts);
                } else {
                    doubts.extend(0..row.length);
                }
                doubts.drain(..).for_each(|nth| doubtful.push(row.nth(nth)));
            }
        });
    }
}

/// The cases of a sweep that a sieve leaves in doubt.
pub struct Sifted<'a> {
    sweep: &'a Sweep,
    sieve: Box<dyn Sieve + 'a>,
    observer: &'a dyn Observer,
    passed: AtomicU64,
}

impl<'a> Sifted<'a> {
    pub fn new(sweep: &'a Sweep, sieve: Box<dyn Sieve + 'a>, observer: &'a dyn Observer) -> Self {
        Self { sweep, sieve, observer, passed: AtomicU64::new(0) }
    }

    /// The cases that it has passed by itself.
    pub fn tally(self) -> Tally {
        let (mut tally, passed) = (Tally::default(), self.passed.into_inner());
        tally.by_strategy.insert(Strategy::Sweep, passed);
        *tally.oracle(self.sieve.oracle().into()) = passed;
        tally
    }
}

impl Source for Sifted<'_> {
    fn size(&self) -> u64 {
        self.sweep.size()
    }

    fn stride(&self) -> Option<u64> {
        Some(STRIDE)
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        let (cases, before) = (numbers.end - numbers.start, batch.len());
        self.sieve.sift(self.sweep, numbers, batch);
        let passed = cases - (batch.len() - before) as u64;
        self.passed.fetch_add(passed, Ordering::Relaxed);
        self.observer.judged(passed);
    }
}
