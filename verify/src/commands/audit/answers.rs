//! The accepted submissions as an oracle. Each answers an input once, for all who are held to it.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use crate::domain::Domain;
use crate::engine::{Halt, RunOptions, Summary};
use crate::judge::compare::output::words;
use crate::judge::{Answers, BatchInput, NoAnswer, Oracle};
use crate::process::run::{Limits, Program};
use crate::process::{InputCache, Settings, Validator};

/// A longer answer is not kept.
const LONGEST_KEPT: usize = 1 << 14;

pub struct Answerer {
    program: Arc<Program>,
    limits: Limits,
    known: InputCache<Option<Vec<u8>>>,
}

pub struct AcceptedAnswers {
    /// The first that ends well on an input gives its answer.
    pub answerers: Vec<Arc<Answerer>>,
    /// Whether an input has an answer only if all that end well give the same words.
    pub must_agree: bool,
    /// An input that it rejects has no answer, so no submission gets it.
    pub validator: Arc<Validator>,
}

impl Answerer {
    pub fn new(
        program: Arc<Program>,
        &Settings { timeout, output, memory, .. }: &Settings,
    ) -> Self {
        Self {
            program,
            limits: Limits { time: timeout, output, memory },
            known: InputCache::default(),
        }
    }

    /// What it prints, if it ends well.
    pub fn output(&self, input: &[u8], options: &RunOptions) -> Result<Option<Vec<u8>>, Halt> {
        let run = self.program.run(&[], input, self.limits, options)?;
        Ok(run.ending.is_success().then_some(run.output))
    }

    fn answer(&self, input: &[u8], options: &RunOptions) -> Result<Option<Vec<u8>>, Halt> {
        let is_short = |answer: &Option<Vec<u8>>| {
            answer.as_ref().is_none_or(|text| text.len() <= LONGEST_KEPT)
        };
        self.known.get_or(input, || self.output(input, options), is_short)
    }
}

impl Oracle for AcceptedAnswers {
    type Right = Vec<u8>;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Vec<u8>>) -> Result<(), Halt> {
        for at in 0..input.cases.len() {
            let stdin = input.text()?.stdin(&[at]);
            let answer = match self.validator.rejection(&stdin, input.options)? {
                Some(_) => Err(NoAnswer::Undefined),
                None => {
                    let all = self
                        .answerers
                        .iter()
                        .filter_map(|one| one.answer(&stdin, input.options).transpose());
                    let mut all: Vec<_> =
                        all.take(if self.must_agree { usize::MAX } else { 1 }).try_collect()?;
                    let agree = all.iter().map(|answer| words(answer).collect_vec()).all_equal();
                    all.pop().filter(|_| agree).ok_or(NoAnswer::Unknown)
                }
            };
            answers.extend([answer]);
        }
        Ok(())
    }

    fn cost(&self, _: &Domain) -> Duration {
        Duration::from_micros(1)
    }

    fn summary(&self) -> Summary {
        Summary { oracles: vec!["an accepted submission"], ..Summary::default() }
    }
}
