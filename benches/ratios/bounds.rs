//! Proved bounds beside Gappa's, and what a map adds to a sweep.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use counterplay::internals::domain::Domain;
use counterplay::internals::engine::{Prover, RunOptions};
use counterplay::internals::judge::compare::Tolerance;
use counterplay::internals::judge::{Equations, Formula, FormulaProver};

use crate::table::{Bench, timed};

/// The least that `accuracy` ever spends.
const WORK: u64 = 100_000;

/// A name, with the least and the greatest value.
type Input = (&'static str, f64, f64);

/// Each has a name, its inputs, and a formula that both tools read.
const FORMULAS: [(&str, &[Input], &str); 6] = [
    ("parallel resistors", &[("x", 1.0, 9.0), ("y", 1.0, 9.0)], "x*y/(x + y)"),
    (
        "a quadratic's root",
        &[("a", 1.0, 2.0), ("b", 5.0, 9.0), ("c", 0.5, 2.0)],
        "(sqrt(b*b - 4*a*c) - b)/(2*a)",
    ),
    ("smoothstep", &[("t", 0.0, 1.0)], "t*t*t*(t*(6*t - 15) + 10)"),
    ("a duel's odds", &[("p", 0.125, 0.875), ("q", 0.125, 0.875)], "p/(1 - (1 - p)*(1 - q))"),
    (
        "a cross product",
        &[("a", -9.0, 9.0), ("b", -9.0, 9.0), ("c", -9.0, 9.0), ("d", -9.0, 9.0)],
        "a*d - b*c",
    ),
    ("a Padé approximant", &[("x", -0.5, 0.5)], "(12 + x*(6 + x))/(12 - x*(6 - x))"),
];

pub fn measure(bench: &Bench) -> Result<()> {
    for (name, fields, formula) in FORMULAS {
        let each = |text: &dyn Fn(&Input) -> String, between| {
            fields.iter().map(text).collect::<Vec<_>>().join(between)
        };
        let domain: Domain =
            each(&|(name, low, high)| format!("{name}:f64({low}..{high})"), " ").parse()?;
        let bound = || {
            let own = Arc::new(Formula::new(formula, &domain, &Tolerance::default())?);
            let prover = FormulaProver::new(own, Equations::new(formula, &domain)?);
            prover.bound(WORK, &RunOptions::default()).absolute.map_err(|reason| anyhow!(reason))
        };
        // Gappa splits no range unless it is told to.
        let script = format!(
            "@rnd = float<ieee_64, ne>;\n{}\ngot rnd= {formula};\nright = {formula};\n{{ {} -> |got - right| in ? }}\n{}",
            each(&|(name, ..)| format!("{name} = rnd({name}_);"), "\n"),
            each(&|(name, low, high)| format!("{name} in [{low}, {high}]"), r" /\ "),
            each(&|(name, ..)| format!("$ {name} in {};", [0, 64, 16, 6, 4][fields.len()]), "\n"),
        );
        std::fs::write(bench.file("bound.g"), script)?;
        let (row, gappa) = (format!("the bound on {name}"), || bench.shell("gappa bound.g 2>&1"));
        bench.compare(1.0, (&row, &|| timed(1, bound)), ("Gappa", &|| Ok(gappa()?.0)))?;
        if bench.wants(&row) {
            let said = gappa()?.1;
            let last = said
                .rsplit('{')
                .next()
                .and_then(|rest| rest.split(',').next())
                .context("Gappa gave no bound")?;
            let (own, other) = (bound()?, last.parse::<f64>()?);
            bench.row(
                0.99,
                ("its size", &format!("{own:.2e}")),
                ("Gappa's", &format!("{other:.2e}")),
                other / own,
            );
        }
    }

    bench.compile("verify/tests/programs/euclid.cpp")?;
    let sweep = |options: &str| {
        let check = "check poj2348 --exhaustive --input 'a:1..2000 b:1..2000'";
        Ok(bench
            .shell(&format!(
                r#""$COUNTERPLAY" {check} {options} -- ./euclid larger-first; test $? = 1"#
            ))?
            .0
            / 4e6)
    };
    bench.compare(
        0.84,
        ("`--map` of a program's sweep", &|| sweep("--map")),
        ("the sweep alone", &|| sweep("")),
    )
}
