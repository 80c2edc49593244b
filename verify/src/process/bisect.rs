//! Gets a verdict for each case of a batch, taking the batch apart where a run breaks.
//!
//! A crash loses buffered answers and a skipped line shifts them, so nothing that a broken run
//! printed is believed. Its parts are run instead, down to one case. If all the parts are sound,
//! the fault needs cases from more than one.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::launch::{Launch, Launcher};
use super::run::Limits;
use super::{ProgramRunner, Settings, halves};
use crate::engine::{
    FailedRun, Halt, Judged, Judgement, Kind, Observed, RunOptions, Until, Verdict,
};
use crate::judge::compare::output::{excerpt, words};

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
    only_run: Vec<usize>,
    failed_runs: Vec<FailedRun>,
    oracle_failure: Option<String>,
}

/// What the runs that ended by themselves took.
#[derive(Clone, Copy, Default)]
struct RunUsage {
    /// Without the launches, of which a whole batch has only one.
    work: Duration,
    output: usize,
}

/// `withheld` has the verdict on each case that the subject is not to get.
pub fn bisect_batch(launcher: &Launcher, withheld: &[Option<Verdict>]) -> Judged {
    let (runner, options) = (launcher.runner, launcher.input.options);
    let mut bisection = Bisection {
        launcher,
        runner,
        settings: &runner.protocol.settings,
        options,
        judgements: withheld.iter().map(|verdict| verdict.map(Into::into)).collect(),
        only_run: Vec::new(),
        failed_runs: Vec::new(),
        oracle_failure: None,
    };
    let sent = (0..withheld.len()).filter(|&at| withheld[at].is_none());
    // Cases whose output cannot be read go last, in inputs of their own.
    let (unread, read): (Vec<_>, Vec<_>) = sent.partition(|&at| launcher.is_unreadable(at));
    unread.iter().for_each(|&at| bisection.judgements[at] = Some(Verdict::Unjudged.into()));
    let size = options.input_size.unwrap_or(usize::MAX).min(bisection.settings.max_cases());
    let _ =
        read.chunks(size).chain(unread.chunks(size)).enumerate().try_for_each(|(nth, input)| {
            match nth {
                1.. if options.must_stop() => Break(()),
                _ => bisection.judge(input, false).map_continue(drop),
            }
        });
    let Bisection { judgements, only_run, failed_runs, oracle_failure, .. } = bisection;
    let judgements = judgements.into_iter().map_while(|judgement| judgement).collect();
    Judged { judgements, answers: Vec::new(), only_run, failed_runs, oracle_failure }
}

impl Bisection<'_> {
    /// `is_suspect` says that a run with these cases in it broke, and nothing explains that yet.
    fn judge(&mut self, places: &[usize], is_suspect: bool) -> ControlFlow<(), RunUsage> {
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

        let (kind, limits, failures) = (*kind, self.limits(places), self.failed_runs.len());
        let work = launch.run.time.saturating_sub(sizer.launch().unwrap_or_default());
        let explains = if kind == Kind::Timeout { work / 2 } else { Duration::MAX };
        let parts = match self.first_unanswered(places, &launch).filter(|_| !is_suspect) {
            Some(nth) => vec![&places[..nth], &places[nth..=nth], &places[nth + 1..]],
            None => halves(places),
        };
        let by_parts = self.judge_parts(&parts, Some(explains));
        match (kind, by_parts) {
            _ if self.failed_runs.len() > failures || self.oracle_failure.is_some() => by_parts,
            (Kind::Timeout, Continue(spent)) if spent.work < explains => {
                let time = self.settings.timeout
                    + spent.work * 4
                    + sizer.launch().unwrap_or_default() * places.len().min(4) as u32;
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
    fn judge_parts(
        &mut self,
        parts: &[&[usize]],
        unexplained: Option<Duration>,
    ) -> ControlFlow<(), RunUsage> {
        let mut total = RunUsage::default();
        let failures = self.failed_runs.len();
        for part in parts.iter().filter(|part| !part.is_empty()) {
            let is_suspect = unexplained.is_some_and(|time| total.work < time)
                && self.failed_runs.len() == failures;
            let grace = if is_suspect && !self.options.is_shrinking {
                self.settings.timeout * 3
            } else {
                Duration::ZERO
            };
            let end = self.options.deadline.and_then(|deadline| deadline.checked_add(grace));
            if self.options.observer.is_interrupted()
                || end.is_some_and(|end| Instant::now() >= end)
            {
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
                self.oracle_failure = Some(error.to_string());
            }
        }
        Break(())
    }

    /// Takes a launch as the last word on its cases.
    fn accept(&mut self, places: &[usize], launch: &Launch) -> ControlFlow<(), RunUsage> {
        let Launch { run, outcome } = launch;
        let settings = self.settings;
        let is_in_margin = self.options.is_shrinking
            && places.len() == 1
            && (run.time > settings.timeout || run.memory > settings.memory);
        let mut failed = Vec::new();
        match outcome {
            Ok(_) if is_in_margin => self.judgements[places[0]] = Some(Verdict::Unjudged.into()),
            Ok(judgements) => {
                for (nth, (&at, judgement)) in places.iter().zip(judgements).enumerate() {
                    self.judgements[at] = Some(*judgement);
                    match judgement.verdict {
                        Verdict::Fail(kind) => failed.push((nth, kind)),
                        Verdict::Unjudged => self.only_run.push(at),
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
            return Continue(spent);
        }

        let (seen, together) = (launch.observed(places.len()), Arc::<[usize]>::from(places));
        let answers = self.launcher.answers(places, run);
        for (nth, kind) in failed {
            let got = answers.as_ref().map_or(seen.got.clone(), |answers| excerpt(answers[nth], 0));
            let seen = Observed { got, ..seen.clone() };
            self.failed_runs.push(FailedRun {
                case: places[nth],
                together: together.clone(),
                seen,
            });
            if self.options.until == Until::Failure
                && self.options.is_of_interest(self.launcher.input.cases.case(places[nth]), kind)
            {
                return Break(());
            }
        }
        Continue(spent)
    }
}
