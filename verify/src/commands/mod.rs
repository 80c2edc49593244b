//! What each command does with a problem. The results are data, which `cli` prints.

pub mod accuracy;
pub mod audit;
pub mod check;
pub mod export;
mod given;
pub mod lines;
pub mod replay;
pub mod replay_line;
pub mod sample;
mod saved;
pub mod solve;
mod trial;

use trial::Trial;

use crate::engine::Run;
use crate::problem::Fallible;

/// A run, and whether its counterexamples could be saved. A failure to save must not cost the user
/// the report.
pub type SavedRun = (Run, Fallible);
