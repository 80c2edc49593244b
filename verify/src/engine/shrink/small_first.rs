//! A fresh search of the small cases, before a failure that is slow to run is shrunk.
//!
//! Shrinking a large input takes many slow runs, and shrinking a time limit ends at a large input
//! however long it takes. A small wrong answer tells more than either.

use crate::engine::corpus::LONGEST_SMALL;
use crate::engine::generate::large::Large;
use crate::engine::strategies::explore;
use crate::engine::{CaseRange, Failure, Kind, Plan, Scan, Until};

/// A fault that one large case shows is likely in others of its kind, so a few are tried at each of these lengths.
const LENGTHS: [i128; 5] = [8, 32, 128, 512, 2048];
const CASES_OF_A_LENGTH: u64 = 8;
/// Then all the strategies search the cases with lists up to this length or, where there are no lists, with
/// numbers up to each of these.
const SHORT: i128 = 6;
const NUMBERS: [u32; 2] = [1000, 1_000_000];
/// The cases for each search, and the part of the time left that it may take.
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
    let (domain, time) =
        (scan.domain, scan.options.deadline.map(|end| (end - scan.now()) / TIME_PART));
    let plan = Plan { time: plan.time.and(time), seed: plan.seed, ..Plan::cases(CASES) };
    let search =
        |part| explore(Scan { domain: &part, ..scan }.for_up_to(time), &[], &plan).tally.simplest;
    if !domain.has_arrays() {
        return NUMBERS
            .into_iter()
            .filter_map(|number| domain.capped(&number.into()))
            .find_map(search);
    }

    let parts =
        LENGTHS.into_iter().map(|length| domain.with_lengths_up_to(length).with_low_bounds(length));
    let mut parts = parts.take_while(|part| 2 * part.longest_case() <= failure.case.len());
    let alone = scan.for_up_to(time).in_inputs_of(1);
    let alike = parts.find_map(|part| {
        let large = Large::new(&part, plan.seed);
        alone.run(CaseRange::all("large", &large).take(CASES_OF_A_LENGTH), Until::Failure).simplest
    });
    let short = Some(domain.with_short_arrays(SHORT).with_low_bounds(SHORT))
        .filter(|part| is_limit || part.longest_case() < failure.case.len());
    alike.or_else(|| search(short?))
}
