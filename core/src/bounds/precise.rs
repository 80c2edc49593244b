//! The value of a node at one point, to more digits than doubles have.

use std::cmp::Ordering;

use rug::Rational;
use rustc_hash::FxHashMap;

use super::{Function, Graph, Id, Op, Rounding};
use crate::exact::interval::Interval;
use crate::exact::rounding::nearest_float;

pub(super) const BITS: u32 = 128;

impl Graph {
    /// Encloses a node that has no rounding. `None` if it may have no value.
    pub(super) fn precisely(&self, id: Id, inputs: &[f64]) -> Option<Interval> {
        self.enclosed(id, inputs, &mut FxHashMap::default())
    }

    fn enclosed(
        &self,
        id: Id,
        inputs: &[f64],
        memo: &mut FxHashMap<Id, Interval>,
    ) -> Option<Interval> {
        let node = &self[id];
        let value = match node.op {
            Op::Input(nth, _) => return Some(Interval::new(BITS, inputs[nth], inputs[nth])),
            Op::Number(_) => {
                return self.as_number(id).map(|number| Interval::new(BITS, number, number));
            }
            Op::Pi => return Some(Interval::pi(BITS)),
            Op::Unknown => return None,
            _ if let Some(known) = memo.get(&id) => return Some(known.clone()),
            op => {
                let a = self.enclosed(node.operands[0], inputs, memo)?;
                applied(op, &a, &self.enclosed(node.operands[1], inputs, memo)?)?
            }
        };
        memo.insert(id, value.clone());
        Some(value)
    }

    /// Whether the node only rounds, negates or takes the size of one input. On each side of 0 it
    /// then only rises or only falls.
    pub fn follows_input(&self, id: Id) -> bool {
        let node = &self[id];
        match node.op {
            Op::Input(..) => true,
            Op::Same | Op::Negate | Op::Abs => self.follows_input(node.operands[0]),
            _ => false,
        }
    }

    /// How a node that [follows its input](Self::follows_input) compares with a constant, unless
    /// that is too close to tell.
    pub fn compare_at(&self, id: Id, input: &Rational, constant: Id) -> Option<Ordering> {
        let value = self.followed(id, input)?;
        if let Rounding::To(bits) = self[constant].rounding {
            return value.partial_cmp(&f64::from_bits(bits));
        } else if let Some(number) = self.as_number(constant) {
            return Some(value.cmp(number));
        }
        let Interval { low, high } =
            self.precisely(constant, &[]).filter(|_| self[constant].ideal == constant)?;
        value
            .partial_cmp(&low)
            .filter(|order| order.is_ne() && value.partial_cmp(&high) == Some(*order))
    }

    fn followed(&self, id: Id, input: &Rational) -> Option<Rational> {
        let node = &self[id];
        let value = match node.op {
            Op::Input(..) => input.clone(),
            Op::Negate => -self.followed(node.operands[0], input)?,
            Op::Abs => self.followed(node.operands[0], input)?.abs(),
            _ => self.followed(node.operands[0], input)?,
        };
        let Rounding::Nearest(width) = node.rounding else { return Some(value) };
        Rational::from_f64(nearest_float(width, &value))
    }
}

fn applied(op: Op, a: &Interval, b: &Interval) -> Option<Interval> {
    let whole = |whole: i32| Interval::new(BITS, whole, whole);
    let call = |function, x: &Interval| applied(Op::Function(function), x, x);
    let value = match op {
        Op::Add => a.plus(b),
        Op::Subtract => a.minus(b),
        Op::Multiply => a.times(b),
        Op::Divide if b.low > 0 || b.high < 0 => a.over(b),
        Op::Negate => whole(0).minus(a),
        Op::Abs => a.abs(),
        Op::Min => Interval { low: a.low.clone().min(&b.low), high: a.high.clone().min(&b.high) },
        Op::Max => Interval { low: a.low.clone().max(&b.low), high: a.high.clone().max(&b.high) },
        Op::Floor => Interval { low: a.low.clone().floor(), high: a.high.clone().floor() },
        Op::Power(0) => whole(1),
        Op::Power(times @ 1..) => {
            let half = applied(Op::Power(times / 2), a, a)?;
            half.times(&half).times(&if times % 2 == 1 { a.clone() } else { whole(1) })
        }
        Op::Power(times) => applied(Op::Divide, &whole(1), &applied(Op::Power(-times), a, a)?)?,
        Op::RealPower => call(Function::Exp, &call(Function::Log, a)?.times(b))?,
        Op::Hypot => call(Function::Sqrt, &a.times(a).plus(&b.times(b)))?,
        Op::Atan2 if b.low > 0 => call(Function::Atan, &a.over(b))?,
        Op::Function(wave @ (Function::Sin | Function::Cos)) => a.wave(wave.elementary().rounded),
        Op::Function(Function::Tan) => {
            applied(Op::Divide, &call(Function::Sin, a)?, &call(Function::Cos, a)?)?
        }
        Op::Function(Function::Cosh) => a.abs().monotonic(Function::Cosh.elementary().rounded),
        Op::Function(function) => a.monotonic(function.elementary().rounded),
        _ => return None,
    };
    value.is_finite().then_some(value)
}
