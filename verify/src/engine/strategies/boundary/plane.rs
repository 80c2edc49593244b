//! Searches in the plane of two values, for the lattice points nearest to a straight boundary.
//!
//! Two steps from an origin lie on either side of the boundary, and span a cell of the lattice.
//! Adding one to the other as often as keeps its side is the descent of the Stern–Brocot tree, and
//! visits the best approximations to the boundary's slope.

use std::cell::Cell;
use std::rc::Rc;

use super::lockstep::AnswerCache;
use crate::domain::{Case, Grid};
use crate::engine::Answer;

/// A descent ends after so many probes, in case the boundary is not straight.
const MAX_PROBES: u32 = 700;

/// Steps beyond any field, and still far from overflowing.
const FAR: i128 = 1 << 124;

pub type LatticeStep = [i128; 2];

#[derive(Clone, Copy)]
pub struct PlaneAxis {
    /// `None` for the answer, taken as one more value.
    pub position: Option<usize>,
    pub grid: Grid,
    /// The index at step 0, and which way the steps go.
    pub origin: i128,
    pub sign: i128,
    /// A ratio is scaled up until its terms are at least this.
    pub least: i128,
}

#[derive(Clone)]
pub struct Plane {
    cache: Rc<AnswerCache>,
    case: Case,
    axes: [PlaneAxis; 2],
    probes: Cell<u32>,
}

/// `base` plus `times` steps, if that is not absurdly far.
fn plus(base: LatticeStep, times: i128, step: LatticeStep) -> Option<LatticeStep> {
    let term =
        |i: usize| step[i].checked_mul(times)?.checked_add(base[i]).filter(|sum| sum.abs() < FAR);
    Some([term(0)?, term(1)?])
}

impl Plane {
    pub fn new(cache: &Rc<AnswerCache>, case: Case, axes: [PlaneAxis; 2]) -> Self {
        Self { cache: cache.clone(), case, axes, probes: Cell::new(0) }
    }

    fn at(&self, step: LatticeStep) -> Option<Case> {
        let scale = |i: usize| (self.axes[i].least + step[i] - 1).checked_div(step[i]).unwrap_or(1);
        let step = plus([0, 0], scale(0).max(scale(1)).max(1), step)?;
        let mut case = self.case.clone();
        for (axis, step) in self.axes.iter().zip(step) {
            if let Some(position) = axis.position {
                case[position] = axis.grid.value(axis.origin + axis.sign * step);
            }
        }
        self.cache.domain.contains(&case).then_some(case)
    }

    pub async fn fingerprint(&self, step: LatticeStep) -> Option<u64> {
        Some(self.answer(step).await?.fingerprint)
    }

    async fn answer(&self, step: LatticeStep) -> Option<Answer> {
        let case = self.at(step).filter(|_| self.probes.get() < MAX_PROBES)?;
        self.probes.set(self.probes.get() + 1);
        self.cache.ask(case).await
    }

    /// Whether a point has the answer `inside`. Against the answer's own axis, whether it lies
    /// before the answer.
    async fn is_inside(&self, step: LatticeStep, inside: u64) -> Option<bool> {
        let (answer, axis) = (self.answer(step).await?, self.axes[0]);
        Some(match axis.position {
            Some(_) => answer.fingerprint == inside,
            None => answer.whole?.checked_sub(axis.origin)?.checked_mul(axis.sign)? >= step[0],
        })
    }

    /// How often `step` can be added to `base` without leaving the domain.
    pub fn room(&self, base: LatticeStep, step: LatticeStep) -> i128 {
        let fits = |times| plus(base, times, step).and_then(|point| self.at(point)).is_some();
        let mut high = 1;
        while fits(high) {
            high *= 2;
        }
        let mut low = high / 2;
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if fits(middle) { &mut low } else { &mut high }) = middle;
        }
        low
    }

    /// How often `step` can be added to `base` without leaving `side`, and whether it was the
    /// domain that ended the run.
    async fn run(&self, base: LatticeStep, step: LatticeStep, side: (u64, bool)) -> (i128, bool) {
        let stays =
            async |times| Some(self.is_inside(plus(base, times, step)?, side.0).await? == side.1);
        let (mut low, mut high) = (0, 1);
        while let Some(true) = stays(high).await {
            (low, high) = (high, high * 2);
            // A long run is likely to be endless, which one probe can show.
            if low == 8 {
                let room = self.room(base, step);
                if stays(room).await == Some(true) {
                    return (room, true);
                }
            }
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if stays(middle).await == Some(true) { &mut low } else { &mut high }) = middle;
        }
        (low, stays(high).await.is_none())
    }

    /// One descent from a bracket of an inside and an outside step, whose later brackets are added
    /// to `brackets`. Tells whether the inside step turned out to lead across the boundary.
    async fn narrow(&self, brackets: &mut Vec<[LatticeStep; 2]>, inside: u64) -> Option<bool> {
        loop {
            let [inner, outer] = *brackets.last()?;
            let (out, is_endless) = self.run(outer, inner, (inside, false)).await;
            if is_endless {
                return Some(out > 0);
            }
            let outer = plus(outer, out, inner)?;
            let (within, is_endless) = self.run(inner, outer, (inside, true)).await;
            brackets.extend([[inner, outer], [plus(inner, within, outer)?, outer]]);
            if is_endless || within == 0 {
                return Some(false);
            }
        }
    }

    /// For a boundary through the origin. It ends with the last ratios at their largest scale,
    /// where a rational threshold is met exactly.
    pub async fn descend(self, bracket: [LatticeStep; 2], inside: u64) -> Option<()> {
        let mut brackets = vec![bracket];
        self.narrow(&mut brackets, inside).await;
        for ratio in *brackets.last()? {
            let most = self.room([0, 0], ratio);
            let scales = [most, most - most / 3];
            for (scale, nudge) in itertools::iproduct!(scales, [0, -1, 1]).filter(|_| most > 1) {
                self.answer(plus([nudge, 0], scale, ratio)?).await;
            }
        }
        Some(())
    }

    /// For a boundary that passes beside the origin. The origin is inside, and so is a step along
    /// the second axis. Whenever a descent finds a step toward the boundary, the origin takes it.
    pub async fn creep(mut self, inside: u64) -> Option<()> {
        let mut brackets = vec![[[0, 1], [1, 0]]];
        loop {
            while let [inner, outer] = *brackets.last()?
                && (self.is_inside(inner, inside).await != Some(true)
                    || self.is_inside(outer, inside).await != Some(false))
            {
                brackets.pop();
            }
            self.narrow(&mut brackets, inside).await?.then_some(())?;
            let [inner, _] = *brackets.last()?;
            let (times, is_endless) = self.run([0, 0], inner, (inside, true)).await;
            let step = plus([0, 0], times, inner).filter(|_| times > 0 && !is_endless)?;
            self.axes.iter_mut().zip(step).for_each(|(axis, step)| axis.origin += axis.sign * step);
        }
    }
}
