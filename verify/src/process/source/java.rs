//! Java. The file may have any name, whatever its public class is called.
//!
//! It is compiled each time, as javac may read any class on its paths.

use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;
use itertools::Itertools;
use walkdir::WalkDir;

use super::cache::fresh;
use super::tool::Tool;
use super::{BuildError, SourceFile};
use crate::process::run::Recipe;

/// The first two make javac start sooner, and give its errors in the words that are looked for.
const COMPILE: [&str; 5] =
    ["-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "-encoding", "UTF-8", "-Xprefer:source"];

/// A large stack, as on a judge, and a collector under which one array may fill the heap.
const RUN: [&str; 4] = ["-Xss256m", "-XX:+UseG1GC", "-XX:-UsePerfData", "-DONLINE_JUDGE=true"];

/// How a class file names a method `main`, and its type.
const MAIN: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];

const MISNAMED: &str = "should be declared in a file named ";

pub fn build(source: &SourceFile) -> Result<Recipe, BuildError> {
    let (java, own) = (Tool::named("JAVA", "java")?, &source.options.java);
    let home = std::path::absolute(&source.path)?.with_file_name("");
    let given = own
        .iter()
        .tuple_windows()
        .filter(|(flag, _)| ["-cp", "-classpath", "--class-path"].contains(&&***flag))
        .map(|(_, paths)| paths.into());
    let paths = given.chain(env::var_os("CLASSPATH")).chain([".".into(), home.into()]);
    let paths = paths.collect_vec().join(":".as_ref());
    let javac =
        Tool::named("JAVAC", "javac")?.with(COMPILE).with(["-cp".as_ref(), &*paths]).with(own);

    let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
    let has_stem = source.text.contains_str(format!("class {stem}"));
    let mut name = if has_stem { stem.to_string() } else { "Main".into() };
    let mut built = compile(source, &javac, &name);
    if let Err(BuildError::Refused(said)) = &built
        && let Some((_, rest)) = said.split_once(MISNAMED)
        && let Some((public, _)) = rest.split_once(".java")
    {
        name = public.into();
        built = compile(source, &javac, &name);
    }
    let folder = built?;
    let class = main_class(&folder, &[&name, "Main"])?;
    let heap = format!("-Xmx{}k", source.options.memory >> 10);
    let paths = [folder.as_os_str(), &paths].join(":".as_ref());
    let command = java.with(RUN).with([&heap, "-cp"]).with([paths]).with([class]);
    Ok(Recipe { limits_own_heap: true, sources: classes(&folder).collect(), ..command.0 })
}

/// Compiles a copy under this name, and gives the folder of the classes.
fn compile(source: &SourceFile, javac: &Tool, name: &str) -> Result<PathBuf, BuildError> {
    fresh(|folder| {
        let copy = folder.join(name).with_extension("java");
        let text = source.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&source.text);
        fs::write(&copy, &*text.to_str_lossy())?;
        match javac.with([Path::new("-d"), folder, &copy]).run(b"") {
            Err(BuildError::Refused(said)) => {
                let shown = source.path.to_string_lossy().escape_debug().to_string();
                Err(BuildError::Refused(said.replace(&*copy.to_string_lossy(), &shown)))
            }
            ending => ending.map(drop),
        }
    })
}

fn classes(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    files.map(|file| file.into_path()).filter(|path| path.extension() == Some("class".as_ref()))
}

/// The first of `preferred` that has a `main`, or else the only class that has one.
fn main_class(folder: &Path, preferred: &[&str]) -> Result<String, BuildError> {
    let has_main = |path: &PathBuf| {
        fs::read(path).is_ok_and(|class| MAIN.iter().all(|part| class.contains_str(part)))
    };
    let name = |path: PathBuf| {
        let path = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
        path.iter().map(|part| part.to_string_lossy()).join(".")
    };
    let rank = |class: &String| {
        let own = preferred.iter().position(|&name| class.rsplit('.').next() == Some(name));
        (own.unwrap_or(usize::MAX), class.contains('$'))
    };
    match &classes(folder).filter(has_main).map(name).min_set_by_key(rank)[..] {
        [] => Err(BuildError::NoMain),
        [only] => Ok(only.clone()),
        several => Err(BuildError::SeveralMains(several.join(" and "))),
    }
}
