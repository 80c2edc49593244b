//! `counterplay merge`

use std::path::{Path, PathBuf};

use clap::Args;

use super::junit_file::JunitFile;
use super::options::{self, TypedOptions};
use super::{CommandError, Status, conclude, draw_map, ensure_is_page, print_checks};
use crate::engine::merge::{MergeError, ShardRecord, merge};
use crate::engine::{FORMAT, Run};
use crate::games;
use crate::problem::{Fallible, Request, text_file};

#[derive(Args)]
#[command(args = options::named(&["junit report"]), after_help = "Example: counterplay merge shard-*.json")]
pub struct MergeArguments {
    /// What `check --exhaustive --shard I/N --json` printed, for every I
    #[arg(required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    options: TypedOptions,
}

pub fn run(arguments: &MergeArguments, json: bool) -> Fallible<Status> {
    let Request { junit, report: page, .. } = arguments.options.request()?;
    ensure_is_page(page.as_deref())?;
    let runs = arguments.files.iter().map(|path| read(path)).collect::<Result<Vec<_>, _>>()?;
    let seed = runs[0].seed;
    let parts = arguments.files.iter().zip(runs).flat_map(|(path, run)| {
        run.checks.into_iter().map(move |record| ShardRecord { name: format!("{path:?}"), record })
    });
    let parts: Vec<_> = parts.collect();
    let is_unhashed = |ShardRecord { record, .. }: &ShardRecord| {
        let candidate =
            games::find(&record.problem).and_then(|known| known.candidate(&record.subject));
        candidate.is_err()
            && record.findings.shard.as_ref().is_some_and(|shard| shard.build.is_none())
    };
    let note = parts.iter().any(is_unhashed).then_some(
        "these shards do not record the program's build, and gave it its cases in rising order only",
    );
    let mut record = merge(parts, page.is_some()).map_err(|error| match error {
        MergeError::Mismatched(_) => CommandError::usage(error),
        MergeError::Missing(_) => {
            CommandError { status: Status::NoVerdict, message: error.to_string() }
        }
    })?;
    record.findings.notes.extend(note.map(Into::into));
    if page.is_some() && record.findings.regions.is_empty() {
        return Err(CommandError::usage("--report draws a map, so the shards need --map"));
    }
    let run = Run::of_checks(seed, vec![record]);
    conclude(
        &run,
        print_checks(json, &run)
            .and(JunitFile(junit).write(&run))
            .and(draw_map(page.as_deref(), &run)),
    )
}

fn read(path: &Path) -> Fallible<Run> {
    let refuse = |cause: &dyn std::fmt::Display| {
        CommandError::usage(format!("{path:?}: {}", cause.to_string().escape_debug()))
    };
    let text = text_file::read(path)?;
    match serde_json::from_str::<Run>(&text) {
        Ok(run) if run.format == FORMAT => Ok(run),
        Ok(run) => {
            Err(refuse(&format!("it has format {}, and this version reads {FORMAT}", run.format)))
        }
        Err(cause) if cause.is_eof() => Err(CommandError {
            status: Status::NoVerdict,
            message: format!("{path:?} is empty or cut off, so its shard is missing; run it again"),
        }),
        Err(cause) => Err(refuse(&format!("it is not what check --json prints: {cause}"))),
    }
}
