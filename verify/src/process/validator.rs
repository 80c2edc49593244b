//! A program that says whether an input is valid: by exiting with 0, as testlib's do, or with 42,
//! as Kattis's do. Any other ending is a rejection, as many are written with assertions.

use std::ffi::OsStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use itertools::{Itertools, chain};

use super::run::{Ending, Program, last_line};
use super::{InputCache, Protocol};
use crate::engine::generate::large::Large;
use crate::engine::{Halt, RunOptions};
use crate::judge::BatchInput;
use crate::judge::compare::output::excerpt;
use crate::text::shortened;

/// The status by which Kattis's validators accept.
pub const ACCEPTED: i32 = 42;

/// The try-out takes so many cases whatever they cost, and more within this time.
const LEAST_TRIED: usize = 12;
const TRY_OUT_TIME: Duration = Duration::from_millis(1500);
const LARGE_TRIED: u64 = 8;

/// An input is valid if each call accepts it.
pub struct Validator {
    calls: Vec<ValidatorCall>,
    protocol: Arc<Protocol>,
    follows_kattis: AtomicBool,
    known: InputCache<Option<String>>,
    /// Its limit, where that is lower than the protocol's.
    time: OnceLock<Duration>,
}

pub struct ValidatorCall {
    pub program: Arc<Program>,
    pub arguments: Vec<String>,
    /// The one status by which it accepts, where that is known.
    pub accepts_with: Option<i32>,
}

#[derive(Debug, thiserror::Error)]
pub enum ValidatorError {
    #[error("the validator rejects `{input}`, which {maker}: {said}")]
    Rejects { input: String, maker: &'static str, said: String },
    #[error(
        "the validator ({0}) accepts even nonsense; it must exit with another status than 0 or 42 for a bad input"
    )]
    AcceptsAll(String),
}

impl Validator {
    pub fn new(program: Arc<Program>, protocol: Arc<Protocol>) -> Self {
        Self::of_calls(
            vec![ValidatorCall { program, arguments: Vec::new(), accepts_with: None }],
            protocol,
        )
    }

    pub fn of_calls(calls: Vec<ValidatorCall>, protocol: Arc<Protocol>) -> Self {
        Self {
            calls,
            protocol,
            follows_kattis: false.into(),
            known: InputCache::default(),
            time: OnceLock::new(),
        }
    }

    /// A validator that expects well-formed lines may hang on others, and must not stall a search.
    pub fn wait_no_longer_than(&self, time: Duration) {
        self.time.get_or_init(|| time);
    }

    /// The validator's message, if it rejects this whole standard input.
    pub fn rejection(&self, input: &[u8], options: &RunOptions) -> Result<Option<String>, Halt> {
        let ask = || {
            self.calls
                .iter()
                .find_map(|call| self.ask(call, input, options).transpose())
                .transpose()
        };
        // What a status of 0 means can change while the convention is unknown, so such verdicts are not kept.
        let is_steady = self.calls.iter().all(|call| call.accepts_with.is_some());
        if is_steady && !options.is_plain { self.known.get_or(input, ask, |_| true) } else { ask() }
    }

    fn ask(
        &self,
        call: &ValidatorCall,
        input: &[u8],
        options: &RunOptions,
    ) -> Result<Option<String>, Halt> {
        let arguments = call.arguments.iter().map(OsStr::new).collect_vec();
        let mut limits = self.protocol.settings.helper_limits();
        limits.time = self.time.get().map_or(limits.time, |&time| time.min(limits.time));
        let run = call.program.run(&arguments, input, limits, options)?;
        let Ending::Exited(status) = run.ending else {
            let on = format!("`{}`", excerpt(input, 0));
            return Err(call.program.failure("validator", &run, on).into());
        };
        let is_accepted = status.code() == Some(ACCEPTED);
        let follows_kattis = self.follows_kattis.fetch_or(is_accepted, Ordering::Relaxed);
        let is_usual = is_accepted || (status.success() && !follows_kattis);
        if call.accepts_with.map_or(is_usual, |own| status.code() == Some(own)) {
            return Ok(None);
        }
        Ok(Some(last_line(run.message()).unwrap_or_else(|| run.describe())))
    }

    /// Fails if the validator rejects an input that the check has made.
    pub fn vouch(&self, input: &[u8], options: &RunOptions) -> Result<(), Halt> {
        let Some(said) = self.rejection(input, options)? else { return Ok(()) };
        let is_declared = self.protocol.domain().is_some();
        let maker = if is_declared { "the declaration allows" } else { "the generator printed" };
        let input = shortened(&excerpt(input, 0), 100);
        Err(ValidatorError::Rejects { input, maker, said }.into())
    }

    /// The validator must accept small and large cases from all over the domain, and reject something.
    pub fn try_out(&self, options: &RunOptions) -> Result<(), Halt> {
        let (protocol, started) = (&self.protocol, Instant::now());
        let large = protocol.domain().map(|domain| Large::new(domain, 0));
        let large = (0..LARGE_TRIED).filter_map(|nth| large.as_ref()?.case(2 * nth));
        let sample = protocol.sample();
        let shortest = sample.iter().min_by_key(|case| case.len()).cloned();
        let cases = chain!(shortest, sample.into_iter().interleave(large));
        for (nth, case) in cases.filter(|case| protocol.admits(case)).enumerate() {
            if nth >= LEAST_TRIED && started.elapsed() >= TRY_OUT_TIME {
                break;
            }
            let batch = [case].into_iter().collect();
            let input = BatchInput::new(&batch, &protocol.format, options);
            self.vouch(&input.text()?.stdin(&[0]), options)?;
        }
        for nonsense in [&b"\x01 nonsense \x7f\n"[..], b""] {
            if self.rejection(nonsense, options)?.is_some() {
                return Ok(());
            }
        }
        Err(ValidatorError::AcceptsAll(self.calls.iter().map(|call| &call.program).join(", "))
            .into())
    }
}
