//! What an export does with the files that are already in its folder.
//!
//! A file is deleted only if a checksum shows that it is an export's. Whatever else is in the way
//! is moved to a backup folder. All paths are relative to the export's folder.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::manifest::{MANIFEST, Manifest};
use super::test_set::is_test_name;
use super::{DATA, PROBLEM_YAML, SAMPLE, SECRET};

#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {path:?}: {source}")]
pub struct ExportError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

fn cannot(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> ExportError {
    move |source| ExportError { action, path: path.into(), source }
}

#[derive(Default)]
pub struct FilePlan {
    /// The new files, with their texts.
    pub write: Vec<(PathBuf, String)>,
    /// An export's files, unchanged since.
    pub delete: Vec<PathBuf>,
    /// Files in the way that may hold the user's work.
    pub back_up: Vec<PathBuf>,
    /// The user's files, which stay beside the new ones.
    pub keep: Vec<PathBuf>,
}

impl FilePlan {
    pub fn new(dir: &Path, files: Vec<(PathBuf, String)>) -> Result<Self, ExportError> {
        let (old, new) = (Manifest::read(dir), Manifest::of(&files));
        let manifests = || old.iter().chain([&new]);
        let is_unchanged = |path: &Path| manifests().any(|manifest| manifest.matches(dir, path));
        let exists = |name: &str| dir.join(name).symlink_metadata().is_ok();

        let listed: BTreeSet<_> = manifests().flat_map(Manifest::paths).flat_map(test_of).collect();
        // Without a manifest, a name is the only sign that an export may have written a test.
        let is_exported =
            |test: &PathBuf| listed.contains(test) || (old.is_none() && has_exported_name(test));
        let (exported, keep): (Vec<_>, Vec<_>) = data_entries(dir)?
            .into_iter()
            .partition(|path| test_of(path).is_some_and(|test| is_exported(&test)));
        // An input is of little use without its answers, so the two are backed up together.
        let changed: BTreeSet<_> =
            exported.iter().filter(|path| !is_unchanged(path)).map(|path| test_of(path)).collect();
        let (back_up, delete) =
            exported.into_iter().partition(|path| changed.contains(&test_of(path)));
        let mut plan = Self { write: files, delete, back_up, keep };

        if is_unchanged(PROBLEM_YAML.as_ref()) {
            plan.delete.push(PROBLEM_YAML.into());
        } else if exists(PROBLEM_YAML) {
            plan.write.retain(|(path, _)| path != PROBLEM_YAML);
            plan.keep.push(PROBLEM_YAML.into());
        }
        if old.is_some() {
            plan.delete.push(MANIFEST.into());
        } else if exists(MANIFEST) {
            plan.back_up.push(MANIFEST.into());
        }
        Ok(plan)
    }

    /// Returns the backup folder, if one was needed. The old manifest is deleted last and the new
    /// one written last, so the next export can clear up after one that stopped half-way.
    pub fn apply(&self, dir: &Path) -> Result<Option<PathBuf>, ExportError> {
        let backup = (!self.back_up.is_empty()).then(|| self.move_to_backup(dir)).transpose()?;
        for path in self.delete.iter().map(|path| dir.join(path)) {
            fs::remove_file(&path).map_err(cannot("delete", &path))?;
        }
        let manifest = (MANIFEST.into(), Manifest::of(&self.write).to_json());
        for (path, text) in self.write.iter().chain([&manifest]) {
            let path = dir.join(path);
            let file = create_parent(&path).and_then(|()| File::create_new(&path));
            let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
            written.map_err(cannot("write", &path))?;
        }
        Ok(backup)
    }

    fn move_to_backup(&self, dir: &Path) -> Result<PathBuf, ExportError> {
        let mut names = (1u64..).map(|number| dir.join(format!("backup-{number}")));
        let backup = names.find(|path| path.symlink_metadata().is_err()).expect("a name is free");
        fs::create_dir(&backup).map_err(cannot("create", &backup))?;
        for path in &self.back_up {
            let (from, to) = (dir.join(path), backup.join(path));
            let moved = create_parent(&to).and_then(|()| fs::rename(&from, &to));
            moved.map_err(cannot("back up", &from))?;
        }
        Ok(backup)
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// What lies in the two folders of tests, or beside them.
fn data_entries(dir: &Path) -> Result<BTreeSet<PathBuf>, ExportError> {
    let mut paths = BTreeSet::new();
    for folder in [DATA, SAMPLE, SECRET].map(Path::new) {
        let full = dir.join(folder);
        let entries = match fs::read_dir(&full) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            entries => entries.map_err(cannot("read", &full))?,
        };
        for entry in entries {
            paths.insert(folder.join(entry.map_err(cannot("read", &full))?.file_name()));
        }
    }
    paths.retain(|path| path != SAMPLE && path != SECRET);
    Ok(paths)
}

/// The path without its extension, if it is that of an input or of answers.
fn test_of(path: &Path) -> Option<PathBuf> {
    matches!(path.extension()?.to_str()?, "in" | "ans" | "out").then(|| path.with_extension(""))
}

fn has_exported_name(test: &Path) -> bool {
    test.file_name().and_then(|name| name.to_str()).is_some_and(is_test_name)
}
