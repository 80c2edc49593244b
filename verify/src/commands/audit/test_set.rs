//! The stored tests of a package, with the validators and the comparison of each.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::Auditor;
use crate::engine::{Check, GivenInput, Halt, Kind, Observer, Phase, RunOptions, Verdict};
use crate::judge::{Computed, Framing};
use crate::problem::package::{GroupJudge, TestGroup};
use crate::problem::request::test_folder;
use crate::problem::{CommandError, Fallible};
use crate::process::run::Program;
use crate::process::{Protocol, Settings, Validator};

/// The format's usual limit on a validator's time.
const VALIDATION_TIME: Duration = Duration::from_secs(60);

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

pub struct TestSet {
    /// In the order in which a judge runs them.
    pub tests: Vec<PackageTest>,
    pub groups: Vec<GroupRules>,
    /// Why the validators here cannot tell that an input is valid.
    pub unchecked: Option<String>,
}

/// One program, ready to be judged on some tests.
pub struct TestRunner<'a> {
    tests: &'a [PackageTest],
    /// One for each group.
    checks: Vec<Check<'static>>,
}

impl TestSet {
    /// The inner error says why no submission can be judged here.
    pub fn load(auditor: &Auditor) -> Fallible<Result<Self, String>> {
        let package = &auditor.package;
        let paths = package.input_validators()?;
        let (validators, checker) = rayon::join(
            || {
                paths
                    .par_iter()
                    .map(|path| auditor.build_validator(path))
                    .collect::<Fallible<Vec<_>>>()
            },
            || package.output_validator()?.map(|path| auditor.build_validator(&path)).transpose(),
        );
        let (validators, checker) = (validators?, checker?.transpose());
        let (mut tests, mut groups) = (Vec::new(), Vec::new());
        let read = |path: &Path| {
            std::fs::read(path).map(Arc::from).map_err(|cause| CommandError::in_file(path, cause))
        };
        let data = package.root.join("data");
        let is_run = |[input, _]: &[PathBuf; 2]| {
            ["sample", "secret"].iter().any(|name| input.starts_with(data.join(name)))
        };
        let files = test_folder::list(&data).map_err(CommandError::usage)?;
        for [path, answer] in files.into_iter().filter(is_run) {
            let own = package.group_of(&path)?;
            let group = groups.iter().position(|known| *known == own).unwrap_or(groups.len());
            groups.extend((group == groups.len()).then_some(own));
            tests.push(PackageTest { input: read(&path)?, answer: read(&answer)?, path, group });
        }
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
                judge: group.judge(checker.clone()?.as_ref()).map_err(|error| error.message)?,
            })
        };
        let missing = validators.iter().find_map(|built| built.clone().err());
        let unchecked =
            missing.or(paths.is_empty().then(|| "the package has no input validator".into()));
        Ok(groups.iter().map(rules).try_collect().map(|groups| Self { tests, groups, unchecked }))
    }

    /// A test that the package's own validators reject makes it a broken package.
    pub fn validate(&self, observer: &dyn Observer) -> Fallible {
        observer.label("validating");
        observer.begin(Phase::Searching { cases: Some(self.tests.len() as u64), time: None });
        let fault = |test: &PackageTest| {
            let said = self.groups[test.group]
                .validator
                .rejection(&test.input, &RunOptions { observer, ..RunOptions::default() });
            observer.judged(1);
            match said {
                Ok(said) => Some(CommandError::in_file(
                    &test.path,
                    format!("an input validator rejects it: {}", said?),
                )),
                Err(halt) => Some(CommandError::from(halt).at(format!("{:?}", test.path))),
            }
        };
        self.tests.par_iter().with_max_len(1).find_map_first(fault).map_or(Ok(()), Err)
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
            let (answers, protocol) =
                (answers.clone(), Protocol::generated(Arc::default(), limits.clone()));
            let oracle = Computed::new("the stored answer", Duration::ZERO, move |case| {
                Some(answers[case[0].whole::<usize>()].to_vec())
            });
            group.judge.problem(oracle, &protocol, true).check_program(
                program,
                &protocol,
                is_sanitized,
            )
        };
        TestRunner { tests, checks: self.groups.iter().map(check).collect() }
    }
}

impl TestRunner<'_> {
    pub fn check_and_input(&self, nth: usize) -> (&Check<'static>, GivenInput) {
        let PackageTest { input, group, .. } = &self.tests[nth];
        (
            &self.checks[*group],
            GivenInput { cases: vec![vec![(nth as u64).into()]], verbatim: Some(input.clone()) },
        )
    }

    /// One plain launch on a test. Gives the time of a pass, or the kind of failure.
    pub fn run(&self, nth: usize, observer: &dyn Observer) -> Fallible<Result<Duration, Kind>> {
        let (check, input) = self.check_and_input(nth);
        let options = RunOptions {
            observer,
            verbatim: input.verbatim.as_deref(),
            is_plain: true,
            ..RunOptions::default()
        };
        let judged = check.runner.judge(&input.cases.iter().collect(), &options);
        observer.judged(1);
        match judged.judgements.first().map(|judgement| judgement.verdict) {
            Some(Verdict::Pass | Verdict::Tie) => {
                Ok(Ok(judged.loads.first().map_or(Duration::ZERO, |(_, load)| load.time)))
            }
            Some(Verdict::Fail(kind)) => Ok(Err(kind)),
            None => Err(Halt::Interrupted.into()),
            Some(_) => {
                let cause =
                    judged.oracle_failure.unwrap_or("its answer could not be judged".into());
                Err(CommandError::no_verdict(cause).at(format!("{:?}", self.tests[nth].path)))
            }
        }
    }
}
