//! The command that shows the counterexample of a program or a formula again.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::engine::{CheckRecord, Findings};
use crate::process::run::shell;
use crate::report::fits_a_screen;
use rug::Rational;

use super::{Arguments, Setup};
use crate::cli::replay_command;

/// A longer case goes into a file.
const LONGEST_CASE: usize = 200;

pub fn attach(record: &mut CheckRecord, arguments: &Arguments, setup: &Setup) {
    let subject = match (&setup.formula, setup.programs.first()) {
        (Some(_), _) => shell::join(["--candidate", &arguments.candidate[0]]),
        (None, Some(program)) => format!("-- {program}"),
        (None, None) => return replay_command::attach(record, &arguments.builtin.tolerance()),
    };
    let Findings { counterexample, shard, notes, .. } = &mut record.findings;
    let elsewhere = shard.as_mut().and_then(|shard| shard.elsewhere.as_mut());
    let Some(found) = counterexample.as_mut().or(elsewhere) else { return };
    let is_seeded = setup.case_file.is_none();
    let input = found.verbatim.as_deref().unwrap_or(found.input.as_bytes());
    let own_file = arguments.stdin.clone().filter(|path| {
        path != "-" && path.is_file() && path.to_str().is_some() && found.verbatim.is_some()
    });
    let is_short = !is_seeded && found.verbatim.is_none() && found.case.len() <= LONGEST_CASE;
    let is_cut = !fits_a_screen(&found.input);
    let file = (is_cut || !(is_short || input.len() <= LONGEST_CASE))
        .then(|| own_file.map_or_else(|| keep(input), Ok));
    let file = match file.transpose() {
        Ok(path) => path.map(|path| path.to_string_lossy().into_owned()),
        Err(error) => {
            return notes.push(format!(
                "the input could not be put in a file ({error}); --json has all of it"
            ));
        }
    };
    let (feed, given) = match file.clone() {
        _ if is_short => (String::new(), ("--case", found.case.clone())),
        Some(path) => (String::new(), ("--stdin", path)),
        None => (format!("{} | ", shell::printf(input)), ("--stdin", "-".into())),
    };
    found.input_file = file.filter(|_| is_cut);

    let options = [
        (
            "--input",
            arguments
                .input
                .clone()
                .filter(|_| arguments.problem.is_none() || arguments.file.is_some()),
        ),
        ("--oracle", arguments.oracle.clone()),
        ("--budget", arguments.budget.map(|steps| steps.to_string())),
        ("--digits", arguments.digits.map(|places| places.to_string())),
        ("--mod", arguments.modulus.as_ref().map(ToString::to_string)),
        ("--relative", arguments.relative.as_ref().map(Rational::to_string)),
        ("--absolute", arguments.absolute.as_ref().map(Rational::to_string)),
        ("--ref", arguments.reference.clone()),
        ("--checker", arguments.checker.clone()),
        ("--output-validator", arguments.output_validator.clone()),
        ("--cflags", arguments.build.cflags.clone()),
        ("--cxxflags", arguments.build.cxxflags.clone()),
        ("--rustflags", arguments.build.rustflags.clone()),
        ("--javacflags", arguments.build.javacflags.clone()),
        ("--tolerance", arguments.tolerance.as_ref().map(Rational::to_string)),
        ("--framing", arguments.framing.as_ref().map(ToString::to_string)),
        ("--answer-lines", arguments.answer_lines.map(|lines| lines.to_string())),
        ("--timeout", arguments.timeout.map(|time| humantime::format_duration(time).to_string())),
        ("--memory", arguments.memory.map(|bytes| bytes.to_string())),
        (given.0, Some(given.1)),
    ];
    let is_in_file = |name: &str| {
        arguments.file.iter().flat_map(|file| &file.options).any(|option| option == name)
    };
    let options = options.into_iter().filter(|(name, _)| *name == given.0 || !is_in_file(name));
    let mut words = vec!["check".to_owned()];
    words.extend(arguments.problem.clone());
    words.extend(replay_command::tolerance_options(&arguments.builtin.tolerance()));
    words.extend(arguments.ignore_case.then(|| "--ignore-case".into()));
    words.extend(arguments.build.no_sanitize.then(|| "--no-sanitize".into()));
    words.extend(options.filter_map(|(name, value)| Some([name.into(), value?])).flatten());
    found.replay = Some(format!("{feed}{} {subject}", replay_command::command(words)));
}

fn keep(input: &[u8]) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new().prefix("counterplay-").suffix(".in").tempfile()?;
    file.write_all(input)?;
    Ok(file.keep()?.1)
}
