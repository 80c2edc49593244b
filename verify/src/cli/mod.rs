//! The command line, one file for each command.

mod check;
mod list;
mod progress;
mod replay_command;
mod solve;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use counterplay::problems::SetupError;
use counterplay::record::Outcome;
use serde::Serialize;

/// Finds the smallest input on which a fast solution is wrong, or says exactly over which inputs
/// it is right.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 held, 1 a counterexample, 2 bad usage or input, 3 no verdict."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON document instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show the problems and their candidates
    List,
    /// Test the recorded claims about the published solutions
    Verify(verify::Arguments),
    /// Hold a solution to the oracle, and shrink what fails
    Check(check::Arguments),
    /// Read a judge's input and print the right answers
    Solve(solve::Arguments),
}

/// Options of every command that searches.
#[derive(Args)]
struct SearchArguments {
    /// The seed of the random cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,

    /// How many cores to use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    /// Leave out the recorded cases
    #[arg(long)]
    no_recorded: bool,
}

impl SearchArguments {
    fn start_threads(&self) -> Result<(), Stop> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        pool.build_global().map_err(Stop::usage)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Held = 0,
    Counterexample = 1,
    BadUsage = 2,
    NoVerdict = 3,
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Pass => Self::Held,
            Outcome::Fail => Self::Counterexample,
            Outcome::Incomplete => Self::NoVerdict,
        }
    }
}

/// A command ends early, with a message.
struct Stop {
    status: Status,
    message: String,
}

impl Stop {
    fn usage(message: impl ToString) -> Self {
        Self { status: Status::BadUsage, message: message.to_string() }
    }
}

impl From<SetupError> for Stop {
    fn from(error: SetupError) -> Self {
        Self::usage(error)
    }
}

pub fn run() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let ending = match command {
        Command::List => list::run(json),
        Command::Verify(arguments) => verify::run(&arguments, json),
        Command::Check(arguments) => check::run(&arguments, json),
        Command::Solve(arguments) => solve::run(&arguments, json),
    };
    let status = ending.unwrap_or_else(|Stop { status, message }| {
        // If standard error is closed too, the status is all that can be said.
        let _ = writeln!(io::stderr(), "counterplay: {message}");
        status
    });
    ExitCode::from(status as u8)
}

/// Prints a report, as JSON or through `as_text`.
fn print(
    json: bool,
    document: &impl Serialize,
    as_text: impl FnOnce(&mut anstream::Stdout) -> io::Result<()>,
) -> Result<(), Stop> {
    let mut out = anstream::stdout();
    unless_pipe_closed(if json {
        let text = serde_json::to_string_pretty(document).map_err(io::Error::from);
        text.and_then(|text| writeln!(out, "{text}"))
    } else {
        as_text(&mut out)
    })
}

/// A reader that stops reading is no error, and changes no verdict.
fn unless_pipe_closed(written: io::Result<()>) -> Result<(), Stop> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Stop::usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
