//! `counterplay accuracy`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use super::check::{self, Setup};
use super::options::{SAVING, SEARCHING, write_report};
use super::progress::Progress;
use super::{Status, Stop, print, problem_file, text_file};
use crate::domain::Width;
use crate::engine::{Distance, FORMAT, Observer, Plan, Unit};
use crate::problem::fpcore;
use crate::report::accuracy::{
    Measured, Subject, {self as report},
};
use crate::text::quoted;

/// Unless `--ulps` is given, errors above this are large.
const USUAL_LARGE: u64 = 16;

/// For each of several cores, unless a budget is given.
const TIME_FOR_A_CORE: Duration = Duration::from_secs(1);

/// The options of `check` that mean nothing here.
const UNUSED: [&str; 17] = [
    "shard",
    "case",
    "stdin",
    "save",
    "junit",
    "tie-window",
    "digits",
    "mod",
    "relative",
    "tolerance",
    "checker",
    "output-validator",
    "tests",
    "no-sanitize",
    "gen",
    "size",
    "validator",
];

#[derive(Args)]
#[group(skip)]
#[command(
    after_help = "Examples:
  counterplay accuracy --input 'k:f64(0.01..100)' --oracle '(1-k^7)/(1-k^19)'
  counterplay accuracy --input 'x:f64(-1..1)' --oracle 'expm1(x)' --candidate 'exp(x) - 1' --report errors.html
  counterplay accuracy problem.toml -- ./a.out
  counterplay accuracy suite.fpcore --name 'NMSE example 3.1'",
    mut_args = reworded
)]
pub struct Arguments {
    #[command(flatten)]
    options: check::Arguments,

    /// Measure only the FPCore of this name; may be repeated
    #[arg(long, value_name = "NAME", help_heading = SEARCHING)]
    name: Vec<String>,

    /// Also draw the errors against the inputs, on one page
    #[arg(long, value_name = "FILE.html", help_heading = SAVING)]
    report: Option<PathBuf>,
}

/// An option of `check` as the help of `accuracy` shows it.
fn reworded(option: clap::Arg) -> clap::Arg {
    match option.get_long().unwrap_or(option.get_id().as_str()) {
        name if UNUSED.contains(&name) => option.hide(true),
        "problem" => option
            .help("A built-in problem, a problem file FILE.toml, or FPCore benchmarks FILE.fpcore"),
        "candidate" => {
            option.help("A formula to measure; may be repeated [default: the oracle's own]")
        }
        "ulps" => option.help("Exit with 1 if an error is larger than this"),
        "exhaustive" => option.help("Measure every case of the domain"),
        "time" => option
            .help("The time for each subject [default: 10s, or 1s for each of several FPCores]"),
        _ => option,
    }
}

struct Run {
    options: check::Arguments,
    plan: Plan,
    large: Distance,
    progress: Progress,
    is_prepared: bool,
}

pub fn run(arguments: Arguments, json: bool) -> Result<Status, Stop> {
    let Arguments { options, name: names, report: page } = arguments;
    let mut words = std::env::args_os()
        .take_while(|word| word != "--")
        .map(|word| word.to_string_lossy().into_owned());
    if let Some(word) = words.find(|word| {
        word.split('=')
            .next()
            .and_then(|word| word.strip_prefix("--"))
            .is_some_and(|name| UNUSED.contains(&name))
    }) {
        return Err(Stop::usage(format!(
            "{} is an option of `check`; `accuracy` measures errors in ulps",
            quoted(&word)
        )));
    }
    let has_extension = |path: &&String| {
        Path::new(path).extension().is_some_and(|end| end.eq_ignore_ascii_case("fpcore"))
    };
    let is_page = |path: &Path| {
        path.extension()
            .is_some_and(|end| ["html", "htm"].iter().any(|own| end.eq_ignore_ascii_case(own)))
    };
    if let Some(path) = page.as_ref().filter(|path| path.is_file() && !is_page(path)) {
        return Err(Stop::usage(format!("--report would overwrite {path:?}; name a FILE.html")));
    }
    let cores = options.problem.as_ref().filter(has_extension).cloned();
    if cores.is_none() && !names.is_empty() {
        return Err(Stop::usage("--name picks from a file of FPCores, FILE.fpcore"));
    }
    let mut options = problem_file::complete(&options, "accuracy")?.unwrap_or(options);
    if options.has_checker() || options.generator.is_some() {
        return Err(Stop::usage(
            "`accuracy` needs `input`, and `oracle` or `ref`, with no `checker`",
        ));
    }
    let bound = options.builtin.ulps.map(Distance::ulps);
    (options.measures, options.digits, options.modulus, options.builtin.tie_window) =
        (true, None, None, None);
    options.build.no_sanitize = true;
    // A built-in problem has no way to only measure, and this is as lenient as it gets.
    options.builtin.ulps = Some((1 << Width::Double.fraction_bits()) - 1);
    let (plan, large) = (options.plan(), bound.unwrap_or(Distance::ulps(USUAL_LARGE)));
    let mut run = Run { options, plan, large, progress: Progress::start()?, is_prepared: false };
    let problems = match cores {
        Some(path) => run.cores(&path, &names)?,
        None => vec![run.problem(None, None)?],
    };
    drop(run);

    let all = problems.iter().flatten().collect_vec();
    let document = serde_json::json!({"format": FORMAT, "results": all.iter().map(|subject| subject.json()).collect_vec()});
    let printed = print(json, &document, |out| {
        all.iter().try_for_each(|subject| report::text(out, subject, bound))
    });
    let measured = all
        .iter()
        .filter_map(|subject| subject.measured.as_ref().ok())
        .map(|measured| &measured.accuracy)
        .collect_vec();
    let status = if measured
        .iter()
        .flat_map(|accuracy| &accuracy.worst)
        .any(|worst| bound.is_some_and(|most| worst.error > most))
    {
        Status::Counterexample
    } else if measured.is_empty()
        || measured.iter().any(|accuracy| accuracy.stopped.is_some())
        || (bound.is_some() && measured.len() < all.len())
    {
        Status::NoVerdict
    } else {
        Status::Held
    };
    let written =
        printed.and(page.iter().try_for_each(|path| write_report(path, report::html(&problems))));
    written.map(|()| status).map_err(|stop| {
        if status == Status::Counterexample { Stop { status, ..stop } } else { stop }
    })
}

impl Run {
    /// Measures each candidate and the program. With neither, the subject is the oracle's own formula.
    fn problem(
        &mut self,
        own: Option<(String, String)>,
        example: Option<&str>,
    ) -> Result<Vec<Subject>, Stop> {
        let (candidates, command) = (
            std::mem::take(&mut self.options.candidate),
            std::mem::take(&mut self.options.command),
        );
        let is_alone = candidates.is_empty() && command.is_empty();
        let own = own.map(|(name, text)| (Some(name), text)).or(self
            .options
            .oracle
            .clone()
            .filter(|_| is_alone)
            .map(|text| (None, text)));
        let formulas = own.into_iter().chain(candidates.iter().map(|text| (None, text.clone())));
        let mut subjects =
            formulas.map(|(name, text)| (name, vec![text], Vec::new())).collect_vec();
        subjects.extend(
            (!command.is_empty() || subjects.is_empty())
                .then(|| (None, Vec::new(), command.clone())),
        );
        let measured = subjects.into_iter().map(|(name, candidate, command)| {
            (self.options.candidate, self.options.command) = (candidate, command);
            self.measure(name, example)
        });
        let measured = measured.collect();
        (self.options.candidate, self.options.command) = (candidates, command);
        measured
    }

    fn measure(&mut self, name: Option<String>, example: Option<&str>) -> Result<Subject, Stop> {
        let mut setup = Setup::new(&self.options)?;
        if setup.check.runner.summary().unit != Some(Unit::Ulps) {
            return Err(Stop::usage(
                "the answers of this problem are no floats; state your own with --input and --oracle",
            ));
        }
        if !std::mem::replace(&mut self.is_prepared, true) {
            self.options.search.start_threads()?;
        }
        setup.prepare_programs(&self.options)?;
        let name = name.unwrap_or(setup.check.subject.clone());
        self.progress.label(&quoted(&name));
        let example = example.and_then(|text| setup.check.domain.read(text).ok());
        setup.check.recorded.extend(example);
        if !self.options.no_recorded {
            let (saved, _) = check::saved::load(&self.options, &setup)?;
            setup.check.recorded.extend(saved.into_iter().flat_map(|input| input.cases));
        }
        let accuracy = setup.check.accuracy(&self.plan, self.large, &self.progress);
        let accuracy = accuracy.map_err(|too_large| {
            Stop::usage(format!("{too_large}, which is too many for --exhaustive"))
        })?;
        setup.ensure_sound(false)?;
        let worst = [&accuracy.worst, &accuracy.worst_finite]
            .map(|worst| setup.formula.as_ref()?.blame(&worst.as_ref()?.case));
        Ok(Subject {
            name,
            measured: Ok(Measured {
                domain: setup.check.domain,
                accuracy,
                blames: worst,
                large: self.large,
            }),
        })
    }

    fn cores(&mut self, path: &str, names: &[String]) -> Result<Vec<Vec<Subject>>, Stop> {
        let refuse = |cause: &dyn std::fmt::Display| Stop::usage(format!("{path:?}: {cause}"));
        let mut cores =
            fpcore::read(&text_file::read(path.as_ref())?).map_err(|error| refuse(&error))?;
        if let Some(name) = names.iter().find(|name| !cores.iter().any(|core| core.name == **name))
        {
            let known = cores.iter().map(|core| quoted(&core.name)).join(", ");
            return Err(refuse(&format!("no FPCore is named {}; it has {known}", quoted(name))));
        }
        cores.retain(|core| names.is_empty() || names.contains(&core.name));
        let options = &mut self.options;
        let has_own =
            options.input.is_some() || !options.candidate.is_empty() || !options.command.is_empty();
        if cores.is_empty() {
            return Err(refuse(&"it has no FPCore"));
        } else if options.oracle.is_some()
            || options.reference.is_some()
            || (has_own && cores.len() > 1)
        {
            return Err(Stop::usage(
                "an FPCore is its own oracle, and --input, --candidate or a program needs --name to pick one",
            ));
        } else if cores.len() > 1 && options.time.is_none() {
            self.plan.time = self.plan.time.map(|_| TIME_FOR_A_CORE);
        }
        options.problem = None;
        let (narrowed, mut problems) = (options.input.take(), Vec::new());
        for fpcore::Core { name, problem } in cores {
            let problem = problem.map_err(|reason| reason.to_string());
            let problem = problem.and_then(|problem| {
                if self.progress.is_interrupted() { Err("interrupted".into()) } else { Ok(problem) }
            });
            let measured = problem.map_err(Stop::usage).and_then(
                |fpcore::Problem { input, oracle, formula, example }| {
                    let domain = input
                        .parse::<crate::domain::Domain>()
                        .map_err(|error| Stop::usage(error.cause))?;
                    let domain = narrowed.as_ref().map_or(Ok(input), |spec| {
                        domain.replacing(spec, None).map(|domain| domain.to_string())
                    });
                    (self.options.input, self.options.oracle) = (
                        Some(domain.map_err(|error| Stop::usage(format!("--input: {error}")))?),
                        Some(oracle),
                    );
                    self.problem(Some((name.clone(), formula)), example.as_deref())
                },
            );
            problems.push(match measured {
                Err(stop) if has_own => return Err(stop),
                Err(Stop { message, .. }) => vec![Subject { name, measured: Err(message) }],
                Ok(subjects) => subjects,
            });
        }
        Ok(problems)
    }
}
