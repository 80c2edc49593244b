//! Whether a printed number is within a tolerance of an exact one, and by how much it is off.

use std::cmp::Ordering;

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::rounding::nearest_double;
use rug::Rational;

use super::ToleranceError;
use super::number::Constant;
use super::output::is_nan_or_infinite;
use super::ulps::read_word;
use crate::domain::Width;
use crate::engine::{Distance, Unit};
use crate::judge::AnswerItem;
use crate::lang::Operator::{Add, Divide, Multiply, Power, Subtract};
use crate::lang::Relation::{AtMost, Less};
use crate::lang::{Arithmetic, Evaluated, Limit, Numeral, Precision, Stop, Value, near};

/// The bound given for an error exceeds it by at most this part of itself, or of the tolerance.
const SLACK: f64 = 0.01;

/// A number may be off by `tolerance` times a size. That is 1 if the unit is absolute, and otherwise
/// the size of the right number, but at least `least_size`.
pub struct Within {
    tolerance: Constant,
    pub rough: f64,
    pub unit: Unit,
    least_size: Constant,
    /// The absolute tolerance, if there are two and they differ.
    absolute: Option<f64>,
    /// If the inputs are floats, an answer past the largest one may be an infinity.
    width: Option<Width>,
    /// If the answers are floats, each word stands for the float that it reads back as.
    floats: Option<Width>,
}

impl Within {
    /// A number may be within either tolerance. Floats keep fewer digits below the least normal
    /// one, so under a relative tolerance alone no number counts as smaller than that.
    pub fn new(
        relative: Option<Rational>,
        absolute: Option<Rational>,
        width: Option<Width>,
        floats: Option<Width>,
    ) -> Result<Self, ToleranceError> {
        if !relative.iter().chain(&absolute).all(|tolerance| (0..1).contains(tolerance)) {
            return Err(ToleranceError::Distance);
        }
        let least_normal = Rational::from_f64(width.map_or(0.0, Width::least_normal));
        let (tolerance, least_size, unit) = match (relative, absolute.clone()) {
            (Some(relative), None) => (relative, least_normal.unwrap_or_default(), Unit::Relative),
            (Some(one), Some(other)) if one == other => (one, 1.into(), Unit::Mixed),
            (Some(relative), Some(absolute)) if relative > 0 => {
                (relative.clone(), absolute / relative, Unit::Mixed)
            }
            (_, absolute) => (absolute.unwrap_or_default(), 1.into(), Unit::Absolute),
        };
        let rough = nearest_double(&tolerance);
        let absolute = absolute.filter(|own| *own != tolerance).map(|own| nearest_double(&own));
        let [tolerance, least_size] = [tolerance, least_size].map(Constant::new);
        Ok(Self { tolerance, rough, unit, least_size, absolute, width, floats })
    }

    /// How the tolerance is measured, in words.
    pub fn measure(&self) -> String {
        let both = |absolute| format!("relative, or {absolute:e}, absolute");
        self.absolute.map_or(self.unit.name().into(), both)
    }

    /// Whether the word is right, and an upper bound on its error.
    pub fn judge(
        &self,
        arithmetic: &mut Arithmetic,
        item: &AnswerItem,
        word: &[u8],
    ) -> Evaluated<(bool, Distance)> {
        let value = &item.value;
        let unmeasured =
            |is_right| Ok((is_right, if is_right { Distance(0) } else { Distance::INFINITE }));
        let got = match self.floats.and_then(|width| read_word(width, word)) {
            Some(x) => x.is_finite().then(|| arithmetic.double(x)),
            None => read_real(arithmetic, word)?,
        };
        let Some(got) = got else {
            let overflow = self.width.filter(|_| is_nan_or_infinite(word));
            let right = overflow.map(|width| arithmetic.nearest(width, value)).transpose()?;
            return unmeasured(right.is_some() && right == read_word(Width::Double, word));
        };
        let distance = distance_between(arithmetic, &got, value)?;
        let (own_size, least) = (arithmetic.abs(value)?, self.least_size.at(arithmetic));
        let size = match self.unit {
            Unit::Absolute => Value::Int(1),
            _ => arithmetic.extreme(Ordering::Greater, &own_size, least)?,
        };
        let allowed = arithmetic.apply(Multiply, &size, self.tolerance.at(arithmetic))?;
        let mut is_right = arithmetic.holds(AtMost, &distance, &allowed)?;
        // What is printed for a count must also round to it, unless it is a float too large for that.
        let bits = self.floats.or(self.width).unwrap_or(Width::Double).fraction_bits() + 1;
        let is_float = self.floats.is_some() || Numeral::scan(word).is_some_and(Numeral::is_real);
        let must_round = is_right && item.is_count;
        if must_round
            && (!is_float || arithmetic.holds(AtMost, &own_size, &Value::Int(1 << bits))?)
        {
            let twice = arithmetic.apply(Add, &distance, &distance)?;
            is_right = arithmetic.holds(Less, &twice, &Value::Int(1))?;
        }
        let error = match arithmetic.apply(Divide, &distance, &size) {
            Err(Stop::Undefined(_)) => return unmeasured(is_right),
            // The right answer may be 0, and the word is too far from all of its interval.
            Err(Stop::Undecided) if !is_right && arithmetic.precision == Precision::HIGHEST => {
                return Ok((false, Distance::INFINITE));
            }
            error => near(&error?)?,
        };
        let is_loose = error.high - error.low > SLACK * error.high.max(self.rough);
        if is_loose && arithmetic.precision < Precision::HIGHEST {
            return Err(Stop::Undecided);
        }
        Ok((is_right, Distance::real(error.high)))
    }
}

#[inline]
pub fn distance_between(arithmetic: &mut Arithmetic, a: &Value, b: &Value) -> Evaluated<Value> {
    arithmetic.apply(Subtract, a, b).and_then(|gap| arithmetic.abs(&gap))
}

/// Reads a word as a value. Returns `None` if it is no number, or larger than any right answer.
pub fn read_real(arithmetic: &mut Arithmetic, word: &[u8]) -> Evaluated<Option<Value>> {
    let Some(numeral) = Numeral::scan(word) else { return Ok(None) };
    let in_doubles = || {
        let x = read_word(Width::Double, word).filter(|x| x.is_finite())?;
        DoubleInterval::widened(x, x).map(Value::Near)
    };
    if arithmetic.precision == Precision::DOUBLES
        && let Some(near) = in_doubles()
    {
        return Ok(Some(near));
    }
    let scale = arithmetic.apply(Power, &Value::Int(10), &Value::Int(numeral.last_place()));
    match scale.and_then(|scale| arithmetic.apply(Multiply, &numeral.digits().into(), &scale)) {
        // A number too small to work with still lies between the doubles next to 0.
        Err(Stop::Limit(Limit::Size)) => Ok(in_doubles()),
        number => number.map(Some),
    }
}
