//! A problem file: the options of `check` as the keys of a TOML file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser};
use itertools::Itertools;
use toml::Value;

use super::check::Arguments;
use super::{Stop, text_file};
use crate::process::source::is_source;
use crate::text::quoted;

const PATHS: [&str; 4] = ["case-dir", "junit", "stdin", "tests"];
const COMMANDS: [&str; 5] = ["ref", "checker", "output-validator", "gen", "validator"];

#[derive(Clone)]
pub struct ProblemFile {
    /// The file's own name, without its folder.
    pub name: String,
    /// The declaration, of which `--input` replaces fields.
    pub input: Option<String>,
    /// The options that came from the file.
    pub options: Vec<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Options {
    #[command(flatten)]
    arguments: Arguments,

    #[arg(long)]
    json: bool,

    /// That of `accuracy`, which has the other options too.
    #[arg(long)]
    report: Option<PathBuf>,
}

pub fn is_named(problem: &str) -> bool {
    Path::new(problem).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// The arguments of this process's `command` with those of the problem file, if they name one.
pub fn complete(arguments: &Arguments, command: &str) -> Result<Option<Arguments>, Stop> {
    let path = arguments
        .problem
        .as_deref()
        .filter(|problem| is_named(problem) && arguments.file.is_none());
    let words: Vec<_> =
        std::env::args_os().skip(1).skip_while(|word| word != command).skip(1).collect();
    path.map(|path| read(path, &words)).transpose()
}

/// The arguments of `check` for a problem of either kind.
pub fn parse(problem: &str, words: &[OsString]) -> Result<Arguments, Stop> {
    if is_named(problem) {
        return read(problem, words);
    }
    Options::try_parse_from(words)
        .map(|options| options.arguments)
        .map_err(|error| Stop::usage(first_sentence(&error)))
}

/// The arguments of a problem file, in which `input` replaces fields.
pub fn read_alone(path: &str, input: Option<&str>) -> Result<Arguments, Stop> {
    let words = [path.into()].into_iter().chain(input.map(|spec| format!("--input={spec}").into()));
    read(path, &words.collect_vec())
}

/// `words` are arguments of `check`, with the file's path as the problem. An option among them
/// takes the place of the file's same one, and of any that it cannot go with.
pub fn read(path: &str, words: &[OsString]) -> Result<Arguments, Stop> {
    let refuse = |cause: &dyn std::fmt::Display| Stop::usage(format!("{path:?}: {cause}"));
    let text = text_file::read(path.as_ref())?;
    let table = text.parse::<toml::Table>().map_err(|error| {
        refuse(&crate::text::printable(error.to_string().trim_end().as_bytes()))
    })?;
    let folder = Path::new(path).parent().unwrap_or(Path::new(""));
    let mut options = Vec::new();
    for (key, value) in &table {
        options.extend(
            option(&key.replace('_', "-"), value, folder)
                .map_err(|cause| refuse(&format!("the key {} {cause}", quoted(key))))?,
        );
    }
    let parse = |options: &[String], words: &[OsString]| {
        Options::try_parse_from(options.iter().map(OsString::from).chain(words.iter().cloned()))
    };
    let own = parse(&options, &[path.into()]).map_err(|error| refuse(&first_sentence(&error)))?;

    let names_subject = parse(&[], words).is_ok_and(|Options { arguments, .. }| {
        !arguments.candidate.is_empty() || !arguments.command.is_empty()
    });
    options.retain(|option| {
        let is_replaced =
            option.starts_with("--input=") || (option.starts_with("--candidate=") && names_subject);
        !is_replaced && parse(std::slice::from_ref(option), words).is_ok()
    });
    let mut arguments =
        parse(&options, words).map_err(|error| refuse(&first_sentence(&error)))?.arguments;
    let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().into();
    let options =
        options.iter().filter_map(|option| option.split('=').next()).map(Into::into).collect();
    arguments.file = Some(ProblemFile { name, input: own.arguments.input, options });
    Ok(arguments)
}

#[derive(Debug, thiserror::Error)]
enum BadKey {
    #[error("is no option of `check`")]
    Unknown,
    #[error("must be a text, a number, true or false")]
    Value,
}

/// `None` for a switch that is off.
fn option(name: &str, value: &Value, folder: &Path) -> Result<Option<String>, BadKey> {
    if !Arguments::augment_args(clap::Command::default())
        .get_arguments()
        .any(|known| known.get_long() == Some(name))
    {
        return Err(BadKey::Unknown);
    }
    let text = match value {
        Value::Boolean(is_on) => return Ok(is_on.then(|| format!("--{name}"))),
        Value::Integer(whole) => whole.to_string(),
        Value::Float(number) => format!("{number:e}"),
        Value::String(path) if PATHS.contains(&name) => folder.join(path).to_string_lossy().into(),
        Value::String(command) if COMMANDS.contains(&name) => from_folder(command, folder),
        Value::String(text) => text.clone(),
        _ => return Err(BadKey::Value),
    };
    Ok(Some(format!("--{name}={text}")))
}

/// The command with the folder before each word that names something in it. A bare first word is
/// a program on the PATH, as it is to a shell, unless it is a source file.
fn from_folder(command: &str, folder: &Path) -> String {
    let words = if folder.join(command).is_file() {
        Ok(vec![command.into()])
    } else {
        shell_words::split(command)
    };
    let Ok(words) = words else { return command.into() };
    let placed = words.into_iter().enumerate().map(|(nth, word)| {
        let is_path = (nth > 0 || word.contains('/') || is_source(&folder.join(&word)))
            && !word.is_empty()
            && folder.join(&word).exists();
        if is_path { folder.join(word) } else { PathBuf::from(word) }.to_string_lossy().into_owned()
    });
    shell_words::join(placed)
}

fn first_sentence(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    lines.map(str::trim).join(" ").escape_debug().to_string().replace("\\'", "'")
}
