//! The cases of `--case` and `--stdin`.

use counterplay::domain::{Case, quoted};
use counterplay::subject::Framing;

use super::{Arguments, Setup};
use crate::cli::{Stop, text_file};

/// `None` if the check is a search.
pub fn cases(arguments: &Arguments, setup: &Setup) -> Result<Option<Vec<Case>>, Stop> {
    let Setup { check, framing, .. } = setup;
    let (place, cases) = match (&arguments.case, &arguments.stdin) {
        (None, None) => return Ok(None),
        _ if check.trial.is_seeded() => return Ok(Some(vec![vec![0.into()]])),
        (Some(text), _) => {
            ("--case".into(), check.domain.read_sequence(text).map_err(|cause| cause.to_string()))
        }
        (None, Some(path)) => (format!("{path:?}"), unframe(&text_file::read(path)?, setup)),
    };
    let refuse = |cause: &str| Stop::usage(format!("{place}: {cause}"));
    let cases = cases.map_err(|cause| refuse(&cause))?;
    if cases.len() > 1 && *framing == Framing::Single {
        return Err(refuse("several cases in one input need a --framing other than single"));
    }
    match cases.iter().find(|case| !check.trial.admits(case)) {
        Some(case) => Err(refuse(&format!(
            "{} is never sent to a program, as it ends the input or has no agreed answer",
            quoted(&check.domain.line(case))
        ))),
        None => Ok(Some(cases)),
    }
}

fn unframe(input: &str, setup: &Setup) -> Result<Vec<Case>, String> {
    let (words, count) = setup.framing.unframe(input);
    let cases = setup.check.domain.read_all(&words).map_err(|cause| cause.to_string())?;
    match count.filter(|count| count.parse() != Ok(cases.len())) {
        Some(count) => {
            Err(format!("it opens with the count {}, but has {} cases", quoted(count), cases.len()))
        }
        None => Ok(cases),
    }
}
