//! What `make ratios` runs: each speed target and its yardstick, measured in turns in one run.

mod bounds;
mod equations;
mod faults;
mod floats;
mod games;
mod graphs;
mod packages;
mod peers;
mod programs;
mod rows;
mod solvers;
mod sweeps;
mod table;
mod testers;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use table::Bench;

#[derive(Parser)]
struct Arguments {
    /// The counterplay program
    #[arg(long)]
    counterplay: PathBuf,

    /// A folder of FPCore files, on which to set `accuracy` beside uniform sampling
    #[arg(long)]
    fpcores: Option<PathBuf>,

    /// Measure only the rows whose names contain this
    only: Option<String>,
}

fn main() -> Result<ExitCode> {
    let Arguments { counterplay, fpcores, only } = Arguments::parse();
    let bench = Bench::new(counterplay.canonicalize()?, only.unwrap_or_default())?;
    [
        solvers::measure,
        sweeps::measure,
        peers::measure,
        equations::measure,
        floats::measure,
        bounds::measure,
        games::measure,
        graphs::measure,
        rows::measure,
        programs::measure,
        packages::measure,
        testers::measure,
    ]
    .iter()
    .try_for_each(|measure| measure(&bench))?;
    fpcores.iter().try_for_each(|folder| floats::against_sampling(&bench, folder))?;
    let missed = bench.missed.get();
    if missed > 0 {
        eprintln!("Targets missed: {missed}");
    }
    Ok(ExitCode::from(u8::from(missed > 0)))
}
