//! The chance in `f64` arithmetic, within 1 ulp for every input.
//!
//! With k = min(P, Q) / max(P, Q) and c(j) = 1 - k^j, the chance is c(n)/c(n+m), times k^m if the
//! first player is the weaker. As k < 1, nothing overflows. As P - Q = p - q, c(1) comes without
//! cancellation, and `power` keeps it so for every j.
//!
//! Each c(j) has a relative error below 2^-92 and k^m one below 2^-78, so the result is within
//! 2^-77 of the exact chance before it is rounded. That makes it the nearest double or, close to
//! a midpoint and among subnormals, a neighbour of that one.

mod double_double;
mod power;

use double_double::DoubleDouble;
use power::{Power, Scaled};

use super::InvalidProbability;

/// The chance that the player with `n` sweets and skill `p` takes all from the one with `m` and
/// `q`. It is never nan and lies in [0, 1].
///
/// ```
/// use counterplay_core::ruin::fast;
///
/// assert_eq!(fast::chance(1, 3, 0.2, 0.2), Ok(0.25));
/// assert!(fast::chance(1, 3, 1.5, 0.2).is_err());
/// ```
pub fn chance(n: u64, m: u64, p: f64, q: f64) -> Result<f64, InvalidProbability> {
    if !(0.0..=1.0).contains(&p) {
        return Err(InvalidProbability::P);
    }
    if !(0.0..=1.0).contains(&q) {
        return Err(InvalidProbability::Q);
    }
    Ok(if n == 0 {
        0.0
    } else if m == 0 {
        1.0
    } else if p == 0.0 || q == 1.0 {
        0.0
    } else if q == 0.0 || p == 1.0 {
        1.0
    } else if p == q {
        let (n, m) = (DoubleDouble::from(n), DoubleDouble::from(m));
        (n / (n + m)).hi
    } else {
        unequal_chance(n, m, p, q)
    })
}

fn unequal_chance(n: u64, m: u64, p: f64, q: f64) -> f64 {
    let k = ratio(p.min(q), p.max(q));
    let (own, other) = (k.raise(n), k.raise(m));
    let share = own.complement / own.complement_of_product(other);
    if p > q { share.hi } else { (other.value * Scaled::new(share, 0)).to_f64() }
}

/// k and 1 - k for skills 0 < `weak` < `strong` < 1.
fn ratio(weak: f64, strong: f64) -> Power {
    // Exponents are split off first, so that subnormal skills lose nothing in the products.
    let (weak_fraction, weak_exponent) = libm::frexp(weak);
    let (strong_fraction, strong_exponent) = libm::frexp(strong);
    let gain = DoubleDouble::from(strong_fraction) * DoubleDouble::sum(1.0, -weak);
    let loss = DoubleDouble::from(weak_fraction) * DoubleDouble::sum(1.0, -strong);
    let lead = DoubleDouble::sum(strong_fraction, -libm::ldexp(weak, -strong_exponent));
    Power {
        value: Scaled::new(loss / gain, weak_exponent - strong_exponent),
        complement: lead / gain,
    }
}
