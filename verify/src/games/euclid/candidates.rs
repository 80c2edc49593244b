//! The built-in solutions of Euclid's game.

use std::sync::Arc;

use counterplay_core::euclid::{fast, thread};

use crate::games::{INT_MAX, candidate};
use crate::judge::{Crash, MakeSubject};
use crate::problem::Candidate;

pub type Pair = (u64, u64);

pub static CANDIDATES: [(Candidate, MakeSubject<Pair, bool>); 4] = [
    candidate("gamble", "the thread's rule, given the larger number first", u64::MAX, || {
        Arc::new(|&(a, b): &Pair| Ok(thread::gamble(a.max(b), a.min(b))))
    }),
    candidate("gamble-unsorted", "the same as posted, on checked 32-bit integers", INT_MAX, || {
        Arc::new(as_posted)
    }),
    candidate("golden-f64", "larger / smaller > 1.618..., in doubles", u64::MAX, || {
        Arc::new(golden_in_doubles)
    }),
    candidate("fast", "the golden-ratio rule in integers, in constant time", u64::MAX, || {
        Arc::new(|&(a, b): &Pair| Ok(fast::mover_wins(a, b)))
    }),
];

pub fn as_posted(&(a, b): &Pair) -> Result<bool, Crash> {
    Ok(thread::gamble_unsorted(a.try_into()?, b.try_into()?)?)
}

fn golden_in_doubles(&(a, b): &Pair) -> Result<bool, Crash> {
    Ok(a == b || a.max(b) as f64 / a.min(b) as f64 > 1f64.midpoint(5f64.sqrt()))
}
