//! `--tests`: a setter's inputs with their answers. They are run before any search, and the
//! declaration, the validator and the oracle are held to them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::{Trial, second_look};
use crate::commands::{given, replay_line, saved, stored_answers};
use crate::engine::{Check, CheckRecord, GivenInput, Kind, Outcome, RunOptions};
use crate::judge::compare::real_places::RealPlaces;
use crate::judge::compare::words::Words;
use crate::judge::{Framing, Judge};
use crate::problem::request::{package, test_folder};
use crate::problem::text_file::read_text;
use crate::problem::{CommandError, Fallible, Problem};
use crate::process::run::Program;
use crate::process::{Protocol, Settings};
use crate::text::counted;

struct StoredTest {
    path: PathBuf,
    /// The file as one case, whose value is the test's number.
    whole: GivenInput,
    answer: Vec<u8>,
    /// Its cases, if there is a declaration.
    declared: Option<GivenInput>,
}

/// The record, if the check ends here: with a failure, or as there is nothing else to try.
pub fn run(trial: &mut Trial) -> Fallible<Option<CheckRecord>> {
    let statement = &trial.request.statement;
    let (Some(folder), Some(program)) = (&statement.tests, &trial.program) else { return Ok(None) };
    let tests = load(folder, trial)?;
    // A judge's limit is for the file, however many cases that has.
    let protocol = Protocol::generated(
        Arc::default(),
        Settings { framing: Framing::Single, ..statement.settings() },
    );
    let problem = as_problem(&tests, trial, &protocol)?;
    let judged = |check: &Check, test: &StoredTest| {
        second_look::without_servers(trial, || Ok(check.run_input(&test.whole, trial.observer)))
    };
    let subject = problem.check_program(program, &protocol, true);
    let mut reference =
        trial.stated.reference.as_ref().map(|own| problem.check_program(own, &protocol, false));
    let (mut last, mut differing) = (None, Vec::new());
    for test in &tests {
        test.hold_validator(trial)?;
        let by_reference = reference.as_ref().map(|check| judged(check, test)).transpose()?;
        match by_reference.and_then(|record| record.findings.counterexample) {
            // A brute force gives out at some size, and the tests come in order of size.
            Some(found) if [Kind::Timeout, Kind::MemoryLimit].contains(&found.kind) => {
                reference = None
            }
            Some(found) => {
                let (path, got, expected) = (&test.path, found.got, found.expected);
                return Err(CommandError::no_verdict(format!(
                    "the reference fails {path:?}: it gives {got}, not {expected}"
                )));
            }
            None => test.hold_oracle(trial)?,
        }
        let record = judged(&subject, test)?;
        // One test may be too few to try a checker out, so a doubt about it counts only after the last.
        if record.outcome != Outcome::Fail
            && record.findings.stopped == problem.judge.summary().doubt
        {
            last = Some(record);
        } else if let Some(failure) = test.explain(record, trial)? {
            return Ok(Some(failure));
        } else {
            differing.push(&test.path);
        }
    }
    let passed = counted(tests.len() as u64, "stored test");
    let cases = tests.iter().flat_map(|test| &test.declared).flat_map(|input| input.cases.clone());
    trial.check.hints.seeds = cases.collect();
    // Without a declaration, only the validator can tell whether a changed test is still an input.
    let can_change = trial.stated.validator.is_some()
        && statement.reference.is_some()
        && *trial.framing() == Framing::Single;
    if can_change && !trial.is_declared() {
        let texts = tests
            .iter()
            .flat_map(|test| &test.whole.verbatim)
            .map(|bytes| String::from_utf8_lossy(bytes).into());
        trial.check.search = Box::new(trial.stated.seed_search(texts.collect()));
    }
    let has_inputs = trial.is_declared() || statement.generator.is_some() || can_change;
    let goes_on = has_inputs && problem.judge.summary().doubt.is_none();
    trial.stated.notes.extend(differing.first().map(|path| {
        let tests = counted(differing.len() as u64, "stored test");
        format!("on {tests}, such as {path:?}, its answers differ from the stored ones, but the oracle accepts them")
    }));
    trial.stated.notes.extend(goes_on.then(|| format!("it passed {passed}")));
    Ok(last.filter(|_| !goes_on).map(|mut record| {
        let (findings, cases) = (&mut record.findings, tests.len() as u64);
        (findings.scope, findings.cases, findings.largest_error) =
            (format!("the {passed}"), cases, None);
        let shares = findings.strategies.iter_mut().chain(&mut findings.oracles);
        shares.for_each(|share| share.cases = cases);
        record
    }))
}

/// The shortest first.
fn load(folder: &Path, trial: &Trial) -> Fallible<Vec<StoredTest>> {
    let files =
        test_folder::list(folder).map_err(|error| CommandError::usage(error).at("--tests"))?;
    let read = |path: &PathBuf| {
        File::open(path).and_then(read_text).map_err(|cause| CommandError::in_file(path, cause))
    };
    let texts = files
        .into_iter()
        .map(|[path, answer]| Ok::<_, CommandError>((read(&path)?, read(&answer)?, path)));
    let mut texts: Vec<_> = texts.try_collect()?;
    texts.sort_by_key(|(bytes, ..)| bytes.len());
    let test = |(number, (bytes, answer, path)): (u64, (Vec<u8>, _, PathBuf))| {
        let declared =
            trial.is_declared().then(|| match given::whole_input(bytes.clone(), trial)? {
                input if input.cases.len() != 1 && *trial.framing() == Framing::Single => {
                    Err("it is not one case; see --framing".to_owned())
                }
                input => Ok(input),
            });
        let declared = declared.transpose().map_err(|cause| {
            CommandError::in_file(&path, format!("it does not fit the declaration: {cause}"))
        });
        let whole = GivenInput { cases: vec![vec![number.into()]], verbatim: Some(bytes.into()) };
        declared.map(|declared| StoredTest { path, whole, answer, declared })
    };
    let tests: Vec<_> = (0..).zip(texts).map(test).try_collect()?;
    let is_misplaced = |test: &&StoredTest| {
        test.declared.as_ref().is_some_and(|input| !saved::has_declared_lines(input, trial))
    };
    match tests.iter().filter(is_misplaced).collect_vec() {
        misplaced if 2 * misplaced.len() > tests.len() => Err(CommandError::in_file(
            &misplaced[0].path,
            "its lines, like those of most tests, do not break where the declaration's do; check each `;`",
        )),
        _ => Ok(tests),
    }
}

/// The problem whose cases are the tests' numbers, and whose right answers are the stored ones.
fn as_problem(
    tests: &[StoredTest],
    trial: &Trial,
    protocol: &Protocol,
) -> Fallible<Problem<'static>> {
    let (statement, reals) = (&trial.request.statement, RealPlaces::default());
    tests.iter().for_each(|test| reals.learn(&test.answer));
    let oracle = stored_answers(tests.iter().map(|test| test.answer[..].into()).collect());
    // A stored answer is a whole file, so the place of a number in it tells nothing.
    let numbers = reals.anywhere();
    let tolerance = statement.tolerance.for_printed_answers();
    let exactly =
        tolerance.comparison(trial.check.domain.width(), None).map_err(CommandError::usage)?;
    let checker = trial.stated.checker.clone();
    let judge: Arc<dyn Judge<[u8]>> =
        match checker.map(|own| statement.checker(own, &protocol.settings, true)) {
            Some(checker) => Arc::new((oracle, checker)),
            None if statement.follows_kattis => Arc::new((oracle, Words::of_kattis(exactly))),
            None => Arc::new((oracle, Words::new(exactly, move |_, _| numbers))),
        };
    let problem = Problem::new(protocol.cases(), judge);
    Ok(Problem { name: trial.check.problem.clone(), format: protocol.format.clone(), ..problem })
}

fn has_exact_oracle(trial: &Trial) -> bool {
    trial.stated.equations.is_some() || trial.request.statement.builtin.is_some()
}

impl StoredTest {
    fn hold_validator(&self, trial: &Trial) -> Fallible {
        let (Some(validator), Some(bytes)) = (&trial.stated.validator, &self.whole.verbatim) else {
            return Ok(());
        };
        let said = validator
            .rejection(bytes, &RunOptions { observer: trial.observer, ..RunOptions::default() });
        let said = said.map_err(|halt| trial.stated.error(halt))?;
        said.map_or(Ok(()), |said| {
            Err(CommandError::in_file(&self.path, format!("the validator rejects it: {said}")))
        })
    }

    /// Has an exact oracle judge the stored answer, as if a program had printed it.
    fn hold_oracle(&self, trial: &Trial) -> Fallible {
        let Some(input) = self.declared.as_ref().filter(|_| has_exact_oracle(trial)) else {
            return Ok(());
        };
        let cat = Program::printing(&self.answer).map_err(CommandError::usage)?;
        let check = trial.stated.problem.check_program(&cat.into(), &trial.stated.protocol, false);
        let Some(found) = check.run_input(input, trial.observer).findings.counterexample else {
            return Ok(());
        };
        let has_equations = trial.stated.equations.is_some();
        let oracle = if has_equations { "the equations fail" } else { "the oracle fails" };
        let (path, got, expected) = (&self.path, found.got, found.expected);
        Err(CommandError::no_verdict(format!(
            "{oracle} {path:?}: the stored answer is {got}, not {expected}"
        )))
    }

    /// The report on a test that the subject did not pass, shrunk if its cases are declared. `None`
    /// if an exact oracle accepts the subject's answers.
    fn explain(&self, mut record: CheckRecord, trial: &Trial) -> Fallible<Option<CheckRecord>> {
        let (Self { path, .. }, statement) = (self, &trial.request.statement);
        let kind = record.findings.counterexample.as_ref().map(|found| found.kind);
        let is_of_words =
            kind.is_some_and(|kind| [Kind::WrongAnswer, Kind::MissingOutput].contains(&kind));
        let has_rule = statement.has_checker()
            || statement.tolerance.is_approximate()
            || has_exact_oracle(trial);
        let checker = statement.tests.as_deref().and_then(package::own_checker);
        if let Some(checker) = checker.filter(|_| is_of_words && !has_rule) {
            return Err(CommandError::no_verdict(format!(
                "its answer to {path:?} is not the stored one, but the package has a checker; add --checker {checker:?}"
            )));
        }
        if let Some(input) = self.declared.as_ref().filter(|_| kind.is_some()) {
            let mut shrunk =
                trial.check.replay(&input.cases, &trial.request.plan_for_given(), trial.observer);
            if shrunk.outcome == Outcome::Fail {
                shrunk.findings.notes.retain(|note| !note.starts_with("shrunk from"));
                shrunk
                    .findings
                    .notes
                    .push(format!("it fails the stored test {path:?}, from which this was shrunk"));
                return Ok(Some(shrunk));
            } else if has_exact_oracle(trial)
                && kind == Some(Kind::WrongAnswer)
                && trial.check.run_input(input, trial.observer).outcome == Outcome::Pass
            {
                return Ok(None);
            }
        }
        record.findings.scope = format!("the stored test {path:?}");
        if let Some(found) = &mut record.findings.counterexample {
            found.input_file = Some(path.to_string_lossy().into());
            found.replay = Some(replay_line::of_whole_check(trial));
        }
        Ok(Some(record))
    }
}
