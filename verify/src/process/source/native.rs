//! A compiled program. Its fork server is a preloaded library, so the program is the plain build.

use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;

use super::BuildError;
use super::cache::cached;
use super::tool::Tool;
use crate::process::run::{Forking, NATIVE_SERVER, Recipe};

pub const PROGRAM: &str = "program";
const LIBRARY: &str = "fork_server.so";

/// `compiler` is one for C or C++.
pub fn recipe(folder: &Path, compiler: &Tool) -> Result<Recipe, BuildError> {
    let path = folder.join(PROGRAM);
    // Only the dynamic loader preloads, and it splits the library's path at spaces and colons.
    let is_dynamic = fs::read(&path)?.contains_str("/ld-linux");
    let can_preload = is_dynamic && env::var_os("LD_PRELOAD").is_none();
    let library = if can_preload { server(compiler).ok() } else { None };
    let library = library.filter(|library| !library.to_string_lossy().contains([' ', ':']));
    let forking = library.map_or(Forking::Unavailable, Forking::Preloading);
    Ok(Recipe { forking, sources: vec![path.clone()], path, ..Recipe::default() })
}

fn server(compiler: &Tool) -> Result<PathBuf, BuildError> {
    let compiler = compiler.with(["-O2", "-fno-builtin", "-fPIC", "-shared", "-x", "c", "-"]);
    let key = || Ok(Some(vec![compiler.stamp()?, NATIVE_SERVER.into()]));
    let build = |folder: &Path| compiler.make(&folder.join(LIBRARY), NATIVE_SERVER.as_bytes());
    Ok(cached(key, build)?.join(LIBRARY))
}
