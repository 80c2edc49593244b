//! Moves to cases that lie on no line: fewer decimals, swapped values, simpler ratios, trades.

use std::iter::repeat;

use itertools::{Itertools, chain, iproduct};
use rug::Rational;

use super::shrinker::{Edit, Start, simplest_value};
use crate::domain::{Decimal, MAX_PLACES, Span};
use crate::lang::power_of_ten;

/// The most values that are tried one by one, or rounded in every combination of directions.
const MAX_ALONE: usize = 3;

/// The edits of a longer case are each as long, so it gets fewer.
const LONGEST_CASE: usize = 1000;

pub fn all(start: &Start) -> Vec<Edit> {
    let case = &start.case;
    let swaps = start.pairs().map(|(a, b)| vec![(a, case[b]), (b, case[a])]);
    let unsigned = case.iter().map(|value| value.abs()).enumerate().collect_vec();
    let signs = unsigned.iter().take(8).map(|&one| vec![one]).chain([unsigned.clone()]);
    let ratios = start.pairs().flat_map(|(a, b)| convergents(start, a, b));
    let simplest = |span: &Span| span.positions().zip(repeat(simplest_value(span.range)));
    let simplest = start.spans.iter().flat_map(simplest).collect();
    let is_short = case.len() <= LONGEST_CASE;
    let rounded = roundings(start, if is_short { MAX_ALONE } else { 0 });
    let dropped = if is_short { dropped_digits(start) } else { Vec::new() };
    chain!(swaps, [simplest], signs, ratios, trades(start), rounded, dropped).collect()
}

/// One decimal pushed to an end of its range, which may let a whole number fall by 1.
fn trades(start: &Start) -> impl Iterator<Item = Edit> {
    let pairs = start.pairs().flat_map(|(a, b)| [(a, b), (b, a)]);
    let pairs = pairs.filter(|&(_, pushed)| start.case[pushed].trimmed().places() > 0);
    pairs.flat_map(|(lowered, pushed)| {
        let whole = start.case[lowered].units_at(0);
        let range = start.span(pushed).range;
        let grid = range.coarsened_grid(start.places);
        let [low, high] =
            [range.low, range.high].map(|end| grid.nearest(&range.grid.value(end).to_rational()));
        iproduct!(whole, [low + 1, high - 1]).map(move |(whole, end)| {
            let end = grid.value(end.max(low).min(high));
            vec![(lowered, (whole - whole.signum()).into()), (pushed, end)]
        })
    })
}

fn longer_than(start: &Start, places: u32) -> Vec<usize> {
    start.case.iter().positions(|value| value.decimals() > places).collect()
}

fn snapped(start: &Start, position: usize, value: &Rational) -> (usize, Decimal) {
    let grid = start.span(position).range.grid;
    (position, grid.value(grid.nearest(value)))
}

/// The value with so many decimals as it is written, before any exponent.
pub fn rounded(value: Decimal, places: u32, way: fn(Rational) -> Rational) -> Rational {
    let scale = Rational::from((power_of_ten(places), power_of_ten(value.exponent())));
    way(value.to_rational() * &scale) / scale
}

/// All the long numbers rounded to fewer decimals at once, each up or down.
fn roundings(start: &Start, most_alone: usize) -> Vec<Edit> {
    let worth_trying = |places: &u32| *places <= MAX_PLACES || start.places - places <= MAX_PLACES;
    let mut edits = Vec::new();
    for places in (0..start.places).filter(worth_trying) {
        let long = longer_than(start, places);
        for directions in 0..1usize << long.len().min(most_alone) {
            let round = |(nth, &position): (usize, &usize)| {
                let goes_up = directions >> nth.min(MAX_ALONE - 1) & 1 == 1;
                let way = if goes_up { Rational::ceil } else { Rational::floor };
                snapped(start, position, &rounded(start.case[position], places, way))
            };
            edits.push(long.iter().enumerate().map(round).collect());
        }
    }
    edits
}

/// A run of decimals cut out, from one number or from all. That magnifies tiny numbers, and the
/// gap between close ones, by a common power of ten.
fn dropped_digits(start: &Start) -> Vec<Edit> {
    let runs = (0..9).map(|bit| 1 << bit);
    let cuts = iproduct!(0..start.places.min(MAX_PLACES), runs);
    let mut edits = Vec::new();
    for (kept, run) in cuts.filter(|(kept, run)| kept + run < start.places) {
        let cut = |&position: &usize| {
            let shifted = start.case[position].to_rational() * power_of_ten(kept);
            let tail = (shifted.clone() * power_of_ten(run)).rem_trunc();
            snapped(start, position, &((shifted.trunc() + tail) / power_of_ten(kept)))
        };
        let together: Edit = longer_than(start, kept + run).iter().map(cut).collect();
        edits.extend(together.iter().take(MAX_ALONE).map(|&alone| vec![alone]));
        edits.push(together);
    }
    edits
}

/// The best approximations to the ratio of two positive integers, as pairs of integers.
fn convergents(start: &Start, a: usize, b: usize) -> Vec<Edit> {
    let whole = |position: usize| start.case[position].units_at(0).filter(|&whole| whole > 0);
    let (Some(mut above), Some(mut below)) = (whole(a), whole(b)) else { return Vec::new() };
    let (mut before, mut last) = ((0i128, 1i128), (1, 0));
    let mut edits = Vec::new();
    while below != 0 {
        let term = above / below;
        (above, below) = (below, above % below);
        (before, last) = (last, (term * last.0 + before.0, term * last.1 + before.1));
        edits.push(vec![(a, Decimal::from(last.0)), (b, Decimal::from(last.1))]);
    }
    edits
}
