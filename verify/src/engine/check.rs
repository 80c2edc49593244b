//! One check from start to finish, and the record of it.

use std::time::{Duration, Instant};

use super::confirm::confirm;
use super::exhaust::{exhaust, is_in_shard, sweep_of};
use super::explore::Explored;
use super::rerun::{
    Reruns, {self},
};
use super::scan::{CaseRange, Scan};
use super::search::{Declared, Search};
use super::shrink::Shrunk;
use super::tally::{Failure, Strategy, Tally};
use super::{Hints, Input, Plan, Runner, given};
use crate::domain::{Case, Decimal, Domain};
use crate::engine::generate::rarity;
use crate::engine::generate::sweep::TooLarge;
use crate::engine::{
    CheckRecord, Distance, Findings, Kind, LargestError, Observer, Phase, RunOptions, Shard, Share,
    Smallest, Summary, Unobserved, Until, Verdict,
};
use crate::text::quoted;

/// Shrinking has this much more, unless all its budgets are counts of cases.
const SHRINK_TIME: Duration = Duration::from_secs(20);

const FORKS_DIFFER: &str =
    "a plain launch failed where a forked run had passed, so the fork server was dropped";

const UNJUDGED: &str = "the oracle could not judge every case";

/// A subject, a problem and the inputs to hold it to.
pub struct Check<'a> {
    pub problem: String,
    pub subject: String,
    pub runner: Box<dyn Runner + 'a>,
    pub domain: Domain,
    pub search: Box<dyn Search + 'a>,
    pub hints: Hints<'a>,
    /// As in [`RunOptions`].
    pub oracle_budget: Option<u64>,
    /// Tried first. Those outside the domain are left out.
    pub recorded: Vec<Case>,
}

impl<'a> Check<'a> {
    /// A check with no recorded cases.
    pub fn new(problem: &str, subject: &str, runner: Box<dyn Runner + 'a>, domain: Domain) -> Self {
        let (problem, subject) = (problem.into(), subject.into());
        let (hints, oracle_budget, recorded) = Default::default();
        let search = Box::new(Declared);
        Self { problem, subject, runner, domain, search, hints, oracle_budget, recorded }
    }

    /// Fails only if the plan is exhaustive and the domain too large for that.
    pub fn run(&self, plan: &Plan, observer: &dyn Observer) -> Result<CheckRecord, TooLarge> {
        self.run_after(&[], plan, observer)
    }

    /// The same after the user's saved inputs, which are tried whatever the budget.
    pub fn run_after(
        &self,
        inputs: &[Input],
        plan: &Plan,
        observer: &dyn Observer,
    ) -> Result<CheckRecord, TooLarge> {
        let scan = self.scan(observer);
        let sweep = plan.exhaustive.then(|| sweep_of(&self.domain, plan)).transpose()?;
        let (saved, saved_counts) = given::replay_saved(scan, inputs);
        let started = Instant::now();
        let reserve = plan
            .time
            .filter(|_| scan.shares_inputs() || self.runner.is_forking())
            .map(rerun::reserve);
        let search =
            Plan { time: plan.time.map(|time| time - reserve.unwrap_or_default()), ..plan.clone() };
        let Explored { mut tally, mut swept_all, swept_corner, passed, doubt, notes } = match sweep
        {
            Some(sweep) => exhaust(scan, sweep, &search),
            None if saved.ends_search() => Explored::default(),
            None => self.search.explore(scan, &self.recorded, &search),
        };
        let (mut summary, mut reruns) = (self.runner.summary(), Vec::new());
        summary.notes.extend(notes);
        let left = || plan.time.map(|time| time.saturating_sub(started.elapsed())).max(reserve);
        if let Some(passed) =
            passed.as_ref().filter(|_| self.runner.is_forking() && !tally.has_failed())
        {
            let time = left().map(|time| if scan.shares_inputs() { time / 4 } else { time });
            let plain = rerun::plainly(scan, passed, tally.longest_passed.take(), plan, time);
            tally.cut_short |= observer.is_interrupted();
            if plain.has_failed() {
                self.runner.stop_forking();
                summary.notes.push(FORKS_DIFFER.into());
                swept_all = false;
                if plan.exhaustive {
                    Explored { tally, swept_all, .. } =
                        exhaust(scan, sweep_of(&self.domain, plan)?, plan);
                }
                swept_all &= tally.has_failed();
                tally.adopt_failure(plain);
            } else {
                reruns.push(Share {
                    name: "plainly".into(),
                    cases: plain.cases() - plain.unjudged - plain.undefined,
                });
            }
        }
        let is_simplest = plan.exhaustive && swept_all && tally.has_failed();
        let (own_failures, is_saved_unjudged) = (tally.failures, saved.unjudged > 0);
        let mut is_order_sensitive = saved.has_failed() && !tally.has_failed();
        // The count of a sweep stays the size of its domain.
        if plan.exhaustive || swept_all {
            tally.adopt_failure(saved);
        } else {
            tally.absorb(saved);
        }

        if let Some(passed) = passed.filter(|_| scan.shares_inputs() && !tally.has_failed()) {
            let Reruns { counts, tally: last, failed_alone } =
                rerun::rerun(scan, &passed, plan, left());
            tally.cut_short |= observer.is_interrupted();
            reruns = if last.has_failed() { Vec::new() } else { [counts, reruns].concat() };
            is_order_sensitive = failed_alone;
            tally.adopt_failure(last);
        }

        let mut findings = Findings { reruns, ..self.findings(&tally, &summary) };
        findings.saved = (!inputs.is_empty()).then_some(saved_counts);
        findings.exhaustive = swept_all && findings.cases > 0;
        findings.exhausted = swept_corner.filter(|_| tally.failures == 0);
        findings.stopped =
            why_stopped(&tally, plan.exhaustive && !findings.exhaustive, &summary, observer);
        if is_saved_unjudged && !tally.has_failed() {
            findings.stopped.get_or_insert("the oracle could not judge a saved case".into());
        }
        if let Some(doubt) = self.domain.doubt().cloned().or(doubt).filter(|_| !tally.has_failed())
        {
            findings.stopped = tally.oracle_failure.clone().or(Some(doubt));
        }
        findings.exhausted.take_if(|_| self.domain.doubt().is_some());
        if !findings.exhaustive && !plan.exhaustive {
            let [judged, run] =
                tally.longest.each_ref().map(|own| self.domain.lengths(own).collect::<Vec<_>>());
            let is_longer = run
                .iter()
                .enumerate()
                .any(|(at, run)| judged.get(at).is_none_or(|judged| run.1 > judged.1));
            findings.largest_run =
                self.domain.show_lengths(&tally.longest[1]).filter(|_| is_longer);
            findings.largest_judged = self.domain.show_lengths(&tally.longest[0]);
            let attempts = tally.by_strategy.get(&Strategy::Large).copied().unwrap_or(0);
            if !tally.has_failed() && rarity::is_too_short(&self.domain, attempts, &tally.longest) {
                findings.notes.push(rarity::TOO_SHORT.into());
            }
            findings.only_run = tally.only_run;
        }
        findings.exhaustive &= findings.stopped.is_none() && self.domain.doubt().is_none();
        if let Some((index, of)) = plan.shard {
            findings.exhaustive = false;
            findings.failures = own_failures;
            findings.oracles = oracle_shares(&tally, &summary).collect();
            findings.shard = Some(Shard { index, of, is_whole: swept_all, ..Shard::default() });
        }
        if let Some(failure) = tally.simplest.filter(|_| tally.oracle_failure.is_none()) {
            let is_single = is_order_sensitive && !failure.was_batched();
            let scan = if is_single { scan.in_inputs_of(1) } else { scan };
            let mut shrunk = self.shrink(scan, failure, is_simplest, plan);
            if let Some(shard) = &mut findings.shard {
                // Only the merge can tell whether it is the smallest of all.
                shard.is_proved =
                    std::mem::replace(&mut shrunk.smallest, Smallest::Found) == Smallest::Proved;
            }
            let is_elsewhere = own_failures == 0
                && plan.shard.is_some()
                && matches!(&shrunk.witness.cases[..], [case] if !is_in_shard(&self.domain, plan, case));
            self.conclude(&mut findings, shrunk);
            if let Some(shard) = findings.shard.as_mut().filter(|_| is_elsewhere) {
                shard.elsewhere = findings.counterexample.take();
            }
        }
        Ok(self.record(findings))
    }

    /// Judges one case of the domain on this thread.
    pub fn judge(&self, case: &[Decimal]) -> Verdict {
        let judged =
            self.runner.judge(&[case].into_iter().collect(), &self.scan(&Unobserved).options);
        judged.judgements.first().map_or(Verdict::Unjudged, |judgement| judgement.verdict)
    }

    /// Judges cases of the domain as one input, and does not shrink them.
    pub fn run_input(&self, input: &Input, observer: &dyn Observer) -> CheckRecord {
        let tally = given::judge(self.scan(observer), input, Strategy::Given);
        let mut findings = self.findings_of_given(&tally, &input.cases, observer);
        if let Some(failure) = tally.simplest {
            self.conclude(&mut findings, Shrunk::found(failure.into_witness()));
        }
        self.record(findings)
    }

    /// Judges cases of the domain up to the first failure, and shrinks that to one of its kind.
    pub fn replay(&self, cases: &Vec<Case>, plan: &Plan, observer: &dyn Observer) -> CheckRecord {
        let scan = self.scan(observer);
        let tally = scan.plainly().run(&[CaseRange::all(Strategy::Given, cases)], Until::Failure);
        let mut findings = self.findings_of_given(&tally, cases, observer);
        if let Some(failure) = tally.simplest {
            findings.notes.push(format!("shrunk from {}", self.domain.line(&failure.case)));
            let scan = scan.only(Some(failure.kind));
            self.conclude(&mut findings, self.shrink(scan, failure, false, plan));
        }
        self.record(findings)
    }

    pub(super) fn scan<'s>(&'s self, observer: &'s dyn Observer) -> Scan<'s> {
        let options =
            RunOptions { observer, oracle_budget: self.oracle_budget, ..RunOptions::default() };
        Scan { runner: &*self.runner, domain: &self.domain, hints: &self.hints, options }
    }

    fn shrink(&self, scan: Scan, failure: Failure, is_simplest: bool, plan: &Plan) -> Shrunk {
        if failure.witness.as_ref().is_some_and(|witness| witness.verbatim.is_some()) {
            return Shrunk::found(failure.into_witness());
        }
        scan.options.observer.begin(Phase::Shrinking);
        let is_timed =
            plan.times_shrinking || plan.time.is_some() || scan.costs().measured.is_some();
        let mut scan = scan.for_up_to(is_timed.then_some(SHRINK_TIME));
        scan.options.is_shrinking = true;
        if failure.kind == Kind::UndefinedBehavior {
            let seen = failure.witness.as_ref().and_then(|witness| witness.seen.as_ref());
            (scan.options.only, scan.options.finding) =
                (Some(failure.kind), seen.map(|seen| seen.output));
        }
        self.search.shrink(scan, failure, is_simplest, plan.seed)
    }

    fn conclude(&self, findings: &mut Findings, Shrunk { witness, smallest }: Shrunk) {
        let cases = witness.cases.len();
        match confirm(self.scan(&Unobserved), witness, smallest) {
            Ok(counterexample) => {
                let is_of_count =
                    ![Kind::WrongAnswer, Kind::Nondeterministic, Kind::UndefinedBehavior]
                        .contains(&counterexample.kind);
                findings.notes.extend((cases > 1 && is_of_count).then(|| {
                    "if the program need not take so many cases in one input, say so with --batch N or --framing single".into()
                }));
                findings.is_disputed = counterexample.never_recurred;
                findings.counterexample = Some(counterexample);
            }
            Err(reason) => {
                (findings.stopped, findings.is_disputed) = (Some(reason.to_string()), true);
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
        // Notes on how a search went are of use here only if they say why a case has no verdict.
        let mut summary = self.runner.summary();
        summary.notes.retain(|_| tally.unjudged + tally.undefined > 0);
        Findings {
            scope: match cases {
                [case] => self.search.scope(&self.domain, Some(case)),
                _ => format!("the {} cases given", cases.len()),
            },
            stopped: why_stopped(tally, false, &summary, observer)
                .or_else(|| (tally.unjudged > 0 && tally.failures == 0).then(|| UNJUDGED.into())),
            ..self.findings(tally, &summary)
        }
    }

    fn findings(&self, tally: &Tally, summary: &Summary) -> Findings {
        let share =
            |(name, &cases): (&str, &u64)| (cases > 0).then(|| Share { name: name.into(), cases });
        let strategies = tally.by_strategy.iter().map(|(strategy, cases)| (strategy.name(), cases));
        Findings {
            domain: self.domain.to_string(),
            scope: self.search.scope(&self.domain, None),
            rule: summary.rule.clone(),
            ignores_answers: summary.ignores_answers,
            cases: tally.cases(),
            ties: tally.ties,
            unjudged: tally.unjudged,
            undefined: tally.undefined,
            unsent: tally.unsent,
            failures: tally.failures,
            strategies: strategies.filter_map(share).collect(),
            oracles: oracle_shares(tally, summary).filter(|share| share.cases > 0).collect(),
            largest_error: summary
                .unit
                .filter(|_| {
                    tally.by_oracle.iter().any(|&cases| cases > 0) || tally.largest.is_some()
                })
                .map(|unit| LargestError {
                    error: unit
                        .show(tally.largest.as_ref().map_or(Distance(0), |(error, _)| *error)),
                    unit: unit.name().into(),
                    case: tally.largest.as_ref().map(|(_, case)| self.domain.line(case)),
                }),
            notes: summary.notes.clone(),
            is_disputed: tally.oracle_failure.is_some(),
            ..Findings::default()
        }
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

/// `falls_short` says that the whole domain was asked for, and not all of it judged.
fn why_stopped(
    tally: &Tally,
    falls_short: bool,
    summary: &Summary,
    observer: &dyn Observer,
) -> Option<String> {
    Some(if let Some(reason) = &tally.oracle_failure {
        reason.clone()
    } else if tally.cut_short && observer.is_interrupted() {
        "interrupted".into()
    } else if let Some(case) = tally.unjudged_nan.as_ref().filter(|_| tally.failures == 0) {
        format!("it answers nan on {}, which the oracle could not judge", quoted(case))
    } else if tally.cases() == tally.unjudged + tally.undefined {
        "no case was judged".into()
    } else if !falls_short {
        return summary.doubt.clone().filter(|_| tally.failures == 0);
    } else if tally.unjudged > 0 {
        UNJUDGED.into()
    } else {
        "the budget ran out before the end of the domain".into()
    })
}

fn oracle_shares(tally: &Tally, summary: &Summary) -> impl Iterator<Item = Share> {
    let counts = tally.by_oracle.iter().copied().chain(std::iter::repeat(0));
    summary.oracles.iter().zip(counts).map(|(&name, cases)| Share { name: name.into(), cases })
}
