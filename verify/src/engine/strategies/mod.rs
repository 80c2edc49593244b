//! The ways in which a search of a declared domain chooses its cases, one file for each.

pub mod boundary;
pub mod climb;
mod ends;
mod growth;
mod killers;
mod large;
pub mod listed;
mod mutation;
mod phases;
mod round;
mod sweep;
mod worst_case;

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::generate::rarity;
use super::generate::sweep::Sweep;
use super::scheduler::schedule;
use super::{Ledger, Plan, Priority, Scan, Strategy, Until};
use crate::domain::{Case, Domain};

/// `None` where the strategy has nothing to offer.
type Offer<'a> = Option<Box<dyn Strategy + 'a>>;
type MakeStrategy = for<'a> fn(&'a Survey<'a>) -> Offer<'a>;

/// Every strategy, in the order of their first turns. A reference may be a brute force, so small
/// cases and the ladder of sizes come before the edges.
pub const STRATEGIES: &[(&str, MakeStrategy)] = &[
    ("sweep", sweep::strategy),
    ("recorded", listed::recorded),
    ("ends", ends::strategy),
    ("unproved", listed::unproved),
    ("random", listed::random),
    ("mutation", mutation::strategy),
    ("ladder", listed::ladder),
    ("array edges", listed::array_edges),
    ("value edges", listed::value_edges),
    ("small graphs", listed::small_graphs),
    ("round", round::strategy),
    ("climbing", climb::strategy),
    ("boundaries", boundary::strategy),
    ("large", large::strategy),
    ("growth", growth::strategy),
    ("phases", phases::strategy),
    ("killers", killers::strategy),
    ("worst case", worst_case::strategy),
];

const SPARE_DRAWS: u64 = 16;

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
    let (max_cases, scan) =
        (plan.cases.unwrap_or(u64::MAX), plan.time.map_or(scan, |_| scan.for_up_to(plan.time)));
    let domain = &scan.domain.until(scan.options.deadline);
    let scan = Scan { domain, ..scan };
    let hurried =
        scan.domain.until(scan.for_up_to(plan.time.map(|time| time / 2)).options.deadline);
    let in_part = |part| plan.time.map(|time| scan.planned(CORNER_TIME.max(time / part)));
    let whole =
        Sweep::if_small(&hurried, in_part(2).unwrap_or(u64::MAX).min(max_cases)).map(Arc::new);
    let corner_size = in_part(4).unwrap_or(scan.planned(CORNER_TIME)).min(max_cases / 4);
    let is_rare = whole.is_none() && rarity::is_rare(domain);
    let plan = &Plan {
        cases: if is_rare { Some(max_cases.min(RARE_CASES)) } else { plan.cases },
        ..plan.clone()
    };

    let survey = Survey { scan, plan, recorded, hurried, whole, corner_size, is_rare };
    let used = STRATEGIES.iter().filter(|(name, _)| Some(*name) != scan.hints.without);
    let mut owned = used.filter_map(|(_, make)| make(&survey)).collect_vec();
    let mut all = owned.iter_mut().map(|strategy| &mut **strategy as _).collect_vec();
    let mut ledger = schedule(scan, &mut all, plan, Until::Failure);
    ledger.shortfall.take_if(|_| is_rare);
    ledger.doubts.splice(0..0, is_rare.then(|| rarity::too_rare(scan.domain)));
    ledger
}

/// The cases that a strategy makes from what it has seen, one turn at a time.
#[derive(Default)]
struct Draws {
    next: u64,
    cases: Vec<Case>,
}

impl Draws {
    /// The next `wanted` cases. If a few more draws than that give none, there is nothing to make them from.
    fn after(&self, scan: Scan, wanted: u64, make: impl Fn(u64) -> Option<Case> + Sync) -> Self {
        let (mut next, mut cases) = (self.next, Vec::new());
        while cases.is_empty() && next - self.next < wanted + SPARE_DRAWS && !scan.must_stop() {
            cases = (next..next + wanted).into_par_iter().filter_map(&make).collect();
            next += wanted;
        }
        Self { next, cases }
    }
}

/// Choosing a case from earlier results takes some microseconds. Where cases are much quicker than that, those
/// after the first few thousand have this price, which leaves the time to plainer strategies.
fn steering_price(scan: Scan, so_far: u64, price: u64) -> u64 {
    const BESIDE_EQUATIONS: u64 = 24;
    match scan.costs().estimate.as_nanos() {
        _ if so_far <= 4096 => 1,
        ..=1000 => price,
        1001..=30_000 => price.min(BESIDE_EQUATIONS),
        _ => 1,
    }
}

/// The weight of a strategy that stays near a few known places. Once it has tried so many cases,
/// it finds less and less that is new, and leaves the time to the others.
fn fading(weight: f64, so_far: u64) -> Priority {
    const FRESH_CASES: f64 = 4096.0;
    Priority::Weight(weight * (FRESH_CASES / so_far.max(1) as f64).min(1.0))
}
