//! Edges for arrays: telling patterns at telling lengths, from short to long.

use std::iter::successors;
use std::ops::Range;

use itertools::{Itertools, chain, iproduct};

use super::patterns::{self, Element, Pattern};
use super::{Source, is_size};
use crate::domain::{Batch, Case, Domain, Role, Style};

/// Ways to fill in the rest of a case: the single numbers, and any other arrays and lengths.
const VARIANTS: usize = 4;

/// Cases that may have more values than this are long.
const LONGEST_SHORT: usize = 2000;

#[derive(Clone)]
pub struct ArrayEdges {
    domain: Domain,
    patterns: Vec<Vec<Pattern>>,
    /// The fields that give lengths, but for numbers of tests.
    lengths: Vec<usize>,
    /// The length, the pattern and the variant of each case, which is only made when it is needed.
    recipes: Vec<(i128, usize, usize)>,
}

impl ArrayEdges {
    pub fn new(domain: &Domain) -> Self {
        let fields = domain.fields();
        let lengths = fields.iter().positions(is_size).collect_vec();
        let patterns = fields.iter().map(patterns::of).collect_vec();
        let arrays = fields.iter().positions(|field| field.is_data() && !field.is_single());
        let kinds = arrays.map(|at| patterns[at].len()).max().unwrap_or(VARIANTS);
        let extents = || lengths.iter().map(|&at| fields[at].extent);
        let least = extents().map(|extent| extent.low).min().unwrap_or(0);
        let most = extents().map(|extent| extent.high).max().unwrap_or(0);
        let powers = |base: i128| {
            successors(Some(base), move |power| power.checked_mul(base))
                .take_while(move |&power| power <= most)
        };
        let within = |lengths: Vec<i128>| {
            lengths.into_iter().map(|length| length.clamp(least, most)).sorted().dedup()
        };

        // A few lengths come first, so that a slow program still meets the longest.
        let few = within(chain!([least, 1, 2, 3, 5, most], powers(10)).collect());
        let near_powers = powers(2).flat_map(|power| [power - 1, power, power + 1]);
        let all = within(chain!(least..=least + 8, near_powers, [most - 1, most]).collect());
        let first = iproduct!(few, 0..kinds, 0..1);
        let recipes = first.chain(iproduct!(all, 0..kinds, 0..VARIANTS)).unique();
        let has_singles = fields.len() > 1 + usize::from(!lengths.is_empty());
        let recipes =
            recipes.filter(|(_, _, variant)| domain.has_arrays() && (has_singles || *variant == 0));
        Self { domain: domain.clone(), recipes: recipes.collect(), patterns, lengths }
    }

    /// The short cases, and the long ones.
    pub fn split(self) -> [Self; 2] {
        let is_short =
            |&length: &i128| self.domain.with_lengths_up_to(length).longest_case() <= LONGEST_SHORT;
        let lengths = self.recipes.iter().map(|recipe| recipe.0).sorted().dedup().collect_vec();
        let first_long = lengths.get(lengths.partition_point(is_short).max(1));
        let is_before = |recipe: &&(i128, _, _)| first_long.is_none_or(|long| recipe.0 < *long);
        let (short, long) = self.recipes.iter().partition(is_before);
        [Self { recipes: short, ..self.clone() }, Self { recipes: long, ..self }]
    }

    fn case(&self, (length, pattern, variant): (i128, usize, usize)) -> Option<Case> {
        let (family, seed) = (pattern as u64, variant as u64);
        let style = Style { family, is_shuffled: variant % 2 == 1, is_even: true, seed };
        let mut case = Case::new();
        let attempt = self.domain.build_in(&mut case, Some(style), |span, so_far| {
            let (range, field) = (span.range, &self.domain.fields()[span.field]);
            let element = Element::of(field, span, so_far);
            Some(range.clamp(if field.usage.counts_tests {
                1 + variant as i128 / 2
            } else if field.usage.gives_length {
                // Grids are also tried with one row, and with one column.
                let is_thin = variant == 2 + usize::from(self.lengths[0] == span.field);
                if is_thin && self.lengths.len() > 1 { 1 } else { length }
            } else if let Role::Choice(_) = field.usage.role {
                // The rows are all of one kind, or the kinds take turns.
                let turn = element.filter(|_| variant.is_multiple_of(2)).map_or(0, |at| at.nth);
                range.low + (pattern as i128 + turn) % range.size() as i128
            } else if let Some(element) = element {
                let own = &self.patterns[span.field];
                own[(pattern + variant * span.field) % own.len()](range, element)
            } else {
                let picks =
                    [range.high, range.simplest(), range.simplest() + length / 2 + 1, range.low];
                picks[(variant + pattern) % VARIANTS]
            }))
        });
        attempt.is_made.then_some(case)
    }
}

impl Source for ArrayEdges {
    fn size(&self) -> u64 {
        self.recipes.len() as u64
    }

    fn fill(&self, numbers: Range<u64>, batch: &mut Batch) {
        let cases = numbers.filter_map(|number| self.case(self.recipes[number as usize]));
        cases.for_each(|case| batch.push(&case));
    }
}
