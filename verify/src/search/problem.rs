//! What the engine needs to know about a problem.

use std::time::Duration;

use super::Screen;
use crate::domain::{Case, Decimal, Domain};
use crate::judge::Judgement;

/// A question with an oracle. Its methods get only cases of the domain being checked.
pub trait Problem: Sync {
    /// A case as a subject takes it.
    type Input;
    type Answer;
    /// What the oracle keeps from case to case. Verdicts must not depend on it.
    type Scratch: Default;

    /// Whether to search where [`Self::right_answer`] changes. A problem that knows its own
    /// edges has no need to.
    const SHOWS_ANSWERS: bool = false;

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

    /// The right answer as text, for boundary search.
    fn right_answer(&self, _case: &[Decimal]) -> Option<String> {
        None
    }

    /// Appends the case as a program reads it, without the last line break.
    #[inline]
    fn write(&self, domain: &Domain, case: &[Decimal], text: &mut String) {
        domain.write_to(case, text);
    }

    /// Cases where solutions of this problem tend to go wrong. Those outside `domain` are dropped.
    fn edges(&self, _domain: &Domain) -> Vec<Case> {
        Vec::new()
    }

    /// A quick way to pass most of an exhaustive sweep of so many cases.
    fn screen(
        &self,
        _domain: &Domain,
        _cases: u64,
    ) -> Option<Box<dyn Screen<Self::Input, Self::Answer> + '_>> {
        None
    }

    /// Roughly how long a case of `domain` takes. Batches and budgets are sized from this rather
    /// than from a clock, so that they are the same on every run.
    fn cost(&self, _domain: &Domain) -> Duration {
        Duration::from_micros(2)
    }
}

/// A problem that a program can answer in print.
pub trait Printing: Problem {
    /// How many words an answer has.
    const WORDS: usize;

    /// `words` are [`Self::WORDS`] many.
    fn judge_printed(
        &self,
        scratch: &mut Self::Scratch,
        case: &[Decimal],
        words: &[&[u8]],
    ) -> Judgement;

    /// What the words stand for, where [`Problem::expected`] has a use for that.
    fn read(&self, _words: &[&[u8]]) -> Option<Self::Answer> {
        None
    }

    /// Whether the statement says what to print for this case.
    fn is_fair(&self, _case: &[Decimal]) -> bool {
        true
    }

    /// The right answer, unless a right program could print another.
    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        Some(self.expected(case, None).answer)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    pub answer: String,
    pub detail: Option<String>,
}
