//! The search for the largest error. Unlike a check, it uses its whole budget.

use itertools::Itertools;

use super::climb::Climber;
use super::error_map::{Axis, Bin};
use super::exhaust::sweep_of;
use super::scan::{CaseRange, Scan};
use super::tally::{Strategy, Tally};
use super::{Check, Plan};
use crate::domain::Case;
use crate::engine::generate::arrays::ArrayEdges;
use crate::engine::generate::sweep::{Sweep, TooLarge};
use crate::engine::generate::{Source, edges};
use crate::engine::{Distance, Observer, Phase, Until};

/// The places along an axis whose values are given, ends included.
const TICKS: u32 = 5;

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
    pub curves: Vec<Curve>,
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
        let whole = if plan.exhaustive {
            Some(sweep_of(&self.domain, plan)?)
        } else {
            Sweep::if_small(&self.domain, affordable)
        };
        let recorded = self.recorded.iter().filter(|case| self.domain.contains(case)).cloned();
        let edges = recorded.chain(edges::of(&self.domain, &*self.hints.edges)).collect_vec();
        let arrays = ArrayEdges::new(&self.domain);
        let mut listed = match &whole {
            Some(sweep) => vec![CaseRange::all(Strategy::Sweep, sweep)],
            None => vec![
                CaseRange::all(Strategy::Edges, &edges),
                CaseRange::all(Strategy::Edges, &arrays),
            ],
        };

        observer.begin(Phase::Searching { cases: plan.cases, time: plan.time });
        let (timed, mut climber) =
            (scan.for_up_to(plan.time), Climber::new(&self.domain, plan.seed, large));
        let (mut tally, mut left) = (Tally::default(), budget);
        while left > 0
            && !tally.cut_short
            && tally.oracle_failure.is_none()
            && (whole.is_none() || listed[0].size() > 0)
        {
            let size = Climber::round_size(timed);
            for cases in &mut listed {
                let cases = cases.take((size / 2).max(1).min(left));
                left -= cases.size();
                tally.absorb(climber.visit(timed, cases, Until::End));
            }
            let climbed = if whole.is_some() { 0 } else { size.min(left) };
            tally.absorb(climber.advance(timed, climbed, Until::End));
            left -= climbed;
            tally.cut_short |= timed.must_stop();
        }

        let cases = tally.cases() - tally.unjudged - tally.undefined;
        let is_exhaustive = whole.as_ref().is_some_and(|whole| tally.swept == whole.size());
        let worst = climber.map.worst.as_ref().map(|worst| explained(scan, worst));
        let is_infinite = worst.as_ref().is_some_and(|worst| worst.error == Distance::INFINITE);
        let stopped = [
            (observer.is_interrupted(), "interrupted"),
            (cases == 0, "no case was measured"),
            (plan.exhaustive && !is_exhaustive, "not every case of the domain was measured"),
        ];
        let axes =
            climber.map.axes.iter().map(|axis| (&self.domain.fields()[axis.field].name, axis));
        Ok(Accuracy {
            cases,
            undefined: tally.undefined,
            unjudged: tally.unjudged,
            is_exhaustive,
            worst: worst.filter(|_| tally.oracle_failure.is_none()),
            worst_finite: climber
                .map
                .peaks()
                .first()
                .filter(|_| is_infinite)
                .map(|peak| explained(scan, peak)),
            random_errors: climber.random_errors.into(),
            stretches: axes.clone().flat_map(|(name, axis)| stretches(name, axis)).collect(),
            curves: axes.map(|(name, axis)| curve(name, axis)).collect(),
            stopped: tally
                .oracle_failure
                .or(stopped.iter().find(|(is_so, _)| *is_so).map(|(_, reason)| (*reason).into())),
            notes: self.runner.summary().notes,
        })
    }
}

/// The case is judged again alone, as a report would show it. If the subject then answers otherwise,
/// the error is that of the answer shown.
fn explained(mut scan: Scan, (error, case): &(Distance, Case)) -> Worst {
    (scan.options.observer, scan.options.wants_errors, scan.options.is_explaining) =
        (&crate::engine::Unobserved, true, true);
    let cases = vec![case.clone()];
    let again = scan.run(&[CaseRange::all(Strategy::Given, &cases)], Until::End).errors;
    let explanation = scan.runner.explain(&cases, 0, &scan.options);
    let error = again.first().map_or(*error, |(error, _)| *error);
    Worst { case: case.clone(), expected: explanation.expected, got: explanation.seen.got, error }
}

fn largest(bin: &Bin) -> Option<Distance> {
    bin.has_infinite.then_some(Distance::INFINITE).or(bin.peak.as_ref().map(|(error, _)| *error))
}

/// A bin that no case fell into does not end a stretch.
fn stretches(name: &str, axis: &Axis) -> Vec<Stretch> {
    let bins = axis.bins.iter().filter(|bin| largest(bin).is_some()).collect_vec();
    let stretch = |run: &[&Bin]| {
        let ends =
            [run.first()?.large?[0], run.last()?.large?[1]].map(|end| end.trimmed().to_string());
        Some(Stretch {
            field: name.into(),
            ends,
            error: run.iter().filter_map(|bin| largest(bin)).max()?,
        })
    };
    bins.chunk_by(|a, b| a.large.is_some() == b.large.is_some()).filter_map(stretch).collect()
}

fn curve(name: &str, axis: &Axis) -> Curve {
    let middle = |nth: usize| (nth as f64 + 0.5) / axis.bins.len() as f64;
    Curve {
        field: name.into(),
        ticks: (0..TICKS).map(|nth| axis.value_at(f64::from(nth) / f64::from(TICKS - 1))).collect(),
        points: axis
            .bins
            .iter()
            .enumerate()
            .filter_map(|(nth, bin)| Some((middle(nth), largest(bin)?)))
            .collect(),
    }
}
