//! Tests of the harness, in one binary so that they link once.

mod boundaries;
mod brute_force;
mod bytes;
mod claims;
mod cli;
mod combinations;
mod common;
mod compare;
mod composed;
mod edges;
mod engine;
mod equations;
mod floats;
mod grammar;
mod harness;
mod judge;
mod layers;
mod numbers;
mod outputs;
mod planted;
mod registry;
mod row_filters;
mod scheduler;
mod shapes;
mod shrinking;
mod sources;
