//! Errors as a part of the value. Such a bound needs no narrow box, whatever the sizes of the inputs.

use super::calculus::{Intervals, partials};
use super::rounding::{FUNCTION_ULPS, Value};
use super::{DoubleInterval, Function, Op, Rounding, add_up, div_up, mul_up};
use crate::exact::ulps::Width;

/// The rest of an error is kept in units of 1 over this. That of an underflow is half of the least
/// double, and would otherwise grow by a whole one with each step that rounds it upward.
const SCALE: f64 = (1u128 << 127) as f64;

/// The error is at most `part` times the size of the ideal value, and `rest` more.
#[derive(Clone, Copy)]
pub(super) struct Relative {
    part: f64,
    rest: f64,
}

/// `a / (1 - b)`, which is infinite from b = 1 on.
fn over_one_less(a: f64, b: f64) -> f64 {
    if b < 1.0 { div_up(a, -add_up(b, -1.0)) } else { f64::INFINITY }
}

/// `a / size`, which is infinite at size 0 unless a is 0.
fn per(a: f64, size: f64) -> f64 {
    div_up(a, size + 0.0)
}

impl Relative {
    pub const EXACT: Self = Self { part: 0.0, rest: 0.0 };

    pub fn of_error(error: f64, ideal: DoubleInterval) -> Self {
        match per(error, ideal.mignitude()) {
            part @ ..1.0 => Self { part, rest: 0.0 },
            _ => Self { part: 0.0, rest: mul_up(error, SCALE) },
        }
    }

    /// The error as a part of a size that is at least this, and at least that of the ideal value.
    pub fn part_of(self, size: f64) -> f64 {
        let scaled =
            Some(size.abs() * SCALE).filter(|scaled| scaled.is_finite()).unwrap_or(f64::MAX);
        add_up(self.part, per(self.rest, scaled))
    }

    /// The error where the ideal value has at most this size.
    pub fn at_most(self, size: f64) -> f64 {
        add_up(mul_up(self.part, size), div_up(self.rest, SCALE))
    }

    /// All that the computed value may be.
    pub fn around(self, ideal: DoubleInterval) -> DoubleInterval {
        ideal * (DoubleInterval::ONE + DoubleInterval::around_zero(self.part))
            + DoubleInterval::around_zero(div_up(self.rest, SCALE))
    }

    /// The error of an operation before it rounds. `value` has its slopes and its absolute error.
    pub fn inherited(op: Op, [a, b]: [&Value; 2], value: &Value) -> Self {
        let (first, second) = (a.relative, b.relative);
        let (most, both) = (first.part.max(second.part), add_up(first.rest, second.rest));
        let [x, y] = [a.ideal, if op == Op::Subtract { -b.ideal } else { b.ideal }];
        let have_one_sign = (x.low >= 0.0 && y.low >= 0.0) || (x.high <= 0.0 && y.high <= 0.0);
        let (part, rest) = match op {
            Op::Same | Op::SmallWhole(_) | Op::Negate | Op::Abs => (first.part, first.rest),
            Op::Add | Op::Subtract | Op::Min | Op::Max if have_one_sign && most < 1.0 => {
                (most, both)
            }
            Op::Hypot => (most, both),
            Op::Multiply => {
                let size = mul_up(x.magnitude(), add_up(1.0, first.part));
                let rest =
                    add_up(mul_up(first.rest, b.computed.magnitude()), mul_up(second.rest, size));
                (add_up(add_up(first.part, second.part), mul_up(first.part, second.part)), rest)
            }
            Op::Divide => {
                let below = second.part_of(y.mignitude());
                (
                    over_one_less(add_up(first.part, below), below),
                    per(first.rest, b.computed.mignitude()),
                )
            }
            // Both (1 + r)^k and (1 - r)^-k are at most 1 + kr / (1 - kr).
            Op::Power(times) => {
                let all = mul_up(times.unsigned_abs().into(), first.part_of(x.mignitude()));
                (over_one_less(all, all), 0.0)
            }
            Op::Function(Function::Sqrt) => {
                let root = DoubleInterval::point(mul_up(first.rest, SCALE)).root().high;
                let rest = root.min(per(first.rest, a.computed.root().low));
                (over_one_less(div_up(first.part, 2.0), first.part), rest)
            }
            Op::Function(function) if value.own == 0.0 => {
                let slope = value.slopes[0].magnitude();
                (
                    mul_up(mul_up(slope, first.part), argument_per_value(function, x, value.ideal)),
                    mul_up(slope, first.rest),
                )
            }
            _ => (f64::INFINITY, 0.0),
        };
        let (own, plain) = (Self { part, rest }, Self::of_error(value.error, value.ideal));
        let size = value.ideal.mignitude();
        let is_better =
            part < 1.0 && rest.is_finite() && (plain.rest > 0.0 || own.part_of(size) <= plain.part);
        if is_better { own } else { plain }
    }

    /// The error after a rounding that adds at most `own`. `value` is what is being rounded.
    pub fn rounded(self, width: Width, rounding: Rounding, own: f64, value: &Value) -> Self {
        let ulps = if rounding == Rounding::Library { FUNCTION_ULPS } else { 0.5 };
        let unit = ulps / (1u64 << width.fraction_bits()) as f64;
        let is_sound =
            value.computed.mignitude() >= width.least_normal() || value.quantum >= width.at(1);
        let underflow = if is_sound { 0.0 } else { width.at(1) * SCALE * ulps };
        let by_size = per(own, value.ideal.mignitude());
        if by_size <= unit {
            return Self { part: add_up(self.part, by_size), ..self };
        }
        Self {
            part: add_up(self.part, mul_up(unit, add_up(1.0, self.part))),
            rest: add_up(add_up(self.rest, mul_up(self.rest, unit)), underflow),
        }
    }
}

/// A bound on the size of x over that of f(x). Where f(0) is 0, that is 1 over a slope.
fn argument_per_value(function: Function, x: DoubleInterval, image: DoubleInterval) -> f64 {
    let (op, from_zero) = (Op::Function(function), x.hull(DoubleInterval::ZERO));
    let by_slope = function
        .is_zero_at_zero()
        .then(|| function.image(from_zero))
        .flatten()
        .and_then(|image| partials(&Intervals, op, [Some(from_zero); 2], Some(image)).0);
    per(x.magnitude(), image.mignitude())
        .min(by_slope.map_or(f64::INFINITY, |slope| per(1.0, slope.mignitude())))
}
