//! `counterplay solve`

use std::ffi::OsString;
use std::io::{self, BufWriter, StdoutLock, Write};

use clap::Args;
use serde_json::json;

use super::options::{self, COMPARING, TypedOptions};
use super::{CommandError, Status, unless_pipe_closed};
use crate::commands::solve::{self, AnswerSink};
use crate::engine::FORMAT;
use crate::problem::line::Method;
use crate::problem::{Fallible, refuse};

#[derive(Args)]
#[command(
    args = options::for_answers_and(&[COMPARING, "candidate"]),
    mut_arg("candidate", |option| option.value_name("NAME").help("Print what a built-in solution answers, right or wrong")),
    override_usage = "counterplay solve [OPTIONS] [PROBLEM] [FILE]",
    after_help = "Examples:
  echo 10 10 0.51 0.5 | counterplay solve hdu1204
  echo 6 | counterplay solve --input 'n:1..99' --oracle '1 - (5/6)^n' --exact"
)]
pub struct SolveArguments {
    /// A built-in problem or a problem file, unless options state one. Then the judge's input [default: standard input]
    #[arg(value_name = "FILE")]
    words: Vec<OsString>,
    /// Print each answer as a fraction
    #[arg(long)]
    exact: bool,
    /// Also print the best choice that the equations make, or for Euclid's game a perfect game
    #[arg(long, conflicts_with = "exact")]
    explain: bool,
    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &SolveArguments, json: bool) -> Fallible<Status> {
    let (problem, files) = arguments.options.problem_among(&arguments.words, 0);
    let request = arguments.options.request_of(problem, &[])?;
    let path = match files {
        [] => "-".as_ref(),
        [path] => path.as_ref(),
        _ => refuse!("`solve` reads one input"),
    };
    let method = if arguments.explain { Method::Explained } else { Method::Rounded };
    let method = if arguments.exact { Method::Fraction } else { method };
    let out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut printer = Printer { out, json, separator: "" };
    let (fault, written) = match solve::run(&request, path, method, &mut printer)? {
        Ok(ending) => (ending.clone().err(), printer.end(ending.err())),
        Err(error) => (None, Err(error)),
    };
    unless_pipe_closed(written)?;
    fault.map_or(Ok(Status::Held), Err)
}

/// Prints answers as they come, even as JSON.
struct Printer {
    out: BufWriter<StdoutLock<'static>>,
    json: bool,
    separator: &'static str,
}

impl AnswerSink for Printer {
    fn begin(&mut self, problem: &str) -> io::Result<()> {
        if self.json {
            let name = json!(problem);
            write!(self.out, r#"{{"format": {FORMAT}, "problem": {name}, "answers": ["#)?;
        }
        Ok(())
    }

    #[inline]
    fn answer(&mut self, line: u64, text: &[u8]) -> io::Result<()> {
        if !self.json {
            return self.out.write_all(text).and_then(|()| self.out.write_all(b"\n"));
        }
        let separator = std::mem::replace(&mut self.separator, ",");
        let entry = json!({"line": line, "answer": String::from_utf8_lossy(text)});
        write!(self.out, "{separator}\n{entry}")
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Printer {
    fn end(&mut self, fault: Option<CommandError>) -> io::Result<()> {
        if self.json {
            writeln!(self.out, "\n], \"error\": {}}}", json!(fault.map(|fault| fault.message)))?;
        }
        self.flush()
    }
}
