//! Which build of a program a command runs, as far as its files show.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;
use itertools::Itertools;
use walkdir::WalkDir;

use super::{Program, shell};
use crate::lang::written_numbers;
use crate::process::source::is_source;

/// Only so much of a file is searched for the names of others.
const LONGEST_SEARCHED: usize = 1 << 20;

/// The extensions of files that a program may load as code.
const CODE: [&str; 14] =
    ["py", "sh", "js", "mjs", "cjs", "rb", "pl", "pm", "lua", "php", "awk", "so", "jar", "class"];

/// The variables that list folders of such files.
const SEARCH_PATHS: [&str; 6] =
    ["PYTHONPATH", "CLASSPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "LD_LIBRARY_PATH"];

/// How each language opens a file, in its source or among a build's symbols.
const OPENS_FILE: [&str; 10] = [
    "freopen",
    "fopen",
    "fstream",
    "open(\"",
    "open('",
    "FileReader",
    "FileWriter",
    "FileInputStream",
    "File::open",
    "new File(",
];

impl Program {
    /// Feeds `hasher` the files that the command names, and all the code that those name in turn.
    /// An interpreter on the PATH is left out, as it may differ between the machines that share a sweep.
    pub fn hash_files(&self, hasher: &mut crc32fast::Hasher) {
        let mut waiting = self.own_files();
        let listed = SEARCH_PATHS.iter().filter_map(env::var_os).chain(self.words.iter().cloned());
        let listed = listed.flat_map(|paths| env::split_paths(&paths).collect_vec());
        let (mut folders, files): (Vec<_>, Vec<_>) = listed.partition(|path| path.is_dir());
        folders.extend(waiting.iter().map(|file| file.with_file_name("")).chain([".".into()]));
        waiting.extend(files.into_iter().filter(|file| is_code(file)));
        let line = self.words[1..].iter().map(|word| word.to_string_lossy()).join(" ");
        waiting.extend(named_in(&line, "./command.class".as_ref(), &folders));
        if waiting.is_empty() {
            waiting.push(self.recipe.path.clone());
        }

        let (mut seen, mut hashes) = (BTreeSet::new(), BTreeSet::new());
        while let Some(path) = waiting.pop() {
            if seen.insert(path.canonicalize().unwrap_or_default()) {
                let bytes = fs::read(&path).unwrap_or_default();
                let text = bytes[..bytes.len().min(LONGEST_SEARCHED)].to_str_lossy();
                waiting.extend(named_in(&text, &path, &folders));
                hashes.insert((crc32fast::hash(&bytes), bytes.len()));
            }
        }
        hasher.update(format!("{hashes:?}").as_bytes());
    }

    /// The command from its first file on, which is the same however that file's path is spelt and
    /// whichever interpreter runs it.
    pub fn identity(&self) -> String {
        let is_own = |word: &Path| word.is_file() && !is_system(&word.to_string_lossy());
        let first = self.words.iter().position(|word| is_own(word.as_ref()));
        let here = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
        let relative = |word: &OsString| match fs::canonicalize(word) {
            Ok(path) => path.strip_prefix(&here).unwrap_or(&path).into(),
            Err(_) => word.clone(),
        };
        shell::join(self.words[first.unwrap_or(0)..].iter().map(relative))
    }

    /// Whether the program seems to open files by name, as for a judge that has no standard input.
    pub fn opens_files(&self) -> bool {
        // A source in C may open them only where `ONLINE_JUDGE` is not defined, so its build decides.
        let is_c = |path: &PathBuf| {
            path.extension().is_some_and(|end| end.as_encoded_bytes().starts_with(b"c"))
        };
        let mut texts = self.own_files().into_iter().filter(|path| !is_c(path)).flat_map(fs::read);
        texts.any(|text| OPENS_FILE.iter().any(|call| text.contains_str(call)))
    }

    pub fn written_numbers(&self) -> Vec<i128> {
        let sources =
            self.own_files().into_iter().filter(|path| is_source(path)).flat_map(fs::read);
        written_numbers(
            &sources.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).join("\n"),
        )
    }

    fn own_files(&self) -> Vec<PathBuf> {
        let named = self.words.iter().map(PathBuf::from).filter(|path| path.is_file());
        named.chain(self.recipe.sources.iter().cloned()).collect()
    }
}

/// The system's files may differ between machines, and are not the user's program.
fn is_system(path: &str) -> bool {
    let folders = ["/bin/", "/dev/", "/etc/", "/lib", "/proc/", "/sbin/", "/usr/"];
    folders.iter().any(|folder| path.starts_with(folder))
}

fn is_code(path: &Path) -> bool {
    let has_extension = path.extension().is_some_and(|end| CODE.map(OsStr::new).contains(&end));
    let file = path.metadata().ok().filter(fs::Metadata::is_file);
    file.is_some_and(|file| has_extension || file.permissions().mode() & 0o111 != 0)
}

/// The code that the words of a file could name: by its path, as a module in the file's own
/// language, or as a package of such modules.
fn named_in(text: &str, file: &Path, folders: &[PathBuf]) -> Vec<PathBuf> {
    let language = file.extension().unwrap_or_default();
    let is_native = text.starts_with("\x7fELF");
    let words = text.split(|c: char| !(c.is_alphanumeric() || "_-./+$".contains(c)));
    let words = words.filter(|word| word.contains(char::is_alphanumeric) && !is_system(word));
    let words = words.filter(|word| !is_native || word.contains(".so"));
    let (home, mut named) = (file.with_file_name(""), Vec::new());
    for (word, folder) in words.unique().cartesian_product(folders.iter().chain([&home])) {
        // A path after a variable or a command, as in `$(dirname $0)/sol`, starts with a slash.
        let tail =
            word.split_once('/').filter(|(head, _)| head.is_empty() || head.starts_with('$'));
        let path = folder.join(tail.map_or(word, |(_, tail)| tail));
        named.extend([word.into(), path.with_added_extension(language), path]);
        let mut module = folder.clone();
        for part in word.split(['.', '/']).filter(|part| !part.is_empty() && !language.is_empty()) {
            module.push(part);
            let within = WalkDir::new(&module).max_depth(1).into_iter().flatten();
            let within = within.map(|entry| entry.into_path());
            named.extend(within.filter(|path| path.extension() == Some(language)));
            named.push(module.with_extension(language));
        }
    }
    named.retain(|path| is_code(path));
    named
}
