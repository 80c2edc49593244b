//! `--add`: the fewest of the inputs that were found which catch all that they can, as new tests.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::search::PackageSearch;
use super::test_set::PackageTest;
use super::{Audit, Entrant};
use crate::engine::Unobserved;
use crate::problem::package::{JudgeVerdict, Package};
use crate::problem::{CommandError, Fallible};

/// A name that comes last, so that no submission's first failure changes.
pub const NEW_NAME: &str = "zz-counterplay";
/// All subsets of so many inputs are tried. Of more, each that catches something new is taken.
const MAX_SUBSETS_OF: usize = 16;

pub(super) fn tests(search: &PackageSearch, entrants: &[Entrant], audit: &mut Audit) -> Fallible {
    let mut finds = Vec::new();
    for find in &search.finds {
        match obstacle(&search.auditor.package, &find.path)? {
            Some(reason) => {
                audit.notes.push(format!("no test can be added to {:?}, as {reason}", find.path))
            }
            None => finds.push(find.clone()),
        }
    }
    audit.notes.dedup();
    // For each broken submission, the inputs on which a judge would fail it, in the expected way if any does.
    let mut catches = Vec::new();
    for Entrant { submission, program, record } in
        entrants.iter().filter(|one| one.record.counterexample.is_some())
    {
        let runner = search.set.runner(&finds, program, &search.limits, false);
        let failures = (0..finds.len())
            .filter_map(|nth| Some((nth, runner.run(nth, &Unobserved).ok()?.failure?)));
        let best = failures
            .max_set_by_key(|&(_, kind)| submission.has_required(&[JudgeVerdict::of(Some(kind))]));
        match best.is_empty() {
            true => audit.notes.push(format!(
                "no test was added for {}, as no input with an agreed answer fails it on a judge",
                record.path
            )),
            false => catches.push(best.into_iter().map(|(nth, _)| nth).collect_vec()),
        }
    }
    let covers = |chosen: &Vec<usize>| {
        catches.iter().all(|some| some.iter().any(|nth| chosen.contains(nth)))
    };
    let fewest =
        (finds.len() <= MAX_SUBSETS_OF).then(|| (0..finds.len()).powerset().find(covers)).flatten();
    for nth in fewest.unwrap_or_else(|| catches.iter().map(|some| some[0]).unique().collect()) {
        let path = write(&finds[nth])?;
        audit.notes.extend(upset(search, &finds[nth], &path, entrants));
        audit.added.push(path.to_string_lossy().into());
    }
    Ok(())
}

fn obstacle(package: &Package, folder: &Path) -> Fallible<Option<&'static str>> {
    let secret = package.root.join("data").canonicalize().unwrap_or_default().join("secret");
    let is_elsewhere = folder.canonicalize().is_ok_and(|real| !real.starts_with(secret));
    let adds_points =
        package.is_legacy() && package.is_scored() && !package.grader(folder)?.takes_least;
    Ok(is_elsewhere
        .then_some("it is a link that leads out of data/secret")
        .or(adds_points.then_some("each test there counts toward the score")))
}

/// Gives the path of the input.
fn write(test: &PackageTest) -> Fallible<PathBuf> {
    let is_free = |name: &PathBuf| {
        ["in", "ans", "yaml"].iter().all(|end| name.with_extension(end).symlink_metadata().is_err())
    };
    let mut names = (1..).map(|number| test.path.join(format!("{NEW_NAME}-{number:03}")));
    let name = names.find(is_free).expect("the names have no end");
    // The answer goes first, as an input without one would break the package.
    for (end, bytes) in [("ans", &test.answer), ("in", &test.input)] {
        let path = name.with_extension(end);
        let written =
            fs::create_dir_all(&test.path).and_then(|()| File::create_new(&path)?.write_all(bytes));
        written.map_err(|cause| CommandError::in_file(path, cause))?;
    }
    Ok(name.with_extension("in"))
}

/// A note for each submission that is to fail, and on the new test does so in a way that its folder does not permit.
fn upset(
    search: &PackageSearch,
    test: &PackageTest,
    path: &Path,
    entrants: &[Entrant],
) -> Vec<String> {
    let package = &search.auditor.package;
    let name = package.name_of(path);
    let note = |Entrant { submission, program, record }: &Entrant| {
        let fails_earlier =
            record.test.as_ref().is_some_and(|own| Path::new(own) < Path::new(&name));
        let may_matter = !(fails_earlier
            && package.is_legacy()
            && package.grader(&test.path).is_ok_and(|own| own.breaks));
        (may_matter && !submission.is_accepted() && record.on_tests.is_some()).then_some(())?;
        let result = search.set.run_one(test, program, &search.limits, false)?;
        let kind = result.failure.filter(|_| !submission.permitted.contains(&result.verdict()))?;
        Some(format!(
            "{} fails {name} in a way that its folder does not permit: {kind}",
            record.path
        ))
    };
    entrants.iter().filter_map(note).collect()
}
