//! Divides a domain into a few regions by what became of its cases, each with a short condition.

mod condition;
mod cover;
mod expression;
mod fit;
pub mod label;
mod partition;
mod picture;
mod searched;
mod swept;
mod terms;
mod threshold;

pub use fit::Example;
use fit::{FIRST_EXAMPLES, Fitter, census_of, spread};
use label::{Label, SweepLabels};
use partition::Partition;
pub use picture::MapPicture;
pub use searched::Mapper;
pub use swept::LabelledSweep;
pub use terms::TermHints;

use super::generate::Source;
use super::generate::sweep::Sweep;
use super::{Basis, Findings, Kind, Region, RegionVerdict};
use crate::domain::Domain;

/// An exhaustive check lists its failures if they are no more than this.
pub const MAX_LISTED_FAILURES: u64 = 10;
const UNSTEADY: &str = "there is no map, as the verdict on a case depends on more than that case";
const TOO_FINE: &str =
    "the verdict changes too often from case to case to be mapped; map a smaller domain";

pub struct Map {
    pub regions: Vec<Region>,
    pub picture: Option<MapPicture>,
}

/// The regions of some cases, with no more being judged.
pub fn regions_of(domain: &Domain, hints: &TermHints, all: &[Example]) -> Vec<Region> {
    let mut fitter = Fitter::new(domain, hints, false, spread(all, FIRST_EXAMPLES));
    let (partition, census) =
        fitter.fit(&Partition::default(), |partition| census_of(domain, partition, all));
    partition.regions(domain, &census, Basis::Search)
}

impl Findings {
    /// Whether it is a pass, or has no verdict, with cases that were unjudged or undefined.
    pub(crate) fn has_gaps(&self) -> bool {
        self.failures == 0 && self.unjudged + self.undefined > 0 && !self.is_disputed
    }

    pub(crate) fn enter_gaps(&mut self, regions: Vec<Region>) {
        self.gaps = regions
            .into_iter()
            .filter(|region| region.unjudged + region.undefined > 0 && region.condition != "1")
            .collect();
    }

    /// The case of the counterexample, unless the subject fails only among other cases or only at times.
    pub(crate) fn steady_failure(&self, domain: &Domain) -> Option<Example> {
        let found = self
            .counterexample
            .as_ref()
            .filter(|found| found.kind != Kind::Nondeterministic && !found.never_recurred)?;
        Some(Example::new(domain.read(&found.case).ok()?, Label::Wrong(found.kind)))
    }

    /// One region for the whole domain.
    fn whole_region(&self, verdict: RegionVerdict) -> Region {
        let Self { cases, failures, unjudged, undefined, .. } = *self;
        let example = self.counterexample.as_ref().map(|found| found.case.clone());
        let basis = if self.exhaustive && verdict != RegionVerdict::Unknown {
            Basis::Exhaustive
        } else {
            Basis::Search
        };
        Region {
            condition: "1".into(),
            verdict,
            basis,
            cases,
            failures,
            unjudged,
            undefined,
            kind: None,
            example,
        }
    }

    /// Enters a map, unless the rest of the findings show that verdicts on single cases cannot be relied on.
    pub(crate) fn enter_map(&mut self, domain: &Domain, map: Option<Map>) {
        let failure = self.steady_failure(domain);
        let has_failure = |region: &Region| {
            let mut condition = expression::Expression::new(domain, &region.condition);
            region.failures > 0
                && failure.iter().zip(&mut condition).any(|(failure, condition)| {
                    condition.at(&failure.case, true) == Some(true.into())
                })
        };
        let is_steady = |map: &Map| {
            !self.is_disputed
                && (self.counterexample.is_none() || map.regions.iter().any(has_failure))
        };
        match map.filter(is_steady) {
            // What would keep a run from being a pass keeps each of its regions from being right.
            Some(Map { mut regions, picture }) => {
                for region in
                    regions.iter_mut().filter(|region| region.verdict == RegionVerdict::Right)
                {
                    if self.is_doubted {
                        region.verdict = RegionVerdict::Unknown;
                    } else if self.ignores_answers {
                        region.verdict = RegionVerdict::Unjudged;
                    }
                }
                (self.regions, self.picture) = (regions, picture);
            }
            None => {
                self.regions = vec![self.whole_region(RegionVerdict::Unknown)];
                self.notes.push(UNSTEADY.into());
            }
        }
    }

    /// Enters what the labels of a whole sweep show: the map if one is wanted, few failures, and gaps.
    pub(crate) fn enter_sweep(
        &mut self,
        domain: &Domain,
        sweep: &Sweep,
        labels: &SweepLabels,
        hints: &TermHints,
        wants: Mapping,
    ) {
        let labelled = LabelledSweep { domain, sweep, labels };
        // A failure that only a rerun showed, or labels that were changed in a file, make the counts differ.
        let wrong = labels.stretches.iter().filter(|(_, label)| matches!(label, Label::Wrong(_)));
        let is_consistent = wrong.map(|(numbers, _)| numbers.end - numbers.start).sum::<u64>()
            == self.failures
            && labels.end <= sweep.size();
        let is_few = is_consistent
            && (2..=MAX_LISTED_FAILURES).contains(&self.failures)
            && self.steady_failure(domain).is_some();
        if is_few && self.exhaustive {
            self.failing = labelled.failures().iter().map(|case| domain.line(case)).collect();
        }
        match wants {
            Mapping::None if self.has_gaps() && !labels.is_overfull => {
                self.enter_gaps(labelled.map(hints, false).regions)
            }
            Mapping::None => {}
            _ if labels.is_overfull => {
                self.regions = vec![self.whole_region(RegionVerdict::Mixed)];
                self.notes.push(TOO_FINE.into());
            }
            _ => self.enter_map(
                domain,
                is_consistent.then(|| labelled.map(hints, wants == Mapping::WithPicture)),
            ),
        }
    }
}

/// Whether a check is to make a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    None,
    Regions,
    WithPicture,
}
