//! The program to be checked, in each of its builds.

use std::panic::resume_unwind;
use std::sync::Arc;

use super::Arguments;
use crate::cli::Stop;
use crate::engine::Runner;
use crate::judge::Judge;
use crate::process::run::Program;
use crate::process::{ProgramRunner, Protocol, source};

#[derive(Clone)]
pub struct Subject {
    pub plain: Arc<Program>,
    pub is_sanitized: bool,
}

impl Subject {
    /// Builds it while `other` is at work.
    pub fn new<T>(arguments: &Arguments, other: impl FnOnce() -> T) -> Result<(Self, T), Stop> {
        let (words, options) = (&arguments.command, &arguments.build_options()?);
        let (plain, other) = std::thread::scope(|scope| {
            let plain = scope.spawn(|| source::subject(words.clone(), options));
            let other = other();
            (plain.join(), other)
        });
        let plain = plain.unwrap_or_else(|panic| resume_unwind(panic)).map_err(Stop::usage)?.into();
        Ok((Self { plain, is_sanitized: true }, other))
    }

    pub fn runner(&self, protocol: Arc<Protocol>, judge: Box<dyn Judge<[u8]>>) -> Box<dyn Runner> {
        Box::new(ProgramRunner::new(self.plain.clone(), protocol, judge, self.is_sanitized))
    }
}
