//! The built-in solutions of the ruin problems.

use counterplay_core::ruin::{fast, post};

use super::Wager;
use crate::problems::Candidate;
use crate::subject::{Crash, Function, Subject};

pub static CANDIDATES: [(Candidate, &dyn Subject<Wager, f64>); 3] = [
    (
        Candidate {
            name: "post",
            about: "the published method, operation for operation",
            largest: i32::MAX as u64,
        },
        &Function(as_posted),
    ),
    (
        Candidate {
            name: "post-reordered",
            about: "the same, with the skills tested before the stakes",
            largest: i32::MAX as u64,
        },
        &Function(reordered),
    ),
    (
        Candidate {
            name: "fast",
            about: "the nearest double everywhere, without GMP",
            largest: u64::MAX,
        },
        &Function(double_double),
    ),
];

fn as_posted(&Wager { n, m, p, q }: &Wager) -> Result<f64, Crash> {
    Ok(post::chance(n.try_into()?, m.try_into()?, p, q))
}

fn reordered(wager: &Wager) -> Result<f64, Crash> {
    if wager.p == 0.0 || wager.q == 1.0 { Ok(0.0) } else { as_posted(wager) }
}

fn double_double(&Wager { n, m, p, q }: &Wager) -> Result<f64, Crash> {
    Ok(fast::chance(n, m, p, q)?)
}
