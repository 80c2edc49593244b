//! Every ordering and every coalition, one by one.

use itertools::Itertools;
use num_bigint::BigUint;

use super::Power;

pub const MAX_PLAYERS: usize = 9;

/// `None` for more than [`MAX_PLAYERS`]. If the quota is out of reach, every count is 0.
pub fn power(weights: &[u64], quota: u64) -> Option<Power> {
    let players = Some(weights.len()).filter(|&players| players <= MAX_PLAYERS)?;
    let wins = |coalition: &[usize]| weight(weights, coalition) >= u128::from(quota);
    let swings = (0..players).map(|player| {
        let coalitions = (0..players).filter(|&other| other != player).powerset();
        coalitions.filter(|others| !wins(others) && wins(&[others, &[player][..]].concat())).count()
    });
    let mut pivots = vec![0usize; players];
    for ordering in (0..players).permutations(players) {
        pivot(weights, quota, &ordering).into_iter().for_each(|player| pivots[player] += 1);
    }
    let pivots = pivots.into_iter().map(BigUint::from).collect();
    Some(Power { swings: swings.map(BigUint::from).collect(), pivots: Some(pivots) })
}

/// The player whose vote reaches a quota above 0, when they vote in this order.
pub fn pivot(weights: &[u64], quota: u64, ordering: &[usize]) -> Option<usize> {
    let reaches = |place: &usize| weight(weights, &ordering[..=*place]) >= u128::from(quota);
    (0..ordering.len()).find(reaches).map(|place| ordering[place])
}

fn weight(weights: &[u64], coalition: &[usize]) -> u128 {
    coalition.iter().map(|&player| u128::from(weights[player])).sum()
}
