//! A problem package in Kattis's format, in its legacy version and in that of 2025-09.

mod groups;
mod programs;
mod submissions;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use groups::{GroupJudge, TestGroup, of_default_validator};
use itertools::Itertools;
pub use submissions::{JudgeVerdict, Submission};
use yaml_rust2::{Yaml, YamlLoader};

use super::text_file::read_text;
use super::{CommandError, Fallible};
use crate::judge::Framing;
use crate::process::Settings;
use crate::text::quoted;

const SETTINGS_FILE: &str = "problem.yaml";
/// Where the time limit follows from the accepted programs, they get this long.
const LONGEST_RUN: Duration = Duration::from_secs(60);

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
        let package = Self { root: root.into(), settings: load(&file)? };
        let is_map = |value: &Yaml| matches!(value, Yaml::Hash(_) | Yaml::Null | Yaml::BadValue);
        if !is_map(&package.settings) || !is_map(&package.settings["limits"]) {
            return Err(CommandError::in_file(
                file,
                "it must have keys with their values, and so must `limits`",
            ));
        }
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

    pub fn is_interactive(&self) -> bool {
        self.is("interactive") || self.is("multi-pass")
    }

    pub fn is_scored(&self) -> bool {
        self.is("scoring")
    }

    pub fn has_output_validator(&self) -> bool {
        self.is("custom") || self.root.join("output_validator").is_dir()
    }

    /// Why none of its submissions can be judged, if that is so.
    pub fn obstacle(&self) -> Option<&'static str> {
        let has = |folder| entries(&self.root.join(folder)).is_ok_and(|all| !all.is_empty());
        let may_score = self.is_scored() && self.has_output_validator() && !self.is_legacy();
        let has_constants = self.settings["constants"].as_hash().is_some_and(|all| !all.is_empty());
        let obstacles = [
            (self.is_interactive(), "the problem is interactive or has several passes"),
            (self.is("submit-answer"), "the problem takes answers, and no programs"),
            (self.is("score") || may_score, "the output validator gives partial scores"),
            (has("graders"), "the package has a grader of its own"),
            (has("include"), "the package adds code to each submission"),
            (has("static_validator"), "the package has a static validator"),
            (has_constants, "the package has constants to be filled in"),
        ];
        obstacles.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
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

    /// The limits on a submission. `slowest` is the longest run of an accepted one, once that is known.
    pub fn limits(&self, slowest: Option<Duration>) -> Fallible<Settings> {
        let (factor, memory) = match self.is_legacy() {
            true => (self.limit(&["time_multiplier"])?.unwrap_or(5.0), 1024.0),
            false => {
                (self.limit(&["time_multipliers", "ac_to_time_limit"])?.unwrap_or(2.0), 2048.0)
            }
        };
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
            || name.split('.').next() == Some("readme")
            || LEFTOVERS.iter().any(|end| name.ends_with(end))
    };
    Ok(all.into_iter().filter(|path| !is_ignored(path)).sorted().collect())
}

fn load(path: &Path) -> Fallible<Yaml> {
    let text = fs::File::open(path)
        .and_then(read_text)
        .map_err(|cause| CommandError::in_file(path, cause))?;
    let documents = YamlLoader::load_from_str(&String::from_utf8_lossy(&text));
    Ok(documents
        .map_err(|cause| CommandError::in_file(path, cause))?
        .into_iter()
        .next()
        .unwrap_or(Yaml::Null))
}

/// A value may be one text, or a list of texts and numbers.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(Into::into).collect(),
        Yaml::Integer(whole) => vec![whole.to_string()],
        Yaml::Array(values) => values.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}
