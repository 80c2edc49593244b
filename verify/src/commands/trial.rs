//! From the options of `check` to the check that they ask for.

use std::sync::Arc;

use super::Arguments;
use super::subject::Subject;
use crate::cli::Stop;
use crate::cli::own::OwnProblem;
use crate::domain::Width;
use crate::engine::{Check, CheckRecord, Halt, Outcome, RunOptions, Runner};
use crate::games::{self, Builtin, Paired, Request};
use crate::judge::compare::Tolerance;
use crate::judge::{Equations, Formula, Framing, FunctionRunner};
use crate::problem::case_dir::CaseFile;
use crate::process::run::{self, Program};
use crate::process::{Protocol, SeedSearch, Settings, Validator, ValidatorError};

pub struct Setup {
    pub check: Check<'static>,
    pub framing: Framing,
    /// Where its cases are saved. A generator's inputs are not cases.
    pub case_file: Option<CaseFile>,
    /// The names under which its whole inputs are found. New ones are saved under the first.
    pub inputs_names: Vec<String>,
    /// Every program that will be run.
    pub programs: Vec<Arc<Program>>,
    /// Present if the subject is a program.
    pub subject: Option<(Subject, Arc<Protocol>)>,
    pub equations: Option<Equations>,
    pub formula: Option<Arc<Formula>>,
    pub validator: Option<Arc<Validator>>,
    /// Why a candidate gets only a part of the domain.
    pub narrowed: Option<String>,
    pub notes: Vec<String>,
}

impl Setup {
    pub fn new(arguments: &Arguments) -> Result<Self, Stop> {
        let problem = arguments
            .problem
            .as_deref()
            .filter(|_| arguments.file.is_none())
            .map(games::find)
            .transpose()?;
        if arguments.candidate.len() + usize::from(!arguments.command.is_empty()) != 1 {
            return Err(Stop::usage(
                "name the program to check after --, or else one built-in solution or formula with --candidate",
            ));
        }
        problem.map_or_else(|| Self::own(arguments), |problem| Self::builtin(problem, arguments))
    }

    fn builtin(problem: &Builtin, arguments: &Arguments) -> Result<Self, Stop> {
        let own_options = [
            ("--ref", arguments.reference.is_some()),
            ("--checker", arguments.checker.is_some()),
            ("--output-validator", arguments.output_validator.is_some()),
            ("--gen", arguments.generator.is_some()),
            ("--size", arguments.size.is_some()),
            ("--validator", arguments.validator.is_some()),
            ("--oracle", arguments.oracle.is_some()),
            ("--budget", arguments.budget.is_some()),
            ("--digits", arguments.digits.is_some()),
            ("--mod", arguments.modulus.is_some()),
            ("--relative", arguments.relative.is_some()),
            ("--absolute", arguments.absolute.is_some()),
            ("--tolerance", arguments.tolerance.is_some()),
            ("--answer-lines", arguments.answer_lines.is_some()),
        ];
        if let Some((option, _)) = own_options.iter().find(|(_, is_given)| *is_given) {
            let name = problem.name;
            return Err(Stop::usage(format!(
                "{option} is for a problem of your own; {name} has its oracle and its rule"
            )));
        }
        if arguments.is_given() && arguments.input.is_some() {
            return Err(Stop::usage("a given case of a built-in problem needs no --input"));
        }
        // A given case may lie outside the default domain.
        let input = arguments.is_given().then(|| problem.limits.into()).or(arguments.input.clone());
        let tolerance =
            Tolerance { ignore_case: arguments.ignore_case, ..arguments.builtin.tolerance() };
        let (request, settings) =
            (Request { input, tolerance }, arguments.settings(problem.framing()));
        let (mut subject, mut narrowed, framing) = (None, None, settings.framing.clone());
        let notes = problem.likely_slips(&request)?;
        let check = if let Some(name) = arguments.candidate.first() {
            if let Some(option) = arguments.program_option() {
                return Err(Stop::usage(format!(
                    "{option} is for a program, and cannot be used with --candidate"
                )));
            }
            let (check, (_, candidate)) =
                (problem.check(name, &request)?, problem.candidate(name)?);
            if check.domain.to_string() != problem.domain(request.input.as_deref())?.to_string() {
                narrowed = Some(format!("{name} takes numbers up to {}", candidate.largest));
            }
            check
        } else {
            let (program, ()) = Subject::new(arguments, || ())?;
            let domain = problem.domain(request.input.as_deref())?;
            let (format, is_specified) =
                (problem.format(framing.clone()), problem.cases().is_specified);
            let protocol = Protocol::declared(domain.clone(), format, is_specified, settings);
            let runner = program.runner(protocol.clone(), problem.judge(&request.tolerance)?);
            let name = subject.insert((program, protocol)).0.plain.to_string();
            problem.check_of(&name, Paired { runner, row_filter: None }, domain)
        };
        let programs = subject.iter().map(|(subject, _)| subject.plain.clone()).collect();
        let (case_file, inputs_names) = (Some(problem.case_file()), vec![problem.name.into()]);
        Ok(Self {
            check,
            framing,
            case_file,
            inputs_names,
            programs,
            subject,
            equations: None,
            formula: None,
            validator: None,
            narrowed,
            notes,
        })
    }

    fn own(arguments: &Arguments) -> Result<Self, Stop> {
        let (program, problem) = if arguments.candidate.is_empty() {
            Subject::new(arguments, || OwnProblem::new(arguments))
                .map(|(subject, problem)| (Some(subject), problem))?
        } else {
            (None, OwnProblem::new(arguments))
        };
        let OwnProblem {
            name,
            case_file,
            inputs_names,
            protocol,
            judge,
            hints,
            equations,
            generator,
            validator,
            helpers,
        } = problem?;
        let (framing, mut notes) = (protocol.settings.framing.clone(), Vec::new());
        if arguments.answer_lines.is_some() && framing == Framing::Single {
            notes.push("--answer-lines has no effect where each case has its own run".into());
        }
        let domain = protocol.cases();
        let (subject, runner, formula): (_, Box<dyn Runner>, _) = match &program {
            Some(program) => {
                (program.plain.to_string(), program.runner(protocol.clone(), judge), None)
            }
            None if case_file.is_none() => {
                return Err(Stop::usage("a formula needs --input, whose fields are its variables"));
            }
            None => {
                let text = &arguments.candidate[0];
                let formula = Arc::new(crate::cli::own::formula(text, arguments, &domain)?);
                let runner = FunctionRunner::new(formula.clone(), judge, protocol.format.clone());
                (text.trim().into(), Box::new(runner), Some(formula))
            }
        };
        let mut check = Check {
            hints,
            oracle_budget: arguments.budget,
            ..Check::new(&name, &subject, runner, domain)
        };
        if let (Some(formula), Some(equations), Some(ulps)) =
            (formula.clone(), &equations, arguments.builtin.ulps)
            && check.domain.width() == Some(Width::Single)
            && helpers.is_empty()
        {
            check.hints.row_filter =
                equations.float_filter(ulps, Arc::new(move |values| formula.map(values)));
        }
        if case_file.is_none() {
            let (generator, validator) = (generator.unwrap_or_default(), validator.clone());
            check.search =
                Box::new(SeedSearch { protocol: protocol.clone(), generator, validator });
        }
        let programs = program.iter().map(|subject| subject.plain.clone()).chain(helpers).collect();
        Ok(Self {
            check,
            framing,
            case_file,
            inputs_names,
            programs,
            subject: program.map(|program| (program, protocol)),
            equations,
            formula,
            validator,
            narrowed: None,
            notes,
        })
    }

    /// Sets this process up to run programs as a judge does.
    pub fn prepare(&mut self, arguments: &Arguments) -> Result<(), Stop> {
        arguments.search.start_threads()?;
        self.prepare_programs(arguments)
    }

    pub fn prepare_programs(&mut self, arguments: &Arguments) -> Result<(), Stop> {
        if !self.programs.is_empty() {
            run::adopt_orphans().map_err(Stop::usage)?;
            let memory = arguments.memory.unwrap_or(0).max(Settings::MEMORY);
            if !run::allow_stack(memory).map_err(Stop::usage)? {
                self.notes.push(
                    "the system's hard limit keeps the stack below the memory limit (ulimit -Hs)"
                        .into(),
                );
            }
        }
        Ok(())
    }

    /// Adds the notes to a record, unless running showed that the input was bad.
    pub fn finish(&mut self, record: &mut CheckRecord) -> Result<(), Stop> {
        self.ensure_sound(record.outcome == Outcome::Fail)?;
        if let Some(found) = &record.findings.counterexample {
            let input = found.verbatim.as_deref().unwrap_or(found.input.as_bytes());
            self.validate(|validator| validator.vouch(input, &RunOptions::default()))?;
        }
        let found = record
            .findings
            .counterexample
            .as_ref()
            .and_then(|found| self.check.domain.read(&found.case).ok());
        self.notes.extend(
            self.formula.iter().zip(found).filter_map(|(formula, case)| formula.blame(&case)),
        );
        record.findings.notes.append(&mut self.notes);
        Ok(())
    }

    /// An input that the validator rejects is bad input. If it breaks down itself, there is no verdict.
    pub fn validate(&self, ask: impl FnOnce(&Validator) -> Result<(), Halt>) -> Result<(), Stop> {
        self.validator.as_deref().map_or(Ok(()), ask).map_err(|halt| match halt {
            Halt::Failed(error)
                if matches!(error.downcast_ref(), Some(ValidatorError::Rejects { .. })) =>
            {
                Stop::usage(error)
            }
            halt => Stop::of_halt(halt, &self.programs),
        })
    }

    /// An error if running has shown that a program cannot start, or that the equations have a fault.
    pub fn ensure_sound(&mut self, has_counterexample: bool) -> Result<(), Stop> {
        if let Some(refusal) = self.programs.iter().find_map(|program| program.refusal()) {
            return Err(Stop::usage(refusal));
        }
        if let Some(refusal) = self.equations.as_ref().and_then(Equations::refusal) {
            // A counterexample rests only on the cases that the equations did answer.
            if !has_counterexample {
                return Err(Stop::usage(refusal));
            }
            self.notes.push(format!("the equations have a fault: {refusal}"));
        }
        Ok(())
    }

    /// A hash of the files of all the programs, unless the subject is built in.
    pub fn build(&self) -> Option<String> {
        let mut hasher = crc32fast::Hasher::new();
        self.programs.iter().for_each(|program| program.hash_files(&mut hasher));
        (!self.programs.is_empty() || self.formula.is_some())
            .then(|| format!("{:08x}", hasher.finalize()))
    }
}
