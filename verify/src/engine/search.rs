//! How a check looks for a failure and makes it smaller, and what a problem can tell it.

use std::sync::Arc;

use super::map::TermHints;
use super::shrink::{Shrunk, shrink, small_first};
use super::strategies::explore;
use super::{Failure, Ledger, MakeFilter, Plan, Prover, Scan};
use crate::domain::{Case, Domain};

pub trait Search: Send + Sync {
    fn explore(&self, scan: Scan, recorded: &[Case], plan: &Plan) -> Ledger;

    /// A more useful failure than one that is large or has passed a limit.
    fn smaller_failure(&self, _scan: Scan, _failure: &Failure, _plan: &Plan) -> Option<Failure> {
        None
    }

    /// `is_simplest` says that every simpler case has passed already, if only among others.
    fn shrink(&self, scan: Scan, failure: Failure, is_simplest: bool, seed: u64) -> Shrunk;

    /// For a report: all the inputs, or the one that was given.
    fn scope(&self, domain: &Domain, given: Option<&Case>) -> String;
}

/// The search of a declared domain, whose cases can be counted and edited.
pub struct Declared;

impl Search for Declared {
    fn explore(&self, scan: Scan, recorded: &[Case], plan: &Plan) -> Ledger {
        explore(scan, recorded, plan)
    }

    fn smaller_failure(&self, scan: Scan, failure: &Failure, plan: &Plan) -> Option<Failure> {
        small_first(scan, failure, plan)
    }

    fn shrink(&self, scan: Scan, failure: Failure, is_simplest: bool, seed: u64) -> Shrunk {
        shrink(scan, failure, is_simplest, seed)
    }

    fn scope(&self, domain: &Domain, given: Option<&Case>) -> String {
        given.map_or_else(|| domain.summary(), |case| format!("the one case {}", domain.line(case)))
    }
}

type MakeEdges<'a> = dyn Fn(&Domain) -> Vec<Case> + Send + Sync + 'a;

/// What is known of a problem that makes its search sharper or quicker.
#[derive(Clone)]
pub struct Hints<'a> {
    /// Cases where solutions tend to go wrong. Those outside the given domain are dropped.
    pub edges: Arc<MakeEdges<'a>>,
    /// Cases of the user's, such as stored tests, that are worth changing a little.
    pub seeds: Vec<Case>,
    /// The numbers that are written in the subject's source.
    pub numbers: Vec<i128>,
    /// Present if the subject's errors can be bounded.
    pub prover: Option<Arc<dyn Prover + 'a>>,
    /// Cases where such a bound did not prove it right.
    pub suspects: Vec<Case>,
    pub terms: TermHints,
    /// Whether the oracle may leave cases unjudged or undefined, so that a search should keep a sample to say where.
    pub has_gaps: bool,
    /// A strategy that is left out, to measure what it adds.
    pub without: Option<&'static str>,
    /// Whether to search the places where the answer changes, and to seek rare ones.
    pub has_boundaries: bool,
    /// Whether to climb toward larger errors, if the comparison measures them.
    pub climbs: bool,
    /// A quick way to pass most of an exhaustive sweep of so many cases.
    pub row_filter: Arc<dyn MakeFilter + 'a>,
}

impl Default for Hints<'_> {
    fn default() -> Self {
        Self {
            edges: Arc::new(|_| Vec::new()),
            seeds: Vec::new(),
            numbers: Vec::new(),
            prover: None,
            suspects: Vec::new(),
            terms: TermHints::default(),
            has_gaps: false,
            without: None,
            has_boundaries: true,
            climbs: false,
            row_filter: Arc::new(|_: &Domain, _| None),
        }
    }
}
