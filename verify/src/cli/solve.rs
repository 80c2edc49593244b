//! `counterplay solve`

use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;

use crate::domain::words;
use crate::engine::FORMAT;
use crate::games::{self, Builtin, Method, CommandError};
use crate::problem::case_dir::decoded;
use clap::Args;
use serde_json::json;

use super::lines::{Failure, Lines};
use super::{Status, Stop, problem_file, solve_own, text_file, unless_pipe_closed};

#[derive(Args)]
#[command(after_help = "Example: echo 10 10 0.51 0.5 | counterplay solve hdu1204")]
pub struct Arguments {
    /// A problem that `list` shows, or a problem file
    problem: String,

    /// The judge's input [default: standard input]
    file: Option<PathBuf>,

    /// Print each answer as a fraction
    #[arg(long, conflicts_with = "candidate")]
    exact: bool,

    /// For Euclid's game, also print a game in which both sides play perfectly
    #[arg(long, conflicts_with_all = ["exact", "candidate"])]
    explain: bool,

    /// Print what a built-in solution answers, right or wrong
    #[arg(long, value_name = "NAME")]
    candidate: Option<String>,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let path = arguments.file.as_deref().unwrap_or("-".as_ref());
    if problem_file::is_named(&arguments.problem) {
        if arguments.explain || arguments.candidate.is_some() {
            return Err(Stop::usage("--explain and --candidate are for built-in problems"));
        }
        return solve_own::run(&arguments.problem, path, arguments.exact, json);
    }
    let problem = games::find(&arguments.problem)?;
    let method = match &arguments.candidate {
        Some(name) => Method::Candidate(problem.candidate(name)?.0),
        None if arguments.exact => Method::Fraction,
        None if arguments.explain && problem.solver().explains() => Method::Explained,
        None if arguments.explain => return Err(Stop::usage("--explain is for Euclid's game")),
        None => Method::Rounded,
    };
    let input = text_file::open(path)
        .map_err(|error| Stop::usage(format!("cannot open {path:?}: {error}")))?;

    let mut solver = Solver {
        problem,
        method,
        json,
        out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
        answers: 0,
        fault: None,
    };
    unless_pipe_closed(solver.solve_all(Lines::new(decoded(input))))?;
    solver.fault.map_or(Ok(Status::Held), Err)
}

struct Solver<W> {
    problem: &'static Builtin,
    method: Method,
    json: bool,
    out: W,
    answers: u64,
    /// What ended the input early. The answers before it stand.
    fault: Option<Stop>,
}

impl<W: Write> Solver<W> {
    /// Fails only if the output does.
    fn solve_all(&mut self, input: Lines<impl Read>) -> io::Result<()> {
        if self.json {
            write!(
                self.out,
                r#"{{"format": {FORMAT}, "problem": "{}", "answers": ["#,
                self.problem.name
            )?;
        }
        if let Some((line, error)) = self.solve_lines(input)? {
            let status = match error {
                CommandError::usage(_) => Status::BadUsage,
                CommandError::Crashed(_) => Status::Counterexample,
                CommandError::no_verdict(_) => Status::NoVerdict,
            };
            self.fault = Some(Stop { status, message: format!("line {line}: {error}") });
        }
        if self.json {
            let error = json!(self.fault.as_ref().map(|fault| &fault.message));
            writeln!(self.out, "\n], \"error\": {error}}}")?;
        }
        self.out.flush()
    }

    /// Answers up to the terminator, the end of input or a bad line, and returns that line.
    fn solve_lines(
        &mut self,
        mut input: Lines<impl Read>,
    ) -> io::Result<Option<(u64, CommandError)>> {
        let (is_plain, mut answer) = (self.method == Method::Rounded && !self.json, Vec::new());
        let (framing, solver) = (self.problem.framing(), self.problem.solver());
        for line in 1.. {
            // Whoever sends the next line may be waiting for this answer first.
            let bytes = match input.read(|| self.out.flush()) {
                Ok(Some(bytes)) => bytes,
                Ok(None) => break,
                Err(Failure::Reading(error)) => {
                    return Ok(Some((line, CommandError::usage(error.to_string()))));
                }
                Err(Failure::Waiting(error)) => return Err(error),
            };
            answer.clear();
            if is_plain && solver.solve_plain(bytes, &mut answer).is_some() {
                answer.push(b'\n');
                self.out.write_all(&answer)?;
                continue;
            }
            let text = String::from_utf8_lossy(bytes);
            let words: Vec<&str> = words(&text).collect();
            if framing.is_terminator(&words) {
                break;
            }
            if !words.is_empty() {
                match solver.solve(&words, self.method) {
                    Ok(answer) => self.print(line, &answer)?,
                    Err(error) => return Ok(Some((line, error))),
                }
            }
        }
        Ok(None)
    }

    fn print(&mut self, line: u64, answer: &str) -> io::Result<()> {
        self.answers += 1;
        if !self.json {
            return writeln!(self.out, "{answer}");
        }
        let comma = if self.answers > 1 { "," } else { "" };
        write!(self.out, "{comma}\n{}", json!({"line": line, "answer": answer}))
    }
}
