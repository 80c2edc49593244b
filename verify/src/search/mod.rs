//! The engine: it sends cases to a subject on all cores, counts the verdicts and shrinks a failure.

mod boundary;
mod check;
mod confirm;
mod equal;
mod explore;
mod observer;
mod pairing;
mod problem;
pub mod programs;
mod scan;
mod seeds;
mod shrink;
mod tally;
mod trial;

pub use check::{Check, MOST_EXHAUSTIVE_CASES, Plan};
pub use equal::Equal;
pub use observer::{Observer, Phase, Unobserved};
pub use pairing::Pairing;
pub use problem::{Expected, Printing, Problem};
pub use trial::{Answer, Brief, Explanation, Feeding, Judged, Seen, Sighting, Trial, Until};
