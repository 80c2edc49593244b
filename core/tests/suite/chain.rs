use std::cmp::Ordering;

use counterplay_core::exact::chain::{Chain, InvalidRow, Row, Unsolved};
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use rug::integer::Order;
use rug::ops::Pow;
use rug::{Integer, Rational};

pub const ALLOWANCE: u64 = 100_000_000;

pub type Value = Result<Rational, Unsolved>;

pub fn row(gain: i32, steps: &[(usize, (i64, i64))]) -> Row {
    let steps = steps.iter().map(|&(next, chance)| (next, chance.into())).collect();
    Row { gain: gain.into(), steps }
}

/// A state's value in a new chain, and the work that it took.
pub fn solve(rows: &[Row], state: usize, allowance: u64) -> (Value, u64) {
    let mut work = allowance;
    let value = Chain::new(rows.to_vec()).unwrap().value(state, &mut work);
    (value, allowance - work)
}

fn values(rows: &[Row]) -> Vec<Value> {
    let (mut chain, mut work) = (Chain::new(rows.to_vec()).unwrap(), ALLOWANCE);
    (0..rows.len()).map(|state| chain.value(state, &mut work)).collect()
}

fn texts(rows: &[Row]) -> String {
    let text = |value: Value| value.map_or_else(|why| format!("{why:?}"), |x| x.to_string());
    Vec::from_iter(values(rows).into_iter().map(text)).join(" ")
}

/// A walk on 0..=end, which gains `each` for a step and `prize` at the upper end.
pub fn line(end: usize, up: (i64, i64), each: i32, prize: i32) -> Vec<Row> {
    let step = |at| row(each, &[(at + 1, up), (at - 1, (up.1 - up.0, up.1))]);
    [row(0, &[])].into_iter().chain((1..end).map(step)).chain([row(prize, &[])]).collect()
}

/// A biased walk on a square, which ends at the border and gains the prize of that column.
pub fn grid(side: usize, prize: impl Fn(usize) -> i32) -> Vec<Row> {
    let state = |at: usize| {
        if [at % side, at / side].iter().any(|&place| place == 0 || place == side - 1) {
            return row(prize(at % side), &[]);
        }
        row(0, &[(at + 1, (3, 10)), (at - 1, (1, 5)), (at + side, (2, 5)), (at - side, (1, 10))])
    };
    (0..side * side).map(state).collect()
}

#[test]
fn a_state_that_is_almost_never_left_is_left_for_certain() {
    let whole = 10i64.pow(14);
    assert_eq!(texts(&[row(0, &[(0, (whole - 1, whole)), (1, (1, whole))]), row(1, &[])]), "1 1");
}

#[test]
fn gains_may_be_negative_and_a_chain_may_stop() {
    assert_eq!(texts(&[row(-10, &[(1, (9, 10))]), row(-10, &[(0, (9, 10))])]), "-100 -100");
}

#[test]
fn a_fair_walk_takes_the_product_of_its_distances() {
    assert_eq!(texts(&line(10, (1, 2), 1, 0)), "0 9 16 21 24 25 24 21 16 9 0");
}

#[test]
fn solves_a_chain_that_is_not_a_line() {
    // Tossing a coin until HHT (state 5) or THH (state 6) shows. The second is 3 to 1 favourite.
    let toss = |(heads, tails)| row(0, &[(heads, (1, 2)), (tails, (1, 2))]);
    let mut rows = Vec::from([(1, 3), (2, 3), (2, 5), (4, 3), (6, 3)].map(toss));
    rows.extend([row(1, &[]), row(0, &[])]);
    assert_eq!(texts(&rows), "1/4 1/2 1 0 0 1 0");
}

#[test]
fn a_closed_set_is_worth_nothing_or_has_no_value() {
    let rows = |first, second| {
        [
            row(1, &[(1, (0, 1))]),
            row(first, &[(2, (1, 1)), (0, (0, 1))]),
            row(second, &[(1, (1, 2)), (1, (1, 2))]),
            row(0, &[(0, (1, 3)), (1, (2, 3))]),
        ]
    };
    assert_eq!(texts(&rows(0, 0)), "1 0 0 1/3");
    assert_eq!(texts(&rows(0, 1)), "1 Infinite(Greater) Infinite(Greater) Infinite(Greater)");
    assert_eq!(texts(&rows(-1, 1)), "1 Infinite(Equal) Infinite(Equal) Infinite(Equal)");
    assert_eq!(solve(&rows(0, -1), 3, 0).0, Err(Unsolved::Infinite(Ordering::Less)));
}

#[test]
fn refuses_rows_that_are_not_chances() {
    let bad_rows: [&[_]; 4] = [
        &[(2, (1, 2))],
        &[(2, (0, 1))],
        &[(0, (1, 1)), (1, (-1, 2))],
        &[(0, (1, 2)), (1, (1, 3)), (0, (1, 5))],
    ];
    for bad in bad_rows {
        let error = Chain::new(vec![row(0, &[]), row(0, bad)]).unwrap_err();
        assert_eq!(error, InvalidRow { state: 1 });
    }
    assert_eq!(texts(&[row(1, &[(0, (3, 2)), (0, (-1, 1))])]), "2");
}

#[test]
fn ruin_on_10_000_states_has_its_closed_form() {
    let rise = |states: u32| Rational::from((51, 49)).pow(states) - 1u8;
    let (value, _) = solve(&line(10_000, (49, 100), 0, 1), 5000, ALLOWANCE / 2);
    assert_eq!(value, Ok(rise(5000) / rise(10_000)));
}

#[test]
fn long_chains_need_no_deep_stack_and_short_values_little_work() {
    let end = 100_000;
    assert_eq!(solve(&line(end, (1, 1), 1, 1), 1, 100 * end as u64).0, Ok(end.into()));
    assert_eq!(solve(&line(end, (1, 2), 0, 1), 1, 500 * end as u64).0, Ok((1, end).into()));
    assert_eq!(solve(&grid(41, |_| -1), 840, 2_000_000).0, Ok((-1).into()));
}

#[test]
fn every_value_of_a_grid_satisfies_its_equation() {
    let rows = grid(41, |column| (column == 40).into());
    assert!(solve(&rows, 840, 3_000_000).0.is_ok());
    assert_satisfied(&rows);
}

#[test]
fn gains_may_have_a_million_bits() {
    let gain = Rational::from((-Integer::from(3).pow(630_000), Integer::from(7).pow(350_000)));
    for mut rows in [line(20, (1, 3), 0, 1), grid(12, |column| (column == 11).into())] {
        let small = solve(&rows, 17, ALLOWANCE).0.unwrap();
        rows.iter_mut().for_each(|row| row.gain *= &gain);
        assert_eq!(solve(&rows, 17, ALLOWANCE).0, Ok(small * &gain));
    }
}

#[test]
fn primes_that_divide_a_pivot_are_passed_over() {
    // The lifting tries the primes above 2^51 in turn. The first three divide every diagonal entry.
    let (mut prime, mut whole) = (Integer::from(1u64 << 51), Integer::from(1));
    for _ in 0..3 {
        prime.next_prime_mut();
        whole *= &prime;
    }
    let mut rows = grid(12, |column| column as i32);
    for (_, chance) in rows.iter_mut().flat_map(|row| &mut row.steps) {
        *chance = ((&*chance * Rational::from(&whole)).floor()) / &whole;
    }
    assert_satisfied(&rows);
}

#[test]
fn a_short_guess_is_taken_only_if_it_solves_the_equations() {
    // The first digits of this prize, in the base of the lifting, are those of 1.
    let prize = Rational::from(Integer::from(1u64 << 51).next_prime().pow(3) + 1u8);
    let mut rows = grid(25, |_| 1);
    rows.iter_mut().for_each(|row| row.gain *= &prize);
    assert_eq!(solve(&rows, 312, ALLOWANCE).0, Ok(prize));
}

/// Without closed sets the equations have one solution, so this proves every value right.
fn assert_satisfied(rows: &[Row]) {
    let values = Vec::from_iter(values(rows).into_iter().map(Result::unwrap));
    for (row, value) in rows.iter().zip(&values) {
        let terms = row.steps.iter().map(|(next, chance)| Rational::from(chance * &values[*next]));
        assert_eq!(terms.sum::<Rational>() + &row.gain, *value);
    }
}

#[test]
fn a_solved_component_is_not_solved_again() {
    let mut chain = Chain::new(grid(31, |column| (column == 30).into())).unwrap();
    let [first, neighbour, again] = [480, 481, 480].map(|state| {
        let mut work = ALLOWANCE;
        chain.value(state, &mut work).unwrap();
        ALLOWANCE - work
    });
    assert!(neighbour < first / 50 && again < 20, "{first}, {neighbour}, {again}");
}

#[test]
fn gives_up_before_lifting_that_it_cannot_pay_for() {
    let rows = grid(61, |column| (column == 60).into());
    let (_, needed) = solve(&rows, 1860, ALLOWANCE);
    let (value, spent) = solve(&rows, 1860, needed * 9 / 10);
    assert_eq!(value, Err(Unsolved::TooLarge));
    assert!(spent < needed / 2, "{spent} of {needed}");
}

#[test]
fn agrees_with_gaussian_elimination() {
    let rng = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for case in 0..1000 {
        let rows = random_rows(rng, case % 50 == 0);
        assert_eq!(values(&rows), gauss(&rows), "{rows:?}");
    }
}

#[test]
fn the_work_that_is_spent_is_just_enough_and_a_refusal_spoils_nothing() {
    let rng = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for case in 0..300 {
        let rows = random_rows(rng, case % 3 == 0);
        let (value, spent) = solve(&rows, 0, ALLOWANCE);
        assert_eq!(solve(&rows, 0, spent), (value.clone(), spent));
        if value.is_ok() {
            let mut chain = Chain::new(rows).unwrap();
            let mut work = if rng.random() { spent - 1 } else { rng.random_range(0..spent) };
            assert_eq!(chain.value(0, &mut work), Err(Unsolved::TooLarge));
            assert_eq!(chain.value(0, &mut { ALLOWANCE }), value);
        }
    }
}

fn random_integer(rng: &mut TestRng, bits: u32) -> Integer {
    let words = Vec::from_iter((0..bits.div_ceil(64)).map(|_| rng.next_u64()));
    Integer::from_digits(&words, Order::Lsf).keep_bits(bits)
}

/// Short weights give chances of 0, and rows that never stop give closed sets. Wide chains
/// are solved by lifting, and the others by elimination.
fn random_rows(rng: &mut TestRng, wide: bool) -> Vec<Row> {
    let states = rng.random_range(if wide { 28..=36 } else { 1..=14 });
    let mut pick = |choices: &[u32]| choices[rng.random_range(0..choices.len())];
    let (weight_bits, gain_bits) = (pick(&[1, 3, 10, 27, 120]), pick(&[1, 4, 300]));
    let (stopping, gaining) = (pick(&[0, 1, 3, 10]), pick(&[1, 10]));
    let steps = if wide { 6..=12 } else { 1..=pick(&[2, 3, 8]) };
    let row = |_| {
        let weights = Vec::from_iter(
            (0..rng.random_range(steps.clone()))
                .map(|_| (rng.random_range(0..states), random_integer(rng, weight_bits))),
        );
        let total: Integer = weights.iter().map(|step| &step.1).sum();
        let stops = total == 0 || rng.random_ratio(stopping, 10);
        let total = total + u8::from(stops);
        let mut gain = Rational::new();
        if rng.random_ratio(gaining, 10) {
            gain += random_integer(rng, gain_bits) - random_integer(rng, gain_bits);
            gain /= random_integer(rng, gain_bits.min(70)) + 1u8;
        }
        let steps = weights.into_iter().map(|(next, weight)| (next, (weight, &total).into()));
        Row { gain, steps: steps.collect() }
    };
    (0..states).map(row).collect()
}

/// Every value, by transitive closure and dense Gauss-Jordan elimination.
fn gauss(rows: &[Row]) -> Vec<Value> {
    let (size, states) = (rows.len(), 0..rows.len());
    let mut matrix = vec![vec![Rational::new(); size + 1]; size];
    let mut reaches = vec![vec![false; size]; size];
    for (state, row) in rows.iter().enumerate() {
        (matrix[state][state], matrix[state][size]) = (1.into(), row.gain.clone());
        reaches[state][state] = true;
        for (next, chance) in &row.steps {
            matrix[state][*next] -= chance;
            reaches[state][*next] |= *chance > 0;
        }
    }
    for (via, from, to) in itertools::iproduct!(states.clone(), states.clone(), states.clone()) {
        reaches[from][to] |= reaches[from][via] && reaches[via][to];
    }
    let reaches = &reaches;
    let reached = |from: usize| states.clone().filter(move |&to| reaches[from][to]);
    let goes_on = |at: usize| rows[at].steps.iter().map(|step| &step.1).sum::<Rational>() == 1;
    let closed = |at: usize| reached(at).all(|to| reaches[to][at] && goes_on(to));
    for state in states.clone().filter(|&state| closed(state)) {
        matrix[state] = (0..=size).map(|column| u8::from(column == state).into()).collect();
    }
    for pivot in states.clone() {
        let scaled =
            Vec::from_iter(matrix[pivot].iter().map(|x| x.clone() / &matrix[pivot][pivot]));
        for row in &mut matrix {
            let factor = row[pivot].clone();
            row.iter_mut().zip(&scaled).for_each(|(x, y)| *x -= factor.clone() * y);
        }
        matrix[pivot] = scaled;
    }
    let gains = |state, sign| reached(state).any(|to| rows[to].gain.cmp0() == sign && closed(to));
    let value =
        |state: usize| match [Ordering::Greater, Ordering::Less].map(|sign| gains(state, sign)) {
            [false, false] => Ok(matrix[state][size].clone()),
            [rises, falls] => Err(Unsolved::Infinite(rises.cmp(&falls))),
        };
    states.clone().map(value).collect()
}
