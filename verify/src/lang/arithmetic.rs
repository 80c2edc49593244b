//! The arithmetic of the real numbers, at one precision.
//!
//! A result is a rational while that stays small, and otherwise an interval that holds it. Whatever
//! the intervals cannot decide is [`Stop::Undecided`], so no result ever rests on a rounded value.

use std::borrow::Cow;

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::interval::Interval;
use counterplay_core::exact::rounding::nearest_float;
use counterplay_core::exact::stop;
use counterplay_core::exact::ulps::Width;
use rug::ops::DivRounding;
use rug::{Integer, Rational};

use super::residues::Modulus;
use super::{Evaluated, Limit, Stop, Value, linear, power_of_ten, sequences};

/// No exact number has more bits.
pub const MAX_BITS: u64 = 1 << 22;

pub const DIVISION_BY_ZERO: Stop = Stop::Undefined("it divides by zero");

/// The bits that a fraction may have, and those of an interval's ends. The first level has no
/// fractions, and works in doubles. The next two keep a longer fraction as a residue, and take its place under a modulus.
const LEVELS: [(u64, u32); 7] = [
    (0, 64),
    (1 << 8, 128),
    (1 << 14, 512),
    (1 << 11, 128),
    (1 << 14, 512),
    (1 << 18, 2048),
    (MAX_BITS, 8192),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precision(pub(super) usize);

impl Precision {
    pub const DOUBLES: Self = Self(0);
    pub const RESIDUES: Self = Self(1);
    pub const FRACTIONS: Self = Self(3);
    pub const HIGHEST: Self = Self(LEVELS.len() - 1);
    /// Like `HIGHEST`, but an argument that it cannot tell from the closed end of a
    /// function's domain is that end.
    pub const AT_ENDS: Self = Self(LEVELS.len());

    pub fn next(self) -> Option<Self> {
        (self < Self::HIGHEST).then_some(if self == Self::DOUBLES {
            Self::FRACTIONS
        } else {
            Self(self.0 + 1)
        })
    }

    pub(super) fn has_residues(self) -> bool {
        Self::RESIDUES <= self && self < Self::FRACTIONS
    }

    /// The form of a constant that is quickest to work with.
    pub fn rounded(self, constant: &Value) -> Value {
        let is_rounded = self == Self::DOUBLES && constant.is_number() && !constant.is_integer();
        is_rounded.then(|| near(constant).ok()).flatten().map_or(constant.clone(), Value::Near)
    }

    pub(super) fn fraction_bits(self) -> u64 {
        LEVELS[self.min(Self::HIGHEST).0].0
    }

    pub(super) fn interval_bits(self) -> u32 {
        LEVELS[self.min(Self::HIGHEST).0].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
}

impl Operator {
    /// The result, if it is a small integer.
    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
            Self::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
            Self::Modulo => (b > 0).then(|| a.rem_euclid(b)),
            Self::Power => a.checked_pow(b.try_into().ok()?),
        }
    }

    #[inline(always)]
    fn on_intervals(self, a: DoubleInterval, b: DoubleInterval) -> Option<DoubleInterval> {
        match self {
            Self::Add => a.plus(b),
            Self::Subtract => a.minus(b),
            Self::Multiply => a.times(b),
            Self::Divide => a.over(b),
            _ => None,
        }
    }
}

pub struct Arithmetic {
    pub precision: Precision,
    /// The steps that are left. One is about 20 ns, or 3 bytes that may be kept.
    pub steps: u64,
    /// Present if long numbers are kept as residues.
    pub(super) modulus: Option<Box<Modulus>>,
}

pub(super) fn bits(number: &Rational) -> u64 {
    u64::from(number.numer().significant_bits()) + u64::from(number.denom().significant_bits())
}

impl Arithmetic {
    pub fn new(precision: Precision, steps: u64) -> Self {
        Self { precision, steps, modulus: None }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Evaluated<()> {
        let before = self.steps;
        self.steps = before.checked_sub(steps).ok_or(Limit::Steps)?;
        if stop::is_due_between(before, self.steps) { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// Pays for an exact number of so many bits. A fraction's gcd takes most of the time.
    pub(super) fn spend_on_bits(&mut self, bits: u64, is_fraction: bool) -> Evaluated<()> {
        let (words, log) = (bits / 64, u64::from((bits / 64 + 1).ilog2()));
        self.spend(24 + words * (3 + if is_fraction { log.pow(3) / 8 } else { log / 2 }))
    }

    /// The exact value of a finite double.
    pub fn double(&self, x: f64) -> Value {
        match self.precision {
            _ if x.fract() == 0.0 && x.abs() < 1e18 => Value::Int(x as i64),
            Precision::DOUBLES => Value::Near(DoubleInterval::point(x)),
            _ => Rational::from_f64(x).unwrap_or_default().into(),
        }
    }

    /// The float nearest to a number, ties to even. Past the largest it is an infinity.
    #[inline]
    pub fn nearest(&mut self, width: Width, value: &Value) -> Evaluated<f64> {
        let (low, high) = match value {
            Value::Float(x) => return Ok(width.round(x.value())),
            Value::Int(whole) if width == Width::Single => return Ok((*whole as f32).into()),
            Value::Int(whole) => return Ok(*whole as f64),
            Value::Exact(number) => return Ok(nearest_float(width, number)),
            Value::Infinite(sign) => return Ok(f64::from(*sign as i8) * f64::INFINITY),
            Value::Near(near) => (width.round(near.low), width.round(near.high)),
            Value::Real(real) if width == Width::Single => {
                (real.low.to_f32().into(), real.high.to_f32().into())
            }
            Value::Real(real) => (real.low.to_f64(), real.high.to_f64()),
            _ => return Err(value.is_no("a number")),
        };
        (low == high).then_some(high + 0.0).ok_or(Stop::Undecided)
    }

    /// `units` / 10^`places`.
    #[inline]
    pub fn decimal(&mut self, units: i128, places: u32) -> Evaluated {
        if places == 0 {
            return Ok(units.into());
        }
        let one = 10i64.checked_pow(places).map_or_else(|| power_of_ten(places).into(), Value::Int);
        self.apply(Operator::Divide, &units.into(), &one)
    }

    #[inline]
    pub fn apply(&mut self, operator: Operator, a: &Value, b: &Value) -> Evaluated {
        if let (Value::Int(a), Value::Int(b)) = (a, b)
            && let Some(result) = operator.on_ints(*a, *b)
        {
            return Ok(Value::Int(result));
        }
        if let (Value::Near(a), Value::Near(b)) = (a, b)
            && let Some(result) = operator.on_intervals(*a, *b)
        {
            return Ok(Value::Near(result));
        }
        self.apply_generally(operator, a, b)
    }

    fn apply_generally(&mut self, operator: Operator, a: &Value, b: &Value) -> Evaluated {
        use Operator::*;
        use Value::Int;
        if a.is_linear() || b.is_linear() {
            return linear::apply(self, operator, a.clone(), b);
        }
        if !(a.is_number() && b.is_number()) {
            return sequences::apply(self, operator, a, b);
        }
        if let Some((width, [a, b])) = self.as_floats([a, b])? {
            self.spend(u64::from(matches!(operator, FloorDivide | Modulo | Power)))?;
            return Ok(Value::float(width, operator.on_floats(a, b)));
        }
        match (operator, a, b) {
            (Divide | FloorDivide | Modulo, _, Int(0)) => return Err(DIVISION_BY_ZERO),
            _ if a.is_infinite() || b.is_infinite() => return self.on_infinity(operator, a, b),
            (Power, ..) => return self.power(a, b),
            (FloorDivide | Modulo, ..) => return self.divide_whole(operator, a, b),
            (Multiply, Int(0), _) | (Multiply, _, Int(0)) => return Ok(Int(0)),
            (Divide, Int(0), _) => return self.sign(b).map(|_| Int(0)),
            (Add | Subtract, _, Int(0)) | (Multiply | Divide, _, Int(1)) => return Ok(a.clone()),
            _ => {}
        }
        let is_whole = operator != Divide && a.is_integer() && b.is_integer();
        if self.precision == Precision::DOUBLES && !is_whole {
            return enclosed(operator.on_intervals(near(a)?, near(b)?));
        }
        if let (Some(a), Some(b)) = (a.as_exact(), b.as_exact()) {
            let is_whole_sum = is_whole && operator != Multiply;
            let size = if is_whole_sum { bits(&a).max(bits(&b)) } else { bits(&a) + bits(&b) };
            // A long input that is moved by a little may well be an exponent.
            let is_nudge = is_whole_sum && bits(&a).min(bits(&b)) <= 64;
            let stays_whole = is_whole && (self.modulus.is_none() || is_nudge);
            if size <= if stays_whole { MAX_BITS } else { self.precision.fraction_bits() } {
                self.spend_on_bits(size, !is_whole)?;
                let (a, b) = (&*a, &*b);
                return Ok(Value::from(match operator {
                    Add => Rational::from(a + b),
                    Subtract => Rational::from(a - b),
                    Multiply => Rational::from(a * b),
                    _ => Rational::from(a / b),
                }));
            }
        }
        if let Ok(residue) = self.on_residues(operator, a, b) {
            return self.spend(4 + (a.bytes() + b.bytes()) as u64 / 32).map(|()| residue);
        }
        if operator == Divide {
            self.sign(b)?;
        }
        let (a, b) = (self.interval(a)?, self.interval(b)?);
        self.real(match operator {
            Add => a.plus(&b),
            Subtract => a.minus(&b),
            Multiply => a.times(&b),
            _ => a.over(&b),
        })
    }

    /// `//` and `%`, which round down as Python's do.
    fn divide_whole(&mut self, operator: Operator, a: &Value, b: &Value) -> Evaluated {
        let quotient = if let (Some(a), Some(b)) = (a.as_exact(), b.as_exact()) {
            self.spend_on_bits(bits(&a) + bits(&b), false)?;
            let above = Integer::from(a.numer() * b.denom());
            above.div_floor(Integer::from(a.denom() * b.numer())).into()
        } else {
            let quotient = self.apply(Operator::Divide, a, b)?;
            self.floor(&quotient)?
        };
        if operator == Operator::FloorDivide {
            return Ok(quotient);
        }
        let taken = self.apply(Operator::Multiply, b, &quotient)?;
        self.apply(Operator::Subtract, a, &taken)
    }

    pub fn negate(&mut self, value: &Value) -> Evaluated {
        match value {
            Value::Float(x) => Ok(x.map(|x| -x)),
            Value::Near(x) => Ok(Value::Near(DoubleInterval { low: -x.high, high: -x.low })),
            _ => self.apply(Operator::Subtract, &Value::Int(0), value),
        }
    }

    pub fn floor(&mut self, value: &Value) -> Evaluated {
        match value {
            Value::Int(_) | Value::Infinite(_) => Ok(value.clone()),
            Value::Float(x) => Ok(x.map(f64::floor)),
            Value::Exact(number) => {
                self.spend_on_bits(bits(number), false)?;
                Ok(Integer::from(number.floor_ref()).into())
            }
            Value::Near(near) if near.low.floor() == near.high.floor() && near.low.abs() < 1e18 => {
                Ok(Value::Int(near.low.floor() as i64))
            }
            Value::Near(_) => Err(Stop::Undecided),
            Value::Real(real) => {
                let [low, high] = [&real.low, &real.high].map(|end| end.clone().floor());
                let is_small = low.get_exp() <= Some(MAX_BITS as i32);
                let whole = if low == high && is_small { low.to_integer() } else { None };
                whole.map(Value::from).ok_or(Stop::Undecided)
            }
            _ => Err(value.is_no("a number")),
        }
    }

    pub fn ceil(&mut self, value: &Value) -> Evaluated {
        let negated = self.negate(value)?;
        self.floor(&negated).and_then(|floor| self.negate(&floor))
    }

    pub fn abs(&mut self, value: &Value) -> Evaluated {
        match value {
            Value::Near(near) => Ok(Value::Near(near.abs())),
            Value::Float(x) => Ok(x.map(f64::abs)),
            Value::Real(real) => self.real(real.abs()),
            Value::Linear(_) => self.negate(value).and_then(|negated| {
                linear::choose(self, std::cmp::Ordering::Greater, &[value.clone(), negated])
            }),
            _ if self.sign(value)?.is_lt() => self.negate(value),
            _ => Ok(value.clone()),
        }
    }

    pub fn interval<'v>(&mut self, value: &'v Value) -> Evaluated<Cow<'v, Interval>> {
        let precision = self.precision.interval_bits();
        Ok(Cow::Owned(match value {
            Value::Real(real) => return Ok(Cow::Borrowed(real)),
            Value::Int(whole) => Interval::new(precision, *whole, *whole),
            Value::Near(near) => Interval::new(precision, near.low, near.high),
            Value::Exact(number) => {
                self.spend(bits(number) / 256)?;
                Interval::new(precision, &**number, &**number)
            }
            _ => return Err(value.is_no("a number")),
        }))
    }

    /// The value for an interval of this precision. One that is a single point is exact.
    pub(super) fn real(&mut self, interval: Interval) -> Evaluated {
        self.spend(48 + u64::from(self.precision.interval_bits()) / 8)?;
        // With no bound on one side, it may still settle a question.
        let is_unbounded = !interval.is_finite() && self.precision >= Precision::HIGHEST;
        if is_unbounded || interval.low.is_nan() || interval.high.is_nan() {
            return Err(Limit::Size.into());
        }
        let size = interval.low.get_exp().unwrap_or(0).unsigned_abs();
        if interval.low == interval.high
            && (interval.low.is_integer() || self.precision > Precision::DOUBLES)
            && u64::from(size) <= self.precision.fraction_bits().max(64)
        {
            return interval.low.to_rational().map(Value::from).ok_or(Stop::Undecided);
        }
        let in_doubles = self.precision == Precision::DOUBLES;
        Ok(if in_doubles {
            Value::Near(interval.in_doubles())
        } else {
            Value::Real(interval.into())
        })
    }
}

/// The value for bounds in doubles. Without bounds, a higher precision must decide.
#[inline]
pub fn enclosed(bounds: Option<DoubleInterval>) -> Evaluated {
    bounds.map(Value::Near).ok_or(Stop::Undecided)
}

/// Bounds in doubles for a number.
#[inline]
pub fn near(value: &Value) -> Evaluated<DoubleInterval> {
    match value {
        Value::Near(near) => Ok(*near),
        &Value::Int(n) if n.unsigned_abs() <= 1 << 53 => Ok(DoubleInterval::point(n as f64)),
        &Value::Int(n) => DoubleInterval::widened(n as f64, n as f64).ok_or(Stop::Undecided),
        Value::Exact(n) if n.is_integer() => {
            Ok(Interval::new(64, n.numer(), n.numer()).in_doubles())
        }
        Value::Exact(number) => Ok(Interval::new(64, &**number, &**number).in_doubles()),
        Value::Real(real) => Ok(real.in_doubles()),
        _ => Err(value.is_no("a number")),
    }
}
