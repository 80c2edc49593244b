//! The failures that a harness keeps in the user's crate.

use std::panic::Location;
use std::path::{Path, PathBuf};

use super::SetupError;
use super::error::cause;
use crate::domain::Domain;
use crate::engine::{CheckRecord, GivenInput};
use crate::problem::case_dir::{self, CaseDir, CaseFile};

#[derive(Clone)]
pub struct SavedCases {
    /// `None` if nothing is read or saved.
    pub folder: Option<CaseDir>,
    file: CaseFile,
    /// Where the harness was made.
    origin: &'static Location<'static>,
}

impl SavedCases {
    pub fn new(file: CaseFile, origin: &'static Location<'static>) -> Self {
        let folder = crate_of(origin.file().as_ref()).join(case_dir::DEFAULT);
        Self { folder: Some(CaseDir(folder)), file, origin }
    }

    pub fn limits(&self) -> &Domain {
        &self.file.limits
    }

    /// Loads the cases of this declaration's file, and those of other files that fit it.
    pub fn load(&self) -> Result<Vec<GivenInput>, SetupError> {
        let Some(folder) = &self.folder else { return Ok(Vec::new()) };
        let unreadable = |error| SetupError::SavedCases(cause(error));
        let others = folder.load_others(Some(&self.file)).map_err(unreadable)?;
        let own = folder.load(&self.file).map_err(unreadable)?;
        Ok(own.into_iter().chain(others).flatten().map(GivenInput::from).collect())
    }

    /// A failure to save must not cost the user the report, so it is a note there.
    pub fn save(&self, record: &mut CheckRecord) {
        let Self { folder: Some(folder), file, origin } = self else { return };
        let origin = format!("found by the harness at {}:{}", origin.file(), origin.line());
        if let Err(error) = folder.save_failure(file, record, &origin) {
            record.findings.notes.push(format!("the case was not saved: {error}"));
        }
    }
}

/// The folder of the crate with this source file, so that a test and a fuzz target of one harness
/// share their cases. The compiler names the file from the root of its workspace, which is at or
/// above where Cargo runs a target.
fn crate_of(source: &Path) -> PathBuf {
    let running = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let running = running.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let source = running.ancestors().map(|root| root.join(source)).find(|path| path.is_file());
    let is_crate = |folder: &&Path| folder.join("Cargo.toml").is_file();
    let own =
        source.as_ref().and_then(|source| source.ancestors().find(is_crate)).unwrap_or(&running);
    // cargo-fuzz makes a crate of its own inside the one that it tests.
    own.parent().filter(|outer| own.ends_with("fuzz") && is_crate(outer)).unwrap_or(own).into()
}
