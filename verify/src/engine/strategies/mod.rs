//! The ways in which a search of a declared domain chooses its cases, one file for each.

pub mod boundary;
pub mod climb;
mod large;
pub mod listed;
mod sweep;

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::generate::rarity;
use super::generate::sweep::Sweep;
use super::scheduler::schedule;
use super::{Ledger, Plan, Scan, Strategy, Until};
use crate::domain::{Case, Domain};

/// `None` where the strategy has nothing to offer.
type Offer<'a> = Option<Box<dyn Strategy + 'a>>;
type MakeStrategy = for<'a> fn(&'a Survey<'a>) -> Offer<'a>;

/// Every strategy, in the order of their first turns. A reference may be a brute force, so small
/// cases and the ladder of sizes come before the edges.
const STRATEGIES: &[MakeStrategy] = &[
    sweep::strategy,
    listed::recorded,
    listed::random,
    large::strategy,
    listed::ladder,
    listed::array_edges,
    listed::value_edges,
    listed::small_graphs,
    climb::strategy,
    boundary::strategy,
];

/// How long the sweep of a domain's simplest corner may take, where there is no clock.
const CORNER_TIME: Duration = Duration::from_millis(50);
/// The cases to look for where a condition is almost never met, as each takes long to find.
const RARE_CASES: u64 = 1000;

/// What is known of a domain before it is searched.
pub struct Survey<'a> {
    pub scan: Scan<'a>,
    pub plan: &'a Plan,
    pub recorded: &'a [Case],
    /// The domain for making lists of cases, which gives up on them after half the time.
    pub hurried: Domain,
    /// Present if the budget may be enough for every case.
    pub whole: Option<Arc<Sweep>>,
    /// The most cases of a part of the domain that is to be swept.
    pub corner_size: u64,
    /// Whether the domain's condition is almost never met.
    pub is_rare: bool,
}

/// Searches for a first failure within the plan's budget.
pub fn explore(scan: Scan, recorded: &[Case], plan: &Plan) -> Ledger {
    let (max_cases, scan) = (plan.cases.unwrap_or(u64::MAX), scan.for_up_to(plan.time));
    let hurried =
        scan.domain.until(scan.for_up_to(plan.time.map(|time| time / 2)).options.deadline);
    let in_part = |part| plan.time.map(|time| scan.planned(CORNER_TIME.max(time / part)));
    let whole =
        Sweep::if_small(&hurried, in_part(2).unwrap_or(u64::MAX).min(max_cases)).map(Arc::new);
    let corner_size = in_part(4).unwrap_or(scan.planned(CORNER_TIME)).min(max_cases / 4);
    let is_rare = whole.is_none() && rarity::is_rare(&scan.domain.until(scan.options.deadline));
    let plan = &Plan {
        cases: if is_rare { Some(max_cases.min(RARE_CASES)) } else { plan.cases },
        ..plan.clone()
    };

    let survey = Survey { scan, plan, recorded, hurried, whole, corner_size, is_rare };
    let mut owned = STRATEGIES.iter().filter_map(|make| make(&survey)).collect_vec();
    let mut all = owned.iter_mut().map(|strategy| &mut **strategy as _).collect_vec();
    let mut ledger = schedule(scan, &mut all, plan, Until::Failure);
    ledger.doubts.extend(is_rare.then(|| rarity::TOO_RARE.into()));
    ledger
}
