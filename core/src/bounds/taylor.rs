//! Bounds on a node that is the small difference of large parts, which plain intervals cannot give.
//!
//! By Taylor's theorem it is its series about the centre of the box, up to any order, with the
//! derivatives of that order taken somewhere in the box.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::calculus::{Calculus, partials};
use super::{DoubleInterval, Graph, Id, Op};

/// No further order is added to a series that has this many nodes.
const MAX_NODES: usize = 600;
const MAX_ORDER: usize = 9;

pub(super) struct Series {
    graph: Graph,
    /// The derivatives of each order from 0, with the inputs that they are by, in rising order.
    orders: Vec<Vec<(Id, Vec<usize>)>>,
    steps: Vec<Id>,
}

struct Derivatives {
    graph: RefCell<Graph>,
    known: FxHashMap<(Id, usize), Id>,
}

impl Calculus for RefCell<Graph> {
    type Number = Id;

    fn whole(&self, whole: i32) -> Id {
        self.borrow_mut().number(whole)
    }

    fn apply(&self, op: Op, a: Id, b: Id) -> Id {
        if op.is_leaf() { self.borrow_mut().leaf(op) } else { self.borrow_mut().apply(op, a, b) }
    }
}

impl Derivatives {
    fn of(&mut self, id: Id, input: usize) -> Id {
        let node = self.graph.borrow()[id];
        if node.inputs >> input & 1 == 0 || node.op.is_leaf() {
            return self.graph.whole((node.inputs >> input & 1) as i32);
        } else if let Some(&known) = self.known.get(&(id, input)) {
            return known;
        }
        let (first, second) = partials(&self.graph, node.op, node.operands, id);
        let mut sum = self.graph.whole(0);
        for (partial, operand) in [first].into_iter().chain(second).zip(node.operands) {
            let inner = self.of(operand, input);
            sum = self.graph.apply(Op::Add, sum, self.graph.apply(Op::Multiply, partial, inner));
        }
        self.known.insert((id, input), sum);
        sum
    }
}

impl Series {
    pub fn of(graph: &Graph, id: Id) -> Self {
        let inputs: Vec<_> =
            (0..Graph::MAX_INPUTS).filter(|nth| graph[id].inputs >> nth & 1 == 1).collect();
        let mut derivatives =
            Derivatives { graph: graph.clone().into(), known: FxHashMap::default() };
        let (mut orders, mut steps) = (vec![vec![(id, Vec::new())]], graph.needed([id]));
        while orders.len() <= MAX_ORDER
            && steps.len() + orders[orders.len() - 1].len() * inputs.len() < MAX_NODES
        {
            let mut next = Vec::new();
            for (lower, by) in &orders[orders.len() - 1] {
                for &input in
                    inputs.iter().filter(|&input| by.last().is_none_or(|last| input >= last))
                {
                    next.push((derivatives.of(*lower, input), [&by[..], &[input]].concat()));
                }
            }
            orders.push(next);
            steps = derivatives.graph.borrow().needed(orders.iter().flatten().map(|(id, _)| *id));
        }
        Self { graph: derivatives.graph.into_inner(), orders, steps }
    }

    /// The operations that one box takes.
    pub fn cost(&self) -> usize {
        2 * self.steps.len()
    }

    /// A node has no bounds if it or a part of it may have no value or be infinite.
    fn values(&self, inputs: &[DoubleInterval]) -> Vec<Option<DoubleInterval>> {
        let mut values = vec![None; self.graph.size()];
        for &id in &self.steps {
            let node = &self.graph[id];
            let [a, b] = node.operands.map(|operand| values[operand]);
            let value = match node.op {
                Op::Input(nth, _) => Some(inputs[nth]),
                _ => node.known.or_else(|| self.graph.image(id, a?, b?)),
            };
            values[id] = value.filter(|value| value.is_finite());
        }
        values
    }

    pub fn enclose(&self, inputs: &[DoubleInterval]) -> DoubleInterval {
        let centre: Vec<_> = inputs.iter().map(|input| input.low.midpoint(input.high)).collect();
        let points: Vec<_> = centre.iter().copied().map(DoubleInterval::point).collect();
        let (over_box, at_centre) = (self.values(inputs), self.values(&points));
        let term = |value: Option<DoubleInterval>, by: &[usize]| {
            by.chunk_by(PartialEq::eq).try_fold(value?, |term, same| {
                let step = (inputs[same[0]] - points[same[0]]).raised(same.len() as u32);
                Some(
                    term * step / DoubleInterval::point((1..=same.len()).product::<usize>() as f64),
                )
            })
        };
        let sum = |order: &[(Id, Vec<usize>)], values: &[Option<DoubleInterval>]| {
            order
                .iter()
                .try_fold(DoubleInterval::ZERO, |sum, (id, by)| Some(sum + term(values[*id], by)?))
        };
        let root = self.orders[0][0].0;
        let Some(mut best) = over_box[root] else { return DoubleInterval::ENTIRE };
        let mut series =
            self.graph.precisely(root, &centre).map(|value| value.in_doubles()).or(at_centre[root]);
        // An order counts only if all those below it exist throughout the box.
        for order in &self.orders[1..] {
            let Some((lower, remainder)) = series.zip(sum(order, &over_box)) else { break };
            best = best.intersection(lower + remainder).unwrap_or(DoubleInterval::ENTIRE);
            series = sum(order, &at_centre).map(|terms| lower + terms);
        }
        best
    }
}
