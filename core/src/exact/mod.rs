//! Oracles and measures that know no particular game.

#[cfg(feature = "rug")]
pub mod chain;
pub mod double_interval;
#[cfg(feature = "rug")]
pub mod functions;
#[cfg(feature = "rug")]
pub mod interval;
pub mod minimax;
#[cfg(feature = "rug")]
pub mod rounding;
pub mod stop;
pub mod ulps;
