//! Source files as programs. They are built as a judge would build them.

mod c_family;
mod cache;
mod folder;
mod java;
mod native;
mod python;
mod rust;
mod tool;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub use folder::of_package;

use super::run::{CannotRun, Program, Recipe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Language {
    C,
    Cxx,
    Rust,
    Python,
    Java,
}

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// What the user adds to each compiler's usual flags.
    pub c: Vec<String>,
    pub cxx: Vec<String>,
    pub rust: Vec<String>,
    pub java: Vec<String>,
    /// The memory limit, which a Java program must be told.
    pub memory: u64,
    /// Whether C and C++ get no builds under the sanitizers.
    pub no_sanitize: bool,
    /// Whether Python is run by PyPy, if that is installed and `PYTHON` names no other.
    pub prefers_pypy: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("building it needs {0:?}, which is not on the PATH")]
    NoTool(OsString),
    #[error("it does not compile:\n{0}")]
    Refused(String),
    #[error("it has no class with a `main`")]
    NoMain,
    #[error("it is not written in one of C, C++, Rust, Python 3 and Java")]
    Language,
    #[error("it has several source files, and no one of them is the main one")]
    NoEntry,
    #[error("the classes {0} each have a `main`; make the one to run public")]
    SeveralMains(String),
    #[error("cannot build it: {0}")]
    Files(#[from] io::Error),
    #[error(transparent)]
    Tool(#[from] CannotRun),
}

#[derive(Debug, thiserror::Error)]
pub enum NoProgram {
    #[error("{0:?}: {1}")]
    Source(PathBuf, BuildError),
    #[error(
        "{0:?} and {1:?} are both source files, and one check takes one program; \
         if the second is an argument of the first, name the first's interpreter before it"
    )]
    TwoSources(OsString, OsString),
    #[error(transparent)]
    Command(#[from] CannotRun),
}

/// A file to be built.
#[derive(Clone)]
struct SourceFile {
    language: Language,
    /// In a form that no tool takes for an option.
    path: PathBuf,
    text: Vec<u8>,
    /// The further sources of a program in C or C++.
    others: Vec<PathBuf>,
    options: BuildOptions,
}

impl Language {
    fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str().filter(|_| path.is_file())? {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" | "C" | "CPP" => Self::Cxx,
            "rs" => Self::Rust,
            "py" | "py3" => Self::Python,
            "java" => Self::Java,
            _ => return None,
        })
    }
}

pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

/// The program that a command line names. If its first word is a source file, that is built.
pub fn program(words: Vec<OsString>, options: &BuildOptions) -> Result<Program, NoProgram> {
    build(words, options, false)
}

/// The same for the program under test, whose sanitized build is made at the same time.
pub fn subject(words: Vec<OsString>, options: &BuildOptions) -> Result<Program, NoProgram> {
    let mut sources = words.iter().enumerate().filter(|(_, word)| is_source(word.as_ref()));
    if let (Some((0, first)), Some((_, second))) = (sources.next(), sources.next()) {
        return Err(NoProgram::TwoSources(first.clone(), second.clone()));
    }
    build(words, options, true)
}

fn build(
    words: Vec<OsString>,
    options: &BuildOptions,
    is_subject: bool,
) -> Result<Program, NoProgram> {
    let path = PathBuf::from(words.first().cloned().unwrap_or_default());
    let refuse = |error| NoProgram::Source(path.clone(), error);
    let Some(source) = SourceFile::read(&path, options).map_err(refuse)? else {
        return Ok(Program::new(words)?);
    };
    Ok(Program::built(words, source.build(is_subject).map_err(refuse)?))
}

impl SourceFile {
    fn new(language: Language, path: &Path, options: &BuildOptions) -> Result<Self, BuildError> {
        let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let path = if is_like_option { Path::new(".").join(path) } else { path.into() };
        Ok(Self {
            language,
            text: std::fs::read(&path)?,
            path,
            others: Vec::new(),
            options: options.clone(),
        })
    }

    fn build(self, is_subject: bool) -> Result<Recipe, BuildError> {
        match self.language {
            Language::C | Language::Cxx => c_family::build(self, is_subject),
            Language::Rust => rust::build(&self),
            Language::Python => python::check(&self),
            Language::Java => java::build(&self),
        }
    }

    /// `None` for a command. A script that can be run by its `#!` line is one.
    fn read(path: &Path, options: &BuildOptions) -> Result<Option<Self>, BuildError> {
        let Some(language) = Language::of(path) else { return Ok(None) };
        let source @ Self { text, .. } = &Self::new(language, path, options)?;
        let names_other = text.starts_with(b"#!") && !text.starts_with(b"#!/usr/bin/env python3");
        Ok((!names_other || which::which(path).is_err()).then(|| source.clone()))
    }
}

/// The first result that is no refusal by the compiler, or else the first refusal.
fn first_accepted<Choice: Copy, T>(
    choices: &[Choice],
    build: impl Fn(Choice) -> Result<T, BuildError>,
) -> Result<(Choice, T), BuildError> {
    let attempt = |&choice| build(choice).map(|built| (choice, built));
    attempt(&choices[0]).or_else(|first| match first {
        BuildError::Refused(_) => choices[1..].iter().find_map(|c| attempt(c).ok()).ok_or(first),
        _ => Err(first),
    })
}
