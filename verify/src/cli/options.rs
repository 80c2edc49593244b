//! The table of options as clap's arguments, and what was typed as a request.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::games;
use crate::problem::request::options::{OPTIONS, OptionKey};
use crate::problem::request::{Setting, is_problem_file};
use crate::problem::{CommandError, Fallible, Request};

pub const SAVING: &str = "Saved cases and reports";

/// The options that say what the inputs and their answers are, and how a reference is run.
const FOR_ANSWERS: &str = "input oracle ref budget framing answer-lines timeout memory cflags cxxflags rustflags javacflags";
pub const COMPARING: &str = "ignore-case digits tolerance relative absolute mod tie-window ulps";

/// The arguments for the options with these names, which have spaces between them.
pub fn named(names: &[&str]) -> Vec<Arg> {
    OPTIONS.iter().filter(|key| names.iter().any(|some| key.is_among(some))).map(argument).collect()
}

/// The same, with those that a command needs to get right answers.
pub fn for_answers_and(names: &[&str]) -> Vec<Arg> {
    named(&[&[FOR_ANSWERS], names].concat())
}

pub fn argument(key: &'static OptionKey) -> Arg {
    let heading = Some(key.heading).filter(|heading| *heading != "Options");
    let argument = Arg::new(key.name).long(key.name).help(key.help).help_heading(heading);
    if key.value_name.is_empty() {
        return argument.action(ArgAction::SetTrue);
    }
    let is_path = ["FILE", "DIR"].contains(&key.value_name);
    let is_valid = |value: OsString| (key.set)(&mut Request::default(), &value).map(|()| value);
    argument
        .action(if key.name == "candidate" { ArgAction::Append } else { ArgAction::Set })
        .value_name(key.value_name)
        .value_parser(OsStringValueParser::new().try_map(is_valid))
        .value_hint(if is_path { ValueHint::AnyPath } else { ValueHint::Unknown })
        .allow_hyphen_values(["NAME|FORMULA", "TEXT", "CASE", "FLAGS"].contains(&key.value_name))
        .allow_negative_numbers(true)
}

/// Those options of the table that were typed. Each command adds the arguments for those that it takes.
pub struct TypedOptions(Vec<Setting>);

impl TypedOptions {
    /// A request that names no problem.
    pub fn request(&self) -> Fallible<Request> {
        self.request_of(None, &[])
    }

    /// `problem` is the name of a built-in one or of a file. This also starts the threads.
    pub fn request_of(&self, problem: Option<&OsStr>, command: &[OsString]) -> Fallible<Request> {
        let request = Request::new(self.0.clone(), command.into())?;
        let request = match problem {
            Some(path) if is_problem_file(path.as_ref()) => request.of_file(path.as_ref())?,
            Some(name) => request.of_builtin(games::find(&name.to_string_lossy())?)?,
            None => request,
        };
        // A command that builds no program may leave signals as they are.
        if request.statement.reference.is_some() {
            super::signals::listen()?;
        }
        if request.jobs > 0 {
            rayon::ThreadPoolBuilder::new()
                .num_threads(request.jobs)
                .build_global()
                .map_err(CommandError::usage)?;
        }
        Ok(request)
    }

    /// Splits off the problem, unless `--input` states one and the first word is something else.
    /// The command needs at least `least` words after it.
    pub fn problem_among<'a>(
        &self,
        words: &'a [OsString],
        least: usize,
    ) -> (Option<&'a OsStr>, &'a [OsString]) {
        let is_problem = |word: &OsStr| {
            is_problem_file(Path::new(word)) || games::find(&word.to_string_lossy()).is_ok()
        };
        let has_input = self.0.iter().any(|setting| setting.key.name == "input");
        match words {
            [first, rest @ ..] if !has_input || (rest.len() >= least && is_problem(first)) => {
                (Some(first), rest)
            }
            _ => (None, words),
        }
    }
}

impl FromArgMatches for TypedOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let present = OPTIONS.iter().filter(|key| matches.ids().any(|id| id == key.name));
        let settings = present.flat_map(|key| {
            let values = match key.value_name {
                "" => Vec::from_iter(matches.get_flag(key.name).then(OsString::new)),
                _ => matches.get_many(key.name).into_iter().flatten().cloned().collect(),
            };
            values.into_iter().map(move |value| Setting { key, value, is_from_file: false })
        });
        Ok(Self(settings.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl Args for TypedOptions {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
