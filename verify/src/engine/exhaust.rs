//! The sweep of a whole domain, or of one shard of it.

use std::sync::Arc;

use super::generate::Source;
use super::generate::sweep::{Sweep, TooLarge};
use super::ledger::Goal;
use super::map::Mapping;
use super::map::label::{Label, label_room};
use super::row_filter::Filtered;
use super::{CaseRange, Extent, Ledger, Passed, Phase, Plan, Scan, Until, origin};
use crate::domain::{Decimal, Domain};

/// For each shard.
const MAX_EXHAUSTIVE_CASES: u64 = 1_000_000_000_000;

pub fn sweep_of(domain: &Domain, plan: &Plan) -> Result<Sweep, TooLarge> {
    Sweep::new(domain, MAX_EXHAUSTIVE_CASES.saturating_mul(plan.shards()))
}

pub fn exhaust(scan: Scan, sweep: Sweep, plan: &Plan) -> Ledger {
    let share =
        CaseRange { numbers: plan.share(sweep.size()), ..CaseRange::all(origin::SWEEP, &sweep) };
    let stretch = share.clone().take(plan.cases.unwrap_or(u64::MAX));

    let observer = scan.options.observer;
    observer.begin(Phase::Searching { cases: Some(stretch.size()), time: plan.time });
    let mut scan = scan.for_up_to(plan.time);
    scan.options.is_mapping = plan.mapping != Mapping::None;
    scan.options.label_room = label_room(scan.options.is_mapping);
    // Every shard decides by the whole sweep, so that the same oracle judges the same cases.
    let filter = scan.hints.row_filter.filter(scan.domain, sweep.size());
    let filtered = filter.map(|filter| Filtered::new(&sweep, filter, observer));
    let source = filtered.as_ref().map_or(stretch.source, |filtered| filtered);
    let mut tally = scan.run(CaseRange { source, ..stretch }, Until::End);
    filtered.into_iter().for_each(|filtered| tally.absorb(filtered.tally()));
    tally
        .labels
        .push(tally.labels.end.max(share.numbers.start)..share.numbers.end, Label::Unreached);
    let milestones = vec![(share.size(), plan.shard.map_or(Extent::Domain, |_| Extent::Shard))];
    let mut ledger = Ledger { goal: Goal::Sweep, tally, milestones, ..Ledger::default() };
    ledger.passed =
        ledger.swept().map(|_| Passed { cases: Arc::new(sweep), is_whole_domain: true });
    ledger
}

pub fn is_in_shard(domain: &Domain, plan: &Plan, case: &[Decimal]) -> bool {
    let mut is_found = false;
    if let Ok(sweep) = sweep_of(domain, plan) {
        sweep.rows(plan.share(sweep.size()), |mut row| {
            is_found |= (0..row.length).any(|nth| row.nth(nth) == case);
        });
    }
    is_found
}
