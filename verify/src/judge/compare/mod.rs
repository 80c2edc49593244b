//! Whether an answer is right. A [`Match`] judges each number, whether the right one comes from
//! equations, a reference or a stored answer. A checker is a comparison too, in `process`.

mod equal;
mod exact;
#[cfg(feature = "cli")]
pub mod lines;
mod number;
pub mod output;
pub mod print;
mod printed;
mod property;
pub mod real_places;
mod tolerance;
pub mod ulps;
mod unread;
mod within;
pub mod words;

use std::borrow::Cow;
use std::time::Duration;

pub use equal::Equal;
pub use exact::Exactly;
pub use number::Match;
pub use printed::{Prepared, Printed};
pub use property::Property;
pub use tolerance::{TieWindow, Tolerance, ToleranceError};
pub use unread::Unread;

use crate::domain::Decimal;
use crate::engine::{Halt, Judgement, Remark, Unit};
use crate::judge::BatchInput;

/// Holds what a subject gave to an oracle's answer. What a program gives is `[u8]`.
pub trait Compare<Right, Got: ?Sized>: Send + Sync {
    fn judge(&self, case: CaseAt, right: &Right, got: &Got) -> Result<Judgement, Halt>;

    /// Whether a sound oracle could give both answers to one case.
    fn agree(&self, _one: &Right, _other: &Right) -> bool {
        true
    }

    /// The subject's answer, if it is a text.
    fn printed<'g>(&self, _got: &'g Got) -> &'g [u8] {
        &[]
    }

    /// The right answer as a subject would print it. It is empty if the rule has no one right answer.
    fn text<'r>(&self, _right: &'r Right) -> Cow<'r, [u8]> {
        Cow::default()
    }

    /// The subject's answer as a text, if the rule has no one right answer for a search to follow.
    fn own_text(&self, _got: &Got) -> Option<String> {
        None
    }

    /// The words for a report. `got` is `None` if the subject gave no answer.
    fn remark(&self, case: CaseAt, right: &Right, got: Option<&Got>) -> Remark;

    fn rule(&self) -> Rule;
}

/// One case of a batch.
#[derive(Clone, Copy)]
pub struct CaseAt<'a> {
    pub input: &'a BatchInput<'a>,
    pub at: usize,
}

impl<'a> CaseAt<'a> {
    #[inline]
    pub fn values(self) -> &'a [Decimal] {
        self.input.cases.case(self.at)
    }
}

impl Remark {
    /// A remark without details.
    pub fn plain(expected: impl Into<String>, got: Option<String>) -> Self {
        Self { expected: expected.into(), got, ..Self::default() }
    }

    /// A remark on a printed answer that should be spelt as `expected` is.
    pub fn printed(expected: String, detail: Option<String>, got: Option<&[u8]>) -> Self {
        let hint = got.and_then(|got| output::hint(expected.as_bytes(), got));
        let details = detail.into_iter().chain(hint.map(Into::into)).collect();
        Self { expected, got: got.map(|got| output::excerpt(got, 0)), details, word: None }
    }
}

#[derive(Debug, Default)]
pub struct Rule {
    /// What counts as right, in a few words.
    pub text: String,
    pub form: AnswerForm,
    /// The unit of the errors in its judgements, if it measures them.
    pub unit: Option<Unit>,
    /// The time of one comparison, if that is not negligible.
    pub cost: Duration,
    /// Who the report says judged the cases, if not the oracle.
    pub decider: Option<&'static str>,
    /// Why the answers that it has passed so far do not amount to a pass.
    pub doubt: Option<String>,
}

impl Rule {
    pub fn new(text: impl Into<String>, form: AnswerForm) -> Self {
        Self { text: text.into(), form, ..Self::default() }
    }
}

/// What tells one printed answer from the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AnswerForm {
    /// Each has this many words.
    Words(usize),
    /// Each has as many words as the right answer or, failing that, its number of lines.
    #[default]
    LikeExpected,
    /// Each has its number of lines, and any length.
    Lines,
    /// Nothing looks at them.
    Unread,
}
