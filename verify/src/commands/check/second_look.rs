//! Failures that may not be what they seem, and are looked for again under other conditions.

use std::time::Duration;

use super::Trial;
use crate::engine::{CheckRecord, Kind, Outcome, Smallest};
use crate::problem::{Fallible, Silent};
use crate::text::quoted;

/// How long to look for a failure that did not recur, where the check itself has no clock.
const SECOND_LOOK: Duration = Duration::from_secs(10);

/// A failure is confirmed by plain launches. If those do not show it, the fork server may be to
/// blame, so the check is made again without.
pub fn without_servers(
    trial: &Trial,
    check: impl Fn() -> Fallible<CheckRecord>,
) -> Fallible<CheckRecord> {
    let first = check()?;
    let dropped = trial.stated.programs.iter().filter(|program| program.stop_forking());
    if !first.findings.is_disputed || dropped.count() == 0 {
        return Ok(first);
    }
    let mut second = check()?;
    if !second.findings.is_disputed {
        let found = first.findings.counterexample;
        let seen = found.map_or(String::new(), |found| format!(" on {}", quoted(&found.case)));
        second.findings.notes.push(format!(
            "a forked run failed{seen}, but plain launches did not, so the fork server was dropped"
        ));
    }
    Ok(second)
}

/// Copies of a right program may overwrite each other's scratch file. A rare fault can look the
/// same, so this is no pass.
pub fn one_at_a_time(
    record: &mut CheckRecord,
    search: impl Fn(Option<Duration>) -> Option<CheckRecord> + Sync,
) {
    let is_elusive = |record: &CheckRecord| {
        let found = record.findings.counterexample.as_ref();
        found.is_some_and(|found| found.kind == Kind::Nondeterministic && found.never_recurred)
    };
    let alone =
        || rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?.install(|| search(None));
    if rayon::current_num_threads() > 1
        && is_elusive(record)
        && search(Some(SECOND_LOOK)).as_ref().is_some_and(is_elusive)
        && alone().is_some_and(|record| record.outcome == Outcome::Pass)
    {
        let found =
            record.findings.counterexample.take().map(|found| found.case).unwrap_or_default();
        record.withdraw(format!(
            "it fails while several copies run at once, as on {}, but not one at a time; if they share a file, add --jobs 1",
quoted(&found)));
    }
}

/// Present if the statement says nothing of a case of the counterexample.
fn silence(trial: &Trial, record: &CheckRecord) -> Option<Silent> {
    let silent = trial.program.as_ref().and(trial.request.statement.builtin)?.cases().silent?;
    let cases =
        trial.check.domain.read_sequence(&record.findings.counterexample.as_ref()?.case).ok()?;
    cases.iter().any(|case| (silent.is_such)(case)).then_some(silent)
}

/// A program's failure on such a case is reported only if it has no other.
pub fn without_silent_cases(
    trial: &Trial,
    record: &mut CheckRecord,
    search: impl FnOnce() -> Fallible<CheckRecord>,
) -> Fallible {
    let Some(silent) = silence(trial, record) else {
        return Ok(());
    };
    trial.stated.protocol.leave_out(silent.is_such);
    let mut others = search()?;
    let findings = &mut record.findings;
    let Some(mut found) = others.findings.counterexample.take() else {
        let passed = crate::text::counted(others.findings.cases, "other case");
        findings
            .notes
            .extend((others.outcome == Outcome::Pass).then(|| format!("it passed {passed}")));
        return Ok(());
    };
    let first =
        findings.counterexample.as_ref().map(|first| quoted(&first.case)).unwrap_or_default();
    // A sweep's counts are those of the whole domain.
    if !trial.request.exhaustive {
        *findings = others.findings;
    }
    findings.notes.push(format!(
        "it also fails on {first}, but the statement says nothing of {}",
        silent.about
    ));
    findings.shard.iter_mut().for_each(|shard| shard.is_proved = false);
    found.smallest = Smallest::Found;
    findings.counterexample = Some(found);
    Ok(())
}

pub fn name_silent_case(trial: &Trial, record: &mut CheckRecord) {
    if let Some(silent) = silence(trial, record) {
        record.findings.notes.insert(
            0,
            format!("the statement says nothing of {}, so a judge may not test this", silent.about),
        );
    }
}
