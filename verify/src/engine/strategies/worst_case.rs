//! Climbs toward the input on which a program comes nearest to its limit on time or on memory.

use rand::RngExt;

use super::{Draws, Offer, Survey, large};
use crate::domain::{Case, Domain};
use crate::engine::generate::mutations::{OF_LARGE, OF_SMALL, mutant};
use crate::engine::generate::rng_for;
use crate::engine::{CaseRange, Priority, Proposal, Scan, Signal, Strategy, Tally, corpus};

/// The cases that are kept for each limit.
const PEAKS: usize = 4;
/// Below this share of a limit, differences are mostly noise.
const LEAST_SHARE: f32 = 0.01;
/// From this share on, the limit is in reach, and the climb gets more of the budget.
const PROMISING_SHARE: f32 = 0.1;

struct WorstCase<'a> {
    domain: &'a Domain,
    /// For time and for memory: the cases with the largest shares, the largest first.
    peaks: [Vec<(f32, Case)>; 2],
    seed: u64,
    draws: Draws,
}

/// Its signals come from a clock, so it belongs to a search by time.
pub fn strategy<'a>(Survey { scan, plan, .. }: &'a Survey<'a>) -> Offer<'a> {
    let (peaks, draws) = Default::default();
    plan.time
        .map(|_| Box::new(WorstCase { domain: scan.domain, peaks, seed: plan.seed, draws }) as _)
}

impl WorstCase<'_> {
    fn highest(&self) -> [f32; 2] {
        self.peaks.each_ref().map(|peaks| peaks.first().map_or(0.0, |(share, _)| *share))
    }

    fn case(&self, number: u64) -> Option<Case> {
        let (rng, [time, memory]) = (&mut rng_for(self.seed, number), self.highest());
        let peaks = &self.peaks[usize::from(rng.random::<f32>() * (time + memory) >= time)];
        // The higher a peak, the likelier it is the first parent.
        let [one, other] = [(); 2].map(|()| rng.random_range(0..peaks.len().max(1)));
        let parents = [&peaks.get(one.min(other))?.1[..], &peaks.get(one.max(other))?.1];
        let is_large = parents[0].len() > corpus::LONGEST_SMALL;
        mutant(self.domain, parents, if is_large { OF_LARGE } else { OF_SMALL }, rng)
    }
}

impl Strategy for WorstCase<'_> {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        self.draws = self.draws.after(scan, large::turn_size(scan, most), |nth| self.case(nth));
        Proposal::of(scan.in_inputs_of(1), CaseRange::all("worst case", &self.draws.cases))
    }

    fn observe(&mut self, results: &Tally, _: bool) {
        for Signal { case, load, .. } in &results.signals {
            for (peaks, share) in
                self.peaks.iter_mut().zip(load.iter().flat_map(|load| load.shares))
            {
                let place = peaks.partition_point(|(higher, _)| *higher >= share);
                if place < PEAKS && share >= LEAST_SHARE {
                    peaks.insert(place, (share, case.clone()));
                    peaks.truncate(PEAKS);
                }
            }
        }
    }

    fn priority(&self, _: u64) -> Priority {
        match self.highest().into_iter().fold(0.0, f32::max) {
            ..LEAST_SHARE => Priority::Idle,
            ..PROMISING_SHARE => Priority::Later(2.0),
            _ => Priority::Later(8.0),
        }
    }
}
