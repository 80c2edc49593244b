//! A program of a problem package: one source file, a folder of sources, or a folder with scripts.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use itertools::Itertools;
use walkdir::WalkDir;

use super::cache::fresh;
use super::native::{self, PROGRAM};
use super::tool::Tool;
use super::{BuildError, BuildOptions, Language, NoProgram, SourceFile};
use crate::process::run::{Program, Recipe};

/// Builds in the folder that is its argument, and makes sure that the result can be run.
const BUILD_SCRIPT: &str =
    r#"cd "$0" && if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run"#;

pub fn of_package(path: &Path, options: &BuildOptions) -> Result<Program, NoProgram> {
    let recipe = recipe(path, options).map_err(|error| NoProgram::Source(path.into(), error))?;
    Ok(Program::built(vec![path.into()], recipe))
}

fn recipe(path: &Path, options: &BuildOptions) -> Result<Recipe, BuildError> {
    if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        return by_scripts(path);
    }
    let files = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let files: Vec<_> =
        files.map_ok(|file| file.into_path()).try_collect().map_err(std::io::Error::from)?;
    let sources =
        files.iter().filter_map(|file| Some(SourceFile::new(Language::of(file)?, file, options)));
    let sources: Vec<_> = sources.try_collect()?;
    let language = sources
        .iter()
        .map(|source| source.language)
        .all_equal_value()
        .map_err(|_| BuildError::Language)?;
    if sources.len() > 1 && matches!(language, Language::C | Language::Cxx) {
        return linked(language, sources.into_iter().map(|source| source.path), options);
    }
    let is_main = |source: &SourceFile| match language {
        Language::Java => source.text.contains_str("void main"),
        _ => source.path.file_stem().is_some_and(|stem| stem == "__main__" || stem == "main"),
    };
    let main = sources
        .into_iter()
        .max_set_by_key(is_main)
        .into_iter()
        .exactly_one()
        .map_err(|_| BuildError::NoEntry)?;
    if main
        .text
        .lines()
        .next()
        .is_some_and(|line| line.starts_with(b"#!") && line.contains_str("python2"))
    {
        return Err(BuildError::Language);
    }
    main.build(false)
}

/// The scripts run on a copy, as they write into their folder.
fn by_scripts(path: &Path) -> Result<Recipe, BuildError> {
    let folder = fresh(|folder| {
        for entry in WalkDir::new(path).follow_links(true) {
            let from = entry.map_err(std::io::Error::from)?.into_path();
            let to = folder.join(from.strip_prefix(path).unwrap_or(&from));
            if from.is_dir() { fs::create_dir_all(to) } else { fs::copy(from, to).map(drop) }?;
        }
        Tool(Recipe { path: "/bin/sh".into(), ..Recipe::default() })
            .with(["-c", BUILD_SCRIPT])
            .with([folder])
            .run(b"")
            .map(drop)
    })?;
    Ok(Recipe { path: folder.join("run"), ..Recipe::default() })
}

fn linked(
    language: Language,
    sources: impl Iterator<Item = PathBuf>,
    options: &BuildOptions,
) -> Result<Recipe, BuildError> {
    let (bare, standards, own) = super::c_family::compiler(language, options)?;
    let compiler = bare
        .with([standards[0], "-O2", "-DONLINE_JUDGE", "-pthread"])
        .with(sources)
        .with(own)
        .with(["-lm"]);
    native::recipe(&fresh(|folder| compiler.make(&folder.join(PROGRAM), b""))?, &bare)
}
