//! The known worst cases of hash tables and of quicksort, in each long list of integers.

use std::iter::{once, repeat, successors};

use itertools::{Itertools, iproduct};

use super::listed::Listed;
use super::{Offer, Survey, large};
use crate::engine::generate::Made;
use crate::engine::generate::columns::Columns;
use crate::engine::generate::large::Large;

/// So many values up to the largest one. `None` if they could not be slow.
type Killer = fn(i128, i128) -> Option<Vec<i128>>;

const KILLERS: [Killer; 5] = [
    for_gcc_tables,
    |count, most| for_python_tables(count, most, 1),
    |count, most| for_python_tables(count, most, 10),
    for_middle_pivot,
    for_median_of_three,
];

/// With fewer values than this, even quadratic time is short.
const LEAST_VALUES: usize = 5000;

/// The numbers of buckets that `std::unordered_map` goes through in GCC's library, since GCC 7.
const BUCKETS: [i128; 8] = [2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061];

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let (domain, seed) = (large::domain(survey)?, survey.plan.seed);
    let make = move || {
        let uniform = Columns::of(domain, &Large::new(domain, seed).case(0)?)?;
        let is_long = |&field: &usize| {
            let is_whole =
                uniform.extent(field).whole().is_some() && !uniform.field(field).usage.is_end;
            is_whole
                && uniform.values[field].len() >= LEAST_VALUES
                && uniform.extent(field).size() >= LEAST_VALUES as u128
        };
        let targets = iproduct!(KILLERS, uniform.lists().into_iter().filter(is_long).collect_vec())
            .collect_vec();
        let size = targets.len() as u64;
        let case = move |number: u64| {
            let ((killer, field), mut columns) = (targets[number as usize], uniform.clone());
            columns.values[field] =
                killer(columns.values[field].len() as i128, columns.extent(field).high)?;
            columns.build()
        };
        Some(Made(size, case))
    };
    // The list is short, and one that is only slow must not keep back the next.
    Some(Box::new(Listed::large("killers", 8.0, make)))
}

/// An integer is its own hash there, so multiples of the number of buckets share one. Small keys
/// first bring the table to that size, if there are too few multiples to do so.
fn for_gcc_tables(count: i128, most: i128) -> Option<Vec<i128>> {
    let plans = BUCKETS.into_iter().tuple_windows().map(|(smaller, buckets)| {
        let colliding = (most / buckets).min(buckets).min(count);
        let fillers = (smaller + 1 - colliding).max(0);
        (colliding * (count - fillers - smaller.max(colliding) / 2), buckets, colliding, fillers)
    });
    let (_, buckets, colliding, fillers) = plans.filter(|plan| plan.0 > 0).max()?;
    let multiples = (1..=colliding).cycle().map(|nth| nth * buckets);
    Some((1..=fillers).chain(multiples).take(count as usize).collect())
}

/// CPython looks for the key 1 in slot 1, and then in slot 5i + 1 after slot i. A `dict` looks at one
/// slot in each place, and a `set` at a `run` of 10. Keys fill those slots, and then 1 comes again and again.
fn for_python_tables(count: i128, most: i128, run: i128) -> Option<Vec<i128>> {
    let slots = 1 << (most - run - 1).checked_ilog2()?.min(17);
    let places = successors(Some(6), |slot| Some((5 * slot + 1) % slots));
    let keys = (2..=run).chain(places.flat_map(|slot| slot..slot + run)).filter(|&key| key > 1);
    let keys = once(slots + 1).chain(keys.take((count / 2).min(slots / 2) as usize));
    Some(keys.chain(repeat(1)).take(count as usize).collect())
}

/// The middle element is the largest, at each level of the recursion.
fn for_middle_pivot(count: i128, _: i128) -> Option<Vec<i128>> {
    let mut values = (1..=count).collect_vec();
    (2..values.len()).for_each(|nth| values.swap(nth, nth / 2));
    Some(values)
}

/// Musser's order, in which the median of the first, middle and last element is the second smallest.
fn for_median_of_three(count: i128, _: i128) -> Option<Vec<i128>> {
    let half = count / 4 * 2;
    let first = (1..=half).map(|nth| if nth % 2 == 1 { nth } else { half + nth - 1 });
    Some(first.chain((1..=half).map(|nth| 2 * nth)).chain(2 * half + 1..=count).collect())
}
