//! The accepted submissions as an oracle. Each answers an input once, for all who are held to it.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::Entrant;
use super::scopes::by_length;
use super::search::is_searched;
use super::test_set::{PackageTest, TestSet};
use crate::domain::Domain;
use crate::engine::{Halt, RunOptions, Summary};
use crate::judge::compare::output::words;
use crate::judge::{Answers, BatchInput, NoAnswer, Oracle};
use crate::process::run::{Limits, Program};
use crate::process::{InputCache, Settings, Validator};

/// A longer answer is not kept.
const LONGEST_KEPT: usize = 1 << 14;

/// The voters' outputs are compared with the answers of so many of the shortest tests.
const TRIED: usize = 6;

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

/// The accepted submissions that pass the tests, by their places among the entrants. The one whose
/// words are most often the stored ones is first, as it is most likely the jury's, and then the fastest.
/// The error says why they can give no answers.
pub fn voters(
    set: &TestSet,
    limits: &Settings,
    entrants: &[Entrant],
    options: &RunOptions,
) -> Result<Vec<(usize, Arc<Answerer>)>, String> {
    let tests = by_length(&set.tests).into_iter().take(TRIED).collect_vec();
    let output = |voter: &Answerer, test: &PackageTest| {
        voter.answer(&test.input, options).ok().flatten().unwrap_or_default()
    };
    let voter = |(nth, one): (usize, &Entrant)| {
        let voter = Arc::new(Answerer::new(one.program.clone(), limits));
        let differences =
            tests.iter().filter(|test| !words(&test.answer).eq(words(&output(&voter, test))));
        ((differences.count(), Duration::from_secs_f64(one.record.seconds)), (nth, voter))
    };
    let accepted = entrants
        .par_iter()
        .enumerate()
        .filter(|(_, one)| one.submission.is_accepted() && is_searched(one));
    let ranked: Vec<_> = accepted.map(voter).collect();
    let voters =
        ranked.into_iter().sorted_by_key(|(rank, _)| *rank).map(|(_, voter)| voter).collect_vec();
    let (_, first) = voters.first().ok_or("no accepted submission passes the tests")?;
    // An output validator may want any kind of answer file. An output will do if the stored ones are
    // outputs too, or their first words, or if it makes no difference what they hold.
    let is_like_output = |test: &&PackageTest| {
        let (printed, stored) = (output(first, test), words(&test.answer).collect_vec());
        words(&printed).take(stored.len()).eq(stored) || passes(set, limits, test, &test.answer)
    };
    let needs_no_answer = |test: &&PackageTest| {
        let mut others =
            tests.iter().map(|other| other.answer.clone()).chain([b"nonsense"[..].into()]);
        others.all(|answer| {
            passes(set, limits, &PackageTest { answer, ..(*test).clone() }, &output(first, test))
        })
    };
    match tests.iter().all(is_like_output) || tests.iter().all(needs_no_answer) {
        true => Ok(voters),
        false => Err("the stored answers are not outputs, so no submission can make one".into()),
    }
}

fn passes(set: &TestSet, limits: &Settings, test: &PackageTest, output: &[u8]) -> bool {
    let run = |program: Program| set.run_one(test, &program.into(), limits, false);
    Program::printing(output).ok().and_then(run).is_some_and(|result| result.failure.is_none())
}

impl Answerer {
    fn new(program: Arc<Program>, &Settings { timeout, output, memory, .. }: &Settings) -> Self {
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
