//! Looks for inputs that break a submission which passes the tests.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::answers::{AcceptedAnswers, Answerer};
use super::test_set::{PackageTest, TestSet};
use super::{Auditor, Entrant, vote};
use crate::domain::Domain;
use crate::engine::{Findings, Plan, RunOptions};
use crate::judge::{Framing, InputFormat};
use crate::problem::{CommandError, Fallible};
use crate::process::run::Fill;
use crate::process::{LONGEST_CHANGED, Protocol, SeedSearch, Settings};

/// The search starts from so many of the shortest tests, and from as many spread over the other short ones.
const SEEDS: usize = 12;

pub struct PackageSearch<'a> {
    auditor: &'a Auditor<'a>,
    pub set: &'a TestSet,
    pub limits: Settings,
    /// The group whose rules hold in the search, and the last folder that has tests of it.
    pub group: usize,
    pub folder: PathBuf,
    seeds: Vec<String>,
    /// The accepted submissions that pass the tests, by their places among the entrants. The fastest is first.
    pub voters: Vec<(usize, Arc<Answerer>)>,
    /// The inputs that broke a submission, with the answers that a majority agrees on.
    pub finds: Vec<PackageTest>,
    pub notes: Vec<String>,
}

pub(super) fn is_searched(entrant: &Entrant) -> bool {
    entrant.record.on_tests == Some(None)
        && (entrant.submission.is_accepted() || !entrant.record.as_expected)
}

impl<'a> PackageSearch<'a> {
    /// `None` if there can be no search. The entrants' records then say why.
    pub(super) fn new(
        auditor: &'a Auditor,
        set: &'a TestSet,
        limits: Settings,
        entrants: &mut [Entrant],
    ) -> Fallible<Option<Self>> {
        let options = RunOptions { observer: auditor.observer, ..RunOptions::default() };
        let by_length = set
            .tests
            .iter()
            .sorted_by_key(|test| test.input.len())
            .unique_by(|test| &test.input)
            .collect_vec();
        let short = &by_length
            [..by_length.partition_point(|test| test.input.len() <= LONGEST_CHANGED).max(1)];
        let step = short.len().div_ceil(SEEDS);
        let seeds = short
            .iter()
            .enumerate()
            .filter(|(nth, _)| *nth < SEEDS || nth % step == 0)
            .map(|(_, test)| &test.input)
            .collect_vec();
        let valid_in = |group: usize| {
            let is_valid = |input: &&&Arc<[u8]>| {
                matches!(set.groups[group].validator.rejection(input, &options), Ok(None))
            };
            seeds
                .par_iter()
                .filter(is_valid)
                .filter_map(|input| String::from_utf8(input.to_vec()).ok())
                .collect::<Vec<_>>()
        };
        // The widest group allows the most of the tests. Of equal ones, the last is taken.
        let secret = auditor.package.root.join("data/secret");
        let last_of_each = set.tests.iter().rev().unique_by(|test| test.group);
        let groups = last_of_each.map(|test| (test, valid_in(test.group)));
        let (home, seeds) = groups
            .min_by_key(|(test, seeds)| (!test.path.starts_with(&secret), Reverse(seeds.len())))
            .expect("there is a test");
        let folder = home
            .path
            .parent()
            .filter(|folder| folder.starts_with(&secret))
            .unwrap_or(&secret)
            .to_owned();
        let voters = entrants
            .iter()
            .enumerate()
            .filter(|(_, one)| one.submission.is_accepted() && is_searched(one));
        let voters =
            voters.sorted_by(|(_, a), (_, b)| a.record.seconds.total_cmp(&b.record.seconds));
        let voters = voters
            .map(|(nth, one)| (nth, Answerer::new(one.program.clone(), &limits).into()))
            .collect_vec();
        let obstacle = set
            .unchecked
            .clone()
            .or_else(|| voters.is_empty().then(|| "no accepted submission passes the tests".into()))
            .or_else(|| seeds.is_empty().then(|| "no test is a text that could be changed".into()))
            .or_else(|| {
                set.groups[home.group]
                    .validator
                    .try_out(&options)
                    .err()
                    .map(|halt| CommandError::from(halt).message)
            });
        if let Some(reason) = obstacle {
            entrants.iter_mut().filter(|one| is_searched(one)).for_each(|one| {
                one.record.stopped = Some(format!("there was no search: {reason}"))
            });
            return Ok(None);
        }
        let notes = Vec::from_iter(
            (set.groups.len() > 1)
                .then(|| format!("the search went by the validator flags of {folder:?}")),
        );
        Ok(Some(Self {
            auditor,
            set,
            limits,
            group: home.group,
            folder,
            seeds,
            voters,
            finds: Vec::new(),
            notes,
        }))
    }

    /// The entrants get equal shares of the time. The accepted ones go first, so that a wrong one stops giving answers.
    pub(super) fn run(
        &mut self,
        domain: Option<&Domain>,
        time: Option<Duration>,
        entrants: &mut [Entrant],
    ) -> Fallible {
        // The sanitized builds are made now, side by side, and outside the time for the search.
        self.voters.par_iter().for_each(|&(nth, _)| {
            entrants[nth].program.sanitized(Fill::Poison);
        });
        let order = self
            .voters
            .iter()
            .map(|&(nth, _)| nth)
            .chain(entrants.iter().positions(is_searched))
            .unique()
            .collect_vec();
        let sources = domain.map(Some).into_iter().chain([None]).collect_vec();
        let plan = Plan {
            time: time.map(|time| time / (order.len() * sources.len()) as u32),
            ..self.auditor.request.plan()
        };
        for (nth, domain) in order.into_iter().cartesian_product(sources) {
            // A difference may be the fault of the one that gave the answer. Then the entrant's search is made again.
            while entrants[nth].record.counterexample.is_none() {
                let findings = self.search(nth, domain, &plan, entrants)?;
                entrants[nth].record.cases +=
                    findings.cases - findings.undefined - findings.unjudged;
                let Some(found) = findings.counterexample else {
                    let is_rejected = findings.cases > 0 && findings.undefined == findings.cases;
                    let stopped = is_rejected
                        .then(|| "the validators reject every input of --input".into())
                        .or(findings.stopped);
                    entrants[nth].record.stopped = entrants[nth].record.stopped.take().or(stopped);
                    break;
                };
                // One fault often lies beside another, and a shrunk input is smaller than most tests.
                if found.input.len() <= LONGEST_CHANGED && !self.seeds.contains(&found.input) {
                    self.seeds.insert(
                        self.seeds.partition_point(|seed| seed.len() < found.input.len()),
                        found.input.clone(),
                    );
                }
                if !vote::settle(self, &found, nth, entrants)? {
                    let reason = format!(
                        "the search saw a failure that the vote did not confirm: {}",
                        found.kind
                    );
                    entrants[nth].record.stopped = Some(reason);
                    break;
                }
            }
        }
        if let [(only, _)] = self.voters[..] {
            entrants[only].record.notes.push("no other accepted submission checks its answers, so the search looked for crashes and limits".into());
        }
        Ok(())
    }

    fn search(
        &self,
        nth: usize,
        domain: Option<&Domain>,
        plan: &Plan,
        entrants: &[Entrant],
    ) -> Fallible<Findings> {
        let (entrant, rules) = (&entrants[nth], &self.set.groups[self.group]);
        // Its own answers come after those of the sound others, and before those of one that is known to be wrong.
        let voters = self.voters.iter().sorted_by_key(|&&(own, _)| {
            (entrants[own].record.counterexample.is_some(), own == nth)
        });
        let oracle = AcceptedAnswers {
            answerers: voters.map(|(_, one)| one.clone()).collect(),
            must_agree: self
                .voters
                .iter()
                .all(|&(own, _)| entrants[own].record.counterexample.is_some()),
            validator: rules.validator.clone(),
        };
        let protocol = match domain.cloned() {
            Some(domain) => Protocol::declared(
                domain.clone(),
                InputFormat::declared(domain, Framing::Single),
                |_| true,
                self.limits.clone(),
            ),
            None => Protocol::generated(Arc::default(), self.limits.clone()),
        };
        let mut check = rules.judge.problem(oracle, &protocol, false).check_program(
            &entrant.program,
            &protocol,
            entrant.submission.is_accepted(),
        );
        (check.hints.numbers, check.hints.climbs) = (entrant.program.written_numbers(), true);
        if domain.is_none() {
            let (generator, validator) =
                (protocol.shared_generator(), Some(rules.validator.clone()));
            check.search =
                Box::new(SeedSearch { protocol, generator, validator, stored: self.seeds.clone() });
        }
        self.auditor.observer.label(&entrant.record.path.escape_debug().to_string());
        Ok(check.run(plan, self.auditor.observer).map_err(CommandError::usage)?.findings)
    }
}
