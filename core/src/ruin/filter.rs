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

/// The largest n + m for which the bound above is claimed.
pub const MOST_SWEETS: u64 = 1 << 32;

const RELATIVE_RADIUS_PER_SWEET: f64 = 16.0 * (f64::EPSILON / 2.0);
const UNDERFLOW_RADIUS: f64 = 1e-280;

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

/// Encloses the first player's chance, or gives `None` past [`MOST_SWEETS`].
#[inline]
pub fn enclose(n: u64, m: u64, p: Odds, q: Odds) -> Option<Enclosure> {
    let gain = u128::from(p.hits) * u128::from(q.misses);
    let loss = u128::from(q.hits) * u128::from(p.misses);
    if n == 0 || m == 0 || gain == 0 {
        let chance = f64::from(n != 0 && m == 0);
        return Some(Enclosure { low: chance, high: chance });
    }
    let sweets = n.checked_add(m).filter(|&sum| sum <= MOST_SWEETS)?;

    let k = gain.min(loss) as f64 / gain.max(loss) as f64;
    let (own, other) = (Series::new(k, n), Series::new(k, m));
    let share = own.sum / own.then(other).sum;
    let chance = if gain < loss { share * other.power } else { share };

    let radius = chance * (sweets as f64 * RELATIVE_RADIUS_PER_SWEET) + UNDERFLOW_RADIUS;
    Some(Enclosure { low: chance - radius, high: chance + radius })
}

impl Enclosure {
    /// The multiple of `1 / steps` that every point of the interval rounds to, as a count of
    /// steps. `None` unless every point is also further than `window` from a half-way point.
    #[inline]
    pub fn round_clear_of_ties(self, steps: u32, window: f64) -> Option<u64> {
        let steps = f64::from(steps);
        let nearest = (self.low * steps + 0.5) as u32;
        // Each side below takes a few roundings of numbers up to `steps`, and `window` may itself
        // be rounded. 1e-14 is 90 such roundings.
        let reach = 0.5 - (window + 1e-14) * steps;
        let centre = f64::from(nearest);
        (self.low * steps > centre - reach && self.high * steps < centre + reach)
            .then_some(nearest.into())
    }
}

/// k^j and S(j) for one j.
#[derive(Clone, Copy)]
struct Series {
    power: f64,
    sum: f64,
}

impl Series {
    #[inline]
    fn new(k: f64, terms: u64) -> Self {
        let one_term = Self { power: k, sum: 1.0 };
        (0..terms.ilog2()).rev().fold(one_term, |series, bit| {
            let doubled = series.then(series);
            if terms >> bit & 1 == 1 { doubled.then(one_term) } else { doubled }
        })
    }

    #[inline]
    fn then(self, rest: Self) -> Self {
        Self { power: self.power * rest.power, sum: self.sum + self.power * rest.sum }
    }
}
