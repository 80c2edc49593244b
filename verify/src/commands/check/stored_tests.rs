//! `--tests`: a setter's inputs with their answers. They are run before any search, and the
//! declaration, the validator and the reference are held to them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::subject::Subject;
use super::{Arguments, Setup, given, saved, second_look, test_folder};
use crate::cli::{Status, Stop, own, replay_command};
use crate::engine::{
    Check, CheckRecord, Counterexample, Input, Kind, Observer, Outcome, Plan, Share,
};
use crate::games;
use crate::judge::compare::real_places::RealPlaces;
use crate::judge::compare::words::Words;
use crate::judge::compare::{AnswerForm, Tolerance};
use crate::judge::{Computed, Framing, Judge};
use crate::problem::case_dir::read_text;
use crate::process::run::Program;
use crate::process::{Checker, Protocol, Settings};
use crate::text::counted;

struct Test {
    path: PathBuf,
    bytes: Vec<u8>,
    answer: Vec<u8>,
    /// Its cases, if there is a declaration.
    declared: Option<Input>,
}

/// The record, if the check ends here: with a failure, or as there is nothing else to try.
pub fn run(
    arguments: &Arguments,
    setup: &mut Setup,
    observer: &dyn Observer,
) -> Result<Option<CheckRecord>, Stop> {
    let (Some(folder), Some((subject, _))) = (&arguments.tests, &setup.subject) else {
        return Ok(None);
    };
    let tests = load(folder, setup)?;
    let (checker, mut reference) =
        (own::checker(arguments)?, own::helper("--ref", &arguments.reference, arguments)?);
    let is_exact =
        setup.equations.is_some() || (arguments.problem.is_some() && arguments.file.is_none());
    let (mut last, mut differing) = (None, Vec::new());
    for test in &tests {
        let judged = |subject: &Subject| {
            let check = test.check(subject, checker.clone(), arguments, setup)?;
            let input =
                Input { cases: vec![vec![0.into()]], verbatim: Some(test.bytes.clone().into()) };
            second_look::without_servers(setup, || Ok(check.run_input(&input, observer)))
        };
        if let Some(plain) = reference.clone() {
            // A brute force gives out at some size, and the tests come in order of size.
            match judged(&Subject { plain, is_sanitized: false })?.findings.counterexample {
                Some(found) if [Kind::Timeout, Kind::MemoryLimit].contains(&found.kind) => {
                    reference = None
                }
                Some(found) => {
                    let message = format!(
                        "the reference fails {:?}: it gives {}, not {}",
                        test.path, found.got, found.expected
                    );
                    return Err(Stop { status: Status::NoVerdict, message });
                }
                None => {}
            }
        }
        if is_exact && let Some(found) = test.against_oracle(arguments, setup, observer)? {
            let oracle =
                if setup.equations.is_some() { "the equations fail" } else { "the oracle fails" };
            let message = format!(
                "{oracle} {:?}: the stored answer is {}, not {}",
                test.path, found.got, found.expected
            );
            return Err(Stop { status: Status::NoVerdict, message });
        }
        let record = last.insert(judged(subject)?);
        if record.outcome == Outcome::Pass {
            continue;
        }
        let note = format!("it fails the stored test {:?}", test.path);
        if let Some(input @ Input { cases, .. }) =
            test.declared.as_ref().filter(|_| record.outcome == Outcome::Fail)
        {
            let mut shrunk = setup.check.replay(
                cases,
                &Plan { seed: arguments.search.seed, ..Plan::EXHAUSTIVE },
                observer,
            );
            if shrunk.outcome == Outcome::Fail {
                shrunk.findings.notes.retain(|note| !note.starts_with("shrunk from"));
                shrunk.findings.notes.push(note + ", from which this was shrunk");
                return Ok(Some(shrunk));
            } else if is_exact
                && record
                    .findings
                    .counterexample
                    .as_ref()
                    .is_some_and(|found| found.kind == Kind::WrongAnswer)
                && setup.check.run_input(input, observer).outcome == Outcome::Pass
            {
                differing.push(&test.path);
                continue;
            }
        }
        record.findings.scope = format!("the stored test {:?}", test.path);
        if let Some(found) = &mut record.findings.counterexample {
            found.input_file = Some(test.path.to_string_lossy().into());
            let mut words: Vec<_> = std::env::args_os().skip(1).collect();
            if let Some(at) =
                words.iter().take_while(|word| *word != "--").position(|word| word == "--json")
            {
                words.remove(at);
            }
            found.replay = Some(replay_command::command(words));
        }
        return Ok(last);
    }

    let passed = counted(tests.len() as u64, "stored test");
    let mut notes = Vec::from_iter(differing.first().map(|path| {
        format!("on {}, such as {path:?}, its answers differ from the stored ones, but the oracle accepts them", counted(differing.len() as u64, "stored test"))
    }));
    let goes_on = setup.case_file.is_some() || arguments.generator.is_some();
    notes.extend(goes_on.then(|| format!("it passed {passed}")));
    setup.notes.extend(notes);
    Ok(last.filter(|_| !goes_on).map(|mut record| {
        let (findings, cases) = (&mut record.findings, tests.len() as u64);
        (findings.scope, findings.cases, findings.largest_error) =
            (format!("the {passed}"), cases, None);
        findings
            .strategies
            .iter_mut()
            .chain(&mut findings.oracles)
            .for_each(|Share { cases: own, .. }| *own = cases);
        record
    }))
}

/// The shortest first.
fn load(folder: &Path, setup: &Setup) -> Result<Vec<Test>, Stop> {
    let mut tests = Vec::new();
    let files =
        test_folder::list(folder).map_err(|error| Stop::usage(format!("--tests: {error}")))?;
    for [path, answer_path] in files {
        let refuse = |cause: &dyn std::fmt::Display| Stop::usage(format!("{path:?}: {cause}"));
        let [bytes, answer] = [&path, &answer_path]
            .map(|file| File::open(file).and_then(read_text).map_err(|cause| refuse(&cause)));
        let (bytes, answer) = (bytes?, answer?);
        let declared =
            setup.case_file.as_ref().map(|_| given::whole_input(bytes.clone(), setup)).transpose();
        let declared = declared
            .map_err(|cause| refuse(&format!("it does not fit the declaration: {cause}")))?;
        if declared.as_ref().is_some_and(|input| input.cases.len() != 1)
            && setup.framing == Framing::Single
        {
            return Err(refuse(
                &"it does not fit the declaration: it is not one case; see --framing",
            ));
        }
        tests.push(Test { path, bytes, answer, declared });
    }
    let misplaced = tests.iter().filter(|test| {
        test.declared.as_ref().is_some_and(|input| !saved::has_declared_lines(input, setup))
    });
    if let (Some(test), true) = (misplaced.clone().next(), 2 * misplaced.count() > tests.len()) {
        return Err(Stop::usage(format!(
            "{:?}: its lines, like those of most tests, do not break where the declaration's do; check each `;`",
            test.path
        )));
    }
    tests.sort_by_key(|test| test.bytes.len());
    Ok(tests)
}

impl Test {
    /// Judges the stored answer as if a program had printed it.
    fn against_oracle(
        &self,
        arguments: &Arguments,
        setup: &Setup,
        observer: &dyn Observer,
    ) -> Result<Option<Counterexample>, Stop> {
        let (Some((_, protocol)), Some(input)) = (&setup.subject, &self.declared) else {
            return Ok(None);
        };
        let judge = match arguments.problem.as_deref().filter(|_| arguments.file.is_none()) {
            Some(name) => games::find(name)?.judge(&Tolerance {
                ignore_case: arguments.ignore_case,
                ..arguments.builtin.tolerance()
            })?,
            None => own::OwnProblem::new(arguments)?.judge,
        };
        let file = tempfile::NamedTempFile::new().map_err(Stop::usage)?;
        std::fs::write(&file, &self.answer).map_err(Stop::usage)?;
        let plain =
            Program::new(vec!["cat".into(), file.path().into()]).map_err(Stop::usage)?.into();
        let runner = Subject { plain, is_sanitized: false }.runner(protocol.clone(), judge);
        let check = Check {
            oracle_budget: arguments.budget,
            ..Check::new("", "", runner, protocol.cases())
        };
        Ok(check.run_input(input, observer).findings.counterexample)
    }

    /// The whole file is one case, whose right answer is the stored one.
    fn check(
        &self,
        subject: &Subject,
        checker: Option<Arc<Program>>,
        arguments: &Arguments,
        setup: &Setup,
    ) -> Result<Check<'static>, Stop> {
        // A judge's limit is for the file, however many cases that has.
        let settings = Settings { framing: Framing::Single, ..arguments.settings(Framing::Single) };
        let (answer, reals) = (self.answer.clone(), RealPlaces::default());
        reals.learn(&answer);
        let oracle =
            Computed::new("the stored answer", Duration::ZERO, move |_| Some(answer.clone()));
        let mut words = Words::exact(arguments.ignore_case, AnswerForm::LikeExpected);
        if let Some(closeness) = own::closeness(arguments, setup.check.domain.width())? {
            words = words.within(closeness, move |_, _| reals.anywhere());
        }
        let judge: Box<dyn Judge<[u8]>> = match checker {
            Some(program) => Box::new((
                oracle,
                Checker::new(program, own::convention(arguments), settings.clone(), true),
            )),
            None => Box::new((oracle, words)),
        };
        let protocol = Protocol::generated(Arc::default(), settings);
        Ok(Check::new(
            &setup.check.problem,
            &setup.check.subject,
            subject.runner(protocol.clone(), judge),
            protocol.cases(),
        ))
    }
}
