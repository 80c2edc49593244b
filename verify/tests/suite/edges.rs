//! The generated edges reach what they aim at.

use std::collections::HashSet;

use counterplay::internals::domain::Case;
use counterplay::internals::engine::generate::edges;
use counterplay::internals::games;
use counterplay::internals::judge::compare::Tolerance;
use itertools::iproduct;

use crate::common::domain;

fn edges_of(problem: &str) -> Vec<Case> {
    let check = games::find(problem).unwrap().check("fast", None, &Tolerance::default()).unwrap();
    let edges = edges::of(&check.domain, |level| (check.hints.edges)(level));
    assert!(edges.iter().all(|case| check.domain.contains(case)));
    edges
}

fn assert_reached(problem: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
    let edges: HashSet<Case> = edges_of(problem).into_iter().collect();
    let limits = games::find(problem).unwrap().limits();
    for text in texts {
        assert!(edges.contains(&limits.read(text.as_ref()).unwrap()), "{}", text.as_ref());
    }
}

#[test]
fn the_full_product_of_ends_and_their_neighbours() {
    for (problem, most, least_skill, best_skill) in [
        ("ruin", "18446744073709551615", "5e-324", "0.9999999999999999"),
        ("hdu1204", "50", "1e-17", "0.99999999999999999"),
    ] {
        let (stakes, skills) = (["0", "1", most], ["0", least_skill, best_skill, "1"]);
        let product = iproduct!(stakes, stakes, skills, skills);
        assert_reached(problem, product.map(|(n, m, p, q)| format!("{n} {m} {p} {q}")));
    }
}

#[test]
fn k_near_1_at_every_distance_and_on_both_sides_of_the_guard() {
    let distances: Vec<f64> = edges_of("ruin")
        .iter()
        .filter(|case| case[0].units() > 0 && case[1].units() > 0 && case[2].to_f64() == 0.5)
        .map(|case| (case[3].to_f64() - 0.5) / (0.5 * (1.0 - case[3].to_f64())))
        .collect();
    let reaches = |low: f64, high: f64| {
        [1.0, -1.0].iter().all(|sign| distances.iter().any(|d| (low..high).contains(&(d * sign))))
    };
    assert!((-16..0).all(|power| reaches(10f64.powi(power), 10f64.powi(power + 1))));
    assert!(reaches(0.999e-12, 1e-12) && reaches(1e-12, 1.001e-12));
}

#[test]
fn overflow_and_underflow_thresholds() {
    // 81^161.5, 1.5^1750.5 and 1.5^-1836.0 are the ends of the doubles.
    assert_reached(
        "ruin",
        [
            "161 1 0.1 0.9",
            "162 1 0.1 0.9",
            "1750 1 0.4 0.5",
            "1751 1 0.4 0.5",
            "1 1836 0.4 0.5",
            "1 1837 0.4 0.5",
        ],
    );
    assert_reached("hdu1204", ["38 1 0.0001 0.9999", "39 1 0.0001 0.9999"]);
}

#[test]
fn rounding_ties() {
    assert_reached(
        "hdu1204",
        ["1 7 0.5 0.5", "7 49 0.5 0.500000000001", "50 1 0.75 0.96", "3 50 0.4 0.25"],
    );
    assert_reached("ruin", ["1 1 0.5 0.3", "9007199254740993 9007199254740991 0.5 0.5"]);
}

#[test]
fn euclids_equal_numbers_multiples_powers_and_fibonacci_pairs() {
    assert_reached(
        "euclid",
        [
            "1 1",
            "4096 4096",
            "9223372036854775807 9223372036854775807",
            "21 7",
            "22 7",
            "9223372036854775807 1",
            "1073741825 1073741824",
            "4294967295 4294967297",
            "165580141 102334155",
            "102334155 165580142",
            "7540113804746346429 4660046610375530309",
        ],
    );
}

#[test]
fn the_closed_form_of_ruin_points_to_its_own_edges() {
    let domain = crate::common::domain(
        "n:0..50 m:0..50 p:0.000000000..1.000000000 q:0.000000000..1.000000000",
    );
    let text = "K = q*(1-p) / (p*(1-q)); (1 - K^n) / (1 - K^(n+m))";
    let edges =
        counterplay::internals::judge::Equations::new(text, &domain).unwrap().edges(&domain);
    let edges: Vec<_> = edges.iter().map(|case| [0, 1, 2, 3].map(|at| case[at].to_f64())).collect();
    assert!(edges.len() < 2000);
    assert!(
        edges.iter().any(|&[_, _, p, _]| p == 0.0) && edges.iter().any(|&[_, _, _, q]| q == 1.0)
    );
    assert!(edges.iter().any(|&[n, ..]| n == 0.0));
    assert!(
        edges
            .iter()
            .any(|&[_, _, p, q]| p != q && (p - q).abs() < 2e-9 && (0.01..0.99).contains(&p))
    );
}

#[test]
fn narrowing_counts_as_work_so_that_a_hopeless_search_ends() {
    let narrowed = domain("x:1..2^60 where 3*x <= 2^60");
    let attempt = narrowed.build_in(&mut Vec::new(), None, |span, _| Some(span.range.high));
    assert!(attempt.is_made && attempt.work >= 60, "{}", attempt.work);
    assert!(edges::of(&domain("x:-1e18..1e18 where x < x"), |_| Vec::new()).is_empty());
}
