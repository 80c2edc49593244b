//! Moves along straight lines: one value alone, or coupled values together.

use itertools::Itertools;
use rug::{Integer, Rational};

use super::jumps::rounded;
use super::shrinker::{Edit, Start, simplest_value};
use crate::domain::Grid;
use crate::lang::power_of_ten;

/// More steps than any field has values. It keeps sums of steps within a `u128`.
const MAX_STEPS: u128 = 1 << 123;

/// Only so many values of a long case are moved alone.
const MAX_ALONE: usize = 64;

/// The way from a simpler case, at step 0, to the failing one, at step `steps`.
pub struct ShrinkLine {
    pub steps: u128,
    tracks: Vec<Track>,
    /// The most decimals of a point.
    places: u32,
}

struct Track {
    position: usize,
    grid: Grid,
    from: Rational,
    to: Rational,
}

impl ShrinkLine {
    pub fn at(&self, step: u128) -> Edit {
        let share = Rational::from((step, self.steps));
        let point = |track: &Track| {
            let exact = Rational::from(&track.to - &track.from) * &share + &track.from;
            let snap = |exact| track.grid.value(track.grid.nearest(&exact));
            let mut value = snap(exact);
            if value.decimals() > self.places {
                value = snap(rounded(value, self.places, Rational::round));
            }
            (track.position, value)
        };
        self.tracks.iter().map(point).collect()
    }
}

/// A way to move the values at some positions together.
type JointMove = fn(&Start, &[usize]) -> Option<ShrinkLine>;

const JOINT_MOVES: [JointMove; 4] = [exact_scale, common_offset, rough_scale, transfer];

/// Line number `turn` from `start`: `None` past the last, and `Some(None)` where it leads nowhere.
pub fn nth(start: &Start, turn: usize) -> Option<Option<ShrinkLine>> {
    let values = start.case.len().min(MAX_ALONE);
    if turn < values {
        let simplest = simplest_value(start.span(turn).range).to_rational();
        return Some(line(start, vec![(turn, simplest)], Integer::max));
    }
    let (turn, moves) = (turn - values, JOINT_MOVES.len());
    let arrays = start.columns.iter().map(|column| &column.positions).filter(|all| all.len() > 2);
    let everything = (values > 2).then_some(0..start.case.len());
    let wholes = arrays.cloned().chain(everything.map(Iterator::collect));
    let mut groups = start.pairs().map(|(a, b)| vec![a, b]).chain(wholes);
    Some(JOINT_MOVES[turn % moves](start, &groups.nth(turn / moves)?))
}

/// Keeps the ratios exactly.
fn exact_scale(start: &Start, group: &[usize]) -> Option<ShrinkLine> {
    line(start, to_zero(group), |a, b| a.gcd(&b))
}

/// Keeps the ratios as nearly as rounding allows.
fn rough_scale(start: &Start, group: &[usize]) -> Option<ShrinkLine> {
    line(start, to_zero(group), Integer::max)
}

/// Keeps the differences.
fn common_offset(start: &Start, group: &[usize]) -> Option<ShrinkLine> {
    let nearest = group.iter().map(|&at| start.case[at]).min_by_key(|value| value.abs())?;
    let offset = nearest.to_rational();
    let targets = group.iter().map(|&at| (at, start.case[at].to_rational() - &offset));
    line(start, targets.collect(), Integer::max)
}

/// Keeps the sum of two values, and makes the first smaller.
fn transfer(start: &Start, group: &[usize]) -> Option<ShrinkLine> {
    let &[first, second] = group else { return None };
    let sum = start.case[first].to_rational() + start.case[second].to_rational();
    line(start, vec![(first, Rational::new()), (second, sum)], Integer::max)
}

fn to_zero(group: &[usize]) -> Vec<(usize, Rational)> {
    group.iter().map(|&position| (position, Rational::new())).collect()
}

/// The line to `targets` that adds no decimals. `combine` makes its number of steps from the
/// number of grid points that each value passes.
fn line(
    start: &Start,
    targets: Vec<(usize, Rational)>,
    combine: fn(Integer, Integer) -> Integer,
) -> Option<ShrinkLine> {
    let track = |(position, from): (usize, Rational)| Track {
        position,
        grid: start.span(position).range.coarsened_grid(start.places),
        from,
        to: start.case[position].to_rational(),
    };
    let tracks: Vec<Track> = targets.into_iter().map(track).collect();
    let points = tracks.iter().map(|track| {
        let places = match track.grid {
            Grid::Places(places) => places,
            Grid::Floats(_) => start.places,
            Grid::Letters(_) => 0,
        };
        let distance = Rational::from(&track.to - &track.from).abs() * power_of_ten(places);
        distance.ceil().into_numer_denom().0
    });
    let steps = points.reduce(combine)?.to_u128().unwrap_or(MAX_STEPS).min(MAX_STEPS);
    (steps > 0).then_some(ShrinkLine { steps, tracks, places: start.places })
}

/// Steps at every scale from both ends of a line or, if `is_sparse`, at a few.
pub fn ladder(line: &ShrinkLine, is_sparse: bool) -> Vec<u128> {
    let is_kept = |&bit: &u32| !is_sparse || bit == 0 || bit.is_power_of_two();
    let bits = (0..=line.steps.ilog2()).filter(is_kept);
    let steps = bits.flat_map(|bit| [(1 << bit) - 1, line.steps - (1 << bit)]);
    steps.chain([line.steps / 2]).sorted().dedup().collect()
}

/// Up to `count` points strictly between two others: evenly spread in magnitude if those differ
/// widely in that, and otherwise in value.
pub fn between(low: u128, high: u128, count: u128) -> Vec<u128> {
    let (low_bits, high_bits) = ((low + 1).ilog2(), high.max(1).ilog2());
    let point = |i: u128| match u128::from(high_bits.saturating_sub(low_bits)) {
        bits if bits > count => 1 << (u128::from(low_bits) + bits * i / (count + 1)),
        _ => low + (high - low) / (count + 1) * i + (high - low) % (count + 1) * i / (count + 1),
    };
    let points = (1..=count).map(point).chain([low.midpoint(high)]);
    let points = points.filter(|&point| low < point && point < high);
    points.take(count as usize).sorted().dedup().collect()
}
