use std::collections::HashSet;

use counterplay::internals::engine::generate::random::Random;
use counterplay::internals::engine::generate::sweep::Sweep;
use counterplay::internals::engine::generate::{Source, recorded};

use crate::common::{cases, domain};

#[test]
fn a_huge_sweep_is_counted_or_refused_without_being_made() {
    let domain = |spec| Sweep::new(&domain(spec), u64::MAX);
    let sweep = domain("a:1..1e9 b:1..1e9").unwrap();
    let last = sweep.size() - 1;
    assert_eq!(cases(&sweep, last..last + 1), [[1_000_000_000.into(); 2]]);
    assert!(domain("a:0..2^64-1 b:0..2^64-1 c:0..2^64-1").is_err());
    assert!(domain("x[1000]:0..1").is_err());
}

#[test]
fn random_cases_depend_on_the_seed_and_their_number() {
    let domain = domain("a:1..1e18 b:1..a-1");
    let all = cases(&Random::new(&domain, 7), 0..2000);
    assert_eq!(all.len(), 2000);
    assert_eq!(cases(&Random::new(&domain, 7), 1500..2000), all[1500..]);
    assert_ne!(cases(&Random::new(&domain, 8), 1500..2000), all[1500..]);
    assert!(all[..16].iter().all(|case| case[0].units() < 1000));
    let magnitudes: HashSet<_> = all.iter().map(|case| case[1].units().ilog10()).collect();
    assert!(magnitudes.len() >= 18);
}

#[test]
fn a_case_file_has_comments_and_names_its_bad_line() {
    let domain = domain("a:1..9 b:1..9");
    let read = recorded::parse("\u{feff}# two cases\r\n1 2  # why\r\n\r\n3\t4", &domain).unwrap();
    assert_eq!(read, [[1.into(), 2.into()], [3.into(), 4.into()]]);
    let error = recorded::parse("1 2\n\n5 # short\n", &domain).unwrap_err();
    assert_eq!(error.to_string(), "line 3: b is missing");
}

#[test]
fn a_permutation_has_every_number_once() {
    for (size, seed) in itertools::iproduct!([1, 2, 3, 64, 1000], [0, 1, u64::MAX]) {
        let permutation =
            counterplay::internals::engine::generate::orders::Permutation { size, seed };
        let mut all: Vec<_> = (0..size).map(|number| permutation.at(number)).collect();
        assert!(size < 64 || !all.is_sorted());
        all.sort_unstable();
        assert!(all.into_iter().eq(0..size));
    }
}
