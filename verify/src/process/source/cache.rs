//! Builds, kept outside the user's folder under a hash of all that they were made from.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::BuildError;

/// A build that has not been used for so long is deleted.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

const CHECKSUM: &str = "checksum";

/// All that decides a build, or `None` if that cannot be known.
pub type CacheKey = Option<Vec<Vec<u8>>>;

fn root() -> io::Result<PathBuf> {
    let root = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|root| root.is_absolute());
    let root = root.or_else(|| Some(env::home_dir()?.join(".cache")));
    let root = root.ok_or(io::Error::other("there is no folder for builds; set XDG_CACHE_HOME"))?;
    let folder = root.join("counterplay/builds");
    let named = |error: io::Error| {
        io::Error::other(format!("{folder:?}: {error}; XDG_CACHE_HOME can name another folder"))
    };
    fs::create_dir_all(&folder).map_err(named).map(|()| folder)
}

fn hash(parts: &[Vec<u8>]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part.len().to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The name and the contents of each file under a folder, but for the checksum.
fn contents(folder: &Path) -> io::Result<Vec<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files =
        entries.filter_ok(|file| file.file_type().is_file() && file.file_name() != CHECKSUM);
    let read = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(&path).as_os_str().as_encoded_bytes();
        io::Result::Ok([name.to_vec(), fs::read(&path)?])
    };
    files.map(|file| read(file?.into_path())).flatten_ok().collect()
}

fn checksum(folder: &Path) -> io::Result<Vec<u8>> {
    Ok(contents(folder)?.iter().flat_map(|part| crc32fast::hash(part).to_le_bytes()).collect())
}

/// Whether the folder holds an undamaged build. If so, it is marked as used.
fn is_whole(folder: &Path) -> bool {
    let both = checksum(folder).ok().zip(fs::read(folder.join(CHECKSUM)).ok());
    let _ = File::open(folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    both.is_some_and(|(now, then)| now == then)
}

/// The folder of the build with this key. If there is none, `build` fills an empty one.
pub fn cached(
    key: impl Fn() -> Result<CacheKey, BuildError>,
    build: impl FnOnce(&Path) -> Result<(), BuildError>,
) -> Result<PathBuf, BuildError> {
    let before = key()?;
    let root = root()?;
    let known = before.as_ref().map(|key| root.join(hash(key)));
    if let Some(folder) = known.filter(|folder| is_whole(folder)) {
        return Ok(folder);
    }
    let draft = tempfile::tempdir_in(&root)?;
    build(draft.path())?;
    fs::write(draft.path().join(CHECKSUM), checksum(draft.path())?)?;
    // A key that moves, as with `__TIME__` or an edit during the build, does not stand for this build.
    let parts = if before.is_some() && key()? == before { before } else { None };
    let folder = root.join(hash(&parts.map_or_else(|| contents(draft.path()), Ok)?));
    // Another run may make the same build at the same time, so the root is locked for the move.
    let lock = File::open(&root)?;
    let _ = lock.lock();
    if !is_whole(&folder) {
        let _ = fs::remove_dir_all(&folder);
        fs::rename(draft.path(), &folder)?;
        delete_old(&root);
    }
    Ok(folder)
}

/// The folder of a build that is made anew each time. Equal results share one folder.
pub fn fresh(build: impl FnOnce(&Path) -> Result<(), BuildError>) -> Result<PathBuf, BuildError> {
    cached(|| Ok(None), build)
}

/// What cannot be deleted does no harm.
fn delete_old(root: &Path) {
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| age(entry) > Some(KEPT_FOR)) {
        let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
    }
}
