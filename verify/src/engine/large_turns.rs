//! The turns of large cases. They get as much time as all the others, from the first few cases on.

use std::time::{Duration, Instant};

use super::scan::{CaseRange, Scan};
use super::tally::Tally;
use crate::engine::Until;

/// Where there is no clock, so many large cases are tried whatever they cost. After that, each
/// small case pays for its own cost in values, and for at least so many.
const FIRST_CASES: u64 = 32;
const VALUE_COST: Duration = Duration::from_nanos(50);
const LEAST_VALUES: u64 = 200;

/// What an attempt that made no case is taken to have cost.
const VALUES_IN_VAIN: u64 = 1 << 19;

/// The most that a turn costs if the oracle gave out in it. That wait is bounded elsewhere, and must
/// not keep the subject from the large cases that come next.
const UNJUDGED_TURN: Duration = Duration::from_millis(300);

/// The edges of long arrays wait for so many of the others, which catch more.
const BEFORE_EDGES: u64 = 14;

pub struct LargeTurns<'a> {
    pub large: CaseRange<'a>,
    pub edges: CaseRange<'a>,
    started: Instant,
    time: Duration,
    /// The time past [`UNJUDGED_TURN`], which is counted for neither large nor small cases.
    waited: Duration,
    cases: u64,
    values: u64,
}

impl<'a> LargeTurns<'a> {
    pub fn new(large: CaseRange<'a>, edges: CaseRange<'a>) -> Self {
        let (time, waited, cases, values) = Default::default();
        Self { large, edges, started: Instant::now(), time, waited, cases, values }
    }

    fn is_due(&self, scan: Scan, all_cases: u64) -> bool {
        let small = all_cases.saturating_sub(self.cases);
        let each =
            LEAST_VALUES.max((scan.costs().estimate.as_nanos() / VALUE_COST.as_nanos()) as u64);
        let has_time = match scan.options.deadline {
            Some(_) => self.time * 2 + self.waited <= self.started.elapsed(),
            None => self.cases < FIRST_CASES || self.values <= small.saturating_mul(each),
        };
        has_time && self.cases < small / 2 && self.large.size().max(self.edges.size()) > 0
    }

    /// Judges large cases, each in an input of its own, until they have had their share. `left`
    /// is the rest of the budget of cases.
    pub fn catch_up(&mut self, scan: Scan, tally: &mut Tally, left: &mut u64) {
        let step =
            if scan.options.deadline.is_some() { rayon::current_num_threads().max(2) } else { 2 };
        while *left > 0 && !tally.ends_search() && self.is_due(scan, tally.cases()) {
            let large = self.large.take((step as u64).min(*left));
            let edges = self.edges.take(if self.cases < BEFORE_EDGES {
                0
            } else {
                (step as u64).min(*left - large.size())
            });
            let (started, asked) = (Instant::now(), large.size() + edges.size());
            let turn = scan.in_inputs_of(1).run(&[large, edges], Until::Failure);
            let taken = started.elapsed();
            let time = if turn.unjudged > 0 { taken.min(UNJUDGED_TURN) } else { taken };
            self.waited += taken - time;
            (self.time, self.cases, *left) = (self.time + time, self.cases + asked, *left - asked);
            self.values += turn.values + (asked - turn.cases()) * VALUES_IN_VAIN;
            tally.absorb(turn);
        }
    }
}
