//! Judges stretches of cases on all cores, with the result that one core would get.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::tally::{Strategy, Tally};
use super::{Observer, Trial};
use crate::domain::{Batch, Domain};
use crate::generate::Source;
use crate::judge::{Kind, Verdict};

/// Long enough to hide the cost of handing out work, and short enough to stop promptly.
const BATCH_TIME: Duration = Duration::from_millis(1);
const LARGEST_BATCH: u64 = 2048;

#[derive(Clone)]
pub struct Stretch<'a> {
    pub strategy: Strategy,
    pub source: &'a dyn Source,
    pub numbers: Range<u64>,
}

impl<'a> Stretch<'a> {
    pub fn all(strategy: Strategy, source: &'a dyn Source) -> Self {
        Self { strategy, source, numbers: 0..source.size() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    End,
    Failure,
}

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub trial: &'a dyn Trial,
    pub domain: &'a Domain,
    pub observer: &'a dyn Observer,
    pub deadline: Option<Instant>,
    /// If set, failures of other kinds count as unjudged.
    pub only: Option<Kind>,
}

impl Scan<'_> {
    /// Starts the clock.
    pub fn for_up_to(self, time: Option<Duration>) -> Self {
        Self { deadline: time.and_then(|time| Instant::now().checked_add(time)), ..self }
    }

    pub fn must_stop(&self) -> bool {
        self.observer.is_interrupted() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// How many cases one core judges in `time`, going by the trial's estimate.
    pub fn affordable(&self, time: Duration) -> u64 {
        let cases = time.as_nanos() / self.trial.cost(self.domain).as_nanos().max(1);
        cases.try_into().unwrap_or(u64::MAX)
    }

    pub fn run(&self, stretches: &[Stretch], until: Until) -> Tally {
        let size = self.affordable(BATCH_TIME).clamp(1, LARGEST_BATCH);
        let batches = stretches.iter().flat_map(|stretch| {
            let Range { start, end } = stretch.numbers;
            (start..end).step_by(size as usize).map(move |first| Stretch {
                numbers: first..end.min(first.saturating_add(size)),
                ..stretch.clone()
            })
        });

        // Batches are handed out in order and each is finished, so all before an ending are done.
        let (ending, cut_short) = (AtomicBool::new(false), AtomicBool::new(false));
        let goes_on = |_: &_| {
            if ending.load(Ordering::Relaxed) {
                return false;
            }
            cut_short.store(self.must_stop(), Ordering::Relaxed);
            !cut_short.load(Ordering::Relaxed)
        };
        let ledger = Mutex::new(Ledger::default());
        batches.take_while(goes_on).fuse().enumerate().par_bridge().for_each_init(
            Batch::default,
            |batch, (turn, stretch)| {
                let tally = self.judge(&stretch, batch, until);
                ending.fetch_or(ends(&tally, until), Ordering::Relaxed);
                ledger.lock().expect("a panic ends the scan").enter(turn, tally, until);
            },
        );

        let mut total = ledger.into_inner().expect("a panic ends the scan").total;
        total.cut_short = cut_short.into_inner() && !ends(&total, until);
        total
    }

    fn judge(&self, stretch: &Stretch, batch: &mut Batch, until: Until) -> Tally {
        batch.clear();
        stretch.source.fill(stretch.numbers.clone(), batch);
        let mut tally = Tally::default();
        let mut cases = 0;
        for (case, mut judgement) in itertools::zip_eq(batch.iter(), self.trial.judge(batch)) {
            if let (Verdict::Fail(kind), Some(wanted)) = (judgement.verdict, self.only)
                && kind != wanted
            {
                judgement.verdict = Verdict::Unjudged;
            }
            cases += 1;
            tally.count(self.domain, case, judgement);
            if ends(&tally, until) {
                break;
            }
        }
        tally.by_strategy.insert(stretch.strategy, cases);
        self.observer.judged(cases);
        tally
    }
}

#[inline]
fn ends(tally: &Tally, until: Until) -> bool {
    tally.oracle_failure.is_some() || (tally.failures > 0 && until != Until::End)
}

/// Adds up batches in the order they were handed out, and drops those after an ending.
#[derive(Default)]
struct Ledger {
    total: Tally,
    next_turn: usize,
    waiting: BTreeMap<usize, Tally>,
}

impl Ledger {
    fn enter(&mut self, turn: usize, tally: Tally, until: Until) {
        self.waiting.insert(turn, tally);
        while !ends(&self.total, until)
            && let Some(next) = self.waiting.remove(&self.next_turn)
        {
            self.total.absorb(next);
            self.next_turn += 1;
        }
    }
}
