//! How a harness says that there is no pass.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use crate::engine::{CheckRecord, Findings, Kind};
use crate::report;

type Cause = Arc<dyn Error + Send + Sync>;

/// Why a harness cannot run as it was asked to.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// There is no such shard.
    #[error("a shard must be numbered from 1 to the number of shards")]
    Shard,
    /// The declaration is not in the input grammar. The message points at the place.
    #[error("{0}")]
    Declaration(Cause),
    /// The equations cannot be read. The message points at the place.
    #[error("{0}")]
    Equations(Cause),
    /// The function does not take one value for each field.
    #[error("the function takes {type_name}, but needs one value for each field: {fields}")]
    FieldCount {
        /// The type of its input.
        type_name: String,
        /// The names of the declared fields.
        fields: String,
    },
    /// A type is too narrow for its field, or of the wrong kind.
    #[error("{type_name} cannot hold every value of the field {field}")]
    FieldType {
        /// The type that the function takes there.
        type_name: String,
        /// The field, as it was declared.
        field: String,
    },
    /// The tolerance is so wide that the check could hardly fail.
    #[error("{0}")]
    Tolerance(Cause),
    /// The domain cannot be exhausted.
    #[error("{0}, which is too many to exhaust")]
    TooLarge(Cause),
    /// A file of saved cases cannot be read.
    #[error("cannot read the saved cases: {0}")]
    SavedCases(Cause),
    /// The system would not start the threads.
    #[error("cannot start threads: {0}")]
    Threads(Cause),
}

pub(super) fn cause(error: impl Error + Send + Sync + 'static) -> Cause {
    Arc::new(error)
}

/// The function failed, or there was no verdict. It prints as the report of the check.
pub struct NotHeld(
    /// What the check found.
    pub Box<CheckRecord>,
    Reason,
);

enum Reason {
    Checked { seed: u64 },
    Setup(SetupError),
}

impl NotHeld {
    pub(super) fn checked(record: CheckRecord, seed: u64) -> Self {
        Self(record.into(), Reason::Checked { seed })
    }

    /// How the function failed, or `None` if there was no verdict.
    pub fn kind(&self) -> Option<Kind> {
        self.0.findings.counterexample.as_ref().map(|found| found.kind)
    }

    /// Why nothing was judged, if the harness could not run.
    pub fn setup_error(&self) -> Option<&SetupError> {
        if let Reason::Setup(error) = &self.1 { Some(error) } else { None }
    }
}

impl From<SetupError> for NotHeld {
    fn from(error: SetupError) -> Self {
        let findings = Findings { stopped: Some(error.to_string()), ..Findings::default() };
        Self(CheckRecord::new("", "", findings).into(), Reason::Setup(error))
    }
}

impl fmt::Display for NotHeld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.1 {
            Reason::Checked { seed } => f.write_str(&report::plain_check(&self.0, *seed)),
            Reason::Setup(error) => error.fmt(f),
        }
    }
}

/// The report again, as that is what `unwrap` shows.
impl fmt::Debug for NotHeld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// The message again, as that is what `unwrap` shows.
impl fmt::Debug for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl Error for NotHeld {}
