//! Tests of the harness, in one binary so that they link once.

mod claims;
mod cli;
mod common;
mod edges;
mod engine;
mod grammar;
mod judge;
mod numbers;
mod registry;
mod shrinking;
mod sources;
