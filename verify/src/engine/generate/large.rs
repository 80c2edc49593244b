//! Large cases: the largest sizes and middling ones in turn, crossed with every kind of value.
//!
//! A slow program meets only the first dozen, so those are the ones that catch the most.

use std::mem::take;
use std::ops::Range;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::patterns::{self, Element, Pattern};
use super::random::between;
use super::{Source, is_size, retry, rng_for};
use crate::domain::{Batch, Case, Decimal, Domain, Field, Role, Span, Style, mix};

/// A case that cannot be made is tried again smaller, within so much work.
const ATTEMPTS: u32 = 12;
const MAX_WORK: u64 = 8_000_000;

/// The first middling sizes. A brute force can still follow most of them.
const MIDDLING: [i128; 6] = [50, 1000, 300, 3000, 100, 20_000];

/// How the many values of a field are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FieldFill {
    Uniform,
    /// Within a tenth of the top.
    Large,
    /// Three different values.
    Few,
    Low,
    High,
    Pattern(usize),
}

/// How a single value is chosen.
#[derive(Clone, Copy, Debug)]
enum Pick {
    Uniform,
    Small,
    Low,
    High,
    /// Each order of magnitude is as likely.
    AnySize,
}

const OPENING: [(FieldFill, Pick); 7] = [
    (FieldFill::Uniform, Pick::Uniform),
    (FieldFill::Large, Pick::Small),
    (FieldFill::Few, Pick::High),
    (FieldFill::High, Pick::Low),
    (FieldFill::Uniform, Pick::Small),
    (FieldFill::Low, Pick::High),
    (FieldFill::Large, Pick::AnySize),
];

const PICKS: [Pick; 5] = [Pick::Uniform, Pick::Small, Pick::Low, Pick::High, Pick::AnySize];

/// The fills of a group's columns, which take turns: whole ranges, single points, and the like.
const COLUMNS: [[FieldFill; 2]; 4] = [
    [FieldFill::Low, FieldFill::High],
    [FieldFill::Uniform, FieldFill::Low],
    [FieldFill::High, FieldFill::Low],
    [FieldFill::Low, FieldFill::Uniform],
];

pub struct Large {
    domain: Domain,
    patterns: Vec<Vec<Pattern>>,
    seed: u64,
}

/// What is decided for each field before a case is made.
#[derive(Clone, Copy)]
struct FieldPlan {
    fill: FieldFill,
    pick: Pick,
    /// For a length, or for a choice that is the same in every row.
    wanted: Option<i128>,
}

impl Large {
    pub fn new(domain: &Domain, seed: u64) -> Self {
        let patterns = domain.fields().iter().map(patterns::of).collect();
        Self { domain: domain.clone(), patterns, seed }
    }

    /// The cases with even numbers have the largest sizes.
    pub fn case(&self, number: u64) -> Option<Case> {
        let (mut rng, turn) = (rng_for(self.seed, number), number / 2);
        let (mut plans, mut case) = (self.plans(number, &mut rng), Case::new());
        let is_shuffled = mix(number) % 2 == 1 && number > 0;
        let is_even = ![1, 6].contains(&(turn % 8));
        let is_made = retry(ATTEMPTS, MAX_WORK, |attempt| {
            let style = Style { family: turn, is_shuffled, is_even, seed: rng.random() };
            let mut made = self.domain.build_in(&mut case, Some(style), |span, so_far| {
                Some(span.range.clamp(self.choose(plans[span.field], span, so_far, &mut rng)))
            });
            // A rule is easier to keep with more values to choose from, and then with fewer to choose.
            let pick = if attempt % 2 == 0 { Pick::High } else { Pick::Uniform };
            // Rows that each look at all the others take a hundredth of the work at a tenth of the size.
            let divisor = if made.is_too_costly {
                10
            } else if attempt > 0 {
                3
            } else {
                1
            };
            made.work = if made.is_too_costly { 0 } else { made.work };
            for (plan, field) in plans.iter_mut().zip(self.domain.fields()) {
                let divisor = if field.usage.gives_length { divisor } else { 1 };
                let wanted = plan.wanted.map(|size| size / divisor);
                *plan = FieldPlan { fill: FieldFill::Uniform, pick, wanted };
            }
            made
        });
        is_made.then_some(case)
    }

    fn plans(&self, number: u64, rng: &mut Pcg64Mcg) -> Vec<FieldPlan> {
        let (turn, fields) = ((number / 2) as usize, self.domain.fields());
        let sizes = || fields.iter().filter(|field| is_size(field));
        let largest = sizes().map(|field| field.extent.high).max().unwrap_or(0);
        let size = match MIDDLING.get(turn) {
            _ if number.is_multiple_of(2) => largest,
            Some(&size) if size < largest => size,
            _ => any_size(rng, largest.min(10), largest),
        };
        // From here on, every other turn goes through the patterns.
        let (later, offset) = (turn.saturating_sub(OPENING.len()), rng.random_range(0..3));
        let is_patterned = turn >= OPENING.len() && later.is_multiple_of(2);
        let mut is_first_size = true;
        let plan = |(at, field): (usize, &Field)| {
            let (extent, usage) = (field.extent, &field.usage);
            let any_fill = OPENING[rng.random_range(0..OPENING.len())].0;
            let any_pick = PICKS[rng.random_range(0..PICKS.len())];
            let (mut fill, pick) = OPENING.get(turn).copied().unwrap_or((any_fill, any_pick));
            let is_column = |own: &&Field| !own.is_array() && !own.is_single() && !own.is_fixed();
            if is_column(&field) && turn % 3 == 1 {
                let nth = fields[..at].iter().rev().take_while(is_column).count();
                fill = COLUMNS[turn / 3 % COLUMNS.len()][nth % 2];
            } else if is_patterned {
                fill = FieldFill::Pattern(later / 2 + at * offset / 2);
            } else if extent.grid.is_letters() && fill == FieldFill::Large {
                fill = FieldFill::Pattern(turn / 3);
            }
            let (many, kinds) = (extent.high, extent.size() as i128);
            let wanted = match usage.role {
                Role::Choice(_) => (turn % 2 == 1).then(|| (turn / 2) as i128 % kinds),
                // One huge test, a huge one and then small ones, many small ones, and some of middling size.
                _ if usage.counts_tests && size < largest => Some(rng.random_range(1..=4)),
                _ if usage.counts_tests => {
                    Some([1, many, 1, 1, many, many.isqrt(), many, 1][turn % 8])
                }
                _ if usage.gives_length => Some(match (turn % 8, take(&mut is_first_size)) {
                    _ if sizes().count() == 1 => size,
                    // Dense graphs and square grids.
                    (2, true) => (2 * size).isqrt() + 1,
                    (3, true) => size.isqrt() * 3,
                    (5, false) | (7, true) => rng.random_range(0..=2),
                    (6, _) => any_size(rng, 1, size),
                    _ => size,
                }),
                _ => None,
            };
            FieldPlan { fill, pick, wanted }
        };
        fields.iter().enumerate().map(plan).collect()
    }

    #[inline]
    fn choose(&self, plan: FieldPlan, span: &Span, so_far: &[Decimal], rng: &mut Pcg64Mcg) -> i128 {
        let (range, field) = (span.range, &self.domain.fields()[span.field]);
        let (low, high) = (range.low, range.high);
        if let Some(wanted) = plan.wanted {
            return wanted;
        }
        if field.is_single() {
            return match plan.pick {
                Pick::Uniform => rng.random_range(low..=high),
                Pick::Small => range.simplest() + rng.random_range(1..=4),
                Pick::Low => low,
                Pick::High => high,
                Pick::AnySize => range.simplest() + any_size(rng, 1, high - range.simplest()),
            };
        }
        match plan.fill {
            _ if field.usage.role != Role::Written => rng.random_range(low..=high),
            FieldFill::Uniform => between(rng, low, high),
            FieldFill::Large => between(rng, high - (high - low) / 10, high),
            FieldFill::Few => {
                low + (high - low) / 2 * rng.random_range(0..=2)
                    + i128::from(high - low == 1 && rng.random())
            }
            FieldFill::Low => low,
            FieldFill::High => high,
            FieldFill::Pattern(nth) => {
                let own = &self.patterns[span.field];
                Element::of(field, span, so_far).map_or(high, |at| own[nth % own.len()](range, at))
            }
        }
    }
}

fn any_size(rng: &mut Pcg64Mcg, low: i128, high: i128) -> i128 {
    let (low, high) = (low.max(1) as f64, high.max(1) as f64);
    (low * (high / low).powf(rng.random())) as i128
}

impl Source for Large {
    fn size(&self) -> u64 {
        u64::MAX
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        numbers.filter_map(|number| self.case(number)).for_each(|case| batch.push(&case));
    }
}
