//! The built-in solutions of Euclid's game.

use std::sync::Arc;

use counterplay_core::euclid::{fast, thread};

use crate::judge::{Crash, MakeSubject};
use crate::problem::Candidate;

pub type Pair = (u64, u64);

pub static CANDIDATES: [(Candidate, MakeSubject<Pair, bool>); 4] = [
    (
        Candidate {
            name: "gamble",
            about: "the thread's rule, given the larger number first",
            largest: u64::MAX,
        },
        || Arc::new(sorted),
    ),
    (
        Candidate {
            name: "gamble-unsorted",
            about: "the same as posted, on checked 32-bit integers",
            largest: i32::MAX as u64,
        },
        || Arc::new(as_posted),
    ),
    (
        Candidate {
            name: "golden-f64",
            about: "larger / smaller > 1.618..., in doubles",
            largest: u64::MAX,
        },
        || Arc::new(golden_in_doubles),
    ),
    (
        Candidate {
            name: "fast",
            about: "the golden-ratio rule in integers, in constant time",
            largest: u64::MAX,
        },
        || Arc::new(golden_in_integers),
    ),
];

fn sorted(&(a, b): &Pair) -> Result<bool, Crash> {
    Ok(thread::gamble(a.max(b), a.min(b)))
}

pub fn as_posted(&(a, b): &Pair) -> Result<bool, Crash> {
    Ok(thread::gamble_unsorted(a.try_into()?, b.try_into()?)?)
}

fn golden_in_doubles(&(a, b): &Pair) -> Result<bool, Crash> {
    Ok(a == b || a.max(b) as f64 / a.min(b) as f64 > 1f64.midpoint(5f64.sqrt()))
}

fn golden_in_integers(&(a, b): &Pair) -> Result<bool, Crash> {
    Ok(fast::mover_wins(a, b))
}
