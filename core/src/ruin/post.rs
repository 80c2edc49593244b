//! The method of the published solution to HDU 1204, operation for operation, faults intact.

/// Within this distance of K = 1 the method treats the game as fair.
pub const GUARD: f64 = 1e-12;

/// The number that the published program hands to `printf`.
///
/// The powers come from the C library's `pow`. The sum of the stakes wraps around, as it does in
/// the compiled program.
pub fn chance(n: i32, m: i32, p: f64, q: f64) -> f64 {
    match (n, m) {
        (0, _) => return 0.0,
        (_, 0) => return 1.0,
        _ if p == 0.0 || q == 1.0 => return 0.0,
        _ => {}
    }
    let (stake, total) = (f64::from(n), f64::from(m.wrapping_add(n)));
    let k = q * (1.0 - p) / (p * (1.0 - q));
    if (k - 1.0).abs() < GUARD {
        stake / total
    } else {
        (1.0 - k.powf(stake)) / (1.0 - k.powf(total))
    }
}
