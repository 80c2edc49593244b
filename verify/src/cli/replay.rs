//! `counterplay replay`

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::domain::{Case, Domain, words};
use crate::engine::generate::{bytes, recorded};
use crate::engine::{CheckRecord, Plan, Run};
use crate::games::{self, Request};
use crate::judge::Framing;
use crate::problem::case_dir::{read_bounded, read_text};
use clap::Args;
use itertools::Itertools;

use super::check::{self, Setup};
use super::options::{CaseDirOption, SearchOptions, ToleranceOptions, not_saved};
use super::progress::Progress;
use super::{Status, Stop, conclude, print_checks, problem_file, replay_command};

/// How libFuzzer names the inputs that it keeps, before their hash.
const ARTIFACT_PREFIXES: [&str; 6] =
    ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"];

#[derive(Args)]
#[command(
    after_help = "Example: counterplay replay hdu1204 fuzz/artifacts/post_nan/crash-* --save"
)]
pub struct Arguments {
    /// A problem that `list` shows, or a problem file
    problem: String,

    /// Fuzz artifacts, under the names that libFuzzer gave them, or text files of cases
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The program to judge, in place of the built-in solutions
    #[arg(last = true, value_name = "COMMAND", conflicts_with = "candidate")]
    command: Vec<OsString>,

    /// Read the files as a fuzzer's bytes, whatever their names
    #[arg(long)]
    bytes: bool,

    /// A built-in solution to judge; may be repeated [default: each of them]
    #[arg(long, value_name = "NAME")]
    candidate: Vec<String>,

    /// Add each shrunk counterexample to the saved cases
    #[arg(long)]
    save: bool,

    #[command(flatten)]
    saved: CaseDirOption,

    #[command(flatten)]
    tolerance: ToleranceOptions,

    #[command(flatten)]
    search: SearchOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    if problem_file::is_named(&arguments.problem) || !arguments.command.is_empty() {
        return with_program(arguments, json);
    }
    let problem = games::find(&arguments.problem)?;
    let named = arguments.candidate.iter().map(|name| Ok(problem.candidate(name)?.1));
    let named = named.collect::<Result<Vec<_>, Stop>>()?;
    let candidates = if named.is_empty() { problem.candidates() } else { named };
    let cases = read_all(arguments, &problem.domain(None)?, &problem.limits(), &problem.framing())?;
    arguments.search.start_threads()?;

    // Shrinking stays in the problem's own domain, unless the file has already left it.
    let usual = problem.domain(None)?;
    let input = cases.iter().any(|case| !usual.contains(case)).then(|| problem.limits.into());
    let request = Request { input, tolerance: arguments.tolerance.tolerance() };
    let progress = Progress::start()?;
    let mut records = Vec::new();
    for candidate in candidates {
        let check = problem.check(candidate.name, &request)?;
        let fitting: Vec<Case> =
            cases.iter().filter(|case| check.domain.contains(case)).cloned().collect();
        let left_out = cases.len() - fitting.len();
        if fitting.is_empty() && left_out > 0 && arguments.candidate.is_empty() {
            continue;
        }
        let mut record = check.replay(
            &fitting,
            &Plan { seed: arguments.search.seed, ..Plan::EXHAUSTIVE },
            &progress,
        );
        if left_out > 0 {
            let note = format!(
                "{left_out} left out, as {} takes numbers up to {}",
                candidate.name, candidate.largest
            );
            record.findings.notes.push(note);
        }
        replay_command::attach(&mut record, &request.tolerance);
        records.push(record);
    }
    drop(progress);

    records.sort_by_key(|record| std::cmp::Reverse(record.outcome));
    let names = arguments.files.iter().map(|path| path.file_name().unwrap_or_default().display());
    let origin = format!("replayed from {}", names.take(3).join(", "));
    let save = |record: &mut CheckRecord| {
        arguments
            .saved
            .folder()
            .save_failure(&problem.case_file(), record, &origin)
            .map_err(not_saved)
    };
    let saved = records.iter_mut().filter(|_| arguments.save).try_for_each(save);
    let run = Run::of_checks(arguments.search.seed, records);
    conclude(&run, print_checks(json, &run).and(saved))
}

/// The cases go to the program as those of a check would.
fn with_program(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    if arguments.command.is_empty() {
        return Err(Stop::usage("name the program to judge after --"));
    }
    let mut words: Vec<OsString> = vec![arguments.problem.clone().into()];
    words.extend(
        replay_command::tolerance_options(&arguments.tolerance.tolerance())
            .into_iter()
            .map(Into::into),
    );
    words.extend(
        arguments.saved.case_dir.iter().flat_map(|folder| ["--case-dir".into(), folder.into()]),
    );
    words.extend(["--".into()].into_iter().chain(arguments.command.iter().cloned()));
    let mut options = problem_file::parse(&arguments.problem, &words)?;
    options.search = arguments.search.clone();
    let mut setup = Setup::new(&options)?;
    let limits = setup
        .case_file
        .as_ref()
        .map(|file| file.limits.clone())
        .ok_or(Stop::usage("the problem needs the key `input`"))?;
    let mut cases = read_all(arguments, &setup.check.domain, &limits, &setup.framing)?;
    if cases.iter().any(|case| !setup.check.domain.contains(case)) {
        options.input = Some(limits.to_string());
        setup = Setup::new(&options)?;
    }
    cases.retain(|case| setup.check.runner.admits(case));
    setup.prepare(&options)?;
    let plan = Plan { seed: options.search.seed, ..Plan::EXHAUSTIVE };
    let mut record = setup.check.replay(&cases, &plan, &Progress::start()?);
    setup.finish(&mut record)?;
    check::replay_line::attach(&mut record, &options, &setup);
    let saved =
        if arguments.save { check::saved::save(&options, &setup, &mut record) } else { Ok(()) };
    let run = Run::of_checks(plan.seed, vec![record]);
    conclude(&run, print_checks(json, &run).and(saved))
}

/// Bytes stand for cases of `usual`, and text may have any within `limits`. The content has no say
/// in which a file is, or a damaged case file would pass as another case.
fn read_all(
    arguments: &Arguments,
    usual: &Domain,
    limits: &Domain,
    framing: &Framing,
) -> Result<Vec<Case>, Stop> {
    let read = |path: &Path| -> Result<Vec<Case>, Box<dyn std::error::Error>> {
        let file = File::open(path)?;
        if arguments.bytes || is_named_by_libfuzzer(path) {
            return Ok(Vec::from_iter(bytes::decode(usual, &read_bounded(file)?)));
        }
        let text = read_text(file)?;
        let text = String::from_utf8_lossy(&text);
        let mut lines = text
            .lines()
            .map(|line| if framing.is_terminator(&words(line).collect_vec()) { "" } else { line });
        recorded::parse(&lines.join("\n"), limits).map_err(|error| {
            format!(
                "{error} (a fuzz artifact needs --bytes, and a whole input is for `check --stdin`)"
            )
            .into()
        })
    };
    let each = arguments
        .files
        .iter()
        .map(|path| read(path).map_err(|cause| Stop::usage(format!("{path:?}: {cause}"))));
    each.flatten_ok().collect()
}

/// A corpus file is named by its SHA-1 alone.
fn is_named_by_libfuzzer(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let hash =
        ARTIFACT_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
    hash.len() == 40 && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
}
