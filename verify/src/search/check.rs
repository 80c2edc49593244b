//! One check from start to finish, and the record of it.

use std::time::Duration;

use super::explore::{Explored, explore};
use super::scan::{Scan, Stretch, Until};
use super::shrink::{Shrunk, shrink};
use super::tally::{Failure, Strategy, Tally};
use super::{Observer, Phase, Trial};
use crate::domain::{Case, Decimal, Domain};
use crate::generate::Source;
use crate::generate::sweep::{Sweep, TooLarge};
use crate::record::{CheckRecord, Counterexample, Findings, Outcome, Share, Smallest};

pub const MOST_EXHAUSTIVE_CASES: u64 = 1_000_000_000_000;

/// Under a time budget, shrinking has this much more. Otherwise it is bounded by a count of cases.
const SHRINK_TIME: Duration = Duration::from_secs(20);

/// How hard to look. With neither `time` nor `cases`, a run that is not exhaustive has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Judge every case and count the failures, rather than stop at the first.
    pub exhaustive: bool,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub seed: u64,
}

impl Plan {
    pub const EXHAUSTIVE: Self = Self { exhaustive: true, time: None, cases: None, seed: 1 };

    pub const fn cases(cases: u64) -> Self {
        Self { exhaustive: false, cases: Some(cases), ..Self::EXHAUSTIVE }
    }
}

/// A subject, a problem and the inputs to hold it to.
pub struct Check<'a> {
    pub problem: String,
    pub subject: String,
    pub trial: Box<dyn Trial + 'a>,
    pub domain: Domain,
    /// Tried first. Those outside the domain are left out.
    pub recorded: Vec<Case>,
}

impl Check<'_> {
    /// Fails only if the plan is exhaustive and the domain too large for that.
    pub fn run(&self, plan: &Plan, observer: &dyn Observer) -> Result<CheckRecord, TooLarge> {
        let scan = self.scan(observer);
        let explored = if plan.exhaustive {
            let sweep = Sweep::new(&self.domain, MOST_EXHAUSTIVE_CASES)?;
            let cases = sweep.size().min(plan.cases.unwrap_or(u64::MAX));
            observer.begin(Phase::Searching { cases: Some(cases), time: plan.time });
            let stretch = Stretch { numbers: 0..cases, ..Stretch::all(Strategy::Sweep, &sweep) };
            let tally = scan.for_up_to(plan.time).run(&[stretch], Until::End);
            Explored { swept_all: tally.cases() == sweep.size(), swept_corner: None, tally }
        } else {
            let recorded = self.recorded.iter().filter(|case| self.domain.contains(case));
            explore(scan, &recorded.cloned().collect(), plan)
        };

        let Explored { tally, swept_all, swept_corner } = explored;
        let mut findings = self.findings(&tally);
        findings.exhaustive = swept_all && tally.unjudged == 0 && findings.cases > 0;
        findings.exhausted = swept_corner.filter(|_| tally.unjudged + tally.failures == 0);
        findings.stopped = self.why_stopped(&tally, plan, findings.exhaustive, observer);
        if let Some(failure) = tally.simplest.filter(|_| tally.oracle_failure.is_none()) {
            let shrunk = if findings.exhaustive {
                Shrunk { failure, smallest: Smallest::Proved }
            } else {
                observer.begin(Phase::Shrinking);
                shrink(scan.for_up_to(plan.time.map(|_| SHRINK_TIME)), failure, plan.seed)
            };
            findings.counterexample = Some(self.counterexample(&shrunk.failure, shrunk.smallest));
        }
        Ok(self.record(findings))
    }

    /// Judges one case of the domain, and does not shrink it.
    pub fn run_case(&self, case: &[Decimal], observer: &dyn Observer) -> CheckRecord {
        let (mut findings, failure) = self.judge_listed(&vec![case.to_vec()], observer);
        findings.counterexample =
            failure.map(|failure| self.counterexample(&failure, Smallest::Found));
        self.record(findings)
    }

    /// Judges cases of the domain up to the first failure, and shrinks that to one of its kind.
    pub fn replay(&self, cases: &Vec<Case>, seed: u64, observer: &dyn Observer) -> CheckRecord {
        let (mut findings, failure) = self.judge_listed(cases, observer);
        if let Some(failure) = failure {
            findings.notes.push(format!("shrunk from {}", self.domain.line(&failure.case)));
            observer.begin(Phase::Shrinking);
            let shrunk =
                shrink(Scan { only: Some(failure.kind), ..self.scan(observer) }, failure, seed);
            findings.counterexample = Some(self.counterexample(&shrunk.failure, shrunk.smallest));
        }
        self.record(findings)
    }

    fn judge_listed(
        &self,
        cases: &Vec<Case>,
        observer: &dyn Observer,
    ) -> (Findings, Option<Failure>) {
        let tally =
            self.scan(observer).run(&[Stretch::all(Strategy::Given, cases)], Until::Failure);
        let findings = Findings {
            scope: match cases.as_slice() {
                [case] => format!("the one case {}", self.domain.line(case)),
                _ => format!("the {} cases given", cases.len()),
            },
            stopped: self.why_stopped(&tally, &Plan::cases(cases.size()), false, observer),
            ..self.findings(&tally)
        };
        (findings, tally.simplest)
    }

    fn scan<'s>(&'s self, observer: &'s dyn Observer) -> Scan<'s> {
        Scan { trial: &*self.trial, domain: &self.domain, observer, deadline: None, only: None }
    }

    fn why_stopped(
        &self,
        tally: &Tally,
        plan: &Plan,
        exhaustive: bool,
        observer: &dyn Observer,
    ) -> Option<String> {
        Some(if let Some(case) = &tally.oracle_failure {
            format!("the oracle failed on {}", self.domain.line(case))
        } else if tally.cut_short && observer.is_interrupted() {
            "interrupted".into()
        } else if tally.cases() == tally.unjudged {
            "no case was judged".into()
        } else if !plan.exhaustive || exhaustive {
            return None;
        } else if tally.unjudged > 0 {
            "the oracle could not judge every case".into()
        } else {
            "the budget ran out before the end of the domain".into()
        })
    }

    fn findings(&self, tally: &Tally) -> Findings {
        let share =
            |(name, &cases): (&str, &u64)| (cases > 0).then(|| Share { name: name.into(), cases });
        let strategies = tally.by_strategy.iter().map(|(strategy, cases)| (strategy.name(), cases));
        let oracles = self.trial.oracles().iter().copied().zip(&tally.by_oracle);
        Findings {
            domain: self.domain.to_string(),
            scope: self.domain.summary(),
            rule: self.trial.rule(),
            cases: tally.cases(),
            ties: tally.ties,
            unjudged: tally.unjudged,
            failures: tally.failures,
            strategies: strategies.filter_map(share).collect(),
            oracles: oracles.filter_map(share).collect(),
            ..Findings::default()
        }
    }

    fn counterexample(&self, failure: &Failure, smallest: Smallest) -> Counterexample {
        let explanation = self.trial.explain(&self.domain, &failure.case);
        Counterexample {
            kind: failure.kind,
            input: explanation.input,
            case: self.domain.line(&failure.case),
            expected: explanation.expected,
            got: explanation.got,
            detail: explanation.detail,
            smallest,
            replay: None,
        }
    }

    fn record(&self, findings: Findings) -> CheckRecord {
        let outcome = match (&findings.counterexample, &findings.stopped) {
            (Some(_), _) => Outcome::Fail,
            (None, Some(_)) => Outcome::Incomplete,
            (None, None) => Outcome::Pass,
        };
        CheckRecord {
            problem: self.problem.clone(),
            subject: self.subject.clone(),
            outcome,
            findings,
        }
    }
}
