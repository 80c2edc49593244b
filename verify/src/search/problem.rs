//! What the engine needs to know about a problem.

use std::time::Duration;

use crate::domain::{Case, Decimal, Domain};
use crate::judge::Judgement;

/// A question with an oracle. Its methods get only cases of the domain being checked.
pub trait Problem: Sync {
    /// A case as a subject takes it.
    type Input;
    type Answer;
    /// What the oracle keeps from case to case. Verdicts must not depend on it.
    type Scratch: Default;

    fn input(&self, case: &[Decimal]) -> Self::Input;

    fn judge(
        &self,
        scratch: &mut Self::Scratch,
        case: &[Decimal],
        answer: &Self::Answer,
    ) -> Judgement;

    /// The right answer, for a report. `got` is the subject's, if it gave one.
    fn expected(&self, case: &[Decimal], got: Option<&Self::Answer>) -> Expected;

    fn show(&self, answer: &Self::Answer) -> String;

    /// The names of the oracles, in the order that judgements number them.
    fn oracles(&self) -> &[&'static str];

    /// What counts as right, in a few words.
    fn rule(&self) -> String {
        "the same answer".into()
    }

    /// The case as a program reads it, without the last line break.
    fn write(&self, domain: &Domain, case: &[Decimal]) -> String {
        domain.write(case)
    }

    /// Cases where solutions of this problem tend to go wrong. Those outside `domain` are dropped.
    fn edges(&self, _domain: &Domain) -> Vec<Case> {
        Vec::new()
    }

    /// Roughly how long a case of `domain` takes. Batches and budgets are sized from this rather
    /// than from a clock, so that they are the same on every run.
    fn cost(&self, _domain: &Domain) -> Duration {
        Duration::from_micros(2)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub answer: String,
    pub detail: Option<String>,
}
