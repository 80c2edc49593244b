//! Whether a printed number is within a tolerance of an exact one, and by how much it is off.

use std::cmp::Ordering;

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::rounding::nearest_double;
use rug::Rational;

use super::number::Constant;
use crate::domain::Width;
use crate::engine::{Distance, Unit};
use crate::judge::Item;
use crate::judge::compare::Closeness;
use crate::judge::compare::output::is_nan_or_infinite;
use crate::judge::compare::real_places::is_spelt_real;
use crate::judge::compare::scientific::Scientific;
use crate::judge::compare::ulps::read_word;
use crate::lang::Operator::{Add, Divide, Multiply, Subtract};
use crate::lang::Relation::{AtMost, Less};
use crate::lang::{Arithmetic, Limit, Outcome, Precision, Stop, Value, near};

/// The bound given for an error exceeds it by at most this part of itself, or of the tolerance.
const SLACK: f64 = 0.01;

pub struct Within {
    pub closeness: Closeness,
    tolerance: Constant,
    pub rough: f64,
    pub unit: Unit,
    least_size: Constant,
    /// If the inputs are floats, an answer past the largest one may be an infinity.
    width: Option<Width>,
    /// If the answers are floats, each word stands for the float that it reads back as.
    floats: Option<Width>,
}

impl Within {
    pub fn new(
        tolerance: Rational,
        least_size: Rational,
        width: Option<Width>,
        floats: Option<Width>,
        closeness: Closeness,
    ) -> Self {
        Self {
            rough: nearest_double(&tolerance),
            tolerance: Constant::new(tolerance),
            unit: closeness.unit(),
            least_size: Constant::new(least_size),
            closeness,
            width,
            floats,
        }
    }

    /// Whether the word is right, and an upper bound on its error.
    pub fn judge(
        &self,
        arithmetic: &mut Arithmetic,
        item: &Item,
        word: &[u8],
    ) -> Outcome<(bool, Distance)> {
        let value = &item.value;
        let got = match self.floats.and_then(|width| read_word(width, word)) {
            Some(x) => x.is_finite().then(|| arithmetic.double(x)),
            None => read_real(arithmetic, word)?,
        };
        let Some(got) = got else {
            let overflow = self.width.filter(|_| is_nan_or_infinite(word));
            let right = overflow.map(|width| arithmetic.nearest(width, value)).transpose()?;
            let is_right = right.is_some() && right == read_word(Width::Double, word);
            return Ok((is_right, if is_right { Distance(0) } else { Distance::INFINITE }));
        };
        let distance =
            arithmetic.apply(Subtract, &got, value).and_then(|gap| arithmetic.abs(&gap))?;
        let (own_size, least) = (arithmetic.abs(value)?, self.least_size.at(arithmetic));
        let size = match self.unit {
            Unit::Absolute => Value::Int(1),
            _ => arithmetic.extreme(Ordering::Greater, &own_size, least)?,
        };
        let allowed = arithmetic.apply(Multiply, &size, self.tolerance.at(arithmetic))?;
        let mut is_right = arithmetic.holds(AtMost, &distance, &allowed)?;
        // What is printed for a count must also round to it, unless it is a float too large for that.
        let bits = self.floats.or(self.width).unwrap_or(Width::Double).fraction_bits() + 1;
        let is_float = self.floats.is_some() || is_spelt_real(word);
        if is_right
            && item.is_count
            && (!is_float || arithmetic.holds(AtMost, &own_size, &Value::Int(1 << bits))?)
        {
            let twice = arithmetic.apply(Add, &distance, &distance)?;
            is_right = arithmetic.holds(Less, &twice, &Value::Int(1))?;
        }
        let error = match arithmetic.apply(Divide, &distance, &size) {
            Err(Stop::Undefined(_)) => {
                return Ok((is_right, if is_right { Distance(0) } else { Distance::INFINITE }));
            }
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

/// `None` if the word is no number, or one that no right answer can be as large as.
fn read_real(arithmetic: &mut Arithmetic, word: &[u8]) -> Outcome<Option<Value>> {
    if arithmetic.precision == Precision::DOUBLES
        && let Some(x) = str::from_utf8(word).ok().and_then(|word| word.parse::<f64>().ok())
        && x.is_finite()
    {
        return Ok(DoubleInterval::widened(x, x).map(Value::Near));
    }
    match Scientific::read(word).map(|number| number.value(arithmetic)).transpose() {
        Err(Stop::Limit(Limit::Size)) => Ok(None),
        number => number,
    }
}
