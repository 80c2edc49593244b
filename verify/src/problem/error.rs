//! How a command ends.

use super::BuiltinError;
use crate::engine::{Halt, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Held = 0,
    Counterexample = 1,
    BadUsage = 2,
    NoVerdict = 3,
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Pass => Self::Held,
            Outcome::Fail => Self::Counterexample,
            Outcome::Incomplete => Self::NoVerdict,
        }
    }
}

/// A command ends early, with a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandError {
    pub status: Status,
    pub message: String,
}

impl CommandError {
    pub fn usage(message: impl ToString) -> Self {
        Self { status: Status::BadUsage, message: message.to_string() }
    }

    pub fn no_verdict(message: impl ToString) -> Self {
        Self { status: Status::NoVerdict, message: message.to_string() }
    }

    /// Bad input in a file.
    pub fn in_file(path: impl std::fmt::Debug, cause: impl std::fmt::Display) -> Self {
        Self::usage(format!("{path:?}: {cause}"))
    }

    /// Names the place before the message.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<BuiltinError> for CommandError {
    fn from(error: BuiltinError) -> Self {
        Self::usage(error)
    }
}

impl From<Halt> for CommandError {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(error) => Self::no_verdict(error),
            Halt::Interrupted => Self::no_verdict("interrupted"),
        }
    }
}

/// The result of a step of a command.
pub type Fallible<T = ()> = Result<T, CommandError>;

/// Ends the command as bad usage, with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::problem::CommandError::usage(format!($($message)*)))
    };
}
pub(crate) use refuse;
