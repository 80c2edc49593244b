//! The mathematics behind counterplay: exact oracles, fast solvers and the published solutions
//! for gambler's ruin, Euclid's game, voting power and Nash equilibria. Nothing here reads or writes.
//!
//! The default feature `rug` brings the oracles that need GMP and MPFR.

#[cfg(feature = "rug")]
pub mod bounds;
pub mod euclid;
pub mod exact;
pub mod nash;
pub mod ruin;
pub mod vector;
pub mod voting;
