//! The double nearest the chance, for every input, without GMP.
//!
//! With k = min(P, Q) / max(P, Q) and c(j) = 1 - k^j, the chance is c(n)/c(n+m), times k^m if the
//! first player is the weaker. As k < 1, nothing overflows.
//!
//! Three methods are tried in turn. The first two answer only if all of their error bound rounds
//! to one double, so the result never depends on which of them, or which instructions, ran.
//!
//! 1. `small`: stakes below 64, with no branches.
//! 2. `general`: any stakes and skills.
//! 3. `midpoint`: big integers tell on which side of a half-way point the chance lies.

mod double_double;
mod general;
mod midpoint;
mod power;
mod small;

use super::InvalidProbability;
use crate::vector::with_best_instructions;

/// The stakes n and m, and the skills p and q.
pub type Game = (u64, u64, f64, f64);

/// Games that go through the first method together. Their results stay in the nearest cache.
const BLOCK: usize = 256;

/// The chance that the player with `n` sweets and skill `p` takes all from the one with `m` and
/// `q`, rounded to the nearest double with ties to even.
///
/// ```
/// use counterplay_core::ruin::fast;
///
/// assert_eq!(fast::chance(1, 3, 0.2, 0.2), Ok(0.25));
/// assert!(fast::chance(1, 3, 1.5, 0.2).is_err());
/// ```
#[inline]
pub fn chance(n: u64, m: u64, p: f64, q: f64) -> Result<f64, InvalidProbability> {
    let game = (n, m, p, q);
    let first = with_best_instructions(
        #[inline(always)]
        || small::chance(game),
    );
    if first.is_nan() { general::chance(game) } else { Ok(first) }
}

/// [`chance`] for each game, several at a time where the processor can.
///
/// ```
/// let games = [(1, 3, 0.2, 0.2), (1, 1, 0.75, 0.5)];
/// assert_eq!(counterplay_core::ruin::fast::chances(&games), Ok(vec![0.25, 0.75]));
/// ```
pub fn chances(games: &[Game]) -> Result<Vec<f64>, InvalidProbability> {
    with_best_instructions(
        #[inline(always)]
        || portable_chances(games),
    )
}

/// The same with only the instructions that the caller was compiled for.
#[inline(always)]
pub fn portable_chances(games: &[Game]) -> Result<Vec<f64>, InvalidProbability> {
    let mut chances = vec![0.0; games.len()];
    for (games, chances) in games.chunks(BLOCK).zip(chances.chunks_mut(BLOCK)) {
        for (chance, &game) in chances.iter_mut().zip(games) {
            *chance = small::chance(game);
        }
        for (chance, &game) in chances.iter_mut().zip(games).filter(|(chance, _)| chance.is_nan()) {
            *chance = general::chance(game)?;
        }
    }
    Ok(chances)
}
