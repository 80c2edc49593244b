//! The engine: it sends cases to a subject on all cores, counts the verdicts and shrinks a failure.

mod check;
mod equal;
mod explore;
mod observer;
mod problem;
mod scan;
mod shrink;
mod tally;
mod trial;

pub use check::{Check, MOST_EXHAUSTIVE_CASES, Plan};
pub use equal::Equal;
pub use observer::{Observer, Phase, Unobserved};
pub use problem::{Expected, Problem};
pub use trial::{Explanation, Pairing, Trial};
