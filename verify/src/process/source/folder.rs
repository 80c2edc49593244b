//! A program of a problem package: one source file, a folder of sources, or a folder with scripts.

use std::path::{Path, PathBuf};
use std::{fs, io};

use bstr::ByteSlice;
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::cache::fresh;
use super::tool::Tool;
use super::{BuildError, BuildOptions, Language, NoProgram, SourceFile};
use crate::process::run::{Program, Recipe};

/// Builds in the folder that is its argument, and makes sure that the result can be run.
const BUILD_SCRIPT: &str =
    r#"cd "$0" && if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run"#;

/// The program runs in a temporary copy of its own files, as the format says, so what it writes there harms nothing.
pub fn of_package(path: &Path, options: &BuildOptions) -> Result<Program, NoProgram> {
    let build = || {
        let path = std::path::absolute(path)?;
        let has_scripts = ["build", "run"].iter().any(|script| path.join(script).is_file());
        let files = if has_scripts { by_scripts(&path)? } else { path };
        let folder = TempDir::with_prefix("counterplay-")?;
        copy(&files, folder.path())?;
        let mut recipe = match has_scripts {
            true => Recipe { path: folder.path().join("run"), ..Recipe::default() },
            false => of_sources(&files, options)?,
        };
        recipe.environment.push(("PYTHONDONTWRITEBYTECODE", "1".into()));
        Ok(Recipe { folder: Some(folder.into()), is_held_to_reserved: true, ..recipe })
    };
    Ok(Program::built(
        vec![path.into()],
        build().map_err(|error| NoProgram::Source(path.into(), error))?,
    ))
}

fn of_sources(path: &Path, options: &BuildOptions) -> Result<Recipe, BuildError> {
    let files = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let files: Vec<_> =
        files.map_ok(|file| file.into_path()).try_collect().map_err(io::Error::from)?;
    let sources =
        files.iter().filter_map(|file| Some(SourceFile::new(Language::of(file)?, file, options)));
    let mut sources: Vec<_> = sources.try_collect()?;
    let language = sources
        .iter()
        .map(|source| source.language)
        .all_equal_value()
        .map_err(|_| BuildError::Language)?;
    if matches!(language, Language::C | Language::Cxx) {
        let others = sources.drain(1..).map(|source| source.path).collect();
        return SourceFile { others, ..sources.remove(0) }.build(false);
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

/// Gives the folder of the result. The scripts run on a copy, as they write into their folder.
fn by_scripts(path: &Path) -> Result<PathBuf, BuildError> {
    fresh(|folder| {
        copy(path, folder)?;
        let shell = Tool(Recipe { path: "/bin/sh".into(), ..Recipe::default() });
        shell.with(["-c", BUILD_SCRIPT]).with([folder]).run(b"").map(drop)
    })
}

/// Copies a file, or what a folder holds.
fn copy(path: &Path, folder: &Path) -> io::Result<()> {
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    for entry in WalkDir::new(path).follow_links(true) {
        let from = entry?.into_path();
        let to = folder.join(from.strip_prefix(base).map_err(io::Error::other)?);
        if from.is_dir() { fs::create_dir_all(to) } else { fs::copy(from, to).map(drop) }?;
    }
    Ok(())
}
