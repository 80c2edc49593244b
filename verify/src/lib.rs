//! Finds the smallest input on which a fast solution is wrong, or says exactly over which inputs
//! it is right.

pub mod domain;
pub mod generate;
pub mod judge;
pub mod problems;
pub mod record;
pub mod report;
pub mod search;
pub mod subject;
