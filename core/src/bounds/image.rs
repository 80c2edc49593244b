//! The image of a box under one operation.

use super::function::enclosure;
use super::{DoubleInterval, Graph, Id, Op};
use crate::exact::functions;

impl Op {
    /// `None` if the operation may have no value somewhere in the box.
    #[inline]
    pub(super) fn image(self, a: DoubleInterval, b: DoubleInterval) -> Option<DoubleInterval> {
        match self {
            Self::Same | Self::SmallWhole(_) => Some(a),
            Self::Add => Some(a + b),
            Self::Subtract => Some(a - b),
            Self::Multiply => Some(a * b),
            Self::Divide => (!b.has_zero()).then(|| a / b),
            Self::Negate => Some(-a),
            _ => self.rarer_image(a, b),
        }
    }

    fn rarer_image(self, a: DoubleInterval, b: DoubleInterval) -> Option<DoubleInterval> {
        let by_ends = |f: fn(f64, f64) -> f64| DoubleInterval {
            low: f(a.low, b.low),
            high: f(a.high, b.high),
        };
        Some(match self {
            Self::Abs => a.abs(),
            Self::Sign if !a.has_zero() => DoubleInterval::point(a.low.signum()),
            Self::Min => by_ends(f64::min),
            Self::Max => by_ends(f64::max),
            Self::Floor => by_ends(|end, _| end.floor()),
            Self::Modulo if b.low > 0.0 => {
                let all = DoubleInterval { low: 0.0, high: b.high };
                (a - b * Self::Floor.image(a / b, b)?).intersection(all)?
            }
            Self::Power(times @ 0..) => a.raised(times.unsigned_abs()),
            Self::Power(times) if !a.has_zero() => {
                (DoubleInterval::ONE / a).raised(times.unsigned_abs())
            }
            Self::RealPower if a.low > 0.0 || (a.low == 0.0 && b.low > 0.0) => {
                not_negative(by_corners(a.abs(), b, functions::pow)?)
            }
            Self::Hypot => not_negative(by_corners(a.abs(), b.abs(), functions::hypot)?),
            // Away from the cut, the extreme angles of a box lie at its corners.
            Self::Atan2 if b.low > 0.0 || !a.has_zero() => by_corners(a, b, functions::atan2)?,
            Self::Function(function) => function.image(a)?,
            _ => return None,
        })
    }
}

fn not_negative(interval: DoubleInterval) -> DoubleInterval {
    DoubleInterval { low: interval.low.max(0.0), ..interval }
}

fn by_corners(
    a: DoubleInterval,
    b: DoubleInterval,
    function: fn(f64, f64) -> f64,
) -> Option<DoubleInterval> {
    (a.is_finite() && b.is_finite()).then_some(())?;
    let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
    corners.into_iter().map(|(a, b)| enclosure(function(a + 0.0, b))).reduce(DoubleInterval::hull)
}

impl Graph {
    /// The image under a node's operation, which knows that `x*x` is a square.
    #[inline]
    pub(super) fn image(
        &self,
        id: Id,
        a: DoubleInterval,
        b: DoubleInterval,
    ) -> Option<DoubleInterval> {
        let node = &self[id];
        let is_square = node.op == Op::Multiply && node.operands[0] == node.operands[1];
        if is_square { Some(a.abs() * a.abs()) } else { node.op.image(a, b) }
    }
}
