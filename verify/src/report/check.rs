//! One check, in full.

use std::fmt::Display;

use itertools::Itertools;

use super::regions;
use crate::engine::{
    CheckRecord, Counterexample, Findings, LargestError, Outcome, Saved, Share, Slowest, Smallest,
    origin,
};
use crate::text::{
    INPUT_COLUMNS, INPUT_LINES, counted, grouped, printable, shortened, within_a_screen,
};

/// `style` marks the verdict and `dim` the labels. The alternate form of each ends it.
pub(super) fn styled(record: &CheckRecord, seed: u64, [style, dim]: [impl Display; 2]) -> String {
    let CheckRecord { problem, subject, outcome, findings } = record;
    let word = word(*outcome);
    let title = printable(format!("{subject} on {problem}: {}", headline(findings)).as_bytes());
    let shown = findings.counterexample.iter().flat_map(counterexample);
    let rows = rows(
        regions::map(&findings.regions).into_iter().chain(shown).chain(coverage(findings, seed)),
        dim,
    );
    format!("{style}{word}{style:#}  {}\n{rows}", title.replace('\n', "\\n"))
}

pub(super) fn word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Pass => "PASS",
        Outcome::Incomplete => "INCOMPLETE",
        Outcome::Fail => "FAIL",
    }
}

/// Lays out texts in a column beside their labels.
pub(super) fn rows(
    rows: impl Iterator<Item = (&'static str, String)>,
    dim: impl Display,
) -> String {
    let mut out = String::new();
    for (label, text) in rows {
        let text = printable(text.as_bytes()).replace('\n', &format!("\n{:13}", ""));
        out += &format!("  {dim}{label:<10}{dim:#} {text}\n");
    }
    out
}

/// Reports a check without colours.
pub fn plain_check(record: &CheckRecord, seed: u64) -> String {
    styled(record, seed, [""; 2])
}

pub(super) fn headline(findings: &Findings) -> String {
    [verdict(findings)].iter().chain(&findings.shortfall).join("; ")
}

fn verdict(findings: &Findings) -> String {
    let judged = counted(findings.cases - findings.unjudged - findings.undefined, "case");
    let swept = findings.strategies.iter().find(|share| share.name == origin::SWEEP);
    match (&findings.counterexample, &findings.stopped, swept) {
        (Some(counterexample), ..) => counterexample.kind.to_string(),
        (None, Some(reason), _) => reason.clone(),
        _ if findings.ignores_answers => format!(
            "no crash and no limit exceeded on {judged}; that is all, as nothing says which answers are right"
        ),
        (None, None, Some(sweep)) if findings.exhaustive => {
            let (cases, scope) = (counted(sweep.cases, "case"), shortened(&findings.scope, 60));
            let how = arrangements(&findings.reruns, sweep.cases);
            match findings.unsent {
                _ if findings.undefined > 0 => format!(
                    "right on all {judged} that {} a right answer ({scope}){how}; {} undefined",
                    if findings.unsent > 0 { "can be sent and have" } else { "have" },
                    grouped(findings.undefined)
                ),
                0 => format!("right on the whole domain, {cases} ({scope}){how}"),
                unsent => format!(
                    "right on the {cases} that can be sent ({scope}){how}; {} of {} cannot be, \
                     as they end the input or have no agreed answer",
                    grouped(unsent),
                    grouped(unsent + sweep.cases)
                ),
            }
        }
        _ if findings.proved => {
            let all = if findings.may_be_undefined {
                "wherever there is a right answer"
            } else {
                "on the whole domain"
            };
            format!("proved right {all} ({})", shortened(&findings.scope, 60))
        }
        _ => format!(
            "right on the {judged} judged, which is not the whole domain{}",
            left_unjudged(findings.unjudged)
        ),
    }
}

/// Ends a headline with the number of unjudged cases, if there are any.
pub(super) fn left_unjudged(cases: u64) -> String {
    match cases {
        0 => String::new(),
        _ => format!("; {} more could not be judged", grouped(cases)),
    }
}

/// Says how the swept cases reached a program that takes several in one input.
fn arrangements(reruns: &[Share], cases: u64) -> String {
    if reruns.iter().all(|share| share.name == "plainly") {
        return String::new();
    }
    let count = |name| reruns.iter().find(|share| share.name == name).map_or(0, |one| one.cases);
    let orders = ["falling", "shuffled"].into_iter().filter(|&name| count(name) >= cases);
    let alone = match count("alone") {
        alone if alone >= cases => "and each alone".into(),
        alone => format!("but only {} of them alone", grouped(alone)),
    };
    format!(", in batches ({}) {alone}", ["rising"].into_iter().chain(orders).join(", "))
}

pub(super) fn counterexample(found: &Counterexample) -> Vec<(&'static str, String)> {
    let detail = found.detail.as_ref().map_or(String::new(), |detail| format!("  ({detail})"));
    let smallest = match found.smallest {
        Smallest::Proved => "proved: every smaller input of the domain passes",
        Smallest::Found => "not proved",
    };
    // A program's author wants the input as the program read it.
    let input = if found.stderr.is_some() {
        within_a_screen(&found.input)
    } else {
        shortened(&found.case, INPUT_LINES * INPUT_COLUMNS)
    };
    let [expected, got] = found.lines.clone();
    let expected = match expected {
        Some(lines) => lines + &detail.replacen("  ", "\n", 1),
        None => format!("{}{detail}", found.expected),
    };
    let mut rows = vec![("input", input)];
    rows.extend(found.input_file.clone().map(|path| ("in full", path)));
    rows.extend([("expected", expected), ("got", got.unwrap_or(found.got.clone()))]);
    rows.extend(found.stderr.clone().filter(|text| !text.is_empty()).map(|text| ("stderr", text)));
    rows.push(("smallest", smallest.into()));
    rows.extend(found.found_by.clone().map(|strategy| ("found by", strategy)));
    rows.extend(found.replay.clone().map(|command| ("replay", command)));
    rows
}

fn largest_error(findings: &Findings) -> Option<String> {
    let LargestError { error, unit, case } = findings.largest_error.as_ref()?;
    let Some(case) = case.as_ref().map(|case| shortened(case, INPUT_COLUMNS)) else {
        return Some("0 on every case judged".into());
    };
    let size = match (&**unit, error.parse()) {
        ("ulps", Ok(ulps)) => counted(ulps, "ulp"),
        _ if error == "inf" => "infinite".into(),
        _ => format!("at most about {error} ({unit})"),
    };
    // The counterexample may come from shrinking, whose cases are not counted.
    let is_shrunk = findings.counterexample.is_some() && !findings.exhaustive;
    let when = if is_shrunk { " before shrinking" } else { "" };
    Some(format!("the largest seen{when} is {size}, on {case}"))
}

fn slowest(
    Slowest { seconds, time_share, memory_share, input, input_file, .. }: &Slowest,
) -> String {
    let [time, memory] = [time_share, memory_share].map(|share| (share * 100.0).ceil());
    let file = input_file.as_ref().map_or(String::new(), |path| format!(", in {path}"));
    let memory = if memory > 10.0 {
        format!("; the most memory was {memory}% of its limit")
    } else {
        String::new()
    };
    format!("{seconds:.2} s, {time}% of the limit, with {input}{file}{memory}")
}

fn coverage(findings: &Findings, seed: u64) -> Vec<(&'static str, String)> {
    let shares = |shares: &[Share]| {
        let used = shares.iter().filter(|share| share.cases > 0);
        used.map(|share| format!("{} {}", share.name, grouped(share.cases))).join(", ")
    };
    let mut counts = vec![counted(findings.cases, "case"), counted(findings.ties, "tie")];
    if findings.unjudged > 0 {
        let run = match findings.only_run {
            0 => String::new(),
            cases => format!(" ({} of them run for crashes and limits)", grouped(cases)),
        };
        counts.push(format!("{} unjudged{run}", grouped(findings.unjudged)));
    }
    if findings.undefined > 0 {
        counts.push(format!("{} undefined", grouped(findings.undefined)));
    }
    if findings.failures > 0 {
        counts.push(counted(findings.failures, "failure"));
    }
    let unseeded = [origin::GIVEN, origin::RECORDED, origin::EDGES, origin::SWEEP];
    let is_seeded = findings.strategies.iter().any(|share| !unseeded.contains(&&*share.name));
    let seed = if is_seeded { format!(" (seed {seed})") } else { String::new() };
    let shard = findings.shard.as_ref().map(|shard| {
        format!("{} of {}; `merge` gives the verdict on the domain", shard.index, shard.of)
    });
    let elsewhere = findings.shard.as_ref().and_then(|shard| shard.elsewhere.as_ref());
    let elsewhere = elsewhere.map(|found| {
        format!("it fails on {}, a case of another shard, so the merge will fail", found.case)
    });
    let saved = findings.saved.map(|Saved { replayed, left_out }| {
        format!(
            "{} replayed, {} left out as they lie outside the domain or belong to another reference",
            grouped(replayed),
            grouped(left_out)
        )
    });
    // The headline of a pass says this, with what it covers.
    let whole = if findings.unsent > 0 { "all that can be sent" } else { "the whole domain" };
    let whole = (findings.exhaustive && findings.counterexample.is_some()).then(|| whole.into());
    let stopped = findings.stopped.clone().filter(|_| findings.counterexample.is_some());

    let verb = if findings.ignores_answers { "run" } else { "judged" };
    let largest = [(verb, &findings.largest_judged), ("only run", &findings.largest_run)];
    let largest = largest.iter().filter(|_| findings.counterexample.is_none());
    let mut largest =
        largest.filter_map(|(verb, lengths)| Some(format!("{verb} with {}", lengths.as_ref()?)));

    let mut rows = vec![
        ("domain", shortened(&findings.scope, 2 * INPUT_COLUMNS)),
        ("shard", shard.unwrap_or_default()),
        ("elsewhere", elsewhere.unwrap_or_default()),
        ("right is", findings.rule.clone()),
        ("tried", counts.join(", ")),
        ("fails on", findings.failing.iter().map(|case| shortened(case, INPUT_COLUMNS)).join("\n")),
        ("largest", largest.join("; ")),
        ("slowest", findings.slowest.as_ref().map(slowest).unwrap_or_default()),
        ("error", largest_error(findings).unwrap_or_default()),
        ("from", shares(&findings.strategies) + &seed),
        ("run again", shares(&findings.reruns)),
        ("saved", saved.unwrap_or_default()),
        ("judged by", shares(&findings.oracles)),
        ("exhausted", whole.or(findings.exhausted.clone()).unwrap_or_default()),
        ("assumes", findings.assumes.clone().unwrap_or_default()),
        ("no proof", findings.unproved.clone().unwrap_or_default()),
        ("stopped", stopped.unwrap_or_default()),
    ];
    rows.extend(regions::gaps(&findings.gaps));
    rows.extend(findings.notes.iter().map(|note| ("note", note.clone())));
    rows.retain(|(_, text)| !text.is_empty());
    rows
}
