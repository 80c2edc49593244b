//! Floating-point values, on which a formula is run operation for operation as a program would.
//!
//! An operation on floats has the width of its widest operand. Those on `f32` are made in doubles
//! and then rounded, which for + - * / and the square root gives the same as IEEE's own.
//! Every number of such a formula is a float, counts and truth values too, so that no rule of exact
//! arithmetic applies to it. Only `real(…)` leaves floating point.

use counterplay_core::exact::functions;
use counterplay_core::exact::ulps::Width;
use itertools::Itertools;

use super::sequences::ELEMENT_STEPS;
use super::{Arithmetic, Evaluated, Operator, Stop, Value};

const NAN: Stop = Stop::Undefined("a nan is no real number");

/// A float is held by its bits, so that a memo tells -0 from 0 and finds a nan again.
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
    ) -> Evaluated<Option<(Width, [f64; N])>> {
        let width =
            |number: &Value| if let Value::Float(x) = number { Some(x.width) } else { None };
        let Some(width) = numbers.into_iter().filter_map(width).max() else { return Ok(None) };
        let mut floats = [0.0; N];
        for (float, number) in floats.iter_mut().zip(numbers) {
            *float = self.nearest(width, number)?;
        }
        Ok(Some((width, floats)))
    }

    /// `a*b + c`, which on floats rounds once.
    pub(super) fn multiply_add(&mut self, a: &Value, b: &Value, c: &Value) -> Evaluated {
        let Some((width, [a, b, c])) = self.as_floats([a, b, c])? else {
            let product = self.apply(Operator::Multiply, a, b)?;
            return self.apply(Operator::Add, &product, c);
        };
        let single = || (a as f32).mul_add(b as f32, c as f32).into();
        Ok(Value::float(width, if width == Width::Single { single() } else { a.mul_add(b, c) }))
    }

    /// The value with each number as the nearest float.
    pub fn rounded(&mut self, width: Width, value: &Value) -> Evaluated {
        self.each_number(value, &|this, x| this.nearest(width, x).map(|x| Value::float(width, x)))
    }

    /// The value with each float in another width. A real number stays as it is.
    pub(super) fn cast(&mut self, width: Width, value: &Value) -> Evaluated {
        self.each_number(value, &|_, number| match number {
            Value::Float(x) => Ok(Value::float(width, x.value())),
            _ => Ok(number.clone()),
        })
    }

    /// The value with each float as the real number that it stands for.
    pub(super) fn unrounded(&mut self, value: &Value) -> Evaluated {
        self.each_number(value, &|this, number| match number {
            Value::Float(x) if x.value().is_finite() => Ok(this.double(x.value())),
            Value::Float(x) => x.value().partial_cmp(&0.0).map(Value::Infinite).ok_or(NAN),
            _ => Ok(number.clone()),
        })
    }

    fn each_number(
        &mut self,
        value: &Value,
        map: &impl Fn(&mut Self, &Value) -> Evaluated,
    ) -> Evaluated {
        let Value::List(list) = value else {
            return if value.is_number() { map(self, value) } else { Ok(value.clone()) };
        };
        self.spend(list.items.len() as u64 * ELEMENT_STEPS)?;
        Value::list(list.items.iter().map(|item| self.each_number(item, map)).try_collect()?)
    }
}

/// The shortest text that reads back as `x`. As in C, an exponent has two digits or more, and the
/// values that are not finite are `inf` and `nan`.
pub fn show_float(width: Width, x: f64) -> String {
    if x.is_nan() {
        return if x.is_sign_negative() { "-nan" } else { "nan" }.into();
    }
    let text = if width == Width::Single { format!("{:?}", x as f32) } else { format!("{x:?}") };
    match text.split_once("e-") {
        Some((mantissa, exponent)) => format!("{mantissa}e-{exponent:0>2}"),
        None => text,
    }
}
