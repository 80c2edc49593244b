//! `counterplay check`

use std::time::Duration;

use clap::Args;
use counterplay::problems::{self, Builtin, Request};
use counterplay::record::{CheckRecord, Run};
use counterplay::search::Plan;

use super::options::{CaseDirOption, LeewayOptions, SearchOptions, count};
use super::progress::Progress;
use super::{Status, Stop, print_checks, replay_command};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(
    after_help = "Example: counterplay check hdu1204 --candidate post --input 'p:0.00..1.00 q:0.00..1.00' --exhaustive"
)]
pub struct Arguments {
    /// A problem that `list` shows
    problem: String,

    /// The built-in solution to check
    #[arg(long, value_name = "NAME")]
    candidate: String,

    /// Fields that replace the problem's own, as in 'n:0..1000 p:0.00..1.00'
    #[arg(long, value_name = "SPEC")]
    input: Option<String>,

    /// Judge every case of the domain, and count the failures
    #[arg(long)]
    exhaustive: bool,

    /// Stop searching after this long [default: 10s, unless --cases or --exhaustive is given]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time: Option<Duration>,

    /// Stop searching after this many cases
    #[arg(long, value_name = "N", value_parser = count)]
    cases: Option<u64>,

    /// Judge this one case, which may lie outside the default domain
    #[arg(long, value_name = "CASE", allow_hyphen_values = true, conflicts_with_all = ["input", "exhaustive", "time", "cases"])]
    case: Option<String>,

    /// Add the counterexample to the saved cases
    #[arg(long)]
    save: bool,

    /// Leave out the recorded and saved cases
    #[arg(long)]
    no_recorded: bool,

    #[command(flatten)]
    saved: CaseDirOption,

    #[command(flatten)]
    leeway: LeewayOptions,

    #[command(flatten)]
    search: SearchOptions,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let problem = problems::find(&arguments.problem)?;
    arguments.search.start_threads()?;
    let mut record = match &arguments.case {
        Some(case) => judge_one(problem, arguments, case)?,
        None => search(problem, arguments)?,
    };
    replay_command::attach(&mut record, &arguments.leeway.leeway());

    // A failure to save must not cost the user the report.
    let saved = if arguments.save {
        arguments.saved.save(problem, &mut record, "found by check")
    } else {
        Ok(())
    };
    let status = print_checks(json, &Run::of_checks(arguments.search.seed, vec![record]))?;
    saved.map(|()| status)
}

fn judge_one(problem: &Builtin, arguments: &Arguments, case: &str) -> Result<CheckRecord, Stop> {
    let request = Request { input: Some(problem.limits.into()), leeway: arguments.leeway.leeway() };
    let check = problem.check(&arguments.candidate, &request)?;
    let case = check.domain.read(case).map_err(|cause| Stop::usage(format!("--case: {cause}")))?;
    Ok(check.run_case(&case, &Progress::start()?))
}

fn search(problem: &Builtin, arguments: &Arguments) -> Result<CheckRecord, Stop> {
    let request = Request { input: arguments.input.clone(), leeway: arguments.leeway.leeway() };
    let mut check = problem.check(&arguments.candidate, &request)?;
    let saved = if arguments.no_recorded { Vec::new() } else { arguments.saved.load(problem)? };
    let left_out = saved.iter().filter(|case| !check.domain.contains(case)).count();
    check.recorded.retain(|_| !arguments.no_recorded);
    check.recorded.splice(..0, saved);

    let (_, candidate) = problem.candidate(&arguments.candidate)?;
    let is_narrowed =
        check.domain.to_string() != problem.domain(request.input.as_deref())?.to_string();
    let limit = format!("{} takes numbers up to {}", candidate.name, candidate.largest);
    if is_narrowed && arguments.exhaustive {
        return Err(Stop::usage(format!(
            "{limit}, so it cannot exhaust this domain; narrow it with --input"
        )));
    }

    let progress = Progress::start()?;
    progress.label(candidate.name);
    let mut record = check.run(&arguments.plan(), &progress).map_err(|too_large| {
        Stop::usage(format!(
            "{too_large}, which is too many for --exhaustive; narrow it with --input"
        ))
    })?;
    if is_narrowed {
        let findings = &mut record.findings;
        findings.notes.push(format!("{limit}, so the domain was narrowed to those"));
        if std::mem::take(&mut findings.exhaustive) {
            findings.exhausted = Some(findings.scope.clone());
        }
    }
    record.findings.notes.extend(problem.likely_slips(candidate.name, &request)?);
    if left_out > 0 {
        let note = format!(
            "saved cases outside this domain were left out: {left_out}; `replay` judges them"
        );
        record.findings.notes.push(note);
    }
    Ok(record)
}

impl Arguments {
    fn plan(&self) -> Plan {
        let is_open_ended = !self.exhaustive && self.cases.is_none();
        Plan {
            exhaustive: self.exhaustive,
            time: self.time.or(is_open_ended.then_some(DEFAULT_TIME)),
            cases: self.cases,
            seed: self.search.seed,
        }
    }
}
