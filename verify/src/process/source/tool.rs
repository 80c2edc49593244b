//! A compiler or an interpreter. It runs as any program does, so a signal ends it too.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::BuildError;
use crate::process::run::{Ending, Finished, Limits, Program, Recipe};
use crate::text::{printable, shortened};

const LIMITS: Limits = Limits { time: Duration::from_secs(300), output: 1 << 30, memory: u64::MAX };

/// How much of a compiler's complaint is shown.
const ERROR_LINES: usize = 40;
const ERROR_COLUMNS: usize = 300;

/// A command line that is being put together.
#[derive(Clone)]
pub struct Tool(pub Recipe);

impl Tool {
    /// The command in a variable of the environment, such as `gcc -m64`, or else the usual one.
    pub fn named(variable: &str, usual: &str) -> Result<Self, BuildError> {
        let command = env::var_os(variable).filter(|name| !name.is_empty()).unwrap_or(usual.into());
        let split = shell_words::split(&command.to_string_lossy()).unwrap_or_default();
        let found = which::which(&command).map(|path| (path, &[][..])).ok().or_else(|| {
            split.split_first().and_then(|(name, rest)| Some((which::which(name).ok()?, rest)))
        });
        let (path, arguments) = found.ok_or(BuildError::NoTool(command))?;
        Ok(Self(Recipe { path, ..Recipe::default() }).with(arguments))
    }

    pub fn with(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut longer = self.clone();
        longer.0.arguments.extend(arguments.into_iter().map(|word| word.as_ref().into()));
        longer
    }

    /// Makes this file. Temporary files go beside it, so a killed compiler leaves none elsewhere.
    pub fn make(&self, file: &Path, input: &[u8]) -> Result<(), BuildError> {
        let mut tool = self.with([Path::new("-o"), file]);
        tool.0.environment.push(("TMPDIR", file.parent().unwrap_or(file).into()));
        tool.run(input).map(drop)
    }

    /// If the tool fails, the error has its words.
    pub fn run(&self, input: &[u8]) -> Result<Finished, BuildError> {
        let program = Program::built(vec![OsString::from(&self.0.path)], self.0.clone());
        let run = program.run_until(&[], input, LIMITS, &|| false)?;
        let run = run.ok_or(std::io::Error::from(std::io::ErrorKind::Interrupted))?;
        let said = match run.ending {
            ending if ending.is_success() => return Ok(run),
            Ending::Exited(_) if run.errors.is_empty() => printable(&run.output),
            Ending::Exited(_) => printable(&run.errors).replace("\\t", "    "),
            ending => return Err(std::io::Error::other(ending.describe(LIMITS)).into()),
        };
        let mut lines = said.lines().take(ERROR_LINES).map(|line| shortened(line, ERROR_COLUMNS));
        Err(BuildError::Refused(lines.join("\n")))
    }

    /// Changes when the tool's file is replaced, even by one of the same version.
    pub fn stamp(&self) -> Result<Vec<u8>, BuildError> {
        let (Recipe { path, arguments, .. }, file) = (&self.0, self.0.path.metadata()?);
        Ok(format!("{:?}", (path, arguments, file.len(), file.modified()?)).into())
    }
}
