//! `counterplay check`

mod arguments;
mod given;
mod misfit;
mod package;
pub mod replay_line;
pub mod saved;
mod second_look;
mod setup;
mod stored_tests;
mod subject;
mod test_folder;

use crate::engine::{CheckRecord, Plan, Run, RunOptions};

pub use arguments::Arguments;

use super::progress::Progress;
use super::{Status, Stop, conclude, print_checks, problem_file};
pub use setup::Setup;

pub fn run(mut arguments: Arguments, json: bool) -> Result<Status, Stop> {
    if let Some(complete) = problem_file::complete(&arguments, "check")? {
        arguments = complete;
        arguments.junit.withdraw("the run did not finish");
    }
    arguments.follow_package().map_err(|error| Stop::usage(format!("--tests: {error}")))?;
    let arguments = &arguments;
    super::signals::listen()?;
    let mut setup = Setup::new(arguments)?;
    setup.prepare(arguments)?;
    let build = arguments.plan().shard.and_then(|_| setup.build());
    let (given, progress) = (given::input(arguments, &setup)?, Progress::start()?);
    let mut record = match given {
        Some(input) => {
            second_look::without_servers(&setup, || Ok(setup.check.run_input(&input, &progress)))?
        }
        None => match stored_tests::run(arguments, &mut setup, &progress)? {
            Some(record) => record,
            None => search(&mut setup, arguments, &progress)?,
        },
    };
    second_look::name_silent_case(arguments, &setup, &mut record);
    record.findings.notes.extend(misfit::hint(arguments, &setup, &record.findings, &progress));
    record.findings.notes.extend(misfit::files(&setup, &record.findings));
    drop(progress);
    setup.finish(&mut record)?;
    if let Some(shard) = &mut record.findings.shard {
        shard.setup = arguments.setup();
        shard.build = build;
    }
    if record.findings.counterexample.as_ref().is_none_or(|found| found.replay.is_none()) {
        replay_line::attach(&mut record, arguments, &setup);
    }

    // A failure to save must not cost the user the report.
    let saved = if arguments.save { saved::save(arguments, &setup, &mut record) } else { Ok(()) };
    let run = Run::of_checks(arguments.search.seed, vec![record]);
    conclude(&run, print_checks(json, &run).and(saved).and(arguments.junit.write(&run)))
}

fn search(
    setup: &mut Setup,
    arguments: &Arguments,
    progress: &Progress,
) -> Result<CheckRecord, Stop> {
    let (mut saved, mut left_out) = (Vec::new(), 0);
    if arguments.no_recorded {
        setup.check.recorded.clear();
    } else {
        (saved, left_out) = saved::load(arguments, setup)?;
    }
    setup.validate(|validator| {
        validator.try_out(&RunOptions { observer: progress, ..RunOptions::default() })
    })?;
    let Setup { check, narrowed, .. } = &*setup;
    if let (Some(limit), true) = (&narrowed, arguments.exhaustive) {
        return Err(Stop::usage(format!(
            "{limit}, so it cannot exhaust this domain; narrow it with --input"
        )));
    }

    progress.label(&check.problem);
    let run = |time| {
        let plan = arguments.plan();
        check.run_after(&saved, &Plan { time: plan.time.or(time), ..plan }, progress).map_err(|too_large| {
            Stop::usage(format!("{too_large}, which is too many for --exhaustive; narrow it with --input, or split it with --shard"))
        })
    };
    let mut record = second_look::without_servers(setup, || run(None))?;
    second_look::one_at_a_time(&mut record, |time| run(time).ok());
    second_look::without_silent_cases(arguments, setup, &mut record, || {
        second_look::without_servers(setup, || run(None))
    })?;
    if left_out > 0 {
        record.findings.saved.get_or_insert_default().left_out += left_out;
    }
    Ok(record)
}
