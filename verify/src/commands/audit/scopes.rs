//! Where a search may go. Each folder of tests allows the inputs that its validators accept.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::test_set::{PackageTest, TestFolder, TestSet};
use crate::engine::RunOptions;
use crate::process::LONGEST_CHANGED;

/// The search starts from so many of the shortest tests, and from as many spread over the other short ones.
const SEEDS: usize = 12;
/// Two folders are compared on so many tests of each, from its longest down.
const COMPARED: usize = 6;

pub struct SearchScope {
    pub folder: TestFolder,
    /// Short inputs that are valid there, the shortest first.
    pub seeds: Vec<String>,
}

/// The tests with different inputs, the shortest first.
pub fn by_length<'a>(tests: impl IntoIterator<Item = &'a PackageTest>) -> Vec<&'a PackageTest> {
    tests.into_iter().sorted_by_key(|test| test.input.len()).unique_by(|test| &test.input).collect()
}

/// One for each set of flags, but for those that are seen to allow less than another does.
pub fn widest(set: &TestSet, options: &RunOptions) -> Vec<SearchScope> {
    // Of folders with equal flags the last is taken, where a new test changes no one's first failure.
    let folders = set.folders.iter().rev().unique_by(|folder| folder.group).collect_vec();
    let is_valid = |folder: &TestFolder, input: &Arc<[u8]>| {
        matches!(set.groups[folder.group].validator.rejection(input, options), Ok(None))
    };
    let allows_tests_of = |folder: &TestFolder, other: &TestFolder| {
        let tests = by_length(set.tests.iter().filter(|test| test.group == other.group));
        let step = tests.len().div_ceil(COMPARED).max(1);
        tests.iter().rev().step_by(step).all(|test| is_valid(folder, &test.input))
    };
    let is_narrower = |folder: &TestFolder| {
        folders
            .iter()
            .filter(|other| other.group != folder.group)
            .any(|other| !allows_tests_of(folder, other) && allows_tests_of(other, folder))
    };
    let all = by_length(&set.tests);
    let short = &all[..all.partition_point(|test| test.input.len() <= LONGEST_CHANGED).max(1)];
    let step = short.len().div_ceil(SEEDS);
    let scope = |folder: &&TestFolder| {
        let spread = short
            .par_iter()
            .enumerate()
            .filter(|(nth, _)| *nth < SEEDS || nth % step == 0)
            .map(|(_, test)| *test);
        let valid: Vec<_> = spread.filter(|test| is_valid(folder, &test.input)).collect();
        let own = all.iter().copied().find(|test| test.group == folder.group);
        let seeds = by_length(valid.into_iter().chain(own))
            .into_iter()
            .filter_map(|test| String::from_utf8(test.input.to_vec()).ok());
        SearchScope { folder: (*folder).clone(), seeds: seeds.collect() }
    };
    folders.par_iter().filter(|folder| !is_narrower(folder)).map(scope).collect()
}
