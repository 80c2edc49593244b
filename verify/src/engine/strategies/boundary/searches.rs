//! The searches themselves, and how one leads to the next.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use itertools::Itertools;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use super::lockstep::{AnswerCache, ProbeTask, task};
use super::plane::{LatticeStep, Plane, PlaneAxis};
use super::ray::{Point, Ray, is_same};
use crate::domain::{Case, Grid, Range};
use crate::engine::Answer;
use crate::engine::generate::columns::Columns;

/// Small fractions in order, each a neighbour of the next in the Stern–Brocot tree.
const FAN: [LatticeStep; 9] =
    [[0, 1], [1, 3], [1, 2], [2, 3], [1, 1], [3, 2], [2, 1], [3, 1], [1, 0]];

/// With more changes than this between those fractions, the answer changes almost everywhere.
const MAX_RAYS: usize = 5;
/// The ends of up to so many other fields are tried in all combinations, and of more in as many random ones.
const MAX_CROSSED: usize = 5;

/// What all the searches of one domain share.
pub struct Context {
    pub cache: Rc<AnswerCache>,
    /// Searches that others have asked for. They go before new ones.
    pub follow_ups: RefCell<VecDeque<ProbeTask>>,
    /// How often the class of the answer has changed at each position and index.
    pub thresholds: RefCell<FxHashMap<(usize, i128), u32>>,
}

/// One number of a case that searches may vary.
#[derive(Clone, Copy)]
pub struct Slot {
    pub position: usize,
    pub extent: Range,
}

impl Slot {
    fn index(self, case: &Case) -> i128 {
        self.extent.snap(case[self.position])
    }

    /// The axis from zero on the side of this case's value.
    fn axis_from_zero(self, case: &Case) -> PlaneAxis {
        let sign = if self.index(case) < 0 { -1 } else { 1 };
        PlaneAxis { least: self.extent.simplest().abs(), ..self.axis(0, sign) }
    }

    fn axis(self, origin: i128, sign: i128) -> PlaneAxis {
        PlaneAxis { position: Some(self.position), grid: self.extent.grid, origin, sign, least: 0 }
    }
}

impl Context {
    fn follow(&self, search: impl Future + 'static) {
        self.follow_ups.borrow_mut().push_back(task(search));
    }

    /// The plane of two slots whose axes start at zero.
    fn plane_from_zero(&self, case: &Case, slots: [Slot; 2]) -> Plane {
        Plane::new(&self.cache, case.clone(), slots.map(|slot| slot.axis_from_zero(case)))
    }

    /// Descends each bracket of small fractions whose ends disagree.
    pub async fn fan(&self, case: Case, slots: [Slot; 2], mut rng: Pcg64Mcg) {
        let plane = self.plane_from_zero(&case, slots);
        let mut answers = Vec::new();
        for step in FAN {
            // The ends of the fan are stood in for by the most extreme ratios there are.
            let room = if step.contains(&0) { plane.room([1, 1], step) } else { 0 };
            let point = step.map(|term| if step.contains(&0) { 1 + term * room } else { term });
            answers.push(plane.fingerprint(point).await);
        }
        let brackets = FAN.into_iter().zip(answers).tuple_windows();
        let rays = brackets.filter_map(|((inner, inside), (outer, outside))| {
            (inside? != outside?).then_some(([inner, outer], inside?))
        });
        let mut rays = rays.collect_vec();
        if rays.len() > MAX_RAYS {
            rays = vec![rays[rng.random_range(0..rays.len())]];
        }
        // A diagonal that differs from both its sides is rarely where the arithmetic is.
        rays.sort_by_key(|(bracket, _)| bracket.contains(&[1, 1]));
        for (bracket, inside) in rays {
            self.follow(plane.clone().descend(bracket, inside));
        }
    }

    /// Bisects between two values of one slot, then looks along the boundary that it finds.
    pub async fn line(
        &self,
        case: Case,
        slot: Slot,
        other: Option<Slot>,
        mut rng: Pcg64Mcg,
    ) -> Option<()> {
        let Range { low, high, .. } = slot.extent;
        let ray = Ray { case, position: slot.position, from: low, to: high };
        let own = slot.index(&ray.case).abs_diff(low);
        let mut anywhere = || {
            let reach = (1 << rng.random_range(0..=ray.steps().ilog2() + 1)) - 1;
            let near = slot.extent.simplest() + rng.random_range(-reach..=reach);
            slot.extent.clamp(near).abs_diff(low)
        };
        let mut steps = [ray.steps(), 0, anywhere(), anywhere(), own / 2 + own / 3, own + own / 4];
        steps.rotate_left(rng.random_range(0..3));

        let first = ray.point(&self.cache, own).await?;
        let mut second = None;
        for step in steps {
            let point = ray.point(&self.cache, step.min(ray.steps())).await;
            second = point.filter(|point| !is_same(point, &first));
            if second.is_some() {
                break;
            }
        }
        let second = second?;
        let ends = if first.0 < second.0 { (first, second) } else { (second, first) };
        if self.slope(&ray, slot, ends, &mut rng).await.is_some() && rng.random() {
            return None;
        }
        // Among answers that vary all the time, a threshold shows as the larger jump.
        let seeks_jump = rng.random_ratio(1, 3);
        let takes_lower = |answers: [Answer; 3]| match answers.map(|answer| answer.rough) {
            _ if !seeks_jump && answers[0].class != answers[2].class => {
                answers[0].class != answers[1].class
            }
            [Some(a), Some(b), Some(c)] if seeks_jump => (b - a).abs() > (c - b).abs(),
            _ => rng.random_ratio(2, 5),
        };
        let sides = ray.bisect(&self.cache, ends, takes_lower).await?;
        self.cross(&ray, sides, &mut rng);
        self.along(&ray, sides, [slot, other?], rng.random()).await
    }

    /// A change of class that comes at the same value again is a threshold of that field alone, such
    /// as the end of what is valid. Its two sides are then tried with the other fields at their ends.
    fn cross(&self, ray: &Ray, (low, high): (Point, Point), rng: &mut Pcg64Mcg) -> Option<()> {
        (low.1.class != high.1.class).then_some(())?;
        let mut thresholds = self.thresholds.borrow_mut();
        let count = thresholds.entry((ray.position, ray.index(low.0))).or_default();
        *count += 1;
        (*count == 2).then_some(())?;
        let domain = &self.cache.domain;
        let own = domain.lay_out(ray.case.clone())?.span(ray.position).field;
        for (step, _) in [low, high] {
            let mut columns = Columns::of(domain, &ray.at(domain, step)?)?;
            let others = columns.free().into_iter().filter(|&field| field != own).collect_vec();
            for nth in 0..1u64 << others.len().min(MAX_CROSSED) {
                let ends = if others.len() > MAX_CROSSED { rng.random() } else { nth };
                for (bit, &field) in others.iter().enumerate() {
                    let Range { low, high, .. } = columns.extent(field);
                    columns.values[field].fill(if ends >> (bit % 64) & 1 == 0 {
                        low
                    } else {
                        high
                    });
                }
                let (cache, case) = (self.cache.clone(), columns.build());
                self.follow(async move { cache.ask(case?).await });
            }
        }
        Some(())
    }

    /// Follows the boundary between two neighbours in the plane of two slots.
    async fn along(
        &self,
        ray: &Ray,
        (low, high): (Point, Point),
        slots: [Slot; 2],
        starts_high: bool,
    ) -> Option<()> {
        let cases = [low, high].map(|(step, _)| ray.at(&self.cache.domain, step));
        let [Some(low_case), Some(high_case)] = cases else { return None };
        let plane = self.plane_from_zero(&low_case, slots);
        let ratio = |case: &Case| slots.map(|slot| slot.index(case).abs());
        let bracket = common_bracket(ratio(&low_case), ratio(&high_case));
        let mut answers = Vec::new();
        for step in bracket {
            answers.extend(plane.fingerprint(step).await);
        }
        let sides = [low.1.fingerprint, high.1.fingerprint];
        if answers == sides || answers.iter().eq(sides.iter().rev()) {
            return plane.descend(bracket, answers[0]).await;
        }

        let (case, inside, sign) =
            if starts_high { (high_case, sides[1], -1) } else { (low_case, sides[0], 1) };
        // The boundary must cross the second axis too, or there is nothing to approximate.
        let [across, beside] = slots.map(|slot| slot.index(&case));
        for along in [1, -1] {
            let axes = [slots[0].axis(across, sign), slots[1].axis(beside, along)];
            let plane = Plane::new(&self.cache, case.clone(), axes);
            if plane.fingerprint([1, beside.abs() / 8 + 1]).await == Some(inside) {
                return plane.creep(inside).await;
            }
        }
        None
    }

    /// If the answer is a whole number that grows in proportion to the slot, asks for the places
    /// where it is nearest to rounding the other way.
    async fn slope(
        &self,
        ray: &Ray,
        slot: Slot,
        ends: (Point, Point),
        rng: &mut Pcg64Mcg,
    ) -> Option<()> {
        let (low, high) = ends;
        let half = Some((high.0 - low.0) / 2).filter(|&half| half > 1000)?;
        let (first, rise) = (low.1.whole?, high.1.whole?.checked_sub(low.1.whole?)?);
        let middle = ray.point(&self.cache, low.0 + half).await?;
        let last = ray.point(&self.cache, low.0 + 2 * half).await?;
        let height = middle.1.whole?;
        let bend = first.checked_sub(height)?.checked_add(last.1.whole?.checked_sub(height)?)?;
        let is_slope = bend.unsigned_abs() <= 2 && rise.unsigned_abs() > 1000;
        if !is_slope || height.unsigned_abs() >= 1 << 124 {
            return None;
        }

        let grid = Grid::Places(0);
        let answer_axis = |origin, sign| PlaneAxis { position: None, grid, origin, sign, least: 0 };
        let plane = |first, second| Plane::new(&self.cache, ray.case.clone(), [first, second]);
        let sign = if rng.random() { 1 } else { -1 };
        let through_zero = plane(answer_axis(0, rise.signum()), slot.axis(0, 1));
        self.follow(through_zero.descend([[0, 1], [1, 0]], 0));
        let along = slot.axis(ray.index(middle.0), sign * rise.signum());
        self.follow(plane(answer_axis(height, sign), along).creep(0));
        Some(())
    }
}

/// The narrowest pair of neighbours in the Stern–Brocot tree that has both ratios between them.
fn common_bracket(mut a: LatticeStep, mut b: LatticeStep) -> [LatticeStep; 2] {
    let (mut before, mut last) = ([0, 1], [1, 0]);
    while a[1] > 0 && b[1] > 0 {
        let (own, other) = (a[0] / a[1], b[0] / b[1]);
        let next = [0, 1].map(|i| before[i] + own.min(other) * last[i]);
        if own != other {
            return [next, last];
        }
        (before, last) = (last, next);
        (a, b) = ([a[1], a[0] % a[1]], [b[1], b[0] % b[1]]);
    }
    [before, last]
}
