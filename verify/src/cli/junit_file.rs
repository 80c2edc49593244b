//! The file of `--junit`, which must never be left green by a run that did not pass.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::write_report;
use crate::engine::{CheckRecord, Findings, Run};
use crate::problem::Fallible;
use crate::report;

pub struct JunitFile(pub Option<PathBuf>);

impl JunitFile {
    /// The option as far as it can be found in a command line, even one that is refused.
    pub fn find(words: &[OsString]) -> Self {
        let mut words = words.iter().take_while(|word| *word != "--").peekable();
        let mut junit = None;
        while let Some(word) = words.next() {
            if word == "--junit" {
                junit = words
                    .next_if(|next| !next.as_encoded_bytes().starts_with(b"-"))
                    .map(Into::into);
            } else if let Some(path) = word.to_str().and_then(|word| word.strip_prefix("--junit="))
            {
                junit = Some(path.into());
            }
        }
        Self(junit)
    }

    pub fn write(&self, run: &Run) -> Fallible {
        self.0.iter().try_for_each(|path| write_report(path, report::junit(run)))
    }

    /// Replaces the report of an earlier run with one of no verdict. Any other file is left alone,
    /// as the option may have swallowed the name of one.
    pub fn withdraw(&self, reason: &str) {
        let earlier = self.0.iter().filter(|path| path.is_file()).flat_map(fs::read).next();
        if earlier.is_some_and(|text| text.contains_str("<testsuites name=\"counterplay\"")) {
            let findings = Findings { stopped: Some(reason.into()), ..Findings::default() };
            let record = CheckRecord::new("counterplay", "the run", findings);
            // If this fails, so will the report proper, with a message.
            let _ = self.write(&Run::of_checks(0, vec![record]));
        }
    }
}
