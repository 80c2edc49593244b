use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::exact::ulps::ulps_between;
use counterplay_core::ruin::oracle::Ruin;
use counterplay_core::ruin::{InvalidProbability, fast};
use proptest::prelude::*;

use crate::strategies::{reference_rows, seeded, skills, stake};

fn assert_within_an_ulp(n: u64, m: u64, p: f64, q: f64, nearest: f64) {
    let got = fast::chance(n, m, p, q).unwrap();
    let ulps = ulps_between(got, nearest);
    let case = format!("{n} {m} {p:e} {q:e}: {got:e}, not {nearest:e}");
    assert!(matches!(ulps, Some(0 | 1)), "{case}");
    assert!(got.is_sign_positive() && got <= 1.0, "{case}");
    // The error before rounding is so small that only a midpoint or a subnormal can round wrongly.
    if ulps == Some(1) && nearest >= f64::MIN_POSITIVE {
        assert!(is_near_midpoint(n, m, p, q, got, nearest), "{case}");
    }
}

fn is_near_midpoint(n: u64, m: u64, p: f64, q: f64, a: f64, b: f64) -> bool {
    use counterplay_core::exact::rounding::Real;
    let midpoint = (rug::Float::with_val(64, a) + b) / 2u8;
    let (exact, _) = Ruin::from_doubles(n, m, p, q).unwrap().chance().bounds();
    (exact / midpoint - 1u8).abs() < 2f64.powi(-77)
}

fn assert_matches_oracle(n: u64, m: u64, p: f64, q: f64) {
    let nearest = nearest_double(&Ruin::from_doubles(n, m, p, q).unwrap().chance());
    assert_within_an_ulp(n, m, p, q, nearest);
}

#[test]
fn is_within_an_ulp_of_the_reference_values() {
    for (n, m, p, q, nearest) in reference_rows() {
        assert_within_an_ulp(n, m, p, q, nearest);
    }
}

#[test]
fn is_within_an_ulp_at_the_corners() {
    let stakes = [0, 1, 2, 1074, 1 << 53, (1 << 62) + 1, u64::MAX];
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
fn invalid_probabilities_are_errors() {
    for bad in [-5e-324, 1f64.next_up(), f64::NAN, f64::INFINITY] {
        assert_eq!(fast::chance(0, 1, bad, 0.5), Err(InvalidProbability::P));
        assert_eq!(fast::chance(0, 1, 0.5, bad), Err(InvalidProbability::Q));
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn is_within_an_ulp_anywhere(n in stake(), m in stake(), (p, q) in skills()) {
        assert_matches_oracle(n, m, p, q);
    }

    /// The error of K is magnified most where K^m is about to underflow.
    #[test]
    fn is_within_an_ulp_down_to_underflow(n in stake(), (p, q) in skills(), log in 0.0..760.0) {
        let (p, q) = (p.min(q), p.max(q));
        let m = log / ((q - p) / (p * (1.0 - q))).ln_1p();
        assert_matches_oracle(n, m as u64, p, q);
    }
}
