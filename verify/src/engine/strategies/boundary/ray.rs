//! Searches along one value of a case.

use std::cell::RefCell;
use std::rc::Rc;

use super::lockstep::{AnswerCache, Lockstep};
use crate::domain::{Case, Domain};
use crate::engine::scheduler::pursue;
use crate::engine::{Answer, Scan, Tally, Until};

/// A case in which one value goes from index `from`, at step 0, toward index `to`.
#[derive(Clone)]
pub struct Ray {
    pub case: Case,
    pub position: usize,
    pub from: i128,
    pub to: i128,
}

/// A step and its answer.
pub type Point = (u128, Answer);

impl Ray {
    pub fn steps(&self) -> u128 {
        self.to.abs_diff(self.from)
    }

    pub fn index(&self, step: u128) -> i128 {
        self.from + step as i128 * (self.to - self.from).signum()
    }

    /// Later values that no longer fit are moved to the nearest that do, if the layout can stay.
    pub fn at(&self, domain: &Domain, step: u128) -> Option<Case> {
        let start = domain.lay_out(self.case.clone())?;
        let value = start.span(self.position).range.grid.value(self.index(step));
        let case = start.edited([(self.position, value)])?;
        (case.len() == self.case.len() || !domain.has_rules()).then_some(case)
    }

    pub async fn point(&self, cache: &AnswerCache, step: u128) -> Option<Point> {
        Some((step, cache.ask(self.at(&cache.domain, step)?).await?))
    }

    /// Narrows two points with different answers down to neighbours. Where the point between them
    /// differs from both, `takes_lower` chooses the half.
    pub async fn bisect(
        &self,
        cache: &AnswerCache,
        (mut low, mut high): (Point, Point),
        mut takes_lower: impl FnMut([Answer; 3]) -> bool,
    ) -> Option<(Point, Point)> {
        while high.0 - low.0 > 1 {
            let middle = self.point(cache, low.0.midpoint(high.0)).await?;
            let is_lower = !is_same(&middle, &low)
                && (is_same(&middle, &high) || takes_lower([low.1, middle.1, high.1]));
            *(if is_lower { &mut high } else { &mut low }) = middle;
        }
        Some((low, high))
    }

    /// The first step after `start` with another answer, looking no further than one past the end.
    async fn next_change(&self, cache: &AnswerCache, start: u128) -> Option<u128> {
        let first = self.point(cache, start).await?;
        let (mut low, mut stride) = (first, 1);
        loop {
            let high = self.point(cache, (start + stride).min(self.steps() + 1)).await?;
            if !is_same(&first, &high) {
                return Some(self.bisect(cache, (low, high), |_| true).await?.1.0);
            }
            if high.0 > self.steps() {
                return None;
            }
            (low, stride) = (high, stride * 16);
        }
    }

    /// The next change after each of `starts`, and how the subject did on the way.
    pub fn next_changes(&self, scan: Scan, starts: &[u128]) -> (Vec<Option<u128>>, Tally) {
        let mut lockstep = Lockstep::new(scan.domain);
        let changes = Rc::new(RefCell::new(vec![None; starts.len()]));
        for (nth, &start) in starts.iter().enumerate() {
            let (ray, cache, changes) = (self.clone(), lockstep.cache.clone(), changes.clone());
            lockstep.start(Box::pin(async move {
                let change = ray.next_change(&cache, start).await;
                changes.borrow_mut()[nth] = change;
            }));
        }
        let tally = pursue(&mut lockstep, scan, u64::MAX, Until::End);
        (changes.take(), tally)
    }

    /// Whether the answer changes just before or after the last step, and not at every step.
    pub fn ends_at_change(&self, scan: Scan) -> bool {
        let end = self.steps();
        let (changes, _) = self.next_changes(scan, &[end - 1, end - 3]);
        changes[0].is_some() && changes[1].is_some_and(|change| change >= end)
    }
}

pub fn is_same(a: &Point, b: &Point) -> bool {
    a.1.fingerprint == b.1.fingerprint
}
