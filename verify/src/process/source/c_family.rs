//! C and C++, plainly and under the sanitizers.
//!
//! Only the object file is cached. Its key is the preprocessed text, which is made anew each time,
//! so it follows every header wherever that is found. The link is never cached.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bstr::ByteSlice;

use super::cache::{CacheKey, cached, fresh};
use super::native::{self, PROGRAM};
use super::tool::Tool;
use super::{BuildError, BuildOptions, Language, SourceFile, first_accepted};
use crate::process::run::{Fill, Recipe};

/// A source that the first standard refuses is tried with the others.
const C_STANDARDS: &[&str] = &["-std=gnu17", "-std=gnu2x"];
const CXX_STANDARDS: &[&str] = &["-std=gnu++20", "-std=gnu++2b", "-std=gnu++17"];

/// Three checks are off, as what they find does no harm with any judge's compiler: a shift into the
/// sign bit, an array of length 0, and a null pointer with a length of 0.
const SANITIZED: [&str; 7] = [
    "-Og",
    "-g1",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize=shift-base,vla-bound,nonnull-attribute",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];

/// libc++ traps where a check fails, and the handlers turn that into a report with a line.
const ASAN_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:\
    handle_abort=1:handle_sigill=1:handle_sigtrap=1:print_legend=0:allocator_may_return_null=1:\
    verify_asan_link_order=0:max_malloc_fill_size=67108864";

/// Turns on libstdc++'s checked iterators, without the checks that make each binary search and
/// each change to a heap take linear time.
const DEBUG_MODE: &str = "#define _GLIBCXX_DEBUG 1
#if __has_include(<debug/debug.h>)
#pragma GCC system_header
#include <bits/c++config.h>
#include <debug/debug.h>
";
const LINEAR_CHECKS: [&str; 6] = [
    "heap",
    "heap_pred",
    "partitioned_lower",
    "partitioned_upper",
    "partitioned_lower_pred",
    "partitioned_upper_pred",
];

const WHOLE_LIBRARY: &str = "#include <bits/stdc++.h>\n";

/// With any of these in its text, a build reads a file that the preprocessor does not show.
const HIDDEN_READS: [&str; 3] = ["#pragma GCC pch_preprocess", ".incbin", ".include"];

const OBJECT: &str = "program.o";
const PRELUDE: &str = "prelude.h";

#[derive(Clone, Copy, PartialEq)]
enum BuildChecks {
    None,
    /// The sanitizers alone, for a compiler or a program that cannot have more.
    Sanitizers,
    /// Also filled locals.
    Filled(Fill),
    /// Also the debug mode of libstdc++.
    All(Fill),
}

/// `is_subject` says that the sanitized build is sure to be needed.
pub fn build(source: SourceFile, is_subject: bool) -> Result<Recipe, BuildError> {
    let (_, standards, _) = compiler(source.language, &source.options)?;
    let link_with = |standard, checks| link(&source, standard, checks);
    let (plain, early) = std::thread::scope(|scope| {
        let poisoned = || link_with(standards[0], BuildChecks::All(Fill::Poison)).ok();
        let early = (is_subject && !source.options.no_sanitize).then(|| scope.spawn(poisoned));
        let plain = first_accepted(standards, |standard| link_with(standard, BuildChecks::None));
        (plain, early.and_then(|thread| thread.join().ok()?))
    });
    let (standard, plain) = plain?;
    if source.options.no_sanitize {
        return Ok(plain);
    }
    let early = Mutex::new(early.filter(|_| standard == standards[0]));
    let sanitized = move |fill| {
        let early = early.lock().ok().and_then(|mut early| early.take_if(|_| fill == Fill::Poison));
        if let Some(recipe) = early {
            return Ok(recipe);
        }
        let checks = [BuildChecks::All(fill), BuildChecks::Filled(fill), BuildChecks::Sanitizers];
        let built = first_accepted(&checks, |checks| link(&source, standard, checks));
        built.map(|(_, recipe)| recipe).map_err(|error| error.to_string())
    };
    Ok(Recipe { sanitized: Some(Arc::new(sanitized)), ..plain })
}

/// A language's compiler, its standards, and the user's flags for it.
fn compiler(
    language: Language,
    options: &BuildOptions,
) -> Result<(Tool, &'static [&'static str], &[String]), BuildError> {
    Ok(match language {
        Language::C => (Tool::named("CC", "cc")?, C_STANDARDS, &options.c),
        _ => (Tool::named("CXX", "c++")?, CXX_STANDARDS, &options.cxx),
    })
}

fn link(source: &SourceFile, standard: &str, checks: BuildChecks) -> Result<Recipe, BuildError> {
    let (bare, _, own) = compiler(source.language, &source.options)?;
    let fill = match checks {
        BuildChecks::Filled(fill) | BuildChecks::All(fill) => Some(fill),
        BuildChecks::None | BuildChecks::Sanitizers => None,
    };
    let (locals, heap) = if fill == Some(Fill::Zero) { ("zero", 0) } else { ("pattern", 0xbe) };
    let compiler = bare
        .with([standard, "-DONLINE_JUDGE", "-pthread"])
        .with(if checks == BuildChecks::None { &["-O2"][..] } else { &SANITIZED })
        .with(fill.map(|_| format!("-ftrivial-auto-var-init={locals}")));
    let is_usual = standard == CXX_STANDARDS[0] && fill != Some(Fill::Zero);
    let object = compile(source, &compiler.with(own), checks, is_usual)?;
    let linker = compiler.with([object]).with(&source.others).with(own).with(["-lm"]);
    let folder = fresh(|folder| linker.make(&folder.join(PROGRAM), b""))?;
    let mut recipe = native::recipe(&folder, &bare)?;
    if checks != BuildChecks::None {
        recipe.environment = vec![
            ("ASAN_OPTIONS", format!("{ASAN_OPTIONS}:malloc_fill_byte={heap}").into()),
            ("UBSAN_OPTIONS", "print_stacktrace=1".into()),
        ];
    }
    Ok(recipe)
}

/// `is_usual` says that these flags come up often enough to pay for a precompiled header.
fn compile(
    source: &SourceFile,
    compiler: &Tool,
    checks: BuildChecks,
    is_usual: bool,
) -> Result<PathBuf, BuildError> {
    // A stack trace must name the source wherever the check is run.
    let is_plain = checks == BuildChecks::None;
    let path = if is_plain { source.path.clone() } else { std::path::absolute(&source.path)? };
    // The debug mode of GCC's policy-based containers checks the whole tree at every step.
    // Further sources are compiled by the link, and containers must have one layout in all.
    let may_debug = source.language == Language::Cxx
        && source.others.is_empty()
        && !source.text.contains_str("pb_ds");
    let mut prelude = String::new();
    if may_debug && matches!(checks, BuildChecks::All(_)) {
        let off = |name| {
            format!("#undef __glibcxx_requires_{name}\n#define __glibcxx_requires_{name}(...)\n")
        };
        prelude = DEBUG_MODE.to_owned() + &LINEAR_CHECKS.map(off).concat() + "#endif\n";
    }
    let key = || {
        let key = key(&compiler.with([&path]), b"")?;
        Ok(key.map(|key| [key, vec![prelude.clone().into()]].concat()))
    };
    let folder = cached(key, |folder| {
        let is_precompiled = is_usual && opens_with_whole_library(&source.text);
        let text = prelude.clone() + if is_precompiled { WHOLE_LIBRARY } else { "" };
        let header = (!text.is_empty()).then(|| header(compiler, &text, is_precompiled));
        let include = header.transpose()?.map(|header| ["-include".into(), header]);
        let compiler = compiler.with(include.into_iter().flatten()).with([Path::new("-c"), &path]);
        compiler.make(&folder.join(OBJECT), b"")
    });
    Ok(folder?.join(OBJECT))
}

/// The compiler's account of its version and commands, the preprocessed text, and any file that a
/// flag names.
fn key(compiler: &Tool, input: &[u8]) -> Result<CacheKey, BuildError> {
    // GCC hands a file of flags on under a new temporary name each time.
    if compiler.0.arguments.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"@")) {
        return Ok(None);
    }
    let preprocessor = compiler.with(["-E", "-fpch-preprocess", "-fno-working-directory"]);
    let run = preprocessor.with(["-v"]).run(input).or_else(|_| preprocessor.run(input))?;
    if HIDDEN_READS.iter().any(|mark| run.output.contains_str(mark)) {
        return Ok(None);
    }
    let flags = compiler.0.arguments.iter().map(|flag| flag.to_string_lossy());
    let named = flags.filter_map(|flag| {
        let path = Path::new(flag.rsplit('=').next()?);
        fs::read(Some(path).filter(|path| path.is_file())?).ok()
    });
    Ok(Some(named.chain([compiler.stamp()?, run.errors, run.output]).collect()))
}

/// A file with this text. GCC takes the precompiled form beside it where that is valid.
fn header(compiler: &Tool, text: &str, is_precompiled: bool) -> Result<PathBuf, BuildError> {
    let compiler = compiler.with(["-x", "c++-header"]);
    let own = if is_precompiled { key(&compiler.with(["-"]), text.as_bytes())? } else { None };
    // Clang's precompiled headers break when their folder is renamed.
    let own = own.filter(|key| key.iter().any(|part| part.contains_str("\ngcc version ")));
    let key = || Ok(Some(own.iter().flatten().cloned().chain([text.into()]).collect()));
    let folder = cached(key, |folder| {
        let file = folder.join(PRELUDE);
        fs::write(&file, text)?;
        if own.is_some() {
            compiler.with([&file]).make(&file.with_extension("h.gch"), b"")?;
        }
        Ok(())
    });
    Ok(folder?.join(PRELUDE))
}

/// Whether only comments come before `#include <bits/stdc++.h>`, so that nothing can change it.
fn opens_with_whole_library(text: &[u8]) -> bool {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii_start();
    let after = |end| text[2..].split_once_str(end).map(|(_, rest)| rest);
    match text {
        [b'/', b'*', ..] => after("*/").is_some_and(opens_with_whole_library),
        [b'/', b'/', ..] => after("\n").is_some_and(opens_with_whole_library),
        _ => text.lines().next().is_some_and(|line| {
            line.replace(" ", "").starts_with(WHOLE_LIBRARY.trim().replace(' ', "").as_bytes())
        }),
    }
}
