//! One check, in full.

use std::io::{self, Write};

use itertools::Itertools;

use super::{DIM, colour, counted, grouped};
use crate::record::{CheckRecord, Counterexample, Findings, Outcome, Share, Smallest};

pub fn check(out: &mut impl Write, record: &CheckRecord, seed: u64) -> io::Result<()> {
    let CheckRecord { problem, subject, outcome, findings } = record;
    let word = match outcome {
        Outcome::Pass => "PASS",
        Outcome::Incomplete => "INCOMPLETE",
        Outcome::Fail => "FAIL",
    };
    let style = colour(*outcome);
    writeln!(out, "{style}{word}{style:#}  {subject} on {problem}: {}", headline(findings))?;
    let shown = findings.counterexample.iter().flat_map(counterexample);
    for (label, text) in shown.chain(coverage(findings, seed)) {
        writeln!(out, "  {DIM}{label:<10}{DIM:#} {text}")?;
    }
    Ok(())
}

fn headline(findings: &Findings) -> String {
    let judged = counted(findings.cases - findings.unjudged, "case");
    match (&findings.counterexample, &findings.stopped) {
        (Some(counterexample), _) => counterexample.kind.to_string(),
        (None, Some(reason)) => reason.clone(),
        (None, None) if findings.exhaustive => format!("right on the whole domain, {judged}"),
        (None, None) => format!("right on the {judged} judged, which is not the whole domain"),
    }
}

fn counterexample(found: &Counterexample) -> Vec<(&'static str, String)> {
    let detail = found.detail.as_ref().map_or(String::new(), |detail| format!("  ({detail})"));
    let smallest = match found.smallest {
        Smallest::Proved => "proved: every smaller input of the domain passes",
        Smallest::Found => "not proved",
    };
    let mut rows = vec![
        ("input", found.case.clone()),
        ("expected", format!("{}{detail}", found.expected)),
        ("got", found.got.clone()),
        ("smallest", smallest.into()),
    ];
    rows.extend(found.replay.clone().map(|command| ("replay", command)));
    rows
}

fn coverage(findings: &Findings, seed: u64) -> Vec<(&'static str, String)> {
    let shares = |shares: &[Share]| {
        shares.iter().map(|share| format!("{} {}", share.name, grouped(share.cases))).join(", ")
    };
    let mut counts = vec![counted(findings.cases, "case"), counted(findings.ties, "tie")];
    if findings.unjudged > 0 {
        counts.push(format!("{} unjudged", grouped(findings.unjudged)));
    }
    if findings.failures > 0 {
        counts.push(counted(findings.failures, "failure"));
    }
    let is_seeded = findings.strategies.iter().any(|share| share.name == "random");
    let seed = if is_seeded { format!(" (seed {seed})") } else { String::new() };
    let whole = findings.exhaustive.then(|| "the whole domain".to_owned());
    let stopped = findings.stopped.clone().filter(|_| findings.counterexample.is_some());

    let mut rows = vec![
        ("domain", findings.scope.clone()),
        ("right is", findings.rule.clone()),
        ("tried", counts.join(", ")),
        ("from", shares(&findings.strategies) + &seed),
        ("judged by", shares(&findings.oracles)),
        ("exhausted", whole.or(findings.exhausted.clone()).unwrap_or_default()),
        ("stopped", stopped.unwrap_or_default()),
    ];
    rows.extend(findings.notes.iter().map(|note| ("note", note.clone())));
    rows.retain(|(_, text)| !text.is_empty());
    rows
}
