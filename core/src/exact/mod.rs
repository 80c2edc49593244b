//! Oracles and measures that know no particular game.

#[cfg(feature = "rug")]
pub mod chain;
pub mod minimax;
#[cfg(feature = "rug")]
pub mod rounding;
pub mod ulps;
