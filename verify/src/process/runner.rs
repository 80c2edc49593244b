//! A program as the subject.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::batch_sizer::{BatchSizer, LARGEST_BATCH};
use super::bisect::bisect_batch;
use super::launch::Launcher;
use super::run::{Fill, Program};
use super::sanitizer::may_explain;
use super::{LAUNCH_COST, Protocol, Sanitizer};
use crate::domain::{Batch, Case, Decimal, Domain};
use crate::engine::{
    Costs, Explanation, Halt, Judged, Kind, Remark, RunOptions, Runner, Summary, Verdict,
};
use crate::judge::compare::output::excerpt;
use crate::judge::compare::{AnswerForm, Rule, lines};
use crate::judge::{BatchInput, Judge, NoAnswer};

/// What the plan allows for a case in a batch.
const CASE_COST: Duration = Duration::from_micros(1);

const NO_SERVER: &str = "the fork server does not work with this build or system, so each run was a plain launch, which is slower";

const NO_SANITIZER: &str = "it was not run under the sanitizers, as that build failed";

pub struct ProgramRunner {
    pub(super) program: Arc<Program>,
    pub(super) protocol: Arc<Protocol>,
    pub(super) form: AnswerForm,
    /// Sizes batches by the time of the subject alone.
    pub(super) sizer: BatchSizer,
    /// Sizes batches by the time of the subject with its generator, reference and checker.
    overall: BatchSizer,
    judge: Arc<dyn Judge<[u8]>>,
    /// Present if the subject's language has sanitizers. The error says why that build failed.
    sanitizer: Option<Result<Sanitizer, String>>,
    /// Whether each case, or nearly each, costs a launch of some program.
    is_expensive: bool,
}

impl ProgramRunner {
    pub fn new(
        program: Arc<Program>,
        protocol: Arc<Protocol>,
        judge: Arc<dyn Judge<[u8]>>,
        is_sanitized: bool,
    ) -> Self {
        let [sizer, overall] = [(); 2].map(|()| BatchSizer::new(&protocol.settings));
        let Rule { form, cost, .. } = judge.rule();
        let has_few_cases = protocol.settings.max_cases() < 8;
        let is_expensive = has_few_cases || cost >= LAUNCH_COST || protocol.generator().is_some();
        let build = is_sanitized.then(|| program.sanitized(Fill::Poison)).flatten();
        let sanitizer = build.map(|build| build.map(|_| Sanitizer::default()).map_err(Into::into));
        Self { program, protocol, form, sizer, overall, judge, sanitizer, is_expensive }
    }

    /// The verdict on a case that the subject does not get. One with no known answer can still
    /// show a crash or pass a limit, if those are what is being looked for.
    fn withheld(launcher: &Launcher, at: usize) -> Option<Verdict> {
        let BatchInput { cases, options, .. } = launcher.input;
        let is_of_answer =
            |kind| ![Kind::Crash, Kind::UndefinedBehavior].contains(&kind) && may_explain(kind);
        let is_useless = launcher.is_unreadable(at)
            && (options.wants_errors || options.only.is_some_and(is_of_answer));
        if launcher.gaps[at] == Some(NoAnswer::Undefined) {
            return Some(Verdict::Undefined);
        }
        // A failure can be expensive to pin down, so the subject is spared those that would not count.
        (is_useless || !options.is_simple_enough(cases.case(at))).then_some(Verdict::Unjudged)
    }

    fn explain_run(&self, input: &BatchInput, focus: usize) -> Result<Explanation, Halt> {
        let (expected, halt) = self.judge.expect(input);
        halt.map_or(Ok(()), Err)?;
        let (places, options) = ((0..input.cases.len()).collect_vec(), input.options);
        let gaps = expected.gaps();
        let launcher = Launcher { runner: self, input, expected: &*expected, gaps: &gaps };
        if gaps.len() < places.len() {
            return Err(Halt::Interrupted);
        }
        if gaps.contains(&Some(NoAnswer::Undefined)) {
            return Ok(Explanation::bare(Verdict::Undefined, focus));
        }
        if options.verbatim.is_none() {
            launcher.keep_inputs(&places);
        }
        let more =
            if places.len() > 1 { self.sizer.patience(places.len()) } else { Duration::ZERO };
        let timeouts = options.verbatim.map_or(1, |file| self.protocol.cases_in_file(file, 1));
        let time = self.protocol.settings.timeout * timeouts + more + options.extra_time;
        let launch = launcher.launch(&places, launcher.limits(&places, time))?;
        let (focus, verdict) = match &launch.outcome {
            Err(kind) => (focus, Verdict::Fail(*kind)),
            Ok(judgements) => Explanation::choose(focus, judgements.iter().map(|one| one.verdict)),
        };

        let answer = launcher.answers(&places, &launch.run);
        let answer = answer.map(|answers| self.protocol.swap_number(answers[focus], focus));
        let stdin = String::from_utf8_lossy(&input.text()?.stdin(&places)).into();
        let seen = launch.observed(places.len());
        if let Some(Ok(sanitizer)) = &self.sanitizer
            && !matches!(verdict, Verdict::Fail(kind) if !may_explain(kind))
            && let Some(finding) =
                sanitizer.finding(&launcher, &places, verdict.is_bad().then_some(&seen))
        {
            let run = &launch.run;
            let plain = match verdict {
                Verdict::Fail(_) if !run.ending.is_success() => {
                    format!("ends with {}", run.describe())
                }
                Verdict::Fail(_) => format!("prints {}", excerpt(&run.output, 0)),
                _ => "shows no fault here".into(),
            };
            let details = vec![format!("without the sanitizers it {plain}")];
            let remark = Remark { details, ..expected.remark(focus, None) };
            let verdict = Verdict::Fail(Kind::UndefinedBehavior);
            return Ok(Explanation::new(verdict, focus, stdin, remark, finding.observed()));
        }
        if verdict.is_bad() {
            expected.recheck(focus, answer.as_deref())?;
        }
        let mut remark = expected.remark(focus, answer.as_deref());
        for text in remark.got.iter_mut().chain([&mut remark.expected]) {
            let renumbered = self.protocol.swap_number(text.as_bytes(), focus);
            *text = String::from_utf8_lossy(&renumbered).into();
        }
        let has_lines = verdict.is_bad() && self.form != AnswerForm::Unread;
        let texts = expected.text(focus).zip(answer).filter(|_| has_lines);
        let lines = texts.and_then(|(right, got)| {
            let [right, got] = [&right, &got].map(|text| self.protocol.swap_number(text, focus));
            lines::marked(&right, &got, remark.word)
        });
        Ok(Explanation { lines, ..Explanation::new(verdict, focus, stdin, remark, seen) })
    }
}

impl Runner for ProgramRunner {
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged {
        let started = Instant::now();
        let input = BatchInput::new(cases, &self.protocol.format, options);
        let (expected, halt) = self.judge.expect(&input);
        let gaps = expected.gaps();
        let launcher = Launcher { runner: self, input: &input, expected: &*expected, gaps: &gaps };
        let withheld = (0..gaps.len()).map(|at| Self::withheld(&launcher, at)).collect_vec();
        let mut judged = bisect_batch(&launcher, &withheld);
        if let Some(Ok(sanitizer)) = &self.sanitizer
            && judged.oracle_failure.is_none()
            && !(options.is_plain && options.is_rerun)
        {
            sanitizer.look(&launcher, &withheld, &mut judged, started.elapsed());
        }
        let is_complete = judged.judgements.len() == gaps.len() && judged.oracle_failure.is_none();
        if let Some(halt) = halt.filter(|_| is_complete) {
            judged.halt(halt);
        }
        judged.failed_runs.iter().for_each(|run| launcher.keep_inputs(&run.together));
        let is_answered = gaps.len() == cases.len() && !gaps.contains(&Some(NoAnswer::Unknown));
        let is_usual = is_answered && options.input_size.is_none();
        if is_usual && judged.failed_runs.is_empty() && !cases.is_empty() {
            self.overall.note(cases.len(), started.elapsed(), 0);
        }
        judged
    }

    fn explain(&self, cases: &[Case], focus: usize, options: &RunOptions) -> Explanation {
        let cases = cases.iter().collect();
        let options = RunOptions { is_explaining: true, ..*options };
        self.explain_run(&BatchInput::new(&cases, &self.protocol.format, &options), focus)
            .unwrap_or_else(|halt| Explanation::of_halt(halt, focus))
    }

    fn admits(&self, case: &[Decimal]) -> bool {
        self.protocol.admits(case)
    }

    fn is_forking(&self) -> bool {
        self.program.is_forking()
    }

    fn stop_forking(&self) {
        self.program.stop_forking();
    }

    fn costs(&self, domain: &Domain) -> Costs {
        let (own, width) =
            if self.is_expensive { (LAUNCH_COST, Costs::NARROW) } else { (CASE_COST, Costs::WIDE) };
        let measured = self.overall.cost().or(self.sizer.cost());
        Costs {
            estimate: own + self.judge.cost(domain),
            measured: Some(measured.unwrap_or(self.protocol.settings.timeout)),
            launch: self.sizer.launch().max(self.overall.launch()).unwrap_or_default(),
            limit: self.protocol.settings.timeout,
            batch_size: self.sizer.batch_size().min(self.overall.batch_size()) as u64,
            width,
            cases_per_input: self.protocol.settings.max_cases(),
        }
    }

    fn summary(&self) -> Summary {
        let (mut summary, settings) = (self.judge.summary(), &self.protocol.settings);
        let (largest, ceiling) = self.sizer.largest_and_ceiling();
        if ceiling < settings.max_cases().min(LARGEST_BATCH) {
            summary.notes.push(format!("batches were cut to {ceiling} cases, as larger ones exceeded the limit on memory or output"));
        } else if largest == 1 && ceiling > 1 && self.sizer.launch() > Some(settings.timeout / 2) {
            summary.notes.push("it is so slow to start that no input had more than one case; a longer --timeout allows more".into());
        }
        summary.notes.extend(self.sanitizer.as_ref().map(|sanitizer| match sanitizer {
            Ok(sanitizer) => sanitizer.note(),
            Err(error) => format!("{NO_SANITIZER}: {}", error.lines().take(3).join(" ")),
        }));
        summary.notes.extend(self.program.lacks_server().then(|| NO_SERVER.into()));
        summary
    }
}
