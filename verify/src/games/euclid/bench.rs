//! Regimes and oracles of Euclid's game, for `cargo bench`.

use counterplay_core::euclid::oracle::{continued_fraction_rule, golden_rule};
use counterplay_core::euclid::rules::{Euclid, Position};
use counterplay_core::exact::minimax::Minimax;
use rug::Integer;

use super::{EUCLID, POJ2348, pair};
use crate::domain::Case;
use crate::games::bench::{OracleBench, Regime, workload};

pub static REGIMES: [Regime; 3] = [
    Regime::uniform("small", &EUCLID, "a:1..4096 b:1..4096"),
    Regime { shape: fibonacci_pair, ..Regime::uniform("fibonacci", &EUCLID, POJ2348.domain) },
    Regime::uniform("64-bit", &EUCLID, "a:2^63..2^64-1 b:2^63..2^64-1"),
];

pub static ORACLES: [OracleBench; 3] = [
    OracleBench::new("minimax", |cases| {
        let positions = cases.iter().map(|case| pair(case)).map(|(a, b)| Some(Position::new(a, b)));
        workload(positions, |&position| Minimax::new(Euclid).mover_wins(position, u64::MAX))
    }),
    OracleBench::new("golden-rule", |cases| workload(integers(cases), |(a, b)| golden_rule(a, b))),
    OracleBench::new("continued-fraction", |cases| {
        workload(integers(cases), |(a, b)| continued_fraction_rule(a, b))
    }),
];

fn integers(cases: &[Case]) -> impl Iterator<Item = Option<(Integer, Integer)>> {
    cases.iter().map(|case| Some((case[0].units().into(), case[1].units().into())))
}

/// Consecutive Fibonacci numbers, from the 20th to the last below 2^31.
fn fibonacci_pair(case: Case) -> Case {
    let steps = 19 + case[0].units() % 26;
    let (large, small) =
        (0..steps).fold((1, 1), |(large, small): (i64, i64), _| (large + small, large));
    vec![large.into(), small.into()]
}
