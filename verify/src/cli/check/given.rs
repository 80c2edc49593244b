//! The cases of `--case` and `--stdin`.

use std::fs::File;
use std::path::Path;

use counterplay::case_dir::read_bounded;
use counterplay::domain::{Case, quoted};
use counterplay::subject::Framing;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Arguments, Setup};
use crate::cli::Stop;

pub fn read(path: &Path) -> Result<String, Stop> {
    let decode = |file| DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let bytes = File::open(path).and_then(|file| read_bounded(decode(file)));
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).map_err(std::io::Error::other));
    text.map_err(|cause| Stop::usage(format!("{path:?}: {cause}")))
}

/// `None` if the check is a search.
pub fn cases(arguments: &Arguments, setup: &Setup) -> Result<Option<Vec<Case>>, Stop> {
    let Setup { check, framing, .. } = setup;
    let (place, cases) = match (&arguments.case, &arguments.stdin) {
        (None, None) => return Ok(None),
        _ if check.trial.is_seeded() => return Ok(Some(vec![vec![0.into()]])),
        (Some(text), _) => {
            ("--case".into(), check.domain.read_sequence(text).map_err(|cause| cause.to_string()))
        }
        (None, Some(path)) => (format!("{path:?}"), unframe(&read(path)?, setup)),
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
