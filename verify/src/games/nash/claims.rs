//! What the thread says about equilibria.

use std::time::Duration;

use super::{Equilibrium, NASH, game};
use crate::engine::{Check, Plan};
use crate::games::claims::Evidence::{Passes, Property, Recorded};
use crate::games::claims::{Claim, equality, sweep};
use crate::judge::Computed;

const SMALL_GAMES: &str = "r:1..2 c:1..2 a[r*c]:0..2 b[r*c]:0..2";

pub static CLAIMS: [Claim; 4] = [
    Claim::holds(
        "nash-recorded",
        "counterplay's own solver is right on every recorded two-player game.",
        Recorded,
    ),
    Claim::holds(
        "equilibrium-exists",
        "Every game up to 2 × 2 with payoffs 0 to 2 has an equilibrium if the players may choose at random.",
        Property(|| existence(|_| true), Plan::EXHAUSTIVE),
    ),
    Claim::refuted(
        "pure-equilibrium-exists",
        "Every game up to 2 × 2 with payoffs 0 to 2 has an equilibrium in which nobody chooses at random.",
        Property(|| existence(is_pure), Plan::EXHAUSTIVE),
        "For {case}, the claim promises {got}, but enumeration finds {expected}",
    ),
    Claim::holds(
        "nash-fast",
        "counterplay's own solver finds the same equilibria as an enumeration does.",
        Passes(sweep(&NASH, "fast", SMALL_GAMES)),
    ),
];

pub static LONG_CLAIMS: [Claim; 1] = [Claim::holds(
    "nash-fast-full",
    "counterplay's own solver finds the same equilibria as an enumeration does in 2 × 3 games.",
    Passes(sweep(&NASH, "fast", "r:2..2 c:3..3 a[r*c]:0..2 b[r*c]:0..2")),
)];

fn is_pure(found: &Equilibrium) -> bool {
    found.strategies.iter().flatten().all(|chance| chance.is_integer())
}

/// Each equilibrium that is found has been checked against the definition. A pure one is extreme.
fn existence(counts: fn(&Equilibrium) -> bool) -> Check<'static> {
    let words = |exists| if exists { "one" } else { "none" };
    let oracle = Computed::new("checked equilibria", Duration::from_micros(30), move |case| {
        Some(words(game(case).solve().ok()?.iter().any(counts)))
    });
    equality(SMALL_GAMES, oracle, move |_| Ok(words(true)))
}
