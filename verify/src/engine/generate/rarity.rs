//! Whether a domain's conditions are met so rarely that a search says little about it.

use std::iter::once;

use itertools::Itertools;

use super::random::Random;
use crate::domain::{Decimal, Domain};

/// So many different cases must come from so many draws, each of which makes many attempts.
const ENOUGH: usize = 8;
const DRAWS: u64 = 48;

/// One must come from so many, as a draw that fails is slow.
const FIRST_DRAWS: usize = 12;

/// Tiny cases meet almost any condition, so lengths are about this far above their least.
const LENGTHS: [i128; 3] = [24, 400, 4_000_000];

/// After so many large cases, one of the largest size should have been made.
const LARGE_ATTEMPTS: u64 = 4;

pub const TOO_RARE: &str = "the condition after `where` is almost never met, so few cases were made; \
     state it with bounds, `distinct`, `sum` or `count`, or use --gen";

pub const TOO_SHORT: &str = "no large case that meets the condition after `where` was found, so only small ones were tried; \
     state it with a rule, or use --gen";

pub fn is_rare(domain: &Domain) -> bool {
    let has_enough = |more: &i128| {
        let random = Random::new(&domain.with_short_arrays(*more), 0).long();
        let mut draws = (0..DRAWS).map(|nth| random.case(1 << 40 | nth));
        let Some(first) = draws.by_ref().take(FIRST_DRAWS).flatten().next() else { return false };
        once(first).chain(draws.flatten()).unique().nth(ENOUGH - 1).is_some()
    };
    let lengths = &LENGTHS[..if domain.has_arrays() { LENGTHS.len() } else { 1 }];
    domain.has_conditions() && !lengths.iter().any(has_enough)
}

/// Whether the search for a condition has kept all cases below a tenth of their declared lengths.
/// `longest` has the largest value of each field, for some of the longest cases.
pub fn is_too_short(domain: &Domain, large_attempts: u64, longest: &[Vec<Decimal>]) -> bool {
    let lengths = longest.iter().flat_map(|values| domain.lengths(values));
    let mut sizes = lengths.filter(|(field, _)| !field.usage.counts_tests);
    let was_searched = domain.has_searched_condition() && large_attempts >= LARGE_ATTEMPTS;
    was_searched && sizes.all(|(field, size)| size.units() < field.extent.high / 10)
}
