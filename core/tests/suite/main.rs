//! Tests of the mathematics, in one binary so that they link once.
#![cfg(feature = "rug")]

mod chain;
mod euclid;
mod filter;
mod formats;
mod intervals;
mod minimax;
mod nash;
mod rounding;
mod ruin_fast;
mod ruin_oracle;
mod ruin_post;
mod strategies;
mod voting;
