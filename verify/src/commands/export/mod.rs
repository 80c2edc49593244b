//! `export`: a problem's tests in a folder, as Kattis lays them out.

mod manifest;
mod plan;
mod test_set;

use std::fs;
use std::path::{Path, PathBuf};

use counterplay_core::exact::rounding::nearest_double;
use itertools::Itertools;
use plan::FilePlan;
use test_set::{Test, test_set};

use crate::games::ruin::USUAL_ULPS;
use crate::lang::USUAL_BUDGET;
use crate::problem::{CommandError, Fallible, Request, StatedProblem, Statement, refuse};

pub const DATA: &str = "data";
const SAMPLE: &str = "data/sample";
const SECRET: &str = "data/secret";
const PROBLEM_YAML: &str = "problem.yaml";
const MAX_NAMES_SHOWN: usize = 6;
/// Hundreds of cases are needed, so unless a budget is set each gets this part of the usual.
const BUDGET_PART: u64 = 16;

pub struct Destination<'a> {
    pub dir: &'a Path,
    /// Whether it is for online-judge-tools, which has answers in `.out` files and no `problem.yaml`.
    pub is_for_oj: bool,
    /// Whether an earlier export may be replaced.
    pub force: bool,
}

/// What an export did. Its paths begin with the folder.
pub struct Exported {
    pub problem: String,
    pub tests: usize,
    pub cases: usize,
    pub files: Vec<PathBuf>,
    pub kept: Vec<PathBuf>,
    pub backup: Option<PathBuf>,
    pub warnings: Vec<String>,
}

pub fn run(
    request: &Request,
    Destination { dir, is_for_oj, force }: Destination,
) -> Fallible<Exported> {
    let statement = &request.statement;
    if statement.has_checker() {
        refuse!("export writes tests that have one right answer, so it takes no `checker`");
    }
    let mut stated = StatedProblem::with_answers(statement)?;
    let problem = &mut stated.problem;
    problem.oracle_budget.get_or_insert(USUAL_BUDGET / BUDGET_PART);
    if let Some(file) = &problem.case_file {
        let saved = request.case_dir()?.load(file).map_err(CommandError::usage)?;
        problem.recorded.extend(saved.into_iter().flatten().flatten());
    }
    let (tests, problem) =
        (test_set(&stated, statement.builtin, request.seed())?, stated.problem.name);

    // It has no `name`, as Kattis's tools refuse a name that comes without a statement.
    let about = statement.builtin.map_or("tests from counterplay", |builtin| builtin.about);
    let flags = format!("validator_flags: {}", validator_flags(statement));
    let yaml = (PROBLEM_YAML.into(), format!("# {}: {about}\n{flags}\n", problem.escape_debug()));
    let files =
        tests.iter().flat_map(|test| files(test, is_for_oj)).chain((!is_for_oj).then_some(yaml));
    let plan = FilePlan::new(dir, files.collect()).map_err(CommandError::usage)?;
    if let Some(path) = plan.back_up.iter().chain(&plan.delete).next().filter(|_| !force) {
        refuse!("{:?} exists, so nothing was written; --force replaces it", dir.join(path));
    }
    let backup = plan.apply(dir).map_err(CommandError::usage)?;
    Ok(Exported {
        problem,
        tests: tests.len(),
        cases: tests.iter().map(|test| test.cases).sum(),
        files: plan.write.iter().map(|(path, _)| dir.join(path)).collect(),
        kept: plan.keep.iter().map(|path| dir.join(path)).collect(),
        warnings: warnings(dir, &plan, backup.as_deref(), (!is_for_oj).then_some(&flags)),
        backup,
    })
}

/// Each file's path within the folder, and its text.
fn files(test: &Test, is_for_oj: bool) -> [(PathBuf, String); 2] {
    let stem = Path::new(if test.is_sample { SAMPLE } else { SECRET }).join(&test.name);
    let answers = stem.with_extension(if is_for_oj { "out" } else { "ans" });
    [(stem.with_extension("in"), test.input.clone()), (answers, test.answers.clone())]
}

/// The flags under which Kattis's default validator judges as a check does.
fn validator_flags(Statement { tolerance, builtin, .. }: &Statement) -> String {
    let has_doubles = builtin.map(|builtin| builtin.solver().answers_in_doubles());
    let ulps =
        has_doubles.map_or(tolerance.ulps, |has| has.then(|| tolerance.ulps.unwrap_or(USUAL_ULPS)));
    // Of ulps, the relative tolerance is for normal answers and the absolute for subnormal ones. Any
    // wider absolute tolerance would pass 0 for a tiny number.
    let sizes = match ulps {
        Some(ulps) => [f64::EPSILON, 0f64.next_up()].map(|ulp| Some(ulp * ulps as f64)),
        None => {
            [&tolerance.relative, &tolerance.absolute].map(|size| size.as_ref().map(nearest_double))
        }
    };
    let flag = |(kind, size): (_, Option<f64>)| Some(format!("float_{kind}_tolerance {:e}", size?));
    let numbers = match sizes {
        [Some(one), Some(other)] if one == other => vec![format!("float_tolerance {one:e}")],
        _ => ["relative", "absolute"].into_iter().zip(sizes).filter_map(flag).collect(),
    };
    let has_case = !tolerance.ignore_case && has_doubles != Some(true);
    has_case.then(|| "case_sensitive".into()).into_iter().chain(numbers).join(" ")
}

/// `flags` is the line that `problem.yaml` needs, if there is to be one.
fn warnings(
    dir: &Path,
    plan: &FilePlan,
    backup: Option<&Path>,
    flags: Option<&String>,
) -> Vec<String> {
    let (yaml, data): (Vec<_>, Vec<_>) =
        plan.keep.iter().cloned().partition(|path| path == PROBLEM_YAML);
    let path = dir.join(PROBLEM_YAML);
    let is_missing = |flags: &&String| {
        !fs::read_to_string(&path).unwrap_or_default().lines().any(|line| line.trim_end() == *flags)
    };
    let (moved, kept, mut warnings) = (names(&plan.back_up), names(&data), Vec::new());
    if let Some(backup) = backup {
        warnings.push(format!("files that may hold your work were moved to {backup:?}: {moved}"));
    }
    if !data.is_empty() {
        warnings.push(format!("files that export did not write stay among the tests: {kept}"));
    }
    if let Some(flags) = flags.filter(|_| !yaml.is_empty()).filter(is_missing) {
        warnings.push(format!("your {path:?} was kept, but these tests need `{flags}`"));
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
