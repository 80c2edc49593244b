//! How long equations may take on one case, so that hopeless cases do not use up a search by time.
//!
//! A case first gets a small part of the budget. One that needs more is slow, and gets the rest only
//! while slow cases have taken less than a fifth of the time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::engine::{RunOptions, Until};
use crate::judge::locked;
use crate::lang::{Evaluated, Limit, Stop, USUAL_BUDGET};

pub const QUICK_PART: u64 = 256;

/// The part while even those first tries have taken a fifth of the time in vain.
const HURRIED_PART: u64 = 4096;

const ADVANCE: Duration = Duration::from_millis(500);
pub const STEP_COST: Duration = Duration::from_nanos(20);

#[derive(Clone, Copy)]
pub struct Budget {
    pub steps: u64,
    is_racing: bool,
    deadline: Option<Instant>,
}

impl Budget {
    pub fn of(options: &RunOptions) -> Self {
        let deadline = options.deadline.filter(|_| !options.is_explaining);
        let is_racing = deadline.is_some()
            && (options.until == Until::Failure || options.is_shrinking || options.wants_errors);
        Self { steps: options.oracle_budget.unwrap_or(USUAL_BUDGET), is_racing, deadline }
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

#[derive(Default)]
pub struct Patience {
    is_hurried: AtomicBool,
    /// When the first slow case came, and the time taken by first tries that failed and by second tries.
    waits: Mutex<(Option<Instant>, [Duration; 2])>,
}

impl Patience {
    /// `work` gets the steps that it may take.
    #[inline]
    pub fn within<T>(
        &self,
        budget: Budget,
        mut work: impl FnMut(u64) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let part = if self.is_hurried.load(Ordering::Relaxed) { HURRIED_PART } else { QUICK_PART };
        let first = if budget.is_racing { budget.steps / part } else { budget.steps };
        match work(first) {
            Err(Stop::Limit(Limit::Steps | Limit::States)) if budget.is_racing => {
                let [is_hurried, is_spent] = self.note(0, STEP_COST.mul_f64(first as f64));
                self.is_hurried.store(is_hurried, Ordering::Relaxed);
                if is_spent {
                    return Err(Limit::Time.into());
                }
                let (started, outcome) = (Instant::now(), work(budget.steps));
                self.note(1, started.elapsed());
                outcome
            }
            outcome => outcome,
        }
    }

    /// Adds this wait, and returns whether each kind of wait has used up its share of the time.
    fn note(&self, kind: usize, time: Duration) -> [bool; 2] {
        let (started, waits) = &mut *locked(&self.waits);
        waits[kind] += time;
        let share = ADVANCE + started.get_or_insert_with(Instant::now).elapsed() / 5;
        waits.map(|wait| wait > share)
    }
}
