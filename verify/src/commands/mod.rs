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

use std::sync::Arc;
use std::time::Duration;

use trial::Trial;

use crate::engine::Run;
use crate::judge::{Computed, Oracle};
use crate::problem::Fallible;

/// A run, and whether its counterexamples could be saved. A failure to save must not cost the user
/// the report.
pub type SavedRun = (Run, Fallible);

/// The oracle of a problem whose cases are the numbers of stored tests.
fn stored_answers(answers: Arc<[Arc<[u8]>]>) -> impl Oracle<Right = Vec<u8>> {
    Computed::new("the stored answer", Duration::ZERO, move |case| {
        Some(answers[case[0].whole::<usize>()].to_vec())
    })
}
