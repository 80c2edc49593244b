//! Boundary search: the subject is tested where the right answer changes or, where there is no one
//! right answer, where its own does.
//!
//! It knows nothing of the problem. Along one value it bisects to the neighbours on both sides of
//! a change. In the plane of two it finds the points nearest to a straight boundary.

mod lockstep;
mod plane;
mod ray;
mod searches;

use std::rc::Rc;

use itertools::Itertools;
use lockstep::{Lockstep, ProbeTask, task};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
pub use ray::Ray;
use searches::{Context, Slot};

use super::{Offer, Survey};
use crate::domain::{Case, Domain, Field};
use crate::engine::generate::random::Random;
use crate::engine::{Costs, Priority, Proposal, Scan, Strategy, Tally};

/// Searches are steered on one thread, so where cases are quick their price is high.
const LATER_PRICE: u64 = 1536;
/// Searches at once where each case costs a launch: few, so that they get to their ends.
const NARROW: u64 = 4;
const WIDEST: u64 = 1024;

/// Arrays are this much longer than their shortest, at most.
const ARRAY_LENGTH: i128 = 4;

/// So many searches in a row may end without a new case, before no more are started.
const MAX_IDLE: u32 = 200;

pub struct Boundaries {
    lockstep: Lockstep,
    context: Rc<Context>,
    /// Where the cases that searches start from are drawn.
    short: Domain,
    random: Random,
    rng: Pcg64Mcg,
    started: u64,
    judged: u64,
}

pub fn strategy<'a>(Survey { scan, plan, .. }: &'a Survey<'a>) -> Offer<'a> {
    scan.hints.has_boundaries.then(|| Box::new(Boundaries::new(*scan, plan.seed)) as _)
}

impl Strategy for Boundaries {
    /// One step of each search. There are so many searches that they get to their ends in about `most` cases.
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let is_narrow = scan.costs().width == Costs::NARROW;
        // Each step takes a launch.
        let steps = if scan.starts_slowly() { 6 } else { 64 };
        let width = if is_narrow { NARROW } else { (most / steps).clamp(NARROW, WIDEST) } as usize;
        let mut idle = 0u32;
        while self.lockstep.width() < width && idle < MAX_IDLE {
            let before = self.lockstep.width();
            let follow_up = self.context.follow_ups.borrow_mut().pop_front();
            if let Some(search) = follow_up.or_else(|| self.new_search()) {
                self.lockstep.start(search);
            }
            idle = if self.lockstep.width() > before { idle.saturating_sub(1) } else { idle + 1 };
        }
        self.lockstep.propose(scan, most)
    }

    fn observe(&mut self, results: &Tally, is_own: bool) {
        self.judged += if is_own { results.cases() } else { 0 };
        self.lockstep.observe(results, is_own);
    }

    fn priority(&self, _: u64) -> Priority {
        Priority::Weight(3.0)
    }

    fn price(&self, scan: Scan, attempts: u64, _: &Tally) -> u64 {
        attempts * super::steering_price(scan, self.judged, LATER_PRICE)
    }
}

impl Boundaries {
    pub fn new(scan: Scan, seed: u64) -> Self {
        let lockstep = Lockstep::new(scan.domain);
        let (follow_ups, thresholds) = Default::default();
        let context = Rc::new(Context { cache: lockstep.cache.clone(), follow_ups, thresholds });
        let short = scan.domain.with_short_arrays(ARRAY_LENGTH);
        let (random, rng) = (Random::new(&short, seed), Pcg64Mcg::seed_from_u64(seed));
        Self { lockstep, context, short, random, rng, started: 0, judged: 0 }
    }

    /// A fan comes first and now and then, and the rest are lines.
    fn new_search(&mut self) -> Option<ProbeTask> {
        let number = self.started;
        self.started += 1;
        let case = self.starting_case(number)?;
        let slots = self.slots(&case);
        let slot = *slots.choose(&mut self.rng)?;
        // Values that belong together tend to stand together. A plane needs evenly spaced ones.
        let is_even = |slot: &Slot| slot.extent.grid.width().is_none();
        let others = slots.iter().filter(|other| other.position != slot.position);
        let others = others.filter(|other| is_even(other) && is_even(&slot)).copied().collect_vec();
        let nearness = |other: &Slot| 1.0 / other.position.abs_diff(slot.position) as f64;
        let other = others.choose_weighted(&mut self.rng, nearness).ok().copied();

        let (context, rng) = (self.context.clone(), Pcg64Mcg::seed_from_u64(self.rng.random()));
        let Some(other) = other.filter(|_| number.is_multiple_of(4)) else {
            return Some(task(async move { context.line(case, slot, other, rng).await }));
        };
        let pair = if slot.position < other.position { [slot, other] } else { [other, slot] };
        Some(task(async move { context.fan(case, pair, rng).await }))
    }

    /// Rounding errors grow with the values, so half the cases are uniform, and thus large.
    fn starting_case(&mut self, number: u64) -> Option<Case> {
        if number % 8 >= 4 {
            return self.random.case(u64::MAX / 2 + number);
        }
        self.short.build(|span, _| Some(self.rng.random_range(span.range.low..=span.range.high)))
    }

    /// The first numbers of a case that can vary without changing its shape.
    fn slots(&self, case: &Case) -> Vec<Slot> {
        let domain = &self.short;
        let spans = domain.spans(case).unwrap_or_default().into_iter();
        let is_free = |field: &Field| field.is_data() && !field.usage.is_end;
        let slots = spans.filter(|span| is_free(&domain.fields()[span.field])).flat_map(|span| {
            let extent = domain.fields()[span.field].extent;
            span.positions().take(4).map(move |position| Slot { position, extent })
        });
        slots.filter(|slot| !slot.extent.grid.is_letters() && slot.extent.size() > 2).collect()
    }
}
