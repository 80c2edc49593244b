//! Timing a function and its reference on the same cases.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::domain::{Case, Decimal};

/// A timer calls a function on some cases, and returns how long the calls took.
pub type Timer<'a> = Box<dyn Fn(&[Case]) -> Duration + Send + Sync + 'a>;

/// Making the inputs and dropping the outputs are not timed.
pub fn timer<'a, I, O>(
    input: impl Fn(&[Decimal]) -> I + Send + Sync + 'a,
    function: impl Fn(I) -> O + Send + Sync + 'a,
) -> Timer<'a> {
    Box::new(move |cases| {
        let mut inputs: Vec<I> = cases.iter().map(|case| input(case)).collect();
        let mut outputs = Vec::with_capacity(inputs.len());
        let started = Instant::now();
        outputs.extend(inputs.drain(..).map(|input| function(black_box(input))));
        black_box(&outputs);
        started.elapsed()
    })
}

#[cfg(feature = "criterion")]
impl super::Harness<'_> {
    /// Adds a group that times one call of the function, and of its reference if it has one, on
    /// the same random cases, whose values are spread evenly. It judges no answer, so it fails only if the harness
    /// cannot run or one of the two panics.
    pub fn bench(&self, criterion: &mut criterion::Criterion) -> Result<(), super::NotHeld> {
        use itertools::Itertools;

        use super::watchdog::{self, Caller, WatchedInputs};

        // Too many cases for a branch predictor to learn, and few enough values for the memory.
        const CASES: usize = 1 << 14;
        const VALUES: usize = 1 << 22;
        const CASES_AT_ONCE: usize = 1024;

        let super::Ready { check, timers, minder, .. } = self.ready()?;
        let mut values = 0;
        let has_room = |case: &Case| {
            values += case.len();
            values < VALUES
        };
        let cases = crate::engine::generate::random::spread(&check.domain, self.seed).take(CASES);
        let cases = cases.take_while_inclusive(has_room).collect_vec();
        if cases.is_empty() {
            return self.test(0).map(drop);
        }
        let mut group =
            criterion.benchmark_group(format!("{} on {}", check.subject, check.problem));
        let callers = [("function", Caller::Function), ("reference", Caller::Judge)];
        for ((name, caller), timer) in callers.into_iter().zip(timers) {
            let (mut next, mut rehearsed, mut crashed) = (0, 0, None);
            // The watch would add to the times, so each case is first run once under it.
            let rehearse = |case: &Case| {
                let call = || watchdog::watched(caller, case, || timer(std::slice::from_ref(case)));
                watchdog::over(minder, WatchedInputs::Cases(&[case].into_iter().collect()), call);
            };
            let mut time = |mut calls: u64| {
                let mut total = Duration::ZERO;
                while calls > 0 {
                    let some =
                        &cases[next..cases.len().min(next + CASES_AT_ONCE.min(calls as usize))];
                    let new = rehearsed..rehearsed.max(next + some.len());
                    rehearsed = new.end;
                    let time = || {
                        cases[new].iter().for_each(rehearse);
                        timer(some)
                    };
                    total += crate::judge::catch(time).unwrap_or_else(|_| {
                        crashed = Some(some.to_vec());
                        // Criterion cannot be stopped, but it takes few samples of what is slow.
                        Duration::from_secs(1)
                    });
                    (next, calls) = ((next + some.len()) % cases.len(), calls - some.len() as u64);
                }
                total
            };
            group.bench_function(name, |bencher| bencher.iter_custom(&mut time));
            if let Some(cases) = crashed {
                return self.shrink(cases);
            }
        }
        group.finish();
        Ok(())
    }
}
