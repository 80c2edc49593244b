//! Measuring two things in turns, and printing their ratio.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

const ROUNDS: usize = 5;

/// Does some work, and tells how many seconds each case of it took.
pub type Timed<'a> = &'a dyn Fn() -> Result<f64>;

pub struct Bench {
    pub counterplay: PathBuf,
    only: String,
    folder: TempDir,
    pub missed: Cell<u32>,
}

impl Bench {
    pub fn new(counterplay: PathBuf, only: String) -> Result<Self> {
        println!(
            "| what | a case | against | a case | speed ratio | target |\n|---|---|---|---|---|---|"
        );
        Ok(Self { counterplay, only, folder: tempfile::tempdir()?, missed: 0.into() })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn wants(&self, row: &str) -> bool {
        row.contains(&self.only)
    }

    /// Prints a row with the median of each side. `target` is the least ratio of the speeds.
    pub fn compare(&self, target: f64, ours: (&str, Timed), other: (&str, Timed)) -> Result<()> {
        if !self.wants(ours.0) {
            return Ok(());
        }
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            times[0].push(ours.1().context(ours.0.to_owned())?);
            times[1].push(other.1().context(other.0.to_owned())?);
        }
        let [own, others] =
            times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
        self.row(target, (ours.0, &show(own)), (other.0, &show(others)), others / own);
        Ok(())
    }

    /// Prints two things, each with its figure. `ratio` is by how much ours is better.
    pub fn row(&self, target: f64, ours: (&str, &str), other: (&str, &str), ratio: f64) {
        let missed = if ratio < target { ", missed" } else { "" };
        self.missed.update(|count| count + u32::from(ratio < target));
        let ratio = if ratio < 100.0 { format!("{ratio:.2}") } else { format!("{ratio:.0}") };
        println!(
            "| {} | {} | {} | {} | {ratio} | {target}{missed} |",
            ours.0, ours.1, other.0, other.1
        );
    }

    /// Compiles a file of the repository into the scratch folder, under the name of its stem.
    pub fn compile(&self, source: &str) -> Result<()> {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(source);
        let program = self.folder.path().join(source.file_stem().unwrap_or_default());
        let compiler =
            if source.extension().is_some_and(|extension| extension == "c") { "cc" } else { "c++" };
        ensure!(
            Command::new(compiler)
                .arg("-O2")
                .arg(source)
                .arg("-o")
                .arg(program)
                .arg("-lm")
                .status()?
                .success()
        );
        Ok(())
    }

    /// Runs a shell line in the scratch folder, with `$COUNTERPLAY` set. Gives its seconds and output.
    pub fn shell(&self, line: &str) -> Result<(f64, String)> {
        let mut command = Command::new("bash");
        command
            .args(["-c", line])
            .current_dir(self.folder.path())
            .env("COUNTERPLAY", &self.counterplay);
        let started = Instant::now();
        let output = command.output()?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        Ok((seconds, String::from_utf8(output.stdout)?))
    }

    /// The seconds for each case of a check that passes, from start to exit.
    pub fn check(&self, arguments: &str) -> Result<f64> {
        let (seconds, json) = self.shell(&format!(r#""$COUNTERPLAY" check --json {arguments}"#))?;
        let run: counterplay::internals::engine::Run = serde_json::from_str(&json)?;
        Ok(seconds / run.checks[0].findings.cases as f64)
    }
}

/// The seconds for each of so many cases.
pub fn timed<T>(cases: usize, work: impl FnOnce() -> T) -> Result<f64> {
    let started = Instant::now();
    std::hint::black_box(work());
    Ok(started.elapsed().as_secs_f64() / cases as f64)
}

fn show(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|(unit, _)| seconds >= *unit).unwrap_or((1e-9, "ns"));
    let number = seconds / unit;
    format!("{number:.*} {name}", if number < 10.0 { 2 } else { usize::from(number < 100.0) })
}
