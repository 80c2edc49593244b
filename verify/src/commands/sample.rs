//! `sample`: a few cases of a domain, as a program would read them.

use itertools::{Either, Itertools};

use crate::domain::Domain;
use crate::engine::generate::large::Large;
use crate::engine::generate::random::Random;
use crate::engine::generate::rarity;
use crate::problem::{CommandError, Fallible, refuse};

/// Small cases have lengths of up to this much above their least, if there are such cases.
const SHORT: [i128; 3] = [5, 100, 4_000_000];
/// The draws that may go to repeats, or make no case, beside those that are asked for.
const SPARE_DRAWS: u64 = 20;
const MAX_CASES: u64 = 10_000;
const NO_ROOM: &str = "the fields leave each other no room, so no case was made";

pub fn cases(
    domain: &Domain,
    count: u64,
    are_large: bool,
    seed: u64,
) -> Fallible<impl Iterator<Item = String>> {
    if !(1..=MAX_CASES).contains(&count) {
        refuse!("--count must be from 1 to {MAX_CASES}");
    }
    let draws = 0..2 * count + SPARE_DRAWS;
    let cases = if are_large {
        let large = Large::new(domain, seed);
        Either::Left(draws.map_while(move |nth| large.case(2 * nth)))
    } else {
        let small = SHORT.iter().flat_map(move |&more| {
            let random = Random::new(&domain.with_short_arrays(more), seed).long();
            draws.clone().filter_map(move |nth| random.case(40 + 50 * nth))
        });
        Either::Right(small.unique())
    };
    let texts = cases.take(count as usize).map(|case| {
        let mut text = String::new();
        domain.write_input(&case, &mut text);
        text + "\n"
    });
    let mut texts = texts.peekable();
    let cause = if domain.has_conditions() { rarity::too_rare(domain) } else { NO_ROOM.into() };
    match texts.peek() {
        Some(_) => Ok(texts),
        None => Err(CommandError::no_verdict(domain.doubt().unwrap_or(&cause))),
    }
}
