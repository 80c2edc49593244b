//! `counterplay check`

mod arguments;
mod given;
mod replay_line;
mod setup;

use counterplay::record::{CheckRecord, Run};
use counterplay::subject::{Framing, program};

pub use arguments::Arguments;

use super::progress::Progress;
use super::{Status, Stop, print_checks};
use setup::Setup;

pub fn run(arguments: &Arguments, json: bool) -> Result<Status, Stop> {
    let mut setup = Setup::new(arguments)?;
    arguments.search.start_threads()?;
    if !setup.programs.is_empty() {
        program::adopt_orphans().map_err(Stop::usage)?;
    }
    let mut record = match given::cases(arguments, &setup)? {
        Some(cases) => setup.check.run_input(&cases, &Progress::start()?),
        None => search(&mut setup, arguments)?,
    };
    if let Some(refusal) = setup.programs.iter().find_map(|program| program.refusal()) {
        return Err(Stop::usage(refusal));
    }
    record.findings.notes.append(&mut setup.notes);
    if let Some(shard) = &mut record.findings.shard {
        shard.setup = arguments.setup();
    }
    replay_line::attach(&mut record, arguments, &setup);

    // A failure to save must not cost the user the report.
    let saved = match &setup.shelf {
        Some(shelf) if arguments.save => arguments.saved.save(shelf, &mut record, "found by check"),
        _ => Ok(()),
    };
    let run = Run::of_checks(arguments.search.seed, vec![record]);
    let status = print_checks(json, &run)?;
    saved.and(arguments.junit.write(&run)).map(|()| status)
}

fn search(setup: &mut Setup, arguments: &Arguments) -> Result<CheckRecord, Stop> {
    let Setup { check, shelf, notes, narrowed, framing, .. } = setup;
    if arguments.no_recorded {
        check.recorded.clear();
    } else if let Some(shelf) = shelf {
        let saved = arguments.saved.load(shelf)?;
        let left_out = saved.iter().flatten().filter(|case| !check.domain.contains(case)).count();
        if left_out > 0 {
            notes.push(format!(
                "saved cases outside this domain were left out: {left_out}; `replay` judges them"
            ));
        }
        check.recorded.splice(..0, saved.concat());
        check.sequences = saved
            .into_iter()
            .filter(|cases| cases.len() > 1 && *framing != Framing::Single)
            .collect();
    }
    if let (Some(limit), true) = (&narrowed, arguments.exhaustive) {
        return Err(Stop::usage(format!(
            "{limit}, so it cannot exhaust this domain; narrow it with --input"
        )));
    }

    let progress = Progress::start()?;
    progress.label(&check.problem);
    let mut record = check.run(&arguments.plan(), &progress).map_err(|too_large| {
        Stop::usage(format!(
            "{too_large}, which is too many for --exhaustive; narrow it with --input, or split it with --shard"))})?;
    if let Some(limit) = narrowed {
        let findings = &mut record.findings;
        findings.notes.push(format!("{limit}, so the domain was narrowed to those"));
        if std::mem::take(&mut findings.exhaustive) {
            findings.exhausted = Some(findings.scope.clone());
        }
    }
    Ok(record)
}
