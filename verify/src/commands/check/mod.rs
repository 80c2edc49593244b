//! `check`: the given input, or else the stored tests and a search.

mod misfit;
mod second_look;
mod stored_tests;

use super::{SavedRun, Trial, given, saved};
use crate::engine::{CheckRecord, Observer, Plan, Run, RunOptions};
use crate::problem::{CommandError, Fallible, Request, refuse};

pub fn run(mut request: Request, observer: &dyn Observer) -> Fallible<SavedRun> {
    if request.candidates.len() + usize::from(!request.command.is_empty()) != 1 {
        refuse!(
            "name the program to check after --, or else one built-in solution or formula with --candidate"
        );
    } else if request.shard.is_some() && !request.exhaustive {
        refuse!("--shard needs --exhaustive");
    } else if request.report.is_some() && (!request.map || request.shard.is_some()) {
        refuse!("--report draws a map, so it needs --map; for shards, give it to `merge`");
    }
    // A given case may lie outside the default domain.
    if let Some(builtin) =
        request.statement.builtin.filter(|_| request.first_among("case stdin").is_some())
        && request.statement.input.replace(builtin.limits.into()).is_some()
    {
        refuse!("a given case of a built-in problem needs no --input");
    }
    request.follow_package()?;
    let mut trial = Trial::new(&request, request.candidates.first().map(String::as_str), observer)?;
    if request.map && !trial.is_declared() {
        refuse!("--map needs --input, whose fields its conditions name");
    }
    let build = request.shard.and_then(|_| trial.build());
    let mut record = match given::input(&trial)? {
        Some(input) => {
            second_look::without_servers(&trial, || Ok(trial.check.run_input(&input, observer)))?
        }
        None => match stored_tests::run(&mut trial)? {
            Some(record) => record,
            None => search(&mut trial)?,
        },
    };
    second_look::name_silent_case(&trial, &mut record);
    record.findings.notes.extend(misfit::hint(&trial, &record.findings));
    record.findings.notes.extend(misfit::files(&trial, &record.findings));
    trial.finish(&mut record)?;
    if let Some(shard) = &mut record.findings.shard {
        (shard.setup, shard.build) = (request.statement.fingerprint(), build);
    }
    let saved = saved::save(&trial, &mut record, "found by check");
    Ok((Run::of_checks(request.seed(), vec![record]), saved))
}

fn search(trial: &mut Trial) -> Fallible<CheckRecord> {
    let (saved, left_out) = saved::load(trial)?;
    let (plan, check, observer) = (trial.request.plan(), &trial.check, trial.observer);
    trial.validate(|validator| {
        validator.try_out(&RunOptions { observer, ..RunOptions::default() })
    })?;
    if let (Some(limit), true) = (&check.narrowed, plan.exhaustive) {
        refuse!("{limit}, so it cannot exhaust this domain; narrow it with --input");
    }
    observer.label(&check.problem);
    let run = |time| {
        check.run_after(&saved, &Plan { time: plan.time.or(time), ..plan }, observer).map_err(|too_large| {
            CommandError::usage(format!("{too_large}, which is too many for --exhaustive; narrow it with --input, or split it with --shard"))
        })
    };
    let mut record = second_look::without_servers(trial, || run(None))?;
    second_look::one_at_a_time(&mut record, |time| run(time).ok());
    second_look::without_silent_cases(trial, &mut record, || {
        second_look::without_servers(trial, || run(None))
    })?;
    if left_out > 0 {
        record.findings.saved.get_or_insert_default().left_out += left_out;
    }
    Ok(record)
}
