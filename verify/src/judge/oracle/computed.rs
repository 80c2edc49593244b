//! A Rust function as an oracle.

use std::time::Duration;

use super::{Answers, NoAnswer, Oracle};
use crate::domain::{Decimal, Domain};
use crate::engine::{Halt, Summary};
use crate::judge::{BatchInput, catch};

pub struct Computed<F> {
    name: &'static str,
    cost: Duration,
    function: F,
    gap: NoAnswer,
    /// Follows the message of a panic.
    advice: &'static str,
}

#[derive(Debug, thiserror::Error)]
#[error("{name} failed on {case}, with {cause}")]
struct Panicked {
    name: &'static str,
    case: String,
    cause: String,
}

impl<F> Computed<F> {
    /// Where the function gives `None`, the case is unjudged.
    pub fn new<Right>(name: &'static str, cost: Duration, function: F) -> Self
    where
        F: Fn(&[Decimal]) -> Option<Right>,
    {
        Self { name, cost, function, gap: NoAnswer::Unknown, advice: "" }
    }

    /// The same, but such a case has no right answer.
    pub fn with_undefined_cases(self, advice: &'static str) -> Self {
        Self { gap: NoAnswer::Undefined, advice, ..self }
    }
}

impl<Right, F: Fn(&[Decimal]) -> Option<Right> + Send + Sync> Oracle for Computed<F> {
    type Right = Right;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Right>) -> Result<(), Halt> {
        let answer = |case| answers.push((self.function)(case).ok_or(self.gap));
        let all = catch(|| input.cases.iter().for_each(answer));
        let Err(crash) = all else { return Ok(()) };
        let case = input.text()?.name(&[answers.len()]);
        Err(Panicked { name: self.name, case, cause: crash.0 + self.advice }.into())
    }

    fn cost(&self, _: &Domain) -> Duration {
        self.cost
    }

    fn summary(&self) -> Summary {
        Summary { oracles: vec![self.name], ..Summary::default() }
    }
}
