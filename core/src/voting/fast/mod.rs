//! Exact power by counting coalitions, without listing them.

mod by_weight;
mod halves;

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

use super::Power;

/// The most additions of words that one game may take, which is a few minutes.
const MAX_WORK: u128 = 100_000_000_000;

/// The orderings are numbers of thousands of digits for each player, even where counting is easy.
pub const MAX_PLAYERS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Swings,
    SwingsAndPivots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the quota must be above 0, or nobody's vote would be needed")]
    NoQuota,
    #[error("the quota is more than all the weights together")]
    Unreachable,
    #[error("there are more than {MAX_PLAYERS} players")]
    TooManyPlayers,
    #[error("the weights, as whole numbers, add up to 2^127 or more")]
    TooHeavy,
    #[error("counting would take {} MiB of memory", .bytes >> 20)]
    TooMuchMemory { bytes: u128 },
    #[error("counting would take more than {MAX_WORK} steps")]
    TooMuchWork,
}

/// An equivalent game with no weight of 0, and numbers as small as is easily had.
struct Reduced {
    /// The weights are in rising order.
    weights: Vec<u128>,
    quota: u128,
}

/// For each weight, the coalitions of each size that a player of that weight swings. Where sizes
/// were not asked for, there may be only their sum.
type Swings = BTreeMap<u128, Vec<BigUint>>;

/// Whether [`power`] would give an answer. This is quick.
pub fn is_within(weights: &[u128], quota: u128, wanted: Wanted, memory: u64) -> bool {
    reduce(weights, quota).and_then(|(game, _)| method(&game, wanted, memory)).is_ok()
}

/// Takes no more than about `memory` bytes.
///
/// ```
/// use counterplay_core::voting::fast::{Wanted, power};
///
/// let swings = power(&[50, 40, 10], 51, Wanted::Swings, 1 << 30).unwrap().swings;
/// assert_eq!(swings, [3u8.into(), 1u8.into(), 1u8.into()]);
/// ```
pub fn power(weights: &[u128], quota: u128, wanted: Wanted, memory: u64) -> Result<Power, Refusal> {
    let (game, own_weights) = reduce(weights, quota)?;
    let swings = method(&game, wanted, memory)?(&game, wanted);
    let (all, voters) = (weights.len(), game.weights.len());
    let each = |count: &dyn Fn(&[BigUint]) -> BigUint| -> Vec<BigUint> {
        let counts: BTreeMap<_, _> =
            swings.iter().map(|(weight, sizes)| (weight, count(sizes))).collect();
        own_weights.iter().map(|weight| counts.get(weight).cloned().unwrap_or_default()).collect()
    };

    // A player with no weight doubles the coalitions, and multiplies the orderings.
    let pivots = (wanted == Wanted::SwingsAndPivots).then(|| {
        let mut orderings: BigUint = (1..=all).filter(|&factor| factor != voters).product();
        let mut of_size = vec![orderings.clone()];
        for size in 1..voters {
            orderings = orderings * size / (voters - size);
            of_size.push(orderings.clone());
        }
        each(&|sizes| sizes.iter().zip(&of_size).map(|(count, orderings)| count * orderings).sum())
    });
    Ok(Power { swings: each(&|sizes| sizes.iter().sum::<BigUint>() << (all - voters)), pivots })
}

/// Returns the reduced game, and each player's weight in it.
fn reduce(weights: &[u128], quota: u128) -> Result<(Reduced, Vec<u128>), Refusal> {
    let total = weights.iter().try_fold(0u128, |sum, &weight| sum.checked_add(weight));
    let total = total.filter(|total| total >> 127 == 0).ok_or(Refusal::TooHeavy)?;
    if weights.len() > MAX_PLAYERS {
        return Err(Refusal::TooManyPlayers);
    }
    if !(1..=total).contains(&quota) {
        return Err(if quota == 0 { Refusal::NoQuota } else { Refusal::Unreachable });
    }
    // Blocking is the same game with the other quota, and weight beyond the quota adds nothing.
    let quota = quota.min(total - quota + 1);
    let light = weights.iter().filter(|&&weight| weight < quota);
    let unit = light.fold(0, |unit: u128, weight| unit.gcd(weight));
    let unit = if unit == 0 { quota } else { unit };
    let own: Vec<u128> = weights.iter().map(|&weight| weight.min(quota).div_ceil(unit)).collect();
    let weights = own.iter().copied().filter(|&weight| weight > 0).sorted_unstable().collect();
    Ok((Reduced { weights, quota: quota.div_ceil(unit) }, own))
}

type Method = fn(&Reduced, Wanted) -> Swings;

/// What a method needs: additions of words, and bytes.
struct Cost {
    work: u128,
    bytes: u128,
}

fn method(game: &Reduced, wanted: Wanted, memory: u64) -> Result<Method, Refusal> {
    let methods: [(Cost, Method); 2] =
        [(by_weight::cost(game, wanted), by_weight::swings), (halves::cost(game), halves::swings)];
    let bytes = methods[0].0.bytes.min(methods[1].0.bytes);
    let fitting = methods.into_iter().filter(|(cost, _)| cost.bytes <= u128::from(memory));
    let (cost, method) =
        fitting.min_by_key(|(cost, _)| cost.work).ok_or(Refusal::TooMuchMemory { bytes })?;
    if cost.work > MAX_WORK { Err(Refusal::TooMuchWork) } else { Ok(method) }
}
