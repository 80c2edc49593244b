//! `counterplay export`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use counterplay::problems::{self, test_set::test_set};
use counterplay::record::FORMAT;
use serde_json::json;

use super::{Status, Stop, print};

#[derive(Args)]
#[command(after_help = "Example: counterplay export poj2348 euclid-tests")]
pub struct Arguments {
    /// A problem that `list` shows
    problem: String,

    /// The tests go into data/sample and data/secret under this folder
    dir: PathBuf,

    /// Fields that replace the problem's own, as in 'p:0.00..1.00 q:0.00..1.00'
    #[arg(long, value_name = "SPEC")]
    input: Option<String>,

    /// Name the answers NAME.out, as online-judge-tools does, rather than NAME.ans
    #[arg(long)]
    oj: bool,

    /// Replace files of the same names
    #[arg(long)]
    force: bool,

    /// The seed of the random cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let problem = problems::find(&arguments.problem)?;
    let tests = test_set(problem, arguments.input.as_deref(), arguments.seed)?;
    let data = arguments.dir.join("data");
    let files = tests.iter().flat_map(|test| {
        let stem = data.join(if test.is_sample { "sample" } else { "secret" }).join(&test.name);
        let answers = stem.with_extension(if arguments.oj { "out" } else { "ans" });
        [(stem.with_extension("in"), &test.input), (answers, &test.answers)]
    });
    let files: Vec<_> = files.collect();
    if let Some((path, _)) =
        files.iter().find(|(path, _)| !arguments.force && path.symlink_metadata().is_ok())
    {
        return Err(Stop::usage(format!(
            "{path:?} exists, so nothing was written; --force replaces it"
        )));
    }
    for (path, text) in &files {
        write(path, text, arguments.force)
            .map_err(|error| Stop::usage(format!("cannot write {path:?}: {error}")))?;
    }

    let cases: usize = tests.iter().map(|test| test.cases).sum();
    let names: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
    let document =
        json!({"format": FORMAT, "problem": problem.name, "cases": cases, "files": names});
    print(json, &document, |out| {
        writeln!(out, "Wrote {cases} cases in {} tests to {data:?}.", tests.len())
    })?;
    Ok(Status::Held)
}

/// An old file is unlinked first, so that a link to some other file is not written through.
fn write(path: &Path, text: &str, replaces: bool) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if replaces && path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    File::create_new(path)?.write_all(text.as_bytes())
}
