//! Expressions in which equal parts are one node.

use rug::Rational;
use rug::ops::Pow;
use rustc_hash::FxHashMap;

use super::{DoubleInterval, Function};
use crate::exact::interval::Interval;
use crate::exact::ulps::Width;

/// Constants are worked out while the result has at most so many bits.
const MAX_FOLDED_BITS: u32 = 1 << 13;

/// A node's place in its graph. Its operands come before it.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputKind {
    Whole,
    Float(Width),
    Real,
}

/// An operation on real numbers. One with a single operand has it twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Input(usize, InputKind),
    /// The graph's rational of this number.
    Number(usize),
    Pi,
    /// The operand itself, which the node may then round.
    Same,
    /// The same, if the operand is an integer on which floats of this width do `//` and `%` exactly.
    SmallWhole(Width),
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    /// -1 or 1. It has no value at 0.
    Sign,
    Min,
    Max,
    Floor,
    Modulo,
    Power(i32),
    RealPower,
    Hypot,
    Atan2,
    Function(Function),
    /// It has no value anywhere, and stands for a derivative that may not exist.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    None,
    Nearest(Width),
    /// To a double within [`FUNCTION_ULPS`](super::FUNCTION_ULPS) of the result.
    Library,
    /// A constant is known to become the double with these bits.
    To(u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub operands: [Id; 2],
    pub rounding: Rounding,
    /// The same computation with no rounding anywhere. A node that has none is its own ideal.
    pub ideal: Id,
    /// Bit i is set if the value depends on input i.
    pub inputs: u64,
    /// Whether the value can only be an integer.
    pub is_whole: bool,
    /// For a constant with no rounding, bounds on its value. After [`Rounding::To`], on its error.
    pub(super) known: Option<DoubleInterval>,
}

#[derive(Clone, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: FxHashMap<(Op, [Id; 2], Rounding), Id>,
    numbers: Vec<Rational>,
    places: FxHashMap<Rational, usize>,
}

impl Op {
    pub(super) fn is_leaf(self) -> bool {
        matches!(self, Self::Input(..) | Self::Number(_) | Self::Pi | Self::Unknown)
    }
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Graph {
    pub const MAX_INPUTS: usize = 64;

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// An input, pi, or the unknown.
    pub fn leaf(&mut self, op: Op) -> Id {
        self.insert(op, [0; 2], Rounding::None, None)
    }

    pub fn number(&mut self, number: impl Into<Rational>) -> Id {
        let place = *self.places.entry(number.into()).or_insert_with_key(|number| {
            self.numbers.push(number.clone());
            self.numbers.len() - 1
        });
        self.leaf(Op::Number(place))
    }

    pub fn as_number(&self, id: Id) -> Option<&Rational> {
        if let Op::Number(place) = self[id].op { Some(&self.numbers[place]) } else { None }
    }

    /// The operation with no rounding of its own.
    pub fn apply(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.rounded(op, [a, b], Rounding::None)
    }

    pub fn rounded(&mut self, op: Op, operands: [Id; 2], rounding: Rounding) -> Id {
        let ideals = operands.map(|operand| self[operand].ideal);
        let ideal = self.simplified(op, ideals).unwrap_or_else(|| {
            let is_commutative =
                matches!(op, Op::Add | Op::Multiply | Op::Min | Op::Max | Op::Hypot);
            let [a, b] = ideals;
            self.insert(
                op,
                if is_commutative { [a.min(b), a.max(b)] } else { ideals },
                Rounding::None,
                None,
            )
        });
        let is_ideal =
            rounding == Rounding::None && operands == ideals && !matches!(op, Op::SmallWhole(_));
        if is_ideal { ideal } else { self.insert(op, operands, rounding, Some(ideal)) }
    }

    /// The finite double `value`, which stands for the constant `ideal`.
    pub fn literal(&mut self, value: f64, ideal: Id) -> Id {
        self.rounded(Op::Same, [ideal; 2], Rounding::To(value.to_bits()))
    }

    fn simplified(&mut self, op: Op, [a, b]: [Id; 2]) -> Option<Id> {
        let numbers = [a, b].map(|operand| self.as_number(operand));
        let [is_a, is_b] =
            numbers.map(|number| move |whole: i32| number.is_some_and(|own| *own == whole));
        match op {
            Op::Same | Op::SmallWhole(_) | Op::Power(1) => Some(a),
            Op::Add | Op::Subtract if is_b(0) => Some(a),
            Op::Multiply | Op::Divide if is_b(1) || (is_a(0) && op == Op::Multiply) => Some(a),
            Op::Add if is_a(0) => Some(b),
            Op::Multiply if is_a(1) || is_b(0) => Some(b),
            Op::Subtract if a == b => Some(self.number(0)),
            Op::Power(0) => Some(self.number(1)),
            _ => folded(op, numbers[0]?, numbers[1]?).map(|number| self.number(number)),
        }
    }

    fn insert(&mut self, op: Op, operands: [Id; 2], rounding: Rounding, ideal: Option<Id>) -> Id {
        let id = *self.ids.entry((op, operands, rounding)).or_insert(self.nodes.len());
        if id < self.nodes.len() {
            return id;
        }
        let inputs = match op {
            Op::Input(nth, _) => 1 << nth,
            _ if op.is_leaf() => 0,
            _ => self[operands[0]].inputs | self[operands[1]].inputs,
        };
        let is_whole = match op {
            Op::Input(_, kind) => kind == InputKind::Whole,
            Op::Number(place) => self.numbers[place].is_integer(),
            Op::Floor => true,
            Op::Add
            | Op::Subtract
            | Op::Multiply
            | Op::Negate
            | Op::Abs
            | Op::Min
            | Op::Max
            | Op::Modulo
            | Op::Power(0..) => {
                ideal.is_none() && operands.iter().all(|&operand| self[operand].is_whole)
            }
            _ => false,
        };
        self.nodes.push(Node {
            op,
            operands,
            rounding,
            ideal: ideal.unwrap_or(id),
            inputs,
            is_whole,
            known: None,
        });
        self.nodes[id].known = match (rounding, ideal) {
            (Rounding::To(bits), Some(ideal)) => {
                let value =
                    Interval::new(super::precise::BITS, f64::from_bits(bits), f64::from_bits(bits));
                self.precisely(ideal, &[]).map(|ideal| value.minus(&ideal).in_doubles())
            }
            (_, None) if inputs == 0 => self.precisely(id, &[]).map(|value| value.in_doubles()),
            _ => None,
        };
        id
    }

    /// These nodes with all that their values and their ideals depend on, in order.
    pub(super) fn needed(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut is_needed = vec![false; self.size()];
        roots.into_iter().for_each(|root| is_needed[root] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[id] && !node.op.is_leaf() {
                node.operands
                    .into_iter()
                    .chain([node.ideal])
                    .for_each(|part| is_needed[part] = true);
            }
        }
        (0..self.size()).filter(|&id| is_needed[id]).collect()
    }

    /// The operations in this node whose values or images come from the library.
    pub fn library_calls(&self, id: Id) -> impl Iterator<Item = Op> {
        let is_own = |node: &Node| match node.op {
            Op::Function(function) => function != Function::Sqrt,
            op => {
                matches!(op, Op::RealPower | Op::Atan2 | Op::Hypot)
                    || node.rounding == Rounding::Library
            }
        };
        self.needed([id]).into_iter().map(|id| self[id]).filter(is_own).map(|node| node.op)
    }
}

fn folded(op: Op, a: &Rational, b: &Rational) -> Option<Rational> {
    let bits =
        |number: &Rational| number.numer().significant_bits() + number.denom().significant_bits();
    let copies = if let Op::Power(times) = op { times.unsigned_abs() } else { 1 };
    (bits(a).max(bits(b)).saturating_mul(copies) <= MAX_FOLDED_BITS).then_some(())?;
    Some(match op {
        Op::Add => (a + b).into(),
        Op::Subtract => (a - b).into(),
        Op::Multiply => (a * b).into(),
        Op::Divide if *b != 0 => (a / b).into(),
        Op::Negate => -a.clone(),
        Op::Abs => a.clone().abs(),
        Op::Min => a.min(b).clone(),
        Op::Max => a.max(b).clone(),
        Op::Floor => a.clone().floor(),
        Op::Power(times) if times > 0 || *a != 0 => a.pow(times).into(),
        _ => return None,
    })
}
