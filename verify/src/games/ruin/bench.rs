//! Regimes and oracles of ruin, for `cargo bench`.

use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::ruin::filter::enclose;
use counterplay_core::ruin::oracle::Ruin;

use super::{CaseLayout, HDU1204, RUIN};
use crate::domain::Case;
use crate::games::bench::{OracleBench, Regime, workload};

pub static REGIMES: [Regime; 4] = [
    Regime::uniform("judges-range", &HDU1204, "n:1..50 m:1..50 p:0.01..0.99 q:0.01..0.99"),
    Regime::uniform(
        "k-near-1",
        &HDU1204,
        "n:1..50 m:1..50 p:0.499999999999..0.500000001 q:0.499999999999..0.500000001",
    ),
    // In these two, K is near enough to 1 that its powers do not vanish at once.
    Regime::uniform(
        "stakes-to-1e9",
        &RUIN,
        "n:1e8..1e9 m:1e8..1e9 p:0.5..0.500000010000001 q:0.5..0.500000010000001",
    ),
    Regime::uniform(
        "stakes-to-1e18",
        &RUIN,
        "n:1e16..1e18 m:1e16..1e18 p:0.5..0.500000000000000300 q:0.5..0.500000000000000300",
    ),
];

pub static ORACLES: [OracleBench; 4] = [
    OracleBench::new("f64-enclosure", |cases| {
        let games = cases.iter().map(|case| CaseLayout::Skills.odds(case));
        let in_reach = games.map(|w| enclose(w.n, w.m, w.p, w.q).map(|_| w));
        workload(in_reach, |w| enclose(w.n, w.m, w.p, w.q))
    }),
    OracleBench::new("nearest-double", |cases| {
        workload(games(cases, u64::MAX), |game| nearest_double(&game.chance()))
    }),
    OracleBench::new("fraction", |cases| workload(games(cases, 50), |g| g.fraction(u32::MAX))),
    OracleBench::new("chain", |cases| workload(games(cases, 50), |game| game.solve_chain(100))),
];

fn games(cases: &[Case], largest_stake: u64) -> impl Iterator<Item = Option<Ruin>> {
    let games = cases.iter().map(|case| CaseLayout::Skills.odds(case));
    games.map(move |game| (game.n.max(game.m) <= largest_stake).then(|| game.exactly().ruin()))
}
