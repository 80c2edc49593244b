//! The input of `--case` or `--stdin`, and the cases in a whole input.

use crate::domain::words;
use crate::engine::Input;
use crate::judge::Framing;
use crate::problem::case_dir::read_text;
use crate::text::quoted;

use super::{Arguments, Setup};
use crate::cli::{Stop, text_file};

/// `None` if the check is a search.
pub fn input(arguments: &Arguments, setup: &Setup) -> Result<Option<Input>, Stop> {
    let Setup { check, framing, .. } = setup;
    let (place, input) = match (&arguments.case, &arguments.stdin) {
        (None, None) => return Ok(None),
        (Some(text), _) => {
            let cases = check.domain.read_sequence(text);
            ("--case".into(), cases.map(Input::from).map_err(|cause| cause.to_string()))
        }
        (None, Some(path)) => {
            // A byte-order mark is an editor's, and no judge would send it. All else stays as it is.
            let bytes =
                text_file::open(path).and_then(read_text).map_err(|cause| cause.to_string());
            (format!("{path:?}"), bytes.and_then(|bytes| whole_input(bytes, setup)))
        }
    };
    let refuse = |cause: &str| Stop::usage(format!("{place}: {cause}"));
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
pub fn whole_input(mut bytes: Vec<u8>, setup: &Setup) -> Result<Input, String> {
    let Setup { check, framing, programs, .. } = setup;
    if setup.case_file.is_none() {
        return Ok(Input {
            cases: vec![vec![0.into(); check.domain.fields().len()]],
            verbatim: Some(bytes.into()),
        });
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let (bare, count) = framing.unframe(&text);
    let (cases, misspelt) =
        check.domain.read_all(&text, &bare).map_err(|cause| cause.to_string())?;
    if let Some(count) = count.filter(|count| count.parse() != Ok(cases.len())) {
        return Err(format!(
            "it opens with the count {}, but has {} cases",
            quoted(count),
            cases.len()
        ));
    }
    if programs.is_empty() {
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
        && words(&text).count() == bare.len()
    {
        let gap = if text.ends_with('\n') { "" } else { "\n" };
        bytes.extend(format!("{gap}{terminator}\n").bytes());
    }
    Ok(Input { cases, verbatim: Some(bytes.into()) })
}
