//! A second build of a program, which stops at undefined behaviour and poisons unset memory.
//!
//! Its time and memory are never judged. A wrong answer of it counts only if a third build, which
//! differs in putting zeros where this one puts poison, answers rightly.

mod finding;

use std::iter::zip;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use finding::Finding;
use itertools::Itertools;

use super::launch::{Launch, Launcher};
use super::run::{Ending, Fill, Finished, Limits, Program};
use super::{MAX_OUTPUT, Settings, halves};
use crate::engine::map::label::Keeping;
use crate::engine::{FailedRun, Judged, Kind, Observed, RunOptions, Until, Verdict};
use crate::judge::compare::output::{excerpt, words};
use crate::judge::locked;
use crate::text::counted;

/// Under a clock, this build may take this long and then half as long as all the rest, on small inputs
/// and again on large ones. An input that is longer than any before always gets its turn.
const ADVANCE: Duration = Duration::from_secs(1);
const LARGE_BYTES: usize = 2000;

/// This build gets so many times the limits of the plain build.
const SLOWDOWN: u32 = 4;

/// For a map, so many findings are followed up in one batch. The cases after the last are unjudged.
const MAX_FINDINGS: usize = 3;

#[derive(Default)]
pub struct Sanitizer(Mutex<Account>);

#[derive(Default)]
struct Account {
    /// For small inputs and for large ones: its own time, and that of all the rest.
    times: [[Duration; 2]; 2],
    longest: usize,
    cases: u64,
    /// The cases that it did not get through, and how the first of those runs ended.
    unfinished: u64,
    cause: Option<String>,
}

/// Whether a failure may have undefined behaviour for its cause, and is quick to run again.
pub fn may_explain(kind: Kind) -> bool {
    ![Kind::Timeout, Kind::MemoryLimit, Kind::OutputLimit].contains(&kind)
}

/// One input for the sanitized builds of a program.
struct SanitizedInput<'a> {
    program: &'a Program,
    stdin: &'a [u8],
    limits: Limits,
    options: &'a RunOptions<'a>,
}

impl SanitizedInput<'_> {
    fn limits(settings: &Settings, more_time: Duration) -> Limits {
        let memory = settings.memory.saturating_mul(SLOWDOWN.into()).max(1 << 31);
        Limits { time: (settings.timeout + more_time) * SLOWDOWN, output: MAX_OUTPUT, memory }
    }

    fn run(&self, fill: Fill) -> Option<Finished> {
        self.program.sanitized(fill)?.ok()?.run(&[], self.stdin, self.limits, self.options).ok()
    }

    /// Whether the runs are right with zeros and wrong with poison each time, so not by chance.
    fn blames_poison(&self, is_right: impl Fn(Finished) -> bool) -> bool {
        let fits = |fill| self.run(fill).is_some_and(|run| is_right(run) == (fill == Fill::Zero));
        (0..2).all(|_| fits(Fill::Zero) && fits(Fill::Poison))
    }
}

/// The undefined behaviour of a reference that printed `answer` on this input, if it has any.
pub fn in_reference(
    program: &Program,
    stdin: &[u8],
    answer: &[u8],
    settings: &Settings,
    options: &RunOptions,
) -> Option<Finding> {
    let limits = SanitizedInput::limits(settings, Duration::ZERO);
    let trial = SanitizedInput { program, stdin, limits, options };
    let poisoned = trial.run(Fill::Poison)?;
    Finding::of(&poisoned).or_else(|| {
        let differs = poisoned.ending.is_success() && words(&poisoned.output).ne(words(answer));
        let zeroed = differs.then(|| trial.run(Fill::Zero))??;
        let is_blamed = trial.blames_poison(|run| run.output == zeroed.output);
        is_blamed.then(|| Finding::of_poison(&poisoned))
    })
}

impl Sanitizer {
    /// Runs these cases as one input. `failure` is how the plain build failed on them, if it did.
    pub fn finding(
        &self,
        launcher: &Launcher,
        places: &[usize],
        failure: Option<&Observed>,
    ) -> Option<Finding> {
        let (runner, options) = (launcher.runner, launcher.input.options);
        let more_time = runner.sizer.patience(places.len()) + options.extra_time;
        let limits = SanitizedInput::limits(&runner.protocol.settings, more_time);
        let stdin = &launcher.input.text().ok()?.stdin(places);
        let trial = SanitizedInput { program: &runner.program, stdin, limits, options };
        let run = trial.run(Fill::Poison)?;
        let finding = Finding::of(&run);
        if !options.is_shrinking && !options.is_explaining && !options.is_rerun {
            let account = &mut *locked(&self.0);
            if run.ending.is_success() || finding.is_some() {
                account.cases += places.len() as u64;
            } else {
                account.unfinished += places.len() as u64;
                account.cause.get_or_insert_with(|| why_unfinished(&run));
            }
        }
        if finding.is_some() || !matches!(run.ending, Ending::Exited(_)) {
            return finding;
        }
        let poisoned = launcher.judge(places, run).ok().filter(Launch::has_failed)?;
        // Most wrong answers are wrong in every build, and need no third.
        let is_new = failure.is_none_or(|seen| seen.output != poisoned.observed(0).output);
        let is_right = |run| launcher.judge(places, run).is_ok_and(|launch| !launch.has_failed());
        (is_new && trial.blames_poison(is_right)).then(|| Finding::of_poison(&poisoned.run))
    }

    /// The fewest of these cases that are found to show a finding.
    fn narrowed<'p>(
        &self,
        launcher: &Launcher,
        places: &'p [usize],
        failure: Option<&Observed>,
    ) -> Option<(&'p [usize], Finding)> {
        let finding = self.finding(launcher, places, failure)?;
        let parts = if places.len() > 1 { halves(places) } else { Vec::new() };
        let narrower = parts.into_iter().find_map(|part| self.narrowed(launcher, part, None));
        narrower.or(Some((places, finding)))
    }

    /// Whether this build is due on inputs of up to so many bytes, after the rest took this long on them.
    fn is_due(&self, launcher: &Launcher, bytes: usize, rest: Duration) -> bool {
        let (options, mut account) = (launcher.input.options, locked(&self.0));
        if options.is_shrinking {
            return options.is_proving || options.only == Some(Kind::UndefinedBehavior);
        }
        let is_longest = bytes > account.longest;
        account.longest = account.longest.max(bytes);
        let [own, others] = &mut account.times[usize::from(bytes > LARGE_BYTES)];
        *others += rest;
        let has_time = options.deadline.is_none() || options.until == Until::End;
        has_time || is_longest || *own <= ADVANCE + *others / 2
    }

    /// Runs the failures of a batch, and if it is its turn the other cases too. A finding takes the
    /// place of a verdict, as it tells the cause. `rest` is what the batch has taken so far.
    pub fn look(
        &self,
        launcher: &Launcher,
        withheld: &[Option<Verdict>],
        judged: &mut Judged,
        rest: Duration,
    ) {
        let (options, Ok(text)) = (launcher.input.options, launcher.input.text()) else { return };
        let verdict = |at: usize| judged.judgements.get(at).map(|judgement| judgement.verdict);
        let both = zip(withheld, &judged.judgements);
        let sent = both.positions(|(held, one)| held.is_none() && !one.verdict.is_bad());
        let sent = sent.collect_vec();
        let bytes = sent.iter().map(|&at| text.case(at).len()).max().unwrap_or(0);
        let passing = if self.is_due(launcher, bytes, rest) { &sent[..] } else { &[] };
        let is_explicable =
            |at| matches!(verdict(at), Some(Verdict::Fail(kind)) if may_explain(kind));
        // A map's own cases fail by the thousand, and the cause makes no difference to it.
        let failed = judged
            .failed_runs
            .iter()
            .filter(|run| is_explicable(run.case) && options.keeping != Keeping::All);
        let failed = failed.dedup_by(|a, b| a.together == b.together).cloned().collect_vec();

        let started = Instant::now();
        let passing = passing.chunks(launcher.input_size()).enumerate();
        let passing = passing.take_while(|(nth, _)| *nth == 0 || !options.must_stop());
        let failed = failed.iter().map(|run| (&run.together[..], Some(&run.seen)));
        let mut inputs = passing.map(|(_, places)| (places, None)).chain(failed);
        let (mut rest, mut findings) = (None, 0);
        while let Some((places, failure)) = rest.take().or_else(|| inputs.next()) {
            let Some((together, finding)) = self.narrowed(launcher, places, failure) else {
                continue;
            };
            let case = together.iter().copied().rfind(|&at| at < judged.judgements.len());
            let Some(case) = case else { continue };
            judged.failed_runs.retain(|run| run.case != case);
            judged.only_run.retain(|&at| at != case);
            if options.finding.is_some_and(|wanted| wanted != finding.signature()) {
                judged.judgements[case] = Verdict::Unjudged.into();
                continue;
            }
            judged.judgements[case] = Verdict::Fail(Kind::UndefinedBehavior).into();
            let (together, seen) = (together.into(), finding.observed());
            judged.failed_runs.push(FailedRun { case, together, seen });
            // The run ended at its finding, so a map must not take the later cases for right.
            let later = &places[places.partition_point(|&at| at <= case)..];
            findings += 1;
            if options.until == Until::Failure {
                break;
            } else if options.is_mapping && failure.is_none() && !later.is_empty() {
                match findings {
                    ..MAX_FINDINGS => rest = Some((later, None)),
                    _ => later
                        .iter()
                        .for_each(|&at| judged.judgements[at] = Verdict::Unjudged.into()),
                }
            }
        }
        locked(&self.0).times[usize::from(bytes > LARGE_BYTES)][0] += started.elapsed();
    }

    pub fn note(&self) -> String {
        let Account { cases, unfinished, cause, .. } = &*locked(&self.0);
        let ran = format!("{} also ran under ASan and UBSan", counted(*cases, "case"));
        let Some(cause) = cause else { return ran };
        format!("{ran}; that build did not finish {}, {cause}", counted(*unfinished, "other case"))
    }
}

fn why_unfinished(run: &Finished) -> String {
    let said = String::from_utf8_lossy(&run.errors);
    match said.lines().find_map(|line| line.split_once("ERROR: ")) {
        _ if said.contains("ulimit -v") => "as ASan cannot start under `ulimit -v`".into(),
        Some((_, error)) => format!("the first with `{}`", excerpt(error.as_bytes(), 0)),
        None => format!("the first with {}", run.describe()),
    }
}
