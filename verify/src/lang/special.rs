//! The error function, the kin of the gamma function, and quotients of logarithms.

use std::cmp::Ordering::{Equal, Greater, Less};

use counterplay_core::exact::functions::{self, Elementary};
use counterplay_core::exact::interval::Interval;
use counterplay_core::exact::special::{self, TermMeter};
use rug::{Integer, Rational};

use super::Operator::{Add, Divide, Multiply, Subtract};
use super::Relation::AtMost;
use super::arithmetic::bits;
use super::builtins::Primitive;
use super::reals::OUTSIDE;
use super::{Arithmetic, Evaluated, Precision, Stop, Value};

/// Up to this sum of its arguments, `beta` comes from `gamma`, and so is exact on integers.
const SMALL_BETA: i64 = 100_000;

impl Arithmetic {
    pub(super) fn error_function(
        &mut self,
        x: &Value,
        f: Elementary,
        image: fn(&Interval) -> Interval,
    ) -> Evaluated {
        if self.precision == Precision::DOUBLES || matches!(x, Value::Float(_) | Value::Infinite(_))
        {
            return self.monotonic(x, f, &[]);
        }
        self.spend_on_series()?;
        self.through_mpfr(x, |x| x.is_finite().then(|| image(x)))
    }

    /// A function with a pole at 0 and at each negative integer, which rises without end.
    pub(super) fn between_poles(
        &mut self,
        x: &Value,
        f: Elementary,
        image: fn(&Interval) -> Option<Interval>,
    ) -> Evaluated {
        match x {
            Value::Float(x) => Ok(x.map(f.double)),
            Value::Infinite(Greater) => Ok(x.clone()),
            _ if (x.is_integer() || x.is_infinite()) && self.sign(x)?.is_le() => Err(OUTSIDE),
            _ => self.spend_on_series().and_then(|()| self.through_mpfr(x, image)),
        }
    }

    /// A function that gives floats the nearest one to its real value, or a nan where it has none.
    pub(super) fn rounded_once(&mut self, x: &[Value], function: Primitive) -> Evaluated {
        let width = x
            .iter()
            .filter_map(|own| if let Value::Float(own) = own { Some(own.width) } else { None })
            .max();
        let Some(width) = width else { return function(self, x) };
        let mut precision = Precision::FRACTIONS;
        loop {
            let mut exact = Self::new(precision, self.steps);
            let reals: Evaluated<Vec<_>> = x.iter().map(|own| exact.unrounded(own)).collect();
            let outcome = reals
                .and_then(|reals| function(&mut exact, &reals))
                .and_then(|value| exact.nearest(width, &value));
            self.steps = exact.steps;
            match (outcome, precision.next()) {
                (Err(Stop::Undecided), Some(next)) => precision = next,
                (Err(Stop::Undefined(_)), _) => return Ok(Value::float(width, f64::NAN)),
                (outcome, _) => return outcome.map(|x| Value::float(width, x)),
            }
        }
    }

    pub(super) fn beta(&mut self, a: &Value, b: &Value) -> Evaluated {
        let all = [a.clone(), b.clone(), self.apply(Add, a, b)?];
        if all[2].is_infinite() {
            return Err(OUTSIDE);
        }
        if self.holds(AtMost, &all[2], &Value::Int(SMALL_BETA))?
            || self.sign(a)?.is_le()
            || self.sign(b)?.is_le()
        {
            let [a, b, sum] = all.map(|x| self.gamma(&x));
            return self
                .apply(Multiply, &a?, &b?)
                .and_then(|above| self.apply(Divide, &above, &sum?));
        }
        let [a, b, sum] = all.map(|x| self.between_poles(&x, functions::LGAMMA, Interval::lgamma));
        let log =
            self.apply(Add, &a?, &b?).and_then(|above| self.apply(Subtract, &above, &sum?))?;
        self.exp(&log)
    }

    /// The part of gamma(a) that its integral has up to `x`, or with `is_upper` from there on.
    pub(super) fn incomplete_gamma(&mut self, a: &Value, x: &Value, is_upper: bool) -> Evaluated {
        match (self.sign(a)?, self.sign(x)?) {
            _ if a.is_infinite() => Err(OUTSIDE),
            (Less | Equal, _) | (_, Less) => Err(OUTSIDE),
            (_, Equal) => Ok(is_upper.into()),
            _ if x.is_infinite() => Ok((!is_upper).into()),
            _ => self.by_series([a, x], |[a, x], meter| {
                special::incomplete_gamma(a, x, is_upper, meter)
            }),
        }
    }

    /// The part of beta(a, b) that its integral has up to `x`.
    pub(super) fn incomplete_beta(&mut self, a: &Value, b: &Value, x: &Value) -> Evaluated {
        let rest = self.apply(Subtract, &Value::Int(1), x)?;
        match (self.sign(a)?.min(self.sign(b)?), self.sign(x)?, self.sign(&rest)?) {
            _ if a.is_infinite() || b.is_infinite() => Err(OUTSIDE),
            (Less | Equal, ..) | (_, Less, _) | (.., Less) => Err(OUTSIDE),
            (_, Equal, _) | (.., Equal) => Ok(x.clone()),
            _ => self.by_series([a, b, x, &rest], |[a, b, x, rest], meter| {
                special::incomplete_beta([a, b], [x, rest], meter)
            }),
        }
    }

    /// Each term of a series is paid for as it comes, as there may be millions.
    fn by_series<const N: usize>(
        &mut self,
        numbers: [&Value; N],
        image: impl Fn([&Interval; N], TermMeter) -> Option<Interval>,
    ) -> Evaluated {
        if self.precision == Precision::DOUBLES {
            return Err(Stop::Undecided);
        }
        (0..N).try_for_each(|_| self.spend_on_series())?;
        let intervals =
            numbers.iter().map(|number| self.interval(number)).collect::<Evaluated<Vec<_>>>()?;
        let (price, mut paid) = (40 + u64::from(self.precision.interval_bits()) / 8, Ok(()));
        let image = image(std::array::from_fn(|nth| &*intervals[nth]), &mut || {
            paid = paid.clone().and_then(|()| self.spend(price));
            paid.is_ok()
        });
        paid.and(image.ok_or(Stop::Undecided)).and_then(|image| self.real(image))
    }
}

/// `x[0]` is the quotient of the logarithms of `x[1]` and `x[2]`. This gives it as a fraction where it is one.
pub fn quotient_of_logarithms(arithmetic: &mut Arithmetic, x: &[Value]) -> Evaluated {
    let (true, Some(a), Some(b)) = (x[0].is_inexact(), x[1].as_exact(), x[2].as_exact()) else {
        return Ok(x[0].clone());
    };
    arithmetic.spend_on_bits(bits(&a) + bits(&b), true)?;
    let sign: i32 = if (*a < 1) == (*b < 1) { 1 } else { -1 };
    let [(above, below), (other_above, other_below)] = [a, b].map(|own| {
        if *own < 1 { own.into_owned().recip() } else { own.into_owned() }.into_numer_denom()
    });
    let are_whole = below == 1 && other_below == 1;
    let ratio = ratio_of_exponents(above, other_above).filter(|ratio| {
        are_whole || ratio_of_exponents(below, other_below).as_ref() == Some(ratio)
    });
    Ok(ratio.map_or(x[0].clone(), |ratio| Value::from(ratio * sign)))
}

/// m/n if the two are the m-th and the n-th power of one integer above 1, by Euclid's algorithm on the exponents.
fn ratio_of_exponents(a: Integer, b: Integer) -> Option<Rational> {
    (a > 1 && b > 1).then_some(())?;
    let (rest, times) = a.remove_factor(&b);
    match rest == 1 {
        true => Some(times.into()),
        false if rest < b => Some(ratio_of_exponents(b, rest)?.recip() + times),
        false => None,
    }
}
