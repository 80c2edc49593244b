//! The input of `--case` or `--stdin`, and the cases in a whole input.

use super::Trial;
use crate::domain::words;
use crate::engine::GivenInput;
use crate::judge::Framing;
use crate::problem::text_file::read_text;
use crate::problem::{CommandError, Fallible, text_file};
use crate::text::quoted;

/// `None` if the check is a search.
pub fn input(trial: &Trial) -> Fallible<Option<GivenInput>> {
    let (Trial { check, request, .. }, framing) = (trial, trial.framing());
    let (place, input) = match (&request.case, &request.stdin) {
        (None, None) => return Ok(None),
        (Some(text), _) => {
            let cases = check.domain.read_sequence(text);
            ("--case".into(), cases.map(GivenInput::from).map_err(|cause| cause.to_string()))
        }
        (None, Some(path)) => {
            // A byte-order mark is an editor's, and no judge would send it. All else stays as it is.
            let bytes =
                text_file::open(path).and_then(read_text).map_err(|cause| cause.to_string());
            (format!("{path:?}"), bytes.and_then(|bytes| whole_input(bytes, trial)))
        }
    };
    let refuse = |cause: &str| CommandError::usage(format!("{place}: {cause}"));
    let input = input.map_err(|cause| refuse(&cause))?;
    if input.cases.len() > 1 && *framing == Framing::Single {
        return Err(refuse("several cases in one input need a --framing other than single"));
    }
    match input.cases.iter().find(|case| !check.runner.admits(case)) {
        Some(case) => Err(refuse(&format!(
            "{} is never sent to a program, as it ends the input or has no agreed answer",
            quoted(&check.domain.line(case))
        ))),
        None => Ok(Some(input)),
    }
}

/// The cases in these bytes, with the bytes themselves if they are for a program.
pub fn whole_input(mut bytes: Vec<u8>, trial: &Trial) -> Result<GivenInput, String> {
    let (check, framing) = (&trial.check, trial.framing());
    if !trial.is_declared() {
        return Ok(GivenInput {
            cases: vec![vec![0.into(); check.domain.fields().len()]],
            verbatim: Some(bytes.into()),
        });
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let (cases, misspelt) = framing.read(&check.domain, &text)?;
    if trial.stated.programs.is_empty() {
        return Ok(cases.into());
    }
    let unusual = text.split_ascii_whitespace().find(|word| !word.is_ascii());
    if let Some(word) = unusual.or(misspelt) {
        return Err(format!(
            "a program would not read {} as it is meant; write it plainly",
            quoted(word)
        ));
    }
    if let Framing::End(terminator) = framing
        && words(&text).count() == framing.unframe(&text).0.len()
    {
        let gap = if text.ends_with('\n') { "" } else { "\n" };
        bytes.extend(format!("{gap}{terminator}\n").bytes());
    }
    Ok(GivenInput { cases, verbatim: Some(bytes.into()) })
}
