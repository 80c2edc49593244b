//! A program as the subject, held to a built-in oracle or to other programs.

mod checker;
mod generator;
mod launch;
mod numbering;
mod oracle;
mod own;
mod pace;
mod papers;
mod reach;
mod referee;
mod reference;
mod settle;
mod trial;
mod variety;

use std::time::Duration;

pub use generator::Generator;
pub use oracle::ByOracle;
pub use own::{ByPrograms, Comparison};
pub use referee::Referee;
pub use trial::{Inputs, ProgramTrial};

use crate::subject::Framing;
use crate::subject::program::Limits;

/// The most bytes that any program may print in one run.
const MOST_OUTPUT: usize = 1 << 26;

/// How programs are run.
#[derive(Clone, Debug)]
pub struct Settings {
    pub framing: Framing,
    /// For one case.
    pub timeout: Duration,
    pub memory: u64,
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
        Self { framing, timeout, memory, batch: usize::MAX, answer_lines: 1 }
    }

    fn most_cases(&self) -> usize {
        if self.framing == Framing::Single { 1 } else { self.batch }
    }

    /// For a checker or a generator, which is not on trial and gets ample room.
    fn helper_limits(&self) -> Limits {
        Limits {
            time: self.timeout.max(Duration::from_secs(10)),
            output: MOST_OUTPUT,
            memory: self.memory.max(Self::MEMORY),
        }
    }
}
