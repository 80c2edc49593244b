//! What a function has done so far. It shares the process with its own earlier calls, so a failure may
//! leave state behind, such as a poisoned lock, under which innocent inputs fail.

use crate::domain::{Batch, Case, Decimal, Domain};
use crate::engine::{Check, CheckRecord, Counterexample, Judgement, Kind, RunOptions, Verdict};
use crate::judge::Crash;

/// Later passes are not remembered. A failure is shrunk toward the small cases, which come first.
const MAX_PASSES: usize = 1 << 22;
const AS_IT_HAPPENED: &str = "the function keeps state, and acts otherwise since it failed, so this is its first panic as it happened";

#[derive(Clone, Default)]
pub struct History {
    /// The keys of the cases that passed, and the first of those cases.
    passes: PassedKeys,
    first_pass: Option<Case>,
    /// The first failure, if it was a wrong answer.
    first_wrong: Option<Case>,
    /// The first panic, with its turn.
    first_crash: Option<(u64, Case, Crash)>,
    pub is_shrinking: bool,
    /// The simplest case that has failed since shrinking began.
    simplest: Option<Case>,
}

/// libFuzzer keeps only a few of the latest comparisons of large integers, to take constants from. A
/// `Vec` compares a new length at each push, which would crowd out the function's, so keys wait in a buffer.
#[derive(Clone)]
struct PassedKeys {
    all: Vec<u64>,
    latest: [u64; 256],
    waiting: u8,
}

impl Default for PassedKeys {
    fn default() -> Self {
        Self { all: Vec::new(), latest: [0; 256], waiting: 0 }
    }
}

impl PassedKeys {
    #[inline]
    fn push(&mut self, key: u64) {
        self.latest[usize::from(self.waiting)] = key;
        self.waiting = self.waiting.wrapping_add(1);
        if self.waiting == 0 && self.all.len() < MAX_PASSES {
            self.all.extend(self.latest);
        }
    }

    fn contains(&self, key: u64) -> bool {
        self.latest[..self.waiting.into()].contains(&key) || self.all.contains(&key)
    }
}

#[inline]
fn key(case: &[Decimal]) -> u64 {
    // Both halves of the product are kept, so each bit of the key depends on all of a value's.
    case.iter().fold(0, |key: u64, value| {
        let product =
            u128::from(key ^ value.quick_key() ^ 0xa076_1d64_78bd_642f) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

impl History {
    pub fn note(&mut self, domain: &Domain, cases: &Batch, judgements: &[Judgement]) {
        for (case, judgement) in cases.iter().zip(judgements) {
            match judgement.verdict {
                Verdict::Pass | Verdict::Tie => {
                    self.first_pass.get_or_insert_with(|| case.to_vec());
                    self.passes.push(key(case));
                }
                Verdict::Fail(kind) => {
                    if kind != Kind::Crash && self.first_crash.is_none() {
                        self.first_wrong.get_or_insert_with(|| case.to_vec());
                    }
                    if self.is_shrinking
                        && self
                            .simplest
                            .as_ref()
                            .is_none_or(|best| domain.simplicity(case) < domain.simplicity(best))
                    {
                        self.simplest = Some(case.to_vec());
                    }
                }
                _ => {}
            }
        }
    }

    /// The first case that failed, which no earlier failure can have caused.
    pub fn first_failure(&self) -> Option<&Case> {
        self.first_wrong.as_ref().or(self.first_crash.as_ref().map(|(_, case, _)| case))
    }

    /// The simplest failure that shrinking has reached, unless that case has also passed.
    pub fn failure_so_far(&self) -> Option<&Case> {
        self.simplest
            .as_ref()
            .filter(|case| !self.passes.contains(key(case)))
            .or(self.first_failure())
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
        let has_passed = |case: &Case| self.passes.contains(key(case));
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
        let first = self.first_failure().unwrap_or(&blamed);
        let turned = turned.map_or(String::new(), |case| {
            format!("it passed on {} and later failed there, so ", domain.line(&case))
        });
        record.withdraw(format!("{turned}the function keeps state, and no input is to blame; its first failure was on {}", domain.line(first)));
    }
}
