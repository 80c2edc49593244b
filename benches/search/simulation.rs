//! A program that is only modelled: it says what it would answer and how long it would take.
//!
//! The clock moves by those times alone, so a search gives the same result on every machine.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use counterplay::internals::domain::{Batch, Case, Decimal, Domain};
use counterplay::internals::engine::{
    Check, Costs, Distance, Explanation, Judged, Kind, Load, Observer, Plan, RunOptions, Runner,
    Summary, Unit, Verdict,
};
use counterplay::internals::judge::compare::output::digest;

const BUDGET: Duration = Duration::from_secs(10);
pub const LIMIT: Duration = Duration::from_secs(2);
/// To make a value, to write it, and for the program and the reference to read it.
const VALUE_TIME: Duration = Duration::from_nanos(500);

pub struct Fault {
    pub name: &'static str,
    pub input: &'static str,
    /// What the smallest case takes.
    pub launch: Duration,
    pub run: fn(&[i128]) -> Run,
    /// A stored test that the program passes, and the numbers in its source.
    pub sample: &'static [i128],
    pub numbers: &'static [i128],
}

#[derive(Default)]
pub struct Run {
    pub answer: i128,
    pub is_wrong: bool,
    /// Beyond the launch and the reading.
    pub time: Duration,
    /// These are parts of what is allowed.
    pub memory: f32,
    pub error: Option<f64>,
    /// Whether the reference runs out of time.
    pub is_unjudged: bool,
}

struct Simulation<'a> {
    fault: &'a Fault,
    has_errors: bool,
    start: Instant,
    nanos: AtomicU64,
    found: OnceLock<Duration>,
}

impl Fault {
    /// The seconds on one core until a case fails, or `None` if none does within the budget.
    pub fn search(&self, seed: u64, without: Option<&'static str>) -> Option<f64> {
        let domain = self.input.parse::<Domain>().expect("each fault has a valid declaration");
        let simplest = domain.build(|span, _| Some(span.range.simplest()));
        let has_errors = simplest.is_some_and(|case| self.run_on(&case).error.is_some());
        let (nanos, found) = Default::default();
        let simulation =
            Simulation { fault: self, has_errors, start: Instant::now(), nanos, found };
        let mut check = Check::new("planted", self.name, Box::new(&simulation), domain);
        check.hints.seeds = vec![self.sample.iter().map(|&value| value.into()).collect()];
        (check.hints.numbers, check.hints.without, check.hints.climbs) =
            (self.numbers.into(), without, true);
        let plan = Plan { exhaustive: false, time: Some(BUDGET), seed, ..Plan::EXHAUSTIVE };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
        pool.install(|| check.run(&plan, &simulation)).expect("only a sweep can be too large");
        simulation.found.get().map(Duration::as_secs_f64)
    }

    fn run_on(&self, case: &[Decimal]) -> Run {
        (self.run)(&Vec::from_iter(case.iter().map(|value| value.units())))
    }
}

impl Observer for Simulation<'_> {
    fn now(&self) -> Instant {
        self.start + Duration::from_nanos(self.nanos.load(Relaxed))
    }

    /// Shrinking is not measured.
    fn is_interrupted(&self) -> bool {
        self.found.get().is_some()
    }
}

impl Runner for &Simulation<'_> {
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged {
        let mut judged = Judged::default();
        for (at, case) in cases.iter().enumerate().take_while(|_| !options.must_stop()) {
            let run = self.fault.run_on(case);
            let time = self.fault.launch + VALUE_TIME * case.len() as u32 + run.time.min(LIMIT);
            let spent = if run.is_unjudged { time + LIMIT } else { time };
            self.nanos.fetch_add(spent.as_nanos() as u64, Relaxed);
            let error = run.error.unwrap_or_default();
            let verdict = match run {
                _ if time > LIMIT => Verdict::Fail(Kind::Timeout),
                Run { memory: 1.0.., .. } => Verdict::Fail(Kind::MemoryLimit),
                Run { is_unjudged: true, .. } => Verdict::Unjudged,
                _ => Verdict::of_equality(!run.is_wrong && error < 1.0),
            };
            if verdict.is_bad() {
                self.found.get_or_init(|| self.now() - self.start);
            }
            judged.judgements.push(verdict.with_error(Distance::real(error)));
            judged
                .answers
                .push(options.wants_answers.then(|| digest(run.answer.to_string().as_bytes())));
            judged
                .loads
                .push((at, Load { time, shares: [time.div_duration_f32(LIMIT), run.memory] }));
        }
        judged
    }

    fn explain(&self, _: &[Case], focus: usize, _: &RunOptions) -> Explanation {
        Explanation::bare(Verdict::Unjudged, focus)
    }

    fn costs(&self, _: &Domain) -> Costs {
        let launch = self.fault.launch;
        Costs {
            measured: Some(launch),
            launch,
            limit: LIMIT,
            width: Costs::NARROW,
            ..Costs::fixed(launch)
        }
    }

    fn summary(&self) -> Summary {
        Summary { unit: self.has_errors.then_some(Unit::Absolute), ..Summary::default() }
    }
}
