//! The derivative of each operation, written once for intervals and for nodes of a graph.

use super::{DoubleInterval, Function, Op};

/// Arithmetic on numbers of some kind.
pub(super) trait Calculus {
    type Number: Copy;

    fn whole(&self, whole: i32) -> Self::Number;

    /// A leaf ignores its operands.
    fn apply(&self, op: Op, a: Self::Number, b: Self::Number) -> Self::Number;
}

/// Intervals, with `None` where a derivative may not exist.
pub(super) struct Intervals;

impl Calculus for Intervals {
    type Number = Option<DoubleInterval>;

    fn whole(&self, whole: i32) -> Self::Number {
        Some(DoubleInterval::point(whole.into()))
    }

    #[inline]
    fn apply(&self, op: Op, a: Self::Number, b: Self::Number) -> Self::Number {
        let pi = std::f64::consts::PI;
        if op == Op::Pi { DoubleInterval::widened(pi, pi) } else { op.image(a?, b?) }
    }
}

/// The derivatives of an operation by each operand, given those and its value. The second is `None`
/// if there is one operand.
pub(super) fn partials<C: Calculus>(
    calculus: &C,
    op: Op,
    [a, b]: [C::Number; 2],
    value: C::Number,
) -> (C::Number, Option<C::Number>) {
    use Function::*;
    let whole = |whole| calculus.whole(whole);
    let [add, subtract, multiply, divide] = [Op::Add, Op::Subtract, Op::Multiply, Op::Divide]
        .map(|op| move |a, b| calculus.apply(op, a, b));
    let unary = |op, a| calculus.apply(op, a, a);
    let call = |function, a| unary(Op::Function(function), a);
    let (negate, square, inverse) =
        (|a| unary(Op::Negate, a), |a| unary(Op::Power(2), a), |a| unary(Op::Power(-1), a));
    let one = whole(1);
    let only = match op {
        Op::Add => return (one, Some(one)),
        Op::Subtract => return (one, Some(whole(-1))),
        Op::Multiply => return (b, Some(a)),
        Op::Divide => return (inverse(b), Some(negate(divide(value, b)))),
        Op::Min | Op::Max => {
            let sign = unary(Op::Sign, if op == Op::Max { subtract(a, b) } else { subtract(b, a) });
            return (divide(add(one, sign), whole(2)), Some(divide(subtract(one, sign), whole(2))));
        }
        Op::RealPower => {
            return (multiply(b, divide(value, a)), Some(multiply(value, call(Log, a))));
        }
        Op::Hypot => return (divide(a, value), Some(divide(b, value))),
        Op::Atan2 => {
            let size = add(square(a), square(b));
            return (divide(b, size), Some(negate(divide(a, size))));
        }
        Op::Modulo => return (unary(Op::Unknown, a), Some(unary(Op::Unknown, a))),
        Op::Same | Op::SmallWhole(_) => one,
        Op::Negate => whole(-1),
        Op::Abs => unary(Op::Sign, a),
        Op::Sign => whole(0),
        Op::Power(0) => whole(0),
        Op::Power(times) => multiply(whole(times), unary(Op::Power(times - 1), a)),
        Op::Function(function) => match function {
            Sqrt => divide(inverse(value), whole(2)),
            Cbrt => divide(unary(Op::Power(-2), value), whole(3)),
            Exp => value,
            Expm1 => call(Exp, a),
            Log => inverse(a),
            Log1p => inverse(add(one, a)),
            Log2 => divide(inverse(a), call(Log, whole(2))),
            Log10 => divide(inverse(a), call(Log, whole(10))),
            Sin => call(Cos, a),
            Cos => negate(call(Sin, a)),
            Tan => add(one, square(value)),
            Asin => inverse(call(Sqrt, subtract(one, square(a)))),
            Acos => negate(inverse(call(Sqrt, subtract(one, square(a))))),
            Atan => inverse(add(one, square(a))),
            Sinh => call(Cosh, a),
            Cosh => call(Sinh, a),
            Tanh => unary(Op::Power(-2), call(Cosh, a)),
            Asinh => inverse(calculus.apply(Op::Hypot, one, a)),
            Acosh => inverse(multiply(call(Sqrt, subtract(a, one)), call(Sqrt, add(a, one)))),
            Atanh => inverse(subtract(one, square(a))),
            Erf | Erfc => divide(
                multiply(whole(if function == Erf { 2 } else { -2 }), call(Exp, negate(square(a)))),
                call(Sqrt, unary(Op::Pi, a)),
            ),
        },
        Op::Floor | Op::Input(..) | Op::Number(_) | Op::Pi | Op::Unknown => unary(Op::Unknown, a),
    };
    (only, None)
}
