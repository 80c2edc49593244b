//! Nash equilibria: the problem `nash`, and what the command of that name reads and works out.

mod cells;
mod claims;
mod error;
mod file;
mod game;
mod nfg;
mod sized;
mod table;

use std::time::Duration;

use counterplay_core::nash::oracle::{self, Strategy};
pub use error::GameFileError;
pub use file::{GameFile, GameLayout};
pub use game::{Equilibrium, Game, Unsolved};
use itertools::{Itertools, iproduct};

use super::Topic;
use super::bench::{OracleBench, Regime, workload};
use super::one_word::OneWord;
use crate::domain::{Case, Decimal, Domain};
use crate::judge::Crash;
use crate::problem::Builtin;

pub(super) static TOPIC: Topic = Topic {
    source: "Nash equilibria: the same thread",
    problems: &[NASH],
    about: [
        "One player picks one of r rows, and the other one of c columns. The lists a and b are their payoffs, row by row.",
        "In an equilibrium, neither gains by choosing otherwise.",
    ],
    claims: &claims::CLAIMS,
    answer: None,
    long_claims: &claims::LONG_CLAIMS,
    figures: &[],
    regimes: &[Regime::uniform("3-by-3", &NASH, "r:3..3 c:3..3")],
    oracles: &[OracleBench::new("enumeration", |cases| {
        workload(cases.iter().cloned().map(Some), |case| by_oracle(case))
    })],
};

const LIMITS: &str = "r:1..20 c:1..20 a[r*c]:-1e18..1e18 b[r*c]:-1e18..1e18";

pub const NASH: Builtin = Builtin {
    name: "nash",
    aliases: &[],
    about: "the extreme equilibria of an r × c game in rising order, as `0,1:0,1;1,0:1,0`",
    domain: "r:1..4 c:1..4 a[r*c]:-9..9 b[r*c]:-9..9",
    limits: LIMITS,
    terminator: None,
    samples: &[("2 2 1 0 0 1 0 1 1 0", "1/2,1/2:1/2,1/2")],
    recorded: include_str!("../../../cases/nash.txt"),
    parts: &OneWord {
        limits: LIMITS,
        oracle_name: "enumeration in rationals",
        oracle: by_oracle,
        fast_about: "vertex enumeration by integer pivoting",
        fast: by_pivoting,
        edges,
        cost: Duration::from_micros(300),
    },
};

fn game(case: &[Decimal]) -> Game {
    Game::from_rows(case[1].whole(), case[2..].iter().map(|payoff| payoff.to_rational()).collect())
}

fn word<'a>(equilibria: impl Iterator<Item = &'a [Strategy; 2]>) -> String {
    equilibria.map(|pair| pair.iter().map(|strategy| strategy.iter().join(",")).join(":")).join(";")
}

fn by_oracle(case: &[Decimal]) -> Option<String> {
    let Game { a, b } = game(case);
    Some(word(oracle::equilibria(&a, &b)?.iter()))
}

fn by_pivoting(case: &[Decimal]) -> Result<String, Crash> {
    Ok(word(game(case).solve()?.iter().map(|equilibrium| &equilibrium.strategies)))
}

/// Games with ties everywhere: constant, diagonal, cyclic, and with repeated rows or columns.
fn edges(domain: &Domain) -> Vec<Case> {
    const PATTERNS: [fn(usize, usize) -> bool; 6] = [
        |_, _| true,
        |i, j| i == j,
        |i, j| i != j,
        |i, j| (i + 1) % 3 == j,
        |i, _| i == 0,
        |i, j| i <= j,
    ];
    let case = |(rows, columns, a, b): (usize, usize, usize, usize)| {
        domain.build(|span, so_far| {
            let element = so_far.len() - span.start;
            Some(match span.field {
                0 => rows as i128,
                1 => columns as i128,
                field if PATTERNS[[a, b][field - 2]](element / columns, element % columns) => {
                    span.range.high
                }
                _ => span.range.low,
            })
        })
    };
    iproduct!(2..=3, 2..=3, 0..PATTERNS.len(), 0..PATTERNS.len()).filter_map(case).collect()
}
