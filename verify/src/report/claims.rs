//! The table of claims.

use std::io::{self, Write};

use itertools::Itertools;

use super::colours::{BOLD, DIM, colour};
use super::regions;
use crate::engine::{ClaimRecord, Findings, Outcome, Run, Smallest, Truth};
use crate::text::{counted, grouped};

/// The width at which the closing answers are wrapped.
const COLUMNS: usize = 100;

pub fn claims(out: &mut impl Write, run: &Run) -> io::Result<()> {
    for claims in run.claims.chunk_by(|a, b| a.source == b.source) {
        writeln!(out, "{BOLD}{}{BOLD:#}\n{}\n", claims[0].source, claims[0].about.join("\n"))?;
        claims.iter().try_for_each(|claim| row(out, claim))?;
        writeln!(out)?;
    }

    let style = colour(run.outcome);
    let oracles = Some(oracles(&run.claims)).filter(|oracles| !oracles.is_empty());
    oracles.iter().try_for_each(|oracles| writeln!(out, "{DIM}{}{DIM:#}", wrapped(oracles)))?;
    writeln!(out, "{style}{}.{style:#}", summary(run))?;
    run.answers.iter().try_for_each(|answer| writeln!(out, "\n{}", wrapped(answer)))
}

fn wrapped(text: &str) -> String {
    let fits = |line: &str, word: &str| line.chars().chain(word.chars()).count() < COLUMNS;
    let mut lines = text.split(' ').map(String::from).coalesce(|line, word| {
        if fits(&line, &word) { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    });
    lines.join("\n")
}

pub(super) fn summary(run: &Run) -> String {
    let count =
        |outcome| run.claims.iter().filter(|claim| claim.outcome() == outcome).count() as u64;
    let all = counted(run.claims.len() as u64, "claim");
    match run.outcome {
        Outcome::Pass => {
            let held = run.claims.iter().filter(|claim| claim.observed == Truth::Holds).count();
            format!("{all}, each as expected: {held} held and {} refuted", run.claims.len() - held)
        }
        Outcome::Incomplete => format!("{} of {all} undecided", count(Outcome::Incomplete)),
        Outcome::Fail => format!("{} of {all} NOT as expected", count(Outcome::Fail)),
    }
}

fn row(out: &mut impl Write, claim: &ClaimRecord) -> io::Result<()> {
    let (word, style) = match claim.observed {
        Truth::Holds => ("holds", colour(Outcome::Pass)),
        Truth::Refuted => ("refuted", colour(Outcome::Fail)),
        Truth::Undecided => ("unknown", colour(Outcome::Incomplete)),
    };
    let (statement, findings) = (&claim.statement, &claim.findings);
    let surprise = if claim.outcome() == Outcome::Fail { "  NOT AS EXPECTED" } else { "" };
    writeln!(out, "{style}{word:<7}{style:#} {statement}{surprise}")?;
    if let Some(witness) = &claim.witness {
        writeln!(out, "        {BOLD}{witness}{BOLD:#}")?;
    }
    for (word, text) in regions::map(&findings.regions) {
        writeln!(out, "        {BOLD}{word:<7} {text}{BOLD:#}")?;
    }
    writeln!(out, "        {DIM}{}{DIM:#}", coverage(findings))?;
    let mut replay = findings.counterexample.iter().flat_map(|found| &found.replay);
    replay.try_for_each(|command| writeln!(out, "        {DIM}$ {command}{DIM:#}"))
}

/// Says what was judged, and how small the counterexample is known to be.
pub(super) fn coverage(findings: &Findings) -> String {
    let cases = counted(findings.cases, "case");
    let extent = match (findings.exhaustive, findings.failures) {
        (true, 0) if findings.ties > 0 => {
            format!("Judged all {cases}, with {}", counted(findings.ties, "tie"))
        }
        (true, 0) => format!("Judged all {cases}"),
        (true, failures) => format!("Judged all {cases}, with {}", counted(failures, "failure")),
        (false, failures) if failures == 0 || !findings.regions.is_empty() => {
            format!("Searched {cases}")
        }
        (false, _) => format!("Searched {cases}, then shrank the failure"),
    };
    let smallest = match findings.counterexample.as_ref().map(|found| found.smallest) {
        Some(Smallest::Proved) => " Every simpler case passes.",
        // A few listed facts are not searched, so none of them is the smallest of anything.
        Some(Smallest::Found) if !findings.strategies.is_empty() => " A simpler case may fail too.",
        _ => "",
    };
    let stopped = findings.stopped.as_ref().map_or(String::new(), |reason| format!("; {reason}"));
    format!("{extent}: {}{stopped}.{smallest}", findings.scope)
}

/// Says which oracles judged how many cases. The text is empty if only facts were looked at.
pub(super) fn oracles(claims: &[ClaimRecord]) -> String {
    let shares = || claims.iter().flat_map(|claim| &claim.findings.oracles);
    let total = |name| shares().filter(|share| share.name == name).map(|share| share.cases).sum();
    let names = shares().map(|share| share.name.as_str()).unique();
    let all = names.map(|name| format!("{name} ({})", grouped(total(name)))).join(", ");
    if all.is_empty() { all } else { format!("The cases were judged by {all}.") }
}
