//! What a built-in problem declares, and how a check of it is set up.

use std::sync::Arc;

use itertools::Itertools;

use super::bench::Workload;
use super::line::{Method, SolveError};
use crate::domain::{Case, Decimal, Domain, Field, Grid};
use crate::engine::generate::recorded;
use crate::engine::{Check, Hints, MakeFilter, Runner};
use crate::judge::compare::{Tolerance, ToleranceError};
use crate::judge::{Framing, InputFormat, Judge};
use crate::lang::SourceError;
use crate::problem::case_dir::CaseFile;
use crate::text::quoted;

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
    pub(super) parts: &'static dyn Parts,
}

/// What a check needs of a problem. Candidates go by their positions in [`Self::candidates`].
pub(super) trait Parts: Solver {
    fn cases(&self) -> CaseTraits;

    fn candidates(&self) -> Vec<Candidate>;

    fn pair(
        &self,
        candidate: usize,
        tolerance: &Tolerance,
        format: InputFormat,
    ) -> Result<Paired<'static>, ToleranceError>;

    /// The judge of what a program prints.
    fn judge(&self, tolerance: &Tolerance) -> Result<Box<dyn Judge<[u8]>>, ToleranceError>;

    /// Runs the candidate alone, for a benchmark.
    fn workload(&self, candidate: usize, cases: &[Case]) -> Option<Workload<'static>>;
}

/// What `solve` and `export` need of a problem.
pub trait Solver: Sync {
    /// Answers one line of a judge's input.
    fn solve(&self, words: &[&str], method: Method) -> Result<String, SolveError>;

    /// Appends the rounded answer to a line as judges write them, if that is quick to find.
    fn solve_plain(&self, _line: &[u8], _out: &mut Vec<u8>) -> Option<()> {
        None
    }

    /// The right answer, unless a right program could print another.
    fn only_answer(&self, case: &[Decimal]) -> Option<String>;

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

/// A function with a problem's judge.
pub struct Paired<'a> {
    pub runner: Box<dyn Runner + 'a>,
    pub row_filter: Option<Arc<dyn MakeFilter>>,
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
pub enum RequestError {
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
    #[error("no case of this domain has just one right answer")]
    NoTests,
}

impl CaseTraits {
    pub const fn with_edges(edges: fn(&Domain) -> Vec<Case>) -> Self {
        Self { edges, is_specified: |_| true, silent: None, write: None }
    }
}

/// How a check differs from the problem's default one.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Fields that replace the problem's own.
    pub input: Option<String>,
    pub tolerance: Tolerance,
}

impl Builtin {
    pub fn limits(&self) -> Domain {
        self.limits.parse().expect("a test parses every problem's limits")
    }

    /// The default domain, with the fields that `input` names replaced.
    pub fn domain(&self, input: Option<&str>) -> Result<Domain, RequestError> {
        let default: Domain = self.domain.parse().expect("a test parses every problem's domain");
        let Some(input) = input else {
            return Ok(default);
        };
        Ok(default.replacing(input, Some(&self.limits()))?)
    }

    pub fn case_file(&self) -> CaseFile {
        CaseFile {
            name: self.name.into(),
            title: self.name.into(),
            limits: self.limits(),
            may_change: false,
        }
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
    pub fn candidate(&self, name: &str) -> Result<(usize, Candidate), RequestError> {
        let candidates = self.candidates();
        let found = candidates.iter().copied().find_position(|candidate| candidate.name == name);
        found.ok_or_else(|| {
            let known = candidates.iter().map(|candidate| candidate.name).join(", ");
            RequestError::NoCandidate { problem: self.name, name: name.into(), known }
        })
    }

    /// A check of a candidate, over as much of the domain as the candidate can be given.
    pub fn check(
        &self,
        candidate: &str,
        request: &Request,
    ) -> Result<Check<'static>, RequestError> {
        let (position, Candidate { name, largest, .. }) = self.candidate(candidate)?;
        let domain = self.domain(request.input.as_deref())?.capped(&largest.into());
        let domain = domain.ok_or(RequestError::TooLarge { candidate: name, largest })?;
        let paired = self.parts.pair(position, &request.tolerance, self.format(self.framing()))?;
        Ok(self.check_of(name, paired, domain))
    }

    /// A check of any subject, with the problem's edges and recorded cases. Those make boundary
    /// search needless.
    pub fn check_of<'a>(&self, subject: &str, paired: Paired<'a>, domain: Domain) -> Check<'a> {
        let row_filter = paired.row_filter.unwrap_or(Hints::default().row_filter);
        let hints = Hints {
            edges: Arc::new(self.cases().edges),
            has_boundaries: false,
            climbs: false,
            row_filter,
        };
        Check {
            hints,
            recorded: self.recorded(),
            ..Check::new(self.name, subject, paired.runner, domain)
        }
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

    pub fn judge(&self, tolerance: &Tolerance) -> Result<Box<dyn Judge<[u8]>>, RequestError> {
        Ok(self.parts.judge(tolerance)?)
    }

    /// Ways in which a request is valid, but checks less than its author probably thinks.
    pub fn likely_slips(&self, request: &Request) -> Result<Vec<String>, RequestError> {
        let (usual, asked) = (self.domain(None)?, self.domain(request.input.as_deref())?);
        let is_whole = |field: &Field| field.extent.grid == Grid::Places(0);
        let lost_decimals = usual.fields().iter().zip(asked.fields());
        let mut slips: Vec<String> = lost_decimals
            .filter(|(usual, asked)| !is_whole(usual) && is_whole(asked))
            .map(|(_, field)| {
                format!(
                    "{field} has whole numbers only; for decimals, write bounds like 0.00..1.00"
                )
            })
            .collect();

        let rule = |tolerance| self.judge(&tolerance).map(|judge| judge.rule().text);
        let ulps = request.tolerance.ulps.filter(|&ulps| ulps != Tolerance::USUAL_ULPS);
        let ulps_alone = Tolerance { ulps, ..Tolerance::default() };
        let window_alone =
            Tolerance { tie_window: request.tolerance.tie_window.clone(), ..Tolerance::default() };
        for (option, tolerance) in [("--ulps", ulps_alone), ("--tie-window", window_alone)] {
            if tolerance != Tolerance::default() && rule(tolerance)? == rule(Tolerance::default())?
            {
                slips.push(format!("{option} has no effect on {}", self.name));
            }
        }
        Ok(slips)
    }

    pub fn solver(&self) -> &'static dyn Solver {
        self.parts
    }
}
