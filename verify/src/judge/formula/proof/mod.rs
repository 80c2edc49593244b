//! Proofs that a formula is right, and bounds on its error, over a whole domain.

mod boxes;
mod goal;
mod ways;

use std::sync::{Arc, OnceLock};

use boxes::Boxes;
use counterplay_core::bounds::{FUNCTION_ULPS, Graph};
use goal::{ErrorGoal, steps_within};
use itertools::Itertools;
use ways::{Meeting, WayPair, Ways};

use super::Formula;
use crate::domain::{Decimal, Domain, Range, Width};
use crate::engine::{ErrorBound, InputBox, Proof, Prover, RunOptions};
use crate::judge::Equations;

/// The operations for showing that every case has a right answer.
const DEFINED_WORK: u64 = 1_000_000;
/// A bound is good enough once it is this factor above the bound at some point. The factor grows
/// with the work, and has grown by `LOOSER` when that has run out.
const CLOSE: f64 = 1.002;
const LOOSER: f64 = 0.4;
/// The operations that may go into finding any finite bound, however little work was asked for.
const FINITE_WORK: u64 = 4_000_000;
/// A proof is given up after so many points at which it does not hold.
const MAX_OPEN: usize = 64;
/// The centre of one box in so many is looked at.
const CENTRES: u64 = 4;
/// A proof near a point with a higher score would need very small boxes.
const ROOMY_SCORE: f64 = 0.98;

pub struct FormulaProver {
    formula: Arc<Formula>,
    equations: Equations,
    /// `None` if the rule is one that bounds cannot show to be met.
    goal: Option<ErrorGoal>,
    ways: OnceLock<Result<Ways, String>>,
    everywhere: OnceLock<Option<(Graph, Vec<WayPair>)>>,
}

impl FormulaProver {
    pub fn new(formula: Arc<Formula>, equations: Equations) -> Self {
        let goal = ErrorGoal::of(&formula.tolerance, equations.domain().width(), formula.floats());
        Self { formula, equations, goal, ways: OnceLock::new(), everywhere: OnceLock::new() }
    }

    fn domain(&self) -> &Domain {
        self.equations.domain()
    }

    fn ways(&self) -> Result<&Ways, String> {
        let new = || {
            Ways::new(
                self.domain(),
                self.equations.code(),
                self.formula.own.code(),
                self.formula.floats(),
            )
        };
        self.ways.get_or_init(new).as_ref().map_err(Clone::clone)
    }

    fn near(&self, point: &[Range], trouble: &str) -> String {
        let case = point
            .iter()
            .map(|range| range.grid.value(range.low.midpoint(range.high)))
            .collect_vec();
        let fields = self.domain().fields().iter().zip(case);
        format!(
            "{trouble}, near {}",
            fields.map(|(field, value)| format!("{} = {}", field.name, value.trimmed())).join(", ")
        )
    }

    /// Splits boxes until each has a score of at most 1.
    fn settle(&self, mut boxes: Boxes, max_work: u64, options: &RunOptions) -> Proof {
        let (mut open, mut reason) = (Vec::<InputBox>::new(), None);
        for turn in 1.. {
            let Some(cell) = boxes.heap.pop() else { break };
            let is_point = boxes.is_point(&cell);
            let point = (is_point || turn % CENTRES == 0)
                .then(|| boxes.centre(&cell))
                .filter(|(score, _)| is_point || *score > 1.0);
            if let Some((_, point)) = point {
                if !is_point || cell.ranges != point || open.len() >= MAX_OPEN {
                    let trouble = boxes.trouble(cell.pair, &point);
                    reason.get_or_insert_with(|| {
                        self.near(
                            &point,
                            trouble
                                .as_deref()
                                .unwrap_or("the bound on the error is above the tolerance"),
                        )
                    });
                }
                open.push(if is_point { cell.ranges.clone() } else { point });
            }
            boxes.split(cell);
            if open.len() > MAX_OPEN {
                break;
            } else if boxes.work() > max_work || (turn % 64 == 0 && options.must_stop()) {
                reason.get_or_insert_with(|| "it would take too many boxes".into());
                break;
            }
        }
        open.extend(boxes.worst(MAX_OPEN));
        Proof { open, reason, may_be_undefined: false }
    }

    /// The largest score, and the boxes that have about that.
    fn largest(
        &self,
        mut boxes: Boxes,
        most: f64,
        work: u64,
        options: &RunOptions,
    ) -> (Result<f64, String>, Vec<InputBox>) {
        const TOO_SMALL: &str = "the error may be as large as the right value";
        boxes.start(|_| true);
        let mut at_worst = None;
        for turn in 0.. {
            let Some(cell) = boxes.heap.pop() else { break };
            if turn % CENTRES == 0
                && let (score, point) = boxes.centre(&cell)
                && score > boxes.floor
            {
                (boxes.floor, at_worst) = (score, Some((cell.pair, point)));
            }
            let is_close = cell.score < most
                && cell.score <= boxes.floor * (CLOSE + LOOSER * boxes.work() as f64 / work as f64);
            let max_work = if cell.score.is_infinite() && most.is_infinite() {
                work.max(FINITE_WORK)
            } else {
                work
            };
            let is_over = boxes.work() > max_work || (turn % 64 == 63 && options.must_stop());
            if is_close || is_over || boxes.floor >= most || boxes.is_point(&cell) {
                at_worst = at_worst
                    .filter(|_| boxes.floor >= most)
                    .or(Some((cell.pair, cell.ranges.clone())));
                boxes.floor = boxes.floor.max(cell.score);
                boxes.heap.push(cell);
                break;
            }
            boxes.split(cell);
        }
        let bound = match &at_worst {
            Some((pair, ranges)) if boxes.floor >= most => {
                let otherwise = if most.is_finite() {
                    TOO_SMALL
                } else {
                    "the error grows without a known bound"
                };
                Err(self.near(ranges, boxes.trouble(*pair, ranges).as_deref().unwrap_or(otherwise)))
            }
            _ => Ok(boxes.floor),
        };
        (
            bound,
            at_worst.into_iter().map(|(_, ranges)| ranges).chain(boxes.worst(MAX_OPEN)).collect(),
        )
    }
}

impl Prover for FormulaProver {
    fn prove(&self, condition: &str, work: u64, options: &RunOptions) -> Proof {
        let attempt = || {
            let goal = self.goal.ok_or("no bound can show that this rule is met")?;
            let (graph, pairs) = self.ways()?.pairs(condition, true, options)?;
            let [mut right, mut defined] = [(); 2].map(|()| Boxes::new(&graph, &pairs, goal, 1.0));
            right.start(|meeting| *meeting != Meeting::Undefined);
            defined.start(|meeting| *meeting == Meeting::Undefined);
            let proof = self.settle(right, work, options);
            let has_minus_zero =
                self.domain().fields().iter().any(|field| field.extent.has_minus_zero());
            let may_be_undefined = proof.reason.is_some()
                || (has_minus_zero && self.equations.code().has_branch_cut)
                || !self.settle(defined, DEFINED_WORK, options).open.is_empty();
            Ok(Proof { may_be_undefined, ..proof })
        };
        attempt().unwrap_or_else(|reason| Proof { reason: Some(reason), ..Proof::default() })
    }

    fn is_provable(&self, case: &[Decimal]) -> bool {
        let pairs = self
            .everywhere
            .get_or_init(|| self.ways().ok()?.pairs("1", false, &RunOptions::default()).ok());
        let Some(((graph, pairs), goal)) = pairs.as_ref().zip(self.goal) else { return false };
        let fields = self.domain().fields().iter().zip(case);
        let point = fields.map(|(field, value)| (field.extent, field.extent.snap(*value)));
        let point =
            point.map(|(range, index)| Range { low: index, high: index, ..range }).collect_vec();
        let mut boxes = Boxes::new(graph, pairs, goal, 1.0);
        let has_it =
            |root: &InputBox| root.iter().zip(&point).all(|(range, own)| range.contains(own.low));
        pairs
            .iter()
            .positions(|pair| pair.roots.iter().any(has_it))
            .all(|pair| boxes.score(pair, &point) <= ROOMY_SCORE)
    }

    fn bound(&self, work: u64, options: &RunOptions) -> ErrorBound {
        let least_size = self.domain().width().map_or(0.0, Width::least_normal);
        let [(absolute, worst), (relative, others)] =
            match self.ways().and_then(|ways| ways.pairs("1", false, options)) {
                Ok((graph, pairs)) => {
                    let largest = |goal, most| {
                        self.largest(Boxes::new(&graph, &pairs, goal, 0.0), most, work, options)
                    };
                    rayon::join(
                        || largest(ErrorGoal::Absolute, f64::INFINITY),
                        || largest(ErrorGoal::Relative { least_size }, 1.0),
                    )
                    .into()
                }
                Err(reason) => [(); 2].map(|()| (Err(reason.clone()), Vec::new())),
            };
        let ulps =
            relative.as_ref().ok().map(|&part| steps_within(self.formula.width, part) as u64);
        ErrorBound {
            absolute,
            relative,
            ulps,
            worst: others.into_iter().interleave(worst).collect(),
        }
    }

    fn assumption(&self) -> Option<String> {
        let functions = self.ways().ok()?.functions();
        let (names, verb) = (
            functions.iter().map(|name| format!("`{name}`")).join(", "),
            if functions.len() > 1 { "are" } else { "is" },
        );
        (!functions.is_empty()).then(|| {
            format!("{names} in doubles {verb} within {FUNCTION_ULPS} ulp of the exact value")
        })
    }
}
