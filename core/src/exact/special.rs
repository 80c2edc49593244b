//! The error function and the kin of the gamma function, on intervals.
//!
//! MPFR has no incomplete beta function, and its incomplete gamma function cannot be stopped. Both are sums here, each
//! with a bound on the terms that are left out.

use rug::Float;

use super::functions::{DIGAMMA, ERF, ERFC, EXP, Elementary, GAMMA, LGAMMA, LOG};
use super::interval::Interval;

/// Is asked before each term of a sum, which gives up if it says no.
pub type TermMeter<'a> = &'a mut dyn FnMut() -> bool;

/// Beside 1, the tail of the error function is worked out to this part of the bits, and to so many at least. Only
/// a difference from 1 shows the rest, and that can ask again with more bits.
const TAIL_PART: u32 = 8;
const LEAST_TAIL_BITS: u32 = 64;

impl Interval {
    fn number(&self, number: f64) -> Self {
        Self::new(self.bits(), number, number)
    }

    fn with_bits(&self, bits: u32) -> Self {
        Self::new(bits, &self.low, &self.high)
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }

    /// All that lies within `size` of it.
    fn widened(&self, size: &Float) -> Self {
        self.plus(&Self { low: -size.clone(), high: size.clone() })
    }

    /// Whether its size is less than 2^-`bits` times that of a positive interval.
    fn is_negligible(&self, beside: &Self, bits: u32) -> bool {
        let exponent = |end: &Float| end.get_exp().map_or(i64::MIN / 2, i64::from);
        self.is_finite()
            && exponent(&self.low).max(exponent(&self.high))
                < exponent(&beside.high) - i64::from(bits)
    }

    fn has_pole(&self) -> bool {
        !self.is_finite() || (self.low <= 0 && self.low.clone().ceil() <= self.high)
    }

    /// `None` if the interval may hold a pole. Between two poles the function only rises.
    pub fn digamma(&self) -> Option<Self> {
        (!self.has_pole()).then(|| self.monotonic(DIGAMMA.rounded))
    }

    /// `None` if the interval may hold a pole or a turning point, where the digamma function is 0.
    fn like_gamma(&self, function: Elementary) -> Option<Self> {
        let is_monotonic = || {
            self.low == self.high
                || self.low > 1.5
                || self.digamma().is_some_and(|slope| slope.low > 0 || slope.high < 0)
        };
        (!self.has_pole() && is_monotonic()).then(|| self.monotonic(function.rounded))
    }

    pub fn gamma(&self) -> Option<Self> {
        self.like_gamma(GAMMA)
    }

    pub fn lgamma(&self) -> Option<Self> {
        self.like_gamma(LGAMMA)
    }

    /// For a finite interval.
    pub fn erf(&self) -> Self {
        if self.high < 0 {
            return self.clone().negated().erf().negated();
        }
        let bits = (self.bits() / TAIL_PART).max(LEAST_TAIL_BITS);
        self.tail(bits).map_or_else(|| self.by_slope(ERF), |tail| self.number(1.0).minus(&tail))
    }

    /// For a finite interval.
    pub fn erfc(&self) -> Self {
        if self.high < 0 {
            return self.number(1.0).minus(&self.erf());
        }
        self.tail(self.bits()).unwrap_or_else(|| self.by_slope(ERFC))
    }

    /// erfc to about so many bits, if the interval lies far enough out for its asymptotic series. MPFR is slowest there.
    fn tail(&self, bits: u32) -> Option<Self> {
        let least = self.low.to_f64();
        (least > 0.0 && least * least * std::f64::consts::LOG2_E > f64::from(bits + 4))
            .then_some(())?;
        let x = self.with_bits(bits + 16);
        let square = x.times(&x);
        let sum = asymptotic_sum(&x.number(0.5), &square, bits, &mut || true)?;
        let root_of_pi = Self::pi(x.bits()).monotonic(Float::sqrt_round);
        let tail = square.negated().monotonic(EXP.rounded).times(&sum).over(&x.times(&root_of_pi));
        Some(tail.with_bits(self.bits()))
    }

    /// One value of erf or erfc, and a bound on how far the others lie from it. Their slope is at most 2·exp(-x²) in size.
    fn by_slope(&self, function: Elementary) -> Self {
        let width = Self::new(32, &self.high - &self.low, &self.high - &self.low).high;
        if width > 1e-9 {
            return self.monotonic(function.rounded);
        }
        let halvings = (self.abs().low.to_f64().powi(2) * 1.44).min(1e6) as i32;
        Self::at(&self.low, function.rounded).widened(&(width << (1 - halvings)))
    }
}

/// 1 + r(0) + r(0)·r(1) + …, for positive ratios that only rise or only fall toward `limit`, which is below 1.
fn positive_sum(
    ratio: impl Fn(&Interval) -> Interval,
    limit: &Interval,
    meter: TermMeter,
) -> Option<Interval> {
    let one = limit.number(1.0);
    let (mut term, mut sum) = (one.clone(), one.clone());
    for nth in 0u32.. {
        meter().then_some(())?;
        let own = ratio(&limit.number(nth.into()));
        term = term.times(&own);
        if term.is_negligible(&sum, limit.bits()) {
            // The rest is less than a geometric series.
            let gap = one.minus(if own.high > limit.high { &own } else { limit });
            if gap.low > 0 {
                return Some(sum.widened(&term.over(&gap).high));
            }
        }
        sum = sum.plus(&term);
    }
    None
}

/// 1 + (a-1)/x + (a-1)(a-2)/x² + … for x > a, or `None` if its terms turn to grow before they are negligible. The
/// integral of t^(s-1)·exp(-t) from x on is at most x^(s-1)·exp(-x) / (1 - max(s-1, 0)/x), which bounds the rest.
fn asymptotic_sum(a: &Interval, x: &Interval, bits: u32, meter: TermMeter) -> Option<Interval> {
    let one = x.number(1.0);
    let (mut term, mut sum, mut rest) = (one.clone(), x.number(0.0), a.clone());
    loop {
        rest = rest.minus(&one);
        let ratio = rest.over(x);
        (meter() && ratio.low > -1 && ratio.high < 1).then_some(())?;
        if term.is_negligible(&one, bits) {
            let size =
                if ratio.high > 0 { term.abs().over(&one.minus(&ratio)) } else { term.abs() };
            return Some(sum.widened(&size.high));
        }
        (sum, term) = (sum.plus(&term), term.times(&ratio));
    }
}

/// The regularized function for positive `a` and `x`: the lower one, or 1 minus that.
pub fn incomplete_gamma(
    a: &Interval,
    x: &Interval,
    is_upper: bool,
    meter: TermMeter,
) -> Option<Interval> {
    let one = x.number(1.0);
    let front =
        a.times(&x.monotonic(LOG.rounded)).minus(x).minus(&a.lgamma()?).monotonic(EXP.rounded);
    let upper = if x.low > a.high { asymptotic_sum(a, x, x.bits(), meter) } else { None };
    let (own, is_own_upper) = match upper {
        Some(sum) => (front.times(&sum).over(x), true),
        None => (
            front
                .times(&positive_sum(|nth| x.over(&a.plus(nth).plus(&one)), &x.number(0.0), meter)?)
                .over(a),
            false,
        ),
    };
    Some(if is_own_upper == is_upper { own } else { one.minus(&own) })
}

/// The regularized function for positive `a` and `b`, given x and 1 - x, which are positive too.
pub fn incomplete_beta(
    [a, b]: [&Interval; 2],
    [x, rest]: [&Interval; 2],
    meter: TermMeter,
) -> Option<Interval> {
    let (one, both) = (x.number(1.0), a.plus(b));
    let logs = a.times(&x.monotonic(LOG.rounded)).plus(&b.times(&rest.monotonic(LOG.rounded)));
    let front =
        logs.plus(&both.lgamma()?).minus(&a.lgamma()?).minus(&b.lgamma()?).monotonic(EXP.rounded);
    // The terms fall from the start on one side of the mean, so the other side is summed from its own end.
    let is_turned = x.times(&b.plus(&one)).low > rest.times(&a.plus(&one)).low;
    let (a, x) = if is_turned { (b, rest) } else { (a, x) };
    let sum = positive_sum(|nth| x.times(&both.plus(nth)).over(&a.plus(nth).plus(&one)), x, meter)?;
    let own = front.times(&sum).over(a);
    Some(if is_turned { one.minus(&own) } else { own })
}
