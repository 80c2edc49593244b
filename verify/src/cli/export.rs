//! `counterplay export`

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::options::{self, COMPARING, TypedOptions};
use super::{Status, print};
use crate::commands::export::{self, DATA, Destination, Exported};
use crate::engine::FORMAT;
use crate::problem::{Fallible, refuse};

#[derive(Args)]
#[command(
    args = options::for_answers_and(&[COMPARING, "batch seed case-dir"]),
    override_usage = "counterplay export [OPTIONS] [PROBLEM] <DIR>",
    after_help = "Examples:
  counterplay export poj2348 euclid
  counterplay export --input 'a:1..1e9 b:1..a' --ref brute.py tests"
)]
pub struct ExportArguments {
    /// A built-in problem or a problem file, unless options state one. Then the folder for problem.yaml, data/sample and data/secret
    #[arg(required = true, value_name = "DIR")]
    words: Vec<OsString>,
    /// For online-judge-tools: name the answers NAME.out, and write no problem.yaml
    #[arg(long)]
    oj: bool,
    /// Replace an earlier export. Tests that you changed are moved to a backup folder
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &ExportArguments, json: bool) -> Fallible<Status> {
    let (problem, rest) = arguments.options.problem_among(&arguments.words, 1);
    let request = arguments.options.request_of(problem, &[])?;
    let [dir] = rest else { refuse!("name one DIR for the tests") };
    let dir = Path::new(dir);
    let destination = Destination { dir, is_for_oj: arguments.oj, force: arguments.force };
    let Exported { problem, tests, cases, files, kept, backup, warnings } =
        export::run(&request, destination)?;
    for warning in warnings {
        // The tests are written, so a closed standard error is no reason to fail.
        let _ = writeln!(io::stderr(), "counterplay: warning: {warning}");
    }
    let name = |path: PathBuf| path.to_string_lossy().into_owned();
    let [files, kept] = [files, kept].map(|paths| paths.into_iter().map(name).collect_vec());
    let document = json!({"format": FORMAT, "problem": problem, "cases": cases, "files": files, "kept": kept, "backup": backup.map(name)});
    print(json, &document, |out| {
        writeln!(out, "Wrote {cases} cases in {tests} tests to {:?}.", dir.join(DATA))
    })?;
    Ok(Status::Held)
}
