//! Judges a stretch of cases on all cores, with the result that one core would get.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::generate::Source;
use super::map::label::{Keeping, KeptCases, Label, SweepLabels};
use super::tally::{Failure, Tally, Witness, origin};
use super::{
    Costs, Distance, FailedRun, Hints, Judged, Judgement, Kind, RunOptions, Runner, Signal, Until,
    Verdict,
};
use crate::domain::{Batch, Domain, Simplicity};

/// A batch stops growing at this many values, whatever size the runner asked for.
const MAX_BATCH_VALUES: usize = 1 << 19;

/// A batch of short inputs has at most this many, so that the cores share the launches.
const MAX_BATCH_LAUNCHES: u64 = 32;

#[derive(Clone)]
pub struct CaseRange<'a> {
    pub strategy: &'static str,
    pub source: &'a dyn Source,
    pub numbers: Range<u64>,
}

impl<'a> CaseRange<'a> {
    pub fn all(strategy: &'static str, source: &'a dyn Source) -> Self {
        Self { strategy, source, numbers: 0..source.size() }
    }

    /// Up to `most` cases from the number `next` on, which is moved past them.
    pub fn next(strategy: &'static str, source: &'a dyn Source, next: &mut u64, most: u64) -> Self {
        let first = std::mem::replace(next, source.size().min(next.saturating_add(most)));
        Self { strategy, source, numbers: first..*next }
    }

    /// Splits off its first `most` cases.
    pub fn take(&mut self, most: u64) -> Self {
        let first = self.numbers.start;
        self.numbers.start = self.numbers.end.min(first.saturating_add(most));
        Self { numbers: first..self.numbers.start, ..self.clone() }
    }

    pub fn size(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }
}

#[derive(Clone, Copy)]
pub struct Scan<'a> {
    pub runner: &'a dyn Runner,
    pub domain: &'a Domain,
    pub hints: &'a Hints<'a>,
    /// Failures that it has no interest in count as unjudged.
    pub options: RunOptions<'a>,
}

impl<'a> Scan<'a> {
    /// Starts the clock.
    pub fn for_up_to(mut self, time: Option<Duration>) -> Self {
        self.options.deadline = time.and_then(|time| self.now().checked_add(time));
        self
    }

    pub fn now(&self) -> Instant {
        self.options.observer.now()
    }

    /// The same with the limits of a search, which shrinking widens by a margin.
    pub fn for_search(mut self) -> Self {
        self.options.is_shrinking = false;
        self
    }

    pub fn plainly(mut self) -> Self {
        self.options.is_plain = true;
        self
    }

    pub fn proving(mut self) -> Self {
        self.options.is_proving = true;
        self
    }

    /// For cases that have passed before.
    pub fn again(mut self) -> Self {
        self.options.is_rerun = true;
        self
    }

    pub fn only(mut self, kind: Option<Kind>) -> Self {
        self.options.only = kind;
        self
    }

    pub fn below(mut self, best: &'a Simplicity) -> Self {
        self.options.below = Some((self.domain, best));
        self
    }

    pub fn in_inputs_of(mut self, cases: usize) -> Self {
        self.options.input_size = Some(cases);
        self
    }

    pub fn costs(&self) -> Costs {
        let costs = self.runner.costs(self.domain);
        let is_split = costs.cases_per_input > 1 && self.options.input_size == Some(1);
        Costs { width: if is_split { Costs::NARROW } else { costs.width }, ..costs }
    }

    /// Whether a case's verdict may depend on the cases that it is sent with.
    pub fn shares_inputs(&self) -> bool {
        self.costs().cases_per_input > 1 && self.options.input_size != Some(1)
    }

    /// Whether a search by the clock must make the most of each launch.
    pub fn starts_slowly(&self) -> bool {
        let Costs { launch, width, .. } = self.costs();
        self.options.deadline.is_some() && width == Costs::WIDE && launch >= Costs::SLOW_LAUNCH
    }

    pub fn must_stop(&self) -> bool {
        self.options.must_stop()
    }

    /// How many cases one core judges in `time`, going by the pace so far.
    pub fn affordable(&self, time: Duration) -> u64 {
        let Costs { measured, estimate, .. } = self.costs();
        cases_in(time, measured.unwrap_or(estimate))
    }

    /// The same by the runner's fixed estimate, which is the same on every run.
    pub fn planned(&self, time: Duration) -> u64 {
        cases_in(time, self.costs().estimate)
    }

    /// The failure, if its case also fails with no other in the input.
    pub fn alone(&self, failure: &Failure) -> Option<Failure> {
        if !failure.was_batched() {
            return Some(failure.clone());
        }
        let case = vec![failure.case.clone()];
        self.for_up_to(None).run(CaseRange::all(origin::SHRINKING, &case), Until::Failure).simplest
    }

    pub fn run(&self, mut stretch: CaseRange, until: Until) -> Tally {
        let scan = Scan { options: RunOptions { until, ..self.options }, ..*self };
        let (total, stride) = (stretch.size(), stretch.source.stride());
        let fair_share = total.div_ceil(rayon::current_num_threads() as u64);
        let size = || {
            let Costs { batch_size, measured, .. } = self.costs();
            match (measured, self.options.input_size) {
                // Where nothing else depends on the machine, nor do the batches.
                (None, _) => stride.unwrap_or(batch_size),
                (_, None) => batch_size.min(fair_share),
                (_, Some(usize::MAX)) => batch_size,
                (_, Some(_)) => batch_size.min(fair_share).min(MAX_BATCH_LAUNCHES),
            }
        };
        let batches =
            std::iter::from_fn(|| Some(stretch.take(size())).filter(|batch| batch.size() > 0));
        // A case may take long to find, and the clock is read after each step.
        let longest = if self.domain.has_conditions() { MAX_BATCH_VALUES / 16 } else { 1 };
        let step = (MAX_BATCH_VALUES / self.domain.longest_case().max(longest)).max(1) as u64;

        // Batches are handed out in order and each is finished, so all before an ending are done.
        let (ending, cut_short) = (AtomicBool::new(false), AtomicBool::new(false));
        let goes_on = |_: &_| {
            if ending.load(Ordering::Relaxed) {
                return false;
            }
            cut_short.store(self.must_stop(), Ordering::Relaxed);
            !cut_short.load(Ordering::Relaxed)
        };
        let ordered = Mutex::new(OrderedTally::default());
        let work = |batch: &mut Batch, (turn, stretch)| {
            let tally = scan.judge(stretch, step, batch);
            ending.fetch_or(tally.ends(until), Ordering::Relaxed);
            ordered.lock().expect("a panic ends the scan").enter(turn, tally, until);
        };
        let batches = batches.take_while(goes_on).fuse().enumerate();
        let Costs { measured, batch_size, .. } = self.costs();
        if measured.is_none() && total <= batch_size && stride.is_none() {
            // Waking another thread would take longer than the work.
            batches.for_each(|turn| work(&mut Batch::default(), turn));
        } else {
            batches.par_bridge().for_each_init(Batch::default, work);
        }

        let mut total = ordered.into_inner().expect("a panic ends the scan").total;
        total.cut_short = (total.cut_short || cut_short.into_inner()) && !total.ends(until);
        total
    }

    /// Makes the cases `step` at a time, so that long ones cannot fill the memory.
    fn judge(&self, mut stretch: CaseRange, step: u64, batch: &mut Batch) -> Tally {
        let (mut total, room) = (Tally::default(), self.options.label_room);
        while stretch.size() > 0 && !total.cut_short && !total.ends(self.options.until) {
            let (first, mut numbers) = (stretch.numbers.start, Vec::new());
            batch.clear();
            while stretch.size() > 0 && batch.values() < MAX_BATCH_VALUES {
                match (stretch.source, stretch.take(step).numbers) {
                    (source, some) if room > 0 => source.fill_numbered(some, batch, &mut numbers),
                    (source, some) => source.fill(some, batch),
                }
                if self.domain.has_rules() && self.must_stop() {
                    break;
                }
            }
            let made = batch.len();
            let unsent = batch.retain(|case| self.runner.admits(case));
            let judged = self.runner.judge(batch, &self.options);
            let labels = SweepLabels::of_batch(
                room,
                &numbers,
                &unsent,
                &judged.judgements,
                stretch.numbers.start,
            );
            let mut tally = Tally { labels, ..self.count(batch, judged, stretch.strategy) };
            if stretch.strategy == origin::SWEEP {
                tally.unsent = (made - batch.len()) as u64;
                tally.sweep_has_gap = tally.cases() - tally.unjudged < batch.len() as u64;
                tally.swept = if tally.sweep_has_gap { 0 } else { stretch.numbers.start - first };
            }
            self.options.observer.judged(tally.cases());
            total.absorb(tally);
            if stretch.size() > 0 && self.must_stop() {
                total.cut_short = true;
                total.sweep_has_gap |= stretch.strategy == origin::SWEEP;
            }
        }
        if room > 0 {
            total.labels.push(stretch.numbers, Label::Unreached);
        }
        total
    }

    fn count(&self, batch: &Batch, judged: Judged, strategy: &'static str) -> Tally {
        let (mut tally, mut cases) = (Tally::default(), 0);
        let mut passes = 0;
        for mut judgement in judged.judgements.iter().copied() {
            cases += 1;
            if self.options.wants_errors {
                tally.errors.extend(
                    error_of(judgement).map(|error| (error, batch.case(cases - 1).to_vec())),
                );
            }
            // Nearly every case is this one, so it is only counted.
            if judgement
                == (Judgement { verdict: Verdict::Pass, oracle: Some(0), error: Distance(0) })
            {
                passes += 1;
                continue;
            }
            let case = batch.case(cases - 1);
            if let Verdict::Fail(kind) = judgement.verdict
                && !self.options.is_of_interest(case, kind)
            {
                judgement = Verdict::Unjudged.into();
            }
            tally.count(self.domain, case, judgement);
            if tally.ends(self.options.until) {
                break;
            }
        }
        *tally.oracle(0) += passes;
        if self.options.keeping != Keeping::None {
            tally.kept = KeptCases::new(self.options.keeping);
            batch
                .iter()
                .zip(&judged.judgements[..cases])
                .for_each(|(case, judgement)| tally.kept.push(case, *judgement));
        }
        let only_run = judged.only_run.iter().copied().filter(|&at| at < cases);
        (tally.only_run, tally.values) = (only_run.clone().count() as u64, batch.values() as u64);
        if self.domain.has_arrays() && !self.options.is_shrinking {
            let passed = (0..cases).filter(|&at| {
                matches!(judged.judgements[at].verdict, Verdict::Pass | Verdict::Tie)
            });
            let longest_passed =
                passed.clone().map(|at| batch.case(at)).max_by_key(|case| case.len());
            tally.longest_passed =
                longest_passed.filter(|_| self.runner.is_forking()).map(Into::into);
            let longest = |places: &mut dyn Iterator<Item = usize>| {
                let case = places.map(|at| batch.case(at)).min_by_key(|case| Reverse(case.len()));
                case.map_or(Vec::new(), |case| self.domain.largest_values(case))
            };
            tally.longest = [longest(&mut passed.into_iter()), longest(&mut only_run.into_iter())];
        }
        tally.credit(strategy, cases as u64);
        tally.cut_short = cases < batch.len() && !tally.ends(self.options.until);
        tally.oracle_failure =
            tally.oracle_failure.map(|plain| judged.oracle_failure.unwrap_or(plain));
        let slowest = judged.loads.iter().max_by_key(|(at, load)| load.rank(batch.case(*at)));
        tally.slowest = slowest.map(|&(at, load)| (load, batch.case(at).to_vec()));
        tally.memory_share =
            judged.loads.iter().map(|(_, load)| load.shares[1]).fold(0.0, f32::max);
        if self.options.wants_signals {
            let signal = |(at, case): (usize, &[_])| Signal {
                case: case.to_vec(),
                answer: judged.answers.get(at).copied().flatten(),
                load: judged.loads.iter().find(|(own, _)| *own == at).map(|(_, load)| *load),
            };
            tally.signals = batch.iter().enumerate().take(cases).map(signal).collect();
        }
        if let Some(failure) = &mut tally.simplest {
            let failed_run =
                judged.failed_runs.into_iter().find(|seen| batch.case(seen.case) == failure.case);
            failure.witness = failed_run.map(|FailedRun { case, together, seen }| {
                let cases = together.iter().map(|&at| batch.case(at).to_vec()).collect();
                let focus = together.partition_point(|&at| at < case);
                Witness::new(cases, focus, failure.kind, Some(seen))
            });
        }
        tally
    }
}

/// A failure that has no error of its own, such as a crash, is as wrong as can be.
fn error_of(Judgement { verdict, error, .. }: Judgement) -> Option<Distance> {
    match verdict {
        Verdict::Fail(_) if error == Distance(0) => Some(Distance::INFINITE),
        Verdict::Pass | Verdict::Tie | Verdict::Fail(_) => Some(error),
        _ => None,
    }
}

fn cases_in(time: Duration, each: Duration) -> u64 {
    (time.as_nanos() / each.as_nanos().max(1)).try_into().unwrap_or(u64::MAX)
}

/// Adds up batches in the order they were handed out, and drops those after an ending.
#[derive(Default)]
struct OrderedTally {
    total: Tally,
    next_turn: usize,
    waiting: BTreeMap<usize, Tally>,
}

impl OrderedTally {
    fn enter(&mut self, turn: usize, tally: Tally, until: Until) {
        self.waiting.insert(turn, tally);
        while !self.total.ends(until)
            && let Some(next) = self.waiting.remove(&self.next_turn)
        {
            self.total.absorb(next);
            self.next_turn += 1;
        }
    }
}
