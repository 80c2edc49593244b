//! What is right: oracles, the comparison of an answer with theirs, and the subjects that run in
//! this process.

pub mod compare;
mod formula;
mod function;
mod input;
mod oracle;
mod pair;
mod panics;

pub use formula::{Formula, FormulaProver};
pub use function::*;
pub use input::*;
pub use oracle::*;
pub use pair::{Expected, Judge};
pub use panics::{Crash, catch, locked, turn_of_last_panic};
