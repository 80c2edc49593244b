//! A problem file: the options of `check` as the keys of a TOML file.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::Value;

use super::options::OptionKey;
use super::{Request, Setting};
use crate::problem::statement::command_words;
use crate::problem::{CommandError, Fallible, text_file};
use crate::process::source::is_source;
use crate::text::{printable, quoted};

#[derive(Clone)]
pub struct ProblemFile {
    pub path: PathBuf,
    /// The file's own name, without its folder.
    pub name: String,
    /// The declaration, of which `--input` replaces fields.
    pub input: Option<String>,
    /// Whether the equations are the file's, and not those of an option.
    pub has_oracle: bool,
}

pub fn is_problem_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

impl Request {
    /// The same request, of the problem in this file. An option of the request takes the place of
    /// the file's same one, and of any that it cannot go with.
    pub fn of_file(self, path: &Path) -> Fallible<Self> {
        let table = text_file::read(path)?.parse::<toml::Table>();
        let table = table.map_err(|error| {
            CommandError::in_file(path, printable(error.to_string().trim_end().as_bytes()))
        })?;
        let settings = table.iter().map(|(key, value)| {
            setting(key, value, path.parent().unwrap_or(path)).map_err(|cause| {
                CommandError::in_file(path, format!("the key {} {cause}", quoted(key)))
            })
        });
        let own = Self::new(settings.flatten_ok().try_collect()?, Vec::new())
            .map_err(|error| error.at(format!("{path:?}")))?;
        let is_replaced = |key: &OptionKey| {
            let mut typed = self.settings.iter().map(|setting| setting.key);
            key.name == "input"
                || (key.name == "candidate" && !self.command.is_empty())
                || typed.any(|typed| typed.name == key.name || typed.conflicts_with(key))
        };
        let kept =
            own.settings.into_iter().filter(|setting| !is_replaced(setting.key)).collect_vec();
        let has_oracle = kept.iter().any(|setting| setting.key.name == "oracle");
        let mut request = Self::new([kept, self.settings].concat(), self.command)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        request.statement.file =
            Some(ProblemFile { path: path.into(), name, input: own.statement.input, has_oracle });
        Ok(request)
    }
}

/// `None` for a switch that is off.
fn setting(name: &str, value: &Value, folder: &Path) -> Result<Option<Setting>, &'static str> {
    let key = OptionKey::named(&name.replace('_', "-")).ok_or("is no option of `check`")?;
    let value = match (value, key.value_name) {
        (Value::Boolean(false), _) => return Ok(None),
        (Value::Boolean(true), "") => "".into(),
        (_, "") => return Err("must be true or false"),
        (Value::Integer(whole), _) => whole.to_string().into(),
        (Value::Float(number), _) => format!("{number:e}").into(),
        (Value::String(path), "FILE" | "DIR") => folder.join(path).into(),
        (Value::String(command), "COMMAND") => from_folder(command, folder).into(),
        (Value::String(text), _) => text.into(),
        _ => return Err("must be a text or a number"),
    };
    Ok(Some(Setting { key, value, is_from_file: true }))
}

/// The command with the folder before each word that names something in it. A bare first word is
/// a program on the PATH, as it is to a shell, unless it is a source file.
fn from_folder(command: &str, folder: &Path) -> String {
    let Ok(words) = command_words(command, folder) else { return command.into() };
    let placed = words.into_iter().enumerate().map(|(nth, word)| {
        let is_path = (nth > 0 || word.contains('/') || is_source(&folder.join(&word)))
            && !word.is_empty()
            && folder.join(&word).exists();
        if is_path { folder.join(word) } else { PathBuf::from(word) }.to_string_lossy().into_owned()
    });
    shell_words::join(placed)
}
