//! A problem as a user states it, before anything is read or built.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::request::ProblemFile;
use super::{Builtin, CommandError, Fallible};
use crate::domain::Domain;
use crate::judge::compare::Tolerance;
use crate::judge::{Equations, Framing};
use crate::process::Settings;
use crate::process::run::Program;
use crate::process::source::{self, BuildOptions};
use crate::text::quoted;

/// The table of options says what each field means. With neither `builtin` nor `file`, those are
/// all that there is.
#[derive(Clone, Default)]
pub struct Statement {
    pub builtin: Option<&'static Builtin>,
    pub file: Option<ProblemFile>,
    pub input: Option<String>,
    pub generator: Option<String>,
    pub sizes: Option<RangeInclusive<u64>>,
    pub validator: Option<String>,
    pub tests: Option<PathBuf>,
    pub reference: Option<String>,
    pub oracle: Option<String>,
    pub budget: Option<u64>,
    pub checker: Option<String>,
    pub output_validator: Option<String>,
    pub validator_flags: Vec<String>,
    pub tolerance: Tolerance,
    /// Whether stored answers are compared as by Kattis's default validator, with its flags.
    pub follows_kattis: bool,
    pub framing: Option<Framing>,
    pub answer_lines: Option<usize>,
    pub batch: Option<usize>,
    pub timeout: Option<Duration>,
    pub memory: Option<u64>,
    pub build: BuildOptions,
}

impl Statement {
    /// `None` if the inputs are not declared.
    pub fn domain(&self) -> Fallible<Option<Domain>> {
        if let Some(builtin) = self.builtin {
            return Ok(Some(builtin.domain(self.input.as_deref())?));
        }
        let file = self.file.as_ref();
        let in_file = file.and_then(|file| file.input.as_ref()).map(|spec| spec.parse::<Domain>());
        let place = format!("{:?}, input", file.map_or("", |file| &file.name));
        let in_file =
            in_file.map(|domain| domain.map_err(|error| CommandError::usage(error).at(place)));
        let domain = match (in_file.transpose()?, &self.input) {
            (Some(declared), Some(spec)) => declared.replacing(spec, None).map(Some),
            (None, Some(spec)) => spec.parse().map(Some),
            (declared, None) => Ok(declared.filter(|_| self.generator.is_none())),
        };
        domain.map_err(|error| CommandError::usage(error).at("--input"))
    }

    /// The domain, for a command that cannot do without one.
    pub fn declared_domain(&self) -> Fallible<Domain> {
        self.domain()?.ok_or_else(|| self.lacks("`input`", "--input"))
    }

    /// The error for a problem that lacks what a command needs.
    pub fn lacks(&self, keys: &str, options: &str) -> CommandError {
        match &self.file {
            Some(file) => CommandError::in_file(&file.path, format!("this needs the key {keys}")),
            None => {
                CommandError::usage(format!("name a problem, or state your own with {options}"))
            }
        }
    }

    pub(super) fn equations(&self, domain: Option<&Domain>) -> Fallible<Option<Equations>> {
        let Some(text) = &self.oracle else { return Ok(None) };
        let domain = domain
            .ok_or(CommandError::usage("--oracle needs --input, whose fields are its variables"))?;
        let file = self.file.as_ref().filter(|file| file.has_oracle);
        let place = file.map_or("--oracle".into(), |file| format!("{:?}, oracle", file.name));
        let equations = match &self.tolerance {
            Tolerance { modulus: Some(modulus), digits: None, only_measures: false, .. } => {
                Equations::modulo(text, domain, modulus)
            }
            _ => Equations::new(text, domain),
        };
        equations.map(Some).map_err(|error| CommandError::usage(error).at(place))
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some() || self.output_validator.is_some()
    }

    pub fn settings(&self) -> Settings {
        let usual = Settings::new(self.builtin.map_or(Framing::Single, Builtin::framing));
        Settings {
            framing: self.framing.clone().unwrap_or(usual.framing),
            timeout: self.timeout.unwrap_or(usual.timeout),
            memory: self.memory.unwrap_or(usual.memory),
            output: usual.output,
            batch: self.batch.unwrap_or(usual.batch),
            answer_lines: self.answer_lines.unwrap_or(usual.answer_lines),
        }
    }

    pub fn build_options(&self) -> BuildOptions {
        BuildOptions { memory: self.settings().memory, ..self.build.clone() }
    }

    /// Builds the program of an option.
    pub(super) fn helper(
        &self,
        option: &str,
        command: &Option<String>,
    ) -> Fallible<Option<Arc<Program>>> {
        let Some(command) = command else { return Ok(None) };
        let words = command_words(command, "".as_ref()).map_err(|cause| {
            CommandError::usage(format!("{option}: {cause} in {}", quoted(command)))
        })?;
        let program =
            source::program(words.into_iter().map(Into::into).collect(), &self.build_options());
        program
            .map(|program| Some(program.into()))
            .map_err(|cause| CommandError::usage(cause).at(option))
    }

    /// What the shards of one check must have in common, besides what their records say.
    pub fn fingerprint(&self) -> String {
        let Self { reference, oracle, checker, output_validator, validator_flags, .. } = self;
        let judges = (reference, oracle, checker, output_validator, validator_flags);
        let all = format!("{:?}", (judges, &self.tolerance, self.settings(), &self.build));
        let hash = crc32fast::hash(all.as_bytes());
        format!("version {}, options {hash:08x}", env!("CARGO_PKG_VERSION"))
    }
}

/// Splits a command as a shell would, unless all of it is the name of a file in the folder.
pub fn command_words(command: &str, folder: &Path) -> Result<Vec<String>, shell_words::ParseError> {
    if folder.join(command).is_file() {
        Ok(vec![command.into()])
    } else {
        shell_words::split(command)
    }
}
