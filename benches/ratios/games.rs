//! `power` against powerindex, and `nash` against lrsnash, each as a whole command.

use anyhow::{Result, ensure};
use counterplay::internals::engine::generate::random::uniform;

use crate::table::Bench;

const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ratios/voting_peer.py");
const POWER_TARGET: f64 = 50.0;

/// The peer takes many minutes, so it is stopped at this many times our time.
const STOPPED_AT: f64 = 60.0;

const GAMES: usize = 5;

pub fn measure(bench: &Bench) -> Result<()> {
    for (name, index, total) in [
        ("`power`, Shapley, weight 49,904", "shapley", 49_904),
        ("`power`, Banzhaf, weight 5 million", "banzhaf", 5_000_000),
    ] {
        let arguments = format!("{} {}", total / 2 + 1, weights(total).join(" "));
        let ours = || {
            Ok(bench
                .shell(&format!(r#""$COUNTERPLAY" power --index {index} --quota {arguments}"#))?
                .0)
        };
        let peer = || {
            let limit = ours()? * STOPPED_AT;
            Ok(bench
                .shell(&format!(
                    "timeout {limit} python3 '{PEER}' {index} {arguments} || [ $? = 124 ]"
                ))?
                .0)
        };
        bench.compare(
            POWER_TARGET,
            (name, &ours),
            ("powerindex, stopped at 60 times that", &peer),
        )?;
    }

    let domain = "r:14..14 c:14..14; a[r][c]:0..1000; b[r][c]:0..1000".parse()?;
    for (number, game) in uniform(&domain, 1).take(GAMES).enumerate() {
        std::fs::write(bench.file(&format!("{number}.game")), domain.write(&game) + "\n")?;
    }
    // Both print a line that starts so for each equilibrium.
    let each = |command: &str, start: &str| {
        bench.shell(&format!("for game in *.game; do {command} $game; done | grep -c '^{start}'"))
    };
    let ours = || each(r#""$COUNTERPLAY" nash"#, "row");
    let peer = || {
        let (seconds, count) = each("lrsnash", "1 ")?;
        ensure!(count == ours()?.1, "lrsnash finds another number of equilibria");
        Ok(seconds / GAMES as f64)
    };
    bench.compare(2.0, ("`nash`, 14 × 14", &|| Ok(ours()?.0 / GAMES as f64)), ("`lrsnash`", &peer))
}

/// 190 weights that fall off like 1/rank, as the shares of countries in a fund do.
fn weights(total: u64) -> Vec<String> {
    let harmonic: f64 = (1..=190).map(|rank| 1.0 / f64::from(rank)).sum();
    let others: Vec<u64> =
        (2..=190).map(|rank| (total as f64 / harmonic / f64::from(rank)) as u64).collect();
    [total - others.iter().sum::<u64>()].iter().chain(&others).map(u64::to_string).collect()
}
