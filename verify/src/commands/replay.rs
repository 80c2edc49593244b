//! `replay`: judges the cases in files, and shrinks what fails.

use std::error::Error;
use std::fs::File;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{SavedRun, Trial, saved};
use crate::domain::{Case, Domain, words};
use crate::engine::generate::{bytes, recorded};
use crate::engine::{CheckRecord, Observer, Run};
use crate::judge::Framing;
use crate::problem::text_file::{read_bounded, read_text};
use crate::problem::{Builtin, CommandError, Fallible, Request, refuse};
use crate::text::counted;

/// How libFuzzer names the inputs that it keeps, before their hash.
const ARTIFACT_PREFIXES: [&str; 6] =
    ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];

/// With no subject named, it judges each solution of a built-in problem.
pub fn run(
    mut request: Request,
    files: &[PathBuf],
    are_bytes: bool,
    observer: &dyn Observer,
) -> Fallible<SavedRun> {
    let statement = &mut request.statement;
    let (usual, framing) = (statement.declared_domain()?, statement.settings().framing);
    let limits = statement.builtin.map_or(usual.clone(), Builtin::limits);
    let read = |path: &PathBuf| {
        read(path, are_bytes, [&usual, &limits], &framing)
            .map_err(|cause| CommandError::in_file(path, cause))
    };
    let lines: Vec<_> = files.iter().map(read).flatten_ok().try_collect()?;
    // Shrinking stays in the problem's usual domain, unless a file has already left it.
    if lines.iter().flatten().any(|case| !usual.contains(case)) {
        statement.input = Some(limits.to_string());
    }
    let builtin = request.statement.builtin.iter().flat_map(|builtin| builtin.candidates());
    let subjects = match (&request.candidates[..], request.command.is_empty()) {
        ([], true) if request.statement.builtin.is_some() => {
            builtin.map(|candidate| Some(candidate.name)).collect()
        }
        ([], false) => vec![None],
        (named @ [_, ..], true) => named.iter().map(|name| Some(&**name)).collect(),
        _ => refuse!(
            "name the program to judge after --, or else solutions or formulas with --candidate"
        ),
    };
    let names = files.iter().map(|path| path.file_name().unwrap_or_default().display());
    let origin = format!("replayed from {}", names.take(3).join(", "));
    let mut judged = Vec::new();
    for subject in subjects {
        let mut trial = Trial::new(&request, subject, observer)?;
        let record = replay(&mut trial, &lines)?;
        let is_unasked = subject.is_some() && request.candidates.is_empty();
        judged.extend(
            (record.findings.cases > 0 || lines.is_empty() || !is_unasked)
                .then_some((trial, record)),
        );
    }
    judged.sort_by_key(|(_, record)| std::cmp::Reverse(record.outcome));
    let saved =
        judged.iter_mut().try_for_each(|(trial, record)| saved::save(trial, record, &origin));
    Ok((
        Run::of_checks(request.seed(), judged.into_iter().map(|(_, record)| record).collect()),
        saved,
    ))
}

fn replay(trial: &mut Trial, lines: &[Vec<Case>]) -> Fallible<CheckRecord> {
    let check = &trial.check;
    let fits = |case: &&Case| check.domain.contains(case) && check.runner.admits(case);
    let fitting =
        lines.iter().map(|line| line.iter().filter(fits).cloned().collect()).collect_vec();
    let mut record = check.replay_lines(&fitting, &trial.request.plan_for_given(), trial.observer);
    let left_out = lines.iter().flatten().filter(|case| !fits(case)).count() as u64;
    let reason = check
        .narrowed
        .as_deref()
        .unwrap_or("no program is sent what ends the input or has no agreed answer");
    record.findings.notes.extend(
        (left_out > 0).then(|| format!("{} left out, as {reason}", counted(left_out, "case"))),
    );
    trial.finish(&mut record).map(|()| record)
}

/// The cases on each line. Bytes stand for cases of `usual`, and text may have any within `limits`.
/// The content has no say in which a file is, or a damaged case file would pass as another case.
fn read(
    path: &Path,
    are_bytes: bool,
    [usual, limits]: [&Domain; 2],
    framing: &Framing,
) -> Result<Vec<Vec<Case>>, Box<dyn Error>> {
    let file = File::open(path)?;
    if are_bytes || is_named_by_libfuzzer(path) {
        return Ok(Vec::from_iter(
            bytes::decode(usual, &read_bounded(file)?).map(|case| vec![case]),
        ));
    }
    let text = read_text(file)?;
    let text = String::from_utf8_lossy(&text);
    let mut lines = text
        .lines()
        .map(|line| if framing.is_terminator(&words(line).collect_vec()) { "" } else { line });
    recorded::parse_lines(&lines.join("\n"), limits).map_err(|error| {
        format!("{error} (a fuzz artifact needs --bytes, and a whole input is for `check --stdin`)")
            .into()
    })
}

/// A corpus file is named by its SHA-1 alone.
fn is_named_by_libfuzzer(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let hash =
        ARTIFACT_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
    hash.len() == 40 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
}
