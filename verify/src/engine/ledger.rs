//! The account of one check: what was judged, how, and why anything was not. Every claim of a
//! report is worked out from it, here and nowhere else.

use super::{
    CheckRecord, Counterexample, Distance, Findings, LargestError, Load, Outcome, Passed, Saved,
    Scan, Share, Slowest, Summary, Tally,
};
use crate::text::quoted;

const UNJUDGED: &str = "the oracle could not judge every case";

/// What the first cases of a sweep amount to.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    Domain,
    /// A smaller domain, in words.
    Part(String),
    Shard,
}

/// Which cases the check was asked to judge.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Goal {
    /// Any that a search chooses.
    #[default]
    Search,
    /// All of the domain or the shard.
    Sweep,
    /// All that the user gave.
    Given,
}

#[derive(Default)]
pub struct Ledger {
    pub goal: Goal,
    /// The verdicts on the cases that the report counts.
    pub tally: Tally,
    /// In rising order: once so many of the sweep's first cases have a verdict, this much is exhausted.
    pub milestones: Vec<(u64, Extent)>,
    /// Cases that passed, to be run again if they shared an input or were forked.
    pub passed: Option<Passed>,
    /// How many passed again under each other launch and order.
    pub reruns: Vec<Share>,
    pub saved: Option<Saved>,
    /// The smallest failure, or why the one that was seen cannot be held against the subject.
    pub failure: Option<Result<Counterexample, String>>,
    /// Whether that failure recurs under the fork server, and never in a plain launch.
    pub blames_forks: bool,
    /// What came of trying to prove the subject right: whether some cases may have no right answer, or why it is not proved.
    pub proof: Option<Result<bool, String>>,
    /// Which lengths a condition has kept small.
    pub shortfall: Option<String>,
    /// Why the cases that passed do not amount to a pass.
    pub doubts: Vec<String>,
    pub notes: Vec<String>,
}

impl Ledger {
    /// The largest extent in which every case has a verdict.
    pub fn swept(&self) -> Option<&Extent> {
        let reached = self.milestones.iter().take_while(|(cases, _)| *cases <= self.tally.swept);
        reached.last().map(|(_, extent)| extent)
    }

    /// Why there is no verdict, or why the counts are partial.
    pub(super) fn why_stopped(&self, scan: Scan, summary: &Summary) -> Option<String> {
        let Self { tally, goal, .. } = self;
        let is_unfinished =
            *goal == Goal::Sweep && self.swept().is_none() && !self.milestones.is_empty();
        let is_clean = tally.failures == 0;
        Some(match (&self.failure, &tally.oracle_failure, self.doubts.first()) {
            (Some(Err(reason)), ..) | (_, Some(reason), _) => reason.clone(),
            (.., Some(doubt)) if is_clean => doubt.clone(),
            _ if tally.cut_short && scan.options.observer.is_interrupted() => "interrupted".into(),
            _ if is_clean && let Some(case) = &tally.unjudged_nan => {
                format!("it answers nan on {}, which the oracle could not judge", quoted(case))
            }
            _ if tally.judged() == 0 => "no case was judged".into(),
            _ if tally.unjudged > 0 && (is_unfinished || (*goal == Goal::Given && is_clean)) => {
                UNJUDGED.into()
            }
            _ if is_unfinished => "the budget ran out before the end of the domain".into(),
            _ => return summary.doubt.clone().filter(|_| is_clean),
        })
    }

    /// `scope` is the inputs in a few words.
    pub fn findings(self, scan: Scan, summary: Summary, scope: String) -> Findings {
        let (tally, domain, stopped) = (&self.tally, scan.domain, self.why_stopped(scan, &summary));
        let swept = self.swept().cloned().filter(|_| {
            domain.doubt().is_none() && (summary.doubt.is_none() || self.goal == Goal::Sweep)
        });
        let share = |(name, cases): (&str, u64)| Share { name: name.into(), cases };
        let strategies = tally.by_strategy.iter().copied().map(share);
        let counts = tally.by_oracle.iter().copied().chain(std::iter::repeat(0));
        let oracles = summary.oracles.iter().copied().zip(counts).map(share);
        let is_measured = tally.by_oracle.iter().any(|&cases| cases > 0) || tally.largest.is_some();
        let is_withdrawn = matches!(self.failure, Some(Err(_)));
        let counterexample = self.failure.and_then(Result::ok);
        let is_doubted = summary.doubt.is_some() || domain.doubt().is_some();
        let mut findings = Findings {
            domain: domain.to_string(),
            scope,
            rule: summary.rule,
            ignores_answers: summary.ignores_answers,
            cases: tally.cases(),
            ties: tally.ties,
            unjudged: tally.unjudged + if is_withdrawn { tally.failures } else { 0 },
            failures: if is_withdrawn { 0 } else { tally.failures },
            undefined: tally.undefined,
            unsent: tally.unsent,
            strategies: strategies.filter(|share| share.cases > 0).collect(),
            // A shard names every oracle, so that a merge lists them in their usual order.
            oracles: oracles
                .filter(|share| share.cases > 0 || swept == Some(Extent::Shard))
                .collect(),
            reruns: self.reruns,
            saved: self.saved,
            largest_error: summary.unit.filter(|_| is_measured).map(|unit| LargestError {
                error: unit.show(tally.largest.as_ref().map_or(Distance(0), |(error, _)| *error)),
                unit: unit.name().into(),
                case: tally.largest.as_ref().map(|(_, case)| domain.line(case)),
            }),
            is_disputed: is_withdrawn || tally.oracle_failure.is_some() || self.blames_forks,
            is_doubted,
            counterexample,
            notes: [summary.notes, self.notes].concat(),
            ..Findings::default()
        };
        findings.claim(swept, stopped);
        match self.proof.filter(|_| findings.outcome() == Outcome::Pass && tally.failures == 0) {
            Some(Ok(may_be_undefined)) => {
                (findings.proved, findings.may_be_undefined) = (true, may_be_undefined)
            }
            Some(Err(reason)) if !findings.exhaustive => findings.unproved = Some(reason),
            _ => {}
        }
        if let Some(failure) = tally.oracle_failure.as_ref().and(tally.simplest.as_ref()) {
            let case = quoted(&domain.line(&failure.case));
            findings.notes.push(format!(
                "the subject also failed on {case}, but an oracle that fails accuses nobody"
            ));
        }
        let slowest =
            tally.slowest.clone().filter(|_| self.goal == Goal::Search && tally.failures == 0);
        findings.slowest = slowest.map(|(Load { time, shares: [time_share, _] }, case)| Slowest {
            seconds: time.as_secs_f64(),
            time_share,
            memory_share: tally.memory_share,
            input: domain.describe(&case),
            input_file: None,
            case,
        });
        if self.goal == Goal::Search && !findings.exhaustive {
            let [judged, run] =
                tally.longest.each_ref().map(|own| Vec::from_iter(domain.lengths(own)));
            let is_longer =
                (0..run.len()).any(|at| judged.get(at).is_none_or(|judged| run[at].1 > judged.1));
            findings.largest_run = domain.show_lengths(&tally.longest[1]).filter(|_| is_longer);
            findings.largest_judged = domain.show_lengths(&tally.longest[0]);
            findings.only_run = tally.only_run;
            findings.shortfall = self.shortfall.filter(|_| tally.failures == 0);
        }
        findings
    }
}

impl Findings {
    /// Says what was exhausted, given the extent in which every case has a verdict, and why there
    /// is no verdict on the whole if there is none.
    pub(crate) fn claim(&mut self, swept: Option<Extent>, stopped: Option<String>) {
        self.exhaustive = swept == Some(Extent::Domain) && stopped.is_none() && self.cases > 0;
        self.exhausted = match swept {
            Some(Extent::Part(part)) if self.failures == 0 && !self.is_disputed => Some(part),
            _ => None,
        };
        self.stopped = stopped;
    }
}

impl CheckRecord {
    pub(crate) fn new(problem: &str, subject: &str, findings: Findings) -> Self {
        let outcome = findings.outcome();
        Self { problem: problem.into(), subject: subject.into(), outcome, findings }
    }

    /// Takes back the verdict and every claim that rests on it.
    pub(crate) fn withdraw(&mut self, reason: String) {
        (self.findings.counterexample, self.outcome) = (None, Outcome::Incomplete);
        self.findings.claim(None, Some(reason));
        self.findings.proved = false;
    }
}
