//! The library's front door: one value that tests, fuzzes and benchmarks a Rust function.

#[cfg(unix)]
mod aborts;
mod closeness;
mod error;
mod history;
mod last_words;
mod minder;
mod output;
mod progress;
mod saved;
mod signature;
mod stack;
mod subject;
mod timing;
mod typed;
mod values;
mod watchdog;

use std::panic::Location;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub use closeness::Closeness;
use error::cause;
pub use error::{NotHeld, SetupError};
use minder::{Brief, Minded, Minder};
pub use output::Output;
use progress::ShrinkingProgress;
use saved::SavedCases;
pub use signature::Testable;
pub use subject::{FunctionUnderTest, RightAnswers};
use timing::Timer;
pub use values::{Input, Value};

use crate::domain::{Case, Decimal};
use crate::engine::generate::{bytes, edges};
use crate::engine::map::Mapping;
use crate::engine::{Check, CheckRecord, Findings, Outcome, Plan, Verdict};
use crate::judge::locked;
use crate::problem::Problem;
use crate::problem::case_dir::CaseDir;

const MAX_SEEDED_EDGES: usize = 200;
const USUAL_TIMEOUT: Duration = Duration::from_secs(10);
/// The mark on the stack must lie below the frames that make it.
const LEAST_STACK: usize = 16 << 10;

/// A function, its inputs and what is right.
///
/// ```
/// use counterplay::Harness;
///
/// fn my_sort(mut x: Vec<i64>) -> Vec<i64> {
///     x.sort();
///     x
/// }
///
/// let sorts = Harness::of("n:0..50; x[n]:-9..9", |(_, x): (usize, Vec<i64>)| my_sort(x))
///     .satisfies(|(_, x), sorted| sorted.len() == x.len() && sorted.is_sorted());
/// // In a #[test].
/// sorts.test(100_000).unwrap();
/// // As the body of fuzz_target!(|bytes: &[u8]| ...).
/// # let bytes = b"any bytes at all";
/// sorts.fuzz(bytes).unwrap();
///
/// let roots = Harness::of("n:0..1e18", |n: u64| (n as f64).sqrt() as u64).equals(|n| n.isqrt());
/// let failure = roots.without_saved_cases().test(100_000).unwrap_err();
/// assert!(failure.to_string().contains("4503599761588224"));
/// ```
///
/// A failure is shrunk and saved under `counterplay-cases` in your crate, and is tried first from
/// then on. A panic of the function is a failure like any other, and prints nothing until the report.
#[must_use = "nothing is tested until it is run"]
pub struct Harness<'a> {
    ready: Result<Ready<'a>, SetupError>,
    seed: u64,
    unjudged: AtomicU64,
}

struct Ready<'a> {
    check: Check<'a>,
    saved: SavedCases,
    /// The timer of the function, then that of the reference if there is one.
    #[cfg_attr(not(feature = "criterion"), allow(dead_code))]
    timers: Vec<Timer<'a>>,
    /// The number of threads, or 0 for all cores.
    threads: usize,
    minder: Arc<Minder>,
    timeout: Duration,
    stack: usize,
}

impl<'a> Ready<'a> {
    fn new<O: 'a>(
        problem: Problem<'a, O>,
        subject: &str,
        origin: &'static Location<'static>,
        function: impl Fn(&[Decimal]) -> O + Send + Sync + 'a,
        timers: Vec<Timer<'a>>,
    ) -> Self {
        let saved = SavedCases::new(
            problem.case_file.clone().expect("a harness declares its inputs"),
            origin,
        );
        let brief = Brief {
            problem: String::new(),
            subject: subject.into(),
            saved: saved.clone(),
            timeout: USUAL_TIMEOUT,
        };
        let minder =
            Arc::new(Minder { brief: Arc::new(brief).into(), history: Default::default() });
        let own = minder.clone();
        let mut check = problem
            .check_function(subject, move |case: &[Decimal]| own.call(case, || function(case)));
        check.runner = Box::new(Minded(check.runner, minder.clone(), saved.limits().clone()));

        Self {
            check,
            saved,
            timers,
            threads: 0,
            minder,
            timeout: USUAL_TIMEOUT,
            stack: stack::USUAL_STACK,
        }
    }

    fn brief_watchdog(&self) {
        let (problem, subject) = (self.check.problem.clone(), self.check.subject.clone());
        *locked(&self.minder.brief) =
            Brief { problem, subject, saved: self.saved.clone(), timeout: self.timeout }.into();
    }

    /// Holds a record's counterexample to what the function has done so far.
    fn reviewed(&self, mut record: CheckRecord) -> CheckRecord {
        if record.outcome == Outcome::Fail {
            let history = locked(&self.minder.history).clone();
            history.review(&self.check, &mut record);
        }
        record
    }
}

impl<'a> Harness<'a> {
    fn new(ready: Result<Ready<'a>, SetupError>) -> Self {
        ready.iter().for_each(Ready::brief_watchdog);
        Self { ready, seed: Plan::EXHAUSTIVE.seed, unjudged: 0.into() }
    }

    fn ready(&self) -> Result<&Ready<'a>, SetupError> {
        self.ready.as_ref().map_err(Clone::clone)
    }

    fn changed(mut self, change: impl FnOnce(&mut Ready<'a>)) -> Self {
        self.ready.as_mut().map(change).ok();
        self.ready.iter().for_each(Ready::brief_watchdog);
        self
    }

    /// Narrows the named fields, as in `"n:1..50"`.
    pub fn over(self, fields: &str) -> Result<Self, SetupError> {
        let domain = &self.ready()?.check.domain;
        let narrow = domain.replacing(fields, Some(domain));
        let narrow = narrow.map_err(|error| SetupError::Declaration(cause(error)))?;
        Ok(self.changed(|ready| ready.check.domain = narrow))
    }

    /// What reports and benchmarks call the function.
    pub fn named(self, name: &str) -> Self {
        self.changed(|ready| ready.check.subject = name.into())
    }

    /// The seed of the random cases. The default is 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What the oracle may spend on one case: moves for minimax, a million by default, and steps for
    /// equations, 10^8 by default.
    pub fn budget(self, steps: u64) -> Self {
        self.changed(|ready| ready.check.oracle_budget = Some(steps))
    }

    /// The number of threads that call the function. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        self.changed(|ready| ready.threads = threads)
    }

    /// How long the function may take on one case. The default is 10 s. A thread cannot be stopped, so
    /// a case that takes longer is reported and saved, and then the process ends with status 101.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.changed(|ready| ready.timeout = timeout)
    }

    /// The bytes of stack that the function may use, which are at least 16 KiB. The default is the 2 MiB of a test's thread.
    pub fn stack(self, bytes: usize) -> Self {
        self.changed(|ready| ready.stack = bytes.max(LEAST_STACK))
    }

    /// Reads and saves failures in this folder, in place of the crate's `counterplay-cases`.
    pub fn case_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.changed(|ready| ready.saved.folder = Some(CaseDir(folder.into())))
    }

    /// Neither reads nor saves failures, which suits a test that expects one.
    pub fn without_saved_cases(self) -> Self {
        self.changed(|ready| ready.saved.folder = None)
    }

    /// Judges the saved cases, then searches so many more, or the whole domain if it is no larger.
    /// Every run gives the same. If the oracle could not judge them all, there is no verdict, which
    /// is an error.
    pub fn test(&self, cases: u64) -> Result<CheckRecord, NotHeld> {
        self.search(Plan::cases(cases))
    }

    /// Like [`test`](Self::test), but searches for so long. Which cases it reaches then depends on the machine.
    pub fn test_for(&self, time: Duration) -> Result<CheckRecord, NotHeld> {
        self.search(Plan { time: Some(time), cases: None, ..Plan::cases(0) })
    }

    /// Like [`test`](Self::test), but goes on past failures, and divides the domain into regions that are
    /// right, wrong or mixed. They are in the record's `findings.regions`, and an error prints them.
    ///
    /// ```
    /// # use counterplay::Harness;
    /// let triangle = Harness::of("n:1..1e5", |n: u32| n.wrapping_mul(n + 1) / 2).exactly("n*(n + 1)//2");
    /// let regions = triangle.without_saved_cases().map(100_000).unwrap_err().0.findings.regions;
    /// assert_eq!(regions[0].condition, "n < 2^16");
    /// ```
    pub fn map(&self, cases: u64) -> Result<CheckRecord, NotHeld> {
        self.search(Plan { mapping: Mapping::Regions, ..Plan::cases(cases) })
    }

    /// Judges every case of the domain, which may have up to 10^12, and counts the failures.
    pub fn exhaust(&self) -> Result<CheckRecord, NotHeld> {
        self.search(Plan::EXHAUSTIVE)
    }

    /// Judges part `index` of `of` of the domain, counted from 1, so that tests or machines can share it.
    pub fn exhaust_shard(&self, index: u64, of: u64) -> Result<CheckRecord, NotHeld> {
        if !(1..=of).contains(&index) {
            return Err(SetupError::Shard.into());
        }
        self.search(Plan { shard: Some((index, of)), ..Plan::EXHAUSTIVE })
    }

    /// Judges the case that a fuzzer's bytes stand for. A failure is shrunk and saved, so
    /// [`test`](Self::test) meets it from then on. A case that the oracle cannot reach must not end
    /// a campaign, so such cases are counted on standard error instead.
    pub fn fuzz(&self, bytes: &[u8]) -> Result<(), NotHeld> {
        let check = &self.ready()?.check;
        let Some(case) = bytes::decode(&check.domain, bytes) else { return Ok(()) };
        match check.judge(&case) {
            Verdict::Pass | Verdict::Tie | Verdict::Undefined => {}
            Verdict::Unjudged => {
                let count = self.unjudged.fetch_add(1, Ordering::Relaxed) + 1;
                if count.is_power_of_two() {
                    let case = check.domain.line(&case);
                    eprintln!(
                        "counterplay: {count} unjudged so far; the oracle could not judge {case}"
                    );
                }
            }
            Verdict::Fail(_) | Verdict::OracleFailed => return self.shrink(vec![case]),
        }
        Ok(())
    }

    /// The case that a fuzzer's bytes stand for, as a report shows it. The function is not called.
    pub fn case_of(&self, bytes: &[u8]) -> Result<Option<String>, SetupError> {
        let domain = &self.ready()?.check.domain;
        Ok(bytes::decode(domain, bytes).map(|case| domain.line(&case)))
    }

    /// Bytes for a fuzzer to start from: those of the saved cases, and of up to 200 edges.
    ///
    /// ```no_run
    /// # let harness = counterplay::Harness::of("n:u64", u64::isqrt).never_panics();
    /// for (nth, bytes) in harness.fuzz_seeds()?.iter().enumerate() {
    ///     std::fs::write(format!("fuzz/corpus/isqrt/seed-{nth}"), bytes)?;
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fuzz_seeds(&self) -> Result<Vec<Vec<u8>>, SetupError> {
        let Ready { check, saved, .. } = self.ready()?;
        let saved = saved.load()?.into_iter().flat_map(|input| input.cases);
        let edges = edges::of(&check.domain, |_| Vec::new()).into_iter().take(MAX_SEEDED_EDGES);
        Ok(saved
            .chain(edges)
            .filter_map(|case| bytes::encode_plain(&check.domain, &case))
            .collect())
    }

    fn search(&self, plan: Plan) -> Result<CheckRecord, NotHeld> {
        let ready @ Ready { check, saved, minder, .. } = self.ready()?;
        let saved = saved.load()?;
        *locked(&minder.history) = Default::default();
        let plan = Plan { seed: self.seed, times_shrinking: true, ..plan };
        let record = self.on_threads(|| {
            check
                .run_after(&saved, &plan, &ShrinkingProgress::new(minder))
                .map(|record| ready.reviewed(record))
        })?;
        let mut record = record.map_err(|error| SetupError::TooLarge(cause(error)))?;
        let Findings { cases, unjudged, .. } = record.findings;
        if unjudged > 0 && record.outcome == Outcome::Pass {
            record.withdraw(format!(
                "the oracle could not judge {unjudged} of {cases} cases; narrow the domain, or raise the budget"
            ));
        }
        if record.outcome == Outcome::Pass { Ok(record) } else { Err(self.not_held(record)) }
    }

    /// Shrinks the case that has just failed among these, and returns it as the error.
    fn shrink(&self, cases: Vec<Case>) -> Result<(), NotHeld> {
        let ready @ Ready { check, minder, .. } = self.ready()?;
        let plan = Plan { seed: self.seed, times_shrinking: true, ..Plan::EXHAUSTIVE };
        let mut record = self.on_threads(|| {
            ready.reviewed(check.replay(&cases, &plan, &ShrinkingProgress::new(minder)))
        })?;
        if record.outcome == Outcome::Pass {
            let case = check.domain.line(&cases[0]);
            record.withdraw(format!(
                "it failed once and then passed, from {case} on; it is not deterministic"
            ));
        }
        Err(self.not_held(record))
    }

    fn not_held(&self, mut record: CheckRecord) -> NotHeld {
        self.ready.iter().for_each(|ready| ready.saved.save(&mut record));
        NotHeld::checked(record, self.seed)
    }

    fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, SetupError> {
        let &Ready { threads, stack: allowed, .. } = self.ready()?;
        let builder =
            rayon::ThreadPoolBuilder::new().stack_size(allowed.saturating_add(stack::SPARE_STACK));
        let pool =
            builder.num_threads(threads).start_handler(move |_| stack::allow(allowed)).build();
        Ok(pool.map_err(|error| SetupError::Threads(cause(error)))?.install(work))
    }
}
