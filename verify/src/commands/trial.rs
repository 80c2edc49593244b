//! One subject with the problem that it is held to.

use std::panic::resume_unwind;
use std::sync::Arc;

use crate::domain::Width;
use crate::engine::{Check, CheckRecord, Halt, Observer, Outcome, RunOptions};
use crate::judge::{Equations, Formula, Framing};
use crate::problem::{CommandError, Fallible, Request, StatedProblem, ensure_sendable, refuse};
use crate::process::run::Program;
use crate::process::{Validator, ValidatorError, source};

pub struct Trial<'a> {
    pub request: &'a Request,
    pub observer: &'a dyn Observer,
    pub stated: StatedProblem,
    pub check: Check<'static>,
    /// Present if the subject is a program, and if it is a formula.
    pub program: Option<Arc<Program>>,
    pub formula: Option<Arc<Formula>>,
}

type TrialParts = (StatedProblem, Check<'static>, Option<Arc<Program>>, Option<Arc<Formula>>);

impl<'a> Trial<'a> {
    /// The subject is the candidate, or else the request's program.
    pub fn new(
        request: &'a Request,
        candidate: Option<&str>,
        observer: &'a dyn Observer,
    ) -> Fallible<Self> {
        let (mut stated, check, program, formula) = match candidate {
            Some(candidate) => Self::of_candidate(request, candidate),
            None => Self::of_program(request),
        }?;
        stated.prepare()?;
        Ok(Self { request, observer, stated, check, program, formula })
    }

    /// The program is built while the problem's own are.
    fn of_program(request: &'a Request) -> Fallible<TrialParts> {
        let (statement, domain) = (&request.statement, request.statement.domain()?);
        if domain.is_none() && request.first_among("gen stdin tests").is_none() {
            refuse!(
                "name a problem, or say what the inputs of your own are, with --input or --gen"
            );
        }
        ensure_sendable(domain.as_ref())?;
        let (program, stated) = std::thread::scope(|scope| {
            let program = scope
                .spawn(|| source::subject(request.command.clone(), &statement.build_options()));
            let stated = StatedProblem::new(statement, domain, None);
            (program.join().unwrap_or_else(|panic| resume_unwind(panic)), stated)
        });
        let (program, mut stated) = (Arc::new(program.map_err(CommandError::usage)?), stated?);
        stated.programs.insert(0, program.clone());
        let StatedProblem { problem, protocol, .. } = &stated;
        let mut check = problem.check_program(&program, protocol, true);
        check.hints.numbers = program.written_numbers();
        check.hints.terms.add_moduli(&check.hints.numbers);
        if problem.case_file.is_none() {
            check.search = Box::new(stated.seed_search(Vec::new()));
        }
        Ok((stated, check, Some(program), None))
    }

    /// For a built-in problem the candidate is a name, and otherwise a formula.
    fn of_candidate(request: &'a Request, candidate: &str) -> Fallible<TrialParts> {
        let statement = &request.statement;
        let domain = statement.domain()?.ok_or(CommandError::usage(
            "a formula needs --input, whose fields are its variables",
        ))?;
        if let Some(builtin) = statement.builtin {
            if let Some(option) = request.first_among("framing timeout memory batch ignore-case") {
                refuse!("--{option} is for a program, and cannot be used with --candidate");
            }
            let check =
                builtin.check(candidate, statement.input.as_deref(), &statement.tolerance)?;
            let stated = StatedProblem::new(statement, Some(domain), None)?;
            return Ok((stated, check, None, None));
        }
        let formula = Formula::new(candidate, &domain, &statement.tolerance);
        let formula =
            Arc::new(formula.map_err(|error| CommandError::usage(error).at("--candidate"))?);
        let stated = StatedProblem::new(statement, Some(domain), Some(&formula))?;
        let equations = stated.equations.as_ref().filter(|_| !statement.has_checker());
        let mut check = stated.problem.check_formula(candidate, &formula, equations);
        if let (Some(equations), Some(ulps)) = (&stated.equations, statement.tolerance.ulps)
            && check.domain.width() == Some(Width::Single)
            && stated.programs.is_empty()
        {
            let formula = formula.clone();
            check.hints.row_filter =
                equations.float_filter(ulps, Arc::new(move |values| formula.map(values)));
        }
        Ok((stated, check, None, Some(formula)))
    }

    pub fn framing(&self) -> &Framing {
        &self.stated.protocol.settings.framing
    }

    /// Whether its inputs are cases of a declaration.
    pub fn is_declared(&self) -> bool {
        self.stated.problem.case_file.is_some()
    }

    /// Adds the notes and the replay line to a record, unless running showed that the input was bad.
    pub fn finish(&mut self, record: &mut CheckRecord) -> Fallible {
        self.ensure_sound(record.outcome == Outcome::Fail)?;
        if let Some(found) = &record.findings.counterexample {
            self.validate(|validator| validator.vouch(found.bytes(), &RunOptions::default()))?;
            let case = self.check.domain.read(&found.case).ok();
            self.stated.notes.extend(
                self.formula.iter().zip(case).filter_map(|(formula, case)| formula.blame(&case)),
            );
        }
        record.findings.notes.append(&mut self.stated.notes);
        super::replay_line::attach(record, self);
        super::replay_line::keep_slowest(record, self);
        Ok(())
    }

    /// An input that the validator rejects is bad input. If it breaks down itself, there is no verdict.
    pub fn validate(&self, ask: impl FnOnce(&Validator) -> Result<(), Halt>) -> Fallible {
        self.stated.validator.as_deref().map_or(Ok(()), ask).map_err(|halt| match halt {
            Halt::Failed(error)
                if matches!(error.downcast_ref(), Some(ValidatorError::Rejects { .. })) =>
            {
                CommandError::usage(error)
            }
            halt => self.stated.error(halt),
        })
    }

    /// An error if running has shown that a program cannot start, or that the equations have a fault.
    pub fn ensure_sound(&mut self, has_counterexample: bool) -> Fallible {
        let StatedProblem { programs, equations, notes, .. } = &mut self.stated;
        if let Some(refusal) = programs.iter().find_map(|program| program.refusal()) {
            return Err(CommandError::usage(refusal));
        }
        match equations.as_ref().and_then(Equations::refusal) {
            // A counterexample rests only on the cases that the equations did answer.
            Some(refusal) if has_counterexample => {
                notes.push(format!("the equations have a fault: {refusal}"))
            }
            Some(refusal) => return Err(CommandError::usage(refusal)),
            None => {}
        }
        Ok(())
    }

    /// A hash of the files of all the programs, unless the subject is built in.
    pub fn build(&self) -> Option<String> {
        let mut hasher = crc32fast::Hasher::new();
        self.stated.programs.iter().for_each(|program| program.hash_files(&mut hasher));
        (self.program.is_some() || self.formula.is_some())
            .then(|| format!("{:08x}", hasher.finalize()))
    }
}
