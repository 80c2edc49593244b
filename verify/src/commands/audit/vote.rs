//! Who is wrong on an input that a search has found. Any accepted submission may be, so they vote on the answer.

use std::slice;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::Entrant;
use super::search::{PackageSearch, is_searched};
use super::test_set::{PackageTest, TestFolder};
use crate::engine::{Counterexample, Kind, RunOptions};
use crate::problem::Fallible;
use crate::problem::package::{GroupJudge, JudgeVerdict};
use crate::text::counted;

/// Failures of these kinds need no right answer.
const PLAIN_FAULTS: [Kind; 4] =
    [Kind::Crash, Kind::UndefinedBehavior, Kind::Timeout, Kind::MemoryLimit];

pub enum Ruling {
    /// Someone newly fails.
    Convicted,
    /// The suspect and all voters pass by this entrant's answer, as those on both sides of a tolerance do by the exact one.
    AllPassBy(usize),
    Unconfirmed,
}

/// An answer to the input, and the entrants that pass by it.
struct Party {
    test: PackageTest,
    /// Who gave the answer.
    founder: usize,
    members: Vec<usize>,
    /// Those that fail by it. On any others, the output validator broke down.
    rejected: Vec<usize>,
}

impl Party {
    fn new(test: PackageTest, founder: usize) -> Self {
        Self { test, founder, members: Vec::new(), rejected: Vec::new() }
    }

    fn admit(&mut self, search: &PackageSearch, entrants: &[Entrant], some: Vec<usize>) {
        let judge = |nth: usize| {
            let Entrant { submission, program, .. } = &entrants[nth];
            Some((
                nth,
                search
                    .set
                    .run_one(&self.test, program, &search.limits, submission.is_accepted())?
                    .failure,
            ))
        };
        for (nth, failure) in some.into_par_iter().filter_map(judge).collect::<Vec<_>>() {
            if failure.is_none() { &mut self.members } else { &mut self.rejected }.push(nth);
        }
    }

    /// Whether this answer fails the other's founder, but not the other way round. An output validator
    /// accepts a better solution than the answer's, or else breaks down on it.
    fn beats(&self, other: &Self) -> bool {
        self.rejected.contains(&other.founder) && !other.rejected.contains(&self.founder)
    }
}

/// The answers with the most votes. Submissions that are only too slow or too large break a tie. If no
/// accepted one is sound on the input, there are none.
fn largest_parties(
    search: &PackageSearch,
    blank: &PackageTest,
    entrants: &[Entrant],
) -> Fallible<Vec<Party>> {
    let mut parties = Vec::<Party>::new();
    for &(founder, ref voter) in &search.voters {
        let answer =
            voter.output(&blank.input, &RunOptions { is_plain: true, ..RunOptions::default() })?;
        let is_new = |answer: &Vec<u8>| parties.iter().all(|party| *party.test.answer != **answer);
        if let Some(answer) = answer.filter(is_new) {
            let mut new =
                Party::new(PackageTest { answer: answer.into(), ..blank.clone() }, founder);
            new.admit(search, entrants, search.voters.iter().map(|&(own, _)| own).collect());
            // An output validator may reject an output even with itself as the answer.
            parties.extend(new.members.contains(&founder).then_some(new));
        }
    }
    // The default validator prefers no answer, though at the edge of a relative tolerance it may seem to.
    if matches!(search.set.groups[blank.group].judge, GroupJudge::Own(..)) {
        let is_beaten = parties
            .iter()
            .map(|party| parties.iter().any(|other| other.beats(party)))
            .collect_vec();
        parties = parties
            .into_iter()
            .zip(is_beaten)
            .filter(|(_, is_beaten)| !is_beaten)
            .map(|(party, _)| party)
            .collect();
    }
    let largest = |all: Vec<Party>| {
        all.into_iter()
            .unique_by(|party| party.members.clone())
            .max_set_by_key(|party| party.members.len())
    };
    let mut parties = largest(parties);
    if parties.len() > 1 {
        let is_witness = |one: &Entrant| {
            !one.submission.is_accepted()
                && !one.submission.permitted.contains(&JudgeVerdict::WrongAnswer)
        };
        parties.iter_mut().for_each(|party| {
            party.admit(search, entrants, entrants.iter().positions(is_witness).collect())
        });
    }
    Ok(largest(parties))
}

/// Enters who fails on the input that `suspect` was found to fail.
pub(super) fn settle(
    search: &mut PackageSearch,
    scope: usize,
    found: &Counterexample,
    suspect: usize,
    entrants: &mut [Entrant],
) -> Fallible<Ruling> {
    let TestFolder { path, group } = search.scopes[scope].folder.clone();
    let blank = PackageTest { path, group, input: found.bytes().into(), answer: Arc::default() };
    let plainly = RunOptions { is_plain: true, ..RunOptions::default() };
    if search.set.groups[group].validator.rejection(found.bytes(), &plainly)?.is_some() {
        return Ok(Ruling::Unconfirmed);
    }
    let (mut parties, mut is_new) = (largest_parties(search, &blank, entrants)?, false);
    let (is_tied, has_answer) = (parties.len() > 1, parties.len() == 1);
    // Crashes and limits can be judged with no answer.
    parties.extend(parties.is_empty().then(|| Party::new(blank, suspect)));
    for Party { test, members, .. } in &parties {
        let names = members.iter().map(|&nth| &entrants[nth].record.path).join(", ");
        let are_most = 2 * members.len() > search.voters.len();
        for (nth, entrant) in entrants.iter_mut().enumerate() {
            if !is_searched(entrant)
                || entrant.record.counterexample.is_some()
                || members.contains(&nth)
            {
                continue;
            }
            let is_accepted = entrant.submission.is_accepted();
            let runner = search.set.runner(
                slice::from_ref(test),
                &entrant.program,
                &search.limits,
                is_accepted,
            );
            let Some(mut own) = runner.counterexample(0) else { continue };
            let note = match (PLAIN_FAULTS.contains(&own.kind), has_answer, is_accepted) {
                (true, ..) => None,
                (false, true, true) if are_most => Some(format!(
                    "it is in the minority, against {}: {names}",
                    counted(members.len() as u64, "submission")
                )),
                (false, true, _) => Some(format!("the answer is that of {names}")),
                (false, false, true) if is_tied => Some(format!(
                    "the votes are even, so this may be the right one; it differs from {names}"
                )),
                (false, false, _) => continue,
            };
            own.expected = if members.is_empty() { "an answer".into() } else { own.expected };
            (own.found_by, own.case) = (
                found.found_by.clone(),
                if nth == suspect { found.case.clone() } else { String::new() },
            );
            entrant.record.notes.extend(note);
            (entrant.record.counterexample, entrant.record.stopped, is_new) =
                (Some(own), None, true);
        }
    }
    let Party { test, founder, .. } = parties.swap_remove(0);
    search.finds.extend((is_new && has_answer).then_some(test));
    Ok(match (is_new, has_answer && !PLAIN_FAULTS.contains(&found.kind)) {
        (true, _) => Ruling::Convicted,
        (false, true) => Ruling::AllPassBy(founder),
        (false, false) => Ruling::Unconfirmed,
    })
}
