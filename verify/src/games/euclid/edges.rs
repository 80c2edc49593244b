//! Where solutions of Euclid's game go wrong. Equal numbers and 2^k ± 1 are edges of any domain.

use std::iter::successors;

use itertools::iproduct;

use crate::domain::{Case, Decimal, Domain};

pub fn of(domain: &Domain) -> Vec<Case> {
    let most = domain.fields().iter().map(|field| field.extent.high).max().unwrap_or(0);
    let neighbours = |(large, small): (i128, i128)| {
        let steps = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)];
        steps.map(|(up, across)| (large + up, small + across))
    };
    let pairs = golden_pairs(most).chain(multiples(most)).flat_map(neighbours);
    let both_ways = pairs.flat_map(|(large, small)| [[large, small], [small, large]]);
    both_ways.map(|pair| pair.map(Decimal::from).to_vec()).collect()
}

/// Consecutive Fibonacci and Lucas numbers, whose ratios are nearest the golden one, as they are
/// and scaled up to `most`.
fn golden_pairs(most: i128) -> impl Iterator<Item = (i128, i128)> {
    let sequence = move |first| {
        successors(Some(first), |&(large, small)| Some((large + small, large)))
            .take_while(move |&(large, _)| large <= most)
    };
    let pairs = sequence((1, 1)).chain(sequence((3, 1)));
    let scaled =
        pairs.clone().map(move |(large, small)| (most / large * large, most / large * small));
    pairs.chain(scaled)
}

/// Exact multiples, small and as large as they can be.
fn multiples(most: i128) -> impl Iterator<Item = (i128, i128)> {
    let small = iproduct!([1, 2, 3, 7, 1000], [1, 2, 3, 10, 1000])
        .map(|(unit, times)| (unit * times, unit));
    let large = [1, 2, 3, 4, 1000].into_iter().flat_map(move |factor| {
        let multiple = most / factor * factor;
        [(multiple, factor), (multiple, most / factor)]
    });
    small.chain(large)
}
