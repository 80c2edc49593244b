//! `counterplay verify`

use std::path::PathBuf;

use crate::engine::{ClaimRecord, FORMAT, Outcome, Run};
use crate::games::claims::{Claim, Evidence, Options, Tested};
use crate::games::{self, REGISTRY, Topic};
use crate::report;
use crate::text::quoted;
use clap::Args;
use itertools::{Itertools, iproduct};

use super::junit_file::JunitOption;
use super::options::{CaseDirOption, SAVING, SearchOptions, write_report};
use super::progress::Progress;
use super::{Status, Stop, conclude, print, replay_command};

#[derive(Args)]
#[command(after_help = "Example: counterplay verify euclid --report euclid.html")]
pub struct Arguments {
    /// Test only the claims about this problem's game
    problem: Option<String>,

    /// Add the sweeps that take minutes: 3 decimals of HDU 1204, Euclid up to 131,072, 2 × 3 games
    #[arg(long)]
    full: bool,

    /// Test only this claim
    #[arg(long, value_name = "ID")]
    claim: Option<String>,

    /// Also write the claims and their pictures as one page
    #[arg(long, value_name = "FILE.html", help_heading = SAVING)]
    report: Option<PathBuf>,

    /// Also write those pictures into this folder, as SVG
    #[arg(long, value_name = "DIR", help_heading = SAVING)]
    pictures: Option<PathBuf>,

    /// Make the searches do without the recorded and saved cases
    #[arg(long, help_heading = SAVING)]
    no_recorded: bool,

    #[command(flatten)]
    saved: CaseDirOption,

    #[command(flatten)]
    search: SearchOptions,

    #[command(flatten)]
    junit: JunitOption,
}

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let claims = select(arguments)?;
    arguments.search.start_threads()?;
    let folder = arguments.saved.existing_folder()?;
    let saved = games::all().map(|problem| {
        let inputs = folder.load(&problem.case_file()).map_err(Stop::usage)?;
        Ok((problem.name, inputs.into_iter().flatten().flatten().collect()))
    });
    let options = Options {
        seed: arguments.search.seed,
        recorded: !arguments.no_recorded,
        saved: saved.collect::<Result<_, Stop>>()?,
    };

    let progress = Progress::start()?;
    let (mut records, mut checks) = (Vec::new(), Vec::new());
    for &(topic, claim) in &claims {
        progress.label(claim.id);
        let mut tested = claim.test(topic, &options, &progress);
        attach_replay(claim, &mut tested, arguments);
        records.push(tested.claim);
        checks.extend(tested.check);
    }
    drop(progress);

    let outcome = records.iter().map(ClaimRecord::outcome).max().unwrap_or(Outcome::Incomplete);
    let answers = REGISTRY.iter().flat_map(|topic| &topic.answer);
    let answers = answers
        .filter(|answer| answer.is_borne_out(&records))
        .map(|answer| answer.text.into())
        .collect();
    let run = Run { format: FORMAT, outcome, seed: options.seed, checks, claims: records, answers };
    let printed = print(json, &run, |out| report::claims(out, &run));
    conclude(&run, printed.and(arguments.junit.write(&run)).and(draw(arguments, &claims, &run)))
}

fn draw(arguments: &Arguments, claims: &[(&Topic, &Claim)], run: &Run) -> Result<(), Stop> {
    if arguments.report.is_some() || arguments.pictures.is_some() {
        let topics = claims.iter().map(|(topic, _)| topic).unique_by(|topic| topic.source);
        let figures = topics.flat_map(|topic| topic.figures).map(|figure| figure()).collect_vec();
        arguments
            .report
            .iter()
            .try_for_each(|path| write_report(path, report::html(run, &figures)))?;
        for (folder, panel) in
            iproduct!(&arguments.pictures, figures.iter().flat_map(|figure| &figure.panels))
        {
            write_report(&folder.join(panel.id).with_extension("svg"), report::svg(panel))?;
        }
    }
    Ok(())
}

fn select(arguments: &Arguments) -> Result<Vec<(&'static Topic, &'static Claim)>, Stop> {
    let problem = arguments.problem.as_deref().map(games::find).transpose()?;
    let topics = REGISTRY.into_iter().filter(|topic| {
        problem.is_none_or(|problem| topic.problems.iter().any(|own| own.name == problem.name))
    });
    let claims = topics.flat_map(|topic| {
        let long = topic.long_claims.iter().filter(|_| arguments.full || arguments.claim.is_some());
        topic.claims.iter().chain(long).map(move |claim| (topic, claim))
    });
    let Some(id) = &arguments.claim else {
        return Ok(claims.collect());
    };
    let found = claims.clone().find(|(_, claim)| claim.id == id).ok_or_else(|| {
        let known = claims.map(|(_, claim)| claim.id).join(", ");
        Stop::usage(format!("no claim is named {}; the claims are {known}", quoted(id)))
    })?;
    Ok(vec![found])
}

fn attach_replay(claim: &Claim, tested: &mut Tested, arguments: &Arguments) {
    if let (Evidence::Passes(asked), Some(check)) = (&claim.evidence, &mut tested.check) {
        replay_command::attach(check, &(asked.tolerance)());
        tested.claim.findings = check.findings.clone();
    } else if let Some(found) = &mut tested.claim.findings.counterexample {
        let folder = arguments.saved.case_dir.as_ref().map(|folder| folder.to_string_lossy());
        let folder = folder.iter().flat_map(|folder| ["--case-dir", folder]);
        found.replay = Some(replay_command::command(
            ["verify", "--claim", claim.id].into_iter().chain(folder),
        ));
    }
}
