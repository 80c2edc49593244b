//! A cheap enclosure of the exact chance, which spares sweeps almost all big-number work.
//!
//! With k = min(P, Q) / max(P, Q) and S(j) = 1 + k + ... + k^(j-1), the chance is S(n)/S(n+m),
//! times k^m if the first player is the weaker. Nothing is subtracted, so each rounding costs
//! one factor (1 ± u), u = 2^-53, and the factors can be counted:
//!
//! - k has 3: two conversions of exact integers and a division;
//! - k^(a+b) = k^a k^b, so k^j has at most 4j - 1;
//! - S(a+b) = S(a) + k^a S(b), so S(j) has at most 5(j - 1);
//! - the chance has at most 4m + 5n + 5(n+m) ≤ 10(n+m).
//!
//! For n + m ≤ 2^32 the relative error is thus below 11(n+m)u. The enclosure takes 16(n+m)u,
//! which also pays for the roundings of its own ends. A product that underflows is off by at most
//! 2^-1075, and all later steps together magnify that by less than 2^70.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

/// The largest n + m for which the bound above is claimed.
pub const MAX_SWEETS: u64 = 1 << 32;

const RELATIVE_RADIUS_PER_SWEET: f64 = 16.0 * (f64::EPSILON / 2.0);
const UNDERFLOW_RADIUS: f64 = 1e-280;

/// A double, or what stands for one in the proofs.
pub(crate) trait Number:
    Copy + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl Number for f64 {}

/// An exact probability, not necessarily in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The probability is `hits / (hits + misses)`.
    pub hits: u64,
    pub misses: u64,
}

/// An interval that contains the exact chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    pub low: f64,
    pub high: f64,
}

/// Encloses the first player's chance, or gives `None` past [`MAX_SWEETS`].
#[inline]
pub fn enclose(n: u64, m: u64, p: Odds, q: Odds) -> Option<Enclosure> {
    let gain = u128::from(p.hits) * u128::from(q.misses);
    let loss = u128::from(q.hits) * u128::from(p.misses);
    if n == 0 || m == 0 || gain == 0 {
        let chance = f64::from(n != 0 && m == 0);
        return Some(Enclosure { low: chance, high: chance });
    }
    let k = double(gain.min(loss)) / double(gain.max(loss));
    Some(enclose_by_ratio(n, m, [k], [gain < loss])?[0])
}

/// The nearest double. Converting 128 bits is a call, which a function of its own keeps from being made in any case.
#[inline]
fn double(whole: u128) -> f64 {
    #[cold]
    #[inline(never)]
    fn of_wide(whole: u128) -> f64 {
        whole as f64
    }
    i64::try_from(whole).map_or_else(|_| of_wide(whole), |short| short as f64)
}

/// The same for several games with the same stakes, both above 0. P and Q come as exact whole
/// numbers in proportion to them. Where both are 0, the ends are nan.
#[inline(always)]
pub fn enclose_several<const GAMES: usize>(
    n: u64,
    m: u64,
    gain: [f64; GAMES],
    loss: [f64; GAMES],
) -> Option<[Enclosure; GAMES]> {
    let is_weaker: [bool; GAMES] = from_fn(|i| gain[i] < loss[i]);
    let k = from_fn(|i| {
        let (less, more) = if is_weaker[i] { (gain[i], loss[i]) } else { (loss[i], gain[i]) };
        less / more
    });
    enclose_by_ratio(n, m, k, is_weaker)
}

#[inline(always)]
fn enclose_by_ratio<const GAMES: usize>(
    n: u64,
    m: u64,
    k: [f64; GAMES],
    is_weaker: [bool; GAMES],
) -> Option<[Enclosure; GAMES]> {
    let sweets = n.checked_add(m).filter(|&sum| sum <= MAX_SWEETS && n.min(m) > 0)?;
    let chances = Series::new(k, n).chances(Series::new(k, m), is_weaker);
    Some(from_fn(|i| {
        let (low, high) = ends(chances[i], sweets as f64);
        Enclosure { low, high }
    }))
}

#[inline(always)]
pub(crate) fn ends<N: Number>(chance: N, sweets: N) -> (N, N) {
    let radius = chance * (sweets * RELATIVE_RADIUS_PER_SWEET.into()) + UNDERFLOW_RADIUS.into();
    (chance - radius, chance + radius)
}

impl Enclosure {
    /// The multiple of `1 / steps` that every point of the interval rounds to, as a count of
    /// steps. `None` unless every point is also further than `window` from a half-way point.
    #[inline]
    pub fn round_clear_of_ties(self, steps: u32, window: f64) -> Option<u64> {
        self.is_clear_of_ties(steps, window).then(|| self.centre(steps) as u64)
    }

    /// Whether [`Self::round_clear_of_ties`] has an answer. It has none for a nan.
    #[inline(always)]
    pub fn is_clear_of_ties(self, steps: u32, window: f64) -> bool {
        let (centre, steps) = (self.centre(steps), f64::from(steps));
        // Each side below takes a few roundings of numbers up to `steps`, and `window` may itself
        // be rounded. 1e-14 is 90 such roundings.
        let reach = 0.5 - (window + 1e-14) * steps;
        (self.low * steps > centre - reach) & (self.high * steps < centre + reach)
    }

    /// A whole number of steps near the lower end. The sum has no room for a fraction.
    #[inline(always)]
    fn centre(self, steps: u32) -> f64 {
        const WHOLE: f64 = (3u64 << 51) as f64;
        self.low * f64::from(steps) + WHOLE - WHOLE
    }
}

/// k^j and S(j) for one j and several k.
#[derive(Clone, Copy)]
pub(crate) struct Series<N, const GAMES: usize> {
    pub power: [N; GAMES],
    pub sum: [N; GAMES],
}

impl<N: Number, const GAMES: usize> Series<N, GAMES> {
    #[inline(always)]
    pub fn new(k: [N; GAMES], terms: u64) -> Self {
        let one_term = Self { power: k, sum: [1.0.into(); GAMES] };
        let mut series = one_term;
        for bit in (0..terms.ilog2()).rev() {
            series = series.then(series);
            if terms >> bit & 1 == 1 {
                series = series.then(one_term);
            }
        }
        series
    }

    #[inline(always)]
    pub fn then(self, rest: Self) -> Self {
        Self {
            power: from_fn(|i| self.power[i] * rest.power[i]),
            sum: from_fn(|i| self.sum[i] + self.power[i] * rest.sum[i]),
        }
    }

    /// The chances of the player whose stake this series is for.
    #[inline(always)]
    pub fn chances(self, other: Self, is_weaker: [bool; GAMES]) -> [N; GAMES] {
        let whole = self.then(other);
        from_fn(|i| {
            self.sum[i] / whole.sum[i] * if is_weaker[i] { other.power[i] } else { 1.0.into() }
        })
    }
}
