//! Any stakes and skills, in double-double arithmetic with exponents of its own.
//!
//! As P - Q = p - q, c(1) comes without cancellation, and `power` keeps it so for every j. Each
//! c(j) has a relative error below 2^-92 and k^m one below 2^-78, so the result is within 2^-77 of
//! the exact chance before it is rounded.

use super::double_double::DoubleDouble;
use super::power::{Power, Scaled};
use super::{Game, midpoint};
use crate::ruin::InvalidProbability;

pub fn chance((n, m, p, q): Game) -> Result<f64, InvalidProbability> {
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
    } else if p == q && n.max(m) < 1 << 52 {
        // Both terms are exact, so the division rounds correctly.
        n as f64 / (n + m) as f64
    } else {
        let (low, high) = estimate(n, m, p, q).round();
        if low == high { low } else { midpoint::nearer((n, m, p, q), low, high) }
    })
}

fn estimate(n: u64, m: u64, p: f64, q: f64) -> Scaled {
    if p == q {
        let (n, m) = (DoubleDouble::from(n), DoubleDouble::from(m));
        return Scaled::new(n / (n + m), 0);
    }
    let k = ratio(p.min(q), p.max(q));
    let (own, other) = (k.raise(n), k.raise(m));
    let share = Scaled::new(own.complement / own.complement_of_product(other), 0);
    if p > q { share } else { other.value * share }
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
