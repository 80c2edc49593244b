//! Random values and edges for fields of floats. Their ranks alone would give mostly extremes.

use itertools::{Itertools, iproduct};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::random::between;
use crate::domain::{Decimal, Range, Width};

/// Most formulas go wrong somewhere between 2 to minus and plus this power.
const ORDINARY_EXPONENT: f64 = 70.0;

/// A value that is uniform over the ranks, the range or the ordinary exponents, or that lies near
/// an end, 1, a power of 2, the value before or its negative.
pub fn draw(rng: &mut Pcg64Mcg, range: Range, width: Width, before: Option<Decimal>) -> i128 {
    if !range.is_finite() && rng.random_ratio(1, 8) {
        return range.clamp([range.low, range.high - 1, range.high][rng.random_range(0..3)]);
    }
    let [low, high] = [range.low, range.high].map(|end| width.at(end as i64));
    let sign = if high <= 0.0 || (low < 0.0 && rng.random()) { -1.0 } else { 1.0 };
    let share: f64 = rng.random();
    let uniform = low * (1.0 - share) + high * share;
    let (anchor, is_blurred) = match (rng.random_range(0..12), before) {
        (0 | 1, _) => return between(rng, range.low, range.high),
        (2 | 3, _) => (sign * ((2.0 * share - 1.0) * ORDINARY_EXPONENT).exp2(), false),
        (4, _) => (sign * (16.0 * share - 5.0).exp2(), false),
        (5, _) => (if rng.random() { low } else { high }, true),
        (6, _) => {
            (sign * f64::from(rng.random_range(-4..=4) * rng.random_range(0..=8)).exp2(), true)
        }
        (7, Some(before)) => (before.to_f64(), true),
        (8, Some(before)) => (-before.to_f64(), true),
        _ => (uniform, false),
    };
    let index = range.grid.nearest_to(anchor);
    let reach = if is_blurred { (1 << rng.random_range(0..=width.fraction_bits())) - 1 } else { 0 };
    match range.contains(index) {
        true => between(rng, range.clamp(index - reach), range.clamp(index + reach)),
        false => range.clamp(range.grid.nearest_to(uniform)),
    }
}

/// The few values at which a format changes its ways, to be tried in all combinations.
pub fn landmarks(range: Range, width: Width) -> Vec<i128> {
    let (least, largest) = (width.least_normal(), width.largest());
    let sizes = [0.0, 1.0, largest, width.at(1), least, largest.sqrt() * 2.0, least.sqrt() / 2.0];
    let all = iproduct!(sizes, [1.0, -1.0]).map(|(size, sign)| range.grid.nearest_to(size * sign));
    all.map(|index| range.clamp(index)).unique().collect()
}

/// Powers of 2 and 10 of either sign, with their neighbours. Far from 1 there are only some.
pub fn powers(range: Range, width: Width) -> Vec<i128> {
    let ends = [width.at(1), width.least_normal(), width.largest()];
    let far = ends.map(|size| size.log2().round() as i32);
    let is_kept = |power: &i32| {
        let mut marks = far.iter().flat_map(|&end| [end, end / 2]);
        power.abs() <= 65 || power % 16 == 0 || marks.any(|mark| mark.abs_diff(*power) <= 1)
    };
    let twos = (far[0]..=far[2]).filter(is_kept).map(|power| f64::from(power).exp2());
    let tens = (-22..=22).map(|power| 10f64.powi(power));
    let all = iproduct!(twos.chain(tens), [1.0, -1.0], -1..=1);
    let all = all.map(|(size, sign, step)| range.grid.nearest_to(size * sign) + step);
    all.filter(|&index| range.contains(index)).collect()
}
