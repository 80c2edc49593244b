//! A problem, and what it can be made from: a built-in one, options, a file, a package or an FPCore.

mod builtin;
pub mod case_dir;
mod error;
pub mod fpcore;
pub mod line;
#[cfg(feature = "cli")]
pub mod package;
#[cfg(feature = "cli")]
pub mod request;
#[cfg(feature = "cli")]
mod stated;
#[cfg(feature = "cli")]
mod statement;
pub mod text_file;

use std::borrow::Borrow;
use std::sync::Arc;

pub use builtin::*;
use case_dir::CaseFile;
pub(crate) use error::refuse;
pub use error::{CommandError, Fallible, Status};
#[cfg(feature = "cli")]
pub use {
    request::Request,
    stated::{StatedProblem, ensure_sendable, prepare_for_programs},
    statement::Statement,
};

use crate::domain::{Case, Decimal, Domain};
use crate::engine::{Check, Halt, Hints, RunOptions, Runner, Verdict};
use crate::judge::{
    BatchInput, Equations, Formula, FormulaProver, Framing, Function, FunctionRunner, InputFormat,
    Judge, NoAnswer,
};
use crate::lang::written_numbers;

/// The inputs, and what is right on them. A subject's answers have the type `Got`, which for a
/// program is what it prints.
pub struct Problem<'a, Got: ?Sized = [u8]> {
    /// What reports call it.
    pub name: String,
    pub domain: Domain,
    pub format: InputFormat,
    /// The oracle and the comparison.
    pub judge: Arc<dyn Judge<Got> + 'a>,
    /// What the oracle may spend on one case, if not its usual amount.
    pub oracle_budget: Option<u64>,
    pub hints: Hints<'a>,
    /// The cases that come with the problem. They are tried first.
    pub recorded: Vec<Case>,
    /// Where its failures are saved. `None` if its inputs are not declared, and so are no cases.
    pub case_file: Option<CaseFile>,
}

/// A right answer as a program would print it.
pub struct RightAnswer {
    pub text: String,
    /// Whether another answer is right too.
    pub is_tie: bool,
}

impl<'a, Got: ?Sized + 'a> Problem<'a, Got> {
    /// A problem that is known by its declaration.
    pub fn new(domain: Domain, judge: Arc<dyn Judge<Got> + 'a>) -> Self {
        Self {
            name: domain.to_string(),
            format: InputFormat::declared(domain.clone(), Framing::Eof),
            case_file: Some(CaseFile::of_own_problem(domain.clone())),
            oracle_budget: None,
            hints: Hints::default(),
            recorded: Vec::new(),
            domain,
            judge,
        }
    }

    /// `runner` must go by this problem's judge.
    pub fn check(&self, subject: &str, runner: Box<dyn Runner + 'a>) -> Check<'a> {
        Check {
            hints: self.hints.clone(),
            oracle_budget: self.oracle_budget,
            recorded: self.recorded.clone(),
            ..Check::new(&self.name, subject, runner, self.domain.clone())
        }
    }

    pub fn check_function(
        &self,
        subject: &str,
        function: impl Function<Own: Borrow<Got>> + 'a,
    ) -> Check<'a> {
        let runner = FunctionRunner::new(function, self.judge.clone(), self.format.clone());
        self.check(subject, Box::new(runner))
    }
}

impl<'a> Problem<'a> {
    /// `equations` are the oracle's, if it has any and no checker has a say.
    pub fn check_formula(
        &self,
        text: &str,
        formula: &Arc<Formula>,
        equations: Option<&Equations>,
    ) -> Check<'a> {
        let mut check = self.check_function(text.trim(), formula.clone());
        check.hints.numbers = written_numbers(text);
        check.hints.terms.read(text, &self.domain);
        check.hints.prover = equations
            .map(|equations| Arc::new(FormulaProver::new(formula.clone(), equations.clone())) as _);
        check
    }

    /// An answer counts as unknown unless the comparison passes it.
    pub fn answer(&self, case: &[Decimal]) -> Result<Result<RightAnswer, NoAnswer>, Halt> {
        let cases = [case].into_iter().collect();
        let options = RunOptions { oracle_budget: self.oracle_budget, ..RunOptions::default() };
        let input = BatchInput::new(&cases, &self.format, &options);
        let (expected, halt) = self.judge.expect(&input);
        halt.map_or(Ok(()), Err)?;
        let Some(text) = expected.text(0) else {
            return Ok(Err(expected.gaps()[0].unwrap_or(NoAnswer::Unknown)));
        };
        let verdict = expected.judge(0, &text)?.verdict;
        let (text, is_tie) =
            (String::from_utf8_lossy(&text).trim_end().into(), verdict == Verdict::Tie);
        Ok((is_tie || verdict == Verdict::Pass)
            .then_some(RightAnswer { text, is_tie })
            .ok_or(NoAnswer::Unknown))
    }
}
