//! The ruin oracle against python-flint and gmpy2. The peers time their own loops.

use anyhow::{Result, ensure};
use counterplay::internals::engine::generate::random::uniform;
use counterplay::internals::games::ruin::RUIN;
use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::ruin::oracle::Ruin;

use crate::table::{Bench, timed};

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ratios/peers.py");

pub fn measure(bench: &Bench) -> Result<()> {
    // Its last line is the seconds for each case, and those before are its answers.
    let peer = |method: &str, answers: &[String]| {
        let output = bench.shell(&format!("python3 '{PEERS}' {method} < games"))?.1;
        let mut lines: Vec<&str> = output.lines().collect();
        let seconds = lines.pop().unwrap_or_default().parse::<f64>()?;
        ensure!(lines == answers, "{method} has other answers");
        Ok(seconds)
    };

    // Arb gets the fewest whole words with which all its answers are right.
    for (name, arb, spec) in [
        (
            "the oracle, stakes to 1e9",
            "arb 128",
            "n:1e8..1e9 m:1e8..1e9 p:f64(0.5..0.50000001) q:f64(0.5..0.50000001)",
        ),
        (
            "the oracle, stakes to 1e18",
            "arb 192",
            "n:1e16..1e18 m:1e16..1e18 p:f64(0.5..0.5000000000000001) q:f64(0.4999999999999999..0.49999999999999994)",
        ),
    ] {
        let domain = RUIN.domain(Some(spec))?;
        let cases: Vec<_> = uniform(&domain, 1).take(50_000).collect();
        let games: Vec<_> = cases
            .iter()
            .map(|c| (c[0].whole(), c[1].whole(), c[2].to_f64(), c[3].to_f64()))
            .collect();
        std::fs::write(
            bench.file("games"),
            cases.iter().map(|case| domain.write(case) + "\n").collect::<String>(),
        )?;
        let solve = |&(n, m, p, q): &_| {
            Ruin::from_doubles(n, m, p, q).map(|game| nearest_double(&game.chance()))
        };
        let answers = games
            .iter()
            .map(|game| Ok(solve(game)?.to_bits().to_string()))
            .collect::<Result<Vec<_>>>()?;
        let ours = || timed(games.len(), || games.iter().map(solve).collect::<Vec<_>>());
        bench.compare(1.0, (name, &ours), ("python-flint's `arb`", &|| peer(arb, &answers)))?;
    }

    let games: Vec<_> =
        (1..50).map(|i| (200 * i + i % 7, 10_000 - 200 * i - i % 7, 2 * i + 1, 99 - i)).collect();
    let lines = games.iter().map(|(n, m, p, q)| format!("{n} {m} {p}/100 {q}/100\n"));
    std::fs::write(bench.file("games"), lines.collect::<String>())?;
    let solve = |&(n, m, p, q): &(u64, u64, u64, u64)| {
        Ok(Ruin::new(n, m, (p, 100).into(), (q, 100).into())?.fraction(u32::MAX)?)
    };
    let answers =
        games.iter().map(|game| Ok(solve(game)?.to_string())).collect::<Result<Vec<_>>>()?;
    let ours = || timed(games.len(), || games.iter().map(solve).collect::<Result<Vec<_>>>());
    bench.compare(
        1.0,
        ("the fraction, n + m = 10,000", &ours),
        ("gmpy2's `mpq`", &|| peer("mpq", &answers)),
    )
}
