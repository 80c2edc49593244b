//! The smallest case and the largest, which even a slow subject gets.

use super::{Offer, Survey};
use crate::domain::Case;
use crate::engine::generate::large::Large;
use crate::engine::generate::rarity;
use crate::engine::{CaseRange, Extent, Ledger, Priority, Proposal, Scan, Strategy, Tally};
use crate::text::counted;

/// Fewer cases than this are a pass only if the largest is among them.
const HANDFUL: u64 = 16;

struct Ends<'a> {
    survey: &'a Survey<'a>,
    /// `None` until its turn, as making the largest case may take long.
    cases: Option<Vec<Case>>,
    is_largest_sought: bool,
    is_largest_judged: bool,
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    Some(Box::new(Ends { survey, cases: None, is_largest_sought: false, is_largest_judged: false }))
}

impl Strategy for Ends<'_> {
    fn propose<'s>(&'s mut self, mut scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        (self.cases.is_none() && !scan.must_stop()).then_some(())?;
        let Survey { hurried: domain, plan, .. } = self.survey;
        let smallest = domain.build(|span, _| Some(span.range.simplest()));
        let largest = match domain.has_arrays() {
            true => Large::new(domain, plan.seed).case(0),
            false => domain.build(|span, _| Some(span.range.high)),
        };
        (self.is_largest_sought, self.is_largest_judged) =
            (most > 1, largest.is_some() && most > 1);
        let cases = self.cases.insert(smallest.into_iter().chain(largest).collect());
        cases.dedup();
        // The largest is still sent if the smallest takes all of the time.
        scan.options.deadline =
            scan.options.deadline.zip(plan.time).and_then(|(end, time)| end.checked_add(time));
        let proposal = Proposal::of(scan.in_inputs_of(1), CaseRange::all("ends", cases).take(most));
        self.is_largest_judged &= proposal.is_some();
        proposal
    }

    fn observe(&mut self, results: &Tally, is_own: bool) {
        self.is_largest_judged &= !is_own || results.is_whole();
    }

    fn priority(&self, _: u64) -> Priority {
        Priority::First
    }

    /// Only the clock gives rise to the doubt. A budget in cases is the user's own choice of how few are enough.
    fn close(&mut self, ledger: &mut Ledger) {
        let (scan, judged) = (self.survey.scan, ledger.tally.judged());
        let is_late = scan.must_stop() && !scan.options.observer.is_interrupted();
        // Under a hard condition, the largest case that could be made may be a small one.
        let is_short = rarity::shortfall(scan.domain, &ledger.tally.longest[..1]).is_some();
        ledger.shortfall = rarity::shortfall(scan.domain, &ledger.tally.longest)
            .filter(|_| self.is_largest_sought);
        let has_largest =
            (self.is_largest_judged && !is_short) || ledger.swept() == Some(&Extent::Domain);
        if (1..HANDFUL).contains(&judged) && is_late && !has_largest {
            let cases = counted(judged, "case");
            ledger.doubts.push(format!("only {cases} could be judged, and the largest was not among them; allow more time, or narrow the domain"));
        }
    }
}
