//! A folder of saved cases: one text file for each problem, and whole inputs under `inputs/`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::text_file::{LARGEST_FILE, read_bounded, read_text};
use crate::domain::{Case, Domain};
use crate::engine::CheckRecord;
use crate::engine::generate::recorded;

pub const DEFAULT: &str = "counterplay-cases";

/// How the names of the user's own problems begin.
const OWN: &str = "own-";
const INPUTS: &str = "inputs";

#[derive(Clone, Debug)]
pub struct CaseDir(pub PathBuf);

/// One problem's place in the folder.
#[derive(Clone, Debug)]
pub struct CaseFile {
    pub name: String,
    /// What the file's first line calls the problem.
    pub title: String,
    pub limits: Domain,
    /// Whether the limits may have been others when a case was saved. If not, a line outside them is an error.
    pub may_change: bool,
}

impl CaseFile {
    /// Such a problem has no name, so its file is named by its declaration.
    pub fn of_own_problem(limits: Domain) -> Self {
        let title = limits.to_string();
        Self { name: own_name(&title), title, limits, may_change: false }
    }

    /// It goes by the file's whole name, which no built-in problem has.
    pub fn of_problem_file(name: &str, limits: Domain) -> Self {
        Self { name: name.into(), title: name.escape_debug().to_string(), limits, may_change: true }
    }
}

/// A name for a problem of the user's own that is known by this text.
pub fn own_name(text: &str) -> String {
    format!("{OWN}{:08x}", crc32fast::hash(text.as_bytes()))
}

#[derive(Debug, thiserror::Error)]
#[error("{path:?}: {cause}")]
pub struct FileError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl CaseDir {
    pub fn file(&self, case_file: &CaseFile) -> PathBuf {
        self.0.join(format!("{}.txt", case_file.name))
    }

    /// The cases on each line, or `None` where they no longer fit. No file means no cases.
    pub fn load(&self, case_file: &CaseFile) -> Result<Vec<Option<Vec<Case>>>, FileError> {
        let path = self.file(case_file);
        let cases = read_if_there(&path).and_then(|text| parse(&text, case_file));
        cases.map_err(|cause| FileError { path, cause })
    }

    /// The cases on each line of every own problem's file but this one's, or `None` where they are
    /// no cases of it. An edited declaration starts a new file, and nothing tells it from another
    /// problem, so any line may be a case of this one.
    pub fn load_others(&self, own: Option<&CaseFile>) -> Result<Vec<Option<Vec<Case>>>, FileError> {
        let mut lines = Vec::new();
        for path in listed(&self.0, OWN, "txt")? {
            if own.is_none_or(|own| path != self.file(own)) {
                let text = read_if_there(&path).map_err(|cause| FileError { path, cause })?;
                let text = String::from_utf8_lossy(&text);
                lines.extend(
                    recorded::lines(&text, own.map(|own| &own.limits)).map(|(_, cases)| cases.ok()),
                );
            }
        }
        Ok(lines)
    }

    /// Saves the record's counterexample, if it has one, and notes that in the record.
    pub fn save_failure(
        &self,
        file: &CaseFile,
        record: &mut CheckRecord,
        origin: &str,
    ) -> Result<(), FileError> {
        let Some(found) = &record.findings.counterexample else { return Ok(()) };
        let (path, origin) = (
            self.file(file),
            format!("{} gave {}, not {}; {origin}", record.subject, found.got, found.expected),
        );
        let cases = file.limits.read_sequence(&found.case);
        let cases = cases
            .map_err(|cause| FileError { path: path.clone(), cause: io::Error::other(cause) })?;
        let is_new = self.save(file, &cases, &origin)?;
        record.findings.notes.push(saved_note(&path, is_new));
        Ok(())
    }

    /// The whole inputs of the problem with these names, each with `true`. If it is the user's own, then also those
    /// of the user's other problems.
    pub fn inputs(&self, names: &[String]) -> Result<Vec<(Vec<u8>, bool)>, FileError> {
        let (root, name, mut inputs) = (self.0.join(INPUTS), &names[0], Vec::new());
        for folder in listed(&root, if name.starts_with(OWN) { OWN } else { name }, "")? {
            for path in listed(&folder, "", "in")? {
                let bytes = File::open(&path).and_then(read_bounded);
                inputs.push((
                    bytes.map_err(|cause| FileError { path, cause })?,
                    names.iter().any(|name| folder.ends_with(name)),
                ));
            }
        }
        Ok(inputs)
    }

    /// Tells where it is, and whether it is new.
    pub fn save_input(&self, name: &str, input: &[u8]) -> Result<(PathBuf, bool), FileError> {
        let folder = self.0.join(INPUTS).join(name);
        let path = folder.join(format!("{:08x}-{}.in", crc32fast::hash(input), input.len()));
        let write = || {
            if fs::read(&path).is_ok_and(|saved| saved == input) {
                return Ok(false);
            }
            fs::create_dir_all(&folder)?;
            replace(&path, input).map(|()| true)
        };
        let is_new = write().map_err(|cause| FileError { path: path.clone(), cause })?;
        Ok((path, is_new))
    }

    /// Appends a line of cases unless the file has it already, and tells whether it did. The new
    /// file replaces the old in one step, so a failed write leaves the old one whole.
    pub fn save(
        &self,
        case_file: &CaseFile,
        cases: &[Case],
        origin: &str,
    ) -> Result<bool, FileError> {
        let (path, CaseFile { title, limits, .. }) = (self.file(case_file), case_file);
        let append = || {
            fs::create_dir_all(&self.0)?;
            let _lock = lock(&path)?;
            let mut text = read_if_there(&path)?;
            if parse(&text, case_file)?.iter().flatten().any(|saved| saved == cases) {
                return Ok(false);
            }
            if text.is_empty() {
                writeln!(
                    text,
                    "# Cases of {title}, one on each line. Anything after # is a comment."
                )?;
            } else if !text.ends_with(b"\n") {
                writeln!(text)?;
            }
            let origin = origin.replace(char::is_control, " ");
            writeln!(text, "{}  # {origin}", limits.sequence_line(cases))?;
            if text.len() as u64 > LARGEST_FILE {
                return Err(io::Error::other(format!("the file would pass {LARGEST_FILE} bytes")));
            }
            replace(&path, &text).map(|()| true)
        };
        append().map_err(|cause| FileError { path, cause })
    }
}

/// The entries of a folder, in order, whose names begin and end so. No folder means none.
fn listed(folder: &Path, prefix: &str, extension: &str) -> Result<Vec<PathBuf>, FileError> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
    };
    let mut paths: Vec<_> = entries.map_err(|cause| FileError { path: folder.into(), cause })?;
    paths.retain(|path| {
        path.file_name().unwrap_or_default().to_string_lossy().starts_with(prefix)
            && path.extension().unwrap_or_default() == extension
    });
    paths.sort();
    Ok(paths)
}

fn read_if_there(path: &Path) -> io::Result<Vec<u8>> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        file => read_text(file?),
    }
}

fn parse(text: &[u8], file: &CaseFile) -> io::Result<Vec<Option<Vec<Case>>>> {
    let text = String::from_utf8_lossy(text);
    if file.may_change {
        return Ok(recorded::lines(&text, Some(&file.limits))
            .map(|(_, cases)| cases.ok())
            .collect());
    }
    let lines = recorded::parse_lines(&text, &file.limits).map_err(io::Error::other)?;
    Ok(lines.into_iter().map(Some).collect())
}

pub fn saved_note(path: &Path, is_new: bool) -> String {
    format!("{} {path:?}", if is_new { "saved to" } else { "already in" })
}

/// Keeps other writers out. The file itself is about to be replaced, so the lock is on its folder
/// or, where a folder cannot be opened, on a file beside it.
fn lock(path: &Path) -> io::Result<File> {
    let lock = if cfg!(unix) {
        File::open(path.parent().unwrap_or(path))
    } else {
        File::create(path.with_file_name(".lock"))
    }?;
    lock.lock().map(|()| lock)
}

/// Follows a link, and keeps the file's permissions. Opening it first fails if it is read-only.
fn replace(path: &Path, text: &[u8]) -> io::Result<()> {
    let is_there = path.exists();
    let old = is_there.then(|| File::options().append(true).open(path)?.metadata()).transpose()?;
    let path = if is_there { path.canonicalize()? } else { path.into() };
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let write = || {
        let mut new = File::create(&draft)?;
        new.write_all(text)?;
        old.map_or(Ok(()), |old| new.set_permissions(old.permissions()))?;
        new.sync_all()?;
        fs::rename(&draft, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft)))
}
