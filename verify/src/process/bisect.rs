//! Gets a verdict for each case of a batch, taking the batch apart where a run breaks.
//!
//! A crash loses buffered answers and a skipped line shifts them, so nothing that a broken run
//! printed is believed. Its parts are run instead, down to one case. If all the parts are sound,
//! the fault needs cases from more than one.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::launch::{Launch, Launcher};
use super::run::{Finished, Limits};
use super::{ProgramRunner, Settings, halves};
use crate::engine::{
    FailedRun, Halt, Judged, Judgement, Kind, Load, Observed, RunOptions, Until, Verdict,
};
use crate::judge::compare::output::{digest, excerpt, words};

/// While shrinking, a case must pass a limit by this factor. The search would otherwise end on the
/// very edge, at a case that passes when it is run again.
const MARGIN: f64 = 1.5;

/// Any judge's input may have this many cases, so a program must take them within its memory.
const FEW_CASES: usize = 100;

struct Bisection<'a> {
    launcher: &'a Launcher<'a>,
    runner: &'a ProgramRunner,
    settings: &'a Settings,
    options: &'a RunOptions<'a>,
    judgements: Vec<Option<Judgement>>,
    /// The result so far, apart from the judgements.
    judged: Judged,
}

/// What the runs that ended by themselves took.
#[derive(Clone, Copy, Default)]
struct RunUsage {
    /// Without the launches, of which a whole batch has only one.
    work: Duration,
    output: usize,
}

/// What judging some cases took, or a break if the batch ends there.
type BisectStep = ControlFlow<(), RunUsage>;

/// `withheld` has the verdict on each case that the subject is not to get.
pub fn bisect_batch(launcher: &Launcher, withheld: &[Option<Verdict>]) -> Judged {
    let (runner, options) = (launcher.runner, launcher.input.options);
    let settings = &runner.protocol.settings;
    let judgements = withheld.iter().map(|verdict| verdict.map(Into::into)).collect();
    let answered = if options.wants_answers { withheld.len() } else { 0 };
    let answers = (0..answered).map(|at| Some(digest(&launcher.expected.text(at)?))).collect();
    let judged = Judged { answers, ..Judged::default() };
    let mut bisection = Bisection { launcher, runner, settings, options, judgements, judged };
    let sent = (0..withheld.len()).filter(|&at| withheld[at].is_none());
    // Cases whose output cannot be read go last, in inputs of their own.
    let (unread, read): (Vec<_>, Vec<_>) = sent.partition(|&at| launcher.is_unreadable(at));
    unread.iter().for_each(|&at| bisection.judgements[at] = Some(Verdict::Unjudged.into()));
    let size = launcher.input_size();
    for (nth, input) in read.chunks(size).chain(unread.chunks(size)).enumerate() {
        if (nth > 0 && options.must_stop()) || bisection.judge(input, false).is_break() {
            break;
        }
    }
    let judgements = bisection.judgements.into_iter().map_while(|judgement| judgement).collect();
    Judged { judgements, ..bisection.judged }
}

impl Bisection<'_> {
    /// `is_suspect` says that a run with these cases in it broke, and nothing explains that yet.
    fn judge(&mut self, places: &[usize], is_suspect: bool) -> BisectStep {
        let sizer = &self.runner.sizer;
        if places.len() > 2 * sizer.batch_size() {
            return self.judge_parts(&halves(places), is_suspect.then_some(Duration::MAX));
        }
        let is_first = sizer.launch().is_none();
        let mut launch = self.launch(places, self.limits(places))?;
        if is_first && launch.outcome == Err(Kind::Timeout) {
            // A first run may have had to load or compile something.
            launch = self.launch(places, self.limits(places))?;
        }
        let (Err(kind), [_, _, ..]) = (&launch.outcome, places) else {
            return self.accept(places, &launch);
        };

        let (kind, limits, failures) = (*kind, self.limits(places), self.failures());
        let work = launch.run.time.saturating_sub(sizer.launch().unwrap_or_default());
        let explains = if kind == Kind::Timeout { work / 2 } else { Duration::MAX };
        let parts = match self.first_unanswered(places, &launch).filter(|_| !is_suspect) {
            Some(nth) => vec![&places[..nth], &places[nth..=nth], &places[nth + 1..]],
            None => halves(places),
        };
        let by_parts = self.judge_parts(&parts, Some(explains));
        match (kind, by_parts) {
            _ if self.failures() > failures || self.judged.oracle_failure.is_some() => by_parts,
            (Kind::Timeout, Continue(spent)) if spent.work < explains => {
                let launches = sizer.launch().unwrap_or_default() * places.len().min(4) as u32;
                let time = self.settings.timeout + spent.work * 4 + launches;
                let launch = self.launch(places, Limits { time, ..limits })?;
                self.accept(places, &launch)
            }
            (Kind::Timeout, _) => by_parts,
            (Kind::OutputLimit, Continue(spent)) if spent.output < limits.output / 2 => {
                self.accept(places, &launch)
            }
            (Kind::MemoryLimit, _) if places.len() <= FEW_CASES => self.accept(places, &launch),
            // What adds up over a great many cases is no fault of any.
            (Kind::OutputLimit | Kind::MemoryLimit, _) => {
                sizer.cap(places.len() / 4);
                by_parts
            }
            _ => self.accept(places, &launch),
        }
    }

    fn failures(&self) -> usize {
        self.judged.failed_runs.len()
    }

    /// Where the output of a run that was cut off ends. Many languages flush theirs as they crash.
    fn first_unanswered(&self, places: &[usize], launch: &Launch) -> Option<usize> {
        let mut printed = words(&launch.run.output).count();
        let is_unanswered = |&at: &usize| {
            let rest = printed.checked_sub(self.launcher.words(at));
            rest.map(|rest| printed = rest).is_none()
        };
        places.iter().position(is_unanswered).filter(|_| !launch.run.ending.is_success())
    }

    /// A suspicion is followed up past the deadline, for a while, or until the runs have taken as
    /// long as `unexplained`.
    fn judge_parts(&mut self, parts: &[&[usize]], unexplained: Option<Duration>) -> BisectStep {
        let mut total = RunUsage::default();
        let failures = self.failures();
        for part in parts.iter().filter(|part| !part.is_empty()) {
            let is_unexplained = unexplained.is_some_and(|time| total.work < time);
            let is_suspect = is_unexplained && self.failures() == failures;
            let has_grace = is_suspect && !self.options.is_shrinking;
            let grace = if has_grace { self.settings.timeout * 3 } else { Duration::ZERO };
            let end = self.options.deadline.and_then(|deadline| deadline.checked_add(grace));
            let is_late = end.is_some_and(|end| Instant::now() >= end);
            if self.options.observer.is_interrupted() || is_late {
                return Break(());
            }
            let spent = self.judge(part, is_suspect)?;
            total = RunUsage { work: total.work + spent.work, output: total.output + spent.output };
        }
        Continue(total)
    }

    fn limits(&self, places: &[usize]) -> Limits {
        let (settings, sizer) = (self.settings, &self.runner.sizer);
        let margin = if self.options.is_shrinking { MARGIN } else { 1.0 };
        let time = match (places.len(), self.options.only) {
            // A time-out is of no interest then, so it is not waited for.
            (1, Some(kind)) if kind != Kind::Timeout && kind != Kind::MemoryLimit => {
                (Duration::from_millis(100) + sizer.slowest() * 3).min(settings.timeout)
            }
            (1, _) => settings.timeout.mul_f64(margin),
            // A case that passes the time limit must not hide in a batch that has time to spare.
            (cases, _) => sizer.patience(cases).min(settings.timeout),
        };
        let limits = self.launcher.limits(places, time);
        Limits { memory: (limits.memory as f64 * margin) as u64, ..limits }
    }

    fn launch(&mut self, places: &[usize], limits: Limits) -> ControlFlow<(), Launch> {
        match self.launcher.launch(places, limits) {
            Ok(launch) => return Continue(launch),
            Err(Halt::Interrupted) => {}
            Err(Halt::Failed(error)) => {
                self.judgements[places[0]] = Some(Verdict::OracleFailed.into());
                self.judged.oracle_failure = Some(error.to_string());
            }
        }
        Break(())
    }

    fn note_signals(&mut self, places: &[usize], run: &Finished) {
        if let [at] = *places {
            let memory = run.memory as f32 / self.settings.memory as f32;
            let shares = [run.busy_time.div_duration_f32(self.settings.timeout), memory];
            self.judged.loads.push((at, Load { time: run.busy_time, shares }));
        }
        // With no oracle every right answer is empty, so the search follows the subject's own.
        if self.options.wants_answers
            && places
                .iter()
                .all(|&at| self.launcher.words(at) == 0 && self.launcher.gaps[at].is_none())
        {
            let whole = || (places.len() == 1).then(|| vec![&run.output[..]]);
            let own = whole().or_else(|| self.runner.protocol.divide(&run.output, places.len()));
            for (&at, answer) in places.iter().zip(own.into_iter().flatten()) {
                self.judged.answers[at] = Some(digest(answer));
            }
        }
    }

    /// Takes a launch as the last word on its cases.
    fn accept(&mut self, places: &[usize], launch: &Launch) -> BisectStep {
        let Launch { run, outcome } = launch;
        let is_over = run.time > self.settings.timeout || run.memory > self.settings.memory;
        let is_in_margin = is_over && self.options.is_shrinking && places.len() == 1;
        let mut failed = Vec::new();
        match outcome {
            Ok(_) if is_in_margin => self.judgements[places[0]] = Some(Verdict::Unjudged.into()),
            Ok(judgements) => {
                for (nth, (&at, judgement)) in places.iter().zip(judgements).enumerate() {
                    self.judgements[at] = Some(*judgement);
                    match judgement.verdict {
                        Verdict::Fail(kind) => failed.push((nth, kind)),
                        Verdict::Unjudged => self.judged.only_run.push(at),
                        _ => {}
                    }
                }
            }
            Err(kind) => {
                let open = places.iter().position(|&at| self.judgements[at].is_none());
                let nth = open.unwrap_or(places.len() - 1);
                self.judgements[places[nth]] = Some(Verdict::Fail(*kind).into());
                failed.push((nth, *kind));
            }
        }
        let work = run.time.saturating_sub(self.runner.sizer.launch().unwrap_or_default());
        let spent = RunUsage { work, output: run.output.len() };
        if failed.is_empty() {
            self.note_signals(places, run);
            return Continue(spent);
        }

        self.judged.failed_time = self.judged.failed_time.max(run.busy_time);
        let (seen, together) = (launch.observed(places.len()), Arc::<[usize]>::from(places));
        let answers = self.launcher.answers(places, run);
        for (nth, kind) in failed {
            let got = answers.as_ref().map_or(seen.got.clone(), |answers| excerpt(answers[nth], 0));
            let (case, seen) = (places[nth], Observed { got, ..seen.clone() });
            self.judged.failed_runs.push(FailedRun { case, together: together.clone(), seen });
            let values = self.launcher.input.cases.case(case);
            if self.options.until == Until::Failure && self.options.is_of_interest(values, kind) {
                return Break(());
            }
        }
        Continue(spent)
    }
}
