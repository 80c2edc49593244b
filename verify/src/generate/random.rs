//! Seeded random cases. Case number i depends on the seed and on i, and on nothing else.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Source;
use crate::domain::{self, Batch, Case, Decimal, Domain, Span};

/// Values may grow by one bit after this many cases, so that small cases come first.
const CASES_PER_BIT: u64 = 8;

/// How often a case is started again because its first values left no room for the rest.
const ATTEMPTS: u32 = 100;

pub struct Random {
    levels: Vec<Domain>,
    seed: u64,
}

impl Random {
    pub fn new(domain: &Domain, seed: u64) -> Self {
        Self { levels: domain.levels(), seed }
    }

    fn case(&self, number: u64) -> Option<Case> {
        let stream = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut rng = Pcg64Mcg::seed_from_u64(stream.wrapping_add(number));
        (0..ATTEMPTS).find_map(|attempt| {
            let bits = (2 + number / CASES_PER_BIT + u64::from(attempt) * 2).min(126) as u32;
            // The last level is the whole domain, and gets a third of the cases.
            let last = self.levels.len() - 1;
            let level = &self.levels[rng.random_range(0..=last + last / 2).min(last)];
            level.build(|span, so_far| Some(draw(&mut rng, span, so_far, bits)))
        })
    }
}

impl Source for Random {
    fn size(&self) -> u64 {
        u64::MAX
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.filter_map(|number| self.case(number)).for_each(|case| batch.push(&case));
    }
}

/// A uniform value, or one near the simplest, an end or an earlier value.
fn draw(rng: &mut Pcg64Mcg, span: &Span, so_far: &[Decimal], bits: u32) -> i128 {
    let whole = span.range;
    let range = if whole.grid == domain::Grid::Places(0) {
        domain::Range {
            low: whole.clamp(whole.simplest() - (1 << bits)),
            high: whole.clamp(whole.simplest() + (1 << bits)),
            ..whole
        }
    } else {
        whole
    };
    let anchor = match rng.random_range(0..8) {
        0 | 1 => Some(range.simplest()),
        2 => Some(if rng.random() { range.high } else { range.low }),
        3 | 4 if !so_far.is_empty() => {
            // Mostly the value just before, as fields that belong together stand together.
            let back = if rng.random() { 0 } else { rng.random_range(0..so_far.len()) };
            let earlier = range.grid.index(so_far[so_far.len() - 1 - back]);
            earlier.filter(|&index| range.contains(index))
        }
        _ => None,
    };
    // Around an anchor, every order of magnitude of the distance is as likely as any other.
    let (low, high) = anchor.map_or((range.low, range.high), |anchor| {
        let reach = (1 << rng.random_range(0..=range.size().ilog2() + 1)) - 1;
        (range.clamp(anchor - reach), range.clamp(anchor + reach))
    });
    rng.random_range(low..=high)
}

/// Endless cases in which each value is uniform over its range.
pub fn uniform(domain: &Domain, seed: u64) -> impl Iterator<Item = Case> {
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    let attempt =
        move || domain.build(|span, _| Some(rng.random_range(span.range.low..=span.range.high)));
    std::iter::repeat_with(attempt).flatten()
}
