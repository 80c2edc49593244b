//! A program that says whether an input is valid: by exiting with 0, as testlib's do, or with 42,
//! as Kattis's do. Any other ending is a rejection, as many are written with assertions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Protocol;
use super::run::{Ending, Program};
use crate::engine::generate::large::Large;
use crate::engine::{Halt, RunOptions};
use crate::judge::BatchInput;
use crate::judge::compare::output::{excerpt, is_blank};
use crate::text::shortened;

/// The status by which Kattis's validators accept.
pub(super) const ACCEPTED: i32 = 42;

/// The try-out takes so many cases whatever they cost, and more within this time.
const LEAST_TRIED: usize = 12;
const TRY_OUT_TIME: Duration = Duration::from_millis(1500);
const LARGE_TRIED: u64 = 8;

pub struct Validator {
    program: Arc<Program>,
    protocol: Arc<Protocol>,
    follows_kattis: AtomicBool,
}

#[derive(Debug, thiserror::Error)]
pub enum ValidatorError {
    #[error("the validator rejects `{input}`, which {maker}: {said}")]
    Rejects { input: String, maker: &'static str, said: String },
    #[error(
        "the validator ({0}) accepts even nonsense; it must exit with another status than 0 or 42 for a bad input"
    )]
    AcceptsAll(Arc<Program>),
}

impl Validator {
    pub fn new(program: Arc<Program>, protocol: Arc<Protocol>) -> Self {
        Self { program, protocol, follows_kattis: false.into() }
    }

    /// What it said, if it rejects this whole standard input.
    pub fn rejection(&self, input: &[u8], options: &RunOptions) -> Result<Option<String>, Halt> {
        let run = self.program.run(&[], input, self.protocol.settings.helper_limits(), options)?;
        let Ending::Exited(status) = run.ending else {
            return Err(self
                .program
                .failure("validator", &run, format!("`{}`", excerpt(input, 0)))
                .into());
        };
        let follows_kattis =
            self.follows_kattis.fetch_or(status.code() == Some(ACCEPTED), Ordering::Relaxed);
        let said = if is_blank(&run.errors) { &run.output } else { &run.errors };
        let last = said
            .trim_ascii_end()
            .rsplit(|&byte| byte == b'\n')
            .next()
            .filter(|line| !line.is_empty());
        Ok(match status.code() {
            Some(ACCEPTED) => None,
            Some(0) if !follows_kattis => None,
            _ => {
                Some(last.map_or_else(|| run.ending.describe(run.limits), |line| excerpt(line, 0)))
            }
        })
    }

    /// An error if it rejects an input that the check has made.
    pub fn vouch(&self, input: &[u8], options: &RunOptions) -> Result<(), Halt> {
        let Some(said) = self.rejection(input, options)? else { return Ok(()) };
        let maker = if self.protocol.domain().is_some() {
            "the declaration allows"
        } else {
            "the generator printed"
        };
        Err(ValidatorError::Rejects { input: shortened(&excerpt(input, 0), 100), maker, said }
            .into())
    }

    /// It must accept small and large cases from all over the domain, and reject something.
    pub fn try_out(&self, options: &RunOptions) -> Result<(), Halt> {
        let (protocol, started) = (&self.protocol, Instant::now());
        let large = protocol.domain().map(|domain| Large::new(domain, 0));
        let large =
            large.iter().flat_map(|large| (0..LARGE_TRIED).filter_map(|nth| large.case(2 * nth)));
        let (mut small, sample) = (Vec::new(), protocol.sample());
        small.extend(sample.iter().min_by_key(|case| case.len()).cloned());
        let cases = small
            .into_iter()
            .chain(sample.into_iter().interleave(large))
            .filter(|case| protocol.admits(case));
        for (_, case) in cases
            .enumerate()
            .take_while(|(nth, _)| *nth < LEAST_TRIED || started.elapsed() < TRY_OUT_TIME)
        {
            let batch = [case].into_iter().collect();
            self.vouch(
                &BatchInput::new(&batch, &protocol.format, options).text()?.stdin(&[0]),
                options,
            )?;
        }
        for nonsense in [&b"\x01 nonsense \x7f\n"[..], b""] {
            if self.rejection(nonsense, options)?.is_some() {
                return Ok(());
            }
        }
        Err(ValidatorError::AcceptsAll(self.program.clone()).into())
    }
}
