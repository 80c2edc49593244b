//! Runs a counterexample again before it is shown.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::tally::Witness;
use super::{Counterexample, Explanation, Kind, Observed, RunOptions, Scan, Smallest, Verdict};
use crate::domain::Case;

/// The input is run again this often, as far as the time allows, and always at least once.
const RERUNS: usize = 10;
const RERUN_TIME: Duration = Duration::from_secs(1);

/// Why a failure cannot be held against the subject.
#[derive(Debug, thiserror::Error)]
pub enum Unconfirmed {
    #[error("{0}")]
    OracleFailed(String),
    #[error("the reference or the checker judges one output differently from run to run, on {0}")]
    JudgedDifferently(String),
    #[error("a failure was seen, but the reference could not judge it again")]
    Unjudged,
}

pub fn confirm(
    scan: Scan,
    witness: Witness,
    smallest: Smallest,
) -> Result<Counterexample, Unconfirmed> {
    let reruns = rerun(scan, &witness)?;
    let seen = || witness.seen.iter().chain(reruns.iter().map(|run| &run.seen));
    let failed = reruns.iter().filter(|run| run.verdict.is_bad()).collect_vec();
    let is_steady = seen().map(|seen| seen.output).all_equal();
    if is_steady && failed.len() < reruns.len() && witness.seen.is_some() {
        return Err(Unconfirmed::JudgedDifferently(
            scan.domain.line(&witness.cases[witness.focus]),
        ));
    }

    let mut run = (*failed.first().unwrap_or(&&reruns[0])).clone();
    if failed.is_empty() {
        run.verdict = Verdict::Fail(witness.kind);
        (run.seen, run.lines) = (witness.seen.clone().unwrap_or(run.seen), None);
    }
    let mut found = counterexample(scan, &witness.cases, run.clone(), smallest);
    found.never_recurred = failed.is_empty();
    found.verbatim = witness.verbatim.as_deref().map(Into::into);
    if !(is_steady && failed.len() == reruns.len()) {
        let runs = seen().count();
        let failures = runs - reruns.len() + failed.len();
        let other = seen().find(|other: &&Observed| other.got != run.seen.got);
        let other = other.map_or(String::new(), |other| format!("; another gave {}", other.got));
        found.detail = Some(format!("{failures} of {runs} runs on this input failed{other}"));
        found.smallest = Smallest::Found;
        // Time varies by itself, and memory is sampled, so near a limit runs differ in any program.
        let is_near_limit = match found.kind {
            Kind::Timeout => seen().all(|seen| seen.is_slow),
            kind => kind == Kind::MemoryLimit,
        };
        found.kind = if is_near_limit { found.kind } else { Kind::Nondeterministic };
    }
    Ok(found)
}

/// At least one run, each with a verdict.
fn rerun(scan: Scan, witness: &Witness) -> Result<Vec<Explanation>, Unconfirmed> {
    let (started, mut runs) = (Instant::now(), Vec::new());
    while runs.is_empty() || (runs.len() < RERUNS && started.elapsed() < RERUN_TIME) {
        // This is not cut short by an interrupt, which asks for the result so far.
        let (verbatim, extra_time) = (witness.verbatim.as_deref(), witness.extra_time);
        let options = RunOptions { verbatim, extra_time, ..scan.options };
        let run = scan.runner.explain(&witness.cases, witness.focus, &options);
        match run.verdict {
            Verdict::OracleFailed => {
                return Err(Unconfirmed::OracleFailed(run.detail.unwrap_or_default()));
            }
            Verdict::Unjudged | Verdict::Undefined if runs.is_empty() => {
                return Err(Unconfirmed::Unjudged);
            }
            Verdict::Unjudged => break,
            _ => runs.push(run),
        }
    }
    Ok(runs)
}

fn counterexample(
    scan: Scan,
    cases: &[Case],
    run: Explanation,
    smallest: Smallest,
) -> Counterexample {
    let place = (cases.len() > 1).then(|| format!("case {} of {}", run.focus + 1, cases.len()));
    let detail = place.into_iter().chain(run.detail).join("; ");
    let case = scan.domain.sequence_line(cases);
    Counterexample {
        kind: if let Verdict::Fail(kind) = run.verdict { kind } else { Kind::WrongAnswer },
        detail: Some(detail).filter(|detail| !detail.is_empty()),
        stderr: run.seen.errors.as_deref().map(Into::into),
        smallest,
        lines: run.lines.unwrap_or_default(),
        ..Counterexample::new(run.input, case, run.expected, run.seen.got)
    }
}
