//! On which side of a half-way point the chance lies, in big integers.
//!
//! Let t be that point. For the stronger player let j = n and c = 1 - t, and for the weaker j = m
//! and c = t. Then chance - t has the sign of g = c - k^j + (1 - c)k^(n+m), or for the weaker the
//! opposite. g is enclosed in fixed point with ever more bits, which ends unless g is 0. In that
//! case the stakes are small, and the exact terms soon fit.
//!
//! Nor can g hide below every enclosure as a stake grows, for that takes k^j = c, and k is never a
//! binary fraction. With skills a/2^i < b/2^l in lowest terms, b would have to divide a, which
//! makes i > l, and 2^i - a would have to divide 2^l - b, which is then smaller.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::Game;

/// Bits beyond those of the half-way point, in the first enclosure.
const FIRST_BITS: u64 = 192;

/// `low` and `high` are neighbours, and the game has two stakes and skills strictly inside (0, 1).
#[cold]
pub fn nearer(game: Game, low: f64, high: f64) -> f64 {
    let places = places(low).max(places(high));
    let half_way = fixed(low, places) + fixed(high, places);
    match compare(game, &half_way, places + 1) {
        Ordering::Less => low,
        Ordering::Equal if low.to_bits().is_multiple_of(2) => low,
        _ => high,
    }
}

/// The binary places of a double's last bit.
fn places(x: f64) -> u64 {
    1075 - (x.to_bits() >> 52).max(1)
}

/// `x` · 2^`scale`, for a scale of at least [`places`].
fn fixed(x: f64, scale: u64) -> BigUint {
    let leading_one = u64::from(x.is_normal()) << 52;
    BigUint::from(x.to_bits() & ((1 << 52) - 1) | leading_one) << (scale - places(x))
}

fn one(scale: u64) -> BigUint {
    BigUint::from(1u8) << scale
}

/// The order of the chance and `t` / 2^`scale`.
fn compare((n, m, p, q): Game, t: &BigUint, scale: u64) -> Ordering {
    let sweets = u128::from(n) + u128::from(m);
    if p == q {
        return (BigUint::from(n) << scale).cmp(&(t * sweets));
    }
    let skill_scale = places(p).max(places(q));
    let [weak, strong] = [p.min(q), p.max(q)].map(|skill| fixed(skill, skill_scale));
    let both = &weak * &strong;
    let k = [weak, strong].map(|skill| (skill << skill_scale) - &both);
    if p > q {
        sign_of_g(&k, n.into(), sweets, &(one(scale) - t), scale)
    } else {
        sign_of_g(&k, m.into(), sweets, t, scale).reverse()
    }
}

fn sign_of_g(
    [above, below]: &[BigUint; 2],
    j: u128,
    sweets: u128,
    c: &BigUint,
    scale: u64,
) -> Ordering {
    let rest = one(scale) - c;
    let mut bits = scale + FIRST_BITS;
    loop {
        if let Ok(sweets) = u32::try_from(sweets)
            && u64::from(sweets) * below.bits() <= 4 * bits
        {
            let positive = c * below.pow(sweets) + &rest * above.pow(sweets);
            return positive.cmp(&((above.pow(j as u32) * below.pow(sweets - j as u32)) << scale));
        }
        let scaled = above << bits;
        let bound = |exponent, up: bool| {
            let k = (&scaled + if up { below - 1u8 } else { BigUint::ZERO }) / below;
            power(&k, exponent, bits, up)
        };
        let positive = |up| (c << bits) + &rest * bound(sweets, up);
        if positive(false) > bound(j, true) << scale {
            return Ordering::Greater;
        }
        if positive(true) < bound(j, false) << scale {
            return Ordering::Less;
        }
        bits *= 2;
    }
}

/// `base`^`exponent` in fixed point, with every product rounded up or every one down.
fn power(base: &BigUint, exponent: u128, bits: u64, up: bool) -> BigUint {
    let carry = if up { one(bits) - 1u8 } else { BigUint::ZERO };
    let times = |a: &BigUint, b: &BigUint| (a * b + &carry) >> bits;
    (0..exponent.ilog2()).rev().fold(base.clone(), |power, bit| {
        let square = times(&power, &power);
        if exponent >> bit & 1 == 1 { times(&square, base) } else { square }
    })
}

/// Large stakes come here about once in a million games, so this asks about points that are not close.
#[cfg(test)]
mod tests {
    use super::nearer;
    use crate::ruin::fast::chance;

    #[test]
    fn the_nearest_double_is_nearer_than_either_neighbour() {
        let stakes = [1, 2, 7, 60, 1000, 123_456_789, 1 << 55, u64::MAX];
        let skills = [1e-300, 0.1, 0.5, 0.500_000_001, 0.5f64.next_up(), 0.75, 1f64.next_down()];
        for (n, m) in stakes.into_iter().flat_map(|n| stakes.map(|m| (n, m))) {
            for (p, q) in skills.into_iter().flat_map(|p| skills.map(|q| (p, q))) {
                let (game, nearest) = ((n, m, p, q), chance(n, m, p, q).unwrap());
                assert!(
                    nearest == 0.0 || nearer(game, nearest.next_down(), nearest) == nearest,
                    "{game:?}"
                );
                assert!(
                    nearest == 1.0 || nearer(game, nearest, nearest.next_up()) == nearest,
                    "{game:?}"
                );
            }
        }
    }
}
