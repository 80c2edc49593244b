//! The saved inputs of a check: loading them, and adding its counterexample.

use crate::domain::{Case, words};
use crate::engine::{CheckRecord, Input};
use crate::problem::case_dir::{FileError, saved_note};
use itertools::Itertools;

use super::{Arguments, Setup, given};
use crate::cli::Stop;
use crate::cli::options::not_saved;

/// The inputs that can be read as this problem's, and how many cannot.
pub fn load(arguments: &Arguments, setup: &Setup) -> Result<(Vec<Input>, u64), Stop> {
    let option = &arguments.saved;
    let folder = if arguments.save { option.folder() } else { option.existing_folder()? };
    let load = || -> Result<_, FileError> {
        let mut all: Vec<Option<Input>> = Vec::new();
        if let Some(case_file) = &setup.case_file {
            all.extend(folder.load(case_file)?.into_iter().map(|cases| cases.map(Input::from)));
        }
        if arguments.problem.is_none() {
            all.extend(
                folder
                    .load_others(setup.case_file.as_ref())?
                    .into_iter()
                    .map(|cases| cases.map(Input::from)),
            );
        }
        for (bytes, is_own) in folder.inputs(&setup.inputs_names)? {
            // Another problem's input counts only as far as the declaration vouches for it.
            match given::whole_input(bytes, setup)
                .ok()
                .filter(|_| is_own || setup.case_file.is_some())
            {
                Some(input) if is_own || has_declared_lines(&input, setup) => all.push(Some(input)),
                Some(input) => all.extend([None, Some(input.cases.into())]),
                None => all.push(None),
            }
        }
        Ok(all)
    };
    let all = load().map_err(Stop::usage)?;
    let left_out = all.iter().filter(|input| input.is_none()).count() as u64;
    Ok((all.into_iter().flatten().unique().collect(), left_out))
}

/// An input is kept whole where no line of cases would make the same bytes.
pub fn save(arguments: &Arguments, setup: &Setup, record: &mut CheckRecord) -> Result<(), Stop> {
    if let Some(case_file) = &setup.case_file {
        arguments
            .saved
            .folder()
            .save_failure(case_file, record, "found by check")
            .map_err(not_saved)?;
    }
    let Some(found) = &record.findings.counterexample else { return Ok(()) };
    let input = found.verbatim.as_deref().unwrap_or(found.input.as_bytes());
    let cases =
        setup.case_file.as_ref().and_then(|file| file.limits.read_sequence(&found.case).ok());
    if cases.is_some_and(|cases| {
        found.verbatim.is_none() || written_out(&cases, setup).as_bytes() == input
    }) {
        return Ok(());
    }
    let (path, is_new) =
        arguments.saved.folder().save_input(&setup.inputs_names[0], input).map_err(not_saved)?;
    record.findings.notes.push(saved_note(&path, is_new));
    Ok(())
}

fn written_out(cases: &[Case], setup: &Setup) -> String {
    let mut lines = String::new();
    for case in cases {
        setup.check.domain.write_input(case, &mut lines);
        lines.push('\n');
    }
    setup.framing.frame(cases.len(), lines)
}

/// Whether its bytes have as many words on each line as the declaration puts there.
pub fn has_declared_lines(input: &Input, setup: &Setup) -> bool {
    let shape = |text: &str| {
        text.lines().map(|line| words(line).count()).filter(|&count| count > 0).collect_vec()
    };
    let bytes = input.verbatim.as_deref().unwrap_or_default();
    shape(&String::from_utf8_lossy(bytes)) == shape(&written_out(&input.cases, setup))
}
