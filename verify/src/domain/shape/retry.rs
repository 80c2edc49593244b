//! The repair of last resort: a row that breaks a rule is made again, ever further from what it was.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use smallvec::SmallVec;

use super::{Mode, Place, Span, Walk};
use crate::domain::variable::ListLengths;
use crate::domain::{Case, Domain};

/// The work that all the retries of one case may take: this much, and more for each value so far.
/// Filling the last free places of n takes about n ln n tries.
const LEAST_WORK: u64 = 30_000;
const WORK_FOR_A_VALUE: u64 = 64;

/// A length moves no further than this, as it may make the case much longer.
const LENGTH_REACH: i128 = 4;

pub struct Retry {
    start: usize,
    /// The values as they were first chosen, of which the first `width` may change.
    first: Case,
    width: usize,
    attempt: u32,
    rng: Pcg64Mcg,
}

type Sums = SmallVec<[i128; 2]>;

/// The state of a walk at the start of a shape.
pub struct Snapshot {
    position: usize,
    place: Place,
    entry: u64,
    of_conditions: Option<(Sums, ListLengths)>,
}

impl Retry {
    /// `None` past the values that were first chosen.
    pub fn vary(&mut self, domain: &Domain, span: &Span, position: usize) -> Option<i128> {
        let (offset, range) = (position - self.start, span.range);
        let own = range.snap(*self.first.get(offset)?);
        // At first about two values change, and after 16 attempts all do.
        let chance = (2.0 / self.width as f64).max(f64::from(self.attempt) / 16.0);
        if offset >= self.width || !self.rng.random_bool(chance.min(1.0)) {
            return Some(own);
        }
        let mut reach = 1 << (self.attempt / 2).min(125);
        if domain.gives_length(span.field) {
            reach = LENGTH_REACH.min(reach);
        }
        Some(self.rng.random_range(range.clamp(own - reach)..=range.clamp(own + reach)))
    }
}

impl Walk<'_, '_> {
    #[inline(always)]
    pub(super) fn snapshot(&self) -> Snapshot {
        let Self { position, place, entry, .. } = *self;
        let of_conditions =
            self.domain.has_conditions().then(|| (self.sums.clone(), self.items.lengths()));
        Snapshot { position, place, entry, of_conditions }
    }

    /// Goes back to there. The values since then stay, but no field is known to have them.
    pub(super) fn rewind(&mut self, to: &Snapshot) {
        (self.position, self.place, self.entry) = (to.position, to.place, to.entry);
        if let Some((sums, items)) = &to.of_conditions {
            self.sums.clone_from(sums);
            self.items.truncate(items);
        }
        self.proposed.clear();
        self.arrays.iter_mut().filter(|own| own.start > to.position).for_each(|own| *own = 0..0);
    }

    /// Makes `attempt` succeed if the mode allows that, by changing its first `width` values.
    #[inline]
    pub(super) fn retrying(
        &mut self,
        width: usize,
        mut attempt: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if self.mode != Mode::Repair {
            return attempt(self);
        }
        let before = self.snapshot();
        attempt(self).or_else(|| self.again(&before, width, &mut attempt))
    }

    #[cold]
    fn again(
        &mut self,
        before: &Snapshot,
        width: usize,
        attempt: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (start, rng) = (before.position, self.rng());
        let first = self.values()[start..].to_vec();
        let width = Some(width.min(first.len())).filter(|&width| width > 0)?;
        let outer = self.retry.replace(Retry { start, first, width, attempt: 0, rng });
        let mut ending = None;
        while ending.is_none()
            && !(self.is_abandoned || self.is_too_long)
            && self.wasted < LEAST_WORK + WORK_FOR_A_VALUE * start as u64
        {
            let work = self.work - self.excused;
            self.rewind(before);
            self.case()?.truncate(start);
            ending = attempt(self);
            self.wasted += self.work - self.excused - work + 1;
            self.retry.as_mut()?.attempt += 1;
        }
        self.retry = outer;
        ending
    }
}
