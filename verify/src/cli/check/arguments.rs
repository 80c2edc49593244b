//! The options of `check`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::engine::Plan;
use crate::judge::Framing;
use crate::lang::parse_number;
use crate::process::Settings;
use crate::process::source::BuildOptions;
use clap::{ArgGroup, Args};
use rug::{Integer, Rational};

use super::package::{Package, PackageError};
use crate::cli::Stop;
use crate::cli::build_flags::BuildFlags;
use crate::cli::junit_file::JunitOption;
use crate::cli::options::{
    COMPARING, CaseDirOption, SAVING, SEARCHING, SearchOptions, ToleranceOptions, count, memory,
    whole_number,
};
use crate::cli::problem_file::ProblemFile;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

const INPUTS: &str = "Saying what the inputs are";
const RIGHT: &str = "Saying what is right";
const PROGRAMS: &str = "Running a program";

#[derive(Args)]
#[command(
    after_help = "Examples:
  counterplay check hdu1204 -- sol.cpp
  counterplay check --input 'a:1..1e9 b:1..a' --ref brute.py -- sol.cpp
  counterplay check --input 'n:0..80' --oracle 'F(k) = k if k < 2 else F(k-1) + F(k-2); F(n)' -- ./a.out
  counterplay check --input 'x:f64(-1..1)' --oracle 'expm1(x)' --ulps 2 --candidate 'exp(x) - 1'
  counterplay check hdu1204 --candidate post --input 'p:0.00..1.00 q:0.00..1.00' --exhaustive",
    group = ArgGroup::new("given").conflicts_with_all(["exhaustive", "time", "cases", "generator"]),
    group = ArgGroup::new("rule").args(["tolerance", "relative", "digits", "modulus", "ulps"])
)]
pub struct Arguments {
    /// A problem that `list` shows, or a problem file, FILE.toml; leave it out to state your own
    pub problem: Option<String>,

    /// The program to check, with its arguments; it may be a source file in C, C++, Rust, Python or Java
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,

    /// A built-in solution to check instead or, for your own problem, a formula to run in floating point
    #[arg(long, value_name = "NAME|FORMULA", allow_hyphen_values = true)]
    pub candidate: Vec<String>,

    /// The inputs, as in 'n:1..100; x[n]:-1e9..1e9'; on a built-in problem, the fields to replace
    #[arg(long, value_name = "SPEC", help_heading = INPUTS)]
    pub input: Option<String>,

    /// A maker of inputs in place of --input, called as COMMAND SEED; it may name {seed} and {size}
    #[arg(long = "gen", value_name = "COMMAND", conflicts_with_all = ["input", "exhaustive"], help_heading = INPUTS)]
    pub generator: Option<String>,

    /// The sizes to give the generator after its seed, from tiny to large [default with {size}: 1..1000]
    #[arg(long, value_name = "A..B", value_parser = sizes, help_heading = INPUTS)]
    pub size: Option<RangeInclusive<u64>>,

    /// A judge of inputs, which exits with 0 or 42 for a valid one; it lets a generator's be shrunk
    #[arg(long, value_name = "COMMAND", help_heading = INPUTS)]
    pub validator: Option<String>,

    /// First run the .in files under this folder against their .ans or .out, and hold the declaration to them
    #[arg(long, value_name = "DIR", conflicts_with_all = ["given", "candidate"], help_heading = INPUTS)]
    pub tests: Option<PathBuf>,

    /// The program whose answers are right
    #[arg(long = "ref", value_name = "COMMAND", help_heading = RIGHT)]
    pub reference: Option<String>,

    /// Equations that say what is right, in place of --ref; see docs/equations.md
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["reference", "generator"], help_heading = RIGHT)]
    pub oracle: Option<String>,

    /// The steps that the equations may take on one case [default: 1e8]
    #[arg(long, value_name = "N", value_parser = count, help_heading = RIGHT)]
    pub budget: Option<u64>,

    /// A judge of answers, called as testlib's are: COMMAND INPUT OUTPUT ANSWER
    #[arg(long, value_name = "COMMAND", group = "any_checker", help_heading = RIGHT)]
    pub checker: Option<String>,

    /// A judge of answers, called as Kattis's are: COMMAND INPUT ANSWER FEEDBACK_DIR < OUTPUT
    #[arg(long, value_name = "COMMAND", group = "any_checker", help_heading = RIGHT)]
    pub output_validator: Option<String>,

    /// Let words differ in upper and lower case
    #[arg(long, conflicts_with = "any_checker", help_heading = COMPARING)]
    pub ignore_case: bool,

    /// A number is the equations' value, rounded to N decimals
    #[arg(long, value_name = "N", help_heading = COMPARING)]
    pub digits: Option<u32>,

    /// Let numbers differ by this much, absolute or relative
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = parse_number, conflicts_with = "any_checker", help_heading = COMPARING)]
    pub tolerance: Option<Rational>,

    /// Let numbers differ by this part of the right one
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = parse_number, conflicts_with = "any_checker", help_heading = COMPARING)]
    pub relative: Option<Rational>,

    /// Let numbers differ by this much, whatever their size; with --relative, either is enough
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = parse_number, conflicts_with_all = ["any_checker", "tolerance", "digits", "modulus", "ulps"], help_heading = COMPARING)]
    pub absolute: Option<Rational>,

    /// A number is the equations' fraction modulo this prime, as in 1e9+7
    #[arg(long = "mod", value_name = "P", value_parser = whole_number, help_heading = COMPARING)]
    pub modulus: Option<Integer>,

    #[command(flatten)]
    pub builtin: ToleranceOptions,

    /// Stop searching after this long [default: 10s, unless --cases or --exhaustive is given]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, help_heading = SEARCHING)]
    pub time: Option<Duration>,

    /// Stop searching after this many cases
    #[arg(long, value_name = "N", value_parser = count, help_heading = SEARCHING)]
    cases: Option<u64>,

    /// Judge every case of the domain, and count the failures
    #[arg(long, help_heading = SEARCHING)]
    pub exhaustive: bool,

    /// Judge only part I of N of the domain; `merge` puts the parts together
    #[arg(long, value_name = "I/N", requires = "exhaustive", value_parser = shard, help_heading = SEARCHING)]
    pub shard: Option<(u64, u64)>,

    /// Judge this one case, or several with | between them, and do not search
    #[arg(long, value_name = "CASE", allow_hyphen_values = true, group = "given", help_heading = SEARCHING)]
    pub case: Option<String>,

    /// Send this file as the standard input, and do not search
    #[arg(long, value_name = "FILE", group = "given", help_heading = SEARCHING)]
    pub stdin: Option<PathBuf>,

    #[command(flatten)]
    pub search: SearchOptions,

    /// How cases share an input: single, eof, count or 'end:0 0' [default: the problem's, or single]
    #[arg(long, value_name = "HOW", help_heading = PROGRAMS)]
    pub framing: Option<Framing>,

    /// The lines of each answer, where cases share an input [default: 1]
    #[arg(long, value_name = "N", value_parser = positive, help_heading = PROGRAMS)]
    pub answer_lines: Option<usize>,

    /// The most cases in one input
    #[arg(long, value_name = "N", value_parser = positive, help_heading = PROGRAMS)]
    pub batch: Option<usize>,

    /// The time limit for one case [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = timeout, help_heading = PROGRAMS)]
    pub timeout: Option<Duration>,

    /// The limit on resident memory [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = memory, help_heading = PROGRAMS)]
    pub memory: Option<u64>,

    /// Add the counterexample to the saved cases
    #[arg(long, help_heading = SAVING)]
    pub save: bool,

    /// Leave out the recorded and saved cases
    #[arg(long, help_heading = SAVING)]
    pub no_recorded: bool,

    #[command(flatten)]
    pub saved: CaseDirOption,

    #[command(flatten)]
    pub junit: JunitOption,

    #[command(flatten)]
    pub build: BuildFlags,

    /// Present if `problem` names one. Its options are among the others.
    #[arg(skip)]
    pub file: Option<ProblemFile>,

    /// Whether errors are only measured, in ulps, so that no number is wrong.
    #[arg(skip)]
    pub measures: bool,
}

impl Arguments {
    pub fn plan(&self) -> Plan {
        let is_open_ended = !self.exhaustive && self.cases.is_none();
        Plan {
            exhaustive: self.exhaustive,
            time: self.time.or(is_open_ended.then_some(DEFAULT_TIME)),
            cases: self.cases,
            seed: self.search.seed,
            times_shrinking: false,
            shard: self.shard,
        }
    }

    /// Takes the comparison from the package around `--tests`, as far as no option gives one.
    pub fn follow_package(&mut self) -> Result<(), PackageError> {
        let is_builtin = self.problem.is_some() && self.file.is_none();
        let Some(folder) = self.tests.as_ref().filter(|_| !is_builtin) else { return Ok(()) };
        let Some(package) = Package::around(folder)?.filter(|_| !self.has_checker()) else {
            return Ok(());
        };
        let flags = package.flags(folder)?;
        self.ignore_case |= !flags.is_case_sensitive;
        let has_rule =
            [&self.tolerance, &self.relative, &self.absolute].iter().any(|own| own.is_some())
                || self.digits.is_some()
                || self.modulus.is_some()
                || self.builtin.ulps.is_some();
        if !has_rule {
            (self.relative, self.absolute) = (flags.relative, flags.absolute);
        }
        Ok(())
    }

    /// What decides verdicts, besides what a record says.
    pub fn setup(&self) -> String {
        let programs = (
            &self.framing,
            &self.timeout,
            &self.memory,
            &self.batch,
            &self.ignore_case,
            &self.reference,
            &self.tolerance,
            &self.checker,
            &self.answer_lines,
        );
        let texts =
            [&self.oracle, &self.output_validator].into_iter().chain(self.build.texts()).flatten();
        let texts: String =
            texts.map(String::as_str).chain(self.build.no_sanitize.then_some("plain")).collect();
        let options = format!("{programs:?} {}{texts}", self.builtin.tolerance().tie_window);
        format!(
            "version {}, options {:08x}",
            env!("CARGO_PKG_VERSION"),
            crc32fast::hash(options.as_bytes())
        )
    }

    /// The first of the options that only programs have a use for.
    pub fn program_option(&self) -> Option<&'static str> {
        let options = [
            ("--framing", self.framing.is_some()),
            ("--timeout", self.timeout.is_some()),
            ("--memory", self.memory.is_some()),
            ("--batch", self.batch.is_some()),
            ("--ignore-case", self.ignore_case),
        ];
        options.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some() || self.output_validator.is_some()
    }

    pub fn build_options(&self) -> Result<BuildOptions, Stop> {
        crate::cli::signals::listen()?;
        self.build.options(self.memory.unwrap_or(Settings::MEMORY))
    }

    pub fn is_given(&self) -> bool {
        self.case.is_some() || self.stdin.is_some()
    }

    pub fn settings(&self, usual_framing: Framing) -> Settings {
        let usual = Settings::new(usual_framing);
        Settings {
            framing: self.framing.clone().unwrap_or(usual.framing),
            timeout: self.timeout.unwrap_or(usual.timeout),
            memory: self.memory.unwrap_or(usual.memory),
            batch: self.batch.unwrap_or(usual.batch),
            answer_lines: self.answer_lines.unwrap_or(usual.answer_lines),
        }
    }
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parts =
        text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
    parts
        .filter(|(index, of)| (1..=*of).contains(index))
        .ok_or("it must be I/N, with I from 1 to N")
}

fn sizes(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (least, most) = text.split_once("..").unwrap_or(("1", text));
    let sizes = count(least.trim())?..=count(most.trim())?;
    Some(sizes).filter(|sizes| !sizes.is_empty()).ok_or("it must be as in 1..2e5".into())
}

fn timeout(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    let is_usable = (Duration::from_millis(10)..=LONGEST_TIMEOUT).contains(&time);
    is_usable.then_some(time).ok_or_else(|| "it must lie between 10ms and 24h".into())
}

fn positive(text: &str) -> Result<usize, String> {
    count(text)?
        .try_into()
        .ok()
        .filter(|&count| count > 0)
        .ok_or_else(|| "it must be 1 or more".into())
}
