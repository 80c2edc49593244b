//! From a statement to its problem, with the programs that judge it.

use std::sync::Arc;
use std::time::Duration;

use super::case_dir::{CaseFile, own_name};
use super::{CommandError, Fallible, Problem, Statement, refuse};
use crate::domain::{Decimal, Domain, Width};
use crate::engine::{Check, Halt, Hints};
use crate::judge::compare::words::Words;
use crate::judge::compare::{Prepared, Printed, Unread};
use crate::judge::{Computed, Equations, Formula, Framing, InputFormat, Judge};
use crate::process::run::{self, Program};
use crate::process::{
    Checker, Convention, Generator, ProgramRunner, Protocol, Reference, SeedSearch, Settings,
    Validator,
};

/// A problem of the command line, with the parts of it that commands also use on their own.
pub struct StatedProblem {
    pub problem: Problem<'static>,
    pub protocol: Arc<Protocol>,
    /// The names under which its whole inputs are found. New ones are saved under the first.
    pub inputs_names: Vec<String>,
    pub equations: Option<Equations>,

    pub validator: Option<Arc<Validator>>,
    pub reference: Option<Arc<Program>>,
    pub checker: Option<Arc<Program>>,
    /// Every program that will be run.
    pub programs: Vec<Arc<Program>>,
    pub notes: Vec<String>,
}

impl Problem<'static> {
    pub fn check_program(
        &self,
        program: &Arc<Program>,
        protocol: &Arc<Protocol>,
        is_sanitized: bool,
    ) -> Check<'static> {
        let runner =
            ProgramRunner::new(program.clone(), protocol.clone(), self.judge.clone(), is_sanitized);
        self.check(&program.to_string(), Box::new(runner))
    }
}

impl StatedProblem {
    /// `domain` is the statement's. `formula` is the subject, if that is one.
    pub fn new(
        statement: &Statement,
        domain: Option<Domain>,
        formula: Option<&Formula>,
    ) -> Fallible<Self> {
        let reference = statement.helper("--ref", &statement.reference)?;
        let checker = statement.helper("--checker", &statement.checker)?;
        let checker =
            checker.or(statement.helper("--output-validator", &statement.output_validator)?);
        let generator = statement.helper("--gen", &statement.generator)?;
        let validator = statement.helper("--validator", &statement.validator)?;
        let programs: Vec<_> =
            [&reference, &checker, &generator, &validator].into_iter().flatten().cloned().collect();
        ensure_sendable(domain.as_ref().filter(|_| !programs.is_empty()))?;
        let generator =
            generator.map(|program| Arc::new(Generator::new(program, statement.sizes.clone())));
        let (protocol, equations) =
            (statement.protocol(domain.clone(), generator), statement.equations(domain.as_ref())?);
        let (mut notes, framing) = (Vec::new(), &protocol.settings.framing);

        let (mut problem, inputs_names) = if let Some(builtin) = statement.builtin {
            notes = builtin.likely_slips(statement.input.as_deref(), &statement.tolerance)?;
            (
                builtin.problem(protocol.cases(), builtin.judge(&statement.tolerance)?),
                vec![builtin.name.into()],
            )
        } else {
            let has_oracle = equations.is_some() || reference.is_some();
            let own_checker = checker
                .clone()
                .map(|program| statement.checker(program, &protocol.settings, has_oracle));
            let own_reference = reference
                .clone()
                .map(|program| Arc::new(Reference::new(program, protocol.clone())));
            let (width, exact) = (domain.as_ref().and_then(Domain::width), equations.clone());
            let judge = statement.judge(width, exact, own_reference, own_checker, formula)?;
            let plain = Hints { climbs: true, has_gaps: true, ..Hints::default() };
            let hints = equations.as_ref().map_or(plain, Equations::hints);
            let (name, case_file, inputs_names) =
                statement.names(domain, reference.as_deref().or(checker.as_deref()));
            (
                Problem { name, case_file, hints, ..Problem::new(protocol.cases(), judge) },
                inputs_names,
            )
        };
        (problem.format, problem.oracle_budget) = (protocol.format.clone(), statement.budget);
        if equations.as_ref().is_some_and(|equations| equations.code().is_numbered) {
            protocol.expect_numbers();
        }
        if statement.answer_lines.is_some() && *framing == Framing::Single {
            notes.push("--answer-lines has no effect where each case has its own run".into());
        }
        let validator =
            validator.map(|program| Arc::new(Validator::new(program, protocol.clone())));
        Ok(Self {
            problem,
            protocol,
            inputs_names,
            equations,
            validator,
            reference,
            checker,
            programs,
            notes,
        })
    }

    /// For a command that needs declared inputs and their right answers, and has no subject.
    pub fn with_answers(statement: &Statement) -> Fallible<Self> {
        let domain = statement.declared_domain()?;
        if statement.builtin.is_none()
            && statement.oracle.is_none()
            && statement.reference.is_none()
        {
            return Err(statement.lacks("`oracle` or `ref`", "--oracle or --ref"));
        }
        let mut stated = Self::new(statement, Some(domain), None)?;
        stated.prepare().map(|()| stated)
    }

    /// Call it once its programs are all built.
    pub fn prepare(&mut self) -> Fallible {
        if !self.programs.is_empty() {
            self.notes.extend(prepare_for_programs(self.protocol.settings.memory)?);
        }
        Ok(())
    }

    /// The search where there is no declaration. `stored` are valid inputs that it may change.
    pub fn seed_search(&self, stored: Vec<String>) -> SeedSearch {
        let (protocol, generator) = (self.protocol.clone(), self.protocol.shared_generator());
        SeedSearch { protocol, generator, validator: self.validator.clone(), stored }
    }

    /// It is bad input if a program cannot start, or the equations have a fault.
    pub fn error(&self, halt: Halt) -> CommandError {
        let is_refused = self.programs.iter().any(|program| program.refusal().is_some())
            || self.equations.as_ref().is_some_and(|equations| equations.refusal().is_some());
        let error = CommandError::from(halt);
        if is_refused { CommandError::usage(error.message) } else { error }
    }
}

/// Sets this process up to run programs as a judge does. Gives a note if their stack stays below this memory limit.
pub fn prepare_for_programs(memory: u64) -> Fallible<Option<String>> {
    run::adopt_orphans().map_err(CommandError::usage)?;
    let has_stack = run::allow_stack(memory.max(Settings::MEMORY)).map_err(CommandError::usage)?;
    Ok((!has_stack).then(|| {
        "the system's hard limit keeps the stack below the memory limit (ulimit -Hs)".into()
    }))
}

/// Refuses a domain whose cases a program could not read.
pub fn ensure_sendable(domain: Option<&Domain>) -> Fallible<()> {
    let Some(name) = domain.and_then(Domain::unsendable) else { return Ok(()) };
    let advice = format!(
        "for a program, print its length first, as in `n:0..9; {name}[n]:…`, and list visible characters"
    );
    let cause = format!(
        "{name} may be empty or hold any character, which only a function or a formula can be given; {advice}"
    );
    Err(CommandError::usage(cause).at("--input"))
}

impl Statement {
    fn protocol(&self, domain: Option<Domain>, generator: Option<Arc<Generator>>) -> Arc<Protocol> {
        let settings = self.settings();
        let Some(domain) = domain else {
            return Protocol::generated(generator.unwrap_or_default(), settings);
        };
        let declared = InputFormat::declared(domain.clone(), settings.framing.clone());
        let format = self.builtin.map_or(declared, |own| own.format(settings.framing.clone()));
        let always: fn(&[Decimal]) -> bool = |_| true;
        let is_specified = self.builtin.map_or(always, |own| own.cases().is_specified);
        Protocol::declared(domain, format, is_specified, settings)
    }

    /// The names of a problem of the user's own: in reports, of its case file, and of its saved inputs.
    fn names(
        &self,
        domain: Option<Domain>,
        judge: Option<&Program>,
    ) -> (String, Option<CaseFile>, Vec<String>) {
        if let Some(file) = &self.file {
            let case_file = domain.map(|domain| CaseFile::of_problem_file(&file.name, domain));
            let inputs_name = format!("file-{}", file.name.replace('.', "-"));
            return (file.name.clone(), case_file, vec![inputs_name]);
        }
        // With no file, a problem is known by who judges it and by its framing. Release 0.2.0
        // saved inputs under the judge's command as it was typed.
        let judges = match (&self.oracle, judge) {
            (None, Some(program)) => vec![program.identity(), program.to_string()],
            (text, _) => vec![text.clone().unwrap_or_default()],
        };
        let inputs_names =
            judges.iter().map(|judge| own_name(&format!("{judge} {}", self.settings().framing)));
        ("your problem".into(), domain.map(CaseFile::of_own_problem), inputs_names.collect())
    }

    pub fn checker(&self, program: Arc<Program>, settings: &Settings, has_oracle: bool) -> Checker {
        let convention =
            if self.output_validator.is_some() { Convention::Kattis } else { Convention::Testlib };
        let flags = self.validator_flags.clone();
        Checker::new(program, (convention, flags), settings.clone(), has_oracle)
    }

    /// Pairs the oracle with the comparison.
    fn judge(
        &self,
        width: Option<Width>,
        equations: Option<Equations>,
        reference: Option<Arc<Reference>>,
        checker: Option<Checker>,
        formula: Option<&Formula>,
    ) -> Fallible<Arc<dyn Judge<[u8]>>> {
        self.ensure_consistent(formula.is_some())?;
        let floats = formula.and_then(Formula::floats).filter(|_| self.oracle.is_some());
        let comparison = || self.tolerance.comparison(width, floats).map_err(CommandError::usage);
        let nothing = Computed::new("nothing", Duration::ZERO, |_| Some(Vec::new()));
        let printed = |equations| comparison().map(|exactly| Printed(equations, exactly));
        Ok(match (equations, reference, checker) {
            (Some(exact), _, Some(checker)) => Arc::new((printed(exact)?, checker)),
            (Some(exact), _, None) if formula.is_some() => Arc::new((exact, comparison()?)),
            (Some(exact), _, None) => Arc::new((Prepared(printed(exact)?), comparison()?)),
            (None, Some(reference), Some(checker)) => Arc::new((reference, checker)),
            (None, Some(reference), None) => {
                let own = reference.clone();
                let numbers_at = move |word, count| own.numbers_at(word, count);
                Arc::new((reference, Words::new(comparison()?, numbers_at)))
            }
            (None, None, Some(checker)) => Arc::new((nothing, checker)),
            (None, None, None) => Arc::new((nothing, Unread)),
        })
    }

    /// Refuses an option that would have no effect, as its user expects one.
    fn ensure_consistent(&self, has_formula: bool) -> Fallible {
        let Self { tolerance, oracle, reference, .. } = self;
        let needs_equations = tolerance.digits.is_some()
            || tolerance.modulus.is_some()
            || (self.budget.is_some() && !has_formula);
        let needs_answers = tolerance.is_approximate() || tolerance.ignore_case || has_formula;
        let has_answers =
            oracle.is_some() || reference.is_some() || self.has_checker() || self.tests.is_some();
        if self.sizes.is_some() && self.generator.is_none() {
            refuse!("--size is for --gen; in a declaration, the bounds give the sizes");
        } else if !self.validator_flags.is_empty() && self.output_validator.is_none() {
            refuse!("--validator-flags is for --output-validator");
        } else if tolerance.tie_window.is_some() && tolerance.digits.is_none() {
            refuse!("--tie-window is for built-in problems, and for --digits");
        } else if oracle.is_none() && needs_equations {
            refuse!(
                "--digits, --mod and --budget need --oracle; with --ref, use --tolerance, --relative or --ulps"
            );
        } else if oracle.is_none() && tolerance.is_approximate() && self.has_checker() {
            refuse!("--ulps cannot be used with --checker, which alone says what is right");
        } else if needs_answers && !has_answers {
            refuse!("nothing says what is right; give --oracle, --ref or --checker");
        }
        Ok(())
    }
}
