//! The shape of the source: layers with no circle, and one meaning for each type's name.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

/// Each may use only those before it.
const LAYERS: [&str; 12] = [
    "text", "lang", "domain", "engine", "judge", "process", "problem", "games", "commands",
    "report", "harness", "cli",
];

/// Each file of a layer, with its path under `src` and its code.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension() == Some("rs".as_ref()));
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).join("\n");
        (path.strip_prefix(&root).unwrap().to_owned(), code)
    };
    paths.map(read).filter(|(path, _)| path != "lib.rs" && path != "main.rs").collect()
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    for (path, code) in sources() {
        let own = LAYERS.iter().position(|layer| *layer == first_word(path.to_str().unwrap()));
        let allowed = &LAYERS[..=own.unwrap_or_else(|| panic!("{path:?} is in no layer"))];
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        for root in ["crate::".into(), "super::".repeat(depth)] {
            for used in code.split(&root).skip(1).map(first_word) {
                assert!(allowed.contains(&used), "{path:?} uses {root}{used}");
            }
        }
    }
}

#[test]
fn no_two_types_have_one_name() {
    let sources = sources();
    let names = sources.iter().flat_map(|(_, code)| code.lines()).filter_map(|line| {
        let line = ["pub ", "pub(super) ", "pub(crate) "]
            .iter()
            .find_map(|mark| line.strip_prefix(mark))
            .unwrap_or(line);
        ["struct ", "enum ", "trait ", "type "]
            .iter()
            .find_map(|word| line.strip_prefix(word))
            .map(first_word)
    });
    // The library's trait `Value` is a released name, and is not seen beside the language's values.
    assert_eq!(names.duplicates().collect_vec(), ["Value"]);
}
