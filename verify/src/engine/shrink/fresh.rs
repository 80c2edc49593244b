//! Searches below the best case that do not start from it, or only from its magnitude.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::lines::between;
use super::proof;
use super::shrinker::Shrinker;
use crate::domain::Domain;
use crate::engine::generate::edges;
use crate::engine::generate::random::Random;
use crate::engine::scheduler::pursue;
use crate::engine::strategies::boundary::{self, Boundaries};
use crate::engine::{Costs, Kind, Scan, Tally, Until};

/// Random cases for each fresh search of a part of the domain.
const SAMPLES: u64 = 2000;

/// Where costs are measured, the time for edges and random cases, and again for boundaries.
const TIMED_EFFORT: Duration = Duration::from_secs(2);

/// The most cases of one boundary search below the best case.
const BOUNDARY_CASES: u64 = 30_000;

/// Only so many values of a case are followed along boundaries.
const MAX_FOLLOWED: usize = 6;

impl Shrinker<'_> {
    /// Edges, random cases and boundaries with fewer decimals than the best case, or smaller numbers.
    pub fn search_below(&mut self, seed: u64) -> bool {
        let parts = proof::parts_below(self.scan.domain, &self.best.simplicity);
        !(self.is_spent() || proof::are_within(&parts, SAMPLES))
            && (self.sample(&parts, seed) || self.search_boundaries(&parts, seed))
    }

    /// When to stop a search, and how many cases to start it with.
    fn slice(&self) -> (Option<Instant>, usize) {
        let Costs { measured, width, .. } = self.scan.costs();
        let time = if width == Costs::NARROW { TIMED_EFFORT / 2 } else { TIMED_EFFORT };
        let round = (width as usize + 1).max(16);
        measured.map_or((None, usize::MAX), |_| (Some(self.scan.now() + time), round))
    }

    fn sample(&mut self, parts: &[Domain], seed: u64) -> bool {
        let hints = self.scan.hints;
        let cases_of = |part| {
            let random = Random::new(part, seed);
            let random = (0..SAMPLES).filter_map(move |number| random.case(number));
            edges::of(part, &*hints.edges).into_iter().interleave(random).peekable()
        };
        let mut streams = parts.iter().map(cases_of).collect_vec();
        let (end, mut round) = self.slice();
        while streams.iter_mut().any(|stream| stream.peek().is_some()) && !self.is_over(end) {
            let cases = streams.iter_mut().flat_map(|stream| stream.take(round));
            if self.try_simplest_first(cases, self.scan.options.only) {
                return true;
            }
            round = round.saturating_mul(if round < 256 { 2 } else { 4 });
        }
        false
    }

    fn search_boundaries(&mut self, parts: &[Domain], seed: u64) -> bool {
        if !self.scan.hints.has_boundaries {
            return false;
        }
        let (scan, best) = (self.scan, self.best.simplicity.clone());
        let scans = parts.iter().map(|part| Scan { domain: part, ..scan.below(&best) });
        let mut searches = scans.map(|scan| (scan, Boundaries::new(scan, seed))).collect_vec();
        let (end, round) = self.slice();
        let round = (round as u64).saturating_mul(4).min(BOUNDARY_CASES);
        let mut left = BOUNDARY_CASES;
        while left > 0 && !self.is_over(end) {
            left = left.saturating_sub(round);
            for (scan, search) in &mut searches {
                let tally = pursue(search, *scan, round.min(self.budget), Until::Failure);
                if self.keep(tally, scan.options.only) {
                    return true;
                }
            }
        }
        false
    }

    fn is_over(&self, end: Option<Instant>) -> bool {
        self.is_spent() || end.is_some_and(|end| self.scan.now() >= end)
    }

    /// Where the best case lies just beside a change of the right answer, so may smaller failures,
    /// with only passing cases between them. This bisects the magnitude of that value, and moves
    /// each probe up to the next change.
    pub fn follow_boundaries(&mut self) -> bool {
        let values = self.best.case.len();
        let is_worth_it = self.scan.hints.has_boundaries && self.best.kind != Kind::Timeout;
        let followed = if is_worth_it && values <= MAX_FOLLOWED { values } else { 0 };
        let positions = if self.followed == self.best.case { 0..0 } else { 0..followed };
        let improved = positions.fold(false, |improved, at| self.follow(at) | improved);
        self.followed.clone_from(&self.best.case);
        improved
    }

    fn follow(&mut self, position: usize) -> bool {
        let (start, kind) = (self.start(), self.best.kind);
        let Some(&value) = start.case.get(position) else { return false };
        let range = start.span(position).range;
        let (simplest, index) = (range.simplest(), range.snap(value));
        let line = boundary::Ray { case: start.case.clone(), position, from: simplest, to: index };
        let scan = self.scan.only(Some(kind));
        let is_short = index.abs_diff(simplest) < 8 || range.grid.width().is_some();
        if is_short || self.is_spent() || !line.ends_at_change(scan.below(&self.best.simplicity)) {
            return false;
        }

        let width = if scan.costs().width == Costs::NARROW { 1 } else { 15 };
        let (mut passing, mut failing, mut improved) = (0, line.steps(), false);
        while passing + 1 < failing && !self.is_spent() {
            let starts = [vec![passing], between(passing, failing, width)].concat();
            let below = scan.below(&self.best.simplicity);
            let (changes, tally) = line.next_changes(below, &starts);
            improved |= self.keep(tally, Some(kind));
            let best = self.best.case.get(position);
            let best = best.map_or(0, |&best| range.snap(best).abs_diff(simplest));
            // A change is between two steps, and the failure may be on either.
            let falls_short = |change: &Option<u128>| change.is_some_and(|change| change < best);
            let short = changes.iter().take_while(|change| falls_short(change)).count();
            let Some(last_short) = short.checked_sub(1) else { break };
            passing = changes[last_short].unwrap_or(failing);
            failing = starts.get(short).copied().unwrap_or(failing).min(best);
        }
        improved
    }

    fn keep(&mut self, tally: Tally, only: Option<Kind>) -> bool {
        self.budget = self.budget.saturating_sub(tally.cases());
        let found = tally.simplest.and_then(|failure| self.scan.only(only).alone(&failure));
        found.map(|failure| self.best = failure).is_some()
    }
}
