//! `counterplay check`

use std::ffi::OsString;

use clap::Args;

use super::junit_file::JunitFile;
use super::options::{self, TypedOptions};
use super::progress::Progress;
use super::{Status, conclude, draw_map, ensure_is_page, print_checks};
use crate::commands::check;
use crate::problem::Fallible;
use crate::problem::request::options::OPTIONS;

#[derive(Args)]
#[command(
    args = OPTIONS.iter().map(options::argument),
    after_help = "Examples:
  counterplay check hdu1204 -- sol.cpp
  counterplay check --input 'a:1..1e9 b:1..a' --ref brute.py -- sol.cpp
  counterplay check --input 'n:0..80' --oracle 'F(k) = k if k < 2 else F(k-1) + F(k-2); F(n)' -- ./a.out
  counterplay check --input 'x:f64(-1..1)' --oracle 'expm1(x)' --ulps 2 --candidate 'exp(x) - 1'
  counterplay check --map --input 'a:1..1e9 b:1..1e9' --oracle 'a*b' --framing eof -- sol.c
  counterplay check hdu1204 --candidate post --input 'p:0.00..1.00 q:0.00..1.00' --exhaustive"
)]
pub struct CheckArguments {
    /// A problem that `list` shows, or a problem file, FILE.toml; leave it out to state your own
    problem: Option<OsString>,
    /// The program to check, with its arguments; it may be a source file in C, C++, Rust, Python or Java
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &CheckArguments, json: bool) -> Fallible<Status> {
    let request = arguments.options.request_of(arguments.problem.as_deref(), &arguments.command)?;
    let junit = JunitFile(request.junit.clone());
    junit.withdraw("the run did not finish");
    let page = request.report.clone();
    ensure_is_page(page.as_deref())?;
    let (run, saved) = check::run(request, &Progress::start()?)?;
    conclude(
        &run,
        print_checks(json, &run)
            .and(saved)
            .and(junit.write(&run))
            .and(draw_map(page.as_deref(), &run)),
    )
}
