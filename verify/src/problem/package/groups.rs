//! What a package says of each test: the arguments of its validators, and so how its answers are compared.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yaml_rust2::Yaml;

use super::{Package, entries, load, words};
use crate::judge::compare::Tolerance;
use crate::judge::compare::words::Words;
use crate::judge::{Judge, Oracle};
use crate::problem::request::options::OptionKey;
use crate::problem::{CommandError, Fallible, Problem, Request};
use crate::process::run::Program;
use crate::process::{Checker, Convention, Protocol};
use crate::text::quoted;

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Tests with equal settings are judged alike, in whichever folders they lie.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TestGroup {
    input_flags: Yaml,
    pub output_flags: Vec<String>,
    /// Whether a submission gets arguments or files beside its standard input.
    pub has_extras: bool,
}

/// How the answers of a group are compared.
#[derive(Clone)]
pub enum GroupJudge {
    Default(Box<Tolerance>),
    /// One or more output validators, with their flags.
    Own(Vec<Arc<Program>>, Vec<String>),
}

const KEYS: &str = "input_validator_flags input_validator_args output_validator_flags output_validator_args args on_reject grader_flags";

impl Package {
    /// The settings of a folder and of those around it, the nearest first.
    pub(super) fn settings_of(&self, folder: &Path) -> Fallible<Vec<Yaml>> {
        let folders = folder.ancestors().take_while(|folder| *folder != self.root);
        let files = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
        files.filter(|file| file.is_file()).map(|file| load(&file, KEYS)).collect()
    }

    /// The inputs that the package has to test its input validators.
    pub fn invalid_inputs(&self) -> Fallible<Vec<PathBuf>> {
        let all = entries(&self.root.join("data/invalid_input"))?.into_iter();
        Ok(all.filter(|path| path.extension().is_some_and(|end| end == "in")).collect())
    }

    /// Each setting comes from the test's own file, or else from the nearest folder that has it.
    pub fn group_of(&self, input: &Path) -> Fallible<TestGroup> {
        let mut all = self.settings_of(input.parent().unwrap_or(input))?;
        if let Some(own) = Some(input.with_extension("yaml")).filter(|file| file.is_file()) {
            all.insert(0, load(&own, KEYS)?);
        }
        let flags = nearest(&all, &["output_validator_flags", "output_validator_args"]);
        let output_flags = words(if flags.is_hash() { &flags["flags"] } else { flags });
        Ok(TestGroup {
            input_flags: nearest(&all, &["input_validator_flags", "input_validator_args"]).clone(),
            output_flags: [words(&self.settings["validator_flags"]), output_flags].concat(),
            has_extras: !words(nearest(&all, &["args"])).is_empty()
                || input.with_extension("files").is_dir(),
        })
    }
}

/// The value under any of these names, in the first of the files that has one.
pub(super) fn nearest<'a>(files: &'a [Yaml], keys: &[&str]) -> &'a Yaml {
    let mut values = files.iter().flat_map(|file| keys.iter().map(move |&key| &file[key]));
    values.find(|value| !value.is_badvalue()).unwrap_or(&Yaml::Null)
}

impl TestGroup {
    /// The arguments are for all validators, or else listed by validator.
    pub(super) fn arguments_for(&self, validator: &Path) -> Vec<String> {
        let names = [validator.file_name(), validator.file_stem()]
            .map(|name| name.and_then(|name| name.to_str()));
        let own = |name: &str| match self.input_flags["name"].as_str() == Some(name) {
            true => &self.input_flags["flags"],
            false => &self.input_flags[name],
        };
        words(
            names
                .into_iter()
                .flatten()
                .map(own)
                .find(|flags| !flags.is_badvalue())
                .unwrap_or(&self.input_flags),
        )
    }

    pub fn judge(&self, validators: Vec<Arc<Program>>) -> Fallible<GroupJudge> {
        if !validators.is_empty() {
            return Ok(GroupJudge::Own(validators, self.output_flags.clone()));
        }
        let mut request = Request::default();
        for (key, value) in of_default_validator(&self.output_flags)? {
            (key.set)(&mut request, value.as_ref()).map_err(|cause| {
                CommandError::usage(format!("the package's tolerance {}: {cause}", quoted(&value)))
            })?;
        }
        let tolerance = request.statement.tolerance.for_printed_answers();
        tolerance.comparison(None, None).map_err(CommandError::usage)?;
        Ok(GroupJudge::Default(tolerance.into()))
    }
}

impl GroupJudge {
    /// `is_stored` says that the oracle gives answer files, which need not be outputs that the validator accepts.
    pub fn problem(
        &self,
        oracle: impl Oracle<Right = Vec<u8>> + 'static,
        protocol: &Protocol,
        is_stored: bool,
    ) -> Problem<'static> {
        let judge: Arc<dyn Judge<[u8]>> = match self.clone() {
            Self::Default(tolerance) => {
                let exactly =
                    tolerance.comparison(None, None).expect("the group has tried its tolerance");
                Arc::new((oracle, Words::of_kattis(exactly)))
            }
            Self::Own(programs, flags) => {
                let checker = Checker::new(
                    programs[0].clone(),
                    (Convention::Kattis, flags),
                    protocol.settings.clone(),
                    true,
                );
                Arc::new((oracle, checker.along_with(&programs[1..]).taken_at_its_word(is_stored)))
            }
        };
        Problem { format: protocol.format.clone(), ..Problem::new(protocol.cases(), judge) }
    }
}

/// The options that the flags of Kattis's default validator stand for.
pub fn of_default_validator(flags: &[String]) -> Fallible<Vec<(&'static OptionKey, String)>> {
    let (mut options, mut flags) = (BTreeMap::from([("ignore-case", String::new())]), flags.iter());
    while let Some(flag) = flags.next() {
        let refuse = || {
            CommandError::usage(format!(
                "the package's validator flag {} is not supported; `check` can name a judge of answers with --output-validator",
                quoted(flag)
            ))
        };
        let names: &[_] = match flag.as_str() {
            "case_sensitive" => {
                options.remove("ignore-case");
                continue;
            }
            "float_relative_tolerance" => &["relative"],
            "float_absolute_tolerance" => &["absolute"],
            "float_tolerance" => &["relative", "absolute"],
            _ => return Err(refuse()),
        };
        let number = flags.next().ok_or_else(refuse)?;
        options.extend(names.iter().map(|&name| (name, number.clone())));
    }
    let key = |name| OptionKey::named(name).expect("the table has these options");
    Ok(options.into_iter().map(|(name, value)| (key(name), value)).collect())
}
