use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::ruin::oracle::Ruin;
use counterplay_core::ruin::{InvalidProbability, fast};
use proptest::prelude::*;

use crate::strategies::{reference_rows, seeded, skills, stake};

/// Nine games fill two vectors and leave one over.
fn assert_nearest(n: u64, m: u64, p: f64, q: f64, nearest: f64) {
    let games = [(n, m, p, q); 9];
    let mut all = vec![fast::chance(n, m, p, q).unwrap()];
    all.extend(fast::chances(&games).unwrap());
    all.extend(fast::portable_chances(&games[..1]).unwrap());
    let is_nearest = |got: &f64| got.to_bits() == nearest.to_bits();
    assert!(all.iter().all(is_nearest), "{n} {m} {p:e} {q:e}: {all:?}, not {nearest:e}");
}

fn assert_matches_oracle(n: u64, m: u64, p: f64, q: f64) {
    let nearest = nearest_double(&Ruin::from_doubles(n, m, p, q).unwrap().chance());
    assert_nearest(n, m, p, q, nearest);
}

#[test]
fn matches_the_reference_values() {
    for (n, m, p, q, nearest) in reference_rows() {
        assert_nearest(n, m, p, q, nearest);
    }
}

#[test]
fn is_nearest_at_the_corners() {
    let stakes = [0, 1, 2, 63, 64, 1074, 1 << 53, (1 << 62) + 1, u64::MAX];
    let skills = [0.0, 5e-324, f64::MIN_POSITIVE, 0.5, 1.0]
        .into_iter()
        .flat_map(|x: f64| [x.next_down(), x, x.next_up()])
        .filter(|x| (0.0..=1.0).contains(x));
    for (n, m) in stakes.into_iter().flat_map(|n| stakes.map(|m| (n, m))) {
        for p in skills.clone() {
            for q in skills.clone() {
                assert_matches_oracle(n, m, p, q);
            }
        }
    }
}

#[test]
fn exact_midpoints_go_to_even() {
    let mut midpoints = 0;
    for (n, m, q) in
        (1..=3).flat_map(|n| (1..=3).flat_map(move |m| (1..1000).map(move |q| (n, m, q))))
    {
        for (p, q) in [(0.5, f64::from(q) / 1000.0), (f64::from(q) / 1000.0, 0.5)] {
            let exact = Ruin::from_doubles(n, m, p, q).unwrap().fraction(u32::MAX).unwrap();
            midpoints += u32::from(
                exact.denom().is_power_of_two() && exact.numer().significant_bits() == 54,
            );
            assert_matches_oracle(n, m, p, q);
        }
    }
    assert!(midpoints > 100, "{midpoints}");
    for odd in [1, 3, 5, 7] {
        assert_matches_oracle((1 << 53) + odd, (1 << 60) - (1 << 53) - odd, 0.3, 0.3);
    }
}

#[test]
fn subnormal_midpoints() {
    for units in 1..200 {
        for q in [0.5, 0.25, 0.4, 2.0 / 3.0, 0.75, 0.8] {
            assert_matches_oracle(1, 1, f64::from_bits(units), q);
            assert_matches_oracle(u64::MAX, 1, f64::from_bits((1 << 52) - 100 + units), q);
        }
    }
}

#[test]
fn invalid_probabilities_are_errors() {
    for bad in [-5e-324, 1f64.next_up(), f64::NAN, f64::INFINITY] {
        assert_eq!(fast::chance(0, 1, bad, 0.5), Err(InvalidProbability::P));
        assert_eq!(fast::chance(0, 1, 0.5, bad), Err(InvalidProbability::Q));
        assert_eq!(
            fast::chances(&[(1, 1, 0.1, 0.2), (1, 1, bad, 0.5)]),
            Err(InvalidProbability::P)
        );
        assert_eq!(fast::chances(&[(1, 1, 0.5, bad); 9]), Err(InvalidProbability::Q));
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn is_nearest_anywhere(n in stake(), m in stake(), (p, q) in skills()) {
        assert_matches_oracle(n, m, p, q);
    }

    #[test]
    fn is_nearest_for_small_stakes(n in 0..66u64, m in 0..66u64, (p, q) in skills()) {
        assert_matches_oracle(n, m, p, q);
    }

    /// The error bound for small stakes is tightest where k is nearest 1.
    #[test]
    fn is_nearest_near_the_guard_on_k(n in 1..64u64, m in 1..64u64, p in 0.01..0.99f64, gap in -3e-5..3e-5) {
        assert_matches_oracle(n, m, p, p + gap * p);
    }

    /// The error of K is magnified most where K^m is about to underflow.
    #[test]
    fn is_nearest_down_to_underflow(n in stake(), (p, q) in skills(), log in 0.0..760.0) {
        let (p, q) = (p.min(q), p.max(q));
        let m = log / ((q - p) / (p * (1.0 - q))).ln_1p();
        assert_matches_oracle(n, m as u64, p, q);
    }
}
