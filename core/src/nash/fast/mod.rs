//! Equilibria as pairs of vertices of the two best-response polytopes.
//!
//! With payoffs made positive, the row player's polytope is x ≥ 0, Bᵀx ≤ 1. A vertex has a *label*
//! for each own strategy that it leaves out and each of the opponent's that is a best reply. Two
//! vertices other than the origins are an equilibrium if they have all the labels between them.

mod pairing;
mod polytope;
mod tableau;

use itertools::Itertools;
use num_bigint::BigInt;
pub use polytope::MAX_BASES;
use polytope::{Labels, Polytope};
use rustc_hash::FxHashMap;

use super::transposed;

/// Both players' strategies together.
pub const MAX_STRATEGIES: usize = Labels::BITS as usize;
pub const MAX_EQUILIBRIA: usize = 200_000;
pub const MAX_PAYOFF_BITS: u64 = 512;

/// The most vertices that a polytope of the game's size could have. It admits 20 × 20.
const MAX_POSSIBLE_VERTICES: f64 = 4.1e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("A and B must have the same numbers of rows and columns, at least 1")]
    Misshapen,
    #[error(
        "the game is too large; the limit is 20 × 20, or a longer game of like difficulty with {MAX_STRATEGIES} strategies in all"
    )]
    TooLarge,
    #[error("the payoffs, as whole numbers, pass {MAX_PAYOFF_BITS} bits")]
    PayoffsTooLong,
    #[error("a player's polytope has more than {MAX_BASES} bases to visit")]
    TooManyBases,
    #[error("the game has more than {MAX_EQUILIBRIA} extreme equilibria")]
    TooManyEquilibria,
}

/// How far a run has got. The number of bases is not known until all have been visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The row player is 0, and comes first.
    Visiting { player: usize, bases: usize },
    /// Both polytopes have been visited, and their vertices are being paired.
    Pairing,
}

/// Whether games with so many strategies are taken. This goes by the upper bound theorem.
pub fn admits(rows: usize, columns: usize) -> bool {
    let all = rows.saturating_add(columns);
    let choose =
        |n: usize, k: usize| (0..k).map(|i| (n - i) as f64 / (i + 1) as f64).product::<f64>();
    let vertices = |size: usize| {
        choose(all - size.div_ceil(2), size / 2) + choose(all - size / 2 - 1, size.div_ceil(2) - 1)
    };
    rows.min(columns) > 0
        && all <= MAX_STRATEGIES
        && vertices(rows).max(vertices(columns)) <= MAX_POSSIBLE_VERTICES
}

/// Each extreme equilibrium once. A strategy is whole numbers in proportion to its chances.
pub fn equilibria(a: &[Vec<BigInt>], b: &[Vec<BigInt>]) -> Result<Vec<[Vec<BigInt>; 2]>, Refusal> {
    equilibria_with_progress(a, b, &mut |_| {})
}

/// As [`equilibria`], and calls `report` every few hundred pivots.
pub fn equilibria_with_progress(
    a: &[Vec<BigInt>],
    b: &[Vec<BigInt>],
    report: &mut dyn FnMut(Progress),
) -> Result<Vec<[Vec<BigInt>; 2]>, Refusal> {
    let (rows, columns) = (a.len(), a.first().map_or(0, Vec::len));
    if columns == 0 || b.len() != rows || a.iter().chain(b).any(|row| row.len() != columns) {
        return Err(Refusal::Misshapen);
    }
    if !admits(rows, columns) {
        return Err(Refusal::TooLarge);
    }
    if a.iter().chain(b).flatten().any(|payoff| payoff.bits() > MAX_PAYOFF_BITS) {
        return Err(Refusal::PayoffsTooLong);
    }
    let mut polytopes = [Polytope::new(&transposed(b), 0, rows), Polytope::new(a, rows, 0)];
    let mut vertices = |player: usize| {
        polytopes[player].vertices(|bases| report(Progress::Visiting { player, bases }))
    };
    let (mut xs, mut ys) = (vertices(0)?, vertices(1)?);
    report(Progress::Pairing);
    let all = Labels::MAX >> (MAX_STRATEGIES - rows - columns);
    let mut pairs = Vec::new();
    pairing::complementary(&mut xs, &mut ys, all, &mut pairs)?;

    // Few vertices are in equilibria, so only those get coordinates. In order, each is near the last.
    let strategies = [0, 1].map(|player| {
        let wanted = pairs.iter().map(|pair| pair[player]).sorted().dedup();
        let point = |labels| (labels, polytopes[player].move_to(labels));
        wanted.map(point).collect::<FxHashMap<_, _>>()
    });
    Ok(pairs.iter().map(|pair| [0, 1].map(|at| strategies[at][&pair[at]].clone())).collect())
}
