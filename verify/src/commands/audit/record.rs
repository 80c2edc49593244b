//! What an audit found. Its reports are made from this, and it is the JSON.

use std::path::Path;

use serde::{Serialize, Serializer};

use crate::engine::{Counterexample, FORMAT, Kind, Outcome};
use crate::problem::package::Submission;

#[derive(Serialize)]
pub struct Audit {
    pub format: u32,
    pub outcome: Outcome,
    pub seed: u64,
    pub package: String,
    pub tests: usize,
    /// In seconds.
    pub time_limit: Option<f64>,
    pub submissions: Vec<SubmissionRecord>,
    /// The input files that were written.
    pub added: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct SubmissionRecord {
    /// From the folder `submissions`.
    pub path: String,
    /// The name of its folder.
    pub expected: String,
    pub outcome: Outcome,
    /// `None` if it was not judged on the tests, and within that if it passed them all.
    #[serde(serialize_with = "on_tests")]
    pub on_tests: Option<Option<Kind>>,
    /// Whether the tests give it the expected verdict.
    pub as_expected: bool,
    /// The test that it fails, from the package's root.
    pub test: Option<String>,
    /// Its longest time on a test, within the limit.
    pub seconds: f64,
    /// The inputs on which the search ran it.
    pub cases: u64,
    pub counterexample: Option<Counterexample>,
    /// Why it was not judged, or not searched in full.
    pub stopped: Option<String>,
    pub notes: Vec<String>,
}

fn on_tests<S: Serializer>(
    verdict: &Option<Option<Kind>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match verdict {
        None => serializer.serialize_str("unjudged"),
        Some(None) => serializer.serialize_str("pass"),
        Some(Some(kind)) => kind.serialize(serializer),
    }
}

impl Audit {
    pub(super) fn new(root: &Path, seed: u64) -> Self {
        let (package, outcome) = (root.to_string_lossy().into(), Outcome::Incomplete);
        let (tests, time_limit, submissions, added, notes) = Default::default();
        Self {
            format: FORMAT,
            outcome,
            seed,
            package,
            tests,
            time_limit,
            submissions,
            added,
            notes,
        }
    }

    pub(super) fn concluded(mut self) -> Self {
        for own in &mut self.submissions {
            own.outcome = match own.on_tests {
                Some(_) if !own.as_expected || own.counterexample.is_some() => Outcome::Fail,
                Some(_) if own.stopped.is_none() => Outcome::Pass,
                _ => Outcome::Incomplete,
            };
        }
        self.submissions.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            outcome: self.submissions.iter().map(|own| own.outcome).max().unwrap_or(self.outcome),
            ..self
        }
    }
}

impl SubmissionRecord {
    pub(super) fn new(submission: &Submission) -> Self {
        let (path, expected, outcome) =
            (submission.name.clone(), submission.folder.clone(), Outcome::Incomplete);
        let (on_tests, as_expected, test, seconds, cases, counterexample, stopped, notes) =
            Default::default();
        Self {
            path,
            expected,
            outcome,
            on_tests,
            as_expected,
            test,
            seconds,
            cases,
            counterexample,
            stopped,
            notes,
        }
    }

    pub(super) fn unjudged(submission: &Submission, reason: &str) -> Self {
        Self { stopped: Some(reason.into()), ..Self::new(submission) }
    }
}
