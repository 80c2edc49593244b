//! One check from start to finish, and the record of it.

use std::mem::take;
use std::time::Duration;

use super::confirm::confirm;
use super::exhaust::{exhaust, is_in_shard, sweep_of};
use super::generate::sweep::TooLarge;
use super::ledger::Goal;
use super::map::label::Keeping;
use super::map::{Mapper, Mapping};
use super::rerun::{self, Reruns};
use super::search::Declared;
use super::{
    CaseRange, CheckRecord, Extent, Failure, GivenInput, Hints, Kind, Ledger, Observer, Phase,
    Plan, RunOptions, Runner, Scan, Search, Shard, Share, Shrunk, Smallest, Tally, Unobserved,
    Until, Verdict, given, mapping, origin, proof,
};
use crate::domain::{Case, Decimal, Domain};

/// Shrinking has this much more where the search has no clock, unless all its budgets are counts of cases.
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// Otherwise it has what is left of twice the budget, but at least this.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(2);

const FORKS_DIFFER: &str =
    "a plain launch failed where a forked run had passed, so the fork server was dropped";

const TOO_MANY: &str = "if the program need not take so many cases in one input, say so with --batch N or --framing single";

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
    /// Why the domain is only a part of the problem's, if it is.
    pub narrowed: Option<String>,
}

impl<'a> Check<'a> {
    /// A check with no recorded cases.
    pub fn new(problem: &str, subject: &str, runner: Box<dyn Runner + 'a>, domain: Domain) -> Self {
        let (problem, subject) = (problem.into(), subject.into());
        let (hints, oracle_budget, recorded, narrowed) = Default::default();
        let search = Box::new(Declared);
        Self { problem, subject, runner, domain, search, hints, oracle_budget, recorded, narrowed }
    }

    /// Fails only if the plan is exhaustive and the domain too large for that.
    pub fn run(&self, plan: &Plan, observer: &dyn Observer) -> Result<CheckRecord, TooLarge> {
        self.run_after(&[], plan, observer)
    }

    /// The same after the user's saved inputs, which are tried whatever the budget.
    pub fn run_after(
        &self,
        inputs: &[GivenInput],
        plan: &Plan,
        observer: &dyn Observer,
    ) -> Result<CheckRecord, TooLarge> {
        let mut hints = self.hints.clone();
        hints.seeds.extend(inputs.iter().flat_map(|input| input.cases.clone()));
        let sweep = plan.exhaustive.then(|| sweep_of(&self.domain, plan)).transpose()?;
        let (saved, saved_counts) =
            given::replay_saved(Scan { hints: &hints, ..self.scan(observer) }, inputs);
        let started = observer.now();
        let prover =
            self.hints.prover.as_deref().filter(|_| !plan.exhaustive && !saved.ends_search());
        let attempt = prover.map(|prover| {
            proof::attempt(prover, self.scan(observer), "1", plan.time.map(|time| time / 4))
        });
        let (proof, suspects) = attempt.map(|attempt| (attempt.proved, attempt.suspects)).unzip();
        hints.suspects = suspects.unwrap_or_default();
        let scan = Scan { hints: &hints, ..self.scan(observer) };
        let has_reruns = scan.shares_inputs() || self.runner.is_forking();
        let reserve = plan.time.filter(|_| has_reruns).map(rerun::reserve);
        let left = || plan.time.map(|time| time.saturating_sub(scan.now() - started)).max(reserve);
        let twice_left =
            || plan.time.map(|time| time.saturating_mul(2).saturating_sub(scan.now() - started));
        let proving = if proof.is_some() { scan.now() - started } else { Duration::ZERO };
        let search = Plan {
            time: plan.time.map(|time| {
                (time - reserve.unwrap_or_default()).saturating_sub(proving).max(time / 2)
            }),
            ..plan.clone()
        };
        let (wants_map, mut keeping) = (plan.mapping != Mapping::None, scan);
        keeping.options.keeping =
            if wants_map || hints.has_gaps { Keeping::Sample } else { Keeping::None };
        let mut ledger = match sweep {
            Some(sweep) => exhaust(scan, sweep, &search),
            None if saved.ends_search() => Ledger::default(),
            None => self.search.explore(
                keeping,
                &self.recorded,
                &mapping::first_search(scan, &search, matches!(proof, Some(Ok(_)))),
            ),
        };
        let swept = mapping::sweep_for_map(scan, plan, &ledger, left());
        let plan = &Plan { exhaustive: plan.exhaustive || swept.is_some(), ..plan.clone() };
        ledger = Ledger { proof, ..swept.unwrap_or(ledger) };
        let rest = Plan {
            time: left(),
            cases: plan.cases.map(|cases| cases.saturating_sub(ledger.tally.cases())),
            ..plan.clone()
        };
        let mut mapper = (wants_map && !plan.exhaustive).then(|| Mapper::new(scan, &rest, &ledger));
        if let Some(mapper) = &mut mapper {
            mapper.map(&mut ledger, &saved);
        }
        let summary = self.runner.summary();
        let plain = self.hold_to_plain_launches(&mut ledger, scan, plan, left())?;

        let (is_swept, own_failures) = (ledger.swept().is_some(), ledger.tally.failures);
        let is_simplest = plan.exhaustive && is_swept && ledger.tally.has_failed();
        ledger.tally.adopt_failure(plain);
        let mut needs_own_input = saved.has_failed() && !ledger.tally.has_failed();
        ledger.saved = (!inputs.is_empty()).then_some(saved_counts);
        ledger.doubts.splice(0..0, self.domain.doubt().cloned());
        ledger
            .doubts
            .extend((saved.unjudged > 0).then(|| "the oracle could not judge a saved case".into()));
        // The count of a sweep stays the size of its domain.
        if plan.exhaustive || ledger.swept() == Some(&Extent::Domain) {
            ledger.tally.adopt_failure(saved);
        } else {
            ledger.tally.absorb(saved);
        }
        if let Some(passed) =
            ledger.passed.take().filter(|_| scan.shares_inputs() && !ledger.tally.has_failed())
        {
            let Reruns { counts, tally, failed_alone } = rerun::rerun(scan, &passed, plan, left());
            ledger.tally.cut_short |= observer.is_interrupted();
            ledger.reruns =
                if tally.has_failed() { Vec::new() } else { [counts, ledger.reruns].concat() };
            needs_own_input = failed_alone;
            ledger.tally.adopt_failure(tally);
        }
        if let Some(limit) = &self.narrowed {
            ledger.notes.push(format!("{limit}, so the domain was narrowed to those"));
            let whole =
                ledger.milestones.iter_mut().filter(|(_, extent)| *extent == Extent::Domain);
            whole.for_each(|(_, extent)| *extent = Extent::Part(self.domain.summary()));
        }

        let shard_of = |(index, of)| Shard { index, of, is_whole: is_swept, ..Shard::default() };
        let mut shard = plan.shard.map(shard_of);
        let mut is_elsewhere = false;
        if let Some(failure) =
            ledger.tally.simplest.clone().filter(|_| ledger.tally.oracle_failure.is_none())
        {
            let scan =
                if needs_own_input && !failure.was_batched() { scan.in_inputs_of(1) } else { scan };
            let mut shrunk = self.shrink(
                scan,
                &mut ledger,
                failure,
                is_simplest,
                &Plan { time: twice_left(), ..plan.clone() },
            );
            if let Some(shard) = &mut shard {
                // Only the merge can tell whether it is the smallest of all.
                shard.is_proved =
                    std::mem::replace(&mut shrunk.smallest, Smallest::Found) == Smallest::Proved;
                is_elsewhere = own_failures == 0
                    && matches!(&shrunk.witness.cases[..], [case] if !is_in_shard(&self.domain, plan, case));
            }
            self.conclude(&mut ledger, shrunk);
        }
        ledger.tally.slowest.take_if(|_| plan.time.is_none() || plan.exhaustive);
        let (labels, kept) = (take(&mut ledger.tally.labels), take(&mut ledger.tally.kept));
        let mut findings = ledger.findings(scan, summary, self.search.scope(&self.domain, None));
        if let Some(shard) = &mut shard {
            findings.failures = findings.failures.min(own_failures);
            shard.elsewhere = findings.counterexample.take_if(|_| is_elsewhere);
        }
        findings.shard = shard;
        if plan.exhaustive {
            mapping::enter_sweep(scan, plan, &labels, &mut findings);
        } else {
            mapping::enter_search(scan, plan, mapper, &kept, &mut findings);
        }
        Ok(CheckRecord::new(&self.problem, &self.subject, findings))
    }

    /// Launches some of the cases that passed under a fork server plainly. If the server is to blame
    /// for hiding a failure, a sweep is made again, and a search claims no part of the domain.
    fn hold_to_plain_launches(
        &self,
        ledger: &mut Ledger,
        scan: Scan,
        plan: &Plan,
        time: Option<Duration>,
    ) -> Result<Tally, TooLarge> {
        let is_due = self.runner.is_forking() && !ledger.tally.has_failed();
        let Some(passed) = ledger.passed.as_ref().filter(|_| is_due) else {
            return Ok(Tally::default());
        };
        let time = time.map(|time| if scan.shares_inputs() { time / 4 } else { time });
        let plain = rerun::plainly(scan, passed, ledger.tally.longest_passed.take(), plan, time);
        ledger.tally.cut_short |= scan.options.observer.is_interrupted();
        let witness = plain.simplest.clone().map(Failure::into_witness);
        if !plain.has_failed() {
            ledger.reruns.push(Share { name: "plainly".into(), cases: plain.judged() });
        } else if !witness.is_some_and(|witness| rerun::fails_when_forked(scan, &witness.cases)) {
            self.runner.stop_forking();
            if plan.exhaustive {
                *ledger = exhaust(scan, sweep_of(&self.domain, plan)?, plan);
            }
            if !ledger.tally.has_failed() {
                ledger.milestones.clear();
            }
            ledger.notes.push(FORKS_DIFFER.into());
        }
        Ok(plain)
    }

    /// Judges one case of the domain on this thread.
    pub fn judge(&self, case: &[Decimal]) -> Verdict {
        let judged =
            self.runner.judge(&[case].into_iter().collect(), &self.scan(&Unobserved).options);
        judged.judgements.first().map_or(Verdict::Unjudged, |judgement| judgement.verdict)
    }

    /// Judges cases of the domain as one input, and does not shrink them.
    pub fn run_input(&self, input: &GivenInput, observer: &dyn Observer) -> CheckRecord {
        let scan = self.scan(observer);
        self.record_given(scan, given::judge(scan, input, origin::GIVEN), &input.cases, None)
    }

    /// Judges cases of the domain up to the first failure, and shrinks that to one of its kind.
    pub fn replay(&self, cases: &[Case], plan: &Plan, observer: &dyn Observer) -> CheckRecord {
        self.replay_lines(&Vec::from_iter(cases.chunks(1).map(Vec::from)), plan, observer)
    }

    /// The same for the lines of a case file. A program also gets each line as an input of its own.
    pub fn replay_lines(
        &self,
        lines: &[Vec<Case>],
        plan: &Plan,
        observer: &dyn Observer,
    ) -> CheckRecord {
        let (scan, cases) = (self.scan(observer), &lines.concat());
        let mut tally = scan.plainly().run(CaseRange::all(origin::GIVEN, cases), Until::Failure);
        for line in lines.iter().filter(|_| scan.shares_inputs()) {
            for cases in line.chunks(scan.costs().cases_per_input) {
                if !tally.ends_search() {
                    tally.adopt_failure(given::judge(scan, &cases.to_vec().into(), origin::GIVEN));
                }
            }
        }
        self.record_given(scan, tally, cases, Some(plan))
    }

    /// With a plan, a failure is shrunk.
    fn record_given(
        &self,
        scan: Scan,
        tally: Tally,
        cases: &[Case],
        plan: Option<&Plan>,
    ) -> CheckRecord {
        // Notes on how a search went are of use here only if they say why a case has no verdict.
        let mut summary = self.runner.summary();
        summary.notes.retain(|_| tally.unjudged + tally.undefined > 0);
        let mut ledger = Ledger { goal: Goal::Given, tally, ..Ledger::default() };
        if let Some(failure) = ledger.tally.simplest.clone() {
            ledger
                .notes
                .extend(plan.map(|_| format!("shrunk from {}", self.domain.line(&failure.case))));
            let shrunk = match plan {
                Some(plan) => {
                    self.shrink(scan.only(Some(failure.kind)), &mut ledger, failure, false, plan)
                }
                None => Shrunk::found(failure.into_witness()),
            };
            self.conclude(&mut ledger, shrunk);
        }
        let scope = match cases {
            [case] => self.search.scope(&self.domain, Some(case)),
            _ => format!("the {} cases given", cases.len()),
        };
        let findings = ledger.findings(scan, summary, scope);
        CheckRecord::new(&self.problem, &self.subject, findings)
    }

    pub(super) fn scan<'s>(&'s self, observer: &'s dyn Observer) -> Scan<'s> {
        let options =
            RunOptions { observer, oracle_budget: self.oracle_budget, ..RunOptions::default() };
        Scan { runner: &*self.runner, domain: &self.domain, hints: &self.hints, options }
    }

    /// The plan's time is for shrinking and for confirming the result.
    fn shrink(
        &self,
        scan: Scan,
        ledger: &mut Ledger,
        mut failure: Failure,
        is_simplest: bool,
        plan: &Plan,
    ) -> Shrunk {
        if failure.witness.as_ref().is_some_and(|witness| witness.verbatim.is_some()) {
            return Shrunk::found(failure.into_witness());
        }
        scan.options.observer.begin(Phase::Shrinking);
        // A run that has begun is not cut short, and the last one is made again.
        let last_runs = scan.costs().limit * if failure.kind == Kind::Timeout { 3 } else { 1 };
        let left = plan.time.map(|time| time.saturating_sub(last_runs).max(LEAST_SHRINK_TIME));
        let is_timed = plan.times_shrinking || scan.costs().measured.is_some();
        let mut scan = scan.for_up_to(left.or(is_timed.then_some(SHRINK_TIME)));
        scan.options.is_shrinking = true;
        if failure.kind == Kind::UndefinedBehavior {
            let seen = failure.witness.as_ref().and_then(|witness| witness.seen.as_ref());
            (scan.options.only, scan.options.finding) =
                (Some(failure.kind), seen.map(|seen| seen.output));
        }
        if !is_simplest && let Some(smaller) = self.search.smaller_failure(scan, &failure, plan) {
            if failure.kind.is_limit() {
                let (limit, input) = (failure.kind, self.domain.describe(&failure.case));
                ledger.notes.push(format!("it also passed the {limit} once, with {input}"));
            }
            (ledger.tally.simplest, failure) = (Some(smaller.clone()), smaller);
            scan.options.observer.begin(Phase::Shrinking);
        }
        self.search.shrink(scan, failure, is_simplest, plan.seed)
    }

    /// Confirms the shrunk form of the ledger's failure, and enters the result.
    fn conclude(&self, ledger: &mut Ledger, Shrunk { witness, smallest }: Shrunk) {
        let (scan, cases) = (self.scan(&Unobserved), witness.cases.clone());
        let confirmed = confirm(scan, witness, smallest).map(|mut found| {
            ledger.blames_forks = found.never_recurred && rerun::fails_when_forked(scan, &cases);
            let of_one_case = [Kind::WrongAnswer, Kind::Nondeterministic, Kind::UndefinedBehavior];
            ledger.notes.extend(
                (cases.len() > 1 && !of_one_case.contains(&found.kind)).then(|| TOO_MANY.into()),
            );
            found.found_by = ledger.tally.simplest.as_ref().map(|first| first.found_by.into());
            found
        });
        ledger.failure = Some(confirmed.map_err(|reason| reason.to_string()));
    }
}
