//! Error in units in the last place.

/// How many steps from one double to the next lead from `a` to `b`, or `None` if either is nan.
/// The two zeros are one point.
pub fn ulps_between(a: f64, b: f64) -> Option<u64> {
    Some(rank(a)?.abs_diff(rank(b)?))
}

fn rank(x: f64) -> Option<i64> {
    let magnitude = x.abs().to_bits().cast_signed();
    (!x.is_nan()).then_some(if x < 0.0 { -magnitude } else { magnitude })
}
