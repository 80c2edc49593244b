//! Euclid's game.
//!
//! Two players in turn subtract a positive multiple of the smaller number from the larger,
//! staying at or above 0. Whoever makes a 0 wins, so a position that holds a 0 is lost.

pub mod fast;
#[cfg(feature = "rug")]
pub mod oracle;
pub mod rules;
pub mod table;
pub mod thread;
