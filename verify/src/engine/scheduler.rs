//! Shares a search's budget among its strategies.
//!
//! The strategy that has spent the least for its weight gets the next turn. Under a time limit a
//! turn costs the time that it took. Otherwise it costs a price that follows from its cases alone,
//! so that the search is the same on every run and any number of cores.

use std::time::Duration;

use super::corpus::LONGEST_SMALL;
use super::generate::orders::Permutation;
use super::rerun::Passed;
use super::{CaseRange, Costs, Ledger, Phase, Plan, Scan, Tally, Until};
use crate::domain::{Batch, Case};

/// The cases of a strategy's first turn, and of one in which each case may be slow.
const FIRST_TURN: u64 = 16;
const FIRST_SLOW_TURN: u64 = 2;
/// A turn takes about this part of the budget at most, unless it would then be mostly launches.
const TURNS: f64 = 16.0;
const LAUNCHES_IN_A_TURN: u32 = 8;
/// The most cases, and values, of a turn whose errors are all kept until it ends.
const MAX_MEASURED: usize = 1 << 14;
const MAX_MEASURED_VALUES: usize = 1 << 21;
/// The most that a turn costs beyond its share if the oracle gave out in it. That wait is bounded
/// elsewhere, and must not keep the subject from the strategy's next cases.
const UNJUDGED_TURN: Duration = Duration::from_millis(300);
/// After so many attempts without one case, the fields are taken to leave each other no room.
const MAX_FRUITLESS: u64 = 1 << 14;
/// The cases that are kept to be run again: from one turn, and from one strategy, with their values.
const SAMPLED_IN_A_TURN: u64 = 128;
const MAX_SAMPLED: usize = 1024;
const MAX_SAMPLED_VALUES: usize = 1 << 19;

/// Large cases wait for so many small ones, or for this part of the budget.
const SMALL_CASES_FIRST: u64 = 200;
const SMALL_PART_FIRST: f64 = 0.25;
/// The answers of a turn are shown to the strategies if it has no more cases than this. Where cases
/// are quick, that ends after so many values, as it would take most of the time.
const MAX_SIGNALLED_CASES: u64 = 512;
const MAX_SIGNALLED_VALUES: u64 = 1 << 16;

/// One way of choosing cases.
pub trait Strategy {
    /// Its next cases, up to `most`. After `None` it gets no more turns.
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>>;

    /// Sees the results of every turn, its own and those of the other strategies.
    fn observe(&mut self, _results: &Tally, _is_own: bool) {}

    /// `affordable` is how many cases it could judge in all the time left, at its pace so far.
    fn priority(&self, _affordable: u64) -> Priority {
        Priority::Weight(1.0)
    }

    /// What its last turn, of so many attempts, costs where there is no clock. A plain case costs 1.
    fn price(&self, _scan: Scan, attempts: u64, _results: &Tally) -> u64 {
        attempts
    }

    /// Enters what only the strategy knows of its cases, once the search has ended.
    fn close(&mut self, _ledger: &mut Ledger) {}
}

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    /// All its cases go before those of the others.
    First,
    /// Its share of the budget, relative to the others' weights.
    Weight(f64),
    /// The same, but only once many small cases have been tried.
    Later(f64),
    /// It only observes.
    Idle,
}

pub struct Proposal<'a> {
    /// How the cases are to be run, and which of their results are wanted.
    pub scan: Scan<'a>,
    pub cases: CaseRange<'a>,
    /// Whether every case of the domain has been tried after these, which ends the search.
    pub is_last: bool,
}

impl<'a> Proposal<'a> {
    /// `None` if there are no cases.
    pub fn of(scan: Scan<'a>, cases: CaseRange<'a>) -> Option<Self> {
        (cases.size() > 0).then_some(Self { scan, cases, is_last: false })
    }
}

/// What one strategy has had so far. Costs are in seconds, or in prices where there is no clock.
#[derive(Clone, Default)]
struct Spending {
    attempts: u64,
    cost: f64,
    /// The cost of one attempt in its last turn.
    pace: Option<f64>,
    is_done: bool,
    sample: Batch,
}

/// Gives the strategies turns until the plan's budget is spent, or `until` is reached. The scan's
/// deadline is the end of the plan's time. Ties go to the strategy that is listed first.
pub fn schedule(
    scan: Scan,
    strategies: &mut [&mut dyn Strategy],
    plan: &Plan,
    until: Until,
) -> Ledger {
    scan.options.observer.begin(Phase::Searching { cases: plan.cases, time: plan.time });
    let (mut ledger, cases) = (Ledger::default(), plan.cases.unwrap_or(u64::MAX));
    let (mut spendings, mut left) = (vec![Spending::default(); strategies.len()], cases);
    let mut signalled = 0;
    while left > 0
        && !(ledger.tally.ends(until) || ledger.tally.cut_short)
        && (ledger.tally.cases() > 0 || cases - left < MAX_FRUITLESS)
        && let Some((next, priority)) = next_in_turn(scan, strategies, &spendings, plan)
    {
        let (spending, started, share) = (&mut spendings[next], scan.now(), turn_cost(scan, plan));
        let most = if priority == Priority::First {
            u64::MAX
        } else {
            spending.turn_size(scan, share).min(cases.div_ceil(TURNS as u64).max(FIRST_SLOW_TURN))
        };
        let Some(mut proposal) = strategies[next].propose(scan, most.min(left).min(room(scan)))
        else {
            spending.is_done = true;
            continue;
        };
        let (attempts, is_last) = (proposal.cases.size(), proposal.is_last);
        let has_room = scan.costs().measured.is_some() || signalled < MAX_SIGNALLED_VALUES;
        let options = &mut proposal.scan.options;
        options.wants_signals |= has_room && attempts <= MAX_SIGNALLED_CASES;
        options.wants_answers |= options.wants_signals && scan.hints.has_boundaries;
        let mut results = proposal.scan.run(proposal.cases.clone(), until);
        if scan.shares_inputs() || scan.runner.is_forking() {
            spending.keep_some(&proposal.cases, plan.seed);
        }
        strategies.iter_mut().enumerate().for_each(|(nth, one)| one.observe(&results, nth == next));
        let cost = match (plan.time, (scan.now() - started).as_secs_f64()) {
            (None, _) => strategies[next].price(scan, attempts, &results) as f64,
            (_, time) if results.unjudged > 0 => time.min(UNJUDGED_TURN.as_secs_f64().max(share)),
            (_, time) => time,
        };
        (spending.attempts, spending.cost) = (spending.attempts + attempts, spending.cost + cost);
        spending.pace = Some(cost / attempts as f64);
        left = if is_last { 0 } else { left - attempts };
        signalled += results
            .signals
            .iter()
            .map(|signal| signal.case.len().min(LONGEST_SMALL) as u64)
            .sum::<u64>();
        (results.signals, results.errors) = Default::default();
        ledger.tally.absorb(results);
    }
    let sample = spendings.iter().flat_map(|spending| spending.sample.iter().map(Case::from));
    ledger.passed = Some(Passed::sample(scan.domain, sample.collect()));
    strategies.iter_mut().for_each(|strategy| strategy.close(&mut ledger));
    ledger
}

/// Gives one strategy every turn, for up to so many cases. Shrinking uses this for its side searches.
pub fn pursue(strategy: &mut dyn Strategy, scan: Scan, mut left: u64, until: Until) -> Tally {
    let mut tally = Tally::default();
    while !(tally.ends(until) || tally.cut_short)
        && let Some(Proposal { scan, cases, .. }) = strategy.propose(scan, left)
    {
        left -= cases.size();
        let results = scan.run(cases, until);
        strategy.observe(&results, true);
        tally.absorb(results);
    }
    tally
}

fn next_in_turn(
    scan: Scan,
    strategies: &[&mut dyn Strategy],
    spendings: &[Spending],
    plan: &Plan,
) -> Option<(usize, Priority)> {
    let time_left = scan.options.deadline.map(|end| (end - scan.now()).as_secs_f64());
    let waiting = (0..strategies.len()).filter(|&nth| !spendings[nth].is_done).map(|nth| {
        let affordable = time_left.zip(spendings[nth].pace).map(|(time, pace)| time / pace);
        (nth, strategies[nth].priority(affordable.unwrap_or(0.0) as u64))
    });
    let (attempts, cost) = spendings
        .iter()
        .fold((0, 0.0), |(attempts, cost), own| (attempts + own.attempts, cost + own.cost));
    let is_early = attempts < SMALL_CASES_FIRST && cost < budget(plan) * SMALL_PART_FIRST;
    let debts = waiting.filter_map(|(nth, priority)| {
        let debt = match priority {
            Priority::First => -1.0,
            Priority::Later(_) if is_early => f64::MAX,
            Priority::Weight(weight) | Priority::Later(weight) => spendings[nth].cost / weight,

            Priority::Idle => return None,
        };
        Some((debt, (nth, priority)))
    });
    debts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, next)| next)
}

/// In seconds, or else in prices.
fn budget(plan: &Plan) -> f64 {
    plan.time.map_or(plan.cases.unwrap_or(u64::MAX) as f64, |time| time.as_secs_f64())
}

/// The most that one turn should cost.
fn turn_cost(scan: Scan, plan: &Plan) -> f64 {
    let Costs { launch, width, .. } = scan.costs();
    let least = if width == Costs::WIDE { launch * LAUNCHES_IN_A_TURN } else { Duration::ZERO };
    (budget(plan) / TURNS).max(plan.time.map_or(0.0, |_| least.as_secs_f64()))
}

/// The most cases of one turn that fit in the memory.
fn room(scan: Scan) -> u64 {
    let measured = (MAX_MEASURED_VALUES / scan.domain.longest_case().max(1)).clamp(1, MAX_MEASURED);
    if scan.options.wants_errors { measured as u64 } else { u64::MAX }
}

impl Spending {
    /// Turns start small, so that every strategy is heard early. They grow the faster, the more of
    /// a turn's cost is that of starting a program.
    fn turn_size(&self, scan: Scan, most_cost: f64) -> u64 {
        let Costs { measured, width, .. } = scan.costs();
        let is_slow = measured.is_some() && (width == Costs::NARROW || scan.domain.has_arrays());
        let least = if is_slow { FIRST_SLOW_TURN } else { FIRST_TURN };
        let cores = scan.options.deadline.map_or(0, |_| rayon::current_num_threads() as u64);
        let growth = match width {
            _ if scan.starts_slowly() => 15,
            Costs::WIDE => 3,
            _ => 1,
        };
        let affordable = self.pace.map_or(0.0, |pace| most_cost / pace) as u64;
        self.attempts.saturating_mul(growth).min(affordable).max(least).max(cores)
    }

    fn keep_some(&mut self, CaseRange { source, numbers, .. }: &CaseRange, seed: u64) {
        let shuffle = Permutation { size: numbers.end - numbers.start, seed };
        for number in
            (0..shuffle.size.min(SAMPLED_IN_A_TURN)).map(|at| numbers.start + shuffle.at(at))
        {
            if self.sample.len() < MAX_SAMPLED && self.sample.values() < MAX_SAMPLED_VALUES {
                source.fill(number..number + 1, &mut self.sample);
            }
        }
    }
}
