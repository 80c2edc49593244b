//! The command line, one file for each command.

mod accuracy;
mod build_flags;
mod check;
mod export;
mod junit_file;
mod lines;
mod list;
mod merge;
mod nash;
mod options;
mod own;
mod play;
mod power;
mod problem_file;
mod progress;
mod replay;
mod replay_command;
mod sample;
mod signals;
mod solve;
mod solve_own;
mod text_file;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use crate::engine::{Halt, Outcome, Run};
use crate::games::BuiltinError;
use crate::process::run::Program;
use crate::report;
use clap::{CommandFactory, Parser, Subcommand};
use serde::Serialize;

use junit_file::JunitOption;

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
    /// Search for the smallest input on which a program or a formula is wrong
    Check(Box<check::Arguments>),
    /// Find the largest floating-point error of a formula or a program
    Accuracy(Box<accuracy::Arguments>),
    /// Print a few cases of a declaration
    Sample(sample::Arguments),
    /// Read a judge's input and print the right answers
    Solve(solve::Arguments),
    /// Judge and shrink a fuzz artifact or a file of cases
    Replay(replay::Arguments),
    /// Write a test set for a judge
    Export(export::Arguments),
    /// Put the shards of an exhaustive check together
    Merge(merge::Arguments),
    /// Show the built-in problems and their solutions
    #[command(after_help = "Example: counterplay list --json")]
    List,
    /// Test the recorded claims about the published solutions
    Verify(verify::Arguments),
    /// Play Euclid's game, against a person or perfect play
    Play(play::Arguments),
    /// Work out exact Shapley-Shubik and Banzhaf power in a weighted vote
    Power(power::Arguments),
    /// List the extreme Nash equilibria of a two-player game, exactly
    Nash(nash::Arguments),
    /// Print the completions for a shell
    #[command(after_help = "Example: source <(counterplay completions bash)")]
    Completions { shell: clap_complete::Shell },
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

    /// It is bad usage if one of these programs cannot start.
    fn of_halt(halt: Halt, programs: &[Arc<Program>]) -> Self {
        let is_refused = programs.iter().any(|program| program.refusal().is_some());
        let message =
            if let Halt::Failed(error) = halt { error.to_string() } else { "interrupted".into() };
        Self { status: if is_refused { Status::BadUsage } else { Status::NoVerdict }, message }
    }
}

impl From<BuiltinError> for Stop {
    fn from(error: BuiltinError) -> Self {
        Self::usage(error)
    }
}

/// The whole of the program `counterplay`.
pub fn run() -> ExitCode {
    let junit = JunitOption::find(&std::env::args_os().collect::<Vec<_>>());
    let Cli { command, json } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            junit.withdraw("the command line was refused");
        }
        error.exit()
    });
    junit.withdraw("the run did not finish");
    let ending = match command {
        Command::List => list::run(json),
        Command::Verify(arguments) => verify::run(&arguments, json),
        Command::Check(arguments) => check::run(*arguments, json),
        Command::Accuracy(arguments) => accuracy::run(*arguments, json),
        Command::Sample(arguments) => sample::run(&arguments, json),
        Command::Solve(arguments) => solve::run(&arguments, json),
        Command::Replay(arguments) => replay::run(&arguments, json),
        Command::Export(arguments) => export::run(&arguments, json),
        Command::Merge(arguments) => merge::run(&arguments, json),
        Command::Play(arguments) => play::run(&arguments, json),
        Command::Power(arguments) => power::run(&arguments, json),
        Command::Nash(arguments) => nash::run(&arguments, json),
        Command::Completions { shell } => completions(shell),
    };
    let status = ending.unwrap_or_else(|stop| {
        // A compiler that a signal has ended is no fault of the input.
        let Stop { status, message } = if stop.status == Status::BadUsage && signals::has_come() {
            Stop::of_halt(Halt::Interrupted, &[])
        } else {
            stop
        };
        // If standard error is closed too, the status is all that can be said.
        let _ = writeln!(io::stderr(), "counterplay: {message}");
        status
    });
    ExitCode::from(status as u8)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Stop> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    unless_pipe_closed(io::stdout().write_all(&script)).map(|()| Status::Held)
}

fn print_checks(json: bool, run: &Run) -> Result<(), Stop> {
    print(json, run, |out| {
        run.checks.iter().try_for_each(|check| report::check(out, check, run.seed))
    })
}

/// The status of a run whose reports have been written. One that could not be hides no failure.
fn conclude(run: &Run, written: Result<(), Stop>) -> Result<Status, Stop> {
    match (run.outcome, written) {
        (outcome, Ok(())) => Ok(outcome.into()),
        (Outcome::Fail, Err(stop)) => Err(Stop { status: Status::Counterexample, ..stop }),
        (_, Err(stop)) => Err(stop),
    }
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
