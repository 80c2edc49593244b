//! How a Kattis package says that its answers are compared.

use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use rug::Rational;
use yaml_rust2::{Yaml, YamlLoader};

use super::test_folder;
use crate::lang::parse_number;
use crate::problem::case_dir::read_text;
use crate::text::quoted;

/// The files of a group of tests, and the keys in them, in the format's several versions.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const GROUP_KEYS: [&str; 2] = ["output_validator_flags", "output_validator_args"];

pub struct Package {
    root: PathBuf,
    settings: Yaml,
}

/// What the flags of Kattis's default validator say.
#[derive(Clone, Default, PartialEq)]
pub struct Flags {
    pub is_case_sensitive: bool,
    pub relative: Option<Rational>,
    pub absolute: Option<Rational>,
}

#[derive(Debug, thiserror::Error)]
pub enum PackageError {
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

impl Package {
    /// The package that `folder` is, or in whose `data` it lies.
    pub fn around(folder: &Path) -> Result<Option<Self>, PackageError> {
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

    /// The flags that hold for every test under `folder`.
    pub fn flags(&self, folder: &Path) -> Result<Flags, PackageError> {
        if words(&self.settings["validation"]).iter().any(|kind| kind == "custom")
            || self.root.join("output_validator").is_dir()
        {
            return Err(PackageError::OwnValidator);
        }
        let tests =
            test_folder::list(&folder.canonicalize().unwrap_or_default()).unwrap_or_default();
        let groups = tests.iter().filter_map(|[input, _]| input.parent()).unique();
        let all: Vec<_> = groups.map(|group| self.flags_of(group)).try_collect()?;
        all.into_iter()
            .dedup()
            .at_most_one()
            .map(Option::unwrap_or_default)
            .map_err(|_| PackageError::Groups)
    }

    /// The problem's own flags, and then those of the nearest group that has any.
    fn flags_of(&self, group: &Path) -> Result<Flags, PackageError> {
        let folders = group.ancestors().take_while(|folder| *folder != self.root);
        let files = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
        let groups: Vec<_> =
            files.filter(|file| file.is_file()).map(|file| load(&file)).try_collect()?;
        let mut own = groups.iter().flat_map(|group| GROUP_KEYS.map(|key| &group[key]));
        let own = own.find(|flags| !flags.is_badvalue()).map(words).unwrap_or_default();
        let mut given = words(&self.settings["validator_flags"]).into_iter().chain(own);
        let mut flags = Flags::default();
        while let Some(flag) = given.next() {
            let refuse = || PackageError::Flag(quoted(&flag));
            let mut number =
                || given.next().and_then(|word| parse_number(&word).ok()).ok_or_else(refuse);
            match flag.as_str() {
                "case_sensitive" => flags.is_case_sensitive = true,
                "float_relative_tolerance" => flags.relative = Some(number()?),
                "float_absolute_tolerance" => flags.absolute = Some(number()?),
                "float_tolerance" => {
                    flags.relative = Some(number()?);
                    flags.absolute = flags.relative.clone();
                }
                _ => return Err(refuse()),
            }
        }
        Ok(flags)
    }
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
