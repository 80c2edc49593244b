//! What the fuzz targets assert.

pub mod oracles;
pub mod parsers;

use counterplay::Harness;
use counterplay::domain::Decimal;
use counterplay::judge::Leeway;

pub fn candidate(problem: &str, name: &str) -> Harness<'static> {
    Harness::candidate(problem, name, Leeway::default()).unwrap()
}

/// Whether a case of ruin has K within 1e-4 of 1, and stakes and skills at which nothing can
/// overflow or underflow. A large error there can come only from cancellation.
pub fn is_tame_and_nearly_fair(case: &[Decimal]) -> bool {
    let [n, m, p, q] = [0, 1, 2, 3].map(|field| case[field].to_f64());
    n + m <= 10_000.0 && (0.01..=0.99).contains(&p) && (p - q).abs() < 1e-4 * p * (1.0 - q)
}
