//! Shell commands that show a counterexample again.

use std::ffi::OsStr;

use crate::engine::CheckRecord;
use crate::judge::compare::Tolerance;
use crate::process::run::shell;

/// This program, named as it was started, with `arguments`, quoted for a shell.
pub fn command(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "counterplay".into());
    let arguments = arguments.into_iter().map(|word| word.as_ref().to_owned());
    shell::join([program].into_iter().chain(arguments))
}

/// The options that ask for this tolerance.
pub fn tolerance_options(tolerance: &Tolerance) -> Vec<String> {
    let (usual, mut options) = (Tolerance::default(), Vec::new());
    if tolerance.tie_window != usual.tie_window {
        options.extend(["--tie-window".into(), tolerance.tie_window.to_string()]);
    }
    if let Some(ulps) = tolerance.ulps {
        options.extend(["--ulps".into(), ulps.to_string()]);
    }
    options
}

/// Gives the counterexample of a candidate's check its command.
pub fn attach(record: &mut CheckRecord, tolerance: &Tolerance) {
    if let Some(found) = &mut record.findings.counterexample {
        let options = tolerance_options(tolerance);
        let words = ["check", &record.problem, "--candidate", &record.subject].into_iter();
        let words = words.chain(options.iter().map(String::as_str)).chain(["--case", &found.case]);
        found.replay = Some(command(words));
    }
}
