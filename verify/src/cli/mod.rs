//! The command line, one file for each command. It only parses and prints.

mod accuracy;
mod audit;
mod check;
mod export;
mod junit_file;
mod list;
mod merge;
mod nash;
mod options;
mod play;
mod power;
mod progress;
mod replay;
mod sample;
mod signals;
mod solve;
mod verify;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use junit_file::JunitFile;
use serde::Serialize;

use crate::engine::{Halt, Run};
use crate::problem::{CommandError, Fallible, Status};
use crate::report;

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
    Check(check::CheckArguments),
    /// Hold every submission of a problem package to its tests, and search for what those miss
    Audit(audit::AuditArguments),
    /// Find the largest floating-point error of a formula or a program
    Accuracy(accuracy::AccuracyArguments),
    /// Print a few cases of a declaration
    Sample(sample::SampleArguments),
    /// Read a judge's input and print the right answers
    Solve(solve::SolveArguments),
    /// Judge and shrink a fuzz artifact or a file of cases
    Replay(replay::ReplayArguments),
    /// Write a test set for a judge
    Export(export::ExportArguments),
    /// Put the shards of an exhaustive check together
    Merge(merge::MergeArguments),
    /// Show the built-in problems and their solutions
    #[command(after_help = "Example: counterplay list --json")]
    List,
    /// Test the recorded claims about the published solutions
    Verify(verify::VerifyArguments),
    /// Play Euclid's game, against a person or perfect play
    Play(play::PlayArguments),
    /// Work out exact Shapley-Shubik and Banzhaf power in a weighted vote
    Power(power::PowerArguments),
    /// List the extreme Nash equilibria of a two-player game, exactly
    Nash(nash::NashArguments),
    /// Print the completions for a shell
    #[command(after_help = "Example: source <(counterplay completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// The whole of the program `counterplay`.
pub fn run() -> ExitCode {
    let junit = JunitFile::find(&std::env::args_os().collect::<Vec<_>>());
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
        Command::Check(arguments) => check::run(&arguments, json),
        Command::Audit(arguments) => audit::run(&arguments, json),
        Command::Accuracy(arguments) => accuracy::run(&arguments, json),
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
    let status = ending.unwrap_or_else(|error| {
        // A compiler that a signal has ended is no fault of the input.
        let is_interrupted = error.status == Status::BadUsage && signals::has_come();
        let CommandError { status, message } =
            if is_interrupted { Halt::Interrupted.into() } else { error };
        // If standard error is closed too, the status is all that can be said.
        let _ = writeln!(io::stderr(), "counterplay: {message}");
        status
    });
    ExitCode::from(status as u8)
}

fn completions(shell: clap_complete::Shell) -> Fallible<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    unless_pipe_closed(io::stdout().write_all(&script)).map(|()| Status::Held)
}

fn print_checks(json: bool, run: &Run) -> Fallible {
    print(json, run, |out| {
        run.checks.iter().try_for_each(|check| report::check(out, check, run.seed))
    })
}

fn conclude(run: &Run, written: Fallible) -> Fallible<Status> {
    conclude_with(run.outcome.into(), written)
}

/// The status of a command whose reports have been written. One that could not be hides no failure.
fn conclude_with(status: Status, written: Fallible) -> Fallible<Status> {
    written.map(|()| status).map_err(|error| {
        if status == Status::Counterexample { CommandError { status, ..error } } else { error }
    })
}

fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A page must not take the place of a problem file or a source that was named by mistake.
fn ensure_is_page(page: Option<&Path>) -> Fallible {
    match page.filter(|path| path.is_file() && !ends_in(path, "html") && !ends_in(path, "htm")) {
        Some(path) => {
            Err(CommandError::usage(format!("--report would overwrite {path:?}; name a FILE.html")))
        }
        None => Ok(()),
    }
}

fn draw_map(page: Option<&Path>, run: &Run) -> Fallible {
    page.into_iter()
        .zip(&run.checks)
        .try_for_each(|(path, record)| write_report(path, report::map_page(record, run.seed)))
}

fn write_report(path: &Path, text: io::Result<String>) -> Fallible {
    let written = text.and_then(|text| {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::write(path, text)
    });
    written.map_err(|error| CommandError::usage(format!("cannot write {path:?}: {error}")))
}

/// Prints a report, as JSON or through `as_text`.
fn print(
    json: bool,
    document: &impl Serialize,
    as_text: impl FnOnce(&mut anstream::Stdout) -> io::Result<()>,
) -> Fallible {
    let mut out = anstream::stdout();
    unless_pipe_closed(if json {
        let text = serde_json::to_string_pretty(document).map_err(io::Error::from);
        text.and_then(|text| writeln!(out, "{text}"))
    } else {
        as_text(&mut out)
    })
}

/// A reader that stops reading is no error, and changes no verdict.
fn unless_pipe_closed(written: io::Result<()>) -> Fallible {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CommandError::usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
