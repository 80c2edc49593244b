//! Inputs that the property tests share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1204),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Any `u64`, with every length equally likely.
pub fn stake() -> impl Strategy<Value = u64> {
    (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift)
}

pub fn skill() -> impl Strategy<Value = f64> {
    let one = 1f64.to_bits();
    prop_oneof![
        0.0..=1.0,
        (0..=one).prop_map(f64::from_bits),
        stake().prop_map(move |offset| f64::from_bits(offset % one)),
        stake().prop_map(move |offset| f64::from_bits(one - offset % one)),
    ]
}

/// Two skills, half the time only a few ulps apart.
pub fn skills() -> impl Strategy<Value = (f64, f64)> {
    let close = (skill(), stake(), any::<bool>()).prop_map(|(p, gap, swap)| {
        let q = f64::from_bits(p.to_bits().saturating_sub(gap >> 16));
        if swap { (q, p) } else { (p, q) }
    });
    prop_oneof![(skill(), skill()), close]
}

/// Rows of n, m, p, q and the double nearest the exact chance, computed with mpmath and
/// confirmed with exact fractions or Arb. The last 14 are at or near midpoints.
pub fn reference_rows() -> Vec<(u64, u64, f64, f64, f64)> {
    let rows: Vec<_> = include_str!("../data/ruin-doubles.tsv")
        .lines()
        .skip(1)
        .map(|line| {
            let cells: Vec<&str> = line.split('\t').collect();
            let whole = |i: usize| cells[i].parse().unwrap();
            let double = |i: usize| cells[i].parse().unwrap();
            (whole(0), whole(1), double(2), double(3), double(4))
        })
        .collect();
    assert!(rows.len() > 200);
    rows
}
