//! The engine: it sends cases to a runner on all cores, counts the verdicts and shrinks a failure.
//!
//! It knows nothing of subjects, oracles or comparisons. What it tries depends only on [`Costs`].

mod accuracy;
mod boundary;
mod check;
mod climb;
mod confirm;
mod error_map;
mod exhaust;
mod explore;
pub mod generate;
mod given;
mod large_turns;
pub mod merge;
mod options;
mod plan;
mod record;
mod rerun;
mod row_filter;
mod runner;
mod scan;
mod search;
mod shrink;
mod tally;
mod verdict;

pub use accuracy::{Accuracy, Curve, Stretch, Worst};
pub use check::Check;
pub use given::Input;
pub use options::*;
pub use plan::Plan;
pub use record::*;
pub use row_filter::{MakeFilter, RowFilter};
pub use runner::{Answer, Costs, Explanation, FailedRun, Judged, Observed, Remark, Runner};
pub use search::Hints;
pub use verdict::*;

/// What it takes to write another [`Search`](search::Search).
#[cfg(feature = "cli")]
pub mod searching {
    pub use super::explore::Explored;
    pub use super::rerun::Passed;
    pub use super::scan::{CaseRange, Scan};
    pub use super::search::Search;
    pub use super::shrink::{Shrunk, isolate};
    pub use super::tally::{Failure, Strategy, Tally};
}
