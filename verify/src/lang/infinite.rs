//! Arithmetic with `inf` and `-inf`. What a textbook calls an indeterminate form is undefined.

use std::cmp::Ordering::{self, Equal, Greater};

use super::Operator::{self, Add, Divide, FloorDivide, Modulo, Multiply, Power, Subtract};
use super::Value::{Infinite, Int};
use super::{Arithmetic, Evaluated, Stop, Value};

const INDETERMINATE: Stop = Stop::Undefined("it meets a form such as inf - inf or 0 * inf");

/// The infinity with the product of two signs.
fn signed(a: Ordering, b: Ordering) -> Evaluated {
    let sign = (a as i8 * b as i8).cmp(&0);
    if sign == Equal { Err(INDETERMINATE) } else { Ok(Infinite(sign)) }
}

impl Arithmetic {
    /// At least one operand is infinite, and a divisor is not 0.
    pub(super) fn on_infinity(&mut self, operator: Operator, a: &Value, b: &Value) -> Evaluated {
        match (operator, a, b) {
            (Add, Infinite(a), Infinite(b)) if a != b => Err(INDETERMINATE),
            (Add, infinity @ Infinite(_), _) | (Add, _, infinity) => Ok(infinity.clone()),
            (Subtract, _, Infinite(sign)) => self.on_infinity(Add, a, &Infinite(sign.reverse())),
            (Divide | FloorDivide, Infinite(_), Infinite(_)) => Err(INDETERMINATE),
            (Modulo, Infinite(_), _) => Err(INDETERMINATE),
            (Subtract | Modulo, ..) => Ok(a.clone()),
            (Divide | FloorDivide, _, Infinite(_)) => Ok(Int(0)),
            (Multiply | Divide | FloorDivide, ..) => signed(self.sign(a)?, self.sign(b)?),
            (Power, Infinite(sign), _) if b.is_integer() => match self.sign(b)? {
                Greater => signed(*sign, if b.integer()?.is_odd() { Greater } else { *sign }),
                Equal => Err(INDETERMINATE),
                _ => Ok(Int(0)),
            },
            (Power, ..) => self.real_power(a, b),
        }
    }
}
