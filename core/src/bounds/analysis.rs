//! One way through the branches of a computation and of the right value, over a box of inputs.

use std::cmp::Ordering;
use std::sync::OnceLock;

use super::algebra::Algebra;
use super::precise::BITS;
use super::rounding::Value;
use super::taylor::Series;
use super::{DoubleInterval, Function, Graph, Id, Op, Rounding, add_up, div_up, mul_up};
use crate::exact::interval::Interval;
use crate::exact::ulps::Width;

/// The outcome of a comparison on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    pub sides: [Id; 2],
    /// Whether the first side may be less than the second, equal to it, and greater.
    pub orders: [bool; 3],
}

/// Why a box has no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Overflow,
    /// The operands of this operation may lie where it has no value.
    Outside(Op),
    /// `//` or `%` on floats may get other than small integers.
    Remainder,
}

/// Bounds that hold for each input of a box that takes this way.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub got: DoubleInterval,
    pub right: DoubleInterval,
    pub absolute: f64,
    /// The error over the size of the right value, or over the least size if that is larger.
    pub relative: f64,
    /// Present if the result is the float of this width that is nearest to the right value.
    pub nearest: Option<Width>,
}

/// Room for the work on one box.
#[derive(Default)]
pub struct Scratch {
    values: Vec<Value>,
    limits: Vec<DoubleInterval>,
    adjoints: Vec<DoubleInterval>,
    /// The operations so far.
    pub work: u64,
}

struct Condition {
    fact: Fact,
    /// The ideal first side less the ideal second one.
    difference: Id,
    /// The nodes that are the difference times a scale, plus a shift.
    lines: Vec<(Id, [DoubleInterval; 2])>,
}

pub struct Analysis {
    conditions: Vec<Condition>,
    /// The computed node and the right one. Without them, only the conditions are looked at.
    sides: Option<[Id; 2]>,
    /// The ideal result less the right one, unless those are equal.
    gap: Option<(Id, OnceLock<Series>)>,
    steps: Vec<Id>,
    /// A root has no slope at 0, so near there only its relative error gives a good absolute one.
    has_root: bool,
    /// Bit i is set if anything here depends on input i.
    pub inputs: u64,
}

impl Fact {
    pub fn allows(self, order: Ordering) -> bool {
        self.orders[(order as i8 + 1) as usize]
    }

    fn may_hold(self, a: DoubleInterval, b: DoubleInterval) -> bool {
        let [less, equal, greater] = self.orders;
        (less && a.low < b.high)
            || (equal && a.intersection(b).is_some())
            || (greater && a.high > b.low)
    }

    /// The differences of the ideal sides that it allows, if the computed ones may be off by so much.
    fn differences(self, error: f64) -> DoubleInterval {
        let end = |is_open| if is_open { f64::INFINITY } else { error };
        DoubleInterval { low: -end(self.orders[0]), high: end(self.orders[2]) }
    }
}

impl Analysis {
    pub fn new(graph: &mut Graph, facts: &[Fact], sides: Option<[Id; 2]>) -> Self {
        let differences: Vec<_> = facts
            .iter()
            .map(|Fact { sides: [a, b], .. }| {
                graph.apply(Op::Subtract, graph[*a].ideal, graph[*b].ideal)
            })
            .collect();
        let differ =
            |&[got, right]: &[Id; 2]| !Algebra::new(graph).are_equal(graph[got].ideal, right);
        let gap = sides
            .filter(differ)
            .map(|[got, right]| graph.apply(Op::Subtract, graph[got].ideal, right));
        let roots = facts.iter().flat_map(|fact| fact.sides).chain(differences.clone());
        let steps = graph.needed(
            roots.chain(sides.map(|[got, _]| got)).chain(gap).chain(sides.map(|[_, right]| right)),
        );
        let mut algebra = Algebra::new(graph);
        let mut condition = |(&fact, difference): (&Fact, Id)| {
            let is_alike = |id: &&Id| graph[**id].ideal == **id && graph[**id].inputs != 0;
            let is_bounding = !(fact.orders[0] && fact.orders[2]);
            let lines = steps.iter().filter(|id| is_bounding && is_alike(id)).filter_map(|&id| {
                let line = algebra.line(id, difference)?;
                Some((id, line.map(|number| Interval::new(BITS, &number, &number).in_doubles())))
            });
            Condition { fact, difference, lines: lines.collect() }
        };
        Self {
            conditions: facts.iter().zip(differences).map(&mut condition).collect(),
            inputs: steps.iter().fold(0, |inputs, &id| inputs | graph[id].inputs),
            has_root: steps
                .iter()
                .any(|&id| matches!(graph[id].op, Op::Function(Function::Sqrt | Function::Cbrt))),
            gap: gap.map(|gap| (gap, OnceLock::new())),
            sides,
            steps,
        }
    }

    /// Whether some input of the box may take this way.
    pub fn may_apply(
        &self,
        graph: &Graph,
        inputs: &[DoubleInterval],
        wants_relative: bool,
        scratch: &mut Scratch,
    ) -> bool {
        if scratch.values.len() < graph.size() {
            scratch
                .values
                .resize(graph.size(), Value::exact(graph, 0, DoubleInterval::ENTIRE, None));
            scratch.limits.resize(graph.size(), DoubleInterval::ENTIRE);
            scratch.adjoints.resize(graph.size(), DoubleInterval::ZERO);
        }
        if self.conditions.is_empty() {
            return self.forward(graph, inputs, wants_relative, scratch).is_some();
        }
        self.steps.iter().for_each(|&id| scratch.limits[id] = DoubleInterval::ENTIRE);
        // A comparison of rounded numbers limits the ideal ones only once their errors are known.
        let is_exact = |condition: &&Condition| {
            condition.fact.sides.iter().all(|&side| graph[side].ideal == side)
        };
        let passes = |scratch: &mut Scratch| {
            for condition in self.conditions.iter().filter(is_exact) {
                condition.limit(0.0, &mut scratch.limits)?;
            }
            self.forward(graph, inputs, true, scratch)?;
            let mut is_narrower = false;
            for condition in self.conditions.iter().filter(|condition| !is_exact(condition)) {
                let Some(error) = condition.error(&scratch.values) else { continue };
                let (allowed, all) =
                    (condition.fact.differences(error), scratch.values[condition.difference].ideal);
                is_narrower |= allowed.intersection(all)? != all;
                condition.limit(error, &mut scratch.limits)?;
            }
            if is_narrower { self.forward(graph, inputs, true, scratch) } else { Some(()) }
        };
        passes(scratch).is_some()
            && self.conditions.iter().all(|condition| condition.may_hold(&scratch.values))
    }

    /// `None` if the limits leave some node no value.
    fn forward(
        &self,
        graph: &Graph,
        inputs: &[DoubleInterval],
        wants_relative: bool,
        scratch: &mut Scratch,
    ) -> Option<()> {
        let (Scratch { values, limits, work, .. }, is_limited) =
            (scratch, !self.conditions.is_empty());
        *work += self.steps.len() as u64;
        for &id in &self.steps {
            let node = &graph[id];
            let ([a, b], ideal) =
                (node.operands.map(|operand| &values[operand]), &values[node.ideal]);
            values[id] = match (node.rounding, node.known) {
                (Rounding::To(bits), Some(error)) => {
                    Value::literal(f64::from_bits(bits), ideal, error)
                }
                (Rounding::To(_), None) => {
                    Value { trouble: Some(Trouble::Outside(graph[node.ideal].op)), ..*ideal }
                }
                (_, Some(known)) => Value::exact(graph, id, known, None),
                _ if node.ideal == id => {
                    let (image, trouble) = match node.op {
                        Op::Input(nth, _) => (Some(inputs[nth]), None),
                        _ => (graph.image(id, a.ideal, b.ideal), a.trouble.or(b.trouble)),
                    };
                    let trouble = trouble.or(image.is_none().then_some(Trouble::Outside(node.op)));
                    let mut image = image.unwrap_or(DoubleInterval::ENTIRE);
                    // A limit says nothing of a node that may have no value.
                    if is_limited && trouble.is_none() {
                        image = image.intersection(limits[id])?;
                    }
                    if node.is_whole && image.low.ceil() <= image.high.floor() {
                        image = DoubleInterval { low: image.low.ceil(), high: image.high.floor() };
                    }
                    Value::exact(graph, id, image, trouble)
                }
                _ => match Value::of(graph, id, [a, b], ideal, wants_relative) {
                    Ok(mut value) if is_limited => {
                        let near = value.ideal + DoubleInterval::around_zero(value.error);
                        value.computed = value
                            .computed
                            .intersection(near)?
                            .intersection(value.relative.around(value.ideal))?;
                        value
                    }
                    Ok(value) => value,
                    Err(trouble) => Value { trouble: Some(trouble), ..*ideal },
                },
            };
        }
        Some(())
    }

    /// `None` if no input of the box takes this way. `least_size` is present if the relative error
    /// matters, which is otherwise bounded only roughly.
    pub fn errors(
        &self,
        graph: &Graph,
        inputs: &[DoubleInterval],
        least_size: Option<f64>,
        scratch: &mut Scratch,
    ) -> Option<Result<Errors, Trouble>> {
        let wants_relative = least_size.is_some() || self.has_root;
        let [got, right] =
            self.sides.filter(|_| self.may_apply(graph, inputs, wants_relative, scratch))?;
        let (value, right) = (scratch.values[got], scratch.values[right]);
        if let Some(trouble) = value.trouble {
            return Some(Err(trouble));
        }
        let by_size = if wants_relative {
            value.relative.at_most(value.ideal.magnitude())
        } else {
            f64::INFINITY
        };
        let rounding = self.backward(graph, got, scratch).min(value.error).min(by_size);
        let gap = self.gap.as_ref().map_or(0.0, |gap| self.gap(graph, gap, inputs, scratch));
        let right = right.ideal.intersection(value.ideal + DoubleInterval::around_zero(gap))?;
        let (absolute, size) =
            (add_up(rounding, gap), right.mignitude().max(least_size.unwrap_or(0.0)).abs());
        // The ideal result is at most the gap larger than the right one.
        let by_parts = least_size.map_or(f64::INFINITY, |_| {
            let part = value.relative.part_of(size);
            add_up(part, mul_up(div_up(gap, size), add_up(1.0, part)))
        });
        let nearest = value.width.filter(|_| value.is_nearest && gap == 0.0);
        Some(Ok(Errors {
            got: value.computed,
            right,
            absolute,
            relative: div_up(absolute, size).min(by_parts),
            nearest,
        }))
    }

    fn gap(
        &self,
        graph: &Graph,
        (gap, series): &(Id, OnceLock<Series>),
        inputs: &[DoubleInterval],
        scratch: &mut Scratch,
    ) -> f64 {
        let (series, mut narrowed) =
            (series.get_or_init(|| Series::of(graph, *gap)), inputs.to_vec());
        for &id in &self.steps {
            if let Op::Input(nth, _) = graph[id].op {
                narrowed[nth] = scratch.values[id].ideal;
            }
        }
        scratch.work += series.cost() as u64;
        scratch.values[*gap].ideal.magnitude().min(series.enclose(&narrowed).magnitude())
    }

    /// Sums each node's own error times its effect on the result. Effects along different routes may
    /// cancel here, and so may the errors of constants, whose signs are known.
    fn backward(
        &self,
        graph: &Graph,
        got: Id,
        Scratch { values, adjoints, .. }: &mut Scratch,
    ) -> f64 {
        self.steps.iter().for_each(|&id| adjoints[id] = DoubleInterval::ZERO);
        adjoints[got] = DoubleInterval::ONE;
        let (mut sum, mut of_constants) = (0.0, DoubleInterval::ZERO);
        for &id in self.steps.iter().rev() {
            let (node, value, adjoint) = (&graph[id], &values[id], adjoints[id]);
            if adjoint == DoubleInterval::ZERO || value.error == 0.0 {
                continue;
            } else if let Some(error) = node.known {
                of_constants = of_constants + adjoint * error;
                continue;
            }
            sum = add_up(sum, mul_up(adjoint.magnitude(), value.own));
            for (operand, slope) in node.operands.into_iter().zip(value.slopes) {
                if values[operand].error > 0.0 {
                    adjoints[operand] = adjoints[operand] + adjoint * slope;
                }
            }
        }
        add_up(sum, of_constants.magnitude())
    }
}

impl Condition {
    /// How far the difference of the computed sides may lie from that of the ideal ones.
    fn error(&self, values: &[Value]) -> Option<f64> {
        let [a, b] = self.fact.sides.map(|side| &values[side]);
        a.trouble.or(b.trouble).is_none().then(|| add_up(a.error, b.error))
    }

    fn limit(&self, error: f64, limits: &mut [DoubleInterval]) -> Option<()> {
        self.lines.iter().try_for_each(|&(id, [scale, shift])| {
            limits[id]
                .intersection(self.fact.differences(error) * scale + shift)
                .map(|limit| limits[id] = limit)
        })
    }

    /// A side that may be a nan, or have no value, can go either way.
    fn may_hold(&self, values: &[Value]) -> bool {
        self.error(values).is_none_or(|error| {
            let [a, b] = self.fact.sides.map(|side| values[side].computed);
            let difference = values[self.difference].ideal + DoubleInterval::around_zero(error);
            self.fact.may_hold(a, b) && self.fact.may_hold(difference, DoubleInterval::ZERO)
        })
    }
}
