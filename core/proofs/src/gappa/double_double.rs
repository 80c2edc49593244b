//! The four operations of `DoubleDouble`. Each script also has the goals that the result is
//! normalized, and that the operands of each `fast_two_sum` are in order.

use anyhow::Result;

use super::expression::Expression;
use super::traced::{Traced, assume, bound_ratio, bounded, scale};
use super::{prove_error, script};
use crate::bounds::{NORMALIZED, PRODUCT_ERROR, QUOTIENT_ERROR, SUM_ERROR, U2};
use crate::ruin::fast::double_double::DoubleDouble;
use crate::theorem;

type Number = DoubleDouble<Traced>;

pub fn prove() -> Result<()> {
    let one = || Expression::constant(1.0);
    let within = |name, error: f64| format!("a double-double {name} is within {}u²", error / U2);
    let proviso = ", unless it is below a third of an operand";
    theorem(&(within("sum", SUM_ERROR) + proviso), || {
        let (a, b) = terms(1.0);
        prove_result(a + b, value(a) + value(b), one(), SUM_ERROR)
    })?;
    theorem(&(within("difference", SUM_ERROR) + proviso), || {
        let (a, b) = terms(-1.0);
        prove_result(a - b, value(a) - value(b), one(), SUM_ERROR)
    })?;
    theorem(&within("product", PRODUCT_ERROR), || {
        let (a, b) = (positive("A"), positive("B"));
        prove_result(a * b, value(a) * value(b), one(), PRODUCT_ERROR)
    })?;
    theorem(&within("quotient", QUOTIENT_ERROR), || {
        let (a, b) = (positive("A"), positive("B"));
        prove_result(a / b, value(a), value(b), QUOTIENT_ERROR)
    })
}

pub fn positive(name: &str) -> Number {
    let hi = Traced::positive(name);
    Number { hi, lo: hi.lower_part(&format!("spread_{name}"), NORMALIZED) }
}

pub fn value(x: Number) -> Expression {
    x.hi.value() + x.lo.value()
}

/// Operands a and b, for which the upper parts of a and `sign` · b add up to S and are at most 3S.
fn terms(sign: f64) -> (Number, Number) {
    let sum = scale("S");
    assume("share in [-2, 3]".into());
    let share = Expression::variable("share");
    let term = |name: &str, share: Expression| {
        // As one variable, the lower part is bounded more tightly than when multiplied out.
        let lo = share.clone() * bounded(&format!("spread_{name}"), NORMALIZED);
        script::edit(|script| script.definitions.push(format!("{name} = {}", lo.text)));
        let part = |share| Traced::from(sum.clone() * share);
        Number { hi: part(share), lo: part(Expression::variable(name)) }
    };
    let rest = Expression::constant(sign) * (Expression::constant(1.0) - share.clone());
    (term("a", share), term("b", rest))
}

fn prove_result(got: Number, above: Expression, below: Expression, error: f64) -> Result<()> {
    bound_ratio(got.lo.value(), got.hi.value(), NORMALIZED);
    prove_error(value(got), above, below, error)
}
