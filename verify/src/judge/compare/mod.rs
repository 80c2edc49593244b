//! Whether an answer is right. A checker is a comparison too, in `program`.

mod closeness;
pub mod digits;
mod equal;
pub mod exact;
#[cfg(feature = "cli")]
pub mod lines;
pub mod output;
mod property;
pub mod real_places;
mod scientific;
pub mod ulps;
mod unread;
pub mod words;

use std::borrow::Cow;
use std::time::Duration;

use counterplay_core::exact::rounding::Real;
use counterplay_core::ruin::filter::Enclosure;
use rug::Rational;

pub use closeness::Closeness;
pub use equal::Equal;
pub use property::Property;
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

    /// The right answer as a subject would print it.
    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]>;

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
    /// For a printed answer that should be spelt as `expected` is.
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
    /// That of the errors in its judgements, if it measures them.
    pub unit: Option<Unit>,
    /// Of one comparison, if that is not negligible.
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

/// A right answer that is a real number, and is worked out only as far as a comparison needs.
pub trait ExactValue {
    /// Quick bounds, if there are any.
    fn enclosure(&self) -> Option<Enclosure>;

    fn exact(&self) -> impl Real;

    /// The answer under another fair reading of the input, if there is one.
    fn alternative(&self) -> Option<impl Real>;

    /// The value times `scale` to many digits, for a report.
    fn describe(&self, scale: u32) -> String;
}

/// How far from the exact answer one to a built-in problem may be.
#[derive(Clone, Debug, PartialEq)]
pub struct Tolerance {
    /// Within this distance of a half-way point, a printed answer may be either neighbour.
    pub tie_window: Rational,
    /// How many doubles an answer may lie from the nearest one, if not the usual number.
    pub ulps: Option<u64>,
    /// Whether a printed word may differ in upper and lower case.
    pub ignore_case: bool,
}

impl Tolerance {
    pub const USUAL_ULPS: u64 = 1;
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { tie_window: (1, 1_000_000_000).into(), ulps: None, ignore_case: false }
    }
}

/// The tolerance is so wide that the check could hardly fail.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToleranceError {
    #[error("the tie window must be at least 0 and below {0}, where every case would be a tie")]
    TieWindow(String),
    #[error("2^{0} ulps or more would pass an answer twice too large")]
    Ulps(u32),
    #[error("the tolerance must be at least 0 and below 1; for a millionth, write 1e-6")]
    Distance,
    #[error("there can be at most 1,000 digits")]
    Digits,
    #[error("the modulus must be 2 or more")]
    Modulus,
}
