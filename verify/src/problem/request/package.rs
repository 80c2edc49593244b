//! How a problem package says that its answers are compared.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use yaml_rust2::{Yaml, YamlLoader};

use super::options::OptionKey;
use super::{Request, Setting, test_folder};
use crate::problem::text_file::read_text;
use crate::problem::{CommandError, Fallible};
use crate::text::quoted;

/// The files of a group of tests, and the keys in them, in the format's several versions.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const GROUP_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];

struct Package {
    root: PathBuf,
    settings: Yaml,
}

#[derive(Debug, thiserror::Error)]
enum PackageError {
    #[error("{0:?}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error(
        "the package's validator flag {0} is not supported; name a judge of answers with --output-validator"
    )]
    Flag(String),
    #[error(
        "the package's groups of tests have different validator flags; name one group's folder"
    )]
    Groups,
    #[error("the package has an output validator of its own; name it with --output-validator")]
    OwnValidator,
    #[error("the package's problem is interactive or has several passes, which is not supported")]
    Interactive,
}

impl Request {
    /// Takes the comparison from the Kattis package around `--tests`, as far as no option gives one.
    pub fn follow_package(&mut self) -> Fallible {
        let is_own = self.statement.builtin.is_none() && self.statement.checker.is_none();
        let Some(folder) = self.statement.tests.clone().filter(|_| is_own) else { return Ok(()) };
        let options = Package::around(&folder)
            .and_then(|package| package.map(|own| own.options(&folder, self)).transpose());
        let options = options.map_err(|error| CommandError::usage(error).at("--tests"))?;
        for (name, value) in options.into_iter().flatten() {
            let key = OptionKey::named(name).expect("the table has these options");
            self.statement.tolerates_counts |= key.is_among("relative absolute");
            self.apply(Setting { key, value: value.into(), is_from_file: false })?;
        }
        Ok(())
    }
}

/// The checker of the Polygon or Library Checker package that `folder` is, or lies in.
pub fn own_checker(folder: &Path) -> Option<PathBuf> {
    let layouts = [["problem.xml", "check.cpp"], ["info.toml", "checker.cpp"]];
    let folder = folder.canonicalize().ok()?;
    let mut files = folder
        .ancestors()
        .take(2)
        .flat_map(|root| layouts.map(|names| names.map(|name| root.join(name))));
    files.find(|both| both.iter().all(|file| file.is_file())).map(|[_, checker]| checker)
}

impl Package {
    /// The package that `folder` is, or in whose `data` it lies.
    fn around(folder: &Path) -> Result<Option<Self>, PackageError> {
        let folder = folder.canonicalize().unwrap_or_default();
        let root = folder.ancestors().find(|root| {
            root.join("problem.yaml").is_file()
                && (*root == folder || folder.starts_with(root.join("data")))
        });
        let Some(root) = root else { return Ok(None) };
        let settings = load(&root.join("problem.yaml"))?;
        let kinds = [words(&settings["validation"]), words(&settings["type"])].concat();
        if kinds.iter().any(|kind| kind == "interactive" || kind == "multi-pass") {
            return Err(PackageError::Interactive);
        }
        Ok(Some(Self { root: root.into(), settings }))
    }

    /// The options, beside those of the request, that compare answers as the package does.
    fn options(
        &self,
        folder: &Path,
        request: &Request,
    ) -> Result<Vec<(&'static str, String)>, PackageError> {
        let is_named = request.statement.output_validator.is_some();
        let is_custom = words(&self.settings["validation"]).iter().any(|kind| kind == "custom")
            || self.root.join("output_validator").is_dir();
        if is_custom && !is_named {
            return Err(PackageError::OwnValidator);
        } else if request.first_among("validator-flags").is_some() {
            return Ok(Vec::new());
        }
        let tests =
            test_folder::list(&folder.canonicalize().unwrap_or_default()).unwrap_or_default();
        let groups = tests.iter().filter_map(|[input, _]| input.parent()).unique();
        let all: Vec<_> = groups.map(|group| self.flags_of(group)).try_collect()?;
        let Ok(flags) = all.into_iter().dedup().at_most_one() else {
            return Err(PackageError::Groups);
        };
        let flags = flags.unwrap_or_default();
        if is_named {
            return Ok(Vec::from_iter(
                (!flags.is_empty()).then(|| ("validator-flags", shell_words::join(flags))),
            ));
        }
        let mut options = of_default_validator(flags)?;
        let has_rule = request.first_among("tolerance relative absolute digits mod ulps").is_some();
        options.retain(|&(name, _)| name == "ignore-case" || !has_rule);
        Ok(options)
    }

    /// The problem's own flags, and then those of the nearest group that has any.
    fn flags_of(&self, group: &Path) -> Result<Vec<String>, PackageError> {
        let folders = group.ancestors().take_while(|folder| *folder != self.root);
        let files = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
        let groups: Vec<_> =
            files.filter(|file| file.is_file()).map(|file| load(&file)).try_collect()?;
        let mut own = groups.iter().flat_map(|group| GROUP_KEYS.map(|key| &group[key]));
        let own = own.find(|flags| !flags.is_badvalue()).map(words).unwrap_or_default();
        Ok([words(&self.settings["validator_flags"]), own].concat())
    }
}

/// The options that the flags of Kattis's default validator stand for.
fn of_default_validator(flags: Vec<String>) -> Result<Vec<(&'static str, String)>, PackageError> {
    let (mut options, mut flags) =
        (BTreeMap::from([("ignore-case", String::new())]), flags.into_iter());
    while let Some(flag) = flags.next() {
        let refuse = || PackageError::Flag(quoted(&flag));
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
    Ok(options.into_iter().collect())
}

fn load(path: &Path) -> Result<Yaml, PackageError> {
    let documents = fs::File::open(path).and_then(read_text).and_then(|text| {
        YamlLoader::load_from_str(&String::from_utf8_lossy(&text)).map_err(io::Error::other)
    });
    let documents = documents.map_err(|cause| PackageError::Unreadable(path.into(), cause))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// A value may be one text, or a list of texts and numbers.
fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(Into::into).collect(),
        Yaml::Integer(whole) => vec![whole.to_string()],
        Yaml::Array(values) => values.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}
