//! A problem of the user's own: its inputs, its oracle and its comparison, from the options of `check`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::check::Arguments;
use super::{Stop, problem_file};
use crate::domain::{Decimal, Domain, Width};
use crate::engine::{Halt, Hints, RunOptions, Verdict};
use crate::judge::compare::{Exactly, Match, Prepared, Printed};
use crate::judge::compare::ulps::WithinUlps;
use crate::judge::compare::words::Words;
use crate::judge::compare::{AnswerForm, Closeness, Unread};
use crate::judge::{
    BatchInput, Computed, Equations, Formula, Framing, InputFormat, Judge, NoAnswer,
};
use crate::problem::case_dir::{CaseFile, own_name};
use crate::process::run::Program;
use crate::process::{Checker, Convention, Generator, Protocol, Reference, Validator, source};
use crate::text::quoted;

pub struct OwnProblem {
    /// What reports call it.
    pub name: String,
    /// `None` if the inputs come from a generator or from one file.
    pub case_file: Option<CaseFile>,
    /// The names under which its whole inputs are found. New ones are saved under the first.
    pub inputs_names: Vec<String>,
    pub protocol: Arc<Protocol>,
    pub judge: Box<dyn Judge<[u8]>>,
    pub hints: Hints<'static>,
    pub equations: Option<Equations>,
    pub generator: Option<Arc<Generator>>,
    pub validator: Option<Arc<Validator>>,
    /// The reference, the checker, the generator and the validator.
    pub helpers: Vec<Arc<Program>>,
}

impl OwnProblem {
    pub fn new(arguments: &Arguments) -> Result<Self, Stop> {
        let domain = domain(arguments)?;
        let reference = helper("--ref", &arguments.reference, arguments)?;
        let (checker, generator) =
            (checker(arguments)?, helper("--gen", &arguments.generator, arguments)?);
        let validator = helper("--validator", &arguments.validator, arguments)?;
        let helpers: Vec<_> =
            [&reference, &checker, &generator, &validator].into_iter().flatten().cloned().collect();
        // Release 0.2.0 went by the command as it was typed.
        let judged_by = match (&arguments.oracle, reference.as_ref().or(checker.as_ref())) {
            (None, Some(program)) => vec![program.identity(), program.to_string()],
            (text, _) => vec![text.clone().unwrap_or_default()],
        };
        if generator.is_none() && arguments.size.is_some() {
            return Err(Stop::usage(
                "--size is for --gen; in a declaration, the bounds give the sizes",
            ));
        }
        let generator =
            generator.map(|program| Arc::new(Generator::new(program, arguments.size.clone())));

        let settings = arguments.settings(Framing::Single);
        let framing = settings.framing.clone();
        let protocol = match (
            &domain,
            &generator,
            arguments.stdin.is_some() || arguments.tests.is_some(),
        ) {
            (Some(domain), ..) => {
                let format = InputFormat::declared(domain.clone(), framing.clone());
                Protocol::declared(domain.clone(), format, |_| true, settings)
            }
            (None, Some(generator), _) => Protocol::generated(generator.clone(), settings),
            (None, None, true) => Protocol::generated(Arc::default(), settings),
            (None, None, false) => {
                return Err(Stop::usage(
                    "name a problem, or say what the inputs of your own are, with --input or --gen",
                ));
            }
        };
        let equations = equations(arguments, domain.as_ref())?;
        if equations.as_ref().is_some_and(|equations| equations.code().is_numbered) {
            protocol.expect_numbers();
        }
        let plain = Hints { has_boundaries: reference.is_some(), climbs: true, ..Hints::default() };
        let hints = equations.as_ref().map_or(plain, Equations::hints);
        let has_oracle = hints.has_boundaries;
        let checker = checker.map(|program| {
            Checker::new(program, convention(arguments), protocol.settings.clone(), has_oracle)
        });
        let reference =
            reference.map(|program| Arc::new(Reference::new(program, protocol.clone())));
        let judge = judge(arguments, domain.as_ref(), equations.clone(), reference, checker)?;

        let (name, case_file, inputs_names) = match &arguments.file {
            Some(file) => (
                file.name.clone(),
                domain.map(|domain| CaseFile::of_problem_file(&file.name, domain)),
                vec![format!("file-{}", file.name.replace('.', "-"))],
            ),
            // With no file, a problem is known by who judges it, and by its framing.
            None => (
                "your problem".into(),
                domain.map(CaseFile::of_own_problem),
                judged_by.iter().map(|judge| own_name(&format!("{judge} {framing}"))).collect(),
            ),
        };
        let validator =
            validator.map(|program| Arc::new(Validator::new(program, protocol.clone())));
        Ok(Self {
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
        })
    }

    /// A problem file that has right answers and a declaration. `input` replaces fields of that.
    pub fn of_file(path: &str, input: Option<&str>) -> Result<(Self, Domain, Arguments), Stop> {
        let arguments = problem_file::read_alone(path, input)?;
        let problem = Self::new(&arguments)?;
        let domain = problem
            .case_file
            .as_ref()
            .filter(|_| problem.hints.has_boundaries)
            .map(|file| file.limits.clone());
        let domain = domain.ok_or(Stop::usage(format!(
            "{path:?}: this needs the keys `input`, and `oracle` or `ref`"
        )))?;
        Ok((problem, domain, arguments))
    }

    /// The right answer as a program would print it, and the verdict on that. It is a tie if
    /// another is right too.
    pub fn answer(
        &self,
        case: &[Decimal],
        budget: Option<u64>,
    ) -> Result<Result<(String, Verdict), NoAnswer>, Stop> {
        let (cases, options) = (
            [case].into_iter().collect(),
            RunOptions { oracle_budget: budget, ..RunOptions::default() },
        );
        let input = BatchInput::new(&cases, &self.protocol.format, &options);
        let (expected, halt) = self.judge.expect(&input);
        let answer = || {
            halt.map_or(Ok(()), Err)?;
            let Some(text) = expected.text(0) else {
                return Ok(Err(expected.gaps()[0].unwrap_or(NoAnswer::Unknown)));
            };
            Ok(match expected.judge(0, &text)?.verdict {
                verdict @ (Verdict::Pass | Verdict::Tie) => {
                    Ok((String::from_utf8_lossy(&text).trim_end().into(), verdict))
                }
                _ => Err(NoAnswer::Unknown),
            })
        };
        answer().map_err(|halt| self.stop(halt))
    }

    /// A fault of the equations, or a program that cannot start, is bad input.
    pub fn stop(&self, halt: Halt) -> Stop {
        let stop = Stop::of_halt(halt, &self.helpers);
        let is_refused =
            self.equations.as_ref().is_some_and(|equations| equations.refusal().is_some());
        if is_refused { Stop::usage(stop.message) } else { stop }
    }
}

pub fn domain(arguments: &Arguments) -> Result<Option<Domain>, Stop> {
    let refuse = |place: &str| {
        let place = place.to_owned();
        move |error| Stop::usage(format!("{place}: {error}"))
    };
    let declared = arguments.file.as_ref().and_then(|file| {
        Some(
            file.input
                .as_ref()?
                .parse::<Domain>()
                .map_err(refuse(&format!("{:?}, input", file.name))),
        )
    });
    match (declared.transpose()?, &arguments.input) {
        (Some(declared), Some(spec)) => declared.replacing(spec, None).map(Some),
        (None, Some(spec)) => spec.parse().map(Some),
        (declared, None) => Ok(declared.filter(|_| arguments.generator.is_none())),
    }
    .map_err(refuse("--input"))
}

fn equations(arguments: &Arguments, domain: Option<&Domain>) -> Result<Option<Equations>, Stop> {
    let Some(text) = &arguments.oracle else { return Ok(None) };
    let domain =
        domain.ok_or(Stop::usage("--oracle needs --input, whose fields are its variables"))?;
    let place = arguments
        .file
        .as_ref()
        .filter(|file| file.options.iter().any(|option| option == "--oracle"));
    let place = place.map_or("--oracle".into(), |file| format!("{:?}, oracle", file.name));
    Equations::new(text, domain).map(Some).map_err(|error| Stop::usage(format!("{place}: {error}")))
}

pub fn closeness(arguments: &Arguments, width: Option<Width>) -> Result<Option<Closeness>, Stop> {
    let answers = width.unwrap_or(Width::Double);
    let [relative, absolute] = [&arguments.relative, &arguments.absolute]
        .map(|own| own.clone().or(arguments.tolerance.clone()));
    let closeness = match arguments.builtin.ulps {
        _ if arguments.measures => Some(Ok(Closeness::Ulps(WithinUlps::measuring(answers)))),
        Some(ulps) => Some(WithinUlps::of(answers, ulps).map(Closeness::Ulps)),
        None if relative.is_none() && absolute.is_none() => None,
        None => Some(Closeness::within(relative, absolute, width)),
    };
    closeness.transpose().map_err(Stop::usage)
}

pub fn formula(text: &str, arguments: &Arguments, domain: &Domain) -> Result<Formula, Stop> {
    Formula::new(text, domain, arguments.digits, closeness(arguments, domain.width())?)
        .map_err(|error| Stop::usage(format!("--candidate: {error}")))
}

pub fn checker(arguments: &Arguments) -> Result<Option<Arc<Program>>, Stop> {
    Ok(helper("--checker", &arguments.checker, arguments)?.or(helper(
        "--output-validator",
        &arguments.output_validator,
        arguments,
    )?))
}

pub fn convention(arguments: &Arguments) -> Convention {
    if arguments.output_validator.is_some() { Convention::Kattis } else { Convention::Testlib }
}

fn judge(
    arguments: &Arguments,
    domain: Option<&Domain>,
    equations: Option<Equations>,
    reference: Option<Arc<Reference>>,
    checker: Option<Checker>,
) -> Result<Box<dyn Judge<[u8]>>, Stop> {
    let Arguments { digits, modulus, builtin, budget, ignore_case, .. } = arguments;
    let closeness = closeness(arguments, domain.and_then(Domain::width))?;
    if builtin.tie_window.is_some() && digits.is_none() {
        return Err(Stop::usage("--tie-window is for built-in problems, and for --digits"));
    }
    if let Some((equations, domain)) = equations.zip(domain) {
        let formula = arguments.candidate.first().map(|text| formula(text, arguments, domain));
        let formula = formula.transpose()?;
        let floats = formula.as_ref().and_then(Formula::floats);
        let exactly = || {
            let rule = match (*digits, modulus.clone(), closeness.clone()) {
                (Some(places), ..) => Match::digits(places, builtin.tie_window.clone()),
                (_, Some(modulus), ..) => Match::modulo(modulus),
                (.., near) => Ok(near.map_or(Match::Equal, |near| Match::near(near, floats))),
            };
            rule.map(|rule| Exactly { rule, ignore_case: *ignore_case }).map_err(Stop::usage)
        };
        return Ok(match checker {
            Some(checker) => Box::new((Printed(equations, exactly()?), checker)),
            None if formula.is_some() => Box::new((equations, exactly()?)),
            None => Box::new((Prepared(Printed(equations, exactly()?)), exactly()?)),
        });
    }
    if digits.is_some() || modulus.is_some() || (budget.is_some() && arguments.candidate.is_empty())
    {
        return Err(Stop::usage(
            "--digits, --mod and --budget need --oracle; with --ref, use --tolerance, --relative or --ulps",
        ));
    }
    if closeness.is_some() && checker.is_some() {
        return Err(Stop::usage(
            "--ulps cannot be used with --checker, which alone says what is right",
        ));
    }
    Ok(match (reference, checker) {
        (Some(reference), Some(checker)) => Box::new((reference, checker)),
        (Some(reference), None) => {
            let (mut words, own) =
                (Words::exact(*ignore_case, AnswerForm::LikeExpected), reference.clone());
            if let Some(closeness) = closeness {
                words = words.within(closeness, move |word, count| own.numbers_at(word, count));
            }
            Box::new((reference, words))
        }
        (None, checker) => {
            let nothing = Computed::new("nothing", Duration::ZERO, |_| Some(Vec::new()));
            match checker {
                Some(checker) => Box::new((nothing, checker)),
                None if arguments.tests.is_some()
                    || (closeness.is_none() && !ignore_case && arguments.candidate.is_empty()) =>
                {
                    Box::new((nothing, Unread))
                }
                None => {
                    return Err(Stop::usage(
                        "nothing says what is right; give --oracle, --ref or --checker",
                    ));
                }
            }
        }
    })
}

/// A command is split into words as a shell would, unless all of it is the name of a file.
pub fn helper(
    option: &str,
    command: &Option<String>,
    arguments: &Arguments,
) -> Result<Option<Arc<Program>>, Stop> {
    let Some(command) = command else { return Ok(None) };
    let refuse = |cause: &dyn std::fmt::Display| Stop::usage(format!("{option}: {cause}"));
    let words = if Path::new(command).is_file() {
        Ok(vec![command.into()])
    } else {
        shell_words::split(command)
    };
    let words = words.map_err(|cause| refuse(&format!("{cause} in {}", quoted(command))))?;
    let program =
        source::program(words.into_iter().map(Into::into).collect(), &arguments.build_options()?);
    program.map(|program| Some(program.into())).map_err(|cause| refuse(&cause))
}
