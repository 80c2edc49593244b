//! Every case of the domain if the budget allows, and otherwise of its simplest corners.

use std::sync::Arc;

use super::{CORNER_TIME, Offer, Survey};
use crate::engine::generate::Source;
use crate::engine::generate::corners::Corners;
use crate::engine::{
    CaseRange, Extent, Ledger, Passed, Priority, Proposal, Scan, Strategy, origin,
};

/// A corner has up to a quarter of a budget in cases, and this weight gets it through that.
const WEIGHT: f64 = 2.0;

struct Sweeper {
    source: Arc<dyn Source>,
    /// As in the [`Ledger`].
    milestones: Vec<(u64, Extent)>,
    is_whole: bool,
    /// Whether it will finish whatever the clock does, and so needs no other strategy.
    is_sure: bool,
    next: u64,
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let Survey { scan, plan, whole, .. } = survey;
    let (source, milestones): (Arc<dyn Source>, _) = if let Some(whole) = whole {
        (whole.clone(), vec![(whole.size(), Extent::Domain)])
    } else {
        let corners = Corners::up_to(&survey.hurried, survey.corner_size);
        let corners = if plan.time.is_some() { corners } else { corners.only_largest() };
        let ends =
            corners.ends().map(|(end, part)| (end, Extent::Part(part.summary_within(scan.domain))));
        let milestones = ends.collect();
        (Arc::new(corners), milestones)
    };
    let is_quick = scan.costs().measured.is_none() && source.size() <= scan.planned(CORNER_TIME);
    let (is_whole, is_sure) = (whole.is_some(), plan.time.is_none() || is_quick);
    Some(Box::new(Sweeper { source, milestones, is_whole, is_sure, next: 0 }))
}

impl Strategy for Sweeper {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let cases = CaseRange::next(origin::SWEEP, &*self.source, &mut self.next, most);
        let is_last = self.is_whole && self.next == self.source.size();
        Proposal::of(scan, cases).map(|proposal| Proposal { is_last, ..proposal })
    }

    fn priority(&self, affordable: u64) -> Priority {
        let fits = self.is_sure || self.source.size() - self.next <= affordable / 2;
        if self.is_whole && fits { Priority::First } else { Priority::Weight(WEIGHT) }
    }

    fn close(&mut self, ledger: &mut Ledger) {
        ledger.milestones = std::mem::take(&mut self.milestones);
        if ledger.swept() == Some(&Extent::Domain) {
            ledger.passed = Some(Passed { cases: self.source.clone(), is_whole_domain: true });
        }
    }
}
