//! How a run ended, and the words for that.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use bytesize::ByteSize;

use super::Limits;
use crate::judge::compare::output::{excerpt, is_blank};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    TooMuchOutput,
    TooMuchMemory,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub limits: Limits,
    pub output: Vec<u8>,
    /// The start and the end of its standard error.
    pub errors: Vec<u8>,
    pub time: Duration,
    /// The part of that which counts toward the limit, as it was not spent waiting for a core.
    pub busy_time: Duration,
    /// The most resident bytes that were seen.
    pub memory: u64,
    /// The bytes that it had asked for, if it ran out of time.
    pub(super) reserved: u64,
}

impl Finished {
    /// How the run ended, for a report.
    pub(in crate::process) fn describe(&self) -> String {
        self.ending.describe(self.limits)
    }

    /// The standard error or, if that is blank, the standard output.
    pub(in crate::process) fn message(&self) -> &[u8] {
        if is_blank(&self.errors) { &self.output } else { &self.errors }
    }
}

/// An excerpt of the last line that is not blank.
pub(in crate::process) fn last_line(text: &[u8]) -> Option<String> {
    let line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next()?;
    (!line.is_empty()).then(|| excerpt(line, 0))
}

impl Ending {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }

    /// What happened, for a report.
    pub fn describe(self, limits: Limits) -> String {
        match self {
            Self::Exited(status) => match status.code() {
                Some(code) => format!("exit status {code}"),
                None => ExitStatus::from_raw(status.signal().unwrap_or_default()).to_string(),
            },
            Self::OutOfTime => {
                let time = Duration::from_millis(limits.time.as_millis() as u64);
                format!("still running after {}", humantime::format_duration(time))
            }
            Self::TooMuchOutput => {
                format!("more than {} of output", ByteSize(limits.output as u64))
            }
            Self::TooMuchMemory => format!("more than {} of memory", ByteSize(limits.memory)),
        }
    }
}
