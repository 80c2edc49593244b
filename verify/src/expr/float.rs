//! Floating-point values, on which a formula is run operation for operation as a program would.
//!
//! An operation on floats has the width of its widest operand. Those on `f32` are made in doubles
//! and then rounded, which for + - * / and the square root gives the same as IEEE's own.

use counterplay_core::exact::functions;
use counterplay_core::exact::ulps::Width;

use super::{Arithmetic, Operator, Outcome, Value};

/// It is held by its bits, so that a memo tells -0 from 0 and finds a nan again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    bits: u64,
    pub width: Width,
}

impl Float {
    #[inline]
    pub fn value(self) -> f64 {
        f64::from_bits(self.bits)
    }

    #[inline]
    pub fn map(self, function: impl FnOnce(f64) -> f64) -> Value {
        Value::float(self.width, function(self.value()))
    }
}

impl Value {
    /// `x` rounded to this width.
    #[inline]
    pub fn float(width: Width, x: f64) -> Self {
        Self::Float(Float { bits: width.round(x).to_bits(), width })
    }
}

impl Operator {
    #[inline]
    pub(super) fn on_floats(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            // As in Python, it is the quotient that goes with the remainder, so 1 // 0.1 is 9.
            Self::FloorDivide if b != 0.0 => ((a - Self::Modulo.on_floats(a, b)) / b).round(),
            Self::FloorDivide => a / b,
            Self::Modulo if a % b != 0.0 && (a % b < 0.0) != (b < 0.0) => a % b + b,
            Self::Modulo => a % b,
            Self::Power => functions::pow(a, b),
        }
    }
}

impl Arithmetic {
    /// The numbers as floats of the widest width among them, if any is a float.
    #[inline]
    pub(super) fn as_floats<const N: usize>(
        &mut self,
        numbers: [&Value; N],
    ) -> Outcome<Option<(Width, [f64; N])>> {
        let widths = numbers
            .iter()
            .filter_map(|number| if let Value::Float(x) = number { Some(x.width) } else { None });
        let Some(width) = widths.max() else { return Ok(None) };
        let mut floats = [0.0; N];
        for (float, number) in floats.iter_mut().zip(numbers) {
            *float = self.nearest(width, number)?;
        }
        Ok(Some((width, floats)))
    }

    /// `a*b + c`, which on floats rounds once.
    pub(super) fn multiply_add(&mut self, a: &Value, b: &Value, c: &Value) -> Outcome<Value> {
        match self.as_floats([a, b, c])? {
            Some((Width::Single, [a, b, c])) => {
                Ok(Value::float(Width::Single, (a as f32).mul_add(b as f32, c as f32).into()))
            }
            Some((width, [a, b, c])) => Ok(Value::float(width, a.mul_add(b, c))),
            None => self
                .apply(Operator::Multiply, a, b)
                .and_then(|product| self.apply(Operator::Add, &product, c)),
        }
    }

    /// The result of an operation in code of this width. Counters and functions such as
    /// `factorial` give exact numbers, which a program in floating point could not keep.
    #[inline]
    pub(super) fn held_in(&mut self, width: Option<Width>, value: Value) -> Outcome<Value> {
        let Some(width) = width else { return Ok(value) };
        match value {
            Value::Float(_) => Ok(value),
            Value::Int(whole) if whole.unsigned_abs() >> (width.fraction_bits() + 1) == 0 => {
                Ok(value)
            }
            _ if value.is_number() => self.rounded(width, &value),
            _ => Ok(value),
        }
    }

    /// The value with each number as the nearest float.
    pub fn rounded(&mut self, width: Width, value: &Value) -> Outcome<Value> {
        match value {
            Value::List(list) => Value::list(
                list.items.iter().map(|item| self.rounded(width, item)).collect::<Outcome<_>>()?,
            ),
            _ if value.is_number() => self.nearest(width, value).map(|x| Value::float(width, x)),
            _ => Ok(value.clone()),
        }
    }
}

/// A float in another width. A real number stays as it is.
pub fn cast(width: Width, value: &Value) -> Value {
    if let Value::Float(x) = value { Value::float(width, x.value()) } else { value.clone() }
}
