//! Shell commands that show a counterexample again.

use counterplay::judge::Leeway;
use counterplay::record::CheckRecord;

/// This program, named as it was started, with `arguments`, quoted for a shell.
pub fn command<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "counterplay".into());
    format!("{} {}", shell_words::quote(&program.to_string_lossy()), shell_words::join(arguments))
}

/// Gives the counterexample of a candidate's check its command.
pub fn attach(record: &mut CheckRecord, leeway: &Leeway) {
    let Some(found) = &mut record.findings.counterexample else {
        return;
    };
    let (usual, window, ulps) =
        (Leeway::default(), leeway.tie_window.to_string(), leeway.ulps.to_string());
    let mut arguments = vec!["check", &record.problem, "--candidate", &record.subject];
    if leeway.tie_window != usual.tie_window {
        arguments.extend(["--tie-window", &window]);
    }
    if leeway.ulps != usual.ulps {
        arguments.extend(["--ulps", &ulps]);
    }
    arguments.extend(["--case", &found.case]);
    found.replay = Some(command(arguments));
}
