//! The submissions of a package, and the verdicts that it expects for them.

use std::path::{Path, PathBuf};

use JudgeVerdict::{Accepted, RunTimeError, TimeLimit, WrongAnswer};
use globset::GlobBuilder;
use itertools::Itertools;
use yaml_rust2::Yaml;

use super::{Package, check_keys, entries, load, words};
use crate::engine::Kind;
use crate::problem::{CommandError, Fallible};
use crate::text::quoted;

/// What a judge makes of one run, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JudgeVerdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RunTimeError,
}

const NAMES: [(&str, JudgeVerdict); 4] =
    [("AC", Accepted), ("WA", WrongAnswer), ("TLE", TimeLimit), ("RTE", RunTimeError)];
/// Each folder, with the verdicts of which a submission in it must get one. Beside those it may only be accepted.
const FOLDERS: [(&str, &[JudgeVerdict]); 6] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RunTimeError]),
    ("brute_force", &[TimeLimit, RunTimeError]),
    ("rejected", &[WrongAnswer, TimeLimit, RunTimeError]),
];
/// The keys in `submissions.yaml` that are followed, or have no bearing on a verdict.
const KNOWN_KEYS: [&str; 5] = ["permitted", "required", "authors", "model_solution", "language"];

pub struct Submission {
    pub path: PathBuf,
    /// Its path from `submissions`.
    pub name: String,
    pub folder: String,
    /// Every test must give one of these.
    pub permitted: Vec<JudgeVerdict>,
    /// For each of these lists, some test must give one of it.
    pub required: Vec<Vec<JudgeVerdict>>,
    /// Whether the time limit must leave it room.
    pub bounds_time: bool,
    /// Why it cannot be held to what is expected of it.
    pub obstacle: Option<String>,
}

impl JudgeVerdict {
    pub fn of(failure: Option<Kind>) -> Self {
        match failure {
            None => Accepted,
            Some(Kind::Timeout) => TimeLimit,
            Some(Kind::Crash | Kind::MemoryLimit) => RunTimeError,
            Some(_) => WrongAnswer,
        }
    }
}

impl Package {
    /// A pattern that matches no submission gets a note.
    pub fn submissions(&self, notes: &mut Vec<String>) -> Fallible<Vec<Submission>> {
        let (root, mut all) = (self.root.join("submissions"), Vec::new());
        for folder in entries(&root)? {
            all.extend(entries(&folder)?.into_iter().map(|path| Submission::new(path, &root)));
        }
        let file = root.join("submissions.yaml");
        let rules = if file.is_file() { load(&file, "")? } else { Yaml::Null };
        // A rule for a whole folder takes the place of the usual one, so it goes first.
        let is_for_folder = |pattern: &str| FOLDERS.iter().any(|(name, _)| *name == pattern);
        let rules = rules
            .as_hash()
            .into_iter()
            .flatten()
            .map(|(pattern, rule)| (pattern.as_str().unwrap_or_default(), rule));
        for (pattern, rule) in rules.sorted_by_key(|(pattern, _)| !is_for_folder(pattern)) {
            let glob = GlobBuilder::new(pattern).literal_separator(true).build();
            let glob = glob.map_err(|cause| CommandError::in_file(&file, cause))?.compile_matcher();
            let is_meant =
                |one: &Submission| glob.is_match(&one.name) || glob.is_match(&one.folder);
            if !is_for_folder(pattern) && !all.iter().any(is_meant) {
                notes
                    .push(format!("{} in submissions.yaml matches no submission", quoted(pattern)));
            }
            for submission in all.iter_mut().filter(|one| is_meant(one)) {
                submission
                    .follow(rule, is_for_folder(pattern))
                    .map_err(|cause| CommandError::in_file(&file, cause))?;
            }
        }
        for one in all
            .iter_mut()
            .filter(|one| one.required.is_empty() && one.permitted.len() == NAMES.len())
        {
            let is_partial = one.folder == "partially_accepted";
            one.obstacle.get_or_insert(
                if is_partial {
                    "it is to get a partial score"
                } else {
                    "its folder names no verdict"
                }
                .into(),
            );
        }
        for one in &mut all {
            one.bounds_time &= if self.is_legacy() {
                one.is_accepted()
            } else {
                !one.permitted.contains(&TimeLimit)
            };
        }
        match all.iter().any(Submission::is_accepted) {
            true => Ok(all),
            false => Err(CommandError::in_file(
                root.join("accepted"),
                "the package has no accepted submission",
            )),
        }
    }
}

impl Submission {
    fn new(path: PathBuf, root: &Path) -> Self {
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned();
        let folder = name.split('/').next().unwrap_or_default().to_owned();
        let required =
            FOLDERS.iter().find(|(own, _)| *own == folder).map(|(_, verdicts)| verdicts.to_vec());
        let is_permitted = |verdict: &_| {
            *verdict == Accepted || required.as_ref().is_none_or(|own| own.contains(verdict))
        };
        let permitted =
            NAMES.into_iter().map(|(_, verdict)| verdict).filter(is_permitted).collect();
        Self {
            path,
            name,
            folder,
            permitted,
            required: Vec::from_iter(required),
            bounds_time: true,
            obstacle: None,
        }
    }

    fn follow(&mut self, rule: &Yaml, replaces: bool) -> Result<(), String> {
        let verdict = |word: String| {
            let known = NAMES.iter().find(|(name, _)| *name == word).map(|(_, verdict)| *verdict);
            known.ok_or_else(|| format!("{} is none of AC, WA, TLE and RTE", quoted(&word)))
        };
        check_keys(rule, "a rule", "permitted required")?;
        for (key, value) in rule.as_hash().into_iter().flatten() {
            let verdicts = || words(value).into_iter().map(verdict).collect::<Result<Vec<_>, _>>();
            match key.as_str().unwrap_or_default() {
                "permitted" if replaces => self.permitted = verdicts()?,
                "required" if replaces => self.required = vec![verdicts()?],
                "permitted" => {
                    self.permitted =
                        verdicts()?.into_iter().filter(|own| self.permitted.contains(own)).collect()
                }
                "required" => self.required.push(verdicts()?),
                "use_for_time_limit" if value.as_bool().is_some() => {
                    self.bounds_time &= value.as_bool() == Some(true)
                }
                key if KNOWN_KEYS.contains(&key) => {}
                key => {
                    self.obstacle = Some(format!(
                        "submissions.yaml has {} for it, which is not supported",
                        quoted(key)
                    ))
                }
            }
        }
        Ok(())
    }

    pub fn is_accepted(&self) -> bool {
        self.permitted == [Accepted]
    }

    /// Whether these verdicts on tests have all that is required.
    pub fn has_required(&self, verdicts: &[JudgeVerdict]) -> bool {
        self.required.iter().all(|some| verdicts.iter().any(|verdict| some.contains(verdict)))
    }
}
