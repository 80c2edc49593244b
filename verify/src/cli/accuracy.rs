//! `counterplay accuracy`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::options::{self, SAVING, TypedOptions};
use super::progress::Progress;
use super::{Status, conclude_with, ends_in, ensure_is_page, print, write_report};
use crate::commands::accuracy;
use crate::engine::{Distance, FORMAT};
use crate::problem::{Fallible, refuse};
use crate::report::accuracy as report;

#[derive(Args)]
#[command(
    args = options::for_answers_and(&["candidate ignore-case ulps time cases exhaustive seed jobs batch no-recorded case-dir"]),
    mut_args = reworded,
    after_help = "Examples:
  counterplay accuracy --input 'k:f64(0.01..100)' --oracle '(1-k^7)/(1-k^19)'
  counterplay accuracy --input 'x:f64(-1..1)' --oracle 'expm1(x)' --candidate 'exp(x) - 1' --report errors.html
  counterplay accuracy problem.toml -- ./a.out
  counterplay accuracy suite.fpcore --name 'NMSE example 3.1'"
)]
pub struct AccuracyArguments {
    /// A built-in problem, a problem file FILE.toml, or FPCore benchmarks FILE.fpcore
    problem: Option<OsString>,
    /// The program to measure, with its arguments
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Measure only the FPCore of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,
    /// Also draw the errors against the inputs, on one page
    #[arg(long, value_name = "FILE.html", help_heading = SAVING)]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: TypedOptions,
}

/// An option of `check` as the help of `accuracy` shows it.
fn reworded(option: clap::Arg) -> clap::Arg {
    match option.get_id().as_str() {
        "candidate" => {
            option.help("A formula to measure; may be repeated [default: the oracle's own]")
        }
        "ulps" => option.help("Exit with 1 if an error is larger than this"),
        "exhaustive" => option.help("Measure every case of the domain"),
        "time" => option
            .help("The time for each subject [default: 10s, or 1s for each of several FPCores]"),
        _ => option,
    }
}

pub fn run(arguments: &AccuracyArguments, json: bool) -> Fallible<Status> {
    let AccuracyArguments { problem, command, name: names, report: page, options } = arguments;
    ensure_is_page(page.as_deref())?;
    let cores = problem.as_ref().map(Path::new).filter(|path| ends_in(path, "fpcore"));
    let request = options.request_of(problem.as_deref().filter(|_| cores.is_none()), command)?;
    let bound = request.statement.tolerance.ulps.map(Distance::ulps);
    let problems = match cores {
        Some(path) => accuracy::of_fpcores(request, path, names, &Progress::start()?)?,
        None if names.is_empty() => vec![accuracy::of_problem(&request, &Progress::start()?)?],
        None => refuse!("--name picks from a file of FPCores, FILE.fpcore"),
    };
    let all = problems.iter().flatten().collect_vec();
    let document =
        json!({"format": FORMAT, "results": all.iter().map(|one| one.json()).collect_vec()});
    let printed =
        print(json, &document, |out| all.iter().try_for_each(|one| report::text(out, one, bound)));
    let drawn = page.iter().try_for_each(|path| write_report(path, report::html(&problems)));
    conclude_with(accuracy::status(&all, bound), printed.and(drawn))
}
