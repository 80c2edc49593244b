//! Large cases, each in an input of its own, and what all strategies that make them share.

use std::time::Duration;

use super::{Offer, Survey};
use crate::domain::Domain;
use crate::engine::corpus::LONGEST_SMALL;
use crate::engine::generate::Source;
use crate::engine::generate::arrays::ArrayEdges;
use crate::engine::generate::large::Large;
use crate::engine::{CaseRange, Priority, Proposal, Scan, Strategy, Tally, origin};

/// Where there is no clock, so many large cases have the least price whatever their size.
const FIRST_CASES: u64 = 32;
const LEAST_PRICE: u64 = 2;
/// Later ones are priced by their values. A plain case is worth its own time in those, or else so many.
const VALUE_COST: Duration = Duration::from_nanos(50);
const LEAST_VALUES: u64 = 200;
/// What an attempt that made no case is taken to have cost.
const VALUES_IN_VAIN: u64 = 1 << 19;
/// Where cases are as quick as this, a turn may have so many values, which keeps the cores busy.
const QUICK_CASE: Duration = Duration::from_micros(30);
const TURN_VALUES: u64 = 1 << 21;
/// The edges of long arrays wait for so many of the others, which catch more.
const BEFORE_EDGES: u64 = 14;

struct LargeCases {
    large: Large,
    edges: ArrayEdges,
    /// The next number of each of those two.
    next: [u64; 2],
}

/// `None` if the domain has no large cases, or they could hardly be made.
pub fn domain<'a>(survey: &'a Survey) -> Option<&'a Domain> {
    let domain = survey.scan.domain;
    (domain.has_arrays() && domain.longest_case() > LONGEST_SMALL && !survey.is_rare)
        .then_some(domain)
}

/// One large case may take as long as a whole turn of small ones.
pub fn turn_size(scan: Scan, most: u64) -> u64 {
    let cores = scan.options.deadline.map_or(0, |_| rayon::current_num_threads() as u64);
    let is_quick = scan.costs().measured.is_none() && scan.costs().estimate <= QUICK_CASE;
    let fitting = if is_quick { TURN_VALUES / scan.domain.longest_case().max(1) as u64 } else { 0 };
    most.min(cores.max(2).max(fitting))
}

pub fn price(scan: Scan, attempts: u64, results: &Tally) -> u64 {
    let worth = LEAST_VALUES.max((scan.costs().estimate.as_nanos() / VALUE_COST.as_nanos()) as u64);
    let values = results.values + (attempts - results.cases()) * VALUES_IN_VAIN;
    (attempts * LEAST_PRICE).max(values / worth)
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let domain = domain(survey)?;
    let ([_, edges], large) =
        (ArrayEdges::new(domain).split(), Large::new(domain, survey.plan.seed));
    // The first large case is one of the two ends.
    Some(Box::new(LargeCases { large, edges, next: [1, 0] }))
}

impl Strategy for LargeCases {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let (most, [large, edge]) = (turn_size(scan, most), &mut self.next);
        let cases = if *edge < self.edges.size() && *edge + BEFORE_EDGES < *large {
            CaseRange::next(origin::EDGES, &self.edges, edge, most)
        } else {
            CaseRange::next("large", &self.large, large, most)
        };
        Proposal::of(scan.in_inputs_of(1), cases)
    }

    fn priority(&self, _: u64) -> Priority {
        Priority::Later(6.0)
    }

    fn price(&self, scan: Scan, attempts: u64, results: &Tally) -> u64 {
        let is_early = self.next.iter().sum::<u64>() < FIRST_CASES;
        if is_early { attempts * LEAST_PRICE } else { price(scan, attempts, results) }
    }
}
