//! What the thread says about equilibria.

use std::time::Duration;

use super::{Equilibrium, NASH, game};
use crate::domain::Case;
use crate::problems::claims::Evidence::{Passes, Property, Recorded};
use crate::problems::claims::{Claim, Trying};
use crate::record::Truth::{Holds, Refuted};
use crate::search::{Check, Equal, Pairing, Plan};
use crate::subject::{Framing, Function};

const SMALL_GAMES: &str = "r:1..2 c:1..2 a[r*c]:0..2 b[r*c]:0..2";

pub static CLAIMS: [Claim; 4] = [
    Claim {
        id: "nash-recorded",
        statement: "counterplay's fast passes every recorded case",
        expected: Holds,
        evidence: Recorded("fast"),
    },
    Claim {
        id: "equilibrium-exists",
        statement: "a game has an equilibrium, if they may mix",
        expected: Holds,
        evidence: Property(|| existence(|_| true), Plan::EXHAUSTIVE),
    },
    Claim {
        id: "pure-equilibrium-exists",
        statement: "the same, if they may not",
        expected: Refuted,
        evidence: Property(
            || {
                existence(|found| {
                    found.strategies.iter().flatten().all(|chance| chance.is_integer())
                })
            },
            Plan::EXHAUSTIVE,
        ),
    },
    Claim {
        id: "nash-fast",
        statement: "counterplay's fast agrees with enumeration",
        expected: Holds,
        evidence: Passes(Trying::new(&NASH, "fast", Plan::EXHAUSTIVE).over(SMALL_GAMES)),
    },
];

pub static LONG_CLAIMS: [Claim; 1] = [Claim {
    id: "nash-fast-full",
    statement: "the same for 2 × 3 games",
    expected: Holds,
    evidence: Passes(
        Trying::new(&NASH, "fast", Plan::EXHAUSTIVE).over("r:2..2 c:3..3 a[r*c]:0..2 b[r*c]:0..2"),
    ),
}];

/// Each equilibrium that is found has been checked against the definition. A pure one is extreme.
fn existence(counts: fn(&Equilibrium) -> bool) -> Check<'static> {
    let words = |exists| if exists { "one" } else { "none" };
    let problem = Equal::new("checked equilibria", move |case| {
        Some(words(game(case).solve().ok()?.iter().any(counts)))
    });
    let subject = Function(move |_: &Case| Ok(words(true)));
    let trial = Pairing {
        problem: problem.costing(Duration::from_micros(30)),
        subject,
        framing: Framing::Eof,
    };
    Check::new(
        NASH.name,
        "the claim",
        Box::new(trial),
        SMALL_GAMES.parse().expect("this is in the grammar"),
    )
}
