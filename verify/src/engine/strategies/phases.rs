//! Large cases in two parts, each with its own pattern: the first builds something, and the second
//! works on it.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use super::listed::Listed;
use super::{Offer, Survey, large};
use crate::domain::{Case, Range};
use crate::engine::generate::columns::Columns;
use crate::engine::generate::large::Large;
use crate::engine::generate::{Made, rng_for};

/// A field with no more values than this says what kind of row it is in.
const MOST_KINDS: u128 = 4;

#[derive(Clone, Copy)]
enum PartFill {
    /// The values that the case had, which are uniform.
    Kept,
    Low,
    High,
    Rising,
    /// The least value, and one from the end of the first part, in turn.
    Swinging,
}

pub fn strategy<'a>(survey: &'a Survey<'a>) -> Offer<'a> {
    let (domain, seed) = (large::domain(survey)?, survey.plan.seed);
    let make = move || {
        let uniform = Large::new(domain, seed).case(0).and_then(|case| Columns::of(domain, &case));
        let uniform = uniform.filter(|columns| !columns.lists().is_empty());
        uniform.map(|uniform| {
            Made(u64::MAX, move |number| case(uniform.clone(), number, &mut rng_for(seed, number)))
        })
    };
    Some(Box::new(Listed::large("phases", 2.0, make)))
}

fn case(mut columns: Columns, number: u64, rng: &mut Pcg64Mcg) -> Option<Case> {
    use PartFill::{High, Kept, Low, Rising, Swinging};
    for field in columns.lists() {
        let Range { low, high, .. } = columns.extent(field);
        // A field whose range moves from row to row mostly names an earlier row. Its highest value makes a chain.
        let is_link = !columns.field(field).is_fixed() && !columns.field(field).usage.is_steady;
        let fills = match number % 4 {
            _ if is_link => [*[High, High, High, Low].choose(rng)?, *[Kept, Swinging].choose(rng)?],
            turn if columns.extent(field).size() <= MOST_KINDS => {
                [[Low, High], [High, Low], [Low, Kept], [High, Kept]][turn as usize]
            }
            _ => {
                [(); 2].map(|()| [Kept, Kept, Low, High, Rising, Swinging][rng.random_range(0..6)])
            }
        };
        let values = &mut columns.values[field];
        let half = values.len() / 2;
        let pivot = if is_link { low + half as i128 } else { high };
        for (nth, value) in values.iter_mut().enumerate() {
            *value = match fills[usize::from(nth >= half)] {
                Kept => *value,
                Low => low,
                High => high,
                Rising => low + (nth % half) as i128,
                Swinging => [low, pivot][nth % 2],
            };
        }
    }
    columns.build()
}
