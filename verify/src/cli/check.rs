//! `counterplay check`

use std::time::Duration;

use clap::Args;
use counterplay::domain::number::parse_number;
use counterplay::judge::Leeway;
use counterplay::problems::{self, Builtin, Request};
use counterplay::record::{CheckRecord, Run};
use counterplay::report;
use counterplay::search::Plan;
use rug::Rational;

use super::progress::Progress;
use super::{SearchArguments, Status, Stop, print, replay_command};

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

    /// Within this distance of a half-way point, both roundings pass [default: 1e-9]
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = parse_number)]
    tie_window: Option<Rational>,

    /// How far an answer to `ruin` may lie from the nearest double [default: 1]
    #[arg(long, value_name = "N", value_parser = count)]
    ulps: Option<u64>,

    #[command(flatten)]
    search: SearchArguments,
}

/// A whole number, which may be written as `1e6`.
fn count(text: &str) -> Result<u64, String> {
    let number = parse_number(text).map_err(|cause| format!("it {cause}"))?;
    let whole = number.is_integer().then(|| number.numer().to_u64()).flatten();
    whole.ok_or_else(|| "it must be a whole number from 0 to 2^64-1".into())
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let problem = problems::find(&arguments.problem)?;
    arguments.search.start_threads()?;
    let mut record = match &arguments.case {
        Some(case) => judge_one(problem, arguments, case)?,
        None => search(problem, arguments)?,
    };
    replay_command::attach(&mut record, &arguments.leeway());

    let run = Run::of_check(arguments.search.seed, record);
    print(json, &run, |out| report::check(out, &run.checks[0], run.seed))?;
    Ok(run.outcome.into())
}

fn judge_one(problem: &Builtin, arguments: &Arguments, case: &str) -> Result<CheckRecord, Stop> {
    let request = Request { input: Some(problem.limits.into()), leeway: arguments.leeway() };
    let check = problem.check(&arguments.candidate, &request)?;
    let case = check.domain.read(case).map_err(|cause| Stop::usage(format!("--case: {cause}")))?;
    Ok(check.run_case(&case, &Progress::start()?))
}

fn search(problem: &Builtin, arguments: &Arguments) -> Result<CheckRecord, Stop> {
    let request = Request { input: arguments.input.clone(), leeway: arguments.leeway() };
    let mut check = problem.check(&arguments.candidate, &request)?;
    check.recorded.retain(|_| !arguments.search.no_recorded);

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
        record.findings.notes.push(format!("{limit}, so the domain was narrowed to those"));
    }
    Ok(record)
}

impl Arguments {
    fn leeway(&self) -> Leeway {
        let usual = Leeway::default();
        Leeway {
            tie_window: self.tie_window.clone().unwrap_or(usual.tie_window),
            ulps: self.ulps.unwrap_or(usual.ulps),
        }
    }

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
