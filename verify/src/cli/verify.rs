//! `counterplay verify`

use std::path::PathBuf;

use clap::Args;
use itertools::{Itertools, iproduct};

use super::junit_file::JunitFile;
use super::options::{self, SAVING, TypedOptions};
use super::progress::Progress;
use super::{CommandError, Status, conclude, print, write_report};
use crate::commands::replay_line;
use crate::engine::{ClaimRecord, FORMAT, Observer, Outcome, Run};
use crate::games::claims::{Claim, Evidence, Options, Tested};
use crate::games::{self, REGISTRY, Topic};
use crate::problem::{Fallible, Request};
use crate::report;
use crate::text::quoted;

#[derive(Args)]
#[command(args = options::named(&["no-recorded case-dir seed jobs junit"]), after_help = "Example: counterplay verify euclid --report euclid.html")]
pub struct VerifyArguments {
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

    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &VerifyArguments, json: bool) -> Fallible<Status> {
    let claims = select(arguments)?;
    let request = arguments.options.request()?;
    let folder = request.case_dir()?;
    let saved = games::all().map(|problem| {
        let inputs = folder.load(&problem.case_file()).map_err(CommandError::usage)?;
        Ok((problem.name, inputs.into_iter().flatten().flatten().collect()))
    });
    let options = Options {
        seed: request.seed(),
        recorded: !request.no_recorded,
        saved: saved.collect::<Fallible<_>>()?,
    };

    let progress = Progress::start()?;
    let (mut records, mut checks) = (Vec::new(), Vec::new());
    for &(topic, claim) in &claims {
        progress.label(claim.id);
        let mut tested = claim.test(topic, &options, &progress);
        attach_replay(claim, &mut tested, &request);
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
    conclude(
        &run,
        printed.and(JunitFile(request.junit).write(&run)).and(draw(arguments, &claims, &run)),
    )
}

fn draw(arguments: &VerifyArguments, claims: &[(&Topic, &Claim)], run: &Run) -> Fallible {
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

fn select(arguments: &VerifyArguments) -> Fallible<Vec<(&'static Topic, &'static Claim)>> {
    let problem = arguments.problem.as_deref().map(games::find).transpose()?;
    let topics =
        problem.map_or(REGISTRY.to_vec(), |problem| vec![games::topic_of(problem)]).into_iter();
    let claims = topics.flat_map(|topic| {
        let long = topic.long_claims.iter().filter(|_| arguments.full || arguments.claim.is_some());
        topic.claims.iter().chain(long).map(move |claim| (topic, claim))
    });
    let Some(id) = &arguments.claim else {
        return Ok(claims.collect());
    };
    let found = claims.clone().find(|(_, claim)| claim.id == id).ok_or_else(|| {
        let known = claims.map(|(_, claim)| claim.id).join(", ");
        CommandError::usage(format!("no claim is named {}; the claims are {known}", quoted(id)))
    })?;
    Ok(vec![found])
}

fn attach_replay(claim: &Claim, tested: &mut Tested, request: &Request) {
    let Some(found) = &mut tested.claim.findings.counterexample else { return };
    let mut words = ["verify", "--claim", claim.id].map(String::from).to_vec();
    if let Evidence::Passes(asked) = &claim.evidence {
        let tolerance = (asked.tolerance)();
        words = ["check", asked.problem.name].map(String::from).to_vec();
        let window = tolerance.tie_window.iter();
        words.extend(window.flat_map(|window| ["--tie-window".into(), window.to_string()]));
        words.extend(tolerance.ulps.iter().flat_map(|ulps| ["--ulps".into(), ulps.to_string()]));
        words.extend(["--candidate", asked.candidate, "--case", &found.case].map(String::from));
    } else if let Some(folder) = &request.case_dir {
        words.extend(["--case-dir".into(), folder.to_string_lossy().into()]);
    }
    found.replay = Some(replay_line::command(words));
    tested.check.iter_mut().for_each(|check| check.findings = tested.claim.findings.clone());
}
