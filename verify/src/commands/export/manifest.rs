//! The record of what an export wrote, by which the next one tells its files from the user's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// It has no leading dot, as Kattis's tools refuse hidden files.
pub const MANIFEST: &str = "counterplay-export.json";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    files: BTreeMap<PathBuf, Checksum>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Checksum {
    bytes: u64,
    crc32: u32,
}

impl Checksum {
    fn of(content: &[u8]) -> Self {
        Self { bytes: content.len() as u64, crc32: crc32fast::hash(content) }
    }
}

impl Manifest {
    pub fn of(files: &[(PathBuf, String)]) -> Self {
        let files = files.iter().map(|(path, text)| (path.clone(), Checksum::of(text.as_bytes())));
        Self { files: files.collect() }
    }

    /// `None` if the folder has no manifest, or a damaged one.
    pub fn read(dir: &Path) -> Option<Self> {
        let path = Some(dir.join(MANIFEST)).filter(|path| path.is_file())?;
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("an export's paths are ASCII") + "\n"
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Whether `path` under `dir` is a plain file with the recorded content.
    pub fn matches(&self, dir: &Path, path: &Path) -> bool {
        let file = dir.join(path);
        self.files.get(path).is_some_and(|recorded| {
            file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() == recorded.bytes)
                && fs::read(&file).is_ok_and(|content| Checksum::of(&content) == *recorded)
        })
    }
}
