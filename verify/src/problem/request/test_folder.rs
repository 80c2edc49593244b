//! Finds the tests in a folder, as Kattis, AtCoder, Library Checker and Polygon lay them out.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use itertools::iproduct;
use walkdir::{DirEntry, WalkDir};

/// Each folder of inputs, with the one beside it that has their answers.
const PAIRED: [[&str; 2]; 3] = [["in", "out"], ["input", "output"], ["inputs", "outputs"]];

const ANSWERS: [&str; 6] = ["ans", "out", "a", "ANS", "OUT", "A"];

/// Kattis keeps the tests of its validators in folders whose names begin so.
const FOR_VALIDATORS: [&str; 4] =
    ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

#[derive(Debug, thiserror::Error)]
pub enum LayoutError {
    #[error("{}", .0.to_string().escape_debug())]
    Unreadable(#[from] walkdir::Error),
    #[error(
        "{0:?} has no answer: a .ans, .out or .a file beside it, or its namesake in a folder `out`"
    )]
    NoAnswer(PathBuf),
    #[error(
        "there is no test under {0:?}: no .in file, no folder `in`, and no numbered file with its .a"
    )]
    Empty(PathBuf),
}

/// The files of each test: its input and its answer.
pub fn list(folder: &Path) -> Result<Vec<[PathBuf; 2]>, LayoutError> {
    // The rest of a package may have inputs that are only the makings of tests.
    let has = |name: &str| folder.join(name).exists();
    let root = match PAIRED.iter().find(|pair| pair.iter().all(|name| has(name))) {
        Some([inputs, _]) if has("info.toml") => folder.join(inputs),
        _ if has("problem.yaml") && has("data") => folder.join("data"),
        _ => folder.into(),
    };
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_for_validators = FOR_VALIDATORS.iter().any(|start| name.starts_with(start))
            || entry.path().ends_with("data/bad");
        let is_secret = entry.path().ancestors().any(|folder| folder.ends_with("data/secret"));
        entry.depth() == 0
            || !(name.starts_with('.')
                || entry.file_type().is_dir() && is_for_validators && !is_secret)
    };
    let mut tests = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let path = entry?.into_path();
        if path.is_file() && is_input(&path) {
            let answer = answers(&path).find(|answer| answer.is_file() && *answer != path);
            tests.push([path.clone(), answer.ok_or(LayoutError::NoAnswer(path))?]);
        }
    }
    Some(tests).filter(|tests| !tests.is_empty()).ok_or(LayoutError::Empty(folder.into()))
}

/// The folder of answers that goes with this file's own, if there is one.
fn answer_folder(input: &Path) -> Option<PathBuf> {
    let folder = input.parent()?;
    let [_, answers] = PAIRED.iter().find(|[inputs, _]| folder.ends_with(inputs))?;
    Some(folder.with_file_name(answers)).filter(|answers| answers.is_dir())
}

fn is_input(path: &Path) -> bool {
    let is_number = |name: &OsStr| name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("in"))
        || answer_folder(path).is_some()
        || (path.file_name().is_some_and(is_number)
            && (path.with_extension("a").is_file()
                || path.parent().is_some_and(|folder| folder.ends_with("tests"))))
}

/// The files that could hold the answer to an input.
fn answers(input: &Path) -> impl Iterator<Item = PathBuf> {
    let name = input.file_name().unwrap_or_default();
    let names = [name.into(), PathBuf::from(name.to_string_lossy().replace("input", "output"))];
    let apart = iproduct!(answer_folder(input), names).map(|(folder, name)| folder.join(name));
    let namesakes = [input.to_owned()].into_iter().chain(apart);
    namesakes.flat_map(|path| ANSWERS.map(|end| path.with_extension(end)).into_iter().chain([path]))
}
