//! `counterplay export`

mod manifest;
mod own;
mod plan;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::engine::FORMAT;
use crate::games;
use crate::games::test_set::{Test, test_set};
use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::{Status, Stop, print, problem_file};
use plan::Plan;

const DATA: &str = "data";
const SAMPLE: &str = "data/sample";
const SECRET: &str = "data/secret";
const PROBLEM_YAML: &str = "problem.yaml";

const MAX_NAMES_SHOWN: usize = 6;

#[derive(Args)]
#[command(after_help = "Example: counterplay export poj2348 euclid")]
pub struct Arguments {
    /// A problem that `list` shows, or a problem file
    problem: String,

    /// The folder for problem.yaml, data/sample and data/secret
    dir: PathBuf,

    /// Fields that replace the problem's own, as in 'p:0.00..1.00 q:0.00..1.00'
    #[arg(long, value_name = "SPEC")]
    input: Option<String>,

    /// For online-judge-tools: name the answers NAME.out, and write no problem.yaml
    #[arg(long)]
    oj: bool,

    /// Replace an earlier export. Tests that you changed are moved to a backup folder
    #[arg(long)]
    force: bool,

    /// The seed of the random cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

/// What `problem.yaml` says.
struct Heading {
    name: String,
    about: &'static str,
    validator_flags: String,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let Arguments { problem, dir, input, seed, .. } = arguments;
    let (tests, problem) = if problem_file::is_named(problem) {
        own::tests(problem, input.as_deref(), *seed)?
    } else {
        let problem = games::find(problem)?;
        let source = problem.test_source(input.as_deref())?;
        (
            test_set(&source, *seed)?,
            Heading {
                name: problem.name.into(),
                about: problem.about,
                validator_flags: source.validator_flags,
            },
        )
    };
    let problem = &problem;
    let plan = Plan::new(dir, files(problem, &tests, arguments.oj)).map_err(Stop::usage)?;
    if let Some(path) = plan.back_up.iter().chain(&plan.delete).next().filter(|_| !arguments.force)
    {
        return Err(Stop::usage(format!(
            "{:?} exists, so nothing was written; --force replaces it",
            dir.join(path)
        )));
    }
    let backup = plan.apply(dir).map_err(Stop::usage)?;
    for warning in warnings(arguments, problem, &plan, backup.as_deref()) {
        // The tests are written, so a closed standard error is no reason to fail.
        let _ = writeln!(io::stderr(), "counterplay: warning: {warning}");
    }

    let cases: usize = tests.iter().map(|test| test.cases).sum();
    let name = |path: &PathBuf| dir.join(path).to_string_lossy().into_owned();
    let document = json!({
        "format": FORMAT,
        "problem": problem.name,
        "cases": cases,
        "files": plan.write.iter().map(|(path, _)| name(path)).collect_vec(),
        "kept": plan.keep.iter().map(name).collect_vec(),
        "backup": backup.as_deref().map(Path::to_string_lossy),
    });
    print(json, &document, |out| {
        writeln!(out, "Wrote {cases} cases in {} tests to {:?}.", tests.len(), dir.join(DATA))
    })?;
    Ok(Status::Held)
}

/// Each file's path within the folder, and its text.
fn files(problem: &Heading, tests: &[Test], oj: bool) -> Vec<(PathBuf, String)> {
    let data = tests.iter().flat_map(|test| {
        let stem = Path::new(if test.is_sample { SAMPLE } else { SECRET }).join(&test.name);
        let answers = stem.with_extension(if oj { "out" } else { "ans" });
        [(stem.with_extension("in"), test.input.clone()), (answers, test.answers.clone())]
    });
    data.chain((!oj).then(|| (PROBLEM_YAML.into(), problem_yaml(problem)))).collect()
}

/// It has no `name`, as Kattis's tools refuse a name that comes without a statement.
fn problem_yaml(problem: &Heading) -> String {
    format!("# {}: {}\n{}\n", problem.name.escape_debug(), problem.about, flags_line(problem))
}

fn flags_line(problem: &Heading) -> String {
    format!("validator_flags: {}", problem.validator_flags)
}

fn warnings(
    Arguments { dir, oj, .. }: &Arguments,
    problem: &Heading,
    plan: &Plan,
    backup: Option<&Path>,
) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(backup) = backup {
        let moved = names(&plan.back_up);
        warnings.push(format!("files that may hold your work were moved to {backup:?}: {moved}"));
    }
    let (yaml, data): (Vec<_>, Vec<_>) =
        plan.keep.iter().cloned().partition(|path| path == PROBLEM_YAML);
    if !data.is_empty() {
        let kept = names(&data);
        warnings.push(format!("files that export did not write stay among the tests: {kept}"));
    }
    if !yaml.is_empty() && !oj {
        let (path, needed) = (dir.join(PROBLEM_YAML), flags_line(problem));
        let text = fs::read_to_string(&path).unwrap_or_default();
        if !text.lines().any(|line| line.trim_end() == needed) {
            warnings.push(format!("your {path:?} was kept, but these tests need `{needed}`"));
        }
    }
    warnings
}

fn names(paths: &[PathBuf]) -> String {
    let shown = paths.iter().take(MAX_NAMES_SHOWN).map(|path| format!("{path:?}")).join(", ");
    match paths.len().saturating_sub(MAX_NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
