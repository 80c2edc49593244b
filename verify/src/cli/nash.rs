//! `counterplay nash`

mod progress;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use itertools::{Itertools, izip};
use rug::Rational;
use serde_json::json;

use super::{CommandError, Status, print};
use crate::engine::FORMAT;
use crate::games::nash::{Equilibrium, GameFile, GameLayout, Unsolved};
use crate::problem::{Fallible, text_file};
use crate::text::printable;

const LONE_MATRIX: &str =
    "the file has one matrix, which is taken for the row player's payoffs in a zero-sum game";

#[derive(Args)]
#[command(after_help = "Examples:
  echo 2 2  2 0 0 1  1 0 0 2 | counterplay nash -
  printf '(3,3) (0,5)\\n(5,0) (1,1)' | counterplay nash -

Each row and column more takes about three times as long. A random game takes a second at 15 × 15, and minutes at 20 × 20.")]
pub struct NashArguments {
    /// A table of pairs, a zero-sum matrix, lrsnash's format (m n, then A, then B) or Gambit's .nfg;
    /// - is standard input
    file: PathBuf,

    /// How to read a file that could be read in two ways
    #[arg(long)]
    layout: Option<LayoutName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutName {
    /// The first two numbers are those of the rows and columns
    Sized,
    /// Every number is a payoff
    Table,
    /// A table in which 3,5 is a pair of payoffs
    Pairs,
}

pub fn run(arguments: &NashArguments, json: bool) -> Fallible<Status> {
    let path = &arguments.file;
    let layout = arguments.layout.map(|name| match name {
        LayoutName::Sized => GameLayout::Sized,
        LayoutName::Table => GameLayout::Table,
        LayoutName::Pairs => GameLayout::Pairs,
    });
    let file = GameFile::read(&text_file::read_lossy(path, GameFile::MAX_BYTES)?, layout)
        .map_err(|cause| CommandError::usage(format!("{path:?}: {cause}")))?;
    let solved = file.game.solve_with_progress(&mut progress::on_stderr());
    let equilibria = solved.map_err(|unsolved| match unsolved {
        Unsolved::Refused(_) => CommandError::usage(unsolved),
        Unsolved::FailedCheck => {
            CommandError { status: Status::NoVerdict, message: unsolved.to_string() }
        }
    })?;
    let texts = |numbers: &[Rational]| numbers.iter().map(ToString::to_string).collect_vec();
    let as_json = |Equilibrium { strategies: [row, column], payoffs }: &Equilibrium| json!({"row": texts(row), "column": texts(column), "payoffs": texts(payoffs)});
    let document = json!({
        "format": FORMAT,
        "names": {"row": file.names[0], "column": file.names[1]},
        "equilibria": equilibria.iter().map(as_json).collect_vec(),
        "notes": file.is_lone_matrix.then_some(LONE_MATRIX).as_slice(),
    });
    print(json, &document, |out| as_text(out, &file, &equilibria))?;
    Ok(Status::Held)
}

fn as_text(out: &mut impl Write, file: &GameFile, equilibria: &[Equilibrium]) -> io::Result<()> {
    let noun = if equilibria.len() == 1 { "equilibrium" } else { "equilibria" };
    let (rows, columns) = (file.game.a.len(), file.game.a[0].len());
    writeln!(out, "The {rows} × {columns} game has {} extreme {noun}.", equilibria.len())?;
    if file.is_lone_matrix {
        writeln!(out, "Note: {LONE_MATRIX}.")?;
    }
    let names = file.names.each_ref().map(|names| names.as_deref().and_then(shown));
    for (side, names) in izip!(["Rows", "Columns"], &names) {
        names.iter().try_for_each(|names| writeln!(out, "{side}: {}", names.join(", ")))?;
    }
    for Equilibrium { strategies, payoffs } in equilibria {
        writeln!(out)?;
        let players = izip!(["row   ", "column"], strategies, &names, payoffs);
        for (player, chances, names, payoff) in players {
            write!(out, "{player} plays {} and gets {payoff}", chances.iter().format(" "))?;
            names.iter().try_for_each(|names| write!(out, " ({})", mixture(chances, names)))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

/// Makes the names fit for a terminal. Returns `None` if they only number the strategies, as
/// Gambit's do by default.
fn shown(names: &[String]) -> Option<Vec<String>> {
    let numbers = (1..=names.len()).map(|number| number.to_string()).collect_vec();
    let show = |(name, number): (&String, &String)| {
        if name.is_empty() { number.clone() } else { printable(name.as_bytes()).replace('\n', " ") }
    };
    let shown = izip!(names, &numbers).map(show).collect_vec();
    (shown != numbers).then_some(shown)
}

/// Lists the strategies that are played: `Up`, or `Up 1/3, Down 2/3`.
fn mixture(chances: &[Rational], names: &[String]) -> String {
    let played = izip!(names, chances).filter(|(_, chance)| **chance > 0);
    played
        .map(|(name, chance)| if *chance == 1 { name.clone() } else { format!("{name} {chance}") })
        .join(", ")
}
