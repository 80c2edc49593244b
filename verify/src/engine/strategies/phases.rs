//! Large cases in two parts, each with its own pattern: the first builds something, and the second
//! works on it.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::listed::Listed;
use super::{Offer, Survey, large};
use crate::domain::{Case, Domain, Field, Range};
use crate::engine::generate::patterns::Element;
use crate::engine::generate::random::between;
use crate::engine::generate::{Made, rng_for};

/// A field with no more values than this says what kind of row it is in.
const MOST_KINDS: u128 = 4;

#[derive(Clone, Copy)]
enum PartFill {
    Uniform,
    Low,
    High,
    Rising,
    /// The least value, and one from the end of the first part, in turn.
    Swinging,
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let (domain, seed) = (large::domain(survey)?, survey.plan.seed);
    let make =
        move || Made(u64::MAX, move |number| case(domain, number, &mut rng_for(seed, number)));
    Some(Box::new(Listed::large("phases", 2.0, make)))
}

/// A field whose range moves from row to row mostly names an earlier row. Its highest value makes a chain.
fn is_link(field: &Field) -> bool {
    !field.is_fixed() && !field.usage.is_steady
}

/// The first cases make a chain and jump along it, with each order of the kinds of rows.
fn fills(field: &Field, number: u64, rng: &mut Pcg64Mcg) -> [PartFill; 2] {
    use PartFill::{High, Low, Rising, Swinging, Uniform};
    const KINDS: [[PartFill; 2]; 4] = [[Low, High], [High, Low], [Low, Uniform], [High, Uniform]];
    let is_early = number < 2;
    match is_link(field) {
        true if is_early => [High, Swinging],
        true => [
            [High, High, High, Low][rng.random_range(0..4)],
            [Uniform, Swinging][rng.random_range(0..2)],
        ],
        false if field.extent.size() <= MOST_KINDS => KINDS[number as usize % KINDS.len()],
        false if is_early => [Uniform; 2],
        false => [(); 2]
            .map(|()| [Uniform, Uniform, Low, High, Rising, Swinging][rng.random_range(0..6)]),
    }
}

fn case(domain: &Domain, number: u64, rng: &mut Pcg64Mcg) -> Option<Case> {
    let fills: Vec<_> = domain.fields().iter().map(|field| fills(field, number, rng)).collect();
    domain.build(|span, so_far| {
        let (field, range @ Range { low, high, .. }) = (&domain.fields()[span.field], span.range);
        let element = Element::of(field, span, so_far).filter(|_| !domain.gives_length(span.field));
        let Some(Element { nth, count, .. }) = element else {
            return Some(if field.usage.counts_tests { range.clamp(1) } else { high });
        };
        let half = (count / 2).max(1);
        Some(range.clamp(match fills[span.field][usize::from(nth >= half)] {
            PartFill::Uniform => between(rng, low, high),
            PartFill::Low => low,
            PartFill::High => high,
            PartFill::Rising => low + nth % half,
            PartFill::Swinging if nth % 2 == 0 => low,
            PartFill::Swinging => {
                if is_link(field) {
                    low + half
                } else {
                    high
                }
            }
        }))
    })
}
