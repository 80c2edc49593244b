//! A program in any language, run once on one input.

mod build;
mod finished;
mod fork_server;
mod group;
pub mod shell;
mod stack;
#[cfg_attr(not(target_os = "linux"), path = "usage_unknown.rs")]
mod usage;
mod watch;

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bstr::ByteSlice;
pub(super) use finished::last_line;
pub use finished::{Ending, Finished};
pub use fork_server::{Forking, NATIVE_SERVER};
use fork_server::{Server, Servers};
use group::{Leader, ProcessGroup};
pub use group::{adopt_orphans, end_all};
use rustix::io::Errno;
pub use stack::allow_stack;
use tempfile::TempDir;

use crate::engine::{Halt, RunOptions};

/// What a Java machine may use beside its heap: its stack, its code and its collector's tables.
const BESIDE_HEAP: u64 = 1 << 29;

/// A program that uses less than a part in so many of the limit is not filling it: threads reserve large stacks.
const FILLING_PART: u64 = 8;

/// A command line. It never runs through a shell.
pub struct Program {
    recipe: Recipe,
    /// As the user gave them.
    words: Vec<OsString>,
    servers: Servers,
    refusal: OnceLock<CannotRun>,
    /// Its build for each [`Fill`], or why there is none.
    sanitized: [OnceLock<Result<Box<Program>, String>>; 2],
}

/// What is run for the first word of a command line.
#[derive(Clone, Default)]
pub struct Recipe {
    pub path: PathBuf,
    /// They go before the command's own.
    pub arguments: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    /// Where it runs, if not in the current directory.
    pub folder: Option<Arc<TempDir>>,
    pub forking: Forking,
    /// Whether it holds itself to the memory limit, as a Java machine does with its heap.
    pub limits_own_heap: bool,
    /// Whether running out of time while filling more memory than the limit counts as exceeding that.
    /// Kattis's tools refuse such a request at once, where filling it can take seconds.
    pub is_held_to_reserved: bool,
    /// The files that tell one build of it from another, beside those that its command names.
    pub sources: Vec<PathBuf>,
    /// Builds it under the sanitizers, if its language has them.
    pub sanitized: Option<Arc<BuildSanitized>>,
}

type BuildSanitized = dyn Fn(Fill) -> Result<Recipe, String> + Send + Sync;

/// What a sanitized build puts in local variables and new memory before the program sets them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Poison,
    Zero,
}

impl Recipe {
    /// `wrapper` is a command that takes this one as its arguments.
    fn command(&self, wrapper: &[String]) -> Command {
        let mut words = wrapper.iter().map(OsStr::new).chain([self.path.as_os_str()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).envs(self.environment.iter().cloned()).process_group(0);
        if let Some(folder) = &self.folder {
            command.current_dir(folder.path());
        }
        command
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot run {name:?}: {cause}")]
pub struct CannotRun {
    name: OsString,
    cause: String,
}

/// A program that is not being tested broke down.
#[derive(Debug, thiserror::Error)]
#[error("the {role} ({program}) failed on {on}, with {cause}")]
pub struct HelperFailed {
    role: &'static str,
    program: String,
    on: String,
    cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// What the program would take by the clock if it never had to wait for a free core.
    pub time: Duration,
    /// Bytes of standard output.
    pub output: usize,
    /// Resident bytes of the program and its descendants.
    pub memory: u64,
}

impl Program {
    pub fn new(words: Vec<OsString>) -> Result<Self, CannotRun> {
        let name = words.first().cloned().unwrap_or_default();
        match which::which(&name) {
            Ok(path) => Ok(Self::built(words, Recipe { path, ..Recipe::default() })),
            Err(_) => Err(CannotRun { cause: why_not_found(Path::new(&name)).into(), name }),
        }
    }

    /// A program that prints these bytes, by which a stored answer can be judged.
    pub fn printing(bytes: &[u8]) -> io::Result<Self> {
        let folder = TempDir::with_prefix("counterplay-")?;
        std::fs::write(folder.path().join("answer"), bytes)?;
        let mut program =
            Self::new(vec!["cat".into(), "answer".into()]).map_err(io::Error::other)?;
        program.recipe.folder = Some(folder.into());
        Ok(program)
    }

    pub fn built(words: Vec<OsString>, recipe: Recipe) -> Self {
        let (servers, refusal, sanitized) = Default::default();
        Self { recipe, words, servers, refusal, sanitized }
    }

    /// Its build under the sanitizers, which is made on first use. `None` if it is to have none.
    pub fn sanitized(&self, fill: Fill) -> Option<Result<&Self, &str>> {
        let build = self.recipe.sanitized.as_ref()?;
        let built = self.sanitized[fill as usize].get_or_init(|| {
            let recipe = Recipe { folder: self.recipe.folder.clone(), ..build(fill)? };
            Ok(Self::built(self.words.clone(), recipe).into())
        });
        Some(built.as_deref().map_err(String::as_str))
    }

    /// The first word of its command line.
    pub fn name(&self) -> &Path {
        self.words[0].as_ref()
    }

    /// From now on it is launched plainly. Tells whether it was ever forked.
    pub fn stop_forking(&self) -> bool {
        let sanitized = self.sanitized.iter().filter_map(|built| built.get()?.as_ref().ok());
        sanitized.fold(self.servers.give_up(), |was, program| was | program.stop_forking())
    }

    pub fn is_forking(&self) -> bool {
        matches!(self.recipe.forking, Forking::Preloading(_) | Forking::Python)
            && !self.servers.are_dropped()
    }

    /// Whether it is a source file that is launched plainly for want of a working server.
    pub fn lacks_server(&self) -> bool {
        self.recipe.forking == Forking::Unavailable || self.servers.are_broken()
    }

    /// Why the system would not start this program, if that ever happened.
    pub fn refusal(&self) -> Option<&CannotRun> {
        self.refusal.get()
    }

    /// Runs it with more arguments, unless the options' observer interrupts that.
    pub fn run(
        &self,
        arguments: &[&OsStr],
        input: &[u8],
        limits: Limits,
        options: &RunOptions,
    ) -> Result<Finished, Halt> {
        self.run_as_asked(self.arguments(arguments), input, limits, options)
    }

    /// The arguments of the command line, followed by `more`.
    fn arguments(&self, more: &[&OsStr]) -> impl Iterator<Item = OsString> {
        self.words[1..].iter().cloned().chain(more.iter().map(Into::into))
    }

    /// A run that is shown to the user is always a plain launch, and never a fork.
    fn run_as_asked(
        &self,
        arguments: impl Iterator<Item = OsString>,
        input: &[u8],
        limits: Limits,
        options: &RunOptions,
    ) -> Result<Finished, Halt> {
        let is_abandoned = || options.observer.is_interrupted();
        let may_fork = !options.is_explaining && !options.is_plain;
        self.launch(arguments, input, limits, may_fork, &is_abandoned)?.ok_or(Halt::Interrupted)
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words[1..].iter().any(|word| word.as_encoded_bytes().contains_str(placeholder))
    }

    /// Runs it on no input, with each value in place of its name or, where the command has no such
    /// name, as a further argument.
    pub fn run_with(
        &self,
        values: &[(&str, String)],
        limits: Limits,
        options: &RunOptions,
    ) -> Result<Finished, Halt> {
        let filled = self.arguments(&[]).map(|word| {
            let fill = |word: Vec<u8>, (name, value): &(_, _)| word.replace(name, value);
            OsString::from_vec(values.iter().fold(word.into_vec(), fill))
        });
        let rest = values.iter().filter(|(name, _)| !self.mentions(name));
        let rest = rest.map(|(_, value)| value.into());
        self.run_as_asked(filled.chain(rest), b"", limits, options)
    }

    /// How the program went wrong as a helper, with the last line of its standard error.
    pub fn failure(&self, role: &'static str, run: &Finished, on: String) -> HelperFailed {
        let said = last_line(&run.errors).map(|line| format!(": {line}"));
        let cause = run.describe() + &said.unwrap_or_default();
        HelperFailed { role, program: self.to_string(), on, cause }
    }

    /// `None` if the run was abandoned. When this returns, the program and its children are gone.
    pub fn run_until(
        &self,
        arguments: &[&OsStr],
        input: &[u8],
        limits: Limits,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Finished>, CannotRun> {
        self.launch(self.arguments(arguments), input, limits, false, is_abandoned)
    }

    /// `arguments` are all that follow the first word.
    fn launch(
        &self,
        arguments: impl Iterator<Item = OsString>,
        input: &[u8],
        limits: Limits,
        may_fork: bool,
        is_abandoned: &dyn Fn() -> bool,
    ) -> Result<Option<Finished>, CannotRun> {
        let arguments: Vec<_> = self.recipe.arguments.iter().cloned().chain(arguments).collect();
        let spare = if self.recipe.limits_own_heap { BESIDE_HEAP } else { 0 };
        let watched = Limits { memory: limits.memory.saturating_add(spare), ..limits };
        let run = |server: Option<&mut Server>, wrapper: &[String]| {
            // Judges give a file, and fast readers map it into memory. It also cannot fill up.
            let mut file = nameless_file()?;
            file.write_all(input)?;
            file.rewind()?;
            let ((output, out), (errors, err)) = (io::pipe()?, io::pipe()?);
            let group = ProcessGroup::start(limits, || {
                if let Some(server) = server {
                    let id = server.fork(&arguments, [file.as_fd(), out.as_fd(), err.as_fd()])?;
                    return Ok(Leader::Forked(server, id));
                }
                let mut command = self.recipe.command(wrapper);
                command.args(&arguments).stdin(file).stdout(out).stderr(err);
                command.spawn().map(Leader::Launched)
            })?;
            watch::to_the_end(group, [output, errors], watched, is_abandoned)
        };
        let forked = may_fork.then(|| self.servers.take(&self.recipe, &arguments)).flatten();
        let forked = forked.and_then(|mut server| {
            let finished = run(Some(&mut server), &[]).inspect_err(|_| self.servers.note_broken());
            finished.ok().inspect(|_| self.servers.put_back(server))
        });
        let mut finished = forked.map_or_else(|| run(None, &[]), Ok);
        if let (Ok(Some(first)), Some(wrapper)) = (&finished, stack::wrapper())
            && matches!(first.ending, Ending::Exited(status) if status.signal().is_some())
        {
            finished = run(None, &wrapper);
        }
        let finished = finished.map_err(|error| {
            let refusal = CannotRun { name: self.words[0].clone(), cause: why_refused(&error) };
            self.refusal.get_or_init(|| refusal).clone()
        });
        let Some(run) = finished? else { return Ok(None) };
        let may_be_full = spare > 0 && !run.ending.is_success();
        let is_full = may_be_full && run.errors.contains_str("java.lang.OutOfMemoryError");
        let is_filling = self.recipe.is_held_to_reserved
            && run.reserved > watched.memory
            && run.memory > limits.memory / FILLING_PART;
        let ending = if is_full || is_filling { Ending::TooMuchMemory } else { run.ending };
        Ok(Some(Finished { ending, limits, memory: run.memory.saturating_sub(spare), ..run }))
    }
}

#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<std::fs::File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<std::fs::File> {
    tempfile::tempfile()
}

fn why_not_found(name: &Path) -> &'static str {
    if name.is_dir() {
        "it is a directory"
    } else if name.exists() && which::which(Path::new(".").join(name)).is_ok() {
        "it is not on the PATH; put ./ before its name"
    } else if name.exists() {
        "it is neither executable nor in C, C++, Rust, Python or Java; compile it, name its interpreter first, or chmod +x it"
    } else if name.to_string_lossy().contains(' ') {
        "there is no such program; after --, do not put the whole command in quotes"
    } else {
        "there is no such program"
    }
}

fn why_refused(error: &io::Error) -> String {
    let cause = match Errno::from_io_error(error) {
        Some(Errno::NOEXEC) => "it is not a program; a script needs a #! line",
        Some(Errno::NOENT) => {
            "the interpreter on its #! line is missing, or that line ends in a carriage return"
        }
        _ => return error.to_string(),
    };
    cause.into()
}

/// The command, quoted for a shell.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell::join(&self.words))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
