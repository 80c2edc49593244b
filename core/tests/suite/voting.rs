use counterplay_core::voting::fast::{self, MAX_PLAYERS, Refusal, Wanted};
use counterplay_core::voting::{Power, oracle};
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::strategies::seeded;

const MEMORY: u64 = 1 << 26;

fn power(weights: &[u128], quota: u128) -> Power {
    fast::power(weights, quota, Wanted::SwingsAndPivots, MEMORY).unwrap()
}

/// Whether the counts are in these proportions.
fn are_as(counts: &[BigUint], parts: &[u32]) -> bool {
    let (total, whole) = (counts.iter().sum::<BigUint>(), parts.iter().sum::<u32>());
    counts.len() == parts.len()
        && counts.iter().zip(parts).all(|(count, part)| count * whole == &total * part)
}

#[test]
fn luxembourg_had_no_power_in_the_council_of_six() {
    let Power { swings, pivots } = power(&[4, 4, 4, 2, 2, 1], 12);
    assert_eq!(swings, [10u8, 10, 10, 6, 6, 0].map(BigUint::from));
    assert!(are_as(&pivots.unwrap(), &[14, 14, 14, 9, 9, 0]));
}

#[test]
fn the_security_council_has_its_known_indices() {
    let seats = |permanent: u32, elected: u32| [vec![permanent; 5], vec![elected; 10]].concat();
    let weights: Vec<u128> = seats(7, 1).into_iter().map(Into::into).collect();
    let Power { swings, pivots } = power(&weights, 39);
    assert!(swings.into_iter().eq(seats(848, 84).into_iter().map(BigUint::from)));
    assert!(are_as(&pivots.unwrap(), &seats(421, 4)));
}

#[test]
fn each_limit_has_its_refusal() {
    let refusal =
        |weights: &[u128], quota| fast::power(weights, quota, Wanted::Swings, MEMORY).err();
    let heavy: Vec<u128> = (0..100).map(|player| (1 << 40) + player).collect();
    assert_eq!(refusal(&[1, 2], 0), Some(Refusal::NoQuota));
    assert_eq!(refusal(&[1, 2], 4), Some(Refusal::Unreachable));
    assert_eq!(refusal(&[1; MAX_PLAYERS + 1], 1), Some(Refusal::TooManyPlayers));
    assert_eq!(refusal(&[1 << 126; 2], 1), Some(Refusal::TooHeavy));
    assert!(matches!(refusal(&heavy, 50 << 40), Some(Refusal::TooMuchMemory { .. })));
}

#[test]
fn the_memory_that_is_needed_is_that_of_the_smaller_method() {
    let needs = |weights: &[u128], quota, wanted| {
        let Err(Refusal::TooMuchMemory { bytes }) = fast::power(weights, quota, wanted, 0) else {
            panic!("counting takes some memory");
        };
        let is_within = |memory| fast::is_within(weights, quota, wanted, memory as u64);
        assert!(is_within(bytes) && !is_within(bytes - 1));
        bytes
    };
    // A table has a count of 2 words for each weight below the quota, and for each size if pivots are wanted.
    let light = [vec![2; 50], vec![3; 50]].concat();
    assert_eq!(needs(&light, 100, Wanted::Swings), 100 * 16);
    assert_eq!(needs(&light, 100, Wanted::SwingsAndPivots), 100 * 50 * 16);
    // The quota that blocks is lower, and weights with a common factor are divided by it.
    assert_eq!(needs(&light, 241, Wanted::Swings), 10 * 16);
    assert_eq!(needs(&[10, 10, 10, 10, 25, 31], 25, Wanted::Swings), 3 * 8);
    let heavy = Vec::from_iter((0..21).map(|player| (1 << 40) + player));
    assert_eq!(needs(&heavy, 9 << 40, Wanted::Swings), 128 << 10);
}

#[test]
fn the_limit_on_work_holds_for_both_methods() {
    let is_within = |players: u128, weight: u128, quota| {
        let weights = Vec::from_iter((0..players).map(|player| weight + player));
        fast::is_within(&weights, quota, Wanted::Swings, u64::MAX)
    };
    // By halves, n players take 2n² · 2^⌊n/2⌋ additions. The table takes half of one for each player and word.
    assert_eq!([49, 50].map(|players| is_within(players, 1 << 40, 20 << 40)), [true, false]);
    assert_eq!([0, 1].map(|more| is_within(100, 1 << 25, 1_000_000_000 + more)), [true, false]);
    assert!(fast::is_within(&[1; MAX_PLAYERS], 1, Wanted::Swings, MEMORY));
}

/// With 2 votes for one player and 1 for the others, each count is a sum of binomial coefficients.
#[test]
fn counts_of_several_words_are_exact() {
    for others in [62u32, 64, 127, 150, 250, 300] {
        let (weights, quota) = ([vec![2], vec![1; others as usize]].concat(), others / 2);
        let choose = |n: u32, k: u32| num_integer::binomial(BigUint::from(n), k.into());
        let large = choose(others, quota - 1) + choose(others, quota - 2);
        let small = choose(others - 1, quota - 1) + choose(others - 1, quota - 3);
        let alone = fast::power(&weights, quota.into(), Wanted::Swings, MEMORY).unwrap();
        let Power { swings, pivots } = power(&weights, quota.into());
        assert_eq!((&swings[..2], &swings), (&[large, small][..], &alone.swings));
        let (first, rest) = (2 * others, vec![others - 1; others as usize]);
        assert!(are_as(&pivots.unwrap(), &[vec![first], rest].concat()));
    }
}

/// Light weights are counted in a table, and heavy ones by halves.
fn game() -> impl Strategy<Value = (Vec<u64>, u64)> {
    let weights = prop_oneof![vec(0..6u64, 1..8), vec(0..60u64, 1..8), vec(0..1u64 << 60, 1..8)];
    let weights =
        weights.prop_filter("someone votes", |weights| weights.iter().any(|&own| own > 0));
    weights.prop_flat_map(|weights| (Just(weights.clone()), 1..=weights.iter().sum::<u64>()))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn fast_agrees_with_the_oracle((weights, quota) in game()) {
        let expected = oracle::power(&weights, quota).unwrap();
        let wide: Vec<u128> = weights.into_iter().map(Into::into).collect();
        let alone = fast::power(&wide, quota.into(), Wanted::Swings, MEMORY);
        prop_assert_eq!(alone, Ok(Power { pivots: None, ..expected.clone() }));
        prop_assert_eq!(power(&wide, quota.into()), expected);
    }
}
