//! `counterplay replay`

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::options::{self, COMPARING, TypedOptions};
use super::progress::Progress;
use super::{Status, conclude, print_checks};
use crate::commands::replay;
use crate::problem::{Fallible, refuse};

#[derive(Args)]
#[command(
    args = options::for_answers_and(&[COMPARING, "candidate checker output-validator validator-flags validator batch no-sanitize seed jobs save case-dir"]),
    override_usage = "counterplay replay [OPTIONS] [PROBLEM] <FILE>... [-- <COMMAND>...]",
    after_help = "With no subject, each solution of a built-in problem is judged.

Examples:
  counterplay replay hdu1204 fuzz/artifacts/post_nan/crash-* --save
  counterplay replay --input 'n:1..99' --oracle 'n*n' cases.txt -- sol.cpp"
)]
pub struct ReplayArguments {
    /// A built-in problem or a problem file, unless options state one. Then fuzz artifacts, under the names that libFuzzer gave them, or text files of cases
    #[arg(required = true, value_name = "FILE")]
    words: Vec<OsString>,
    /// The program to judge
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Read the files as a fuzzer's bytes, whatever their names
    #[arg(long)]
    bytes: bool,
    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &ReplayArguments, json: bool) -> Fallible<Status> {
    let (problem, files) = arguments.options.problem_among(&arguments.words, 1);
    let request = arguments.options.request_of(problem, &arguments.command)?;
    let files: Vec<_> = files.iter().map(PathBuf::from).collect();
    if files.is_empty() {
        refuse!("name a FILE to replay");
    }
    let (run, saved) = replay::run(request, &files, arguments.bytes, &Progress::start()?)?;
    conclude(&run, print_checks(json, &run).and(saved))
}
