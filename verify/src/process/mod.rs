//! All that runs a process: a program as the subject, the reference, the checker, the validator or
//! the generator.

mod batch_sizer;
mod bisect;
mod checker;
mod edits;
mod generator;
mod input_cache;
mod launch;
mod numbering;
mod protocol;
mod reference;
mod repeats;
pub mod run;
mod runner;
mod sanitizer;
mod seeds;
pub mod source;
mod validator;

use std::time::Duration;

pub use checker::{Checker, Convention};
pub use generator::Generator;
pub use input_cache::InputCache;
pub use protocol::Protocol;
pub use reference::Reference;
use run::Limits;
pub use runner::ProgramRunner;
pub use sanitizer::Sanitizer;
pub use seeds::{LONGEST_CHANGED, SeedSearch};
pub use validator::{ACCEPTED, Validator, ValidatorCall, ValidatorError};

use crate::judge::Framing;

/// The most bytes that any program may print in one run.
const MAX_OUTPUT: usize = 1 << 26;

/// What the plan allows for a launch.
const LAUNCH_COST: Duration = Duration::from_millis(1);

/// How programs are run.
#[derive(Clone, Debug)]
pub struct Settings {
    pub framing: Framing,
    /// For one case.
    pub timeout: Duration,
    pub memory: u64,
    /// The most bytes that the subject may print.
    pub output: usize,
    /// The most cases in one input.
    pub batch: usize,
    /// The lines of each answer in a batch, where no oracle knows.
    pub answer_lines: usize,
}

impl Settings {
    pub const TIMEOUT: Duration = Duration::from_secs(2);
    pub const MEMORY: u64 = 1 << 30;

    pub fn new(framing: Framing) -> Self {
        let (timeout, memory) = (Self::TIMEOUT, Self::MEMORY);
        Self { framing, timeout, memory, output: MAX_OUTPUT, batch: usize::MAX, answer_lines: 1 }
    }

    pub fn max_cases(&self) -> usize {
        if self.framing == Framing::Single { 1 } else { self.batch }
    }

    /// For a checker or a generator, which is not being tested and gets ample room.
    fn helper_limits(&self) -> Limits {
        let time = self.timeout.max(Duration::from_secs(10));
        Limits { time, output: MAX_OUTPUT, memory: self.memory.max(Self::MEMORY) }
    }
}

/// The two parts of a batch whose run broke.
fn halves(places: &[usize]) -> Vec<&[usize]> {
    <[_; 2]>::from(places.split_at(places.len() / 2)).into()
}
