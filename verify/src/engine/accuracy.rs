//! The search for the largest error. Unlike a check, it uses its whole budget.

use itertools::Itertools;

use super::error_map::{Bin, FieldBins};
use super::exhaust::sweep_of;
use super::generate::arrays::ArrayEdges;
use super::generate::sweep::{Sweep, TooLarge};
use super::generate::{Source, edges};
use super::ledger::Goal;
use super::map::label::{Keeping, KeptCases, Label};
use super::map::{Example, regions_of};
use super::strategies::climb::Climber;
use super::strategies::listed::Listed;
use super::{
    CaseRange, Check, Distance, ErrorBound, Extent, Observer, Plan, Priority, Region, Scan,
    Strategy, Until, Verdict, origin, proof, schedule,
};
use crate::domain::Case;
use crate::text::quoted;

#[derive(Default)]
pub struct Accuracy {
    /// Those that were measured.
    pub cases: u64,
    pub undefined: u64,
    pub unjudged: u64,
    /// Whether every case of the domain that has a right answer was measured.
    pub is_exhaustive: bool,
    pub worst: Option<Worst>,
    /// Present if the worst error is infinite.
    pub worst_finite: Option<Worst>,
    /// How many random cases had an error of each number of bits. The last is for infinite ones.
    pub random_errors: Vec<u64>,
    pub stretches: Vec<Stretch>,
    /// The regions of a sample of the cases, in which the large errors count as failures.
    pub regions: Vec<Region>,
    pub curves: Vec<Curve>,
    /// Those of the narrow bands that have all the large errors.
    pub magnified: Vec<Curve>,
    /// Present for a formula, with what it takes on trust.
    pub bound: Option<(ErrorBound, Option<String>)>,
    /// Why the search ended early, or measured nothing.
    pub stopped: Option<String>,
    pub notes: Vec<String>,
}

pub struct Worst {
    pub case: Case,
    pub expected: String,
    pub got: String,
    pub error: Distance,
}

/// Values of one field among which large errors were found.
pub struct Stretch {
    pub field: String,
    pub ends: [String; 2],
    pub error: Distance,
}

/// The largest error along one field.
pub struct Curve {
    pub field: String,
    /// The field's values at evenly spaced positions from 0 to 1.
    pub ticks: Vec<f64>,
    pub points: Vec<(f64, Distance)>,
}

impl Check<'_> {
    /// Fails only if the plan is exhaustive and the domain too large for that.
    pub fn accuracy(
        &self,
        plan: &Plan,
        large: Distance,
        observer: &dyn Observer,
    ) -> Result<Accuracy, TooLarge> {
        let (scan, budget) = (self.scan(observer), plan.cases.unwrap_or(u64::MAX));
        let affordable = plan.time.map_or(budget, |time| scan.planned(time / 4).min(budget));
        let whole = plan.exhaustive.then(|| sweep_of(&self.domain, plan)).transpose()?;
        let whole = whole.or_else(|| Sweep::if_small(&self.domain, affordable));
        let mut timed = scan.for_up_to(plan.time);
        let prover = self.hints.prover.as_deref();
        let mut bound = prover.map(|prover| prover.bound(proof::bound_work(plan), &scan.options));
        let suspects =
            bound.as_ref().map_or(Vec::new(), |bound| proof::suspects(&self.domain, &bound.worst));
        timed.options.wants_errors = true;
        let (mut climber, size) =
            (Climber::new(&self.domain, plan.seed, large), whole.as_ref().map(Sweep::size));
        climber.kept = Some(KeptCases::new(Keeping::Sample));
        let mut run = |listed: &mut [&mut dyn Strategy], priority| {
            climber.priority = priority;
            let mut all = listed.iter_mut().map(|one| &mut **one as _).collect_vec();
            all.push(&mut climber as &mut dyn Strategy);
            schedule(timed, &mut all, plan, Until::End)
        };
        let mut ledger = if let Some(whole) = whole {
            run(&mut [&mut Listed::new(origin::SWEEP, Priority::First, || whole)], Priority::Idle)
        } else {
            let recorded = self.recorded.iter().filter(|case| self.domain.contains(case)).cloned();
            let values =
                || recorded.chain(edges::of(&self.domain, &*self.hints.edges)).collect_vec();
            let mut values = Listed::new(origin::EDGES, Priority::Weight(1.0), values);
            let mut arrays =
                Listed::new(origin::EDGES, Priority::Weight(1.0), || ArrayEdges::new(&self.domain));
            let mut unproved = Listed::new(proof::UNPROVED, Priority::Weight(1.0), || suspects);
            run(&mut [&mut values, &mut arrays, &mut unproved], Priority::Weight(2.0))
        };
        ledger.milestones.extend(size.map(|size| (size, Extent::Domain)));
        ledger.goal = if plan.exhaustive { Goal::Sweep } else { Goal::Search };
        let worst =
            climber.map.worst.as_ref().map(|worst| explained(scan, worst, &mut ledger.doubts));
        let is_infinite = worst.as_ref().is_some_and(|worst| worst.error == Distance::INFINITE);
        let peak = climber.map.peaks().into_iter().next().filter(|_| is_infinite);
        let worst_finite = peak.map(|peak| explained(scan, peak, &mut ledger.doubts));
        bound
            .iter_mut()
            .zip(&worst)
            .for_each(|(bound, worst)| bound.hold_to(&self.domain.line(&worst.case), worst));
        let (kept, mut magnified) =
            (climber.kept.take().unwrap_or_default(), climber.map.magnified());
        let peaks = climber
            .map
            .peaks()
            .into_iter()
            .chain(&climber.map.worst)
            .map(|(error, case)| (case.clone(), *error));
        let sample = kept
            .iter()
            .map(|(case, _, error)| (case.to_vec(), error))
            .chain(peaks.filter(|(_, error)| *error > large))
            .unique_by(|(case, _)| case.clone());
        let example = |(case, error)| {
            magnified.note(error, &case);
            Example::new(case, Label::of(Verdict::of_equality(error <= large)))
        };
        let has_large = worst.as_ref().is_some_and(|worst| worst.error > large);
        let regions = if has_large {
            regions_of(&self.domain, &self.hints.terms, &sample.map(example).collect_vec())
        } else {
            Vec::new()
        };
        // An error that is too large is measured like any other.
        ledger.tally.failures = 0;
        let (summary, tally) = (self.runner.summary(), &ledger.tally);
        let axes =
            climber.map.axes.iter().map(|axis| (&self.domain.fields()[axis.field].name, axis));
        Ok(Accuracy {
            cases: tally.judged(),
            undefined: tally.undefined,
            unjudged: tally.unjudged,
            is_exhaustive: ledger.swept().is_some(),
            worst: worst.filter(|_| tally.oracle_failure.is_none()),
            worst_finite,
            random_errors: climber.random_errors.into(),
            stretches: axes.clone().flat_map(|(name, axis)| stretches(name, axis)).collect(),
            curves: axes.map(|(name, axis)| curve(name, axis)).collect(),
            magnified: magnified
                .axes
                .iter()
                .map(|axis| curve(&self.domain.fields()[axis.field].name, axis))
                .collect(),
            regions,
            bound: bound.map(|bound| (bound, prover.and_then(|prover| prover.assumption()))),
            stopped: ledger.why_stopped(scan, &summary),
            notes: summary.notes,
        })
    }
}

impl ErrorBound {
    /// An infinite error shows that there is no bound, and an error above a bound that its proof has a fault.
    fn hold_to(&mut self, case: &str, worst: &Worst) {
        let is_refuted = self.ulps.is_some_and(|ulps| worst.error > Distance::ulps(ulps));
        let is_no_number =
            !worst.got.split(' ').all(|word| word.parse::<f64>().is_ok_and(f64::is_finite));
        for bound in [&mut self.absolute, &mut self.relative] {
            if is_refuted {
                *bound = Err(format!(
                    "the error on {} is above the bound that was worked out, which is a fault of counterplay",
                    quoted(case)
                ));
            } else if bound.is_err() && worst.error == Distance::INFINITE && is_no_number {
                *bound = Err(format!("it gives {} on {}", worst.got, quoted(case)));
            }
        }
        self.ulps.take_if(|_| is_refuted);
    }
}

/// The case is judged again alone, as a report would show it. A smaller error there is a doubt.
fn explained(mut scan: Scan, (error, case): &(Distance, Case), doubts: &mut Vec<String>) -> Worst {
    (scan.options.observer, scan.options.wants_errors, scan.options.is_explaining) =
        (&super::Unobserved, true, true);
    let cases = vec![case.clone()];
    let again = scan.run(CaseRange::all(origin::GIVEN, &cases), Until::End).errors;
    let (again, explanation) =
        (again.first().map_or(*error, |own| own.0), scan.runner.explain(&cases, 0, &scan.options));
    doubts.extend((again < *error).then(|| {
        let case = quoted(&scan.domain.line(case));
        format!("its error on {case} is smaller when it is run again alone, so it keeps state or is not deterministic")
    }));
    let (expected, got) = (explanation.expected, explanation.seen.got);
    Worst { case: case.clone(), expected, got, error: again.max(*error) }
}

fn largest(bin: &Bin) -> Option<Distance> {
    bin.has_infinite.then_some(Distance::INFINITE).or(bin.peak.as_ref().map(|(error, _)| *error))
}

/// A bin that no case fell into does not end a stretch.
fn stretches(name: &str, axis: &FieldBins) -> Vec<Stretch> {
    let bins = axis.bins.iter().filter(|bin| largest(bin).is_some()).collect_vec();
    let stretch = |run: &[&Bin]| {
        let ends =
            [run.first()?.large?[0], run.last()?.large?[1]].map(|end| end.trimmed().to_string());
        let error = run.iter().filter_map(|bin| largest(bin)).max()?;
        Some(Stretch { field: name.into(), ends, error })
    };
    bins.chunk_by(|a, b| a.large.is_some() == b.large.is_some()).filter_map(stretch).collect()
}

fn curve(name: &str, axis: &FieldBins) -> Curve {
    let middle = |nth: usize| (nth as f64 + 0.5) / axis.bins.len() as f64;
    let point = |(nth, bin)| Some((middle(nth), largest(bin)?));
    let points = axis.bins.iter().enumerate().filter_map(point).collect();
    Curve { field: name.into(), ticks: axis.scale.ticks(), points }
}
