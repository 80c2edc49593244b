//! Runs the fuzz targets in turn from the root of the repository, saves what they find, and
//! prints a table.

mod log;
mod targets;

use std::collections::BTreeMap;
use std::fs::{self, DirEntry, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use targets::{Input, TARGETS, Target};

const CASES: &str = "verify/cases";
const FINDINGS: &str = "fuzz/findings";

#[derive(Parser)]
struct Arguments {
    /// The counterplay program, which replays and saves the findings
    #[arg(long)]
    counterplay: PathBuf,

    /// For each target. To libFuzzer, 0 would mean for ever.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,

    /// Run only this target
    #[arg(value_parser = PossibleValuesParser::new(TARGETS.iter().map(|target| target.name)))]
    target: Option<String>,
}

struct Row {
    name: &'static str,
    summary: log::Summary,
    seconds: f64,
    as_expected: bool,
    findings: String,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let built = cargo_fuzz("build").args(&arguments.target).status().context("cannot run cargo")?;
    ensure!(built.success(), "the fuzz targets did not build");

    let is_chosen =
        |target: &&Target| arguments.target.as_ref().is_none_or(|name| name == target.name);
    let before = saved_files()?;
    let rows = TARGETS.iter().filter(is_chosen).map(|target| run(target, &arguments));
    let rows = rows.collect::<Result<Vec<_>>>()?;

    println!(
        "\n{:<17} {:>11} {:>9} {:>8}  findings",
        "target", "executions", "a second", "coverage"
    );
    for Row { name, summary, seconds, findings, .. } in &rows {
        let (executions, rate) = (summary.executions, summary.executions as f64 / seconds);
        let coverage = summary.coverage.map_or("-".into(), |edges| edges.to_string());
        println!("{name:<17} {executions:>11} {rate:>9.0} {coverage:>8}  {findings}");
    }
    let after = saved_files()?;
    let mut changed =
        after.iter().filter(|(path, text)| before.get(*path) != Some(text)).peekable();
    if changed.peek().is_none() {
        println!("\nNo saved case or finding was changed.");
    }
    changed.for_each(|(path, _)| println!("Changed {}", path.display()));
    Ok(if rows.iter().all(|row| row.as_expected) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The content of every file that a campaign may change and that belongs in the repository.
fn saved_files() -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let findings = TARGETS.iter().map(|target| Path::new(FINDINGS).join(target.name));
    let folders = findings.chain([CASES.into()]).flat_map(fs::read_dir);
    let read = |file: DirEntry| Ok((file.path(), fs::read(file.path())?));
    folders.flatten().map(|file| read(file?)).collect()
}

/// Without a sanitizer, cargo-fuzz works on stable Rust.
fn cargo_fuzz(verb: &str) -> Command {
    let mut command = Command::new("cargo");
    command.args(["fuzz", verb, "--sanitizer", "none"]);
    command
}

fn run(target: &Target, arguments: &Arguments) -> Result<Row> {
    let name = target.name;
    let corpus = Path::new("fuzz/corpus").join(name);
    fs::create_dir_all(&corpus)?;
    for (number, seed) in target.seeds()?.iter().enumerate() {
        fs::write(corpus.join(format!("recorded-{number}")), seed)?;
    }

    fs::create_dir_all("fuzz/logs")?;
    let log_path = format!("fuzz/logs/{name}.log");
    let log_file = File::create(&log_path)?;
    eprintln!("Fuzzing {name} for up to {} s; the log is {log_path}", arguments.seconds);
    let started = Instant::now();
    let status = cargo_fuzz("run")
        .args([name, "--", "-print_final_stats=1", "-max_len=256", "-timeout=60"])
        .arg(format!("-max_total_time={}", arguments.seconds))
        .stdout(log_file.try_clone()?)
        .stderr(log_file)
        .status()?;
    let seconds = started.elapsed().as_secs_f64();
    let summary = log::summarize(&String::from_utf8_lossy(&fs::read(&log_path)?));

    let (as_expected, findings) = match &summary.artifact {
        Some(artifact) => match replay(target, artifact, &arguments.counterplay)? {
            Some(case) => (target.should_crash, case),
            None => {
                // The table is all that is left of a run on a machine that is thrown away.
                let bytes = fs::read(keep(name, artifact.as_ref())?)?;
                (false, format!("crashed on \"{}\"", bytes.escape_ascii()))
            }
        },
        None if !status.success() || summary.executions == 0 => (false, "did not run".into()),
        None => (!target.should_crash, "none".into()),
    };
    let findings = match (as_expected, target.should_crash) {
        (true, false) => findings,
        (true, true) => format!("as expected: {findings}"),
        (false, _) => format!("UNEXPECTED: {findings}; see {log_path}"),
    };
    Ok(Row { name, summary, seconds, as_expected, findings })
}

/// Copies an artifact that is no case to where `cargo test` replays it.
fn keep(target: &str, artifact: &Path) -> Result<PathBuf> {
    let folder = Path::new(FINDINGS).join(target);
    fs::create_dir_all(&folder)?;
    let copy = folder.join(artifact.file_name().unwrap_or_default());
    fs::copy(artifact, &copy)?;
    Ok(copy)
}

/// Shrinks an artifact and saves it among the project's cases. `None` if it is not a failure of
/// a candidate, in which case the harness or a parser crashed.
fn replay(target: &Target, artifact: &str, counterplay: &Path) -> Result<Option<String>> {
    let Input::Case(problem, options) = target.input else {
        return Ok(None);
    };
    let output = Command::new(counterplay)
        .args(["replay", problem, artifact, "--json", "--save", "--case-dir", CASES])
        .args(options)
        .stderr(std::process::Stdio::inherit())
        .output()?;
    ensure!(output.status.code() != Some(2), "could not replay and save {artifact}");
    let run: counterplay::internals::engine::Run =
        serde_json::from_slice(&output.stdout).context("replay gave no result")?;
    let mut failures = run.checks.into_iter().filter_map(|check| check.findings.counterexample);
    Ok(failures
        .next()
        .map(|found| format!("{} gives {}, not {}", found.case, found.got, found.expected)))
}
