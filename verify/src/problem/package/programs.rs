//! The programs of a package, each of which is a file or a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Package, TestGroup, entries};
use crate::problem::{CommandError, Fallible};
use crate::process::run::Program;
use crate::process::source::{self, BuildOptions, NoProgram};
use crate::process::{ACCEPTED, ValidatorCall};

/// The interpreters of `.ctd` files: DOMjudge's, and the one that comes with problemtools.
const CHECKTESTDATA: [&str; 2] = ["checktestdata", "pyctd"];

impl Package {
    /// The programs in any of these folders. A header is none, and nor is one that was set aside, as `check.ctd.old`.
    fn programs_in(&self, folders: &[&str]) -> Fallible<Vec<PathBuf>> {
        let is_header =
            |path: &PathBuf| path.extension().is_some_and(|end| end == "h" || end == "hpp");
        let all = folders.iter().map(|name| entries(&self.root.join(name))).flatten_ok();
        let is_set_aside = |path: &PathBuf| {
            is_ctd(&path.with_extension("")) && !source::is_source(path) && !is_ctd(path)
        };
        all.filter_ok(|path| !is_header(path) && !is_set_aside(path)).collect()
    }

    pub fn input_validators(&self) -> Fallible<Vec<PathBuf>> {
        self.programs_in(&["input_validators", "input_format_validators"])
    }

    /// There are none where the default one is used.
    pub fn output_validators(&self) -> Fallible<Vec<PathBuf>> {
        let own = self.root.join("output_validator");
        if !self.has_output_validator() {
            return Ok(Vec::new());
        } else if entries(&own)?.iter().any(|path| path.is_file()) {
            return Ok(vec![own]);
        }
        let all = self.programs_in(&["output_validator", "output_validators"])?;
        let missing = || {
            CommandError::in_file(
                self.root.join("output_validators"),
                "the package's output validator is missing",
            )
        };
        Some(all).filter(|all| !all.is_empty()).ok_or_else(missing)
    }

    pub fn build(path: &Path, options: &BuildOptions) -> Result<Arc<Program>, NoProgram> {
        if !is_ctd(path) {
            return source::of_package(path, options).map(Into::into);
        }
        let tool = CHECKTESTDATA
            .into_iter()
            .find(|tool| which::which(tool).is_ok())
            .unwrap_or(CHECKTESTDATA[0]);
        Ok(Program::new(vec![tool.into(), path.into()])?.into())
    }
}

fn is_ctd(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "ctd")
}

impl TestGroup {
    /// How the input validator at `path` is asked about an input of this group.
    pub fn call(&self, path: &Path, program: Arc<Program>) -> ValidatorCall {
        let (arguments, status) =
            if is_ctd(path) { (Vec::new(), 0) } else { (self.arguments_for(path), ACCEPTED) };
        ValidatorCall { program, arguments, accepts_with: Some(status) }
    }
}
