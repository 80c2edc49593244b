//! Equilibria as pairs of vertices of the two best-response polytopes.
//!
//! With payoffs made positive, the row player's polytope is x ≥ 0, Bᵀx ≤ 1. A vertex has a *label*
//! for each own strategy that it leaves out and each of the opponent's that is a best reply. Two
//! vertices other than the origins are an equilibrium if they have all the labels between them.

mod polytope;
mod tableau;

use num_bigint::BigInt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::transposed;
use polytope::{Labels, Polytope};

/// Both players' strategies together.
pub const MOST_STRATEGIES: usize = Labels::BITS as usize;
pub const MOST_EQUILIBRIA: usize = 200_000;
pub const MOST_PAYOFF_BITS: u64 = 512;

/// The most vertices that a polytope of the game's size could have. It admits 20 × 20.
const MOST_POSSIBLE_VERTICES: f64 = 4.1e7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("A and B must have the same numbers of rows and columns, at least 1")]
    Misshapen,
    #[error(
        "the game is too large; the limit is 20 × 20, or a longer game of like difficulty with {MOST_STRATEGIES} strategies in all"
    )]
    TooLarge,
    #[error("the payoffs, as whole numbers, pass {MOST_PAYOFF_BITS} bits")]
    PayoffsTooLong,
    #[error(
        "the game has more than {MOST_EQUILIBRIA} extreme equilibria, or {} bases to visit",
        polytope::MOST_BASES
    )]
    TooIntricate,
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
        && all <= MOST_STRATEGIES
        && vertices(rows).max(vertices(columns)) <= MOST_POSSIBLE_VERTICES
}

/// Each extreme equilibrium once. A strategy is whole numbers in proportion to its chances.
pub fn equilibria(a: &[Vec<BigInt>], b: &[Vec<BigInt>]) -> Result<Vec<[Vec<BigInt>; 2]>, Refusal> {
    let (rows, columns) = (a.len(), a.first().map_or(0, Vec::len));
    if columns == 0 || b.len() != rows || a.iter().chain(b).any(|row| row.len() != columns) {
        return Err(Refusal::Misshapen);
    }
    if !admits(rows, columns) {
        return Err(Refusal::TooLarge);
    }
    if a.iter().chain(b).flatten().any(|payoff| payoff.bits() > MOST_PAYOFF_BITS) {
        return Err(Refusal::PayoffsTooLong);
    }
    let polytopes = [Polytope::new(&transposed(b), 0, rows), Polytope::new(a, rows, 0)];
    let pairs =
        complementary([&polytopes[0].vertices()?, &polytopes[1].vertices()?], [rows, columns])?;

    // Few vertices are in equilibria, so coordinates are fetched in a second walk.
    let strategies = |player: usize| -> Result<FxHashMap<_, _>, _> {
        polytopes[player].coordinates(&pairs.iter().map(|pair| pair[player]).collect())
    };
    let (xs, ys) = (strategies(0)?, strategies(1)?);
    Ok(pairs.iter().map(|[x, y]| [xs[x].clone(), ys[y].clone()]).collect())
}

/// A vertex with no more labels than its dimension has at most one partner of that kind.
fn complementary(
    [xs, ys]: [&FxHashSet<Labels>; 2],
    [rows, columns]: [usize; 2],
) -> Result<Vec<[Labels; 2]>, Refusal> {
    let all = Labels::MAX >> (MOST_STRATEGIES - rows - columns);
    let every_y: Vec<Labels> = ys.iter().copied().collect();
    let degenerate: Vec<Labels> =
        ys.iter().copied().filter(|y| y.count_ones() as usize > columns).collect();
    let mut pairs = Vec::new();
    for &x in xs {
        let is_plain = x.count_ones() as usize == rows;
        let partners =
            if is_plain { &degenerate } else { &every_y }.iter().filter(|&y| x | y == all);
        let plain_partner = ys.get(&(all ^ x)).filter(|_| is_plain);
        pairs.extend(partners.chain(plain_partner).map(|&y| [x, y]));
        if pairs.len() > MOST_EQUILIBRIA {
            return Err(Refusal::TooIntricate);
        }
    }
    Ok(pairs)
}
