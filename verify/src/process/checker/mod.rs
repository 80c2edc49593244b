//! A program that judges one answer, with the arguments and exit statuses of testlib or of Kattis.
//!
//! Interpreters exit with 1 or 2 when a script breaks, which are also statuses of a rejection. So a
//! rejection counts only if nothing shows a crash, and a checker passes nothing until it has been
//! seen to reject something.

mod signs;
mod spoil;

use std::borrow::Cow;
use std::cell::Cell;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use bstr::ByteSlice;
use itertools::Itertools;
use rustix::fs::{CWD, Mode, OFlags};
use signs::{says_wrong, shows_crash};
use spoil::{AnswerKind, spoilt};
use tempfile::{NamedTempFile, TempDir};

use super::run::{Ending, Fill, Finished, Program};
use super::sanitizer::Finding;
use super::validator::ACCEPTED;
use super::{LAUNCH_COST, Settings};
use crate::engine::{Halt, Judgement, Remark, Verdict};
use crate::judge::compare::output::{
    divide_by_lines, excerpt, filled_lines, is_blank, is_nan, kind_of_wrong, words,
};
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Rule};
use crate::judge::{Framing, locked};
use crate::text::counted;

const RULE: &str = "what the checker accepts";

/// Wrong answer, presentation error, words after the answer, partial points, and an early end.
const REJECTIONS: [i32; 5] = [1, 2, 4, 7, 8];

/// How testlib opens its message for a part of the score, whose number is the exit status, even 0.
const PARTIAL_SCORE: &str = "partially correct";

/// Spoilt answers are tried on this many accepted cases, and after that on ever fewer.
const FIRST_PROBED: u64 = 8;

/// How Kattis's output validators reject an answer, and the file in which they say why.
const WRONG_ANSWER: i32 = 43;
const JUDGE_MESSAGE: &str = "judgemessage.txt";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Testlib,
    Kattis,
}

pub struct Checker {
    program: Arc<Program>,
    /// Further output validators of a package, each of which must accept an answer too.
    others: Vec<Arc<Program>>,
    convention: Convention,
    /// The further arguments of an output validator.
    flags: Vec<String>,
    settings: Settings,
    /// Without an oracle, the right answer that it gets is empty.
    has_oracle: bool,
    /// Whether its verdicts stand with no test of the checker itself, as they do on a judge.
    is_trusted: bool,
    seen: CheckerHabits,
}

/// What a checker has been seen to do.
#[derive(Default)]
struct CheckerHabits {
    /// For each [`AnswerKind`]: how many answers it accepted, and whether it rejected a spoilt one.
    accepted: [AtomicU64; 3],
    has_rejected: [AtomicBool; 3],
    /// A few different answers of words that it accepted, each most likely wrong for another case.
    worded: Mutex<Vec<Vec<u8>>>,
    reads_output: AtomicBool,
    /// The first answer that it should hardly have accepted.
    oddity: OnceLock<String>,
}

#[derive(Debug, thiserror::Error)]
enum CheckerError {
    #[error("the checker ({0}) failed on {1} without opening the output: {2}")]
    DidNotRead(Arc<Program>, String, String),
    #[error(
        "the checker ({0}) exited with 0 on {1}, but said {2}; it must exit with 1 for a wrong answer"
    )]
    SaidWrong(Arc<Program>, String, String),
    #[error("the checker rejects the reference's own answer to {0}: {1}")]
    RejectsReference(String, String),
    #[error("the checker needs the right answer to {0}, so give --ref; with none it says: {1}")]
    NeedsReference(String, String),
    #[error("the checker has undefined behaviour on {0}, which it rejects: {1}")]
    Unsound(String, String),
    #[error("cannot write the checker's files: {0}")]
    Files(#[from] io::Error),
}

/// What the checker said, if it rejected the answer.
type Rejection = Option<String>;

impl Checker {
    pub fn new(
        program: Arc<Program>,
        (convention, flags): (Convention, Vec<String>),
        settings: Settings,
        has_oracle: bool,
    ) -> Self {
        Self {
            program,
            others: Vec::new(),
            convention,
            flags,
            settings,
            has_oracle,
            is_trusted: false,
            seen: CheckerHabits::default(),
        }
    }

    pub fn along_with(self, others: &[Arc<Program>]) -> Self {
        Self { others: others.into(), ..self }
    }

    pub fn taken_at_its_word(self, is_trusted: bool) -> Self {
        Self { is_trusted, ..self }
    }

    /// Where cases share an input, only the lines tell which answer goes to the checker.
    fn miscounts_lines(&self, CaseAt { input, .. }: CaseAt, answer: &[u8]) -> bool {
        let is_whole_file = input.options.verbatim.is_some() && input.cases.len() == 1;
        let is_alone = is_whole_file || self.settings.framing == Framing::Single;
        !is_alone && divide_by_lines(answer, 1, self.settings.answer_lines).is_none()
    }

    fn check(&self, case: CaseAt, right: &[u8], got: &[u8]) -> Result<Rejection, Halt> {
        if self.is_trusted {
            return self.ask(case, right, got);
        }
        let Some(said) = self.ask(case, right, got)? else {
            self.probe(case, right, got);
            let text = case.input.text()?;
            let is_new_nan = words(got).any(is_nan) && !words(right).any(is_nan);
            let has_nan = is_new_nan && !text.case(case.at).contains('n');
            if has_nan || (is_blank(got) && !is_blank(right)) {
                let oddity = || format!("{} on {}", excerpt(got, 0), text.name(&[case.at]));
                self.seen.oddity.get_or_init(oddity);
            }
            return Ok(None);
        };
        let name = case.input.text()?.name(&[case.at]);
        if !self.is_seen_to_work(case, right)? {
            return Err(CheckerError::DidNotRead(self.program.clone(), name, said).into());
        }
        if self.has_oracle {
            let Some(said) = self.ask(case, right, right)? else { return Ok(Some(said)) };
            return Err(CheckerError::RejectsReference(name, said).into());
        }
        if let Ok(None) = self.ask(case, got, got) {
            return Err(CheckerError::NeedsReference(name, said).into());
        }
        // With no reference whose answer it has accepted, a rejection rests on the checker alone.
        if case.input.options.is_explaining
            && let Some(Ok(sanitized)) = self.program.sanitized(Fill::Poison)
            && let Some(finding) = Finding::of(&self.run(sanitized, case, right, got)?)
        {
            return Err(CheckerError::Unsound(name, finding.describe()).into());
        }
        Ok(Some(said))
    }

    /// Tries spoilt forms of an accepted answer, until one is rejected.
    fn probe(&self, case: CaseAt, right: &[u8], got: &[u8]) {
        let kind = match got {
            _ if is_blank(got) => AnswerKind::Blank,
            _ if got.iter().any(u8::is_ascii_digit) => AnswerKind::Numbers,
            _ => AnswerKind::Words,
        };
        let accepted = self.seen.accepted[kind as usize].fetch_add(1, Ordering::Relaxed);
        let mut worded = locked(&self.seen.worded);
        let has_room = kind == AnswerKind::Words && worded.len() < FIRST_PROBED as usize;
        let is_new = has_room && !worded.iter().any(|known| known == got);
        worded.extend(is_new.then(|| got.to_vec()));
        let has_rejected = &self.seen.has_rejected[kind as usize];
        if is_new && worded.len() == 2 {
            // Until now only nonsense could be tried, which shows less.
            has_rejected.store(false, Ordering::Relaxed);
        }
        let is_due = is_new || accepted < FIRST_PROBED || accepted.is_power_of_two();
        if is_due && !has_rejected.load(Ordering::Relaxed) {
            let rejects = |spoilt: &Vec<u8>| matches!(self.ask(case, right, spoilt), Ok(Some(_)));
            let spoilt = spoilt(got, kind, &worded);
            has_rejected.store(spoilt.iter().any(rejects), Ordering::Relaxed);
        }
    }

    /// The checker gets one case at a time, as it may have been written for no more. The message of
    /// an output validator goes before its standard error.
    fn run(
        &self,
        program: &Program,
        CaseAt { input, at }: CaseAt,
        right: &[u8],
        got: &[u8],
    ) -> Result<Finished, Halt> {
        let (stdin, right) = (temporary(&input.text()?.stdin(&[at]))?, temporary(right)?);
        let limits = self.settings.helper_limits();
        if self.convention == Convention::Testlib {
            let got = temporary(got)?;
            let paths = [&stdin, &got, &right].map(|file| file.path().as_os_str());
            return program.run(&paths, b"", limits, input.options);
        }
        let feedback = TempDir::with_prefix("counterplay-").map_err(CheckerError::Files)?;
        let folder = feedback.path().join("");
        let paths = [stdin.path(), right.path(), &folder].map(Path::as_os_str);
        let arguments = paths.into_iter().chain(self.flags.iter().map(OsStr::new)).collect_vec();
        let mut run = program.run(&arguments, got, limits, input.options)?;
        run.errors.splice(0..0, std::fs::read(folder.join(JUDGE_MESSAGE)).unwrap_or_default());
        Ok(run)
    }

    fn ask(&self, case: CaseAt, right: &[u8], got: &[u8]) -> Result<Rejection, Halt> {
        let mut all = [&self.program].into_iter().chain(&self.others);
        all.find_map(|program| self.ask_one(program, case, right, got).transpose()).transpose()
    }

    fn ask_one(
        &self,
        program: &Arc<Program>,
        case: CaseAt,
        right: &[u8],
        got: &[u8],
    ) -> Result<Rejection, Halt> {
        let (run, text) = (self.run(program, case, right, got)?, case.input.text()?);
        let (Finished { output, errors, .. }, name) = (&run, || text.name(&[case.at]));
        let said = || excerpt(run.message(), 0);
        let failure = |role| Err(program.failure(role, &run, name()).into());
        let code = if let Ending::Exited(status) = run.ending { status.code() } else { None };
        match (self.convention, code) {
            (Convention::Kattis, Some(ACCEPTED)) => Ok(None),
            (Convention::Kattis, Some(WRONG_ANSWER)) => Ok(Some(said())),
            (Convention::Kattis, _) => failure("output validator, which must exit with 42 or 43,"),
            (_, Some(_)) if errors.starts_with_str(PARTIAL_SCORE) => Ok(Some(said())),
            (_, Some(0)) if says_wrong(output) || says_wrong(errors) => {
                Err(CheckerError::SaidWrong(program.clone(), name(), said()).into())
            }
            (_, Some(0)) if !shows_crash(errors, true) => Ok(None),
            (_, Some(code)) if REJECTIONS.contains(&code) && !shows_crash(errors, false) => {
                Ok(Some(said()))
            }
            _ => failure("checker"),
        }
    }

    /// Whether the checker has accepted an answer or, failing that, gets as far as opening one. For that
    /// the output is a named pipe, which can be opened for writing only while it has a reader.
    fn is_seen_to_work(&self, case: CaseAt, right: &[u8]) -> Result<bool, Halt> {
        let has_accepted = self.seen.accepted.iter().any(|count| count.load(Ordering::Relaxed) > 0);
        let has_read = has_accepted || self.seen.reads_output.load(Ordering::Relaxed);
        if has_read || self.convention == Convention::Kattis {
            return Ok(true);
        }
        let (input, right) = (temporary(&case.input.text()?.stdin(&[case.at]))?, temporary(right)?);
        let make_pipe = |path: &Path| Ok(rustix::fs::mkfifoat(CWD, path, Mode::RWXU)?);
        let pipe = tempfile::Builder::new().prefix("counterplay-").make(make_pipe);
        let (pipe, is_open) = (pipe.map_err(CheckerError::Files)?, Cell::new(false));
        let paths = [input.path(), pipe.path(), right.path()].map(Path::as_os_str);
        self.program.run_until(&paths, b"", self.settings.helper_limits(), &|| {
            let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            is_open.set(rustix::fs::open(pipe.path(), flags, Mode::empty()).is_ok());
            is_open.get()
        })?;
        self.seen.reads_output.fetch_or(is_open.get(), Ordering::Relaxed);
        Ok(is_open.get())
    }
}

impl<Right: AsRef<[u8]>, Got: AsRef<[u8]> + ?Sized> Compare<Right, Got> for Checker {
    fn judge(&self, case: CaseAt, right: &Right, got: &Got) -> Result<Judgement, Halt> {
        let (right, got) = (right.as_ref(), got.as_ref());
        let is_wrong = self.miscounts_lines(case, got) || self.check(case, right, got)?.is_some();
        Ok(if is_wrong { Verdict::Fail(kind_of_wrong(got)) } else { Verdict::Pass }.into())
    }

    fn printed<'g>(&self, got: &'g Got) -> &'g [u8] {
        got.as_ref()
    }

    fn text<'r>(&self, right: &'r Right) -> Cow<'r, [u8]> {
        right.as_ref().into()
    }

    fn remark(&self, case: CaseAt, right: &Right, got: Option<&Got>) -> Remark {
        let (right, got) = (right.as_ref(), got.map(AsRef::as_ref));
        let detail = got.and_then(|got| {
            if !self.miscounts_lines(case, got) {
                return Some(format!("the checker says: {}", self.ask(case, right, got).ok()??));
            }
            let lines = counted(filled_lines(got) as u64, "line");
            let due = self.settings.answer_lines;
            Some(format!("{lines}, where --answer-lines is {due}; the checker was not asked"))
        });
        Remark {
            expected: if self.has_oracle { excerpt(right, 0) } else { RULE.into() },
            got: got.map(|got| excerpt(got, 0)),
            details: Vec::from_iter(detail),
            word: None,
        }
    }

    fn rule(&self) -> Rule {
        let CheckerHabits { accepted, has_rejected, oddity, .. } = &self.seen;
        let kind = accepted.iter().rposition(|count| count.load(Ordering::Relaxed) > 0);
        let doubt = if has_rejected[kind.unwrap_or(0)].load(Ordering::Relaxed) {
            let advice = "if that is wrong, have it count the words and refuse nan";
            oddity.get().map(|answer| format!("the checker accepted {answer}; {advice}"))
        } else {
            let status = if self.convention == Convention::Kattis { WRONG_ANSWER } else { 1 };
            let fault = "the checker accepted every answer that was spoilt to test it";
            Some(format!("{fault}; it must exit with {status} for a wrong answer"))
        };
        let rule = Rule::new(RULE, AnswerForm::Lines);
        Rule { cost: LAUNCH_COST, decider: Some("the checker"), doubt, ..rule }
    }
}

fn temporary(bytes: &[u8]) -> Result<NamedTempFile, CheckerError> {
    let mut file = NamedTempFile::with_prefix("counterplay-")?;
    file.write_all(bytes)?;
    Ok(file)
}
