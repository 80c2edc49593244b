//! Runs a user's function under the watchdog and the limit on its stack, and keeps its history.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::history::History;
use super::saved::SavedCases;
use super::stack;
use super::watchdog::{self, Caller, WatchedInputs};
use crate::domain::{Batch, Case, Decimal, Domain};
use crate::engine::{Costs, Explanation, Judged, RunOptions, Runner, Summary};
use crate::judge::{Crash, catch, locked, turn_of_last_panic};

pub struct Minder {
    pub brief: Mutex<Arc<Brief>>,
    pub history: Mutex<History>,
}

/// What is needed to report a case without the harness.
#[derive(Clone)]
pub struct Brief {
    pub problem: String,
    pub subject: String,
    pub saved: SavedCases,
    pub timeout: Duration,
}

thread_local! {
    /// Whether the stack of each call is measured, which costs much more than most calls.
    static MEASURES_EACH: Cell<bool> = const { Cell::new(false) };
}

impl Minder {
    #[inline]
    pub fn call<O>(&self, case: &[Decimal], function: impl FnOnce() -> O) -> Result<O, Crash> {
        let call = || {
            let result = catch(|| watchdog::watched(Caller::Function, case, function));
            result.inspect_err(|crash| {
                locked(&self.history).note_crash(turn_of_last_panic(), case, crash)
            })
        };
        if !MEASURES_EACH.get() {
            return call();
        }
        match stack::measured(call) {
            (Ok(_), Some(allowed)) => Err(Crash(format!(
                "a stack overflow on a thread of {} KiB; `stack` allows more",
                allowed >> 10
            ))),
            (result, _) => result,
        }
    }

    pub fn brief(&self) -> Arc<Brief> {
        locked(&self.brief).clone()
    }
}

fn measuring_each<T>(work: impl FnOnce() -> T) -> T {
    let outer = MEASURES_EACH.replace(true);
    let result = work();
    MEASURES_EACH.set(outer);
    result
}

/// The runner of a function that is called through the minder.
pub struct Minded<'a>(pub Box<dyn Runner + 'a>, pub Arc<Minder>, pub Domain);

impl Runner for Minded<'_> {
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged {
        let Self(runner, minder, domain) = self;

        // It may have been the oracle that went deep, which only a second run can tell.
        let judged =
            watchdog::over(minder, WatchedInputs::Cases(cases), || {
                match stack::measured(|| runner.judge(cases, options)) {
                    (judged, None) => judged,
                    _ => measuring_each(|| runner.judge(cases, options)),
                }
            });
        locked(&minder.history).note(domain, cases, &judged.judgements);
        judged
    }

    fn explain(&self, cases: &[Case], focus: usize, options: &RunOptions) -> Explanation {
        let explain = || measuring_each(|| self.0.explain(cases, focus, options));
        watchdog::over(&self.1, WatchedInputs::Cases(&cases.iter().collect()), explain)
    }

    fn costs(&self, domain: &Domain) -> Costs {
        self.0.costs(domain)
    }

    fn summary(&self) -> Summary {
        self.0.summary()
    }
}
