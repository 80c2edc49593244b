//! A program that judges one answer, with the arguments and exit statuses of testlib or of Kattis.
//!
//! Interpreters exit with 1 or 2 when a script breaks, which are also statuses of a rejection. So a
//! rejection counts only if nothing shows a crash, and a checker passes nothing until it has been
//! seen to reject something.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{
    Write, {self},
};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use bstr::ByteSlice;
use itertools::Itertools;
use rustix::fs::{CWD, Mode, OFlags};
use tempfile::NamedTempFile;

use super::run::{Ending, Program};
use super::validator::ACCEPTED;
use super::{LAUNCH_COST, Settings};
use crate::engine::{Halt, Judgement, Remark, Verdict};
use crate::judge::Framing;
use crate::judge::compare::output::{
    divide_by_lines, excerpt, filled_lines, is_blank, kind_of_wrong, words,
};
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Rule};
use crate::text::counted;

const RULE: &str = "what the checker accepts";

/// Wrong answer, presentation error, words after the answer, partial points, and an early end.
const REJECTIONS: [i32; 5] = [1, 2, 4, 7, 8];

/// How testlib opens its message for a part of the score, whose number is the exit status, even 0.
const PARTIAL_SCORE: &str = "partially correct";

/// What Python, Java, Go and the sanitizers print when a program breaks.
const CRASH_MARKS: [&str; 4] =
    ["Traceback (most recent call last)", "Exception in thread \"", "\ngoroutine ", "Sanitizer:"];

/// Answers of which just one is right.
const OPPOSITES: [[&str; 2]; 6] = [
    ["YES", "NO"],
    ["Yes", "No"],
    ["yes", "no"],
    ["POSSIBLE", "IMPOSSIBLE"],
    ["Possible", "Impossible"],
    ["possible", "impossible"],
];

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
    convention: Convention,
    settings: Settings,
    /// Without an oracle, the right answer that it gets is empty.
    has_oracle: bool,
    /// For each [`AnswerKind`]: how many answers it accepted, and whether it rejected a spoilt one.
    accepted: [AtomicU64; 3],
    has_rejected: [AtomicBool; 3],
    /// A few different answers of words that it accepted, each most likely wrong for another case.
    worded: Mutex<Vec<Vec<u8>>>,
    reads_output: AtomicBool,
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
    #[error("cannot write the checker's files: {0}")]
    Files(#[from] io::Error),
}

/// A checker must be seen to reject a spoilt answer of the last of these kinds that it has accepted.
#[derive(Clone, Copy, PartialEq)]
enum AnswerKind {
    Blank,
    Words,
    Numbers,
}

/// What the checker said, if it rejected the answer.
type Rejection = Option<String>;

impl Checker {
    pub fn new(
        program: Arc<Program>,
        convention: Convention,
        settings: Settings,
        has_oracle: bool,
    ) -> Self {
        let (accepted, has_rejected, worded, reads_output) = Default::default();
        Self {
            program,
            convention,
            settings,
            has_oracle,
            accepted,
            has_rejected,
            worded,
            reads_output,
        }
    }

    /// Where cases share an input, only the lines tell which answer goes to the checker.
    fn miscounts_lines(&self, CaseAt { input, .. }: CaseAt, answer: &[u8]) -> bool {
        let is_whole_file = input.options.verbatim.is_some() && input.cases.len() == 1;
        self.settings.framing != Framing::Single
            && !is_whole_file
            && divide_by_lines(answer, 1, self.settings.answer_lines).is_none()
    }

    fn check(&self, case: CaseAt, right: &[u8], got: &[u8]) -> Result<Rejection, Halt> {
        let Some(said) = self.ask(case, right, got)? else {
            self.probe(case, right, got);
            return Ok(None);
        };
        let name = case.input.text()?.name(&[case.at]);
        if !self.is_seen_to_work(case, right)? {
            return Err(CheckerError::DidNotRead(self.program.clone(), name, said).into());
        }
        if self.has_oracle
            && let Some(said) = self.ask(case, right, right)?
        {
            return Err(CheckerError::RejectsReference(name, said).into());
        }
        if !self.has_oracle && matches!(self.ask(case, got, got), Ok(None)) {
            return Err(CheckerError::NeedsReference(name, said).into());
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
        let accepted = self.accepted[kind as usize].fetch_add(1, Ordering::Relaxed);
        let mut worded = self.worded.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = kind == AnswerKind::Words
            && worded.len() < FIRST_PROBED as usize
            && !worded.iter().any(|known| known == got);
        worded.extend(is_new.then(|| got.to_vec()));
        let has_rejected = &self.has_rejected[kind as usize];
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

    /// The checker gets one case at a time, as it may have been written for no more.
    fn ask(
        &self,
        CaseAt { input, at }: CaseAt,
        right: &[u8],
        got: &[u8],
    ) -> Result<Rejection, Halt> {
        if self.convention == Convention::Kattis {
            return self.ask_validator(CaseAt { input, at }, right, got);
        }
        let text = input.text()?;
        let files = [temporary(&text.stdin(&[at]))?, temporary(got)?, temporary(right)?];
        let paths = files.each_ref().map(|file| file.path().as_os_str());
        let run = self.program.run(&paths, b"", self.settings.helper_limits(), input.options)?;
        let said = || excerpt(if is_blank(&run.errors) { &run.output } else { &run.errors }, 0);
        let code = if let Ending::Exited(status) = run.ending { status.code() } else { None };
        match code {
            Some(_) if run.errors.starts_with_str(PARTIAL_SCORE) => Ok(Some(said())),
            Some(0) if says_wrong(&run.output) || says_wrong(&run.errors) => {
                Err(CheckerError::SaidWrong(self.program.clone(), text.name(&[at]), said()).into())
            }
            Some(0) => Ok(None),
            Some(code) if REJECTIONS.contains(&code) && !shows_crash(&run.errors) => {
                Ok(Some(said()))
            }
            _ => Err(self.program.failure("checker", &run, text.name(&[at])).into()),
        }
    }

    /// It is called as `COMMAND INPUT ANSWER FEEDBACK_DIR < OUTPUT`.
    fn ask_validator(
        &self,
        CaseAt { input, at }: CaseAt,
        right: &[u8],
        got: &[u8],
    ) -> Result<Rejection, Halt> {
        let text = input.text()?;
        let files = [temporary(&text.stdin(&[at]))?, temporary(right)?];
        let feedback =
            tempfile::TempDir::with_prefix("counterplay-").map_err(CheckerError::Files)?;
        let folder = feedback.path().join("");
        let paths = [files[0].path(), files[1].path(), &folder].map(Path::as_os_str);
        let run = self.program.run(&paths, got, self.settings.helper_limits(), input.options)?;
        match if let Ending::Exited(status) = run.ending { status.code() } else { None } {
            Some(ACCEPTED) => Ok(None),
            Some(WRONG_ANSWER) => {
                let said = [
                    std::fs::read(folder.join(JUDGE_MESSAGE)).unwrap_or_default(),
                    run.errors,
                    run.output,
                ];
                Ok(Some(excerpt(said.iter().find(|text| !is_blank(text)).unwrap_or(&said[0]), 0)))
            }
            _ => Err(self
                .program
                .failure("output validator, which must exit with 42 or 43,", &run, text.name(&[at]))
                .into()),
        }
    }

    /// Whether it has accepted an answer or, failing that, gets as far as opening one. For that
    /// the output is a named pipe, which can be opened for writing only while it has a reader.
    fn is_seen_to_work(&self, case: CaseAt, right: &[u8]) -> Result<bool, Halt> {
        if self.accepted.iter().any(|count| count.load(Ordering::Relaxed) > 0)
            || self.reads_output.load(Ordering::Relaxed)
            || self.convention == Convention::Kattis
        {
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
        self.reads_output.fetch_or(is_open.get(), Ordering::Relaxed);
        Ok(is_open.get())
    }
}

impl<Right: AsRef<[u8]>, Got: AsRef<[u8]> + ?Sized> Compare<Right, Got> for Checker {
    fn judge(&self, case: CaseAt, right: &Right, got: &Got) -> Result<Judgement, Halt> {
        let got = got.as_ref();
        let is_wrong =
            self.miscounts_lines(case, got) || self.check(case, right.as_ref(), got)?.is_some();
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
            let (lines, due) =
                (counted(filled_lines(got) as u64, "line"), self.settings.answer_lines);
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
        let kind =
            self.accepted.iter().rposition(|count| count.load(Ordering::Relaxed) > 0).unwrap_or(0);
        let doubt = (!self.has_rejected[kind].load(Ordering::Relaxed)).then(|| {
            let status = if self.convention == Convention::Kattis { WRONG_ANSWER } else { 1 };
            format!("the checker accepted every answer that was spoilt to test it; it must exit with {status} for a wrong answer")
        });
        Rule {
            cost: LAUNCH_COST,
            decider: Some("the checker"),
            doubt,
            ..Rule::new(RULE, AnswerForm::Lines)
        }
    }
}

fn temporary(bytes: &[u8]) -> Result<NamedTempFile, CheckerError> {
    let mut file = NamedTempFile::with_prefix("counterplay-")?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Answers that are most likely wrong. They look like `answer` as far as they can, as rejecting a
/// word for a number shows nothing about a checker's verdict on values.
fn spoilt(answer: &[u8], kind: AnswerKind, worded: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let each_word = |change: &dyn Fn(&str) -> String| {
        let line =
            |line: &[u8]| words(line).map(|word| change(&word.to_str_lossy())).join(" ") + "\n";
        answer.lines().map(line).collect::<String>().into_bytes()
    };
    let each_digit = |change: fn(u8) -> u8| {
        answer.iter().map(|&byte| if byte.is_ascii_digit() { change(byte) } else { byte }).collect()
    };
    let each_number =
        |new: &str| each_word(&|word| if word.parse::<f64>().is_ok() { new } else { word }.into());
    let opposite = each_word(&|word| {
        let other = OPPOSITES
            .iter()
            .find_map(|pair| Some(pair[1 - pair.iter().position(|own| *own == word)?]));
        other.unwrap_or(word).into()
    });
    let mut spoilt = match kind {
        AnswerKind::Blank => vec![b"987654321\n".into(), b"nonsense\n".into()],
        AnswerKind::Words => [&[opposite], worded].concat(),
        AnswerKind::Numbers => vec![
            each_digit(|digit| b'1' + (digit - b'0') % 9),
            each_digit(|_| b'0'),
            each_number("987654321"),
            each_number("-987654321"),
        ],
    };
    spoilt.retain(|other| words(other).ne(words(answer)));
    if spoilt.is_empty() {
        spoilt.push(each_word(&|_| "nonsense".into()));
    }
    spoilt.into_iter().unique().collect()
}

/// Whether its first words, as in `Verdict: WA`, call the answer wrong before any calls it right.
fn says_wrong(text: &[u8]) -> bool {
    let words = text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let verdict = words.take(3).find_map(|word| match &word.to_ascii_lowercase()[..] {
        b"wa" | b"wrong" | b"incorrect" | b"fail" | b"failed" | b"mismatch" | b"invalid"
        | b"rejected" => Some(true),
        b"ok" | b"ac" | b"accepted" | b"correct" | b"no" | b"not" | b"nothing" => Some(false),
        _ => None,
    });
    verdict == Some(true)
}

/// An interpreter names its script and a line. A message that only looks like that names no file.
fn shows_crash(errors: &[u8]) -> bool {
    let is_script =
        |name: &[u8]| name.to_path_lossy().is_file() || name.ends_with(b"sh") || name == b"-e";
    let last = errors.trim_ascii_end().lines().next_back().unwrap_or_default();
    let from_shell = last.split_str(": ").next_tuple().is_some_and(|(script, place, command)| {
        let line = place.strip_prefix(b"line ").unwrap_or(place);
        // A complaint of `test` does not end the script.
        is_script(script)
            && line.iter().all(u8::is_ascii_digit)
            && command != b"["
            && command != b"test"
    });
    let from_perl = words(last)
        .tuple_windows()
        .any(|(at, script, line)| at == b"at" && is_script(script) && line == b"line");
    let from_ruby = errors
        .lines()
        .any(|line| line.contains_str(":in ") && line.split_str(":").next().is_some_and(is_script));
    let from_node =
        errors.lines().any(|line| line.starts_with(b"    at ") && line.contains_str(".js:"));
    from_shell
        || from_perl
        || from_ruby
        || from_node
        || last.ends_with(b"No such file or directory")
        || CRASH_MARKS.iter().any(|mark| errors.contains_str(mark))
}
