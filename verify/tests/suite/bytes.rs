use counterplay::internals::domain::Case;
use counterplay::internals::engine::generate::bytes::{decode, encode};
use counterplay::internals::games;
use proptest::prelude::*;

use crate::common::seeded;

/// Every case that changing at most two bytes of `start` can give, with each new byte below 64.
fn two_mutations_from(problem: &str, start: &str) -> Vec<Case> {
    let domain = games::find(problem).unwrap().domain(None).unwrap();
    let bytes = encode(&domain, &domain.read(start).unwrap()).unwrap();
    let changes = itertools::iproduct!((0..bytes.len()).step_by(10), 0..16, 0..64);
    changes
        .map(|(record, tag, scale)| {
            let mut mutated = bytes.clone();
            mutated[record..record + 2].copy_from_slice(&[tag, scale]);
            decode(&domain, &mutated).unwrap()
        })
        .collect()
}

#[test]
fn small_mutations_reach_the_hard_cases_of_ruin() {
    let cases = two_mutations_from("ruin", "7 9 0.3 0.6");
    let reaches = |wanted: fn([f64; 4]) -> bool| {
        cases.iter().any(|case| wanted([0, 1, 2, 3].map(|i| case[i].to_f64())))
    };
    assert!(reaches(|[n, ..]| n == 0.0));
    assert!(reaches(|[_, m, ..]| m == u64::MAX as f64));
    assert!(reaches(|[_, _, p, _]| p == 0.0));
    assert!(reaches(|[.., q]| q == 1.0));
    assert!(reaches(|[_, _, p, _]| p.is_subnormal()));
    assert!(reaches(|[_, _, p, q]| p == q));
    assert!(reaches(|[_, _, p, q]| q == p.next_up()));
}

#[test]
fn small_mutations_reach_the_golden_ratio() {
    let cases = two_mutations_from("euclid", "102334155 4");
    assert!(cases.contains(&vec![102_334_155.into(), 165_580_141.into()]));
    let cases = two_mutations_from("euclid", "1000000000000 4");
    assert!(cases.contains(&vec![1_000_000_000_000u64.into(), 1_618_033_988_750u64.into()]));
}

#[test]
fn recorded_cases_survive_encoding() {
    for problem in games::all() {
        let limits = problem.limits();
        for case in problem.recorded() {
            assert_eq!(decode(&limits, &encode(&limits, &case).unwrap()), Some(case));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_bytes_are_a_case_of_every_problem(bytes in prop::collection::vec(any::<u8>(), 0..50)) {
        for problem in games::all() {
            let domain = problem.domain(None).unwrap();
            prop_assert!(decode(&domain, &bytes).is_some_and(|case| domain.contains(&case)));
        }
    }
}
