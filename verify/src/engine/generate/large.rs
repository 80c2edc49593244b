//! Large cases: the largest sizes and middling ones in turn, crossed with every kind of value.
//!
//! A slow program meets only the first dozen, so those are the ones that catch the most.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Source;
use super::patterns::{self, Element, Pattern};
use crate::domain::{self, Batch, Case, Decimal, Domain, Role, Span, Style, mix};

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
        Self {
            domain: domain.clone(),
            patterns: domain.fields().iter().map(patterns::of).collect(),
            seed,
        }
    }

    /// Those of even numbers have the largest sizes.
    pub fn case(&self, number: u64) -> Option<Case> {
        let (mut rng, turn) = (Pcg64Mcg::seed_from_u64(mix(self.seed) ^ number), number / 2);
        let (mut recipes, mut case, mut work) = (self.recipes(number, &mut rng), Case::new(), 0);
        for attempt in 0..ATTEMPTS {
            let style = Style {
                family: turn,
                is_shuffled: mix(number) % 2 == 1 && number > 0,
                is_even: ![1, 6].contains(&(turn % 8)),
                seed: rng.random(),
            };
            let made = self.domain.build_in(&mut case, Some(style), |span, so_far| {
                Some(span.range.clamp(self.choose(recipes[span.field], span, so_far, &mut rng)))
            });
            work += made.work;
            if made.is_made || work > MAX_WORK {
                return made.is_made.then_some(case);
            }
            // A rule is easier to keep with more values to choose from, and then with fewer to choose.
            for (recipe, field) in recipes.iter_mut().zip(self.domain.fields()) {
                (recipe.fill, recipe.pick) =
                    (FieldFill::Uniform, if attempt % 2 == 0 { Pick::High } else { Pick::Uniform });
                recipe.wanted = recipe.wanted.map(|size| {
                    if field.usage.gives_length && attempt > 0 { size / 3 } else { size }
                });
            }
        }
        None
    }

    fn recipes(&self, number: u64, rng: &mut Pcg64Mcg) -> Vec<FieldPlan> {
        let (turn, fields) = ((number / 2) as usize, self.domain.fields());
        let sizes =
            || fields.iter().filter(|field| field.usage.gives_length && !field.usage.counts_tests);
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
        let recipe = |(at, field): (usize, &domain::Field)| {
            let (extent, usage) = (field.extent, &field.usage);
            let any = (
                OPENING[rng.random_range(0..OPENING.len())].0,
                PICKS[rng.random_range(0..PICKS.len())],
            );
            let (mut fill, pick) = OPENING.get(turn).copied().unwrap_or(any);
            let is_column = !field.is_array() && !field.is_single();
            if is_column && turn % 3 == 1 && !field.is_fixed() {
                let nth = fields[..at].iter().rev().take_while(|before| {
                    !before.is_array() && !before.is_fixed() && !before.is_single()
                });
                fill = COLUMNS[turn / 3 % COLUMNS.len()][nth.count() % 2];
            } else if is_patterned {
                fill = FieldFill::Pattern(later / 2 + at * offset / 2);
            } else if extent.grid.is_letters() && fill == FieldFill::Large {
                fill = FieldFill::Pattern(turn / 3);
            }
            let wanted = match usage.role {
                Role::Choice(_) => {
                    (turn % 2 == 1).then(|| (turn / 2) as i128 % extent.size() as i128)
                }
                // One huge test, a huge one and then small ones, many small ones, and some of middling size.
                _ if usage.counts_tests && size < largest => Some(rng.random_range(1..=4)),
                _ if usage.counts_tests => {
                    let many = extent.high;
                    Some([1, many, 1, 1, many, many.isqrt(), many, 1][turn % 8])
                }
                _ if usage.gives_length => {
                    Some(match (turn % 8, std::mem::take(&mut is_first_size)) {
                        _ if sizes().count() == 1 => size,
                        // Dense graphs and square grids.
                        (2, true) => (2 * size).isqrt() + 1,
                        (3, true) => size.isqrt() * 3,
                        (5, false) | (7, true) => rng.random_range(0..=2),
                        (6, _) => any_size(rng, 1, size),
                        _ => size,
                    })
                }
                _ => None,
            };
            FieldPlan { fill, pick, wanted }
        };
        fields.iter().enumerate().map(recipe).collect()
    }

    #[inline]
    fn choose(
        &self,
        recipe: FieldPlan,
        span: &Span,
        so_far: &[Decimal],
        rng: &mut Pcg64Mcg,
    ) -> i128 {
        let (range @ domain::Range { low, high, .. }, field) =
            (span.range, &self.domain.fields()[span.field]);
        if let Some(wanted) = recipe.wanted {
            return wanted;
        }
        if field.is_single() {
            return match recipe.pick {
                Pick::Uniform => rng.random_range(low..=high),
                Pick::Small => range.simplest() + rng.random_range(1..=4),
                Pick::Low => low,
                Pick::High => high,
                Pick::AnySize => range.simplest() + any_size(rng, 1, high - range.simplest()),
            };
        }
        match recipe.fill {
            _ if field.usage.role != Role::Written => rng.random_range(low..=high),
            FieldFill::Uniform => super::random::between(rng, low, high),
            FieldFill::Large => super::random::between(rng, high - (high - low) / 10, high),
            FieldFill::Few => {
                low + (high - low) / 2 * rng.random_range(0..=2)
                    + i128::from(high - low == 1 && rng.random())
            }
            FieldFill::Low => low,
            FieldFill::High => high,
            FieldFill::Pattern(nth) => {
                let own = &self.patterns[span.field];
                Element::of(field, span, so_far)
                    .map_or(high, |element| own[nth % own.len()](range, element))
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
