//! Bounds and lengths: the part of the expression language whose range is known before any case is.

use std::cmp::Ordering;

use rug::Rational;

use super::{Decimal, Field};
use crate::lang::{Arithmetic, Operator, Precision, Value, power_of_ten};

const LARGEST_EXPONENT: u32 = 128;

/// Keeps a tower of powers or quotients from growing without end.
const MAX_BITS: u32 = 4096;
/// The same for an expression of whole numbers, which has room for a million digits.
const MAX_WHOLE_BITS: u32 = 3_400_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Value),
    /// The value of an earlier field, by its position.
    Field(usize),
    Binary(Operation, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Arithmetic(Operator),
    /// `min` or `max`.
    Extreme(Ordering),
}

/// An interval that contains every value of an expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    pub low: Rational,
    pub high: Rational,
}

/// Why an expression might have no value.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Undefined {
    #[error("this number is too large")]
    TooLarge,
    #[error("this could divide by zero")]
    Division,
    #[error(
        "an exponent after ^ must lie between 0 and {LARGEST_EXPONENT}, unless its base is a constant integer"
    )]
    Exponent,
    #[error("the base of a varying power must not be negative")]
    Base,
}

impl Expr {
    /// Its value, rounded down.
    #[inline]
    pub fn floor_at(&self, known: &[Decimal]) -> Option<i128> {
        self.integer(known).or_else(|| rational(&self.evaluate(known)).floor().numer().to_i128())
    }

    /// The value, given those of the fields. It is defined wherever [`Self::hull`] succeeded.
    #[inline]
    pub fn evaluate(&self, fields: &[Decimal]) -> Value {
        self.value(&|field| {
            fields[field]
                .units_at(0)
                .map_or_else(|| fields[field].to_rational().into(), Value::from)
        })
    }

    #[inline]
    pub fn value(&self, field: &impl Fn(usize) -> Value) -> Value {
        match self {
            Self::Number(number) => number.clone(),
            Self::Field(position) => field(*position),
            Self::Binary(operation, a, b) => operation.apply(&a.value(field), &b.value(field)),
        }
    }

    /// The value, if it takes only integers that fit and no fraction. That is much quicker.
    #[inline(always)]
    pub fn integer(&self, fields: &[Decimal]) -> Option<i128> {
        match self {
            Self::Number(Value::Int(whole)) => Some((*whole).into()),
            Self::Number(_) => None,
            Self::Field(field) => fields[*field].as_whole(),
            Self::Binary(operation, a, b) => operation.of_integers(a, b, fields),
        }
    }

    /// The positions of the fields that this names.
    pub fn fields(&self) -> Vec<usize> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Field(field) => vec![*field],
            Self::Binary(_, a, b) => [a.fields(), b.fields()].concat(),
        }
    }

    /// Integers around every value, given those around each field's. It is much quicker than
    /// [`Self::hull`]. `None` if a number is not whole, or does not fit.
    pub fn interval(&self, field: &impl Fn(usize) -> Option<[i128; 2]>) -> Option<[i128; 2]> {
        match self {
            Self::Number(Value::Int(whole)) => Some([(*whole).into(); 2]),
            Self::Number(number) => Some([number.integer().ok()?.to_i128()?; 2]),
            Self::Field(position) => field(*position),
            Self::Binary(operation, a, b) => {
                operation.interval(a.interval(field)?, b.interval(field)?)
            }
        }
    }

    /// The [interval](Self::interval) of the expression over the whole extents of these fields.
    pub fn ends(&self, fields: &[Field]) -> Option<[i128; 2]> {
        self.interval(&|named| fields[named].extent.whole())
    }

    /// Whether it may be a fraction where its fields are integers.
    pub fn divides(&self) -> bool {
        matches!(self, Self::Binary(operation, a, b)
            if *operation == Operation::Arithmetic(Operator::Divide) || a.divides() || b.divides())
    }

    pub fn whole(number: i128) -> Self {
        Self::Number(number.into())
    }

    pub fn with(self, operator: Operator, other: Self) -> Self {
        Self::Binary(Operation::Arithmetic(operator), self.into(), other.into())
    }

    /// The number of integers from `low` to `high`.
    pub fn count(low: Self, high: Self) -> Self {
        let count = high.with(Operator::Subtract, low).with(Operator::Add, Self::whole(1));
        count.extreme(Ordering::Greater, Self::whole(0))
    }

    pub fn extreme(self, side: Ordering, other: Self) -> Self {
        Self::Binary(Operation::Extreme(side), self.into(), other.into())
    }

    /// Bounds the value from the hulls of the fields, or says why it might not be defined.
    pub fn hull(&self, field: &impl Fn(usize) -> Hull) -> Result<Hull, Undefined> {
        let hull = match self {
            Self::Number(number) => Hull { low: rational(number), high: rational(number) },
            Self::Field(position) => field(*position),
            Self::Binary(operation, a, b) => operation.hull(&a.hull(field)?, &b.hull(field)?)?,
        };
        let is_whole = hull.low.is_integer() && hull.high.is_integer() && !self.divides();
        if hull.bits() > if is_whole { MAX_WHOLE_BITS } else { MAX_BITS } {
            return Err(Undefined::TooLarge);
        }
        Ok(hull)
    }
}

/// The number that a bound is worth.
pub fn rational(value: &Value) -> Rational {
    value.as_exact().expect("a bound is exact").into_owned()
}

impl Operation {
    fn apply(self, a: &Value, b: &Value) -> Value {
        let mut exactly = Arithmetic::new(Precision::HIGHEST, u64::MAX);
        let result = match self {
            Self::Arithmetic(operator) => exactly.apply(operator, a, b),
            Self::Extreme(side) => exactly.extreme(side, a, b),
        };
        result.expect("the hull shows that this is defined and small")
    }

    fn of_integers(self, a: &Expr, b: &Expr, fields: &[Decimal]) -> Option<i128> {
        self.on(a.integer(fields)?, b.integer(fields)?)
    }

    #[inline]
    fn on(self, x: i128, y: i128) -> Option<i128> {
        match self {
            Self::Extreme(side) => Some(if x.cmp(&y) == side { x } else { y }),
            Self::Arithmetic(Operator::Add) => x.checked_add(y),
            Self::Arithmetic(Operator::Subtract) => x.checked_sub(y),
            Self::Arithmetic(Operator::Multiply) => x.checked_mul(y),
            Self::Arithmetic(Operator::FloorDivide) if y > 0 => Some(x.div_euclid(y)),
            Self::Arithmetic(Operator::Power) => x.checked_pow(y.try_into().ok()?),
            Self::Arithmetic(_) => None,
        }
    }

    fn interval(self, a: [i128; 2], b: [i128; 2]) -> Option<[i128; 2]> {
        let corner = |x: i128, y: i128| {
            let point = match self {
                Self::Arithmetic(Operator::Divide) if b[0] > 0 => {
                    return Some([x.div_euclid(y), x.div_euclid(y) + i128::from(x % y != 0)]);
                }
                Self::Arithmetic(Operator::FloorDivide) if b[0] <= 0 => None,
                Self::Arithmetic(Operator::Power) if a[0] < 0 => None,
                _ => self.on(x, y),
            };
            point.map(|point| [point; 2])
        };
        let mut all = [i128::MAX, i128::MIN];
        for (x, y) in [(a[0], b[0]), (a[0], b[1]), (a[1], b[0]), (a[1], b[1])] {
            let [low, high] = corner(x, y)?;
            all = [all[0].min(low), all[1].max(high)];
        }
        Some(all)
    }

    fn hull(self, a: &Hull, b: &Hull) -> Result<Hull, Undefined> {
        let divides = matches!(self, Self::Arithmetic(Operator::Divide | Operator::FloorDivide));
        let is_power = self == Self::Arithmetic(Operator::Power);
        // The arithmetic is exact only up to a size, which the operands must show to be enough.
        let is_of_constant = a.low == a.high && a.low.is_integer() && b.low >= 0;
        let bits = match self {
            _ if is_power && is_of_constant => {
                a.low.to_f64().abs().max(1.0).log2().min(a.bits().into()) * b.high.to_f64()
            }
            _ if is_power => f64::from(a.bits()) * b.high.to_f64().min(LARGEST_EXPONENT.into()),
            Self::Arithmetic(Operator::Add | Operator::Subtract) | Self::Extreme(_) => 0.0,
            Self::Arithmetic(_) => f64::from(a.bits() + b.bits()),
        };
        if bits > f64::from(MAX_WHOLE_BITS) || (is_power && b.high > MAX_WHOLE_BITS) {
            return Err(Undefined::TooLarge);
        } else if divides && b.low <= 0 && b.high >= 0 {
            return Err(Undefined::Division);
        } else if is_power && (b.low < 0 || b.high > LARGEST_EXPONENT) && !is_of_constant {
            return Err(Undefined::Exponent);
        } else if is_power && a.low < 0 && (a.low != a.high || b.low != b.high) {
            return Err(Undefined::Base);
        }
        // With those cases gone each operation is monotonic in each operand, so the corners bound it.
        let corner = |a: &Rational, b: &Rational| {
            rational(&self.apply(&a.clone().into(), &b.clone().into()))
        };
        let mut corners =
            [&a.low, &a.high].map(|a| [&b.low, &b.high].map(|b| corner(a, b))).concat();
        corners.sort();
        Ok(Hull { high: corners.swap_remove(3), low: corners.swap_remove(0) })
    }
}

impl Hull {
    fn bits(&self) -> u32 {
        let bits =
            |end: &Rational| end.numer().significant_bits().max(end.denom().significant_bits());
        bits(&self.low).max(bits(&self.high))
    }

    /// Whether, at `places` decimals, every value has at most `digits` digits.
    pub fn fits(&self, places: u32, digits: u32) -> bool {
        let limit = Rational::from(power_of_ten(digits - places));
        *self.low.as_abs() < limit && *self.high.as_abs() < limit
    }
}
