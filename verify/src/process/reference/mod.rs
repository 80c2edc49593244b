//! The user's own reference program as the oracle.

mod ask;
mod slow_cases;

use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use itertools::Itertools;
use slow_cases::SlowCases;

use super::batch_sizer::BatchSizer;
use super::repeats::Repeats;
use super::run::Program;
use super::{Generator, Protocol, sanitizer};
use crate::domain::{Domain, Role};
use crate::engine::{Halt, RunOptions, Summary, Until};
use crate::judge::compare::output::{excerpt, is_blank};
use crate::judge::compare::real_places::{Numbers, RealPlaces};
use crate::judge::{Answers, BatchInput, NoAnswer, Oracle, locked};
use crate::text::counted;

const TRY_OUT_TIME: Duration = Duration::from_secs(3);

pub struct Reference {
    program: Arc<Program>,
    protocol: Arc<Protocol>,
    sizer: BatchSizer,
    slow_cases: Mutex<SlowCases>,
    repeats: Repeats,
    reals: RealPlaces,
    /// The try-outs for a word of any kind, and for real numbers.
    tried_out: [Once; 2],
}

#[derive(Debug, thiserror::Error)]
#[error("the reference printed nothing on any case; it must use standard input and output")]
struct SilentReference;

#[derive(Debug, thiserror::Error)]
#[error("the reference has undefined behaviour on {0}, where the program differs from it: {1}")]
struct Unsound(String, String);

impl Reference {
    pub fn new(program: Arc<Program>, protocol: Arc<Protocol>) -> Self {
        let (sizer, tried_out) = (BatchSizer::new(&protocol.settings), [Once::new(), Once::new()]);
        let (slow_cases, repeats, reals) = Default::default();
        Self { program, protocol, sizer, slow_cases, repeats, reals, tried_out }
    }

    /// What the reference's answers have where word number `word` of `count` stands.
    pub fn numbers_at(&self, word: usize, count: usize) -> Numbers {
        if self.protocol.generator().is_some_and(Generator::makes_nothing) {
            // The one given file is one answer, so its places tell nothing.
            return self.reals.anywhere();
        }
        if self.reals.at(word, count) != Numbers::RealsWithPoints {
            self.tried_out[1].call_once(|| self.try_out(|| false));
        }
        self.reals.at(word, count)
    }

    fn is_silent(&self) -> bool {
        self.repeats.sole().is_some_and(is_blank)
    }

    /// Has the reference answer cases from all over the domain, for what those show of its habits.
    fn try_out(&self, is_done: impl Fn() -> bool) {
        let deadline = Some(Instant::now() + TRY_OUT_TIME);
        let options = RunOptions { deadline, until: Until::Failure, ..RunOptions::default() };
        let sample = self.protocol.sample();
        for cases in sample.chunks(8).take_while(|_| !options.must_stop() && !is_done()) {
            let batch = cases.iter().collect();
            // A failure on these has no bearing on the cases being judged.
            let _ = ask::ask(self, &BatchInput::new(&batch, &self.protocol.format, &options));
        }
    }

    /// How far the comparison went, if the reference did not answer everything.
    fn notes_on_reach(&self) -> Vec<String> {
        let slow = locked(&self.slow_cases);
        let Some((_, smallest)) = &slow.smallest else { return Vec::new() };
        let cases = counted(slow.given_up, "case");
        let mut reach =
            format!("the reference ran out of time or memory on {cases}, the smallest {smallest}");
        if slow.skipped > 0 {
            reach += &format!("; {} more like that were not sent to it", slow.skipped);
        }
        let largest = match self.protocol.domain() {
            None => slow.answered.iter().map(|bytes| format!("inputs of {bytes} bytes")).join(""),
            Some(domain) => {
                let fields = domain.fields().iter().zip(&slow.answered);
                let numbers = fields.filter(|(field, _)| {
                    !field.extent.grid.is_letters() && field.usage.role == Role::Written
                });
                let show =
                    |size: f64| if size < 1e15 { size.to_string() } else { format!("{size:.3e}") };
                numbers.map(|(field, &size)| format!("{} {}", field.name, show(size))).join(", ")
            }
        };
        if largest.is_empty() {
            return vec![reach];
        }
        vec![reach, format!("the largest sizes compared: {largest}")]
    }
}

impl Oracle for Reference {
    type Right = Vec<u8>;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Vec<u8>>) -> Result<(), Halt> {
        let own = ask::ask(self, input)?;
        if self.is_silent() {
            self.tried_out[0].call_once(|| self.try_out(|| !self.is_silent()));
            if self.is_silent() {
                return Err(SilentReference.into());
            }
        }
        if let ([Some(answer)], true) = (&own[..], input.options.is_rechecking) {
            let (text, settings) = (input.text()?, &self.protocol.settings);
            let stdin = text.stdin(&[0]);
            let found =
                sanitizer::in_reference(&self.program, &stdin, answer, settings, input.options);
            found.map_or(Ok(()), |found| Err(Unsound(text.name(&[0]), found.describe())))?;
        }
        answers.extend(own.into_iter().map(|answer| answer.ok_or(NoAnswer::Unknown)));
        Ok(())
    }

    fn cost(&self, _: &Domain) -> Duration {
        Duration::from_micros(1)
    }

    fn summary(&self) -> Summary {
        let mut notes = self.notes_on_reach();
        if let Some(answer) = self.repeats.only().filter(|answer| !is_blank(answer)) {
            notes.push(format!("the reference's answer was always {}", excerpt(answer, 0)));
        }
        Summary { oracles: vec!["the reference"], notes, ..Summary::default() }
    }
}
