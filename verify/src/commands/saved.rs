//! The saved inputs of a check: loading them, and adding its counterexample.

use itertools::Itertools;

use super::{Trial, given};
use crate::domain::{Case, words};
use crate::engine::{CheckRecord, GivenInput};
use crate::problem::case_dir::{FileError, saved_note};
use crate::problem::{CommandError, Fallible};

/// The inputs that can be read as this problem's, and how many cannot. Under `--no-recorded` there
/// are none, and the problem's own cases are dropped too.
pub fn load(trial: &mut Trial) -> Fallible<(Vec<GivenInput>, u64)> {
    if trial.request.no_recorded {
        trial.check.recorded.clear();
        return Ok((Vec::new(), 0));
    }
    let (folder, statement) = (trial.request.case_dir()?, &trial.request.statement);
    let case_file = trial.stated.problem.case_file.as_ref();
    let load = || -> Result<_, FileError> {
        let mut lines = case_file.map_or(Ok(Vec::new()), |own| folder.load(own))?;
        if statement.builtin.is_none() && statement.file.is_none() {
            lines.extend(folder.load_others(case_file)?);
        }
        let mut all = lines.into_iter().map(|cases| cases.map(GivenInput::from)).collect_vec();
        for (bytes, is_own) in folder.inputs(&trial.stated.inputs_names)? {
            // Another problem's input counts only as far as the declaration vouches for it.
            match given::whole_input(bytes, trial).ok().filter(|_| is_own || trial.is_declared()) {
                Some(input) if is_own || has_declared_lines(&input, trial) => all.push(Some(input)),
                Some(input) => all.extend([None, Some(input.cases.into())]),
                None => all.push(None),
            }
        }
        Ok(all)
    };
    let all = load().map_err(CommandError::usage)?;
    let left_out = all.iter().filter(|input| input.is_none()).count() as u64;
    Ok((all.into_iter().flatten().unique().collect(), left_out))
}

/// Saves the counterexample, if that is asked for. An input is kept whole where no line of cases
/// would make the same bytes.
pub fn save(trial: &Trial, record: &mut CheckRecord, origin: &str) -> Fallible {
    if !trial.request.save {
        return Ok(());
    }
    let not_saved = |error| CommandError::usage(error).at("the case was not saved");
    let (folder, case_file) = (trial.request.case_dir()?, trial.stated.problem.case_file.as_ref());
    if let Some(case_file) = case_file {
        folder.save_failure(case_file, record, origin).map_err(not_saved)?;
    }
    let Some(found) = &record.findings.counterexample else { return Ok(()) };
    let input = found.bytes();
    let cases = case_file.and_then(|file| file.limits.read_sequence(&found.case).ok());
    if cases.is_some_and(|cases| {
        found.verbatim.is_none() || written_out(&cases, trial).as_bytes() == input
    }) {
        return Ok(());
    }
    let (path, is_new) =
        folder.save_input(&trial.stated.inputs_names[0], input).map_err(not_saved)?;
    record.findings.notes.push(saved_note(&path, is_new));
    Ok(())
}

pub fn written_out(cases: &[Case], trial: &Trial) -> String {
    let mut lines = String::new();
    for case in cases {
        trial.check.domain.write_input(case, &mut lines);
        lines.push('\n');
    }
    trial.framing().frame(cases.len(), lines)
}

/// Whether its bytes have as many words on each line as the declaration puts there.
pub fn has_declared_lines(input: &GivenInput, trial: &Trial) -> bool {
    let shape = |text: &str| {
        text.lines().map(|line| words(line).count()).filter(|&count| count > 0).collect_vec()
    };
    let bytes = input.verbatim.as_deref().unwrap_or_default();
    shape(&String::from_utf8_lossy(bytes)) == shape(&written_out(&input.cases, trial))
}
