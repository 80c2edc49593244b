//! The engine: it chooses cases, has a runner judge them on all cores, shrinks a failure, and keeps
//! the account. It knows nothing of subjects, oracles or comparisons.

mod accuracy;
mod check;
mod confirm;
mod corpus;
mod error_map;
mod exhaust;
pub mod generate;
mod given;
mod ledger;
pub mod merge;
mod options;
mod plan;
mod record;
mod rerun;
mod row_filter;
mod runner;
mod scan;
mod scheduler;
mod search;
mod shrink;
mod strategies;
mod tally;
mod verdict;

pub use accuracy::{Accuracy, Curve, Stretch, Worst};
pub use check::Check;
pub use given::GivenInput;
pub use ledger::{Extent, Ledger};
pub use options::*;
pub use plan::Plan;
pub use record::*;
pub use rerun::Passed;
pub use row_filter::{MakeFilter, RowFilter};
pub use runner::*;
pub use scan::{CaseRange, Scan};
pub use scheduler::{Priority, Proposal, Strategy, schedule};
pub use search::{Hints, Search};
pub use shrink::{Shrunk, isolate};
pub use strategies::STRATEGIES;
pub use tally::{Failure, Tally, origin};
pub use verdict::*;
