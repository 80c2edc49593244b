//! Finds the smallest input on which a fast solution is wrong, or says exactly over which inputs
//! it is right.
//!
//! Start at [`Harness`] to hold a Rust function to an oracle.

pub mod case_dir;
pub mod domain;
pub mod generate;
mod harness;
pub mod judge;
pub mod plot;
pub mod problems;
pub mod record;
pub mod report;
pub mod search;
pub mod subject;

pub use counterplay_core::exact::minimax::Game;
pub use harness::{Harness, NotHeld};
