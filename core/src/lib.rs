//! The mathematics behind counterplay: exact oracles, fast solvers and the published solutions
//! for gambler's ruin and Euclid's game. Nothing here reads or writes.
//!
//! The default feature `rug` brings the oracles that need GMP and MPFR.

pub mod euclid;
pub mod exact;
pub mod ruin;
pub mod vector;
