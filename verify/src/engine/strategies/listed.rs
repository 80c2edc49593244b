//! The strategies that go through a numbered list of cases, whatever the results.

use std::cell::LazyCell;

use super::{Offer, Survey, large};
use crate::domain::Case;
use crate::engine::generate::arrays::ArrayEdges;
use crate::engine::generate::corners::Corners;
use crate::engine::generate::random::Random;
use crate::engine::generate::{Source, edges};
use crate::engine::proof::UNPROVED;
use crate::engine::{CaseRange, Priority, Proposal, Scan, Strategy, Tally, origin};

pub struct Listed<S, F> {
    name: &'static str,
    priority: Priority,
    /// Making the list may take long, so it waits for the first turn and counts toward that.
    source: LazyCell<S, F>,
    next: u64,
    is_large: bool,
}

impl<S: Source, F: FnOnce() -> S> Listed<S, F> {
    pub fn new(name: &'static str, priority: Priority, make: F) -> Self {
        Self { name, priority, source: LazyCell::new(make), next: 0, is_large: false }
    }

    pub fn large(name: &'static str, weight: f64, make: F) -> Self {
        Self { is_large: true, ..Self::new(name, Priority::Later(weight), make) }
    }
}

impl<S: Source, F: FnOnce() -> S> Strategy for Listed<S, F> {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let (scan, most) = if self.is_large {
            (scan.in_inputs_of(1), large::turn_size(scan, most))
        } else {
            (scan, most)
        };
        Proposal::of(scan, CaseRange::next(self.name, &*self.source, &mut self.next, most))
    }

    fn priority(&self, _: u64) -> Priority {
        self.priority
    }

    fn price(&self, scan: Scan, attempts: u64, results: &Tally) -> u64 {
        if self.is_large { large::price(scan, attempts, results) } else { attempts }
    }
}

const PLAIN: Priority = Priority::Weight(1.0);

fn offer<'a, S: Source + 'a>(
    name: &'static str,
    priority: Priority,
    make: impl FnOnce() -> S + 'a,
) -> Offer<'a> {
    Some(Box::new(Listed::new(name, priority, make)))
}

pub fn recorded<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let inside = survey.recorded.iter().filter(|case| survey.scan.domain.contains(case));
    offer(origin::RECORDED, Priority::First, || Vec::<Case>::from_iter(inside.cloned()))
}

/// Cases in the boxes that a proof left open.
pub fn unproved<'a>(Survey { scan, .. }: &'a Survey<'a>) -> Offer<'a> {
    (!scan.hints.suspects.is_empty()).then_some(())?;
    offer(UNPROVED, PLAIN, || scan.hints.suspects.clone())
}

pub fn random<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    offer("random", Priority::Weight(2.0), || Random::new(survey.scan.domain, survey.plan.seed))
}

/// Shows where a reference program gives out, before the edges would find that the slow way.
pub fn ladder<'a>(Survey { scan, hurried, .. }: &'a Survey<'a>) -> Offer<'a> {
    (scan.costs().measured.is_some() && scan.hints.has_boundaries).then_some(())?;
    offer(origin::EDGES, Priority::Weight(f64::INFINITY), || edges::ladder(hurried))
}

/// Those of short arrays. The long ones are among the large cases.
pub fn array_edges<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let short = |[short, _]: [ArrayEdges; 2]| short;
    offer(origin::EDGES, PLAIN, move || short(ArrayEdges::new(survey.scan.domain).split()))
}

pub fn value_edges<'a>(Survey { scan, hurried, .. }: &'a Survey<'a>) -> Offer<'a> {
    offer(origin::EDGES, PLAIN, || edges::of(hurried, &*scan.hints.edges))
}

/// Every small graph, in one spelling each.
pub fn small_graphs<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let graphs = survey.hurried.canonical()?;
    offer(origin::EDGES, PLAIN, move || Corners::up_to(&graphs, survey.corner_size))
}
