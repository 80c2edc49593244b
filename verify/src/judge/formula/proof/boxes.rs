//! Branch and bound: the box with the worst score is split, again and again.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use counterplay_core::bounds::{DoubleInterval, Graph, Scratch, Trouble};
use itertools::Itertools;
use smallvec::SmallVec;

use super::goal::ErrorGoal;
use super::ways::{Meeting, WayPair, interval, name_of};
use crate::domain::{Grid, Range};
use crate::engine::InputBox;

/// A range whose ends differ by more than this factor is split by magnitude, where sizes matter.
const WIDE_RATIO: f64 = 8.0;
/// What a box costs beside its operations.
const BOX_WORK: u64 = 8;

/// A box, for one pair of ways.
pub struct Cell {
    pub score: f64,
    pub pair: usize,
    pub ranges: InputBox,
    /// How often it has been split. Among equal scores the deepest goes first, and so soon is a point.
    depth: u32,
    /// For each field, by how much the score fell when that was last split.
    gains: SmallVec<[f32; 8]>,
}

pub struct Boxes<'a> {
    graph: &'a Graph,
    pairs: &'a [WayPair],
    goal: ErrorGoal,
    scratch: Scratch,
    inputs: Vec<DoubleInterval>,
    /// Boxes with a score of at most this are dropped.
    pub floor: f64,
    pub heap: BinaryHeap<Cell>,
}

impl<'a> Boxes<'a> {
    pub fn new(graph: &'a Graph, pairs: &'a [WayPair], goal: ErrorGoal, floor: f64) -> Self {
        let (scratch, inputs, heap) = Default::default();
        Self { graph, pairs, goal, scratch, inputs, floor, heap }
    }

    /// Starts with the roots of the pairs that are wanted.
    pub fn start(&mut self, is_wanted: impl Fn(&Meeting) -> bool) {
        for (nth, pair) in
            self.pairs.iter().enumerate().filter(|(_, pair)| is_wanted(&pair.meeting))
        {
            for ranges in &pair.roots {
                let gains = smallvec::smallvec![f32::INFINITY; ranges.len()];
                let cell = Cell {
                    score: self.score(nth, ranges),
                    pair: nth,
                    ranges: ranges.clone(),
                    depth: 0,
                    gains,
                };
                self.heap.extend((cell.score > self.floor).then_some(cell));
            }
        }
    }

    pub fn work(&self) -> u64 {
        self.scratch.work
    }

    /// The score is negative if no case of the box takes these ways.
    pub fn score(&mut self, pair: usize, ranges: &[Range]) -> f64 {
        self.measure(pair, ranges).unwrap_or(f64::INFINITY)
    }

    fn measure(&mut self, pair: usize, ranges: &[Range]) -> Result<f64, Option<Trouble>> {
        let Self { graph, goal, scratch, inputs, .. } = self;
        let WayPair { analysis, meeting, .. } = &self.pairs[pair];
        inputs.clear();
        inputs.extend(ranges.iter().copied().map(interval));
        scratch.work += BOX_WORK;
        let &Meeting::Numbers { is_count, is_whole } = meeting else {
            return if analysis.may_apply(graph, inputs, false, scratch) {
                Err(None)
            } else {
                Ok(-1.0)
            };
        };
        let errors = analysis.errors(graph, inputs, goal.least_size(), scratch).transpose()?;
        // A nan, which no step should give, must not pass for a small score.
        Ok(errors.map_or(-1.0, |errors| goal.score(errors, is_count, is_whole).min(f64::INFINITY)))
    }

    /// What keeps a box from having any bound, if something does.
    pub fn trouble(&mut self, pair: usize, ranges: &[Range]) -> Option<String> {
        Some(match (self.measure(pair, ranges).err()?, &self.pairs[pair].meeting) {
            (_, Meeting::Hopeless(reason)) => reason.clone(),
            (Some(Trouble::Overflow), _) => "a value may overflow".into(),
            (Some(Trouble::Remainder), _) => {
                "`//` or `%` may get floats that are no small integers".into()
            }
            (Some(Trouble::Outside(op)), _) => match name_of(op) {
                "/" => "a divisor may be 0".into(),
                name => format!("`{name}` may get a number outside its domain"),
            },
            (None, _) => "there may be no right answer".into(),
        })
    }

    /// The fields on which the cell's score depends, and which have several values.
    fn free_fields(&self, cell: &Cell) -> impl Iterator<Item = usize> {
        let inputs = self.pairs[cell.pair].analysis.inputs;
        cell.ranges
            .iter()
            .enumerate()
            .filter(move |(nth, range)| inputs >> nth & 1 == 1 && range.low < range.high)
            .map(|(nth, _)| nth)
    }

    pub fn is_point(&self, cell: &Cell) -> bool {
        self.free_fields(cell).next().is_none()
    }

    /// The last index of the lower half.
    fn middle(&self, range @ Range { grid, low, high }: Range, is_unbounded: bool) -> i128 {
        let ends = interval(range);
        let by_size = is_unbounded || self.goal.least_size().is_some();
        let is_wide = by_size && ends.magnitude() > WIDE_RATIO * ends.mignitude();
        let middle = match grid {
            _ if by_size && low < 0 && high >= 0 => -1,
            Grid::Floats(width) if !is_wide => width.rank(ends.low.midpoint(ends.high)).into(),
            Grid::Places(_) if is_wide => {
                (((low as f64).abs() + 1.0) * ((high as f64).abs() + 1.0))
                    .sqrt()
                    .copysign(low as f64) as i128
            }
            _ => low.midpoint(high),
        };
        middle.clamp(low, high - 1)
    }

    /// A case in the middle of the cell, with its score.
    pub fn centre(&mut self, cell: &Cell) -> (f64, InputBox) {
        let point = |&range: &Range| {
            let middle = if range.low < range.high {
                self.middle(range, cell.score.is_infinite())
            } else {
                range.low
            };
            Range { low: middle, high: middle, ..range }
        };
        let point = cell.ranges.iter().map(point).collect_vec();
        (self.score(cell.pair, &point), point)
    }

    /// Splits a cell that is no point, in the field where that has done the most good.
    pub fn split(&mut self, mut cell: Cell) {
        let key = |&nth: &usize| (cell.gains[nth].to_bits(), cell.ranges[nth].size());
        let Some(field) = self.free_fields(&cell).max_by_key(key) else { return };
        let range = cell.ranges[field];
        let middle = self.middle(range, cell.score.is_infinite());
        let halves =
            [Range { high: middle, ..range }, Range { low: middle + 1, ..range }].map(|half| {
                cell.ranges[field] = half;
                (self.score(cell.pair, &cell.ranges).min(cell.score), half)
            });
        let left = |(score, _): (f64, Range)| {
            if score == cell.score { 1.0 } else { score.max(0.0) / cell.score }
        };
        // The other gains grow, so that a field that once did no good is tried again.
        cell.gains.iter_mut().for_each(|other| *other = *other * 1.3 + 1e-6);
        cell.gains[field] = ((1.0 - left(halves[0]).midpoint(left(halves[1]))) as f32 / 2.0).abs();
        for (score, half) in halves.into_iter().filter(|(score, _)| *score > self.floor) {
            cell.ranges[field] = half;
            self.heap.push(Cell {
                score,
                ranges: cell.ranges.clone(),
                depth: cell.depth + 1,
                gains: cell.gains.clone(),
                ..cell
            });
        }
    }

    /// Up to so many of the boxes that are left, the worst first.
    pub fn worst(&mut self, most: usize) -> Vec<InputBox> {
        std::iter::from_fn(|| self.heap.pop()).take(most).map(|cell| cell.ranges).collect()
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(self.depth.cmp(&other.depth))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cell {}
