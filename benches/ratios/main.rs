//! What `make ratios` runs: each speed target and its yardstick, measured in turns in one run.

mod games;
mod peers;
mod programs;
mod solvers;
mod sweeps;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use table::Bench;

#[derive(Parser)]
struct Arguments {
    /// The counterplay program
    #[arg(long)]
    counterplay: PathBuf,

    /// Measure only the rows whose names contain this
    only: Option<String>,
}

fn main() -> Result<()> {
    let Arguments { counterplay, only } = Arguments::parse();
    let bench = Bench::new(counterplay.canonicalize()?, only.unwrap_or_default())?;
    [solvers::measure, sweeps::measure, peers::measure, games::measure, programs::measure]
        .iter()
        .try_for_each(|measure| measure(&bench))
}
