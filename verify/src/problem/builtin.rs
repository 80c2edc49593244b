//! What a built-in problem declares, and how a problem and a check are made of that.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::case_dir::CaseFile;
use super::line::Method;
use super::{Fallible, Problem};
use crate::domain::{Case, Decimal, Domain, Field, Grid};
use crate::engine::generate::recorded;
use crate::engine::{Check, Hints};
use crate::judge::compare::{Tolerance, ToleranceError};
use crate::judge::{Framing, InputFormat, Judge};
use crate::lang::SourceError;
use crate::text::quoted;

/// Works on the cases with these numbers, which it has prepared beforehand.
pub type Workload = Box<dyn Fn(Range<usize>)>;

pub struct Builtin {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub about: &'static str,
    /// What `check` covers unless told otherwise, in the input grammar.
    pub domain: &'static str,
    /// All that `check` can cover.
    pub limits: &'static str,
    pub terminator: Option<&'static str>,
    /// Inputs, with the answers that the source gives for them.
    pub samples: &'static [(&'static str, &'static str)],
    /// The text of the project's own case file.
    pub recorded: &'static str,
    pub parts: &'static dyn Parts,
}

/// What a check needs of a problem. Candidates go by their positions in [`Self::candidates`].
pub trait Parts: Solver {
    fn cases(&self) -> CaseTraits;

    fn candidates(&self) -> Vec<Candidate>;

    fn check(
        &self,
        problem: &Builtin,
        domain: Domain,
        candidate: usize,
        tolerance: &Tolerance,
    ) -> Result<Check<'static>, ToleranceError>;

    /// The judge of what a program prints.
    fn judge(&self, tolerance: &Tolerance) -> Result<Arc<dyn Judge<[u8]>>, ToleranceError>;

    /// Runs the candidate alone, for a benchmark.
    fn workload(&self, candidate: usize, cases: &[Case]) -> Option<Workload>;
}

/// What `solve` and `export` need of a problem.
pub trait Solver: Sync {
    /// Answers one line of a judge's input.
    fn solve(&self, words: &[&str], method: Method) -> Fallible<String>;

    /// Appends the rounded answer to a line as judges write them, if that is quick to find.
    fn solve_plain(&self, _line: &[u8], _out: &mut Vec<u8>) -> Option<()> {
        None
    }

    /// Whether every fair reading of a case has the answer that the oracle gives.
    fn has_one_answer(&self, _case: &[Decimal]) -> bool {
        true
    }

    /// Whether it has anything to say for [`Method::Explained`].
    fn explains(&self) -> bool {
        false
    }

    /// Whether an answer is a double, which need not be printed as the oracle's is.
    fn answers_in_doubles(&self) -> bool {
        false
    }
}

/// What a problem knows of its cases beyond their declaration.
pub struct CaseTraits {
    pub edges: fn(&Domain) -> Vec<Case>,
    /// Whether the statement says what to print for a case.
    pub is_specified: fn(&[Decimal]) -> bool,
    /// Cases that have a right answer, but of which the statement says nothing.
    pub silent: Option<Silent>,
    /// Appends a case as a program reads it, if not as it is declared.
    pub write: Option<fn(&[Decimal], &mut String)>,
}

#[derive(Clone, Copy)]
pub struct Silent {
    pub is_such: fn(&[Decimal]) -> bool,
    /// Those cases and their answer, in a few words.
    pub about: &'static str,
}

/// A built-in solution.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub name: &'static str,
    pub about: &'static str,
    /// The largest number that it can be given.
    pub largest: u64,
}

/// A check cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuiltinError {
    #[error("no problem is named {}; the problems are {known}", quoted(name))]
    NoProblem { name: String, known: String },
    #[error("{problem} has no candidate {}; it has {known}", quoted(name))]
    NoCandidate { problem: &'static str, name: String, known: String },
    #[error("--input: {0}")]
    Input(#[from] SourceError),
    #[error("{candidate} takes numbers up to {largest}, and no case is that small")]
    TooLarge { candidate: &'static str, largest: u64 },
    #[error(transparent)]
    Tolerance(#[from] ToleranceError),
}

impl CaseTraits {
    pub const fn with_edges(edges: fn(&Domain) -> Vec<Case>) -> Self {
        Self { edges, is_specified: |_| true, silent: None, write: None }
    }
}

impl Builtin {
    pub fn limits(&self) -> Domain {
        self.limits.parse().expect("a test parses every problem's limits")
    }

    /// The default domain, with the fields that `input` names replaced.
    pub fn domain(&self, input: Option<&str>) -> Result<Domain, BuiltinError> {
        let default: Domain = self.domain.parse().expect("a test parses every problem's domain");
        let Some(input) = input else {
            return Ok(default);
        };
        Ok(default.replacing(input, Some(&self.limits()))?)
    }

    pub fn case_file(&self) -> CaseFile {
        let [name, title] = [self.name; 2].map(String::from);
        CaseFile { name, title, limits: self.limits(), may_change: false }
    }

    pub fn framing(&self) -> Framing {
        self.terminator.map_or(Framing::Eof, |line| Framing::End(line.into()))
    }

    pub fn recorded(&self) -> Vec<Case> {
        recorded::parse(self.recorded, &self.limits()).expect("a test reads every case file")
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        self.parts.candidates()
    }

    /// The named candidate and its position.
    pub fn candidate(&self, name: &str) -> Result<(usize, Candidate), BuiltinError> {
        let candidates = self.candidates();
        let found = candidates.iter().copied().find_position(|candidate| candidate.name == name);
        found.ok_or_else(|| {
            let known = candidates.iter().map(|candidate| candidate.name).join(", ");
            BuiltinError::NoCandidate { problem: self.name, name: name.into(), known }
        })
    }

    /// A check of a candidate, over as much of the domain as the candidate can be given.
    pub fn check(
        &self,
        candidate: &str,
        input: Option<&str>,
        tolerance: &Tolerance,
    ) -> Result<Check<'static>, BuiltinError> {
        let (position, Candidate { name, largest, .. }) = self.candidate(candidate)?;
        let whole = self.domain(input)?;
        let domain = whole
            .capped(&largest.into())
            .ok_or(BuiltinError::TooLarge { candidate: name, largest })?;
        let narrowed = (domain.to_string() != whole.to_string())
            .then(|| format!("{name} takes numbers up to {largest}"));
        let check = self.parts.check(self, domain, position, tolerance)?;
        Ok(Check { subject: name.into(), narrowed, ..check })
    }

    /// Its own edges and recorded cases make boundary search needless.
    pub fn problem<'a, Got: ?Sized + 'a>(
        &self,
        domain: Domain,
        judge: Arc<dyn Judge<Got> + 'a>,
    ) -> Problem<'a, Got> {
        let edges = Arc::new(self.cases().edges);
        Problem {
            name: self.name.into(),
            format: self.format(self.framing()),
            hints: Hints { edges, has_boundaries: false, ..Hints::default() },
            recorded: self.recorded(),
            case_file: Some(self.case_file()),
            ..Problem::new(domain, judge)
        }
    }

    /// The named candidate alone, on these cases.
    pub fn workload(&self, candidate: &str, cases: &[Case]) -> Option<Workload> {
        self.parts.workload(self.candidate(candidate).ok()?.0, cases)
    }

    pub fn cases(&self) -> CaseTraits {
        self.parts.cases()
    }

    pub fn format(&self, framing: Framing) -> InputFormat {
        match self.cases().write {
            Some(write) => InputFormat::with(framing, write),
            None => InputFormat::declared(self.limits(), framing),
        }
    }

    pub fn judge(&self, tolerance: &Tolerance) -> Result<Arc<dyn Judge<[u8]>>, BuiltinError> {
        Ok(self.parts.judge(tolerance)?)
    }

    /// Ways in which a request is valid, but checks less than its author probably thinks.
    pub fn likely_slips(
        &self,
        input: Option<&str>,
        tolerance: &Tolerance,
    ) -> Result<Vec<String>, BuiltinError> {
        let (usual, asked) = (self.domain(None)?, self.domain(input)?);
        let is_whole = |field: &Field| field.extent.grid == Grid::Places(0);
        let mut slips = Vec::new();
        for (usual, field) in usual.fields().iter().zip(asked.fields()) {
            if !is_whole(usual) && is_whole(field) {
                slips.push(format!(
                    "{field} has whole numbers only; for decimals, write bounds like 0.00..1.00"
                ));
            }
        }
        let rule = |tolerance| self.judge(&tolerance).map(|judge| judge.rule().text);
        // An option has an effect if its strictest value changes the rule.
        let [mut ulps, mut window] = [(); 2].map(|()| Tolerance::default());
        ulps.ulps = tolerance.ulps.and(Some(0));
        window.tie_window = tolerance.tie_window.as_ref().map(|_| 0.into());
        for (option, probe) in [("--ulps", ulps), ("--tie-window", window)] {
            if probe != Tolerance::default() && rule(probe)? == rule(Tolerance::default())? {
                slips.push(format!("{option} has no effect on {}", self.name));
            }
        }
        Ok(slips)
    }

    pub fn solver(&self) -> &'static dyn Solver {
        self.parts
    }
}
