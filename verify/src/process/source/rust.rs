//! Rust. The key of a build has the files that rustc says it reads, which it is asked each time.

use std::fs;

use bstr::ByteSlice;

use super::cache::{CacheKey, cached};
use super::native::{self, PROGRAM};
use super::tool::Tool;
use super::{BuildError, SourceFile, first_accepted};
use crate::process::run::Recipe;

const FLAGS: [&str; 4] = ["-Copt-level=2", "--crate-name", PROGRAM, "--cap-lints=allow"];

pub fn build(source: &SourceFile) -> Result<Recipe, BuildError> {
    let (rustc, own) = (Tool::named("RUSTC", "rustc")?, &source.options.rust);
    let has_edition = own.iter().any(|flag| flag.starts_with("--edition"));
    let usual = [Some("--edition=2021"), Some("--edition=2024")];
    let editions = if has_edition { &[None][..] } else { &usual };
    let (_, folder) = first_accepted(editions, |edition| {
        let compiler = rustc.with(FLAGS).with(edition).with(own).with([&source.path]);
        // Flags may name libraries, which rustc does not list.
        let key = || if own.is_empty() { key(&rustc, &compiler) } else { Ok(None) };
        cached(key, |folder| compiler.make(&folder.join(PROGRAM), b""))
    })?;
    native::recipe(&folder, &Tool::named("CC", "cc")?)
}

fn key(rustc: &Tool, compiler: &Tool) -> Result<CacheKey, BuildError> {
    // The file named rustc may only be the way to one of several toolchains.
    let version = rustc.with(["--version"]).run(b"")?.output;
    // This makefile has an empty rule for each file, and a comment for each variable that is read.
    let rules = compiler.with(["--emit=dep-info=-"]).run(b"")?.output;
    let names = rules.lines().filter_map(|line| line.strip_suffix(b":"));
    let files = names.map(|name| fs::read(name.replace("\\ ", " ").to_path_lossy()));
    let files: Vec<_> = files.collect::<Result<_, _>>()?;
    let links = files.iter().any(|text| text.contains_str("#[link"));
    Ok((!links).then_some([files, vec![compiler.stamp()?, version, rules]].concat()))
}
