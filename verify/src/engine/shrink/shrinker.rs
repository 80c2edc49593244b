//! The best failure so far, and the loop that tries to better it.

use std::collections::HashSet;
use std::ops::Deref;
use std::time::Duration;

use itertools::Itertools;

use super::lines::{self, ShrinkLine, between, ladder};
use super::{arrays, jumps};
use crate::domain::{Case, Decimal, Field, LaidOut, Range, Span, fingerprint};
use crate::engine::{CaseRange, Costs, Failure, Kind, Scan, Until, origin};

/// What the moves and fresh searches may cost in all, by the runner's estimate. Where costs are
/// measured, the clock takes its place.
const EFFORT: Duration = Duration::from_secs(5);

/// The most values in the cases that wait to be tried.
const MAX_WAITING_VALUES: usize = 1 << 21;

/// Longer cases take a while just to make.
const MAX_CHEAP_VALUES: usize = 200;

/// New values for some positions of a case.
pub type Edit = Vec<(usize, Decimal)>;

pub struct Shrinker<'a> {
    pub scan: Scan<'a>,
    pub best: Failure,
    pub budget: u64,
    /// The case at which boundaries were last followed to their end.
    pub followed: Case,
    /// Hashes of the cases that the moves have tried. A collision costs one move, never a verdict.
    tried: HashSet<u64>,
}

/// A failing case as the moves see it.
pub struct Start<'a> {
    laid_out: LaidOut<'a>,
    pub places: u32,
    pub columns: Vec<Column>,
}

/// The values of an array, or of one field in all the rows of its groups.
pub struct Column {
    pub range: Range,
    pub positions: Vec<usize>,
}

impl<'a> Shrinker<'a> {
    pub fn run(scan: Scan<'a>, failure: Failure, seed: u64) -> Failure {
        let budget = if scan.costs().measured.is_some() { u64::MAX } else { scan.planned(EFFORT) };
        let mut shrinker =
            Self { scan, best: failure, budget, followed: Case::new(), tried: HashSet::new() };
        // With equal values, the many ways to cut a long array are few.
        let start = shrinker.start();
        let levelled = arrays::levelled(&start).into_iter().filter_map(|edit| start.edited(edit));
        shrinker.attempt(levelled, Some(shrinker.best.kind));
        loop {
            while shrinker.reduce() || shrinker.follow_boundaries() | shrinker.move_locally() {}
            if !shrinker.search_below(seed) {
                return shrinker.best;
            }
        }
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0 || self.scan.must_stop()
    }

    pub fn start(&self) -> Start<'a> {
        let laid_out = self.scan.domain.lay_out(self.best.case.clone());
        let laid_out = laid_out.expect("only cases of the domain are tried");
        let fields = self.scan.domain.fields().iter().enumerate();
        let is_column =
            |field: &Field| !field.is_single() && field.is_data() && !field.usage.is_end;
        let columns = fields.filter(|(_, field)| is_column(field)).filter_map(|(at, field)| {
            let positions = laid_out.spans_of(at).flat_map(Span::positions).collect_vec();
            let range = laid_out.spans_of(at).exactly_one().map_or(field.extent, |span| span.range);
            (positions.len() > 1).then_some(Column { range, positions })
        });
        Start { columns: columns.collect(), laid_out, places: self.best.simplicity.places }
    }

    /// Takes ever fewer elements at a time out of the case. Tells whether that helped.
    fn reduce(&mut self) -> bool {
        let (mut size, mut improved) = (usize::MAX, false);
        while size > 0 && self.scan.domain.has_arrays() && !self.is_spent() {
            let start = self.start();
            // A graph can have more vertices than its case has values.
            let lengths = start.spans.iter().filter(|span| start.domain.gives_length(span.field));
            let lengths =
                lengths.map(|span| start.case[span.start].units().try_into().unwrap_or(0));
            size = size.min(lengths.fold(1, usize::max));
            if self.attempt(start.reductions(size), Some(self.best.kind)) {
                improved = true;
            } else {
                size /= 2;
            }
        }
        improved
    }

    /// One pass over all the moves. Tells whether any helped.
    fn move_locally(&mut self) -> bool {
        let (scan, start, kind) = (self.scan, self.start(), Some(self.best.kind));
        let jumps = arrays::jumps(&start).chain(jumps::all(&start));
        let jumps = jumps.filter_map(|edit| start.edited(edit)).chain(arrays::reordered(&start));
        if scan.costs().width == Costs::WIDE && !self.is_expensive() {
            // A batch costs little more than a case here, so every line gets its first look in one batch.
            let lines = (0..).map_while(|turn| lines::nth(&start, turn)).flatten().collect_vec();
            let rungs = lines.iter().flat_map(|line| start.along(line, ladder(line, false)));
            let improved = self.try_simplest_first(jumps.chain(rungs), kind);
            if improved {
                lines.iter().find(|line| self.refine(&start, line, ladder(line, false)));
            }
            return improved;
        }

        let mut improved = self.try_simplest_first(jumps, kind);
        for turn in 0.. {
            let start = self.start();
            let Some(line) = lines::nth(&start, turn).filter(|_| !self.is_spent()) else { break };
            let Some(line) = line else { continue };
            let steps = ladder(&line, self.is_expensive());
            improved |= self.try_steps(&start, &line, &steps) && self.refine(&start, &line, steps);
        }
        improved
    }

    /// Whether each case costs so much that few should be tried at a time.
    fn is_expensive(&self) -> bool {
        let is_slow = self.best.case.len() > MAX_CHEAP_VALUES || self.best.kind == Kind::Timeout;
        self.scan.costs().width == Costs::NARROW || is_slow
    }

    fn try_steps(&mut self, start: &Start, line: &ShrinkLine, steps: &[u128]) -> bool {
        self.attempt(start.along(line, steps.to_vec()), Some(self.best.kind))
    }

    /// If the best case is at one of these steps of the line, goes as far down from it as the
    /// failure lasts. Tells whether it was.
    fn refine(&mut self, start: &Start, line: &ShrinkLine, mut steps: Vec<u128>) -> bool {
        let width = if self.is_expensive() { Costs::NARROW } else { self.scan.costs().width };
        let (mut passing, mut failing, mut found) = (0, None, true);
        while !steps.is_empty() {
            let is_best = |&step: &u128| {
                found && start.edited(line.at(step)).as_ref() == Some(&self.best.case)
            };
            let passed = steps.iter().position(is_best).unwrap_or(steps.len());
            failing = steps.get(passed).copied().or(failing);
            passing = steps[..passed].last().copied().unwrap_or(passing);
            let Some(failing) = failing.filter(|_| !self.is_spent()) else { break };
            steps = between(passing, failing, width);
            found = self.try_steps(start, line, &steps);
        }
        failing.is_some()
    }

    pub fn try_simplest_first(
        &mut self,
        cases: impl Iterator<Item = Case>,
        only: Option<Kind>,
    ) -> bool {
        let (domain, mut cases) = (self.scan.domain, cases.fuse());
        let groups = std::iter::from_fn(|| some_of(&mut cases, MAX_WAITING_VALUES));
        let sorted = groups.flat_map(|mut group| {
            group.sort_by_cached_key(|case| domain.simplicity(case));
            group
        });
        self.attempt(sorted, only)
    }

    /// Judges those of `cases` that are new and simpler than the best, and keeps the first failure.
    fn attempt(&mut self, cases: impl Iterator<Item = Case>, only: Option<Kind>) -> bool {
        let mut cases = cases.unique_by(|case| fingerprint(case)).fuse();
        let mut scan = self.scan.only(only);
        scan.options.or_wrong_answer = self.scan.options.only.is_none();
        while !self.is_spent() {
            let share = if scan.costs().width == Costs::NARROW { 32 } else { 1 };
            let Some(mut waiting) = some_of(&mut cases, MAX_WAITING_VALUES / share) else { break };
            waiting.retain(|case| !self.tried.contains(&fingerprint(case)));
            waiting.retain(|case| scan.domain.simplicity(case) < self.best.simplicity);
            waiting.truncate(self.budget.try_into().unwrap_or(usize::MAX));
            while !waiting.is_empty() {
                let tally = scan.run(CaseRange::all(origin::SHRINKING, &waiting), Until::Failure);
                self.budget -= tally.cases();
                let failed = tally.simplest.as_ref().map(|failure| &failure.case);
                let failed = waiting.iter().position(|case| Some(case) == failed);
                let judged = failed.map_or(waiting.len(), |position| position + 1);
                self.tried.extend(waiting.drain(..judged).map(|case| fingerprint(&case)));
                if let Some(failure) = tally.simplest.and_then(|failure| scan.alone(&failure)) {
                    self.best = failure;
                    return true;
                }
            }
        }
        false
    }
}

pub fn simplest_value(range: Range) -> Decimal {
    range.grid.value(range.simplest())
}

/// The next cases, up to about so many values. `None` if there are no more.
fn some_of(cases: &mut impl Iterator<Item = Case>, most: usize) -> Option<Vec<Case>> {
    let mut values = 0;
    let has_room = |case: &Case| {
        values += case.len() + 1;
        values < most
    };
    Some(cases.take_while_inclusive(has_room).collect_vec()).filter(|some| !some.is_empty())
}

impl Start<'_> {
    /// The cases at these steps of a line.
    fn along(&self, line: &ShrinkLine, steps: Vec<u128>) -> impl Iterator<Item = Case> {
        steps.into_iter().filter_map(|step| self.edited(line.at(step)))
    }
    /// The pairs of values that are moved together. Only the first few take part, as their
    /// number grows with the square.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.case.len().min(8)).tuple_combinations()
    }
}

impl<'a> Deref for Start<'a> {
    type Target = LaidOut<'a>;

    fn deref(&self) -> &LaidOut<'a> {
        &self.laid_out
    }
}
