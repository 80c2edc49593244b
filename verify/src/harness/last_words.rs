//! What is said and saved of a call that has not ended, or that ends the process.

use std::io::Write;

use super::minder::{Brief, Minder};
use super::watchdog::Caller;
use crate::domain::Decimal;
use crate::engine::{CheckRecord, Counterexample, Findings, Kind};
use crate::judge::locked;
use crate::report;

const NOT_SHRUNK: &str =
    "the function cannot be stopped or caught, so the case is not shrunk, and the process ends";

/// A test's captured output would be lost with the process, and `eprintln` writes to that.
fn show(text: &str) {
    _ = writeln!(std::io::stderr(), "\n{text}");
}

/// Reports a call of the function as a failure, and saves its case. Of another call it only names the case.
pub fn say(minder: &Minder, caller: Caller, case: &[Decimal], kind: Kind, got: &str) {
    let Brief { problem, subject, saved, .. } = &*minder.brief();
    let domain = saved.limits();
    let record = |case, kind, got: &str, notes| {
        let plain = Counterexample::new(
            domain.write(case),
            domain.line(case),
            "an answer".into(),
            got.into(),
        );
        let counterexample = Some(Counterexample { kind, ..plain });
        let findings = Findings {
            domain: domain.summary(),
            cases: 1,
            failures: 1,
            counterexample,
            notes,
            ..Findings::default()
        };
        let mut record = CheckRecord::new(problem, subject, findings);
        saved.save(&mut record);
        record
    };
    let earlier = locked(&minder.history).first_failure().cloned();
    let mut notes = Vec::from_iter(
        earlier
            .as_ref()
            .map(|case| format!("before that, {subject} failed on {}", domain.line(case))),
    );
    if let Some(case) = &earlier {
        notes.extend(record(case, Kind::WrongAnswer, "a failure", Vec::new()).findings.notes);
    }
    if caller == Caller::Function {
        notes.push(NOT_SHRUNK.into());
        show(&report::plain_check(&record(case, kind, got, notes), 0));
    } else {
        notes.insert(
            0,
            format!(
                "counterplay: the reference or property of {subject}, on {}: {got}",
                domain.line(case)
            ),
        );
        show(&notes.join("\n"));
    }
}
