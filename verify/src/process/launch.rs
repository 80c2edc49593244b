//! One run of the subject on some cases of a batch, and what it showed.

use std::iter::repeat_n;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use itertools::Itertools;

use super::run::{Ending, Finished, Limits};
use super::{MAX_OUTPUT, ProgramRunner};
use crate::domain::fingerprint;
use crate::engine::{Halt, Judgement, Kind, Observed, Verdict};
use crate::judge::compare::AnswerForm;
use crate::judge::compare::output::{self, divide_by_words, excerpt};
use crate::judge::{BatchInput, Expected, NoAnswer};
use crate::text::{counted, printable, shortened};

/// Every run may print this much, whatever its answers need.
const LEAST_OUTPUT: usize = 1 << 20;

/// Room for a double written out in full.
const LONGEST_WORD: usize = 1200;

/// How much of the standard error a report shows.
const ERROR_LINES: usize = 6;
const ERROR_COLUMNS: usize = 160;

/// A batch with its right answers, ready to be sent.
pub struct Launcher<'a> {
    pub runner: &'a ProgramRunner,
    pub input: &'a BatchInput<'a>,
    pub expected: &'a dyn Expected<[u8]>,
    pub gaps: &'a [Option<NoAnswer>],
}

pub struct Launch {
    pub run: Finished,
    /// A judgement for each case, or why the output cannot be matched up with the cases.
    pub outcome: Result<Vec<Judgement>, Kind>,
}

impl Launcher<'_> {
    /// Without the right answer, only a fixed number of words tells where the subject's ends.
    pub fn is_unreadable(&self, at: usize) -> bool {
        self.gaps[at] == Some(NoAnswer::Unknown)
            && !matches!(self.runner.form, AnswerForm::Words(_))
    }

    /// The most cases that go into one input.
    pub fn input_size(&self) -> usize {
        let most = self.runner.protocol.settings.max_cases();
        self.input.options.input_size.map_or(most, |size| size.min(most))
    }

    /// About how many words the right answer has.
    pub fn words(&self, at: usize) -> usize {
        match self.runner.form {
            AnswerForm::Words(words) => words,
            _ => output::words(&self.expected.text(at).unwrap_or_default()).count(),
        }
    }

    pub fn limits(&self, places: &[usize], time: Duration) -> Limits {
        let longest = |&at: &usize| match self.runner.form {
            _ if self.is_unreadable(at) => MAX_OUTPUT,
            AnswerForm::Words(_) => LONGEST_WORD,
            // Numbers may be printed to more digits than the reference's.
            AnswerForm::LikeExpected => 16 * self.expected.text(at).unwrap_or_default().len() + 64,
            AnswerForm::Lines | AnswerForm::Unread => MAX_OUTPUT,
        };
        let output = places.iter().map(longest).fold(LEAST_OUTPUT, usize::saturating_add);
        Limits {
            time,
            output: output.min(self.runner.protocol.settings.output),
            memory: self.runner.protocol.settings.memory,
        }
    }

    pub fn launch(&self, places: &[usize], limits: Limits) -> Result<Launch, Halt> {
        let (stdin, options) = (self.input.text()?.stdin(places), self.input.options);
        let launch = self.judge(places, self.runner.program.run(&[], &stdin, limits, options)?)?;
        let Launch { run, outcome } = &launch;
        if outcome.is_ok() || (places.len() == 1 && matches!(run.ending, Ending::Exited(_))) {
            self.runner.sizer.note(places.len(), run.time, run.output.len());
        }
        Ok(launch)
    }

    /// Judges what any build of the subject did with these cases.
    pub fn judge(&self, places: &[usize], run: Finished) -> Result<Launch, Halt> {
        let ProgramRunner { program, protocol, .. } = self.runner;
        let is_success = run.ending.is_success();
        let words_due = || places.iter().map(|&at| self.words(at)).sum::<usize>();
        let outcome = match (run.ending, self.answers(places, &run)) {
            _ if is_success && places.iter().any(|&at| self.is_unreadable(at)) => {
                let answers = protocol.divide(&run.output, places.len());
                let judge = |(nth, &at): (usize, _)| match &answers {
                    _ if !self.is_unreadable(at) => Ok(Verdict::Unjudged.into()),
                    Some(answers) => self.expected.judge(at, answers[nth]),
                    None => self.expected.judge(at, if nth == 0 { &run.output } else { &[] }),
                };
                Ok(places.iter().enumerate().map(judge).try_collect()?)
            }
            (_, Some(answers)) => {
                // With a checker and no reference, only the subject can show how answers are numbered.
                if self.runner.form == AnswerForm::Lines && self.words(places[0]) == 0 {
                    protocol.learn_numbering(program, self.input, places, &answers, true)?;
                }
                let judge = |(nth, (&at, answer))| {
                    self.expected.judge(at, &protocol.swap_number(answer, nth))
                };
                Ok(places.iter().zip(answers).enumerate().map(judge).try_collect()?)
            }
            (Ending::OutOfTime, _) => Err(Kind::Timeout),
            (Ending::TooMuchOutput, _) => Err(Kind::OutputLimit),
            (Ending::TooMuchMemory, _) => Err(Kind::MemoryLimit),
            _ if !is_success => Err(Kind::Crash),
            _ if output::words(&run.output).count() < words_due() => Err(Kind::MissingOutput),
            _ => Err(output::kind_of_wrong(&run.output)),
        };
        Ok(Launch { run, outcome })
    }

    /// Cuts the output of a run that ended well into one answer for each case.
    pub fn answers<'o>(&self, places: &[usize], run: &'o Finished) -> Option<Vec<&'o [u8]>> {
        let output = &run.output[..];
        let by_lines = || self.runner.protocol.divide(output, places.len());
        let lengths = places.iter().map(|&at| self.words(at));
        match (places, self.runner.form) {
            _ if !run.ending.is_success() => None,
            ([_], _) => Some(vec![output]),
            (_, AnswerForm::Words(words)) => divide_by_words(output, repeat_n(words, places.len())),
            (_, AnswerForm::LikeExpected) => divide_by_words(output, lengths).or_else(by_lines),
            (_, AnswerForm::Lines) => by_lines(),
            (_, AnswerForm::Unread) => Some(vec![&[]; places.len()]),
        }
    }

    /// Has a generator keep the inputs of these cases, as they will be run again.
    pub fn keep_inputs(&self, places: &[usize]) {
        if let (Some(generator), Ok(text)) = (self.runner.protocol.generator(), self.input.text()) {
            places.iter().for_each(|&at| generator.keep(self.input.cases.case(at), text.case(at)));
        }
    }
}

impl Launch {
    pub fn has_failed(&self) -> bool {
        !self.outcome.as_ref().is_ok_and(|all| all.iter().all(|one| !one.verdict.is_bad()))
    }

    /// What the run showed of so many cases. `got` is empty if each has an answer of its own.
    pub fn observed(&self, cases: usize) -> Observed {
        let Self { run, outcome } = self;
        let printed = fingerprint(output::words(&run.output).collect_vec());
        let (got, output) = match outcome {
            Ok(_) => (String::new(), printed),
            Err(kind) if !run.ending.is_success() => {
                (run.describe(), fingerprint(kind.to_string()))
            }
            Err(_) => {
                let lines = counted(output::filled_lines(&run.output) as u64, "line");
                let start = shortened(&excerpt(&run.output, 0), 60);
                (format!("{lines} for {cases} cases: {start}"), printed)
            }
        };
        let is_slow = run.time > run.limits.time / 3;
        Observed { got, errors: Some(last_lines(&run.errors)), output, is_slow }
    }
}

fn last_lines(errors: &[u8]) -> Arc<str> {
    let text = printable(&errors.replace("\r\n", "\n").replace("\t", "    "));
    let lines = text.lines().filter(|line| !line.trim().is_empty()).tail(ERROR_LINES);
    lines.map(|line| shortened(line, ERROR_COLUMNS)).join("\n").into()
}
