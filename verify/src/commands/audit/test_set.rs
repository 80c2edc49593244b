//! The stored tests of a package, with the validators and the comparison of each.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::Auditor;
use super::add::NEW_NAME;
use crate::commands::stored_answers;
use crate::engine::{
    Check, Counterexample, GivenInput, Halt, Kind, Observer, Phase, RunOptions, Unobserved, Verdict,
};
use crate::judge::{Framing, locked};
use crate::problem::package::{GroupJudge, JudgeVerdict, TestGroup};
use crate::problem::request::test_folder;
use crate::problem::{CommandError, Fallible};
use crate::process::run::Program;
use crate::process::{Protocol, Settings, Validator};

/// The format's usual limit on a validator's time.
const VALIDATION_TIME: Duration = Duration::from_secs(60);
/// On other inputs it gets so many times what its slowest test took, and this much more.
const PATIENCE: u32 = 4;
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct PackageTest {
    pub path: PathBuf,
    pub input: Arc<[u8]>,
    pub answer: Arc<[u8]>,
    pub group: usize,
}

pub struct GroupRules {
    pub validator: Arc<Validator>,
    pub judge: GroupJudge,
}

/// A folder in which a new test could lie.
#[derive(Clone)]
pub struct TestFolder {
    pub path: PathBuf,
    /// That of a test with no settings of its own.
    pub group: usize,
}

pub struct TestSet {
    /// In the order in which a judge runs them.
    pub tests: Vec<PackageTest>,
    pub groups: Vec<GroupRules>,
    /// The folders of the secret tests, in order.
    pub folders: Vec<TestFolder>,
    /// The inputs that the validators must reject, with their groups.
    invalid: Vec<(PathBuf, usize)>,
    /// Why the validators here cannot tell that an input is valid.
    pub unchecked: Option<String>,
}

/// One program, ready to be judged on some tests.
pub struct TestRunner<'a> {
    tests: &'a [PackageTest],
    /// One for each group.
    checks: Vec<Check<'static>>,
}

#[derive(Clone, Copy)]
pub struct TestResult {
    /// The test's number.
    pub nth: usize,
    pub time: Duration,
    pub failure: Option<Kind>,
}

impl TestResult {
    pub fn verdict(&self) -> JudgeVerdict {
        JudgeVerdict::of(self.failure)
    }
}

impl TestSet {
    /// The inner error says why no submission can be judged here.
    pub fn load(auditor: &Auditor) -> Fallible<Result<Self, String>> {
        let package = &auditor.package;
        let paths = package.input_validators()?;
        let build = |paths: &[PathBuf]| {
            paths.par_iter().map(|path| auditor.build_validator(path)).collect::<Fallible<Vec<_>>>()
        };
        let (validators, checkers) =
            rayon::join(|| build(&paths), || build(&package.output_validators()?));
        let (validators, checkers) = (validators?, Result::<Vec<_>, _>::from_iter(checkers?));
        let (mut tests, mut groups) = (Vec::new(), Vec::new());
        let read = |path: &Path| {
            std::fs::read(path).map(Arc::from).map_err(|cause| CommandError::in_file(path, cause))
        };
        let data = package.root.join("data");
        let secret = data.join("secret");
        let is_run = |[input, _]: &[PathBuf; 2]| {
            let is_set_aside = |name: &OsStr| name.as_encoded_bytes().starts_with(b"-");
            [&data.join("sample"), &secret].iter().any(|folder| {
                input.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_set_aside))
            })
        };
        let mut group_of = |input: &Path| {
            let own = package.group_of(input)?;
            let group = groups.iter().position(|known| *known == own).unwrap_or(groups.len());
            groups.extend((group == groups.len()).then_some(own));
            Fallible::Ok(group)
        };
        let files = test_folder::list(&data).map_err(CommandError::usage)?;
        for [path, answer] in files.into_iter().filter(is_run) {
            tests.push(PackageTest {
                input: read(&path)?,
                answer: read(&answer)?,
                group: group_of(&path)?,
                path,
            });
        }
        let folders = tests
            .iter()
            .filter_map(|test| test.path.parent())
            .filter(|folder| folder.starts_with(&secret));
        let folders = folders.unique().pad_using(1, |_| &secret);
        let folders = folders.map(|path| {
            Fallible::Ok(TestFolder { group: group_of(&path.join(NEW_NAME))?, path: path.into() })
        });
        let folders = folders.try_collect()?;
        let invalid = package
            .invalid_inputs()?
            .into_iter()
            .map(|path| group_of(&path).map(|group| (path, group)))
            .try_collect()?;
        if tests.is_empty() {
            return Err(CommandError::in_file(data, "it has no test under `sample` or `secret`"));
        }
        let settings = Settings { timeout: VALIDATION_TIME, ..Settings::new(Framing::Single) };
        let protocol = Protocol::generated(Arc::default(), settings);
        let rules = |group: &TestGroup| {
            if group.has_extras {
                return Err("the tests give a submission arguments or files".to_owned());
            }
            let calls = paths
                .iter()
                .zip(&validators)
                .filter_map(|(path, built)| Some(group.call(path, built.clone().ok()?)));
            let validator = Validator::of_calls(calls.collect(), protocol.clone()).into();
            Ok(GroupRules {
                validator,
                judge: group.judge(checkers.clone()?).map_err(|error| error.message)?,
            })
        };
        let missing = validators.iter().find_map(|built| built.clone().err());
        let unchecked =
            missing.or(paths.is_empty().then(|| "the package has no input validator".into()));
        Ok(groups.iter().map(rules).try_collect().map(|groups| Self {
            tests,
            groups,
            folders,
            invalid,
            unchecked,
        }))
    }

    /// The package is broken if its own validators reject a test, or accept what it calls invalid.
    pub fn validate(&self, observer: &dyn Observer) -> Fallible {
        observer.label("validating");
        observer.begin(Phase::Searching { cases: Some(self.tests.len() as u64), time: None });
        let options = RunOptions { observer, ..RunOptions::default() };
        for (path, group) in self.invalid.iter().filter(|_| self.unchecked.is_none()) {
            let input = std::fs::read(path).map_err(|cause| CommandError::in_file(path, cause))?;
            if self.groups[*group].validator.rejection(&input, &options)?.is_none() {
                return Err(CommandError::in_file(
                    path,
                    "it is to be invalid, but every input validator accepts it",
                ));
            }
        }
        let slowest = Mutex::new(Duration::ZERO);
        let fault = |test: &PackageTest| {
            let started = Instant::now();
            let said = self.groups[test.group].validator.rejection(&test.input, &options);
            observer.judged(1);
            let mut slowest = locked(&slowest);
            *slowest = started.elapsed().max(*slowest);
            match said {
                Ok(said) => Some(CommandError::in_file(
                    &test.path,
                    format!("an input validator rejects it: {}", said?),
                )),
                Err(halt) => Some(CommandError::from(halt).at(format!("{:?}", test.path))),
            }
        };
        self.tests.par_iter().with_max_len(1).find_map_first(fault).map_or(Ok(()), Err)?;
        let slowest = *locked(&slowest);
        self.groups.iter().for_each(|group| {
            group.validator.wait_no_longer_than(LEAST_PATIENCE + slowest * PATIENCE)
        });
        Ok(())
    }

    /// One launch on a test that need not be a stored one. `None` if it could not be judged.
    pub fn run_one(
        &self,
        test: &PackageTest,
        program: &Arc<Program>,
        limits: &Settings,
        is_sanitized: bool,
    ) -> Option<TestResult> {
        self.runner(slice::from_ref(test), program, limits, is_sanitized).run(0, &Unobserved).ok()
    }

    /// `tests` are these or others, in the same groups.
    pub fn runner<'a>(
        &self,
        tests: &'a [PackageTest],
        program: &Arc<Program>,
        limits: &Settings,
        is_sanitized: bool,
    ) -> TestRunner<'a> {
        let answers: Arc<[_]> = tests.iter().map(|test| test.answer.clone()).collect();
        let check = |group: &GroupRules| {
            let protocol = Protocol::generated(Arc::default(), limits.clone());
            group.judge.problem(stored_answers(answers.clone()), &protocol, true).check_program(
                program,
                &protocol,
                is_sanitized,
            )
        };
        TestRunner { tests, checks: self.groups.iter().map(check).collect() }
    }
}

impl TestRunner<'_> {
    /// The account of a failure on a test, which has been confirmed.
    pub fn counterexample(&self, nth: usize) -> Option<Counterexample> {
        let (check, input) = self.check_and_input(nth);
        check.run_input(&input, &Unobserved).findings.counterexample
    }

    fn check_and_input(&self, nth: usize) -> (&Check<'static>, GivenInput) {
        let PackageTest { input, group, .. } = &self.tests[nth];
        (
            &self.checks[*group],
            GivenInput { cases: vec![vec![(nth as u64).into()]], verbatim: Some(input.clone()) },
        )
    }

    /// One plain launch on a test.
    pub fn run(&self, nth: usize, observer: &dyn Observer) -> Fallible<TestResult> {
        let (check, input) = self.check_and_input(nth);
        let options = RunOptions {
            observer,
            verbatim: input.verbatim.as_deref(),
            is_plain: true,
            ..RunOptions::default()
        };
        let judged = check.runner.judge(&input.cases.iter().collect(), &options);
        observer.judged(1);
        let time = judged.loads.first().map_or(judged.failed_time, |(_, load)| load.time);
        match judged.judgements.first().map(|judgement| judgement.verdict) {
            Some(Verdict::Pass | Verdict::Tie) => Ok(TestResult { nth, time, failure: None }),
            Some(Verdict::Fail(kind)) => Ok(TestResult { nth, time, failure: Some(kind) }),
            None => Err(Halt::Interrupted.into()),
            Some(_) => {
                let cause =
                    judged.oracle_failure.unwrap_or("its answer could not be judged".into());
                Err(CommandError::no_verdict(cause).at(format!("{:?}", self.tests[nth].path)))
            }
        }
    }
}
