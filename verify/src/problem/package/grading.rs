//! The legacy version's default grader, which makes one verdict of those in a folder of tests.

use std::path::Path;

use super::groups::nearest;
use super::{JudgeVerdict, Package, words};
use crate::problem::Fallible;

pub struct Grader {
    /// Whether judging ends at the folder's first failure.
    pub breaks: bool,
    /// Whether the folder's score is the least of its tests', so that a further test adds no points.
    pub takes_least: bool,
    ignores_sample: bool,
    flags: Vec<String>,
}

impl Package {
    pub fn grader(&self, folder: &Path) -> Fallible<Grader> {
        let settings = self.settings_of(folder)?;
        let flags = words(nearest(&settings, &["grader_flags"]));
        Ok(Grader {
            breaks: nearest(&settings, &["on_reject"]).as_str() != Some("continue"),
            takes_least: last_of(&flags, &["sum", "avg", "min", "max"]) == Some("min"),
            ignores_sample: folder == self.root.join("data")
                && flags.contains(&"ignore_sample".into()),
            flags,
        })
    }
}

/// Of flags that contradict each other, the last counts.
fn last_of<'a>(flags: &'a [String], some: &[&str]) -> Option<&'a str> {
    flags.iter().map(String::as_str).rfind(|flag| some.contains(flag))
}

impl Grader {
    /// The place of the failure that gives the folder its verdict, among the verdicts of its tests and subfolders.
    pub fn deciding(&self, verdicts: &[JudgeVerdict]) -> Option<usize> {
        let places =
            if self.ignores_sample { verdicts.len().saturating_sub(1) } else { 0 }..verdicts.len();
        let has_accepted = verdicts[places.clone()].contains(&JudgeVerdict::Accepted);
        let mut failures = places.filter(|&nth| verdicts[nth] != JudgeVerdict::Accepted);
        match last_of(&self.flags, &["worst_error", "no_errors", "first_error", "always_accept"]) {
            _ if has_accepted && self.flags.contains(&"accept_if_any_accepted".into()) => None,
            Some("always_accept") => None,
            Some("first_error") => failures.next(),
            _ => failures.rev().max_by_key(|&nth| verdicts[nth]),
        }
    }
}
