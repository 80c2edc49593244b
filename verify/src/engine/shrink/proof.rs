//! Showing that a failure is the smallest, by judging every smaller input.

use std::ops::Range;
use std::time::Duration;

use super::shrinker::Shrinker;
use crate::domain::{Batch, Case, Domain, Simplicity};
use crate::engine::generate::Source;
use crate::engine::generate::corners::Corners;
use crate::engine::generate::sweep::Sweep;
use crate::engine::rerun::{MAX_ALONE, PLAIN_LAUNCHES, SAMPLED_LAUNCHES, affordable_launches};
use crate::engine::{CaseRange, Failure, Scan, Smallest, Until, origin};

/// What the sweep of one part may cost, by the runner's estimate.
const EFFORT: Duration = Duration::from_secs(3);

/// The most cases, and values, of one part that are listed to find the simpler ones among them.
const MAX_LISTED: u64 = 1 << 18;
const MAX_LISTED_VALUES: usize = 1 << 21;

/// Parts of the domain that between them hold every case simpler than `best`: one with fewer
/// values, one with fewer decimals, and one with no number above the sum.
pub fn parts_below(domain: &Domain, best: &Simplicity) -> Vec<Domain> {
    let fewer = best.values.checked_sub(1).filter(|_| domain.has_arrays());
    let shorter = fewer.map(|values| domain.shortened(values));
    let as_long = domain.shortened(best.values);
    let coarser = best.places.checked_sub(1).and_then(|places| as_long.coarsened(places));
    let smaller = as_long.with_sum_up_to(&best.sum()).and_then(|part| part.coarsened(best.places));
    [shorter, coarser, smaller].into_iter().flatten().collect()
}

/// The parts leave out -0, so where a field has that they prove nothing.
fn parts_cover(domain: &Domain) -> bool {
    !domain.fields().iter().any(|field| field.extent.has_minus_zero())
}

pub fn are_within(parts: &[Domain], cases: u64) -> bool {
    parts.iter().all(|part| Sweep::if_small(part, cases).is_some())
}

/// Sweeps each part that is small enough. If all are, the simplest failure in them is the smallest.
pub fn sweep_below(scan: Scan, mut best: Failure) -> (Failure, Smallest) {
    let mut smallest = if parts_cover(scan.domain) { Smallest::Proved } else { Smallest::Found };
    let mut improved = false;
    for part in parts_below(scan.domain, &best.simplicity) {
        let most = Scan { domain: &part, ..scan }.affordable(EFFORT);
        let Some(sweep) = Sweep::if_small(&part, most) else {
            smallest = Smallest::Found;
            continue;
        };
        let simpler = Simpler { sweep, domain: scan.domain, than: &best.simplicity };
        let scan = scan.proving();
        let tally = scan.run(CaseRange::all(origin::SHRINKING, &simpler), Until::End);
        if !tally.is_whole() {
            smallest = Smallest::Found;
        }
        match tally.simplest.map(|failure| scan.alone(&failure)) {
            Some(Some(failure)) => (best, improved) = (failure, true),
            Some(None) => smallest = Smallest::Found,
            None => {}
        }
    }
    if improved && smallest == Smallest::Found {
        // The parts below the new failure are smaller, so a proof may now be in reach.
        return sweep_below(scan, best);
    }
    (best, smallest)
}

/// Cases that are simpler than `best`, simplest first, and whether they are all that there are.
fn listed_below(scan: Scan, best: &Failure) -> (Vec<Case>, bool) {
    let (mut cases, mut are_all) = (Vec::new(), parts_cover(scan.domain));
    for part in parts_below(scan.domain, &best.simplicity) {
        let whole = Sweep::if_small(&part, MAX_LISTED);
        let corner = Corners::up_to(&part, if whole.is_some() { 0 } else { MAX_ALONE });
        let source: &dyn Source = whole.as_ref().map_or(&corner, |whole| whole);
        let (mut batch, mut listed) = (Batch::default(), 0);
        while listed < source.size() && batch.values() < MAX_LISTED_VALUES {
            source.fill(listed..listed + 1, &mut batch);
            listed += 1;
        }
        are_all &= whole.is_some() && listed == source.size();
        let sendable = batch.iter().filter(|case| scan.runner.admits(case));
        let ranked = sendable.map(|case| (scan.domain.simplicity(case), case.to_vec()));
        cases.extend(ranked.filter(|(simplicity, _)| *simplicity < best.simplicity));
    }
    cases.sort_unstable();
    cases.dedup();
    (cases.into_iter().map(|(_, case)| case).collect(), are_all)
}

/// A failure in a plain launch of the cases next to `best` and of the simplest, which passed in forked runs.
pub fn plainly_below(scan: Scan, best: &Failure) -> Option<Failure> {
    let (mut cases, _) = listed_below(scan, best);
    let each_end = PLAIN_LAUNCHES as usize / 4;
    if cases.len() > 2 * each_end {
        cases.drain(each_end..cases.len() - each_end);
    }
    scan.again().plainly().run(CaseRange::all(origin::SHRINKING, &cases), Until::Failure).simplest
}

/// Runs the simpler cases alone, simplest first: all if they are few enough, and otherwise some.
/// A case that passed among others may owe that to the state that they left.
pub fn alone_below(scan: Scan, best: Failure, seed: u64) -> (Failure, Smallest) {
    let most = affordable_launches(scan).min(MAX_ALONE) as usize;
    let (mut cases, mut are_all) = listed_below(scan, &best);
    are_all &= cases.len() <= most;
    cases.truncate(if are_all { most } else { (most / 4).min(SAMPLED_LAUNCHES as usize) });

    let scan = if are_all { scan.proving() } else { scan }.in_inputs_of(1);
    let tally = scan.run(CaseRange::all(origin::SHRINKING, &cases), Until::Failure);
    match (are_all && tally.is_whole(), tally.simplest) {
        (true, simpler) => (simpler.unwrap_or(best), Smallest::Proved),
        (false, None) => (best, Smallest::Found),
        (false, Some(simpler)) => alone_below(scan, Shrinker::run(scan, simpler, seed), seed),
    }
}

/// The cases of a sweep that are simpler than a given one.
struct Simpler<'a> {
    sweep: Sweep,
    domain: &'a Domain,
    than: &'a Simplicity,
}

impl Source for Simpler<'_> {
    fn size(&self) -> u64 {
        self.sweep.size()
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        let mut all = Batch::default();
        self.sweep.fill(numbers, &mut all);
        let simpler = all.iter().filter(|case| self.domain.simplicity(case) < *self.than);
        simpler.for_each(|case| batch.push(case));
    }
}
