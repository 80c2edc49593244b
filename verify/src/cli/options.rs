//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::judge::compare::Tolerance;
use crate::lang::parse_number;
use crate::problem::case_dir::{self, CaseDir, FileError};
use clap::Args;
use rug::{Integer, Rational};

use super::Stop;
use crate::lang;

/// Headings of `--help`.
pub const COMPARING: &str = "Comparing answers";
pub const SEARCHING: &str = "Choosing the cases";
pub const SAVING: &str = "Saved cases and reports";

#[derive(Args, Clone)]
pub struct SearchOptions {
    /// The seed of the random cases
    #[arg(long, default_value_t = 1, value_name = "N", help_heading = SEARCHING)]
    pub seed: u64,

    /// How many cores to use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = SEARCHING)]
    jobs: Option<u16>,
}

impl SearchOptions {
    pub fn start_threads(&self) -> Result<(), Stop> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        pool.build_global().map_err(Stop::usage)
    }
}

#[derive(Args)]
pub struct ToleranceOptions {
    /// Within this distance of a half-way point, both roundings pass [default: 1e-9]
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = parse_number, help_heading = COMPARING)]
    pub tie_window: Option<Rational>,

    /// How many floats an answer may lie from the right one [default for `ruin`: 1, and 0 for fast]
    #[arg(long, value_name = "N", value_parser = count, help_heading = COMPARING)]
    pub ulps: Option<u64>,
}

impl ToleranceOptions {
    pub fn tolerance(&self) -> Tolerance {
        let usual = Tolerance::default();
        Tolerance {
            tie_window: self.tie_window.clone().unwrap_or(usual.tie_window),
            ulps: self.ulps,
            ..usual
        }
    }
}

#[derive(Args)]
pub struct CaseDirOption {
    /// The folder of saved cases [default: ./counterplay-cases]
    #[arg(long, value_name = "DIR", help_heading = SAVING)]
    pub case_dir: Option<PathBuf>,
}

impl CaseDirOption {
    pub fn folder(&self) -> CaseDir {
        CaseDir(self.case_dir.clone().unwrap_or(case_dir::DEFAULT.into()))
    }

    /// A mistyped folder would lose every saved case, so only a command that saves may name a new one.
    pub fn existing_folder(&self) -> Result<CaseDir, Stop> {
        match &self.case_dir {
            Some(path) if !path.is_dir() => Err(Stop::usage(format!(
                "--case-dir: there is no folder {path:?}; correct the name, or make the folder"
            ))),
            _ => Ok(self.folder()),
        }
    }
}

pub fn not_saved(error: FileError) -> Stop {
    Stop::usage(format!("the case was not saved: {error}"))
}

pub fn write_report(path: &Path, text: io::Result<String>) -> Result<(), Stop> {
    let written = text.and_then(|text| {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::write(path, text)
    });
    written.map_err(|error| Stop::usage(format!("cannot write {path:?}: {error}")))
}

/// A whole number, which may be written as `1e6`.
pub fn count(text: &str) -> Result<u64, String> {
    let number = parse_number(text).map_err(|cause| format!("it {cause}"))?;
    let whole = number.is_integer().then(|| number.numer().to_u64()).flatten();
    whole.ok_or_else(|| "it must be a whole number from 0 to 2^64-1".into())
}

/// A whole number of any size, which may be written as `1e9+7` or `2^61-1`.
pub fn whole_number(text: &str) -> Result<Integer, String> {
    lang::constant(text, |_, value| value.integer()).ok_or("it must be a whole number".into())
}

pub fn memory(text: &str) -> Result<u64, String> {
    let bytesize::ByteSize(bytes) = text.parse()?;
    (bytes >= 1_000_000)
        .then_some(bytes)
        .ok_or_else(|| "it must be 1MB or more; write a unit, as in 256MiB".into())
}
