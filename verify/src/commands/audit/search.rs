//! Looks for inputs that break a submission which passes the tests.

use std::sync::Arc;
use std::time::Duration;

use itertools::{Itertools, iproduct};

use super::answers::{self, AcceptedAnswers, Answerer};
use super::scopes::{self, SearchScope};
use super::test_set::{PackageTest, TestSet};
use super::vote::{self, Ruling};
use super::{Auditor, Entrant, sanitizers};
use crate::domain::Domain;
use crate::engine::{Findings, Plan, RunOptions};
use crate::judge::compare::output::excerpt;
use crate::judge::{Framing, InputFormat};
use crate::problem::package::GroupJudge;
use crate::problem::{CommandError, Fallible};
use crate::process::{LONGEST_CHANGED, Protocol, SeedSearch, Settings};

/// The sanitizers may spend a part in so many of the time on the stored tests.
const SANITIZERS_PART: u32 = 4;

pub struct PackageSearch<'a> {
    pub auditor: &'a Auditor<'a>,
    pub set: &'a TestSet,
    pub limits: Settings,
    pub scopes: Vec<SearchScope>,
    /// The accepted submissions that pass the tests, by their places among the entrants. Answers are asked for in this order.
    pub voters: Vec<(usize, Arc<Answerer>)>,
    /// The inputs that broke a submission, with the answers that the vote gave. The path is that of the folder.
    pub finds: Vec<PackageTest>,
}

pub(super) fn is_searched(entrant: &Entrant) -> bool {
    entrant.record.on_tests == Some(None)
        && (entrant.submission.is_accepted() || !entrant.record.as_expected)
}

impl<'a> PackageSearch<'a> {
    /// The error says why there can be no search.
    pub(super) fn new(
        auditor: &'a Auditor,
        set: &'a TestSet,
        limits: Settings,
        entrants: &[Entrant],
    ) -> Result<Self, String> {
        set.unchecked.clone().map_or(Ok(()), Err)?;
        let options = RunOptions { observer: auditor.observer, ..RunOptions::default() };
        let voters = answers::voters(set, &limits, entrants, &options)?;
        let scopes = scopes::widest(set, &options);
        if scopes.is_empty() || scopes.iter().any(|scope| scope.seeds.is_empty()) {
            return Err("no test is a text that could be changed".into());
        }
        for scope in &scopes {
            set.groups[scope.folder.group]
                .validator
                .try_out(&options)
                .map_err(|halt| CommandError::from(halt).message)?;
        }
        Ok(Self { auditor, set, limits, scopes, voters, finds: Vec::new() })
    }

    /// The entrants get equal shares of the time. The accepted ones go first, so that a wrong one stops giving answers.
    pub(super) fn run(
        &mut self,
        domain: Option<&Domain>,
        time: Option<Duration>,
        entrants: &mut [Entrant],
    ) -> Fallible {
        let part = time.map(|time| time / SANITIZERS_PART);
        let (unsound, spent) =
            sanitizers::findings(self.auditor, self.set, &self.limits, part, entrants);
        let time = time.map(|time| time - spent.min(time / SANITIZERS_PART));
        let order = self
            .voters
            .iter()
            .map(|&(nth, _)| nth)
            .chain(entrants.iter().positions(is_searched))
            .unique()
            .collect_vec();
        let sources = domain.map(Some).into_iter().chain([None]).collect_vec();
        let searches = order.len() * sources.len() * self.scopes.len();
        let plan =
            Plan { time: time.map(|time| time / searches as u32), ..self.auditor.request.plan() };
        let mut troubled = Vec::new();
        for &nth in &order {
            self.pursue(nth, &sources, &plan, entrants)?;
            troubled.extend(
                entrants[nth].record.stopped.is_some().then(|| (nth, self.convicted(entrants))),
            );
        }
        // A search that broke down may have had its answers from one that is now known to be wrong.
        for (nth, convicted) in troubled {
            if self.convicted(entrants) > convicted {
                entrants[nth].record.stopped = None;
                self.pursue(nth, &sources, &plan, entrants)?;
            }
        }
        let seeds: usize = self.scopes.iter().map(|scope| scope.seeds.len()).sum();
        for nth in order {
            let record = &mut entrants[nth].record;
            if record.cases <= seeds as u64
                && record.counterexample.is_none()
                && record.stopped.is_none()
            {
                record.notes.push(
                    "the search got no further than the stored tests; raise --time, or add --input"
                        .into(),
                );
            }
        }
        // What the search found has been shrunk, so that comes first.
        for (entrant, found) in entrants.iter_mut().zip(unsound) {
            entrant.record.counterexample = entrant.record.counterexample.take().or(found);
        }
        if let [(only, _)] = self.voters[..] {
            entrants[only].record.notes.push("no other accepted submission checks its answers, so the search looked for crashes and limits".into());
        }
        Ok(())
    }

    /// How many voters are known to be wrong.
    fn convicted(&self, entrants: &[Entrant]) -> usize {
        self.voters
            .iter()
            .filter(|&&(nth, _)| entrants[nth].record.counterexample.is_some())
            .count()
    }

    /// Searches each scope with each source of inputs, until the entrant is known to be wrong.
    fn pursue(
        &mut self,
        nth: usize,
        sources: &[Option<&Domain>],
        plan: &Plan,
        entrants: &mut [Entrant],
    ) -> Fallible {
        let mut rejecting_scopes = 0;
        for (&domain, scope) in iproduct!(sources, 0..self.scopes.len()) {
            let mut acquittals = 0;
            // A difference may be the fault of the one that gave the answer. Then the search is made again.
            while entrants[nth].record.counterexample.is_none() {
                let findings = self.search(nth, &self.scopes[scope], domain, plan, entrants)?;
                let record = &mut entrants[nth].record;
                record.cases += findings.cases - findings.undefined - findings.unjudged;
                let Some(found) = findings.counterexample else {
                    let is_rejected = findings.cases > 0 && findings.undefined == findings.cases;
                    rejecting_scopes += usize::from(is_rejected);
                    let stopped = match is_rejected {
                        true => (rejecting_scopes == self.scopes.len())
                            .then(|| "the validators reject every input of --input".into()),
                        false => findings.stopped,
                    };
                    record.stopped = record.stopped.take().or(stopped);
                    break;
                };
                match vote::settle(self, scope, &found, nth, entrants)? {
                    // One fault often lies beside another, and a shrunk input is smaller than most tests.
                    Ruling::Convicted => {
                        let seeds = &mut self.scopes[scope].seeds;
                        if found.input.len() <= LONGEST_CHANGED && !seeds.contains(&found.input) {
                            seeds.insert(
                                seeds.partition_point(|seed| seed.len() < found.input.len()),
                                found.input,
                            );
                        }
                    }
                    Ruling::AllPassBy(founder) if acquittals < self.voters.len() => {
                        acquittals += 1;
                        self.voters.sort_by_key(|&(own, _)| own != founder);
                    }
                    _ => {
                        let (kind, input) = (found.kind, excerpt(found.bytes(), 0));
                        entrants[nth].record.stopped = Some(format!(
                            "the vote did not confirm a failure on `{input}`: {kind}"
                        ));
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn search(
        &self,
        nth: usize,
        scope: &SearchScope,
        domain: Option<&Domain>,
        plan: &Plan,
        entrants: &[Entrant],
    ) -> Fallible<Findings> {
        let (entrant, rules) = (&entrants[nth], &self.set.groups[scope.folder.group]);
        // An output validator may pass whatever is as good as the answer. So there each voter is held to
        // the next, in a ring, which has a step from worse to better wherever two differ.
        let is_ring = matches!(rules.judge, GroupJudge::Own(..));
        let place = self.voters.iter().position(|&(own, _)| is_ring && own == nth).unwrap_or(0);
        // Its own answers come after those of the sound others, and before those of one that is known to be wrong.
        let voters =
            self.voters[place..].iter().chain(&self.voters[..place]).sorted_by_key(|&&(own, _)| {
                (entrants[own].record.counterexample.is_some(), own == nth)
            });
        let oracle = AcceptedAnswers {
            answerers: voters.map(|(_, one)| one.clone()).collect(),
            must_agree: self.convicted(entrants) == self.voters.len(),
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
            check.search = Box::new(SeedSearch {
                protocol,
                generator,
                validator,
                stored: scope.seeds.clone(),
            });
        }
        self.auditor.observer.label(&entrant.record.path.escape_debug().to_string());
        Ok(check.run(plan, self.auditor.observer).map_err(CommandError::usage)?.findings)
    }
}
