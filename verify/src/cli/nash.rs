//! `counterplay nash`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use counterplay::problems::nash::{Equilibrium, Game, Unsolved};
use counterplay::record::FORMAT;
use itertools::Itertools;
use rug::Rational;
use serde_json::json;

use super::{Status, Stop, print, text_file};

#[derive(Args)]
#[command(after_help = "Example: echo 2 2  2 0 0 1  1 0 0 2 | counterplay nash -")]
pub struct Arguments {
    /// A game in lrsnash's format (m n, then A, then B) or Gambit's .nfg; - is standard input
    file: PathBuf,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let path = &arguments.file;
    let game: Game = text_file::read(path)?
        .parse()
        .map_err(|cause| Stop::usage(format!("{path:?}: {cause}")))?;
    let equilibria = game.solve().map_err(|unsolved| match unsolved {
        Unsolved::Refused(_) => Stop::usage(unsolved),
        Unsolved::FailedCheck => Stop { status: Status::NoVerdict, message: unsolved.to_string() },
    })?;
    let texts = |numbers: &[Rational]| numbers.iter().map(ToString::to_string).collect_vec();
    let as_json = |Equilibrium { strategies: [row, column], payoffs }: &Equilibrium| json!({"row": texts(row), "column": texts(column), "payoffs": texts(payoffs)});
    let document =
        json!({"format": FORMAT, "equilibria": equilibria.iter().map(as_json).collect_vec()});
    print(json, &document, |out| as_text(out, &game, &equilibria))?;
    Ok(Status::Held)
}

fn as_text(out: &mut impl Write, game: &Game, equilibria: &[Equilibrium]) -> io::Result<()> {
    let noun = if equilibria.len() == 1 { "equilibrium" } else { "equilibria" };
    writeln!(
        out,
        "The {} × {} game has {} extreme {noun}.",
        game.a.len(),
        game.a[0].len(),
        equilibria.len()
    )?;
    for Equilibrium { strategies, payoffs } in equilibria {
        writeln!(out)?;
        for (player, strategy, payoff) in
            itertools::izip!(["row   ", "column"], strategies, payoffs)
        {
            writeln!(out, "{player} plays {} and gets {payoff}", strategy.iter().format(" "))?;
        }
    }
    Ok(())
}
