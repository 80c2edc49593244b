//! One check from start to finish, and the record of it.

use std::time::Duration;

use super::confirm::confirm;
use super::exhaust::exhaust;
use super::explore::{Explored, explore};
use super::scan::{Scan, Stretch};
use super::shrink::{self, Shrunk};
use super::tally::{Failure, Strategy, Tally, Witness};
use super::{Brief, Feeding, Observer, Trial, Until, seeds};
use crate::domain::{Case, Domain};

use crate::generate::sweep::TooLarge;
use crate::judge::{Kind, Verdict};
use crate::record::{CheckRecord, Findings, Shard, Share, Smallest};

/// Shrinking has this much more, unless it is of a function and the search had no clock either.
const SHRINK_TIME: Duration = Duration::from_secs(20);

/// How hard to look. With neither `time` nor `cases`, a run that is not exhaustive has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Judge every case and count the failures, rather than stop at the first.
    pub exhaustive: bool,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub seed: u64,
    /// Which shard of an exhaustive run, counted from 1, and of how many.
    pub shard: Option<(u64, u64)>,
}

impl Plan {
    pub const EXHAUSTIVE: Self =
        Self { exhaustive: true, time: None, cases: None, seed: 1, shard: None };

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
    /// The same for cases that a program must get in one input.
    pub sequences: Vec<Vec<Case>>,
}

impl<'a> Check<'a> {
    /// A check with no recorded cases.
    pub fn new(problem: &str, subject: &str, trial: Box<dyn Trial + 'a>, domain: Domain) -> Self {
        let (problem, subject) = (problem.into(), subject.into());
        Self { problem, subject, trial, domain, recorded: Vec::new(), sequences: Vec::new() }
    }

    /// Fails only if the plan is exhaustive and the domain too large for that.
    pub fn run(&self, plan: &Plan, observer: &dyn Observer) -> Result<CheckRecord, TooLarge> {
        let scan = self.scan(observer);
        let only = |tally| Explored { tally, swept_all: false, swept_corner: None };
        let Explored { tally, swept_all, swept_corner } = if plan.exhaustive {
            let (tally, swept_all) = exhaust(scan, plan)?;
            Explored { swept_all, ..only(tally) }
        } else if self.trial.is_seeded() {
            only(seeds::explore(scan, plan))
        } else if let Some(tally) = self.failing_sequence(scan) {
            only(tally)
        } else {
            let recorded = self.recorded.iter().filter(|case| self.domain.contains(case));
            explore(scan, &recorded.cloned().collect(), plan)
        };

        let mut findings = self.findings(&tally);
        findings.exhaustive = swept_all && findings.cases > 0;
        findings.exhausted = swept_corner.filter(|_| tally.failures == 0);
        findings.stopped = self.why_stopped(&tally, plan, findings.exhaustive, observer);
        findings.exhaustive &= findings.stopped.is_none();
        findings.notes = self.trial.notes();
        if let Some((index, of)) = plan.shard {
            findings.exhaustive = false;
            findings.oracles = self.oracle_shares(&tally).collect();
            findings.shard = Some(Shard {
                index,
                of,
                is_whole: swept_all,
                is_proved: false,
                setup: String::new(),
            });
        }
        if let Some(failure) = tally.simplest.filter(|_| tally.oracle_failure.is_none()) {
            let is_timed = plan.time.is_some() || self.trial.feeding() != Feeding::Calls;
            let scan = scan.for_up_to(is_timed.then_some(SHRINK_TIME));
            let mut shrunk = shrink::shrink(scan, failure, plan.exhaustive && swept_all, plan.seed);
            if let Some(shard) = &mut findings.shard {
                // Only the merge can tell whether it is the smallest of all.
                shard.is_proved =
                    std::mem::replace(&mut shrunk.smallest, Smallest::Found) == Smallest::Proved;
            }
            self.conclude(&mut findings, shrunk);
        }
        Ok(self.record(findings))
    }

    /// Judges cases of the domain as one input, and does not shrink them.
    pub fn run_input(&self, cases: &[Case], observer: &dyn Observer) -> CheckRecord {
        let scan = self.scan(observer);
        let tally = match cases {
            [_] => scan.run(&[Stretch::all(Strategy::Given, &cases.to_vec())], Until::Failure),
            _ => self.judge_together(scan, cases, Strategy::Given),
        };
        let mut findings = self.findings_of_given(&tally, cases, observer);
        if let Some(failure) = tally.simplest {
            let shrunk = Shrunk { witness: failure.into_witness(), smallest: Smallest::Found };
            self.conclude(&mut findings, shrunk);
        }
        self.record(findings)
    }

    /// Judges cases of the domain up to the first failure, and shrinks that to one of its kind.
    pub fn replay(&self, cases: &Vec<Case>, seed: u64, observer: &dyn Observer) -> CheckRecord {
        let scan = self.scan(observer);
        let tally = scan.run(&[Stretch::all(Strategy::Given, cases)], Until::Failure);
        let mut findings = self.findings_of_given(&tally, cases, observer);
        if let Some(failure) = tally.simplest {
            findings.notes.push(format!("shrunk from {}", self.domain.line(&failure.case)));
            let scan = scan.only(Some(failure.kind));
            self.conclude(&mut findings, shrink::shrink(scan, failure, false, seed));
        }
        self.record(findings)
    }

    fn scan<'s>(&'s self, observer: &'s dyn Observer) -> Scan<'s> {
        let brief = Brief { observer, ..Brief::default() };
        Scan { trial: &*self.trial, domain: &self.domain, brief }
    }

    fn failing_sequence(&self, scan: Scan) -> Option<Tally> {
        let sequences = self.sequences.iter();
        let fitting = sequences.filter(|cases| cases.iter().all(|case| self.domain.contains(case)));
        let mut tallies = fitting.map(|cases| self.judge_together(scan, cases, Strategy::Recorded));
        tallies.find(Tally::ends_search)
    }

    fn judge_together(&self, scan: Scan, cases: &[Case], strategy: Strategy) -> Tally {
        let mut tally = Tally::default();
        if cases.is_empty() || !cases.iter().all(|case| self.trial.admits(case)) {
            return tally;
        }
        let run = self.trial.explain(&self.domain, cases, 0, &scan.brief);
        tally.by_strategy.insert(strategy, cases.len() as u64);
        tally.count(&self.domain, &cases[run.focus], run.verdict.into());
        match (run.verdict, &mut tally.simplest) {
            (Verdict::Unjudged, _) => tally.unjudged = cases.len() as u64,
            (Verdict::OracleFailed, _) => {
                tally.oracle_failure = run.detail.or(tally.oracle_failure)
            }
            (_, Some(Failure { witness, .. })) => *witness = Witness::of(cases, run),
            _ => {}
        }
        tally
    }

    fn conclude(&self, findings: &mut Findings, Shrunk { witness, smallest }: Shrunk) {
        let cases = witness.cases.len();
        match confirm(self.scan(&super::Unobserved), witness, smallest) {
            Ok(counterexample) => {
                let is_of_count =
                    ![Kind::WrongAnswer, Kind::Nondeterministic].contains(&counterexample.kind);
                findings.notes.extend((cases > 1 && is_of_count).then(|| {
                    "if the program need not take so many cases in one input, say so with --batch N or --framing single".into()
                }));
                findings.counterexample = Some(counterexample);
            }
            Err(reason) => {
                findings.stopped = Some(reason);
                findings.unjudged += std::mem::take(&mut findings.failures);
                findings.exhaustive = false;
            }
        }
    }

    fn findings_of_given(
        &self,
        tally: &Tally,
        cases: &[Case],
        observer: &dyn Observer,
    ) -> Findings {
        Findings {
            scope: match cases {
                [case] if !self.trial.is_seeded() => {
                    format!("the one case {}", self.domain.line(case))
                }
                [_] => "the one input given".into(),
                _ => format!("the {} cases given", cases.len()),
            },
            stopped: self.why_stopped(tally, &Plan::cases(cases.len() as u64), false, observer),
            ..self.findings(tally)
        }
    }

    fn why_stopped(
        &self,
        tally: &Tally,
        plan: &Plan,
        exhaustive: bool,
        observer: &dyn Observer,
    ) -> Option<String> {
        Some(if let Some(reason) = &tally.oracle_failure {
            reason.clone()
        } else if tally.cut_short && observer.is_interrupted() {
            "interrupted".into()
        } else if tally.cases() == tally.unjudged {
            "no case was judged".into()
        } else if !plan.exhaustive || exhaustive {
            return self.trial.doubt().filter(|_| tally.failures == 0);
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

        Findings {
            domain: self.domain.to_string(),
            scope: if self.trial.is_seeded() {
                "what the generator prints".into()
            } else {
                self.domain.summary()
            },
            rule: self.trial.rule(),
            cases: tally.cases(),
            ties: tally.ties,
            unjudged: tally.unjudged,
            failures: tally.failures,
            strategies: strategies.filter_map(share).collect(),
            oracles: self.oracle_shares(tally).filter(|share| share.cases > 0).collect(),
            ..Findings::default()
        }
    }

    fn oracle_shares(&self, tally: &Tally) -> impl Iterator<Item = Share> {
        let counts = tally.by_oracle.iter().copied().chain(std::iter::repeat(0));
        self.trial
            .oracles()
            .iter()
            .zip(counts)
            .map(|(&name, cases)| Share { name: name.into(), cases })
    }

    fn record(&self, findings: Findings) -> CheckRecord {
        let outcome = findings.outcome();
        CheckRecord {
            problem: self.problem.clone(),
            subject: self.subject.clone(),
            outcome,
            findings,
        }
    }
}
