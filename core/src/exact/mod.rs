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
pub mod process;
#[cfg(feature = "rug")]
pub mod rounding;
#[cfg(feature = "rug")]
pub mod special;
pub mod stop;
pub mod ulps;
