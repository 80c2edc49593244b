//! A fresh search of the small cases, before a failure that is slow to run is shrunk.
//!
//! Shrinking a large input takes many slow runs, and shrinking a time limit ends at a large input
//! however long it takes. A small wrong answer tells more than either.

use crate::engine::corpus::LONGEST_SMALL;
use crate::engine::strategies::explore;
use crate::engine::{Failure, Kind, Plan, Scan};

/// The lengths, or where there are none the numbers, of the two parts that are searched in turn.
const LENGTHS: [i128; 2] = [6, 1000];
const NUMBERS: [u32; 2] = [1000, 1_000_000];
/// The cases for each part, and the part of the time left that each may take.
const CASES: u64 = 1000;
const TIME_PART: u32 = 4;

pub fn small_first(mut scan: Scan, failure: &Failure, plan: &Plan) -> Option<Failure> {
    let is_limit = failure.kind.is_limit() && scan.options.only.is_none();
    let is_large = failure.case.len() > LONGEST_SMALL && !failure.kind.is_limit();
    if scan.costs().measured.is_none() || !(is_limit || is_large) {
        return None;
    }
    scan.options.or_wrong_answer = scan.options.only.is_none();
    scan = scan.only(Some(if is_limit { Kind::WrongAnswer } else { failure.kind }));
    let time = scan.options.deadline.map(|end| (end - scan.now()) / TIME_PART);
    let plan = Plan { time: plan.time.and(time), seed: plan.seed, ..Plan::cases(CASES) };
    let parts = LENGTHS.into_iter().zip(NUMBERS).filter_map(|(length, number)| {
        match scan.domain.has_arrays() {
            true => Some(scan.domain.with_short_arrays(length)),
            false => scan.domain.capped(&number.into()),
        }
    });
    let mut parts = parts.filter(|part| is_limit || part.longest_case() < failure.case.len());
    parts.find_map(|part| {
        let scan = Scan { domain: &part, ..scan }.for_up_to(time);
        explore(scan, &[], &plan).tally.simplest
    })
}
