use counterplay_core::nash::fast::{self, Progress, Refusal};
use counterplay_core::nash::oracle;
use itertools::Itertools;
use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;
use rug::{Integer, Rational};

use crate::strategies::seeded;

type Matrix = Vec<Vec<i64>>;

fn converted<T: From<i64>>(matrix: &Matrix) -> Vec<Vec<T>> {
    matrix.iter().map(|row| row.iter().map(|&payoff| payoff.into()).collect()).collect()
}

fn square(size: usize, payoff: impl Fn(usize, usize) -> i64) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| payoff(row, column)).collect()).collect()
}

fn by_pivoting(a: &Matrix, b: &Matrix) -> Vec<[oracle::Strategy; 2]> {
    as_chances(fast::equilibria(&converted(a), &converted(b)).unwrap())
}

fn as_chances(found: Vec<[Vec<BigInt>; 2]>) -> Vec<[oracle::Strategy; 2]> {
    let chances = |counts: Vec<BigInt>| {
        let total: BigInt = counts.iter().sum();
        counts.iter().map(|count| format!("{count}/{total}").parse::<Rational>().unwrap()).collect()
    };
    found.into_iter().map(|pair| pair.map(chances)).sorted().collect()
}

fn written(a: &Matrix, b: &Matrix) -> Vec<String> {
    let write =
        |[x, y]: [oracle::Strategy; 2]| format!("{}:{}", x.iter().join(","), y.iter().join(","));
    by_pivoting(a, b).into_iter().map(write).collect()
}

#[test]
fn textbook_games_have_their_equilibria() {
    let dilemma = [vec![vec![3, 0], vec![5, 1]], vec![vec![3, 5], vec![0, 1]]];
    assert_eq!(written(&dilemma[0], &dilemma[1]), ["0,1:0,1"]);
    let battle = [vec![vec![2, 0], vec![0, 1]], vec![vec![1, 0], vec![0, 2]]];
    assert_eq!(written(&battle[0], &battle[1]), ["0,1:0,1", "2/3,1/3:1/3,2/3", "1,0:1,0"]);
    let rock = |sign: i64| square(3, |row, column| sign * [0, 1, -1][(3 + row - column) % 3]);
    assert_eq!(written(&rock(1), &rock(-1)), ["1/3,1/3,1/3:1/3,1/3,1/3"]);
}

#[test]
fn where_all_payoffs_tie_every_pure_pair_is_extreme() {
    assert_eq!(by_pivoting(&square(20, |_, _| 7), &square(20, |_, _| 7)).len(), 400);
}

#[test]
fn a_long_run_reports_each_stage_in_order() {
    let identity = converted(&square(10, |row, column| (row == column).into()));
    let mut reports = Vec::new();
    let found = fast::equilibria_with_progress(&identity, &identity, &mut |at| reports.push(at));
    assert_eq!(reports.pop(), Some(Progress::Pairing));
    let visits = reports.iter().map(|report| match *report {
        Progress::Visiting { player, bases } => (player, bases),
        Progress::Pairing => panic!("pairing comes last"),
    });
    assert!(visits.clone().is_sorted() && visits.len() < 10);
    assert!(visits.map(|(player, _)| player).dedup().eq([0, 1]));
    assert_eq!(found.unwrap().len(), 1023);
}

#[test]
fn each_limit_has_its_refusal() {
    let refusal = |a: Vec<Vec<BigInt>>| fast::equilibria(&a, &a).err();
    let identity = |size| converted(&square(size, |row, column| (row == column).into()));
    assert_eq!(refusal(Vec::new()), Some(Refusal::Misshapen));
    assert_eq!(refusal(vec![vec![1.into()], Vec::new()]), Some(Refusal::Misshapen));
    let taller = vec![vec![BigInt::ZERO]; 2];
    assert_eq!(fast::equilibria(&identity(1), &taller), Err(Refusal::Misshapen));
    assert_eq!(refusal(identity(21)), Some(Refusal::TooLarge));
    let long = |bits: u32| refusal(vec![vec![BigInt::from(1) << (bits - 1)]]);
    assert_eq!([512, 513].map(long), [None, Some(Refusal::PayoffsTooLong)]);
}

#[test]
fn too_many_equilibria_are_refused() {
    let identity = converted(&square(18, |row, column| (row == column).into()));
    assert_eq!(fast::equilibria(&identity, &identity), Err(Refusal::TooManyEquilibria));
}

/// A polytope of d dimensions and f facets has at most C(f - ⌈d/2⌉, ⌊d/2⌋) + C(f - ⌊d/2⌋ - 1, ⌈d/2⌉ - 1)
/// vertices.
#[test]
fn a_game_is_admitted_by_the_upper_bound_theorem() {
    let choose = |n: usize, k: usize| Integer::from(n).binomial(k as u32);
    for (rows, columns) in (1..130usize).cartesian_product(1..130) {
        let facets = rows + columns;
        let most = |d: usize| {
            choose(facets - d.div_ceil(2), d / 2) + choose(facets - d / 2 - 1, d.div_ceil(2) - 1)
        };
        let fits = facets <= 128 && most(rows).max(most(columns)) <= 41_000_000;
        assert_eq!(fast::admits(rows, columns), fits, "{rows} × {columns}");
    }
    assert!(fast::admits(20, 20) && !fast::admits(0, 1));
}

#[test]
fn only_best_responses_that_are_mixtures_have_payoffs() {
    let flat = converted(&square(2, |_, _| 7));
    let payoffs = |x: &[i64]| {
        let pair =
            [x, &[1, 0]].map(|chances| chances.iter().map(|&chance| chance.into()).collect());
        oracle::payoffs(&flat, &flat, &pair)
    };
    assert_eq!(payoffs(&[0, 1]), Some([7.into(), 7.into()]));
    assert_eq!([&[1, 1][..], &[2, -1], &[1], &[1, 0, 0]].map(payoffs), [None, None, None, None]);
}

/// The tableau works in 128 bits for as long as it can, and these lengths lie on both sides of that.
#[test]
fn scaling_the_payoffs_changes_no_equilibrium() {
    let a = square(5, |row, column| ((row * 7 + column * 3 + row * column) % 11) as i64);
    let b = square(5, |row, column| ((row * 5 + column * column + 2 * row * column) % 7) as i64);
    let expected = oracle::equilibria(&converted(&a), &converted(&b)).unwrap();
    for (bits, odd) in (0..140u32).cartesian_product([0, 1]) {
        let factor = (BigInt::from(1) << bits) + odd;
        let [a, b] = [&a, &b].map(|matrix| {
            let scaled = |row: &Vec<i64>| row.iter().map(|payoff| payoff * &factor).collect();
            matrix.iter().map(scaled).collect_vec()
        });
        assert_eq!(as_chances(fast::equilibria(&a, &b).unwrap()), expected, "{factor}");
    }
}

/// Few values make ties, and wide ones overflow 128 bits.
fn game() -> impl Strategy<Value = [Matrix; 2]> {
    let shape = (1..=5usize, 1..=5usize, prop::sample::select(vec![1, 2, 50, i64::MAX]));
    shape.prop_flat_map(|(rows, columns, bound)| {
        [(); 2].map(|()| vec(vec(-bound..bound, columns), rows))
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn fast_agrees_with_the_oracle([a, b] in game()) {
        let expected = oracle::equilibria(&converted(&a), &converted(&b)).unwrap();
        prop_assert_eq!(by_pivoting(&a, &b), expected);
    }
}
