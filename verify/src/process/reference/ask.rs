//! Gets a reference's answers to one batch, in as many runs as that takes.

use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use itertools::Itertools;

use super::Reference;
use super::slow_cases::{Sizes, Wait, bulk};
use crate::domain::Decimal;
use crate::engine::{Halt, RunOptions, Until};
use crate::judge::compare::output::filled_lines;
use crate::judge::{BatchInput, BatchText, Framing, locked};
use crate::process::halves;
use crate::process::run::{Ending, Finished, Limits, Program};
use crate::text::counted;

/// A case with more values than this is large.
const LARGE_CASE: usize = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("the reference ({program}) printed {}, not {due}, on {on}; check --framing and --answer-lines", counted(*lines, "line"))]
struct WrongLineCount {
    program: Arc<Program>,
    lines: u64,
    due: usize,
    on: String,
}

struct Asking<'a> {
    reference: &'a Reference,
    input: &'a BatchInput<'a>,
    text: &'a BatchText,
    sizes: Vec<Sizes>,
    /// `None` until a case is reached. Then its answer, unless the reference gave out.
    answers: Vec<Option<Option<Vec<u8>>>>,
}

/// The answers to the first cases, or to all if the time allows.
pub fn ask(reference: &Reference, input: &BatchInput) -> Result<Vec<Option<Vec<u8>>>, Halt> {
    let (text, cases) = (input.text()?, input.cases.len());
    let sizes = (0..cases).map(|at| sizes(reference, input.cases.case(at), text.case(at)));
    let answers = vec![None; cases];
    let mut asking = Asking { reference, input, text, sizes: sizes.collect(), answers };
    asking.answer((0..cases).collect())?;
    Ok(asking.answers.into_iter().map_while(|answer| answer).collect())
}

fn sizes(reference: &Reference, case: &[Decimal], text: &str) -> Sizes {
    let size = |value: &Decimal| value.to_f64().abs();
    match reference.protocol.domain() {
        None => [text.len() as f64].into_iter().collect(),
        Some(domain) if !domain.has_arrays() => case.iter().map(size).collect(),
        Some(domain) => domain.largest_values(case).iter().map(size).collect(),
    }
}

impl Asking<'_> {
    fn answer(&mut self, mut places: Vec<usize>) -> Result<(), Halt> {
        let Reference { program, protocol, sizer, .. } = self.reference;
        let RunOptions { verbatim, deadline, is_explaining, .. } = *self.input.options;
        let wait = self.skip_likely_slow(&mut places);
        if places.is_empty() {
            return Ok(());
        }
        let most = (2 * sizer.batch_size()).min(protocol.settings.max_cases());
        if places.len() > most && verbatim.is_none() {
            return self.answer_in_parts(&places);
        }

        // A case that took nearly the limit must not slip away when it is run again.
        let timeout = protocol.settings.timeout.saturating_mul(if is_explaining { 2 } else { 1 });
        // With no clock to race, only a real time-out counts as slow.
        let quick = match (sizer.launch(), deadline) {
            (Some(launch), Some(_)) => (Duration::from_millis(50) + launch * 10).min(timeout),
            _ => timeout,
        };
        let time = match (verbatim, places.len()) {
            (Some(file), cases) => timeout * protocol.cases_in_file(file, cases),
            (None, 1) if wait == Wait::Full => timeout,
            (None, 1) if wait == Wait::Short => quick.max(timeout / 4),
            (None, 1) => quick,
            (None, cases) => sizer.patience(cases),
        };
        let limits = Limits { time, ..protocol.settings.helper_limits() };
        let run = program.run(&[], &self.text.stdin(&places), limits, self.input.options)?;

        let text = self.text;
        let failure = || Err(program.failure("reference", &run, text.name(&places)).into());
        // Python and Java exit with 0 after a crash in any thread but the main one.
        if run.ending.is_success() && !run.errors.contains_str("Exception in thread ") {
            self.keep(&places, &run)?;
            let was_quick = places.len() > 1 || run.time <= quick;
            let mut slow = locked(&self.reference.slow_cases);
            // Large cases have their own share of the time.
            let is_large = self.input.cases.case(places[0]).len() > LARGE_CASE;
            slow.charge(wait, if was_quick || is_large { Duration::ZERO } else { run.time });
            places.iter().for_each(|&at| slow.note_answered(&self.sizes[at], was_quick));
            return Ok(());
        }
        match (run.ending, &places[..]) {
            (Ending::OutOfTime | Ending::TooMuchMemory, &[at]) => {
                let mut slow = locked(&self.reference.slow_cases);
                let wait = if time >= timeout { Wait::Full } else { wait };
                slow.charge(wait, run.time);
                slow.note_given_up(&self.sizes[at], wait, || text.name(&[at]));
                self.answers[at] = Some(None);
                Ok(())
            }
            _ if places.len() == 1 || verbatim.is_some() => failure(),
            (Ending::Exited(_), _) => self.answer_in_parts(&places).and_then(|()| failure()),
            _ => {
                // If the largest case is slow alone, that rules out many of the others.
                locked(&self.reference.slow_cases).charge(wait, run.time);
                places.sort_by(|&a, &b| bulk(&self.sizes[a]).total_cmp(&bulk(&self.sizes[b])));
                self.answer(Vec::from_iter(places.pop()))?;
                self.answer_in_parts(&places)
            }
        }
    }

    fn answer_in_parts(&mut self, places: &[usize]) -> Result<(), Halt> {
        let options = self.input.options;
        let mut parts = halves(places).into_iter().take_while(|_| !options.must_stop());
        parts.try_for_each(|part| self.answer(part.to_vec()))
    }

    /// Takes out the cases that are likely to be slow, and returns how long to wait for the others.
    fn skip_likely_slow(&mut self, places: &mut Vec<usize>) -> Wait {
        let RunOptions { is_explaining, is_shrinking, until, .. } = *self.input.options;
        let mut slow = locked(&self.reference.slow_cases);
        let must_wait = is_explaining || (until == Until::End && !is_shrinking);
        if slow.can_wait() || slow.given_up == 0 || must_wait {
            return Wait::Full;
        }
        if places.len() == 1 && slow.can_try(&self.sizes[places[0]]) {
            return Wait::Short;
        }
        let skipped = places.extract_if(.., |at| slow.is_likely_slow(&self.sizes[*at]));
        for at in skipped.collect_vec() {
            self.answers[at] = Some(None);
            slow.skipped += 1;
        }
        Wait::None
    }

    /// Keeps the answers that a run printed.
    fn keep(&mut self, places: &[usize], run: &Finished) -> Result<(), Halt> {
        let Reference { program, protocol, sizer, repeats, reals, .. } = self.reference;
        let is_one_answer = protocol.settings.framing == Framing::Single
            || (self.input.options.verbatim.is_some() && protocol.domain().is_none());
        let output = &run.output[..];
        let answers =
            if is_one_answer { Some(vec![output]) } else { protocol.divide(output, places.len()) };
        let answers = answers.ok_or_else(|| WrongLineCount {
            program: program.clone(),
            lines: filled_lines(&run.output) as u64,
            due: places.len().saturating_mul(protocol.settings.answer_lines),
            on: self.text.name(places),
        })?;
        sizer.note(places.len(), run.time, run.output.len());
        protocol.learn_numbering(program, self.input, places, &answers, false)?;
        for (nth, (&at, answer)) in places.iter().zip(answers).enumerate() {
            let answer = protocol.swap_number(answer, nth);
            repeats.note(answer.trim_ascii());
            reals.learn(&answer);
            self.answers[at] = Some(Some(answer.into_owned()));
        }
        Ok(())
    }
}
