//! What is being tested.

mod framing;
mod function;
pub mod program;

pub use framing::{Framing, Terminator};
pub use function::Function;

/// Something that answers cases, a batch at a time.
pub trait Subject<Input, Answer>: Sync {
    /// One reply for each input, in order.
    fn answer(&self, inputs: &[Input]) -> Vec<Result<Answer, Crash>>;

    /// Replaces `answers` with one for each input, and tells whether that went without a crash.
    fn answer_all(&self, inputs: &[Input], answers: &mut Vec<Answer>) -> bool;
}

impl<Input, Answer, S: Subject<Input, Answer> + ?Sized> Subject<Input, Answer> for &S {
    fn answer(&self, inputs: &[Input]) -> Vec<Result<Answer, Crash>> {
        (**self).answer(inputs)
    }

    fn answer_all(&self, inputs: &[Input], answers: &mut Vec<Answer>) -> bool {
        (**self).answer_all(inputs, answers)
    }
}

/// The subject gave no answer, for this reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash(pub String);

impl<E: std::error::Error> From<E> for Crash {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
