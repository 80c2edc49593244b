//! A folder of saved cases, with one text file for each problem.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use crate::domain::{Case, Domain};
use crate::generate::recorded;

/// The most bytes in a case file or a fuzz artifact.
pub const LARGEST_FILE: u64 = 1 << 26;

#[derive(Clone, Debug)]
pub struct CaseDir(pub PathBuf);

/// One problem's place in the folder.
#[derive(Clone, Debug)]
pub struct Shelf {
    pub name: String,
    /// What the file's first line calls the problem.
    pub title: String,
    /// Every saved case must lie in this.
    pub limits: Domain,
}

impl Shelf {
    /// Such a problem has no name, so it is known by its inputs.
    pub fn of_own_problem(limits: Domain) -> Self {
        let title = limits.to_string();
        Self { name: format!("own-{:08x}", crc32fast::hash(title.as_bytes())), title, limits }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{path:?}: {cause}")]
pub struct FileError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl CaseDir {
    pub fn file(&self, shelf: &Shelf) -> PathBuf {
        self.0.join(format!("{}.txt", shelf.name))
    }

    /// The cases on each line. No file means no cases.
    pub fn load(&self, shelf: &Shelf) -> Result<Vec<Vec<Case>>, FileError> {
        let path = self.file(shelf);
        let cases = read_if_there(&path).and_then(|text| parse(&text, &shelf.limits));
        cases.map_err(|cause| FileError { path, cause })
    }

    /// Appends a line of cases unless the file has it already, and tells whether it did. The new
    /// file replaces the old in one step, so a failed write leaves the old one whole.
    pub fn save(&self, shelf: &Shelf, cases: &[Case], origin: &str) -> Result<bool, FileError> {
        let (path, Shelf { title, limits, .. }) = (self.file(shelf), shelf);
        let append = || {
            fs::create_dir_all(&self.0)?;
            // The lock is on the folder, as the file is about to be replaced.
            let folder = File::open(&self.0)?;
            folder.lock()?;
            let mut text = read_if_there(&path)?;
            if parse(&text, limits)?.iter().any(|saved| saved == cases) {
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
            writeln!(
                text,
                "{}  # {}",
                limits.sequence_line(cases),
                origin.replace(char::is_control, " ")
            )?;
            if text.len() as u64 > LARGEST_FILE {
                return Err(io::Error::other(format!("the file would pass {LARGEST_FILE} bytes")));
            }
            replace(&path, &text).map(|()| true)
        };
        append().map_err(|cause| FileError { path, cause })
    }
}

/// A whole file of at most [`LARGEST_FILE`] bytes.
pub fn read_bounded(file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("the file is larger than {LARGEST_FILE} bytes")));
    }
    Ok(bytes)
}

fn read_if_there(path: &Path) -> io::Result<Vec<u8>> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        file => read_bounded(DecodeReaderBytes::new(file?)),
    }
}

fn parse(text: &[u8], limits: &Domain) -> io::Result<Vec<Vec<Case>>> {
    recorded::parse_lines(&String::from_utf8_lossy(text), limits).map_err(io::Error::other)
}

/// Follows a link, and keeps the file's permissions. Opening it first fails if it is read-only.
fn replace(path: &Path, text: &[u8]) -> io::Result<()> {
    let permissions =
        File::options().append(true).create(true).open(path)?.metadata()?.permissions();
    let path = path.canonicalize()?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(text)?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}
