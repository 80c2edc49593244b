//! `audit`: every submission of a package on its tests, and then a search for what the tests miss.

mod add;
mod answers;
mod record;
mod sanitizers;
mod scopes;
mod search;
mod test_set;
mod verdicts;
mod vote;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
pub use record::{Audit, SubmissionRecord};
use search::{PackageSearch, is_searched};
use test_set::TestSet;

use crate::engine::{Halt, Observer, Phase};
use crate::problem::package::{Package, Submission};
use crate::problem::{CommandError, Fallible, Request, ensure_sendable, prepare_for_programs};
use crate::process::Settings;
use crate::process::run::Program;
use crate::process::source::{BuildError, BuildOptions, NoProgram};

const DEFAULT_TIME: Duration = Duration::from_secs(30);

const LAX_VALIDATOR: &str =
    "if the statement forbids an input below, the fault is that of the input validators";

/// A submission that could be built, and what is known of it so far.
struct Entrant {
    submission: Submission,
    program: Arc<Program>,
    record: SubmissionRecord,
}

/// What all the steps of an audit go by.
struct Auditor<'a> {
    package: Package,
    request: &'a Request,
    observer: &'a dyn Observer,
}

/// The second result tells whether the tests that were to be added could be written.
pub fn run(
    root: &Path,
    request: &Request,
    adds: bool,
    observer: &dyn Observer,
) -> Fallible<(Audit, Fallible)> {
    let auditor = Auditor { package: Package::open(root)?, request, observer };
    let mut audit = Audit::new(root, request.seed());
    audit.notes = auditor.package.unused()?;
    let (submissions, domain) =
        (auditor.package.submissions(&mut audit.notes)?, request.statement.domain()?);
    ensure_sendable(domain.as_ref())?;
    let refused = |mut audit: Audit, submissions: &[Submission], reason: &str| {
        audit.submissions =
            submissions.iter().map(|one| SubmissionRecord::unjudged(one, reason)).collect();
        Ok((audit.concluded(), Ok(())))
    };
    if let Some(reason) = auditor.package.obstacle() {
        return refused(audit, &submissions, reason);
    }
    observer.label("building");
    observer.begin(Phase::Searching { cases: Some(submissions.len() as u64), time: None });
    let (tests, programs) = rayon::join(|| TestSet::load(&auditor), || auditor.build(&submissions));
    let tests = match tests? {
        Ok(tests) => tests,
        Err(reason) => return refused(audit, &submissions, &reason),
    };
    let mut entrants = Vec::new();
    for (submission, program) in submissions.into_iter().zip(programs?) {
        match program {
            Ok(program) => entrants.push(Entrant {
                record: SubmissionRecord::new(&submission),
                submission,
                program,
            }),
            Err(reason) => audit.submissions.push(SubmissionRecord::unjudged(&submission, &reason)),
        }
    }
    audit.notes.extend(prepare_for_programs(auditor.limits(None)?.memory)?);
    tests.validate(observer)?;
    let limits = verdicts::judge(&auditor, &tests, &mut entrants)?;
    (audit.tests, audit.time_limit) =
        (tests.tests.len(), limits.as_ref().map(|own| own.timeout.as_secs_f64()));
    audit.notes.extend(
        tests
            .unchecked
            .iter()
            .map(|reason| format!("the tests were not validated in full: {reason}")),
    );
    let (time, mut written) =
        (request.time.or(request.cases.is_none().then_some(DEFAULT_TIME)), Ok(()));
    if let Some(limits) = limits.filter(|_| time != Some(Duration::ZERO)) {
        match PackageSearch::new(&auditor, &tests, limits, &entrants) {
            Ok(mut search) => {
                search.run(domain.as_ref(), time, &mut entrants)?;
                let folders = search
                    .scopes
                    .iter()
                    .map(|scope| auditor.package.name_of(&scope.folder.path))
                    .join(", ");
                let has_others = tests.folders.iter().unique_by(|folder| folder.group).count() > 1;
                audit.notes.extend(
                    has_others
                        .then(|| format!("the search went by the validator flags of {folders}")),
                );
                let is_broken = |one: &Entrant| {
                    one.submission.is_accepted()
                        && one
                            .record
                            .counterexample
                            .as_ref()
                            .is_some_and(|found| found.input_file.is_none())
                };
                audit.notes.extend(entrants.iter().any(is_broken).then(|| LAX_VALIDATOR.into()));
                written = if adds { add::tests(&search, &entrants, &mut audit) } else { Ok(()) };
            }
            Err(reason) => entrants.iter_mut().filter(|one| is_searched(one)).for_each(|one| {
                one.record.stopped = Some(format!("there was no search: {reason}"))
            }),
        }
    }
    audit.submissions.extend(entrants.into_iter().map(|entrant| entrant.record));
    Ok((audit.concluded(), written))
}

impl Auditor<'_> {
    /// The package's limits, as far as no option gives others.
    fn limits(&self, slowest: Option<Duration>) -> Fallible<Settings> {
        let (own, statement) = (self.package.limits(slowest)?, &self.request.statement);
        Ok(Settings {
            timeout: statement.timeout.unwrap_or(own.timeout),
            memory: statement.memory.unwrap_or(own.memory),
            ..own
        })
    }

    fn build_options(&self, is_submission: bool) -> Fallible<BuildOptions> {
        let (memory, own) = (self.limits(None)?.memory, self.request.statement.build.clone());
        // Judges run Python submissions with PyPy, and time limits are set for that.
        Ok(if is_submission {
            BuildOptions { memory, prefers_pypy: true, ..own }
        } else {
            BuildOptions { memory: memory.max(Settings::MEMORY), ..own }
        })
    }

    /// Each submission's program, or why it cannot be judged.
    fn build(&self, submissions: &[Submission]) -> Fallible<Vec<Result<Arc<Program>, String>>> {
        let options = self.build_options(true)?;
        let build = |one: &Submission| {
            one.obstacle.clone().map_or(Ok(()), Err)?;
            let built = Package::build(&one.path, &options).inspect(|_| self.observer.judged(1));
            built.map_err(|error| match error {
                NoProgram::Source(_, cause) => cause.to_string().lines().take(4).join("\n"),
                error => error.to_string(),
            })
        };
        let programs = submissions.par_iter().with_max_len(1).map(build).collect();
        if self.observer.is_interrupted() { Err(Halt::Interrupted.into()) } else { Ok(programs) }
    }

    /// A validator, or why it cannot be run here. One that does not compile is a fault of the package.
    fn build_validator(&self, path: &Path) -> Fallible<Result<Arc<Program>, String>> {
        match Package::build(path, &self.build_options(false)?) {
            Err(error @ NoProgram::Source(_, BuildError::Refused(_))) => {
                Err(CommandError::usage(error))
            }
            Err(error @ NoProgram::Command(_)) => Ok(Err(format!("{path:?}: {error}"))),
            built => Ok(built.map_err(|error| error.to_string())),
        }
    }
}
