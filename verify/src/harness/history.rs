//! What a function has done so far. It shares the process with its own earlier calls, so a failure may
//! leave state behind, such as a poisoned lock, under which innocent inputs fail.

use crate::domain::{Batch, Case, Decimal, mix};
use crate::engine::{Check, CheckRecord, Counterexample, Judgement, Kind, RunOptions, Verdict};
use crate::judge::Crash;

/// Later passes are not remembered. A failure is shrunk toward the small cases, which come first.
const MAX_PASSES: usize = 1 << 22;
const AS_IT_HAPPENED: &str = "the function keeps state, and acts otherwise since it failed, so this is its first panic as it happened";

#[derive(Clone, Default)]
pub struct History {
    /// The keys of the cases that passed, and the first of those cases.
    passes: Vec<u64>,
    first_pass: Option<Case>,
    /// The first failure, if it was a wrong answer.
    first_wrong: Option<Case>,
    /// The first panic, with its turn.
    first_crash: Option<(u64, Case, Crash)>,
}

fn key(case: &[Decimal]) -> u64 {
    // The values are mixed apart from each other, so that the processor can work on several at once.
    case.iter().fold(0, |key: u64, value| {
        key.rotate_left(5).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ mix(!value.quick_key())
    })
}

impl History {
    pub fn note(&mut self, cases: &Batch, judgements: &[Judgement]) {
        for (case, judgement) in cases.iter().zip(judgements) {
            match judgement.verdict {
                Verdict::Pass | Verdict::Tie if self.passes.len() < MAX_PASSES => {
                    self.first_pass.get_or_insert_with(|| case.to_vec());
                    self.passes.push(key(case));
                }
                Verdict::Fail(kind) if kind != Kind::Crash && self.first_crash.is_none() => {
                    self.first_wrong.get_or_insert_with(|| case.to_vec());
                }
                _ => {}
            }
        }
    }

    pub fn note_crash(&mut self, turn: u64, case: &[Decimal], crash: &Crash) {
        if self.first_crash.as_ref().is_none_or(|(first, ..)| turn < *first) {
            self.first_crash = Some((turn, case.to_vec(), crash.clone()));
        }
    }

    /// If the function no longer acts as it did, puts its first failure in the place of the record's
    /// counterexample, or takes the verdict back.
    pub fn review(&self, check: &Check, record: &mut CheckRecord) {
        let found = record
            .findings
            .counterexample
            .as_ref()
            .filter(|found| found.kind != Kind::Nondeterministic);
        let Some(blamed) = found.and_then(|found| check.domain.read(&found.case).ok()) else {
            return;
        };
        let has_passed = |case: &Case| self.passes.contains(&key(case));
        let again = |case: &Case| {
            check.runner.explain(std::slice::from_ref(case), 0, &RunOptions::default())
        };
        let turned = [
            Some(blamed.clone()).filter(has_passed),
            self.first_pass.clone().filter(|case| again(case).verdict.is_bad()),
        ];
        let turned = turned.into_iter().flatten().next();
        let crash = self.first_crash.as_ref().map(|(_, case, crash)| (case, crash, again(case)));
        if turned.is_none() && crash.as_ref().is_none_or(|(_, crash, now)| now.seen.got == crash.0)
        {
            return;
        }

        let (domain, findings) = (&check.domain, &mut record.findings);
        (findings.regions, findings.failing, findings.exhausted, findings.exhaustive) =
            Default::default();
        findings.notes.clear();
        if let Some((case, crash, now)) =
            crash.filter(|(case, ..)| self.first_wrong.is_none() && !has_passed(case))
        {
            let first =
                Counterexample::new(now.input, domain.line(case), now.expected, crash.0.clone());
            (findings.counterexample, findings.failures) =
                (Some(Counterexample { kind: Kind::Crash, ..first }), 1);
            return findings.notes.push(AS_IT_HAPPENED.into());
        }
        let first = self
            .first_wrong
            .as_ref()
            .or(self.first_crash.as_ref().map(|(_, case, _)| case))
            .unwrap_or(&blamed);
        let turned = turned.map_or(String::new(), |case| {
            format!("it passed on {} and later failed there, so ", domain.line(&case))
        });
        record.withdraw(format!("{turned}the function keeps state, and no input is to blame; its first failure was on {}", domain.line(first)));
    }
}
