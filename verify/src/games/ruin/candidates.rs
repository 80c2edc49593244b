//! The built-in solutions of the ruin problems.

use std::sync::Arc;

use counterplay_core::ruin::{fast, post};

use super::RuinGame;
use crate::games::{INT_MAX, candidate};
use crate::judge::{Crash, MakeSubject};
use crate::problem::Candidate;

pub static CANDIDATES: [(Candidate, MakeSubject<RuinGame, f64>); 3] = [
    candidate("post", "the published method, operation for operation", INT_MAX, || {
        Arc::new(as_posted)
    }),
    candidate(
        "post-reordered",
        "the same, with the skills tested before the stakes",
        INT_MAX,
        || Arc::new(reordered),
    ),
    candidate("fast", "the nearest double everywhere, without GMP", u64::MAX, || {
        Arc::new(|&RuinGame { n, m, p, q }: &RuinGame| Ok(fast::chance(n, m, p, q)?))
    }),
];

fn as_posted(&RuinGame { n, m, p, q }: &RuinGame) -> Result<f64, Crash> {
    Ok(post::chance(n.try_into()?, m.try_into()?, p, q))
}

fn reordered(game: &RuinGame) -> Result<f64, Crash> {
    if game.p == 0.0 || game.q == 1.0 { Ok(0.0) } else { as_posted(game) }
}

/// The answer of `fast` for one game, unless a batch gives another. Nine
/// games fill two vectors and leave one over.
pub fn fast_in_every_form(&RuinGame { n, m, p, q }: &RuinGame) -> Result<f64, Crash> {
    let (alone, games) = (fast::chance(n, m, p, q)?, [(n, m, p, q); 9]);
    let others = [fast::chances(&games)?, fast::portable_chances(&games[..1])?];
    match others.concat().into_iter().find(|other| other.to_bits() != alone.to_bits()) {
        Some(other) => Err(Crash(format!("{alone:?} alone, but {other:?} in a batch"))),
        None => Ok(alone),
    }
}
