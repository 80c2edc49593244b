//! Intervals of doubles, which are quick and often tight enough.
//!
//! IEEE arithmetic rounds to the nearest double, so the exact result lies between that double's two
//! neighbours. An infinite end means that there is no bound on that side. Each operation gives
//! `None` where it has no bounds at all.

/// The relative error allowed to an elementary function, which is 64 to 128 ulps. A correctly
/// rounded function needs half an ulp, and the rest is a margin.
const FUNCTION_ERROR: f64 = 1.0 / (1u64 << 46) as f64;

/// The absolute error allowed to an elementary function whose result is subnormal.
const FUNCTION_FLOOR: f64 = f64::from_bits(64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DoubleInterval {
    pub low: f64,
    pub high: f64,
}

impl DoubleInterval {
    #[inline]
    pub fn point(x: f64) -> Self {
        Self { low: x, high: x }
    }

    /// Makes an interval from two ends that were each rounded once.
    #[inline]
    pub fn widened(low: f64, high: f64) -> Option<Self> {
        (low <= high).then(|| Self { low: low.next_down(), high: high.next_up() })
    }

    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        Self::widened(self.low + other.low, self.high + other.high)
    }

    #[inline]
    pub fn minus(self, other: Self) -> Option<Self> {
        Self::widened(self.low - other.high, self.high - other.low)
    }

    #[inline]
    pub fn times(self, other: Self) -> Option<Self> {
        self.by_corners(other, |a, b| a * b)
    }

    /// Also returns `None` if the divisor contains 0.
    #[inline]
    pub fn over(self, other: Self) -> Option<Self> {
        (other.low > 0.0 || other.high < 0.0).then(|| self.by_corners(other, |a, b| a / b))?
    }

    #[inline]
    pub fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.high.max(-self.low) }
    }

    /// Returns `None` if the interval reaches below 0.
    pub fn sqrt(self) -> Option<Self> {
        Self::widened(self.low.sqrt(), self.high.sqrt())
    }

    /// Raises the interval to a power of 1 or more.
    #[inline]
    pub fn power(self, times: u64) -> Option<Self> {
        // An even power of an interval around 0 must not reach below it.
        let base = if times % 2 == 1 { self } else { self.abs() };
        let is_positive = base.low >= 0.0;
        let multiply = |a: Self, b: Self| match is_positive {
            true => Self::widened(a.low.max(0.0) * b.low.max(0.0), a.high * b.high),
            false => a.times(b),
        };
        (0..times.ilog2()).rev().try_fold(base, |power, bit| {
            let square = multiply(power, power)?;
            if times >> bit & 1 == 1 { multiply(square, base) } else { Some(square) }
        })
    }

    /// The image under a correctly rounded function that only rises or only falls over the interval.
    #[inline]
    pub fn monotonic(self, function: fn(f64) -> f64) -> Option<Self> {
        let first = function(self.low);
        let last = if self.low == self.high { first } else { function(self.high) };
        let (low, high) = if first < last { (first, last) } else { (last, first) };
        // Where the function overflows, the exact value may still be just below the largest double.
        let (low, high) = (low.min(f64::MAX), high.max(f64::MIN));
        let slack = |end: f64| end.abs() * FUNCTION_ERROR + FUNCTION_FLOOR;
        (!first.is_nan() && !last.is_nan())
            .then(|| Self { low: low - slack(low), high: high + slack(high) })
    }

    /// The image under the sine or the cosine, neither of which is steeper than 1.
    pub fn wave(self, function: fn(f64) -> f64) -> Option<Self> {
        let width = (self.high - self.low).next_up();
        Self::point(self.low).monotonic(function)?.plus(Self { low: -width, high: width })
    }

    /// A corner that is nan, as 0 times infinity is, is left out. The others then cover its limit.
    #[inline]
    fn by_corners(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Option<Self> {
        let [a, b] = [other.low, other.high].map(|end| operation(self.low, end));
        let [c, d] = [other.low, other.high].map(|end| operation(self.high, end));
        Self::widened(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))
    }
}
