//! An audit: a row for each submission, and then what was found of each.

use std::io::{self, Write};

use itertools::Itertools;

use super::check::{counterexample, rows, word};
use super::colours::{DIM, colour};
use super::junit::{TestCase, document};
use crate::commands::audit::{Audit, SubmissionRecord};
use crate::engine::Outcome;
use crate::text::{counted, printable};

fn on_one_line(text: &str) -> String {
    printable(text.as_bytes()).replace('\n', "\\n")
}

/// What the tests say, and what the search found.
fn columns(own: &SubmissionRecord) -> [String; 2] {
    let reason = own.stopped.as_deref().and_then(|reason| reason.lines().next());
    let tests = match (own.on_tests, &own.test) {
        (None, _) => return [format!("not judged: {}", reason.unwrap_or_default()), String::new()],
        (Some(Some(kind)), Some(test)) => format!("{kind} on {test}"),
        _ => format!("passes in {:.2} s", own.seconds),
    };
    let search = match (&own.counterexample, reason) {
        (Some(found), _) => format!("found: {}", found.kind),
        (None, Some(reason)) => reason.into(),
        (None, None) if own.cases > 0 => format!("nothing in {}", counted(own.cases, "input")),
        (None, None) => String::new(),
    };
    [if own.as_expected { tests } else { format!("{tests}, not as expected") }, search]
}

fn details(own: &SubmissionRecord) -> Vec<(&'static str, String)> {
    let found = own.counterexample.iter().flat_map(counterexample);
    let reason = own
        .stopped
        .iter()
        .filter(|reason| reason.contains('\n'))
        .map(|reason| ("stopped", reason.clone()));
    found.chain(reason).chain(own.notes.iter().map(|note| ("note", note.clone()))).collect()
}

pub fn audit(out: &mut impl Write, audit: &Audit) -> io::Result<()> {
    let count = |outcome| audit.submissions.iter().filter(|own| own.outcome == outcome).count();
    let limit = audit.time_limit.map(|limit| {
        format!(", on {} with a limit of {limit} s", counted(audit.tests as u64, "test"))
    });
    let style = colour(audit.outcome);
    writeln!(
        out,
        "{style}{}{style:#}  {}: {} of {} as expected, {} not, {} without a verdict{}",
        word(audit.outcome),
        on_one_line(&audit.package),
        count(Outcome::Pass),
        counted(audit.submissions.len() as u64, "submission"),
        count(Outcome::Fail),
        count(Outcome::Incomplete),
        limit.unwrap_or_default()
    )?;
    let row = |own: &SubmissionRecord| {
        let [tests, search] = columns(own);
        (Some(own.outcome), [&own.path, &tests, &search].map(|text| on_one_line(text)))
    };
    let heads = (None, ["submission", "on the tests", "search"].map(String::from));
    let table = [heads].into_iter().chain(audit.submissions.iter().map(row)).collect_vec();
    let names = table.iter().map(|(_, [name, ..])| name.chars().count()).max().unwrap_or(0);
    let searched = table.iter().filter(|(_, [.., search])| !search.is_empty());
    let width = searched.map(|(_, [_, tests, _])| tests.chars().count()).max().unwrap_or(0);
    for (outcome, [name, tests, search]) in &table {
        let (style, word) = outcome.map_or((DIM, ""), |outcome| (colour(outcome), word(outcome)));
        writeln!(
            out,
            "  {style}{word:<10}{style:#} {}",
            format!("{name:<names$}  {tests:<width$}  {search}").trim_end()
        )?;
    }
    let added = audit.added.iter().map(|path| ("added", path.clone()));
    write!(
        out,
        "{}",
        rows(added.chain(audit.notes.iter().map(|note| ("note", note.clone()))), DIM)
    )?;
    let all = audit.submissions.iter().map(|own| (own, details(own)));
    for (own, details) in all.filter(|(_, details)| !details.is_empty()) {
        write!(out, "\n{}\n{}", on_one_line(&own.path), rows(details.into_iter(), DIM))?;
    }
    Ok(())
}

pub fn audit_junit(audit: &Audit) -> io::Result<String> {
    let test = |own: &SubmissionRecord| {
        let message = columns(own).iter().filter(|text| !text.is_empty()).join("; ");
        let report = format!("{message}\n{}", rows(details(own).into_iter(), ""));
        TestCase {
            name: own.path.clone(),
            class: audit.package.clone(),
            outcome: own.outcome,
            message,
            report,
        }
    };
    document(&audit.submissions.iter().map(test).collect_vec())
}
