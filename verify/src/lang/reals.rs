//! Powers, roots and the other functions of real numbers.

use std::borrow::Cow;
use std::cmp::Ordering::{Equal, Greater, Less};
use std::f64::consts::PI;

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::functions::{self, Elementary};
use counterplay_core::exact::interval::{Interval, MAX_ANGLE_BITS};
use rug::ops::Pow;
use rug::{Integer, Rational};

use super::Operator::{Add, Divide, Multiply, Power, Subtract};
use super::arithmetic::{DIVISION_BY_ZERO, MAX_BITS, bits, enclosed, near};
use super::residues::Residue;
use super::{Arithmetic, Evaluated, Limit, Precision, Relation, Stop, Value};

/// A whole power or a factorial of up to this many bits is exact at every precision.
const SMALL_BITS: u64 = 1 << 12;

/// The steps for a function of an interval in doubles.
const DOUBLE_STEPS: u64 = 2;

pub(super) const OUTSIDE: Stop = Stop::Undefined("a function is given a number outside its domain");

/// Where a function is defined: the relations that its argument must have to some integers.
pub type Bounds = &'static [(Relation, i64)];

impl Arithmetic {
    fn exact_bits(&self) -> u64 {
        self.precision.fraction_bits().max(if self.modulus.is_some() { 0 } else { SMALL_BITS })
    }

    /// A function that only rises or only falls where it is defined.
    pub(super) fn monotonic(&mut self, x: &Value, f: Elementary, bounds: Bounds) -> Evaluated {
        if let Value::Float(x) = x {
            return Ok(x.map(f.double));
        }
        let mut x = Cow::Borrowed(x);
        for &(relation, end) in bounds {
            self.confine(&mut x, relation, end)?;
        }
        if let Value::Infinite(sign) = *x {
            let end = f64::from(sign as i8) * f64::INFINITY;
            let limit = Interval::new(self.precision.interval_bits(), end, end);
            return match limit.monotonic(f.rounded) {
                limit if limit.is_finite() => self.real(limit),
                limit => Ok(Value::Infinite(limit.low.cmp0().ok_or(OUTSIDE)?)),
            };
        }
        if self.precision == Precision::DOUBLES {
            self.spend(DOUBLE_STEPS)?;
            return enclosed(near(&x)?.monotonic(f.double));
        }
        self.through_mpfr(&x, |x| Some(x.monotonic(f.rounded)))
    }

    /// Makes sure that `x` has this relation to the end of a domain. Where no precision can tell `x`
    /// from a closed end, it counts as inside, and its interval is cut off there. The result then
    /// still encloses the function's value, wherever in the domain `x` lies.
    fn confine(&mut self, x: &mut Cow<Value>, relation: Relation, end: i64) -> Evaluated<()> {
        let (end, is_closed) = (Value::Int(end), relation.allows(Equal) == Some(true));
        if is_closed && self.precision >= Precision::HIGHEST && x.is_inexact() && x.is_sharp() {
            let side = if relation == Relation::AtLeast { Greater } else { Less };
            *x = Cow::Owned(match self.compare(x, &end) {
                Err(Stop::Undecided) if self.precision == Precision::AT_ENDS => end.clone(),
                Err(Stop::Undecided) => self.extreme(side, x, &end)?,
                order => order.map(|_| (**x).clone())?,
            });
        }
        self.holds(relation, x, &end)?.then_some(()).ok_or(OUTSIDE)
    }

    pub(super) fn wave(&mut self, x: &Value, f: Elementary) -> Evaluated {
        if let Value::Float(x) = x {
            return Ok(x.map(f.double));
        }
        if x.is_infinite() {
            return Err(OUTSIDE);
        }
        if self.precision == Precision::DOUBLES {
            self.spend(DOUBLE_STEPS)?;
            return enclosed(near(x)?.wave(f.double));
        }
        // Reducing an angle takes as many bits of pi as the angle has.
        let angle_bits = self.interval(x)?.low.get_exp().unwrap_or(0).clamp(0, MAX_ANGLE_BITS);
        self.spend(angle_bits as u64 / 8)?;
        self.through_mpfr(x, |x| Some(x.wave(f.rounded)))
    }

    pub(super) fn through_mpfr(
        &mut self,
        x: &Value,
        f: impl Fn(&Interval) -> Option<Interval>,
    ) -> Evaluated {
        self.spend(200 + u64::from(self.precision.interval_bits()).pow(2) / 512)?;
        let image = f(&*self.interval(x)?).ok_or(Stop::Undecided)?;
        self.real(image)
    }

    /// Pays for what `gamma` and its kin cost beyond an elementary function.
    pub(super) fn spend_on_series(&mut self) -> Evaluated<()> {
        self.spend(u64::from(self.precision.interval_bits()).pow(2) / 16)
    }

    pub(super) fn pi(&mut self) -> Evaluated {
        if self.precision == Precision::DOUBLES {
            return enclosed(DoubleInterval::widened(PI, PI));
        }
        self.real(Interval::pi(self.precision.interval_bits()))
    }

    pub(super) fn exp(&mut self, x: &Value) -> Evaluated {
        self.monotonic(x, functions::EXP, &[])
    }

    pub(super) fn log(&mut self, x: &Value) -> Evaluated {
        self.monotonic(x, functions::LOG, &[(Relation::Greater, 0)])
    }

    /// The square or cube root, which is exact where it is rational.
    pub(super) fn root(&mut self, x: &Value, degree: u32) -> Evaluated {
        if let (Value::Near(near), 2) = (x, degree)
            && near.low > 0.0
        {
            return enclosed(near.sqrt());
        }
        match self.rational_root(x, degree)? {
            Some(root) => Ok(root),
            None if degree == 2 => self.monotonic(x, functions::SQRT, &[(Relation::AtLeast, 0)]),
            None => self.monotonic(x, functions::CBRT, &[]),
        }
    }

    fn rational_root(&mut self, x: &Value, degree: u32) -> Evaluated<Option<Value>> {
        let exact = x.as_exact().filter(|_| !matches!(x, Value::Float(_)));
        let Some(x) = exact.filter(|x| **x >= 0 || degree % 2 == 1) else { return Ok(None) };
        self.spend_on_bits(bits(&x), false)?;
        let root = |whole: &Integer| {
            let (root, rest) = whole.clone().root_rem(Integer::new(), degree);
            (rest == 0).then_some(root)
        };
        Ok(root(x.numer()).zip(root(x.denom())).map(|terms| Rational::from(terms).into()))
    }

    pub(super) fn power(&mut self, base: &Value, exponent: &Value) -> Evaluated {
        match (base, exponent) {
            (Value::Near(base), &Value::Int(times @ 1..)) => {
                self.spend(DOUBLE_STEPS)?;
                enclosed(base.power(times as u64))
            }
            (Value::Int(1), _) | (_, Value::Int(0)) => Ok(Value::Int(1)),
            _ if exponent.is_integer() && *base != Value::Int(0) => {
                self.whole_power(base, exponent)
            }
            _ => self.real_power(base, exponent),
        }
    }

    /// A power whose base may not be negative.
    pub(super) fn real_power(&mut self, base: &Value, exponent: &Value) -> Evaluated {
        match self.sign(base) {
            Ok(Greater) => {}
            Ok(Equal) if self.sign(exponent)?.is_gt() => return Ok(Value::Int(0)),
            Ok(Equal) => return Err(DIVISION_BY_ZERO),
            Ok(Less) => {
                let negative = Stop::Undefined("a negative number is raised to a fraction");
                return Err(if exponent.is_inexact() { Stop::Undecided } else { negative });
            }
            // The power rises with its base, from 0 at 0.
            Err(Stop::Undecided) if self.sign(exponent)?.is_gt() && !exponent.is_infinite() => {
                let mut base = Cow::Borrowed(base);
                self.confine(&mut base, Relation::AtLeast, 0)?;
                let high = Some(self.interval(&base)?.high.clone()).filter(rug::Float::is_finite);
                let high = high.ok_or(Stop::Undecided)?;
                let most = self.real(Interval { low: high.clone(), high })?;
                let most = self.power(&most, exponent)?;
                let high = self.interval(&most)?.high.clone();
                return self.real(Interval { low: rug::Float::new(high.prec()), high });
            }
            Err(stop) => return Err(stop),
        }
        if let Some(fraction) = exponent.as_exact()
            && let Some(degree) = fraction.denom().to_u32()
            && let Some(root) = self.rational_root(base, degree)?
        {
            return self.power(&root, &fraction.numer().clone().into());
        }
        let log = self.log(base)?;
        self.apply(Multiply, &log, exponent).and_then(|product| self.exp(&product))
    }

    fn whole_power(&mut self, base: &Value, exponent: &Value) -> Evaluated {
        if self.sign(exponent)?.is_lt() {
            let inverse = self.apply(Divide, &Value::Int(1), base)?;
            let times = self.negate(exponent)?;
            return self.power(&inverse, &times);
        }
        let Value::Int(times) = *exponent else {
            // The base is squared once for each bit of the exponent.
            let times = exponent.integer()?;
            return self.by_squaring(base, times.significant_bits(), |bit| times.get_bit(bit));
        };
        if let Some(exact) = base.as_exact() {
            let size = (bits(&exact) - 2).max(1).saturating_mul(times as u64);
            let fraction_bits = self.precision.fraction_bits();
            if size <= if exact.is_integer() { self.exact_bits() } else { fraction_bits } {
                self.spend_on_bits(size, false)?;
                return Ok(Rational::from((&*exact).pow(times as u32)).into());
            }
        }
        self.by_squaring(base, times.ilog2() + 1, |bit| times >> bit & 1 == 1)
    }

    fn by_squaring(&mut self, base: &Value, size: u32, has_bit: impl Fn(u32) -> bool) -> Evaluated {
        if *base == Value::Int(-1) {
            return Ok(Value::Int(if has_bit(0) { -1 } else { 1 }));
        }
        if self.modulus.is_some() && (matches!(base, Value::Residue(_)) || !base.is_inexact()) {
            return self.residue_of_power(base, size, has_bit);
        }
        // An even power of an interval around 0 must not reach below it.
        let base = if has_bit(0) { base.clone() } else { self.abs(base)? };
        let base = match base {
            _ if base.is_inexact() => base,
            _ if self.precision == Precision::DOUBLES => Value::Near(near(&base)?),
            _ => Value::Real(self.interval(&base)?.into_owned().into()),
        };
        let mut power = base.clone();
        for bit in (0..size - 1).rev() {
            self.spend(1)?;
            power = self.apply(Multiply, &power, &power)?;
            if has_bit(bit) {
                power = self.apply(Multiply, &power, &base)?;
            }
            if power.as_exact().is_some_and(|exact| bits(&exact) > self.exact_bits()) {
                power = Value::Real(self.interval(&power)?.into_owned().into());
            }
        }
        Ok(power)
    }

    pub(super) fn gamma(&mut self, x: &Value) -> Evaluated {
        if let Value::Float(x) = x {
            return Ok(x.map(functions::GAMMA.double));
        } else if x.is_infinite() {
            return if self.sign(x)?.is_gt() { Ok(x.clone()) } else { Err(OUTSIDE) };
        }
        if !x.is_integer() {
            self.spend_on_series()?;
            return self.through_mpfr(x, Interval::gamma);
        }
        self.apply(Subtract, x, &Value::Int(1)).and_then(|n| self.factorial(&n))
    }

    pub(super) fn factorial(&mut self, n: &Value) -> Evaluated {
        let whole = n.integer()?;
        if whole < 0 {
            return Err(Stop::Undefined("a factorial or gamma has a pole there"));
        }
        if self.modulus.is_some() && whole > self.exact_bits() / 6 {
            return self
                .residue_of_factorial(whole.to_u64().unwrap_or(u64::MAX))
                .map(|residue| Value::Residue(Residue::whole(residue)));
        }
        let small = whole.to_u32().ok_or(Limit::Size)?;
        let size = u64::from(small) * u64::from(whole.significant_bits());
        if size > self.exact_bits() && self.modulus.is_none() {
            return self.through_mpfr(&Value::Int(i64::from(small) + 1), Interval::gamma);
        }
        self.spend_on_bits(size, false).map(|()| Integer::from(Integer::factorial(small)).into())
    }

    /// The binomial coefficient. It is 0 if k is negative, or above an n that is not.
    pub(super) fn binomial(&mut self, n: &Value, k: &Value) -> Evaluated {
        if let (&Value::Int(n), &Value::Int(k)) = (n, k)
            && self.modulus.is_some()
            && (0..=n).contains(&k)
        {
            let size =
                (k.min(n - k) as u64).saturating_mul(u64::from((n | 1).ilog2()) + 2).min(n as u64);
            if size > self.exact_bits() {
                return self.residue_of_binomial(n as u64, k as u64);
            }
        }
        let (top, k) = (n.integer()?, k.integer()?);
        let k = if top >= 0 { k.clone().min(&top - k) } else { k };
        if k < 0 {
            return Ok(Value::Int(0));
        }
        let small = k.to_u32().ok_or(Limit::Size)?;
        let size = u64::from(small) * u64::from((top.clone().abs() + small).significant_bits());
        let size = size.min(top.to_u64().unwrap_or(u64::MAX));
        if size <= self.exact_bits() || (top < 0 && size <= MAX_BITS) {
            return self.spend_on_bits(size, true).map(|()| top.binomial(small).into());
        }
        if top < 0 {
            return Err(Limit::Size.into());
        }
        let mut quotient = self.factorial(n)?;
        for below in [top - small, small.into()] {
            let below = self.factorial(&below.into())?;
            quotient = self.apply(Divide, &quotient, &below)?;
        }
        Ok(quotient)
    }

    pub(super) fn hypot(&mut self, a: &Value, b: &Value) -> Evaluated {
        if let Some((width, [a, b])) = self.as_floats([a, b])? {
            return Ok(Value::float(width, functions::hypot(a, b)));
        }
        let (a, b) = (self.apply(Power, a, &Value::Int(2))?, self.apply(Power, b, &Value::Int(2))?);
        self.apply(Add, &a, &b).and_then(|sum| self.root(&sum, 2))
    }

    pub(super) fn atan2(&mut self, y: &Value, x: &Value) -> Evaluated {
        if let Some((width, [y, x])) = self.as_floats([y, x])? {
            return Ok(Value::float(width, functions::atan2(y, x)));
        }
        let atan = |this: &mut Self, a, b| {
            this.apply(Divide, a, b).and_then(|slope| this.monotonic(&slope, functions::ATAN, &[]))
        };
        match self.sign(x) {
            Ok(Greater) => return atan(self, y, x),
            Ok(_) | Err(Stop::Undecided) => {}
            Err(stop) => return Err(stop),
        }
        let (side, pi) = (self.sign(y)?, self.pi()?);
        if side.is_eq() {
            let origin = Stop::Undefined("the origin has no angle");
            return if self.sign(x)?.is_lt() { Ok(pi) } else { Err(origin) };
        }
        let right_angle = self.apply(Divide, &pi, &Value::Int(2 * side as i64))?;
        let rest = atan(self, x, y)?;
        self.apply(Subtract, &right_angle, &rest)
    }
}
