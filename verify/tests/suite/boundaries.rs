//! Boundary search and array shrinking, with functions in place of programs.

use counterplay::internals::domain::Decimal;
use counterplay::internals::engine::{Plan, Unobserved};
use counterplay::internals::games::claims::equality;
use counterplay::internals::judge::Computed;

use crate::common::COST;

type Solution = fn(&[i128]) -> i128;

fn caught(spec: &str, right: Solution, fast: Solution, cases: u64) -> String {
    let values = |case: &[Decimal]| case.iter().map(|value| value.units()).collect::<Vec<_>>();
    let oracle = Computed::new("right", COST, move |case| Some(right(&values(case))));
    let check = equality(spec, oracle, move |case| Ok(fast(&values(case))));
    let record = check.run(&Plan::cases(cases), &Unobserved).unwrap();
    record.findings.counterexample.unwrap_or_else(|| panic!("{spec} passed")).case
}

#[test]
fn a_cube_root_through_pow() {
    let right: Solution = |n| {
        (0..)
            .map(|bit| 1 << (21 - bit))
            .take(22)
            .fold(0, |r: i128, bit| if (r + bit).pow(3) <= n[0] { r + bit } else { r })
    };
    let fast: Solution = |n| ((n[0] as f64).powf(1.0 / 3.0) + 1e-9) as i128;
    let least =
        (1i128..).map(|r| r.pow(3) - 1).find(|&n| n > 0 && right(&[n]) != fast(&[n])).unwrap();
    assert_eq!(caught("n:1..1e18", right, fast, 2000), least.to_string());
}

#[test]
fn a_logarithm_in_any_base() {
    let right: Solution = |v| v[0].ilog(v[1]).into();
    let fast: Solution = |v| ((v[0] as f64).ln() / (v[1] as f64).ln() + 1e-13) as i128;
    let found = caught("n:1..1e18 base:3..1000", right, fast, 3000);
    assert!(found.len() <= "10000000000000 1000".len(), "{found}");
}

#[test]
fn an_irrational_threshold_in_every_quadrant_and_away_from_zero() {
    let right: Solution = |v| (v[0] * v[0] > 11 * v[1] * v[1]).into();
    let fast: Solution = |v| (v[0].abs() as f64 > v[1].abs() as f64 * 11f64.sqrt()).into();
    for spec in [
        "a:1..4e9 b:1..4e9",
        "a:-4e9..-1 b:1..4e9",
        "a:1e6..4e9 b:1e6..a",
        "k:1..5 a:1..4e9 b:-4e9..0",
    ] {
        let skip: [Solution; 2] = [
            |v| (v[1] * v[1] > 11 * v[2] * v[2]).into(),
            |v| (v[1].abs() as f64 > v[2].abs() as f64 * 11f64.sqrt()).into(),
        ];
        let [right, fast] = if spec.starts_with('k') { skip } else { [right, fast] };
        let found = caught(spec, right, fast, 6000);
        let values: Vec<i128> = found.split(' ').map(|word| word.parse().unwrap()).collect();
        assert_ne!(right(&values), fast(&values));
    }
}

#[test]
fn a_threshold_that_misses_the_origin() {
    let right: Solution =
        |v| (v[0] > 12345 && (v[0] - 12345).pow(2) > 3 * (v[1] + 77).pow(2)).into();
    let fast: Solution = |v| ((v[0] - 12345) as f64 > (v[1] + 77) as f64 * 3f64.sqrt()).into();
    caught("a:1..2e9 b:1..2e9", right, fast, 20_000);
}

#[test]
fn a_rounded_multiple_of_an_irrational() {
    let right: Solution = |n| ((20 * n[0] * n[0]).isqrt() + 1) / 2;
    let fast: Solution = |n| (n[0] as f64 * 5f64.sqrt()).round() as i128;
    caught("n:1..1e9", right, fast, 10_000);
}

#[test]
fn a_jump_among_varying_answers() {
    let right: Solution = |n| if n[0] >= 123_456_789 { n[0] + 5_000_000_000 } else { n[0] };
    let fast: Solution = |n| if n[0] > 123_456_789 { n[0] + 5_000_000_000 } else { n[0] };
    assert_eq!(caught("n:1..1e9", right, fast, 5000), "123456789");
}

#[test]
fn arrays_lose_their_middles_and_places_follow() {
    let has_dip: Solution =
        |v| v[1..].windows(3).any(|w| w[0] > 500 && w[1] < 0 && w[2] > 500).into();
    assert_eq!(caught("n:1..1000; x[n]:-1000..1000", |_| 0, has_dip, 5000), "3; 501 -1 501");
    let points_at_7: Solution = |v| (v[0] > 1 && v[1 + v[1] as usize] == 7).into();
    assert_eq!(caught("n:1..500 k:1..n; x[n]:0..9", |_| 0, points_at_7, 5000), "2 1; 7 0");
    let has_column: Solution =
        |v| (2..v.len() - v[1] as usize).any(|at| v[at] + v[at + v[1] as usize] == 18).into();
    assert_eq!(caught("r:1..30 c:1..30; g[r][c]:0..9", |_| 0, has_column, 5000), "2 1; 9; 9");
}

#[test]
fn arrays_have_edges_of_their_own() {
    let faults: [Solution; 4] = [
        |v| (v.len() > 50 && v[1..].iter().all(|&x| x == v[1])).into(),
        |v| (v.len() > 50 && v[1..].is_sorted_by(|a, b| a < b)).into(),
        |v| (v.len() > 50 && v[1..].iter().all(|&x| x < 0) && v[1] != v[2]).into(),
        |v| (v.len() > 1000 && v[1..].iter().all(|&x| x == 1_000_000_000)).into(),
    ];
    for (fault, least) in faults.into_iter().zip(["50; ", "50; ", "50; ", "1000; "]) {
        assert!(caught("n:1..1000; x[n]:-1e9..1e9", |_| 0, fault, 1000).starts_with(least));
    }
}
