//! The error of one node: what it takes over from its operands, and what its own rounding adds.
//!
//! The computed value less the ideal one is the sum of each operand's error times a slope, and an
//! error of the node's own. That is an identity with the slopes somewhere in their intervals, so no
//! terms of higher order are left out.

use super::calculus::{Intervals, partials};
use super::relative::Relative;
use super::{
    DoubleInterval, Function, Graph, Id, InputKind, Op, Rounding, Trouble, add_up, mul_up,
};
use crate::exact::ulps::Width;

/// The error that is assumed of a function of the library. The crate `pxfm` documents half an ulp.
pub const FUNCTION_ULPS: f64 = 0.51;

/// What is known of one node over a box.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub ideal: DoubleInterval,
    pub computed: DoubleInterval,
    /// A bound on the distance between those two.
    pub error: f64,
    pub relative: Relative,
    /// A power of 2 of which the computed value is a multiple, or else 0.
    pub quantum: f64,
    /// A format that holds the computed value.
    pub width: Option<Width>,
    pub slopes: [DoubleInterval; 2],
    /// A bound on the error that does not come through the slopes.
    pub own: f64,
    /// Whether the node is the ideal value rounded to the nearest float of its width.
    pub is_nearest: bool,
    /// If set, nothing is known of the computed value.
    pub trouble: Option<Trouble>,
}

/// The distance from a float of this size, or from the next below it, to the next above.
#[inline]
pub fn spacing(width: Width, size: f64) -> f64 {
    let power = f64::from_bits(size.to_bits() & f64::INFINITY.to_bits());
    let epsilon = if width == Width::Single { f32::EPSILON.into() } else { f64::EPSILON };
    if power >= width.least_normal() { power * epsilon } else { width.at(1) }
}

/// The largest distance to the nearest float from a number of at most this size.
#[inline]
fn half_spacing(width: Width, size: f64) -> f64 {
    let spacing = spacing(width, f64::from_bits(size.abs().to_bits().saturating_sub(1)));
    if spacing > f64::from_bits(1) { spacing / 2.0 } else { spacing }
}

/// The largest power of 2 of which a double is a multiple. That of 0 is only large.
fn quantum_of(x: f64) -> f64 {
    let zeros = x.to_bits().trailing_zeros().min(f64::MANTISSA_DIGITS - 1);
    if x == 0.0 { 2f64.powi(400) } else { spacing(Width::Double, x) * (1u64 << zeros) as f64 }
}

impl Value {
    /// That of a node with no rounding in it.
    #[inline]
    pub fn exact(graph: &Graph, id: Id, ideal: DoubleInterval, trouble: Option<Trouble>) -> Self {
        let node = &graph[id];
        let (quantum, width) = match node.op {
            Op::Input(_, InputKind::Float(width)) => {
                (spacing(width, ideal.mignitude()), Some(width))
            }
            Op::Negate | Op::Abs
                if let Op::Input(_, InputKind::Float(width)) = graph[node.operands[0]].op =>
            {
                (spacing(width, ideal.mignitude()), Some(width))
            }
            _ => (f64::from(node.is_whole), None),
        };
        let (slopes, relative) = ([DoubleInterval::ZERO; 2], Relative::EXACT);
        Self {
            ideal,
            computed: ideal,
            error: 0.0,
            relative,
            quantum,
            width,
            slopes,
            own: 0.0,
            is_nearest: false,
            trouble,
        }
    }

    /// That of a constant that is the double `x`, with this error.
    pub fn literal(x: f64, ideal: &Self, error: DoubleInterval) -> Self {
        let width = Some(if Width::Single.round(x) == x { Width::Single } else { Width::Double });
        let (computed, error) = (DoubleInterval::point(x), error.magnitude());
        let relative = Relative::of_error(error, ideal.ideal);
        Self { computed, error, relative, quantum: quantum_of(x), width, own: error, ..*ideal }
    }

    /// That of an operation on these operands. `wants_relative` says whether to work out that part.
    #[inline]
    pub fn of(
        graph: &Graph,
        id: Id,
        operands @ [a, b]: [&Self; 2],
        ideal: &Self,
        wants_relative: bool,
    ) -> Result<Self, Trouble> {
        let (op, rounding) = (graph[id].op, graph[id].rounding);
        a.trouble.or(b.trouble).or(ideal.trouble).map_or(Ok(()), Err)?;
        let computed = graph.image(id, a.computed, b.computed).ok_or(Trouble::Outside(op))?;
        let mut value = Self { computed, ..Self::exact(graph, id, ideal.ideal, None) };
        value.follow_quantum(op, a, b)?;
        if a.error > 0.0 || b.error > 0.0 {
            value.inherit(op, a, b);
            if wants_relative {
                value.relative = Relative::inherited(op, operands, &value);
            }
        }
        let (width, own) = match rounding {
            Rounding::Nearest(width) => (width, value.rounding_error(op, width, a, b)),
            Rounding::Library => {
                let half = half_spacing(Width::Double, computed.magnitude());
                (Width::Double, mul_up(2.0 * FUNCTION_ULPS, half))
            }
            _ => return Ok(value),
        };
        if wants_relative && own > 0.0 {
            value.relative = value.relative.rounded(width, rounding, own, &value);
        }
        value.is_nearest = value.error == 0.0 && rounding != Rounding::Library;
        (value.own, value.error) = (add_up(value.own, own), add_up(value.error, own));
        value.computed =
            DoubleInterval { low: width.round(computed.low), high: width.round(computed.high) };
        value.quantum = value.quantum.max(spacing(width, value.computed.mignitude()));
        value.width = Some(width);
        if value.computed.is_finite() { Ok(value) } else { Err(Trouble::Overflow) }
    }

    #[inline]
    fn follow_quantum(&mut self, op: Op, a: &Self, b: &Self) -> Result<(), Trouble> {
        (self.quantum, self.width) = match op {
            Op::Add | Op::Subtract => (a.quantum.min(b.quantum), None),
            Op::Multiply => (a.quantum * b.quantum, None),
            Op::Divide if b.is_power_of_two() => (a.quantum / b.quantum, None),
            Op::SmallWhole(width)
                if a.quantum < 1.0
                    || a.computed.magnitude() > (1u64 << width.fraction_bits()) as f64 =>
            {
                return Err(Trouble::Remainder);
            }
            Op::Same | Op::SmallWhole(_) | Op::Negate | Op::Abs => (a.quantum, a.width),
            Op::Min | Op::Max => {
                (a.quantum.min(b.quantum), a.width.zip(b.width).map(|(a, b)| a.max(b)))
            }
            Op::Floor => (1.0, a.width),
            Op::Modulo => (a.quantum.min(b.quantum), None),
            _ => (0.0, None),
        };
        // A quantum that has overflowed belongs to a value of 0, or to one that overflows too.
        self.quantum = self.quantum.min(2f64.powi(1000));
        Ok(())
    }

    #[inline]
    fn is_power_of_two(&self) -> bool {
        self.computed.low == self.computed.high
            && self.computed.low.abs() == self.quantum
            && self.quantum > 0.0
    }

    #[inline]
    fn inherit(&mut self, op: Op, a: &Self, b: &Self) {
        let (zero, one) = (DoubleInterval::ZERO, DoubleInterval::ONE);
        self.slopes = match op {
            Op::Same => [one, zero],
            Op::Negate => [-one, zero],
            Op::Add => [one, one],
            Op::Subtract => [one, -one],
            Op::Multiply => [b.computed, a.ideal],
            Op::Divide => [one / b.computed, -self.ideal / b.computed],
            _ => return self.inherit_rarer(op, a, b),
        };
        self.error = self.through_slopes(a, b);
        if self.error == f64::INFINITY {
            self.slopes = [zero; 2];
            self.own = (self.computed - self.ideal).magnitude();
            self.error = self.own;
        }
    }

    #[inline]
    fn through_slopes(&self, a: &Self, b: &Self) -> f64 {
        add_up(
            mul_up(self.slopes[0].magnitude(), a.error),
            mul_up(self.slopes[1].magnitude(), b.error),
        )
    }

    /// The slope of a secant is a derivative somewhere between the ideal operands and the computed ones.
    fn inherit_rarer(&mut self, op: Op, a: &Self, b: &Self) {
        let (zero, unit) = (DoubleInterval::ZERO, DoubleInterval { low: 0.0, high: 1.0 });
        let [x, y] = [a, b].map(|operand| operand.ideal.hull(operand.computed));
        let (first, second) = partials(&Intervals, op, [Some(x), Some(y)], op.image(x, y));
        let any = match op {
            Op::Abs | Op::Hypot => DoubleInterval::around_zero(1.0),
            Op::Min | Op::Max => unit,
            _ => DoubleInterval::ENTIRE,
        };
        // An operation that may have a pole or a cut between the two has no such derivative.
        let is_whole = op.image(x, y).is_some();
        self.slopes = [first, second.unwrap_or(Some(zero))]
            .map(|slope| slope.filter(|_| is_whole).unwrap_or(any));
        self.error = self.through_slopes(a, b);
        let direct = match op {
            Op::Function(Function::Sqrt) => DoubleInterval::point(a.error).root().high,
            Op::Floor => add_up(a.error, 1.0),
            Op::Min | Op::Max => a.error.max(b.error),
            _ => f64::INFINITY,
        };
        let direct = direct.min((self.computed - self.ideal).magnitude());
        if direct < self.error || self.error == f64::INFINITY {
            (self.slopes, self.own, self.error) = ([zero; 2], direct, direct);
        }
    }

    /// A bound on what rounding the computed value to the nearest float adds.
    #[inline]
    fn rounding_error(&self, op: Op, width: Width, a: &Self, b: &Self) -> f64 {
        let size = self.computed.magnitude();
        let fits = |value: &Self| value.width.is_some_and(|own| own <= width);
        let has_room = self.quantum >= width.at(1)
            && size <= self.quantum * (2u64 << width.fraction_bits()) as f64;
        if has_room || size == 0.0 || fits(self) {
            return 0.0;
        }
        let scales = |value: &Self, factor: &Self| fits(value) && factor.is_power_of_two();
        let half = half_spacing(width, size);
        match op {
            // Each operand is a float, so the nearest one to their sum is no further off than they are.
            Op::Add | Op::Subtract if fits(a) && fits(b) => {
                half.min(a.computed.magnitude()).min(b.computed.magnitude())
            }
            Op::Multiply | Op::Divide if scales(a, b) || (op == Op::Multiply && scales(b, a)) => {
                let is_normal = self.computed.mignitude() >= width.least_normal();
                if is_normal || self.quantum >= width.at(1) {
                    0.0
                } else {
                    half_spacing(width, 0.0)
                }
            }
            _ => half,
        }
    }
}
