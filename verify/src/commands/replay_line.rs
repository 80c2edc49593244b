//! The shell command that shows a counterexample again.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;

use super::Trial;
use crate::domain::MOST_NAMED;
use crate::engine::{CheckRecord, Findings};
use crate::problem::request::Setting;
use crate::process::run::shell;
use crate::text::{fits_a_screen, quoted};

/// A longer case goes into a file.
const LONGEST_CASE: usize = 200;
/// An input that took this part of the time limit is worth keeping.
const SLOW_SHARE: f32 = 0.25;

/// The options that only bring about inputs, which a given one does without.
const FOR_FINDING: &str = "gen size validator tests batch";

/// This program, named as it was started, with these arguments.
pub fn command(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "counterplay".into());
    shell::join([program].into_iter().chain(arguments.into_iter().map(Into::into)))
}

/// A check of the trial's subject, with those of its typed options that are wanted, and then `more`.
fn check_command(trial: &Trial, is_wanted: impl Fn(&Setting) -> bool, more: &[&str]) -> String {
    let (request, statement) = (trial.request, &trial.request.statement);
    let mut words = vec![OsString::from("check")];
    words.extend(statement.builtin.map(|builtin| builtin.name.into()));
    words.extend(statement.file.as_ref().map(|file| file.path.clone().into()));
    let typed =
        request.settings.iter().filter(|setting| !setting.is_from_file && is_wanted(setting));
    words.extend(typed.flat_map(Setting::words));
    let candidate = trial.program.is_none().then_some(["--candidate", &trial.check.subject]);
    words.extend(candidate.iter().flatten().chain(more).map(Into::into));
    words.extend(
        trial.program.iter().flat_map(|_| ["--".into()].into_iter().chain(request.command.clone())),
    );
    command(words)
}

pub fn of_whole_check(trial: &Trial) -> String {
    // A package gives its options again, and they mean more there.
    let is_from_package = |setting: &Setting| {
        trial.request.statement.follows_kattis && setting.key.is_among("relative absolute")
    };
    check_command(trial, |setting| setting.key.states_problem && !is_from_package(setting), &[])
}

/// Gives the record's counterexample its command, unless it has one.
pub fn attach(record: &mut CheckRecord, trial: &Trial) {
    let Findings { counterexample, shard, notes, .. } = &mut record.findings;
    let elsewhere = shard.as_mut().and_then(|shard| shard.elsewhere.as_mut());
    let Some(found) = counterexample.as_mut().or(elsewhere).filter(|found| found.replay.is_none())
    else {
        return;
    };
    let is_builtin = trial.request.statement.builtin.is_some();
    let is_short =
        trial.is_declared() && found.verbatim.is_none() && found.case.len() <= LONGEST_CASE;
    // The input of a built-in solution is long only as its doubles are written out in full.
    let is_cut =
        !(fits_a_screen(&found.input) || (is_builtin && is_short && trial.program.is_none()));
    let own_file = trial.request.stdin.clone().filter(|path| {
        path != "-" && path.is_file() && path.to_str().is_some() && found.verbatim.is_some()
    });
    let file = (is_cut || !(is_short || found.bytes().len() <= LONGEST_CASE))
        .then(|| own_file.map_or_else(|| keep(found.bytes()), Ok));
    let file = match file.transpose() {
        Ok(path) => path.map(|path| path.to_string_lossy().into_owned()),
        Err(error) => {
            return notes.push(format!(
                "the input could not be put in a file ({error}); --json has all of it"
            ));
        }
    };
    let (feed, given) = match &file {
        _ if is_short => (String::new(), ["--case", &found.case]),
        Some(path) => (String::new(), ["--stdin", path]),
        None => (format!("{} | ", shell::printf(found.bytes())), ["--stdin", "-"]),
    };
    let is_wanted = |Setting { key, .. }: &Setting| {
        key.states_problem && !key.is_among(FOR_FINDING) && !(is_builtin && key.name == "input")
    };
    found.replay = Some(feed + &check_command(trial, is_wanted, &given));
    found.input_file = file.filter(|_| is_cut);
}

/// Shows the slowest input as a text where its case is only a seed, and puts it into a file unless it is short or hardly slow.
pub fn keep_slowest(record: &mut CheckRecord, trial: &Trial) {
    let Some(slowest) = &mut record.findings.slowest else { return };
    let generated = trial.stated.protocol.generated_text(&slowest.case);
    if let Some(text) = &generated {
        slowest.input = quoted(&text.split_whitespace().take(40).join(" "));
    }
    if slowest.time_share >= SLOW_SHARE && (generated.is_some() || slowest.case.len() > MOST_NAMED)
    {
        let input = match generated {
            Some(text) => trial.framing().frame(1, text.to_string()),
            None => super::saved::written_out(std::slice::from_ref(&slowest.case), trial),
        };
        slowest.input_file = keep(input.as_bytes()).ok().map(|path| path.to_string_lossy().into());
    }
}

fn keep(input: &[u8]) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("counterplay-").suffix(".in").tempfile()?;
    file.write_all(input)?;
    Ok(file.keep()?.1)
}
