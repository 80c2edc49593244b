//! Edges for big integers. Those of their digits alone would have no power of 2.

use itertools::{Itertools, chain, iproduct};
use rug::Integer;
use rug::ops::Pow;

use crate::domain::{BigBounds, Case, Domain};

/// Longer ones are left to the large cases.
const MAX_DIGITS: usize = 400;
/// Only so many of the first fields are combined.
const MAX_FIELDS: usize = 3;

/// The ends, 0 and their neighbours in all combinations, and the powers of 2 and 10 and their neighbours in
/// each field in turn. All other values are at 1, or else near it.
pub fn edges(domain: &Domain) -> [Vec<Case>; 2] {
    let fields = domain.fields().iter().enumerate();
    let fields = fields
        .filter_map(|(at, field)| Some((at, ends(field.usage.big.as_ref()?))))
        .take(MAX_FIELDS)
        .collect_vec();
    let landmarks = fields.iter().map(|(at, ends @ [low, high])| {
        let all = iproduct!([low.clone(), Integer::ZERO, high.clone()], -1..=1)
            .map(|(own, step)| own + step);
        all.filter(|own| is_within(own, ends))
            .unique()
            .map(|own| (*at, own.to_string()))
            .collect_vec()
    });
    let landmarks = landmarks.multi_cartesian_product().filter(|pins| !pins.is_empty());

    let powers = fields.iter().flat_map(|(at, ends @ [low, high])| {
        let most = low.clone().abs().max(high.clone().abs()) + 1;
        let powers = |base: u32| {
            (1..)
                .map(move |exponent: u32| Integer::from(base).pow(exponent))
                .take_while(|power| *power <= most)
        };
        let all = iproduct!(chain!(powers(2), powers(10)).collect_vec(), [1, -1], -1..=1);
        all.map(|(power, sign, step)| power * sign + step)
            .filter(|own| is_within(own, ends))
            .map(|own| vec![(*at, own.to_string())])
    });
    [
        landmarks.filter_map(|pins| pinned(domain, &pins)).collect(),
        powers.filter_map(|pins| pinned(domain, &pins)).collect(),
    ]
}

fn ends(bounds: &BigBounds) -> [Integer; 2] {
    let most: Integer = Integer::from(10).pow(MAX_DIGITS as u32);
    bounds.ends.each_ref().map(|end| match end.len() > MAX_DIGITS {
        true => {
            if end.starts_with('-') {
                -most.clone()
            } else {
                most.clone()
            }
        }
        false => end.parse().expect("it is written as an integer"),
    })
}

fn is_within(own: &Integer, [low, high]: &[Integer; 2]) -> bool {
    low <= own && own <= high
}

/// The case in which some fields of digits spell these integers.
fn pinned(domain: &Domain, pins: &[(usize, String)]) -> Option<Case> {
    let pin = |field: usize| {
        pins.iter().find(|(at, _)| *at == field).map(|(_, digits)| digits.as_bytes())
    };
    domain.shortened(8 * MAX_DIGITS).build(|span, so_far| {
        let index = match (pin(span.field + 1), pin(span.field)) {
            (Some(digits), _) => digits.len() as i128,
            (_, Some(digits)) => span.range.snap((*digits.get(so_far.len() - span.start)?).into()),
            _ => span.range.snap(if span.range.grid.is_letters() { b'1' } else { 1 }.into()),
        };
        Some(span.range.clamp(index))
    })
}
