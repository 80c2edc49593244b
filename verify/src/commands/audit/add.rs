//! `--add`: the fewest of the inputs that were found which catch all that they can, as new tests.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::search::PackageSearch;
use super::{Audit, Entrant};
use crate::engine::Unobserved;
use crate::problem::package::JudgeVerdict;
use crate::problem::{CommandError, Fallible};

/// A name that comes last, so that no submission's first failure changes.
const NAME: &str = "zz-counterplay";
/// All subsets of so many inputs are tried. Of more, each that catches something new is taken.
const MAX_SUBSETS_OF: usize = 16;

pub(super) fn tests(search: &PackageSearch, entrants: &[Entrant], audit: &mut Audit) -> Fallible {
    let finds = &search.finds;
    // For each broken submission, the inputs on which a judge would fail it, in the expected way if any does.
    let mut catches = Vec::new();
    for Entrant { submission, program, record } in
        entrants.iter().filter(|one| one.record.counterexample.is_some())
    {
        let runner = search.set.runner(finds, program, &search.limits, false);
        let failures = (0..finds.len())
            .filter_map(|nth| Some((nth, runner.run(nth, &Unobserved).ok()?.err()?)));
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
    let mut names = (1..).map(|number| search.folder.join(format!("{NAME}-{number:03}")));
    for nth in fewest.unwrap_or_else(|| catches.iter().map(|some| some[0]).unique().collect()) {
        let is_free = |name: &Path| {
            ["in", "ans", "yaml"]
                .iter()
                .all(|end| name.with_extension(end).symlink_metadata().is_err())
        };
        let name = names.find(|name| is_free(name)).expect("the names have no end");
        // The answer goes first, as an input without one would break the package.
        for (end, bytes) in [("ans", &finds[nth].answer), ("in", &finds[nth].input)] {
            let path = name.with_extension(end);
            let written = fs::create_dir_all(&search.folder)
                .and_then(|()| File::create_new(&path)?.write_all(bytes));
            written.map_err(|cause| CommandError::in_file(path, cause))?;
        }
        audit.added.push(name.with_extension("in").to_string_lossy().into());
    }
    Ok(())
}
