//! What the fuzz targets assert.

pub mod oracles;
pub mod parsers;

use counterplay::Harness;
use counterplay::domain::Decimal;
use counterplay::judge::Leeway;
use counterplay_core::ruin::fast;

pub fn candidate(problem: &str, name: &str) -> Harness<'static> {
    Harness::candidate(problem, name, Leeway::default()).unwrap()
}

/// The answer of ruin `fast`, or nan if its forms differ. Nine games fill two vectors and leave one.
pub fn fast_in_every_form(n: u64, m: u64, p: f64, q: f64) -> f64 {
    let (alone, games) = (fast::chance(n, m, p, q).unwrap(), [(n, m, p, q); 9]);
    let others = [fast::chances(&games).unwrap(), fast::portable_chances(&games[..1]).unwrap()];
    if others.concat().iter().all(|other| other.to_bits() == alone.to_bits()) {
        alone
    } else {
        f64::NAN
    }
}

/// Whether a case of ruin has K within 1e-4 of 1, and stakes and skills at which nothing can
/// overflow or underflow. A large error there can come only from cancellation.
pub fn is_tame_and_nearly_fair(case: &[Decimal]) -> bool {
    let [n, m, p, q] = [0, 1, 2, 3].map(|field| case[field].to_f64());
    n + m <= 10_000.0 && (0.01..=0.99).contains(&p) && (p - q).abs() < 1e-4 * p * (1.0 - q)
}
