//! Statements with an expected outcome, and how each is put to the test.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::Topic;
use crate::domain::{Case, Decimal, Domain};
use crate::engine::map::Mapping;
use crate::engine::{
    Check, CheckRecord, ClaimRecord, Counterexample, Extent, Findings, Observer, Outcome, Plan,
    Region, Truth,
};
use crate::judge::compare::{Equal, Exactly, Match, Tolerance};
use crate::judge::{Computed, Crash, Equations, Formula, Oracle};
use crate::problem::line::Method;
use crate::problem::{Builtin, Fallible, Problem};

/// The plan for a domain that is too large to sweep.
pub(super) const SEARCH: Plan = Plan::cases(200_000);

const TESTED: &str = "a test runs every claim";

pub struct Claim {
    pub id: &'static str,
    pub statement: &'static str,
    pub expected: Truth,
    pub evidence: Evidence,
    /// Who said what, with places for the `{case}`, what was `{got}` and what was `{expected}`.
    witness: &'static str,
}

/// What a reader came to learn. It is given only if these claims came out as expected.
pub struct Conclusion {
    pub text: &'static str,
    pub rests_on: &'static [&'static str],
}

pub enum Evidence {
    /// The statement holds if a candidate passes.
    Passes(CandidateCheck),
    /// The statement holds if a check of its own passes.
    Property(fn() -> Check<'static>, Plan),
    /// The statement holds if the map of a check passes this test.
    Map(fn() -> Check<'static>, Plan, fn(&[Region]) -> bool),
    /// The statement holds if a few particular things, described here, are as it says.
    Facts(&'static str, fn() -> Vec<Fact>),
    /// The statement holds if the candidate `fast` passes the recorded cases of each of the game's
    /// problems, including those outside the default domains.
    Recorded,
}

/// A check of a built-in candidate.
pub struct CandidateCheck {
    pub problem: &'static Builtin,
    pub candidate: &'static str,
    pub input: Option<&'static str>,
    pub tolerance: fn() -> Tolerance,
    pub plan: Plan,
}

/// A check of a candidate on every case of `input`.
pub(super) const fn sweep(
    problem: &'static Builtin,
    name: &'static str,
    input: &'static str,
) -> CandidateCheck {
    CandidateCheck { plan: Plan::EXHAUSTIVE, ..search(problem, name).over(input) }
}

/// A search for a case of the problem's default domain on which a candidate fails.
pub(super) const fn search(problem: &'static Builtin, candidate: &'static str) -> CandidateCheck {
    CandidateCheck { problem, candidate, input: None, tolerance: Tolerance::default, plan: SEARCH }
}

impl CandidateCheck {
    pub const fn over(self, input: &'static str) -> Self {
        Self { input: Some(input), ..self }
    }

    pub const fn with(self, tolerance: fn() -> Tolerance) -> Self {
        Self { tolerance, ..self }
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
    /// The user's own recorded cases, by problem.
    pub saved: HashMap<&'static str, Vec<Case>>,
}

pub struct Tested {
    pub claim: ClaimRecord,
    /// The check behind the claim, if it is of a built-in candidate.
    pub check: Option<CheckRecord>,
}

impl Options {
    fn check(&self, asked: &CandidateCheck) -> Check<'static> {
        let CandidateCheck { problem, candidate, input, tolerance, .. } = *asked;
        let mut check = problem.check(candidate, input, &tolerance()).expect(TESTED);
        check.recorded.extend(self.saved.get(problem.name).into_iter().flatten().cloned());
        check
    }

    fn run(&self, mut check: Check, plan: &Plan, observer: &dyn Observer) -> CheckRecord {
        check.recorded.retain(|_| self.recorded);
        let plan = Plan { seed: self.seed, ..plan.clone() };
        check.run(&plan, observer).expect(TESTED)
    }

    /// The findings of the first problem that does not pass, or else the sum of all.
    fn replay_all(&self, topic: &Topic, observer: &dyn Observer) -> (Outcome, Findings) {
        let plan = Plan { seed: self.seed, ..Plan::EXHAUSTIVE };
        let mut cases = 0;
        for problem in topic.problems {
            let check = self.check(&sweep(problem, "fast", problem.limits));
            let CheckRecord { outcome, findings, .. } =
                check.replay(&check.recorded, &plan, observer);
            if outcome != Outcome::Pass {
                return (outcome, Findings { scope: problem.name.into(), ..findings });
            }
            cases += findings.cases;
        }
        let names = topic.problems.iter().map(|problem| problem.name).join(", ");
        (Outcome::Pass, compare(&format!("those recorded for {names}"), cases, Vec::new()))
    }
}

impl Conclusion {
    pub fn is_borne_out(&self, claims: &[ClaimRecord]) -> bool {
        let passed = |id| claims.iter().any(|own| own.id == id && own.outcome() == Outcome::Pass);
        self.rests_on.iter().copied().all(passed)
    }
}

impl Claim {
    pub const fn holds(id: &'static str, statement: &'static str, evidence: Evidence) -> Self {
        let witness = "For {case}, the claim gives {got}, but the right answer is {expected}";
        Self { id, statement, expected: Truth::Holds, evidence, witness }
    }

    pub const fn refuted(
        id: &'static str,
        statement: &'static str,
        evidence: Evidence,
        witness: &'static str,
    ) -> Self {
        Self { id, statement, expected: Truth::Refuted, evidence, witness }
    }

    fn witness(&self, findings: &Findings) -> Option<String> {
        let found = findings.counterexample.as_ref()?;
        // Facts have no declaration.
        let domain = findings.domain.parse::<Domain>().ok();
        let named = domain.and_then(|domain| Some(domain.named(&domain.read(&found.case).ok()?)));
        let sentence = self.witness.replace("{case}", named.as_ref().unwrap_or(&found.case));
        let sentence = sentence.replace("{got}", &found.got).replace("{expected}", &found.expected);
        let detail = found.detail.as_ref().map_or(String::new(), |detail| format!(" ({detail})"));
        Some(format!("{sentence}{detail}."))
    }

    pub fn test(&self, topic: &Topic, options: &Options, observer: &dyn Observer) -> Tested {
        let mut check = None;
        let (outcome, findings) = match &self.evidence {
            Evidence::Passes(asked) => {
                let record = check.insert(options.run(options.check(asked), &asked.plan, observer));
                (record.outcome, record.findings.clone())
            }
            Evidence::Property(check, plan) => {
                let record = options.run(check(), plan, observer);
                (record.outcome, record.findings)
            }
            Evidence::Map(check, plan, is_as_stated) => {
                let plan = Plan { mapping: Mapping::Regions, ..plan.clone() };
                let findings = Findings {
                    counterexample: None,
                    ..options.run(check(), &plan, observer).findings
                };
                let outcome = if is_as_stated(&findings.regions) {
                    Outcome::Pass
                } else {
                    Outcome::Incomplete
                };
                (outcome, findings)
            }
            Evidence::Facts(scope, facts) => {
                let facts = facts();
                let findings = compare(scope, facts.len() as u64, facts);
                (if findings.failures == 0 { Outcome::Pass } else { Outcome::Fail }, findings)
            }
            Evidence::Recorded => options.replay_all(topic, observer),
        };
        let observed = match outcome {
            Outcome::Incomplete => Truth::Undecided,
            Outcome::Pass => Truth::Holds,
            Outcome::Fail => Truth::Refuted,
        };
        let claim = ClaimRecord {
            id: self.id.into(),
            source: topic.source.into(),
            statement: self.statement.into(),
            expected: self.expected,
            observed,
            about: topic.about,
            witness: self.witness(&findings),
            findings,
        };
        Tested { claim, check }
    }
}

/// A check that `claimed` gives what the oracle does.
pub fn equality<'a, T: PartialEq + Display + 'a>(
    domain: &str,
    oracle: impl Oracle<Right = T> + 'a,
    claimed: impl Fn(&[Decimal]) -> Result<T, Crash> + Send + Sync + 'a,
) -> Check<'a> {
    let domain: Domain = domain.parse().expect(TESTED);
    let problem = Problem::new(domain, Arc::new((oracle, Equal(T::to_string))));
    problem.check_function("the claim", claimed)
}

/// A check of equations, written as `rule` prints them, against a built-in problem's own oracle.
pub fn equations_against(
    problem: &'static Builtin,
    input: &str,
    equations: &str,
    rule: Match,
) -> Check<'static> {
    let domain = problem.domain(Some(input)).expect(TESTED);
    let equations = Equations::new(equations, &domain).expect(TESTED);
    let exactly = Exactly { rule, ignore_case: false };
    let stated = Problem::new(domain.clone(), Arc::new((equations, exactly)));
    let written = move |case: &[Decimal]| match stated.answer(case) {
        Ok(Ok(answer)) => Ok(answer.text),
        _ => Err(Crash("the equations give no answer".into())),
    };
    let solved = |case: &[Decimal]| solve(problem, &case.iter().join(" ")).ok();
    let oracle = Computed::new("the built-in oracle", Duration::from_micros(50), solved);
    equality(&domain.to_string(), oracle, written)
}

/// A check of equations that are run in doubles, against their own exact value.
pub fn in_doubles(domain: &str, text: &str, tolerance: &Tolerance) -> Check<'static> {
    let domain: Domain = domain.parse().expect(TESTED);
    let equations = Equations::new(text, &domain).expect(TESTED);
    let formula = Arc::new(Formula::new(text, &domain, tolerance).expect(TESTED));
    let comparison = tolerance.comparison(domain.width(), formula.floats()).expect(TESTED);
    let problem = Problem::new(domain, Arc::new((equations.clone(), comparison)));
    Problem { hints: equations.hints(), ..problem }.check_formula(text, &formula, Some(&equations))
}

/// The counterexample is the first fact that is not as claimed.
fn compare(scope: &str, cases: u64, facts: Vec<Fact>) -> Findings {
    let wrong: Vec<Fact> = facts.into_iter().filter(|fact| fact.claimed != fact.actual).collect();
    let mut findings = Findings {
        domain: scope.into(),
        scope: scope.into(),
        rule: "as the source says".into(),
        cases,
        failures: wrong.len() as u64,
        counterexample: wrong.into_iter().next().map(|Fact { input, claimed, actual }| {
            Counterexample::new(format!("{input}\n"), input, actual, claimed)
        }),
        ..Findings::default()
    };
    findings.claim(Some(Extent::Domain), None);
    findings
}

/// The built-in oracle's answer to one line.
fn solve(problem: &Builtin, line: &str) -> Fallible<String> {
    problem.solver().solve(&line.split(' ').collect_vec(), Method::Rounded)
}

/// Facts from a problem's samples.
pub(super) fn samples(problem: &Builtin) -> Vec<Fact> {
    let fact = |&(input, claimed): &(&str, &str)| {
        let actual = solve(problem, input).unwrap_or_else(|error| error.message);
        Fact { input: input.into(), claimed: claimed.into(), actual }
    };
    problem.samples.iter().map(fact).collect()
}
