//! The table of options. The command line and problem files both go by it.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use rug::{Integer, Rational};

use super::Request;
use crate::judge::Framing;
use crate::lang::{self, parse_number};

const TIMEOUTS: RangeInclusive<Duration> = Duration::from_millis(10)..=Duration::from_hours(24);

/// An option, without its value.
pub struct OptionKey {
    pub name: &'static str,
    /// What the help calls its value. It is empty for a switch.
    pub value_name: &'static str,
    pub heading: &'static str,
    pub help: &'static str,
    /// Whether it is a part of the problem's statement, and not of what to do with the problem.
    pub states_problem: bool,
    pub set: fn(&mut Request, &OsStr) -> ParsedOption<()>,
}

type ParsedOption<T> = Result<T, String>;

/// No option on the left can go with another one on the right.
const CONFLICTS: [[&str; 2]; 7] = [
    ["case stdin", "case stdin exhaustive time cases gen tests map"],
    ["tests", "candidate"],
    ["gen", "input exhaustive oracle map"],
    ["oracle", "ref"],
    ["tolerance digits mod ulps", "tolerance digits mod ulps relative absolute"],
    ["checker output-validator", "ignore-case tolerance relative absolute"],
    ["checker", "output-validator validator-flags"],
];

impl OptionKey {
    pub fn named(name: &str) -> Option<&'static Self> {
        OPTIONS.iter().find(|key| key.name == name)
    }

    /// `names` has spaces between them.
    pub fn is_among(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.name)
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        let excludes = |a: &Self, b: &Self| {
            CONFLICTS.iter().any(|[one, rest]| a.is_among(one) && b.is_among(rest))
        };
        self.name != other.name && (excludes(self, other) || excludes(other, self))
    }
}

/// A field that can take an option's value.
trait Assign<T> {
    fn assign(&mut self, value: T);
}

impl<T> Assign<T> for T {
    fn assign(&mut self, value: T) {
        *self = value;
    }
}

impl<T> Assign<T> for Option<T> {
    fn assign(&mut self, value: T) {
        *self = Some(value);
    }
}

impl<T> Assign<T> for Vec<T> {
    fn assign(&mut self, value: T) {
        self.push(value);
    }
}

/// A row is the help, the name, the value's name, the parser, and the fields of the request that it sets.
macro_rules! table {
    ($($heading:literal $states:literal { $(
        #[doc = $help:literal] $name:literal $value:literal: $parse:ident => $($($field:ident).+),+;
    )* })*) => {
        pub static OPTIONS: &[OptionKey] = &[$($(OptionKey {
            name: $name,
            value_name: $value,
            heading: $heading,
            help: $help.trim_ascii(),
            states_problem: $states,
            set: |request, value| {
                $(request.$($field).+.assign($parse(value)?);)+
                Ok(())
            },
        },)*)*];
    };
}

table! {
    "Options" false {
        /// A built-in solution to check instead or, for your own problem, a formula to run in floating point
        "candidate" "NAME|FORMULA": text => candidates;
    }
    "Saying what the inputs are" true {
        /// The inputs, as in 'n:1..100; x[n]:-1e9..1e9'; on a built-in problem or a file, the fields to replace
        "input" "SPEC": text => statement.input;
        /// A maker of inputs in place of --input, called as COMMAND SEED; it may name {seed} and {size}
        "gen" "COMMAND": text => statement.generator;
        /// The sizes to give the generator after its seed, from tiny to large [default with {size}: 1..1000]
        "size" "A..B": sizes => statement.sizes;
        /// A judge of inputs, which exits with 0 or 42 for a valid one; it lets a generator's be shrunk
        "validator" "COMMAND": text => statement.validator;
        /// First run the .in files under this folder against their .ans or .out, and hold the declaration to them
        "tests" "DIR": path => statement.tests;
    }
    "Saying what is right" true {
        /// The program whose answers are right
        "ref" "COMMAND": text => statement.reference;
        /// Equations that say what is right, in place of --ref; see docs/equations.md
        "oracle" "TEXT": text => statement.oracle;
        /// The steps that the equations may take on one case [default: 1e8]
        "budget" "N": count => statement.budget;
        /// A judge of answers, called as testlib's are: COMMAND INPUT OUTPUT ANSWER
        "checker" "COMMAND": text => statement.checker;
        /// A judge of answers, called as Kattis's are: COMMAND INPUT ANSWER FEEDBACK_DIR < OUTPUT
        "output-validator" "COMMAND": text => statement.output_validator;
        /// Further arguments for the output validator [default: those of the package around --tests]
        "validator-flags" "FLAGS": flags => statement.validator_flags;
    }
    "Comparing answers" true {
        /// Let words differ in upper and lower case
        "ignore-case" "": on => statement.tolerance.ignore_case;
        /// A number is the equations' value, rounded to N decimals
        "digits" "N": places => statement.tolerance.digits;
        /// Let numbers differ by this much, absolute or relative
        "tolerance" "X": number => statement.tolerance.relative, statement.tolerance.absolute;
        /// Let numbers differ by this part of the right one
        "relative" "X": number => statement.tolerance.relative;
        /// Let numbers differ by this much, whatever their size; with --relative, either is enough
        "absolute" "X": number => statement.tolerance.absolute;
        /// A number is the equations' fraction modulo this prime, as in 1e9+7
        "mod" "P": whole_number => statement.tolerance.modulus;
        /// Within this distance of a half-way point, both roundings pass [default: 1e-9]
        "tie-window" "X": number => statement.tolerance.tie_window;
        /// How many floats an answer may lie from the right one [default for `ruin`: 1, and 0 for fast]
        "ulps" "N": count => statement.tolerance.ulps;
    }
    "Choosing the cases" false {
        /// Stop searching after this long [default: 10s, unless --cases or --exhaustive is given]
        "time" "TIME": duration => time;
        /// Stop searching after this many cases
        "cases" "N": count => cases;
        /// Judge every case of the domain, and count the failures
        "exhaustive" "": on => exhaustive;
        /// Go on past failures, and divide the domain into regions that are right, wrong or mixed
"map" "": on => map;
/// Judge only part I of N of the domain; `merge` puts the parts together
        "shard" "I/N": shard => shard;
        /// Judge this one case, or several with | between them, and do not search
        "case" "CASE": text => case;
        /// Send this file as the standard input, and do not search
        "stdin" "FILE": path => stdin;
        /// The seed of the random cases [default: 1]
        "seed" "N": count => seed;
        /// How many cores to use [default: all]
        "jobs" "N": jobs => jobs;
    }
    "Running a program" true {
        /// How cases share an input: single, eof, count or 'end:0 0' [default: the problem's, or single]
        "framing" "HOW": framing => statement.framing;
        /// The lines of each answer, where cases share an input [default: 1]
        "answer-lines" "N": positive => statement.answer_lines;
        /// The most cases in one input
        "batch" "N": positive => statement.batch;
        /// The time limit for one case [default: 2s]
        "timeout" "TIME": timeout => statement.timeout;
        /// The limit on resident memory [default: 1GiB]
        "memory" "SIZE": memory => statement.memory;
    }
    "Saved cases and reports" false {
        /// Add the counterexample to the saved cases
        "save" "": on => save;
        /// Leave out the recorded and saved cases
        "no-recorded" "": on => no_recorded;
        /// The folder of saved cases [default: ./counterplay-cases]
        "case-dir" "DIR": path => case_dir;
        /// Also draw the map, on one page
"report" "FILE": path => report;
/// Also write the result to this file, as JUnit XML
        "junit" "FILE": path => junit;
    }
    "Building a source file" true {
        /// More flags for the C compiler, after -O2 -std=gnu17 -DONLINE_JUDGE
        "cflags" "FLAGS": flags => statement.build.c;
        /// More flags for the C++ compiler, after -O2 -std=gnu++20 -DONLINE_JUDGE
        "cxxflags" "FLAGS": flags => statement.build.cxx;
        /// More flags for rustc, after -Copt-level=2 --edition=2021
        "rustflags" "FLAGS": flags => statement.build.rust;
        /// More flags for javac
        "javacflags" "FLAGS": flags => statement.build.java;
        /// Do not also run a C or C++ source under ASan and UBSan
        "no-sanitize" "": on => statement.build.no_sanitize;
    }
}

fn on(_: &OsStr) -> ParsedOption<bool> {
    Ok(true)
}

fn text(value: &OsStr) -> ParsedOption<String> {
    Ok(value.to_str().ok_or("it is not UTF-8 text")?.into())
}

fn path(value: &OsStr) -> ParsedOption<PathBuf> {
    (!value.is_empty()).then(|| value.into()).ok_or("it is empty".into())
}

fn flags(value: &OsStr) -> ParsedOption<Vec<String>> {
    shell_words::split(&text(value)?).map_err(|cause| cause.to_string())
}

fn number(value: &OsStr) -> ParsedOption<Rational> {
    parse_number(&text(value)?).map_err(|cause| format!("it {cause}"))
}

/// A whole number, which may be written as `1e6`.
pub fn count(value: &OsStr) -> ParsedOption<u64> {
    let whole =
        Some(number(value)?).filter(Rational::is_integer).and_then(|whole| whole.numer().to_u64());
    whole.ok_or("it must be a whole number from 0 to 2^64-1".into())
}

fn places(value: &OsStr) -> ParsedOption<u32> {
    count(value).map(|places| places.try_into().unwrap_or(u32::MAX))
}

fn positive(value: &OsStr) -> ParsedOption<usize> {
    count(value)?.try_into().ok().filter(|&count| count > 0).ok_or("it must be 1 or more".into())
}

fn jobs(value: &OsStr) -> ParsedOption<usize> {
    Some(positive(value)?).filter(|&jobs| jobs <= 1024).ok_or("it must be 1024 at most".into())
}

/// A whole number of any size, which may be written as `1e9+7` or `2^61-1`.
fn whole_number(value: &OsStr) -> ParsedOption<Integer> {
    lang::constant(&text(value)?, |_, value| value.integer())
        .ok_or("it must be a whole number".into())
}

fn sizes(value: &OsStr) -> ParsedOption<RangeInclusive<u64>> {
    let text = text(value)?;
    let (least, most) = text.split_once("..").unwrap_or(("1", &text));
    let sizes = count(least.trim().as_ref())?..=count(most.trim().as_ref())?;
    Some(sizes).filter(|sizes| !sizes.is_empty()).ok_or("it must be as in 1..2e5".into())
}

fn shard(value: &OsStr) -> ParsedOption<(u64, u64)> {
    let parts = text(value)?
        .split_once('/')
        .and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
    parts
        .filter(|(index, of)| (1..=*of).contains(index))
        .ok_or("it must be I/N, with I from 1 to N".into())
}

fn duration(value: &OsStr) -> ParsedOption<Duration> {
    humantime::parse_duration(&text(value)?).map_err(|error| error.to_string())
}

fn timeout(value: &OsStr) -> ParsedOption<Duration> {
    Some(duration(value)?)
        .filter(|time| TIMEOUTS.contains(time))
        .ok_or("it must lie between 10ms and 24h".into())
}

fn framing(value: &OsStr) -> ParsedOption<Framing> {
    text(value)?.parse::<Framing>().map_err(|error| error.to_string())
}

pub fn memory(value: &OsStr) -> ParsedOption<u64> {
    let bytesize::ByteSize(bytes) = text(value)?.parse()?;
    (bytes >= 1_000_000)
        .then_some(bytes)
        .ok_or("it must be 1MB or more; write a unit, as in 256MiB".into())
}
