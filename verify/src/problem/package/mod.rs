//! A problem package in Kattis's format, in its legacy version and in that of 2025-09.

mod grading;
mod groups;
mod programs;
mod submissions;
mod yaml;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use groups::{GroupJudge, TestGroup, of_default_validator};
use itertools::Itertools;
pub use submissions::{JudgeVerdict, Submission};
use yaml::{check_keys, load, words};
use yaml_rust2::Yaml;

use super::{CommandError, Fallible};
use crate::judge::Framing;
use crate::process::{Settings, source};
use crate::text::quoted;

const SETTINGS_FILE: &str = "problem.yaml";
/// Where the time limit follows from the accepted programs, they get this long.
const LONGEST_RUN: Duration = Duration::from_secs(60);

const KEYS: &str = "problem_format_version type validation validator_flags limits constants";
const LIMITS: &str =
    "time_limit time_multiplier time_multipliers time_safety_margin time_resolution memory output";

/// A misspelt word under one of these keys would have answers judged in another way than was meant.
const KNOWN_WORDS: [(&str, &str); 3] = [
    ("problem_format_version", "legacy legacy-icpc 2023-07 2023-07-draft 2025-09 draft"),
    ("type", "pass-fail scoring interactive multi-pass submit-answer"),
    ("validation", "default custom interactive score multi-pass"),
];
/// The endings of what editors and compilers leave beside a source.
const LEFTOVERS: [&str; 8] = ["~", "#", ".exe", ".bin", ".o", ".class", ".pyc", "__pycache__"];

pub struct Package {
    pub root: PathBuf,
    settings: Yaml,
}

impl Package {
    pub fn open(root: &Path) -> Fallible<Self> {
        let file = root.join(SETTINGS_FILE);
        let package = Self { root: root.into(), settings: load(&file, KEYS)? };
        check_keys(&package.settings["limits"], "`limits`", LIMITS)
            .map_err(|cause| CommandError::in_file(&file, cause))?;
        for (key, known) in KNOWN_WORDS {
            let is_unknown = |word: &String| !known.split(' ').contains(&word.as_str());
            if let Some(word) = words(&package.settings[key]).into_iter().find(is_unknown) {
                return Err(CommandError::in_file(
                    file,
                    format!("{key} has {}, which is none of: {known}", quoted(&word)),
                ));
            }
        }
        Ok(package)
    }

    /// The package that `folder` is, or in whose `data` it lies.
    pub fn around(folder: &Path) -> Fallible<Option<Self>> {
        let folder = folder.canonicalize().unwrap_or_default();
        let is_root = |root: &&Path| {
            root.join(SETTINGS_FILE).is_file()
                && (*root == folder || folder.starts_with(root.join("data")))
        };
        folder.ancestors().find(is_root).map(Self::open).transpose()
    }

    /// The path of one of its files, from its root.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into()
    }

    pub fn is_legacy(&self) -> bool {
        words(&self.settings["problem_format_version"])
            .iter()
            .all(|version| version.starts_with("legacy"))
    }

    fn is(&self, kind: &str) -> bool {
        ["validation", "type"]
            .iter()
            .any(|&key| words(&self.settings[key]).iter().any(|own| own == kind))
    }

    /// Whether anything is in this folder.
    fn has(&self, folder: &str) -> bool {
        entries(&self.root.join(folder)).is_ok_and(|all| !all.is_empty())
    }

    pub fn is_interactive(&self) -> bool {
        self.is("interactive") || self.is("multi-pass")
    }

    pub fn is_scored(&self) -> bool {
        self.is("scoring")
    }

    pub fn has_output_validator(&self) -> bool {
        self.is("custom")
            || self.has("output_validator")
            || (!self.is_legacy() && self.has("output_validators"))
    }

    /// Why none of its submissions can be judged, if that is so.
    pub fn obstacle(&self) -> Option<&'static str> {
        let may_score = self.is_scored() && self.has_output_validator() && !self.is_legacy();
        let has_constants = self.settings["constants"].as_hash().is_some_and(|all| !all.is_empty());
        let obstacles = [
            (self.is_interactive(), "the problem is interactive or has several passes"),
            (self.is("submit-answer"), "the problem takes answers, and no programs"),
            (self.is("score") || may_score, "the output validator gives partial scores"),
            (self.has("graders"), "the package has a grader of its own"),
            (self.has("include"), "the package adds code to each submission"),
            (self.has("static_validator"), "the package has a static validator"),
            (has_constants, "the package has constants to be filled in"),
        ];
        obstacles.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
    }

    /// What is in the package, and yet is not used.
    pub fn unused(&self) -> Fallible<Vec<String>> {
        let is_stray = |path: &PathBuf| source::is_source(path);
        let strays = entries(&self.root.join("submissions"))?.into_iter().filter(is_stray);
        let strays = strays
            .map(|path| format!("{path:?} was not run, as it lies in no folder of a verdict"));
        let is_unused = !self.has_output_validator() && self.has("output_validators");
        let validator = is_unused.then(|| {
            "the output validator was not used, as problem.yaml lacks `validation: custom`".into()
        });
        Ok(strays.chain(validator).collect())
    }

    /// A number under `limits`.
    fn limit(&self, keys: &[&str]) -> Fallible<Option<f64>> {
        let value = keys.iter().fold(&self.settings["limits"], |value, &key| &value[key]);
        let number = words(value).into_iter().exactly_one().ok().and_then(|word| word.parse().ok());
        match number.filter(|number| (1e-3..=1e6).contains(number)) {
            None if !value.is_badvalue() && !value.is_null() => {
                let cause =
                    format!("limits.{} must be a number from 0.001 to 1000000", keys.join("."));
                Err(CommandError::in_file(self.root.join(SETTINGS_FILE), cause))
            }
            number => Ok(number),
        }
    }

    /// The limits on a submission. `slowest` is the longest run of those that bound the time limit, once that is known.
    pub fn limits(&self, slowest: Option<Duration>) -> Fallible<Settings> {
        let (factor, memory) =
            (self.time_factor()?, if self.is_legacy() { 1024.0 } else { 2048.0 });
        let step = self.limit(&["time_resolution"])?.unwrap_or(1.0);
        let derived =
            slowest.map(|time| (time.as_secs_f64() * factor / step).ceil().max(1.0) * step);
        let bytes =
            |key, usual| self.limit(&[key]).map(|size| size.unwrap_or(usual) * f64::from(1 << 20));
        Ok(Settings {
            timeout: self
                .limit(&["time_limit"])?
                .or(derived)
                .map_or(LONGEST_RUN, Duration::from_secs_f64),
            memory: bytes("memory", memory)? as u64,
            output: bytes("output", 8.0)? as usize,
            ..Settings::new(Framing::Single)
        })
    }

    /// The time limit should be so many times the slowest run that must keep to it.
    pub fn time_factor(&self) -> Fallible<f64> {
        Ok(match self.is_legacy() {
            true => self.limit(&["time_multiplier"])?.unwrap_or(5.0),
            false => self.limit(&["time_multipliers", "ac_to_time_limit"])?.unwrap_or(2.0),
        })
    }

    /// A submission that should fail in another way may take so many times the limit to do so.
    pub fn time_margin(&self) -> Fallible<f64> {
        Ok(if self.is_legacy() { self.limit(&["time_safety_margin"])?.unwrap_or(2.0) } else { 1.0 })
    }
}

/// What is in a folder, by name, without hidden files, notes and leftovers. A missing folder is empty.
fn entries(folder: &Path) -> Fallible<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let all = fs::read_dir(folder).and_then(|all| all.map_ok(|entry| entry.path()).try_collect());
    let all: Vec<_> = all.map_err(|cause| CommandError::in_file(folder, cause))?;
    let is_ignored = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.starts_with(['.', '-'])
            || (name.split('.').next() == Some("readme") && !source::is_source(path))
            || LEFTOVERS.iter().any(|end| name.ends_with(end))
    };
    Ok(all.into_iter().filter(|path| !is_ignored(path)).sorted().collect())
}
