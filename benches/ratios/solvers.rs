//! Ruin `fast` against the post's formula, and `solve` against a C program.

use std::hint::black_box;

use anyhow::Result;
use counterplay::internals::engine::generate::random::uniform;
use counterplay::internals::games::ruin::HDU1204;
use counterplay_core::ruin::{fast, post};

use crate::table::{Bench, timed};

const LINES: usize = 1_000_000;

/// Too many for a branch predictor, and few enough for the cache.
const GAMES: usize = 1 << 14;
const REPEATS: usize = 200;

pub fn measure(bench: &Bench) -> Result<()> {
    let domain = HDU1204.domain(Some("n:1..50 m:1..50 p:0.01..0.99 q:0.01..0.99"))?;
    let games: Vec<fast::Game> = uniform(&domain, 1)
        .map(|case| (case[0].whole(), case[1].whole(), case[2].to_f64(), case[3].to_f64()))
        .take(GAMES)
        .collect();
    let repeated = |work: &dyn Fn(&[fast::Game])| {
        timed(GAMES * REPEATS, || (0..REPEATS).for_each(|_| work(black_box(&games))))
    };
    let formula = || {
        repeated(&|games| {
            for &(n, m, p, q) in games {
                black_box(post::chance(n as i32, m as i32, p, q));
            }
        })
    };
    let one_by_one = || {
        repeated(&|games| {
            for &game in games {
                // Behind the black box, the calls cannot be merged into a batch.
                let (n, m, p, q) = black_box(game);
                let _ = black_box(fast::chance(n, m, p, q));
            }
        })
    };
    let batch = || repeated(&|games| drop(black_box(fast::chances(games))));
    bench.compare(2.0, ("ruin `fast`, batch form", &batch), ("the post's formula", &formula))?;
    bench.compare(0.5, ("ruin `fast`, one call", &one_by_one), ("the post's formula", &formula))?;

    bench.compile("benches/ratios/formula.c")?;
    let domain = HDU1204.domain(Some("p:0.00..1.00 q:0.00..1.00"))?;
    let lines: String =
        uniform(&domain, 1).take(LINES).map(|case| domain.write(&case) + "\n").collect();
    std::fs::write(bench.file("lines"), lines)?;
    let run =
        |command: &str| Ok(bench.shell(&format!("{command} < lines > answers"))?.0 / LINES as f64);
    bench.compare(
        3.0,
        ("`solve hdu1204`, a million lines", &|| run(r#""$COUNTERPLAY" solve hdu1204"#)),
        ("C with `scanf`, `pow` and `printf`", &|| run("./formula")),
    )
}
