//! What a user asks of a command: a problem, the subjects, and how hard to look.

mod file;
pub mod options;
pub mod package;
pub mod test_folder;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use file::{ProblemFile, is_problem_file};
use itertools::Itertools;
use options::OptionKey;

use super::case_dir::{self, CaseDir};
use super::{Builtin, CommandError, Statement};
use crate::engine::Plan;
use crate::engine::map::Mapping;
use crate::problem::{Fallible, refuse};
use crate::text::quoted;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// The options that a built-in problem has no use for.
const FOR_OWN_PROBLEMS: &str = "ref checker output-validator validator-flags gen size validator \
    oracle budget digits mod relative absolute tolerance answer-lines";

/// An option with its value, as it was written.
#[derive(Clone)]
pub struct Setting {
    pub key: &'static OptionKey,
    pub value: OsString,
    pub is_from_file: bool,
}

/// The table in [`options`] says what each field means.
#[derive(Clone, Default)]
pub struct Request {
    pub statement: Statement,
    pub candidates: Vec<String>,
    /// The program to judge, with its arguments.
    pub command: Vec<OsString>,
    pub time: Option<Duration>,
    pub cases: Option<u64>,
    pub exhaustive: bool,
    pub map: bool,
    pub shard: Option<(u64, u64)>,
    pub case: Option<String>,
    pub stdin: Option<PathBuf>,
    pub seed: Option<u64>,
    pub jobs: usize,
    pub save: bool,
    pub no_recorded: bool,
    pub case_dir: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    /// What the other fields were set from.
    pub settings: Vec<Setting>,
}

impl Setting {
    /// As it is typed on a command line.
    pub fn words(&self) -> impl Iterator<Item = OsString> + use<> {
        let value = (!self.key.value_name.is_empty()).then(|| self.value.clone());
        [format!("--{}", self.key.name).into()].into_iter().chain(value)
    }
}

impl Request {
    pub fn new(settings: Vec<Setting>, command: Vec<OsString>) -> Fallible<Self> {
        let mut pairs = settings.iter().map(|setting| setting.key).tuple_combinations();
        if let Some((one, other)) = pairs.find(|(one, other)| one.conflicts_with(other)) {
            refuse!("--{} cannot be used with --{}", one.name, other.name);
        }
        let mut request = Self { command, ..Self::default() };
        settings.into_iter().try_for_each(|setting| request.apply(setting))?;
        Ok(request)
    }

    fn apply(&mut self, setting: Setting) -> Fallible {
        (setting.key.set)(self, &setting.value).map_err(|cause| {
            let value = quoted(&setting.value.to_string_lossy());
            CommandError::usage(format!(
                "invalid value {value} for --{}: {cause}",
                setting.key.name
            ))
        })?;
        self.settings.push(setting);
        Ok(())
    }

    /// The same request, of a built-in problem.
    pub fn of_builtin(mut self, builtin: &'static Builtin) -> Fallible<Self> {
        if let Some(option) = self.first_among(FOR_OWN_PROBLEMS) {
            let name = builtin.name;
            refuse!("--{option} is for a problem of your own; {name} has its oracle and its rule");
        }
        self.statement.builtin = Some(builtin);
        Ok(self)
    }

    /// The first of these options that is set.
    pub fn first_among(&self, names: &str) -> Option<&'static str> {
        self.settings
            .iter()
            .find(|setting| setting.key.is_among(names))
            .map(|setting| setting.key.name)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(Plan::EXHAUSTIVE.seed)
    }

    pub fn plan(&self) -> Plan {
        let Self { exhaustive, cases, shard, .. } = *self;
        let time = self.time.or((!exhaustive && cases.is_none()).then_some(DEFAULT_TIME));
        let mapping = match (self.map, &self.report) {
            (false, _) => Mapping::None,
            (true, None) => Mapping::Regions,
            (true, Some(_)) => Mapping::WithPicture,
        };
        Plan { exhaustive, time, cases, seed: self.seed(), times_shrinking: false, shard, mapping }
    }

    /// For cases that are all to be judged, whatever the budget.
    pub fn plan_for_given(&self) -> Plan {
        Plan { seed: self.seed(), ..Plan::EXHAUSTIVE }
    }

    /// A mistyped folder would lose every saved case, so only a command that saves may name a new one.
    pub fn case_dir(&self) -> Fallible<CaseDir> {
        match &self.case_dir {
            Some(path) if !path.is_dir() && !self.save => Err(CommandError::usage(format!(
                "--case-dir: there is no folder {path:?}; correct the name, or make the folder"
            ))),
            path => Ok(CaseDir(path.clone().unwrap_or(case_dir::DEFAULT.into()))),
        }
    }
}
