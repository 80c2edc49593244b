//! A program that judges one answer, with testlib's arguments and exit statuses.

use std::io::Write;
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::papers::breakdown;
use crate::judge::output::{excerpt, is_blank};
use crate::search::Brief;
use crate::subject::program::{Ending, Limits, Program};

/// Wrong answer, presentation error, words after the answer, partial points, and an early end.
const REJECTIONS: [i32; 5] = [1, 2, 4, 7, 8];

pub struct Checker {
    pub program: Arc<Program>,
    pub limits: Limits,
}

pub enum Ruling {
    Accepted,
    /// With what the checker said.
    Rejected(String),
    Interrupted,
}

impl Checker {
    /// `files` are the input, the subject's output and the reference's. `name` is the case's.
    pub fn rule(&self, files: [&[u8]; 3], name: &str, brief: &Brief) -> Result<Ruling, String> {
        let write = |bytes| {
            let mut file = NamedTempFile::with_prefix("counterplay-")?;
            file.write_all(bytes).map(|()| file)
        };
        let files: std::io::Result<Vec<_>> = files.into_iter().map(write).collect();
        let files = files.map_err(|error| format!("cannot write the checker's files: {error}"))?;
        let paths: Vec<_> = files.iter().map(|file| file.path().as_os_str()).collect();
        let ran = self.program.run(&paths, "", self.limits, &|| brief.observer.is_interrupted());
        let ran = ran.map_err(|error| error.to_string())?;
        match ran.ending {
            Ending::Abandoned => Ok(Ruling::Interrupted),
            ending if ending.is_success() => Ok(Ruling::Accepted),
            Ending::Exited(status)
                if status.code().is_some_and(|code| REJECTIONS.contains(&code)) =>
            {
                let said = if is_blank(&ran.errors) { &ran.output } else { &ran.errors };
                Ok(Ruling::Rejected(excerpt(said, 0)))
            }
            _ => Err(breakdown("checker", &self.program, &ran, self.limits, name)),
        }
    }
}
