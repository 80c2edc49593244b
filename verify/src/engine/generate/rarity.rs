//! Whether a domain's conditions are met so rarely that a search says little about it.

use std::iter::once;

use itertools::Itertools;

use super::random::Random;
use crate::domain::{Case, Decimal, Domain};

/// So many different cases must come from so many draws, each of which makes many attempts.
const ENOUGH: usize = 8;
const DRAWS: u64 = 48;

/// One must come from so many, as a draw that fails is slow.
const FIRST_DRAWS: usize = 12;

/// Tiny cases meet almost any condition, so lengths are about this far above their least.
const LENGTHS: [i128; 3] = [24, 400, 4_000_000];

/// Ends a sentence on a condition that is hard to meet.
fn remedy(domain: &Domain) -> String {
    let general = || {
        "state it with bounds, `prev`, `distinct`, `sum` or `count`, or have a generator make the inputs".into()
    };
    domain.advice().map_or_else(general, |advice| format!("{advice} may say it better"))
}

pub fn too_rare(domain: &Domain) -> String {
    format!(
        "the condition after `where` is almost never met, so few cases were made; {}",
        remedy(domain)
    )
}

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

/// Says which lengths a condition has kept below a tenth of what the bounds and rules allow, if it has.
/// `longest` has the largest value of each field, for some of the longest cases.
pub fn shortfall(domain: &Domain, longest: &[Vec<Decimal>]) -> Option<String> {
    let fields = domain.fields();
    let is_size = |&at: &usize| fields[at].usage.is_hindered && super::is_size(&fields[at]);
    let sizes = (0..fields.len()).filter(is_size).collect_vec();
    // The rules narrow the first lengths of a case before anything is searched for.
    let mut allowed = fields.iter().map(|field| field.extent.high).collect_vec();
    domain.build_strictly(&mut Case::new(), |span, _| {
        (fields[span.field].is_single() && !sizes.is_empty()).then_some(())?;
        allowed[span.field] = span.range.high;
        Some(span.range.high)
    });
    let short = sizes.iter().filter_map(|&at| {
        let reached = longest.iter().filter_map(|values| values.get(at)).max()?.units();
        let (name, allowed) = (&fields[at].name, allowed[at]);
        (reached < allowed / 10).then(|| format!("{name} to {reached} of {allowed}"))
    });
    let short = Some(short.format(", ").to_string()).filter(|short| !short.is_empty())?;
    Some(format!("the condition kept {short}; {}", remedy(domain)))
}
