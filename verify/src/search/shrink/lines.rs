//! Moves along straight lines: one value alone, or coupled values together.

use rug::{Integer, Rational};

use super::{Edit, Start};
use crate::domain::{Grid, power_of_ten};

/// More steps than any field has values. It keeps sums of steps within a `u128`.
const MOST_STEPS: u128 = 1 << 123;

/// The way from a simpler case, at step 0, to the failing one, at step `steps`.
pub struct Line {
    pub steps: u128,
    tracks: Vec<Track>,
}

struct Track {
    position: usize,
    grid: Grid,
    from: Rational,
    to: Rational,
}

impl Line {
    pub fn at(&self, step: u128) -> Edit {
        let share = Rational::from((step, self.steps));
        let point = |track: &Track| {
            let exact = Rational::from(&track.to - &track.from) * &share + &track.from;
            (track.position, track.grid.value(track.grid.nearest(&exact)))
        };
        self.tracks.iter().map(point).collect()
    }
}

/// A way to move the values at some positions together.
type JointMove = fn(&Start, &[usize]) -> Option<Line>;

const JOINT_MOVES: [JointMove; 4] = [exact_scale, common_offset, rough_scale, transfer];

/// Line number `turn` from `start`: `None` past the last, and `Some(None)` where it leads nowhere.
pub fn nth(start: &Start, turn: usize) -> Option<Option<Line>> {
    let values = start.case.len();
    if turn < values {
        let range = start.span(turn).range;
        let simplest = range.grid.value(range.simplest()).to_rational();
        return Some(line(start, vec![(turn, simplest)], Integer::max));
    }
    let (group, joint_move) =
        ((turn - values) / JOINT_MOVES.len(), (turn - values) % JOINT_MOVES.len());
    let everything = (values > 2).then(|| (0..values).collect());
    let mut groups = start.pairs().map(|(a, b)| vec![a, b]).chain(everything);
    Some(JOINT_MOVES[joint_move](start, &groups.nth(group)?))
}

/// Keeps the ratios exactly.
fn exact_scale(start: &Start, group: &[usize]) -> Option<Line> {
    line(start, to_zero(group), |a, b| a.gcd(&b))
}

/// Keeps the ratios as nearly as rounding allows.
fn rough_scale(start: &Start, group: &[usize]) -> Option<Line> {
    line(start, to_zero(group), Integer::max)
}

/// Keeps the differences.
fn common_offset(start: &Start, group: &[usize]) -> Option<Line> {
    let offset =
        group.iter().map(|&at| start.case[at]).min_by_key(|value| value.abs())?.to_rational();
    let targets = group.iter().map(|&at| (at, start.case[at].to_rational() - &offset));
    line(start, targets.collect(), Integer::max)
}

/// Keeps the sum of two values, and makes the first smaller.
fn transfer(start: &Start, group: &[usize]) -> Option<Line> {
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
) -> Option<Line> {
    let track = |(position, from): (usize, Rational)| Track {
        position,
        grid: start.span(position).range.grid.coarsened(start.places),
        from,
        to: start.case[position].to_rational(),
    };
    let tracks: Vec<Track> = targets.into_iter().map(track).collect();
    let points = tracks.iter().map(|track| {
        let places = match track.grid {
            Grid::Places(places) => places,
            Grid::Doubles => start.places,
            Grid::Letters => 0,
        };
        let distance = Rational::from(&track.to - &track.from).abs() * power_of_ten(places);
        distance.ceil().into_numer_denom().0
    });
    let steps = points.reduce(combine)?.to_u128().unwrap_or(MOST_STEPS).min(MOST_STEPS);
    (steps > 0).then_some(Line { steps, tracks })
}
