//! The functions of C that round a number to an integer, or take its sign.

use super::Operator::{Add, Divide, FloorDivide, Multiply, Subtract};
use super::Relation::AtLeast;
use super::{Arithmetic, Evaluated, Stop, Value};

impl Arithmetic {
    /// A half goes away from 0.
    pub(super) fn round(&mut self, x: &Value) -> Evaluated {
        if let Value::Float(x) = x {
            return Ok(x.map(f64::round));
        }
        self.odd(x, |this, size| {
            let twice = this.apply(Add, size, size)?;
            let above = this.apply(Add, &twice, &Value::Int(1))?;
            this.apply(FloorDivide, &above, &Value::Int(2))
        })
    }

    pub(super) fn trunc(&mut self, x: &Value) -> Evaluated {
        if let Value::Float(x) = x { Ok(x.map(f64::trunc)) } else { self.odd(x, Self::floor) }
    }

    /// An odd function, given as what it does to sizes. Where that is 0, the sign need not be known.
    fn odd(&mut self, x: &Value, function: impl Fn(&mut Self, &Value) -> Evaluated) -> Evaluated {
        match self.abs(x).and_then(|size| function(self, &size))? {
            Value::Int(0) => Ok(Value::Int(0)),
            size => self.copysign(&size, x),
        }
    }

    /// The remainder with the sign of `a`.
    pub(super) fn fmod(&mut self, a: &Value, b: &Value) -> Evaluated {
        if let Some((width, [a, b])) = self.as_floats([a, b])? {
            return Ok(Value::float(width, a % b));
        }
        match (a, b) {
            (Value::Infinite(_), _) => Err(Stop::Undefined("an infinity has no remainder")),
            (_, Value::Infinite(_)) => Ok(a.clone()),
            _ => {
                let quotient =
                    self.apply(Divide, a, b).and_then(|quotient| self.trunc(&quotient))?;
                self.apply(Multiply, b, &quotient).and_then(|taken| self.apply(Subtract, a, &taken))
            }
        }
    }

    /// Among real numbers 0 counts as positive.
    pub(super) fn copysign(&mut self, size: &Value, sign: &Value) -> Evaluated {
        if let Some((width, [size, sign])) = self.as_floats([size, sign])? {
            return Ok(Value::float(width, size.copysign(sign)));
        }
        let size = self.abs(size)?;
        if self.holds(AtLeast, sign, &Value::Int(0))? { Ok(size) } else { self.negate(&size) }
    }
}
