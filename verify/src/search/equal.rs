//! The simplest kind of problem: the answer must equal an oracle's.

use std::fmt::Display;
use std::time::Duration;

use super::{Expected, Problem};
use crate::domain::{Case, Decimal, Domain};
use crate::judge::{Judgement, Verdict};

/// A problem made from one function. Where the function gives `None`, the case is unjudged.
pub struct Equal<F> {
    name: [&'static str; 1],
    oracle: F,
    cost: Duration,
}

impl<F> Equal<F> {
    /// `name` is the oracle's, for reports.
    pub fn new<Answer>(name: &'static str, oracle: F) -> Self
    where
        F: Fn(&[Decimal]) -> Option<Answer>,
    {
        Self { name: [name], oracle, cost: Duration::from_micros(10) }
    }

    /// Says how long a case takes. See [`Problem::cost`].
    pub fn costing(self, cost: Duration) -> Self {
        Self { cost, ..self }
    }
}

impl<Answer, F> Problem for Equal<F>
where
    Answer: PartialEq + Display,
    F: Fn(&[Decimal]) -> Option<Answer> + Sync,
{
    type Input = Case;
    type Answer = Answer;
    type Scratch = ();

    const SHOWS_ANSWERS: bool = true;

    fn input(&self, case: &[Decimal]) -> Case {
        case.to_vec()
    }

    fn judge(&self, (): &mut (), case: &[Decimal], answer: &Answer) -> Judgement {
        match (self.oracle)(case) {
            Some(right) => Verdict::of_equality(right == *answer).by(0),
            None => Verdict::Unjudged.into(),
        }
    }

    fn expected(&self, case: &[Decimal], _: Option<&Answer>) -> Expected {
        let answer = (self.oracle)(case).map_or("an answer".into(), |right| right.to_string());
        Expected { answer, detail: None }
    }

    fn right_answer(&self, case: &[Decimal]) -> Option<String> {
        (self.oracle)(case).map(|right| right.to_string())
    }

    fn show(&self, answer: &Answer) -> String {
        answer.to_string()
    }

    fn oracles(&self) -> &[&'static str] {
        &self.name
    }

    fn cost(&self, _: &Domain) -> Duration {
        self.cost
    }
}
