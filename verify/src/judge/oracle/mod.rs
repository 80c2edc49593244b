//! Where right answers come from. A reference program is an oracle too, in `program`.

mod aim;
mod computed;
mod equations;
mod float_filter;
mod minimax;
mod patience;
mod solution;

use std::sync::Arc;
use std::time::Duration;

pub use computed::Computed;
pub(super) use equations::run_at;
pub use equations::{Equations, Refusal};
pub use minimax::{ByMinimax, USUAL_MOVES};
pub use solution::{AnswerItem, Solution};

use crate::domain::{Decimal, Domain};
use crate::engine::{Halt, RunOptions, Summary};
use crate::judge::BatchInput;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoAnswer {
    /// The case is beyond the oracle's reach.
    Unknown,
    /// It has no right answer, as with 0/0.
    Undefined,
}

pub type Answers<Right> = Vec<Result<Right, NoAnswer>>;

pub trait Oracle: Send + Sync {
    type Right;

    /// Appends the right answer to each case in turn, or why there is none. It
    /// may stop early if the options say so. An error belongs to the first case without an answer.
    fn answer(&self, input: &BatchInput, answers: &mut Answers<Self::Right>) -> Result<(), Halt>;

    /// Which of the summary's oracles gave an answer that has just been compared.
    fn source(&self, _right: &Self::Right) -> u8 {
        0
    }

    /// Why that is the right answer, for a report.
    fn detail(&self, _case: &[Decimal], _options: &RunOptions) -> Option<String> {
        None
    }

    /// Roughly how long a case of `domain` takes. Batches and budgets are sized from this rather
    /// than from a clock, so that they are the same on every run.
    fn cost(&self, domain: &Domain) -> Duration;

    /// The oracle's names and notes. The comparison fills in the rule.
    fn summary(&self) -> Summary;
}

impl<O: Oracle> Oracle for Arc<O> {
    type Right = O::Right;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<O::Right>) -> Result<(), Halt> {
        (**self).answer(input, answers)
    }

    fn source(&self, right: &O::Right) -> u8 {
        (**self).source(right)
    }

    fn detail(&self, case: &[Decimal], options: &RunOptions) -> Option<String> {
        (**self).detail(case, options)
    }

    fn cost(&self, domain: &Domain) -> Duration {
        (**self).cost(domain)
    }

    fn summary(&self) -> Summary {
        (**self).summary()
    }
}
