//! What a run found. Every report is made from these records, and they are the JSON.

#[cfg(feature = "cli")]
use serde::{Deserialize, Serialize};

use super::Kind;
use super::map::{MapPicture, TermHints};
use crate::domain::Case;

/// The version of the JSON documents.
pub const FORMAT: u32 = 1;

/// In order of precedence: one failure makes a run fail, whatever else is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
pub enum Outcome {
    /// Every case that was judged was right.
    Pass,
    /// There is no verdict.
    Incomplete,
    /// There is a counterexample.
    Fail,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Run {
    pub format: u32,
    pub outcome: Outcome,
    pub seed: u64,
    pub checks: Vec<CheckRecord>,
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub claims: Vec<ClaimRecord>,
    /// What the claims amount to.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub answers: Vec<String>,
}

impl Run {
    pub fn of_checks(seed: u64, checks: Vec<CheckRecord>) -> Self {
        let outcome = checks.iter().map(|check| check.outcome).max().unwrap_or(Outcome::Incomplete);
        Self { format: FORMAT, outcome, seed, checks, claims: Vec::new(), answers: Vec::new() }
    }
}

/// One subject held to one problem.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct CheckRecord {
    /// The problem's name, or the declaration of a harness.
    pub problem: String,
    /// What was tested.
    pub subject: String,
    /// The verdict.
    pub outcome: Outcome,
    /// What it rests on.
    #[cfg_attr(feature = "cli", serde(flatten))]
    pub findings: Findings,
}

/// What a check covered and found.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Findings {
    /// In the input grammar.
    pub domain: String,
    /// The domain in fewer words.
    pub scope: String,
    /// What counted as right.
    pub rule: String,
    /// Ties, failures, and unjudged and undefined cases are among these. Cases tried while shrinking are not.
    pub cases: u64,
    /// Cases in which two answers were right.
    pub ties: u64,
    /// Cases beyond the oracle's reach.
    pub unjudged: u64,
    /// Those of them on which a program was still seen not to crash or to pass a limit.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "is_zero"))]
    pub only_run: u64,
    /// The lengths of the longest case that a search judged, as in `n = 2000`.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub largest_judged: Option<String>,
    /// The same for a longer one that was only run.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub largest_run: Option<String>,
    /// Which lengths a condition kept well below their bounds, and what might say it better.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub shortfall: Option<String>,
    /// Whether nothing says what is right, so that only crashes and limits were looked for.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub ignores_answers: bool,
    /// A search stops at the first. An exhaustive check counts them all.
    pub failures: u64,
    /// Cases that have no right answer, as with 0/0. The subject does not get them.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "is_zero"))]
    pub undefined: u64,
    /// Cases of a swept domain that a program cannot be sent. They are not among the cases.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "is_zero"))]
    pub unsent: u64,
    /// Whether every case of the domain was judged.
    pub exhaustive: bool,
    /// Whether bounds on the error prove the subject right on every case that has a right answer.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub proved: bool,
    /// Whether some cases of a proved domain may have no right answer.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) may_be_undefined: bool,
    /// What a proof of the whole or of a region takes on trust.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub assumes: Option<String>,
    /// Why a formula that passed is not proved.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub unproved: Option<String>,
    /// The map, if one was asked for. The regions are disjoint, and cover the domain.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub regions: Vec<Region>,
    /// Without a map or a failure: the regions in which the unjudged and undefined cases lie.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub gaps: Vec<Region>,
    /// Every failing case of an exhaustive check, if there are several but few.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub failing: Vec<String>,
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) picture: Option<MapPicture>,
    /// Whether the cases that passed may not have been judged soundly.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) is_doubted: bool,
    /// A smaller domain in which every case was judged, if the whole was not.
    pub exhausted: Option<String>,
    /// Where the cases came from.
    pub strategies: Vec<Share>,
    /// Who judged them.
    pub oracles: Vec<Share>,
    /// Where cases shared their inputs, how many also passed in each other arrangement.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub reruns: Vec<Share>,
    /// Present if there were saved cases.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub saved: Option<Saved>,
    /// Present if the comparison is of numbers.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub largest_error: Option<LargestError>,
    /// Present if a program passed a search by time.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) slowest: Option<Slowest>,
    /// The smallest failure found.
    pub counterexample: Option<Counterexample>,
    /// Why there is no verdict, or why the counts are partial.
    pub stopped: Option<String>,
    /// What else the reader should know.
    pub notes: Vec<String>,
    /// Whether a failure was seen that did not happen again, or the oracle failed.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) is_disputed: bool,
    /// Present if this is only a part of an exhaustive check.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub(crate) shard: Option<Shard>,
}

impl Findings {
    /// The verdict that these findings amount to.
    pub fn outcome(&self) -> Outcome {
        match (&self.counterexample, &self.stopped) {
            (Some(_), _) => Outcome::Fail,
            (None, Some(_)) => Outcome::Incomplete,
            (None, None) => Outcome::Pass,
        }
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A part of the domain, and what is known of its cases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Region {
    /// A condition on the fields, which can follow `where` in a declaration. For the whole domain it is `1`.
    #[cfg_attr(feature = "cli", serde(rename = "where"))]
    pub condition: String,
    /// What its cases have in common.
    pub verdict: RegionVerdict,
    /// What that rests on.
    pub basis: Basis,
    /// All its cases if the basis is exhaustive, and otherwise those that the map was made from.
    pub cases: u64,
    /// How many of them failed.
    pub failures: u64,
    /// How many were beyond the oracle's reach.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "is_zero"))]
    pub unjudged: u64,
    /// How many have no right answer.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "is_zero"))]
    pub undefined: u64,
    /// How they failed, if all did in one way.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub kind: Option<Kind>,
    /// The smallest failure, or else the smallest case.
    pub example: Option<String>,
}

/// What the cases of a region have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
pub enum RegionVerdict {
    /// Each has a right answer, and the subject gives it.
    Right,
    /// Each fails.
    Wrong,
    /// They differ, and no short condition tells them apart.
    Mixed,
    /// Each is beyond the oracle's reach.
    Unjudged,
    /// None has a right answer.
    Undefined,
    /// They were not all reached, or their verdicts cannot be relied on.
    Unknown,
}

/// What the verdict on a region rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
pub enum Basis {
    /// Every case of the region was tried.
    Exhaustive,
    /// The error is bounded over the whole region.
    Proof,
    /// It is true of the cases that were tried.
    Search,
}

/// The largest error among the cases that a check judged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct LargestError {
    /// A count of ulps, an upper bound in another unit, or `inf`.
    pub error: String,
    /// `ulps`, `absolute`, `relative`, or `absolute or relative`.
    pub unit: String,
    /// The first case that had it, unless it is 0.
    pub case: Option<String>,
}

impl LargestError {
    /// The error as a number.
    pub fn size(&self) -> f64 {
        self.error.parse().unwrap_or(f64::INFINITY)
    }
}

/// The input on which a program took longest.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Slowest {
    pub seconds: f64,
    /// Its part of the time limit, and the largest part of the memory limit that any input took.
    pub time_share: f32,
    pub memory_share: f32,
    /// Its values if they are few, and otherwise its lengths.
    pub input: String,
    /// A file with the whole input, if that is long and took a good part of the limit.
    pub input_file: Option<String>,
    #[cfg_attr(feature = "cli", serde(skip))]
    pub case: Case,
}

/// What became of the user's saved inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Saved {
    /// Those that were judged again.
    pub replayed: u64,
    /// Those that are no input of this check.
    pub left_out: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Shard {
    /// Counted from 1.
    pub index: u64,
    pub of: u64,
    /// Whether every case of the shard has a verdict.
    pub is_whole: bool,
    /// Whether its counterexample is known to be the smallest in the shard.
    pub is_proved: bool,
    /// All else that the shards of one check must have in common.
    pub setup: String,
    /// A hash of the files of the programs that were run.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub build: Option<String>,
    /// A failing case of another shard, met where cases of all shards are mixed.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub elsewhere: Option<Counterexample>,
    /// Present if the merge needs to know what became of each case.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub labels: Option<ShardLabels>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct ShardLabels {
    /// The stretches of the sweep that are not right. There are none if they were too many.
    pub stretches: Option<String>,
    /// Whether a map was asked for.
    pub is_for_map: bool,
    /// Whether some cases got another verdict when they were run again alone.
    pub is_unsteady: bool,
    pub hints: TermHints,
}

/// A number of cases, and what they belong to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Share {
    /// A strategy, an oracle or an order.
    pub name: String,
    /// How many were its.
    pub cases: u64,
}

/// An input on which the subject fails.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct Counterexample {
    /// How the subject failed.
    pub kind: Kind,
    /// The whole standard input that shows the fault.
    pub input: String,
    /// The cases on one line, as `--case` and case files take them. For a generator, the seeds.
    pub case: String,
    /// The right answer.
    pub expected: String,
    /// The subject's answer, or how it ended.
    pub got: String,
    /// More about the right answer or the error.
    pub detail: Option<String>,
    /// The end of the subject's standard error, if it is a program.
    pub stderr: Option<String>,
    /// Whether anything smaller could fail.
    pub smallest: Smallest,
    /// The strategy that found the failure which this was shrunk from. Records of 0.2.0 have none.
    pub found_by: Option<String>,
    /// A shell command that shows the fault again.
    pub replay: Option<String>,
    /// A file with the whole input, if that is too long to show.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub input_file: Option<String>,
    /// The right answer and the subject's as lines, where a report is to show them so.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) lines: [Option<String>; 2],
    /// The input's bytes, if they came from a file and not from writing out the cases.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) verbatim: Option<Vec<u8>>,
    /// Whether every run to confirm it passed. Those are made one at a time.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) never_recurred: bool,
}

impl Counterexample {
    /// A wrong answer that is not known to be the smallest.
    pub(crate) fn new(input: String, case: String, expected: String, got: String) -> Self {
        Self { input, case, expected, got, ..Self::default() }
    }

    /// The standard input that shows the fault.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.verbatim.as_deref().unwrap_or(self.input.as_bytes())
    }
}

/// How sure it is that a counterexample is the smallest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
pub enum Smallest {
    /// Every smaller input of the domain was judged alone, and passed.
    Proved,
    /// It is the smallest that shrinking found.
    #[default]
    Found,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize), serde(rename_all = "kebab-case"))]
pub enum Truth {
    Holds,
    Refuted,
    Undecided,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(Serialize, Deserialize))]
pub struct ClaimRecord {
    pub id: String,
    /// The text that makes the claim.
    pub source: String,
    pub statement: String,
    pub expected: Truth,
    pub observed: Truth,
    /// Two lines on the game.
    #[cfg_attr(feature = "cli", serde(skip))]
    pub(crate) about: [&'static str; 2],
    /// The counterexample as a sentence.
    #[cfg_attr(feature = "cli", serde(default, skip_serializing_if = "Option::is_none"))]
    pub witness: Option<String>,
    #[cfg_attr(feature = "cli", serde(flatten))]
    pub findings: Findings,
}

impl ClaimRecord {
    pub fn outcome(&self) -> Outcome {
        match self.observed {
            Truth::Undecided => Outcome::Incomplete,
            observed if observed == self.expected => Outcome::Pass,
            _ => Outcome::Fail,
        }
    }
}
