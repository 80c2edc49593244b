//! Statements with an expected outcome, and how each is put to the test.

use super::{Builtin, Request};
use crate::judge::{Kind, Leeway};
use crate::record::{CheckRecord, ClaimRecord, Counterexample, Findings, Outcome, Smallest, Truth};
use crate::search::{Check, Observer, Plan};

pub struct Claim {
    pub id: &'static str,
    pub statement: &'static str,
    pub expected: Truth,
    pub evidence: Evidence,
}

pub enum Evidence {
    /// The statement holds if a candidate passes.
    Passes(Trying),
    /// The statement holds if a candidate fails.
    Fails(Trying),
    /// The statement holds if a check of its own passes.
    Property(fn() -> Check<'static>, Plan),
    /// The statement holds if a few particular things, described here, are as it says.
    Facts(&'static str, fn() -> Vec<Fact>),
}

/// A check of a built-in candidate.
pub struct Trying {
    pub problem: &'static Builtin,
    pub candidate: &'static str,
    pub input: Option<&'static str>,
    pub leeway: fn() -> Leeway,
    pub plan: Plan,
}

impl Trying {
    pub const fn new(problem: &'static Builtin, candidate: &'static str, plan: Plan) -> Self {
        Self { problem, candidate, input: None, leeway: Leeway::default, plan }
    }

    pub const fn over(self, input: &'static str) -> Self {
        Self { input: Some(input), ..self }
    }

    pub const fn with(self, leeway: fn() -> Leeway) -> Self {
        Self { leeway, ..self }
    }
}

/// What a source says about one input, and what is so.
pub struct Fact {
    pub input: String,
    pub claimed: String,
    pub actual: String,
}

pub struct Options {
    pub seed: u64,
    /// Whether the recorded cases are tried first.
    pub recorded: bool,
}

pub struct Tested {
    pub claim: ClaimRecord,
    /// The check behind the claim, if it is of a built-in candidate.
    pub check: Option<CheckRecord>,
}

impl Claim {
    pub fn test(&self, source: &str, options: &Options, observer: &dyn Observer) -> Tested {
        let run = |mut check: Check, plan: &Plan| {
            check.recorded.retain(|_| options.recorded);
            let plan = Plan { seed: options.seed, ..plan.clone() };
            check.run(&plan, observer).expect("a test runs every claim")
        };
        let (outcome, findings, check) = match &self.evidence {
            Evidence::Passes(trying) | Evidence::Fails(trying) => {
                let request =
                    Request { input: trying.input.map(Into::into), leeway: (trying.leeway)() };
                let check = trying.problem.check(trying.candidate, &request);
                let record = run(check.expect("a test runs every claim"), &trying.plan);
                (record.outcome, record.findings.clone(), Some(record))
            }
            Evidence::Property(check, plan) => {
                let record = run(check(), plan);
                (record.outcome, record.findings, None)
            }
            Evidence::Facts(scope, facts) => {
                let findings = compare(scope, facts());
                (if findings.failures == 0 { Outcome::Pass } else { Outcome::Fail }, findings, None)
            }
        };
        let observed = match (outcome, matches!(self.evidence, Evidence::Fails(_))) {
            (Outcome::Incomplete, _) => Truth::Undecided,
            (Outcome::Pass, false) | (Outcome::Fail, true) => Truth::Holds,
            (Outcome::Pass, true) | (Outcome::Fail, false) => Truth::Refuted,
        };
        let claim = ClaimRecord {
            id: self.id.into(),
            source: source.into(),
            statement: self.statement.into(),
            expected: self.expected,
            observed,
            findings,
        };
        Tested { claim, check }
    }
}

/// The counterexample is the first fact that is not as claimed.
fn compare(scope: &str, facts: Vec<Fact>) -> Findings {
    let cases = facts.len() as u64;
    let wrong: Vec<Fact> = facts.into_iter().filter(|fact| fact.claimed != fact.actual).collect();
    Findings {
        domain: scope.into(),
        scope: scope.into(),
        rule: "as the source says".into(),
        cases,
        failures: wrong.len() as u64,
        exhaustive: true,
        counterexample: wrong.into_iter().next().map(|fact| Counterexample {
            kind: Kind::WrongAnswer,
            input: format!("{}\n", fact.input),
            case: fact.input,
            expected: fact.actual,
            got: fact.claimed,
            detail: None,
            smallest: Smallest::Found,
            replay: None,
        }),
        ..Findings::default()
    }
}

/// Facts from a problem's samples: each line with the answer that the source gives for it.
pub(super) fn samples(problem: &Builtin, samples: &[(&str, &str)]) -> Vec<Fact> {
    let fact = |&(input, claimed): &(&str, &str)| {
        let words: Vec<_> = input.split(' ').collect();
        let actual = problem.solve(&words, super::Method::Rounded);
        Fact {
            input: input.into(),
            claimed: claimed.into(),
            actual: actual.unwrap_or_else(|error| error.to_string()),
        }
    };
    samples.iter().map(fact).collect()
}
