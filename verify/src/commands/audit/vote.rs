//! Who is wrong on an input that a search has found. Any accepted submission may be, so they vote on the answer.

use std::slice;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::Entrant;
use super::search::{PackageSearch, is_searched};
use super::test_set::PackageTest;
use crate::engine::{Counterexample, Kind, RunOptions, Unobserved};
use crate::problem::Fallible;
use crate::problem::package::JudgeVerdict;
use crate::text::counted;

/// Failures of these kinds need no right answer.
const PLAIN_FAULTS: [Kind; 4] =
    [Kind::Crash, Kind::UndefinedBehavior, Kind::Timeout, Kind::MemoryLimit];

/// An answer to the input, and the entrants that pass by it.
struct Party {
    test: PackageTest,
    members: Vec<usize>,
}

impl Party {
    fn admit(&mut self, search: &PackageSearch, entrants: &[Entrant], some: Vec<usize>) {
        let passes = |&nth: &usize| {
            let Entrant { submission, program, .. } = &entrants[nth];
            let runner = search.set.runner(
                slice::from_ref(&self.test),
                program,
                &search.limits,
                submission.is_accepted(),
            );
            matches!(runner.run(0, &Unobserved), Ok(Ok(_)))
        };
        let new: Vec<_> = some.into_par_iter().filter(passes).collect();
        self.members.extend(new);
    }
}

/// The answers with the most votes. Submissions that are only too slow or too large break a tie. If no
/// accepted one is sound on the input, there is one party with no members.
fn largest_parties(
    search: &PackageSearch,
    input: &Arc<[u8]>,
    entrants: &[Entrant],
) -> Fallible<Vec<Party>> {
    let party = |answer: Vec<u8>| Party {
        test: PackageTest {
            path: search.folder.clone(),
            input: input.clone(),
            answer: answer.into(),
            group: search.group,
        },
        members: Vec::new(),
    };
    let mut parties = Vec::<Party>::new();
    for (nth, voter) in &search.voters {
        if !parties.iter().any(|party| party.members.contains(nth))
            && let Some(answer) =
                voter.output(input, &RunOptions { is_plain: true, ..RunOptions::default() })?
        {
            let mut new = party(answer);
            new.admit(search, entrants, search.voters.iter().map(|&(own, _)| own).collect());
            parties.push(new);
        }
    }
    parties.extend(parties.is_empty().then(|| party(Vec::new())));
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

/// Enters who fails on the input that `suspect` was found to fail. Tells whether anyone newly does.
pub(super) fn settle(
    search: &mut PackageSearch,
    found: &Counterexample,
    suspect: usize,
    entrants: &mut [Entrant],
) -> Fallible<bool> {
    let (input, plainly) =
        (found.bytes().into(), RunOptions { is_plain: true, ..RunOptions::default() });
    if search.set.groups[search.group].validator.rejection(found.bytes(), &plainly)?.is_some() {
        return Ok(false);
    }
    let (mut parties, mut is_new) = (largest_parties(search, &input, entrants)?, false);
    let is_tied = parties.len() > 1;
    let has_answer = !is_tied && !parties[0].members.is_empty();
    for Party { test, members } in &parties {
        let names = members.iter().map(|&nth| &entrants[nth].record.path).join(", ");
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
            let (check, given) = runner.check_and_input(0);
            let Some(mut own) = check.run_input(&given, &Unobserved).findings.counterexample else {
                continue;
            };
            let note = match (PLAIN_FAULTS.contains(&own.kind), has_answer, is_accepted) {
                (true, ..) => None,
                (false, true, true) => Some(format!(
                    "it is in the minority, against {}: {names}",
                    counted(members.len() as u64, "submission")
                )),
                (false, true, false) => Some(format!("the answer is that of {names}")),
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
    search.finds.extend(parties.pop().map(|party| party.test).filter(|_| is_new && has_answer));
    Ok(is_new)
}
