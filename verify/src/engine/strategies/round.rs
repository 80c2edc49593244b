//! Round numbers give or take a few units, long runs of bits, and the numbers that are written in the subject's source.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use super::{Offer, Survey, fading, steering_price};
use crate::domain::{Case, Domain, Grid, Range};
use crate::engine::generate::{Made, Source, rng_for};
use crate::engine::{CaseRange, Priority, Proposal, Scan, Strategy, Tally};

/// A length is a number from the source only up to this, and otherwise at most `SHORT` above its least.
const LONGEST: i128 = 2000;
const SHORT: i128 = 6;
/// A field with no more values than this may be an exponent, as a number of decimals is.
const MOST_EXPONENTS: u128 = 400;
/// Where there is no clock, a quick function's later cases cost as much as so many plain ones.
const LATER_PRICE: u64 = 16;

struct Rounds<S> {
    source: S,
    next: u64,
}

pub fn strategy<'a>(Survey { scan, plan, .. }: &'a Survey<'a>) -> Offer<'a> {
    let short = scan.domain.with_lengths_up_to(LONGEST);
    let source = Made(u64::MAX, move |number| {
        case(&short, &scan.hints.numbers, &mut rng_for(plan.seed, number))
    });
    Some(Box::new(Rounds { source, next: 0 }))
}

impl<S: Source> Strategy for Rounds<S> {
    fn propose<'s>(&'s mut self, scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        Proposal::of(scan, CaseRange::next("round", &self.source, &mut self.next, most))
    }

    fn priority(&self, _: u64) -> Priority {
        fading(1.0, self.next)
    }

    fn price(&self, scan: Scan, attempts: u64, _: &Tally) -> u64 {
        attempts * steering_price(scan, self.next, LATER_PRICE)
    }
}

/// All the numbers of one case are round at the same place.
fn case(domain: &Domain, written: &[i128], rng: &mut Pcg64Mcg) -> Option<Case> {
    let sizes =
        domain.fields().iter().map(|field| field.extent.high.abs().max(field.extent.low.abs()));
    let base: i128 = if rng.random_ratio(2, 3) { 10 } else { 2 };
    let exponent = rng.random_range(0..=sizes.max()?.max(1).ilog(base));
    let (uses_written, has_runs) = (rng.random(), base == 2 && rng.random());
    domain.build(|span, _| {
        let range @ Range { low, high, grid } = span.range;
        let near = |whole: i128| grid.nearest(&whole.into());
        let literal = written.choose(rng).filter(|_| uses_written && !grid.is_letters());
        let literal = literal.map(|&whole| near(whole)).filter(|&index| range.contains(index));
        let index = match literal {
            Some(index)
                if rng.random_ratio(if domain.gives_length(span.field) { 1 } else { 3 }, 4) =>
            {
                index + rng.random_range(-1..=1)
            }
            _ if domain.gives_length(span.field) => range.simplest() + rng.random_range(0..=SHORT),
            _ if range.size() <= MOST_EXPONENTS && rng.random() => exponent.into(),
            _ if range.size() <= MOST_EXPONENTS => rng.random_range(low..=high),
            _ if has_runs && grid == Grid::Places(0) => {
                let sign = if low < 0 && rng.random() { -1 } else { 1 };
                sign * runs_of_bits(high.max(-low).max(1).ilog2() + 1, rng)
            }
            _ => {
                let most = *[1, 9, 999].choose(rng)?;
                let factor = rng.random_range(1..=most);
                let sign = if low < 0 && rng.random() { -1 } else { 1 };
                let round = base.pow(exponent).saturating_mul(sign * factor);
                let index = if let Grid::Floats(_) = grid { near(round) } else { round };
                range.clamp(index) + rng.random_range(-4..=4)
            }
        };
        Some(range.clamp(index))
    })
}

/// A number of up to so many bits, in a few long runs of ones and zeros. Carries go far in such a number, and
/// its words are often all ones or equal to another's, which is where long arithmetic has its rare branches.
fn runs_of_bits(bits: u32, rng: &mut Pcg64Mcg) -> i128 {
    let top = if rng.random() { bits } else { rng.random_range(1..=bits) };
    let changes = 0..rng.random_range(0..6);
    changes.fold((1 << top) - 1, |runs, _| runs ^ ((1 << rng.random_range(0..top)) - 1))
}
