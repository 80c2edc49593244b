//! Testing the tester: each subject here is right but for one kind of fault that real programs
//! have. No recorded case is used.

use std::sync::Arc;

use counterplay::internals::engine::{Check, Plan, Unobserved};
use counterplay::internals::games::euclid::{POJ2348, Winner};
use counterplay::internals::games::ruin::{HDU1204, RuinGame, Variant};
use counterplay::internals::judge::compare::Tolerance;
use counterplay::{Counterexample, Kind};
use counterplay_core::{euclid, ruin};

fn caught(mut check: Check) -> Counterexample {
    check.recorded.clear();
    check.run(&Plan::cases(300_000), &Unobserved).unwrap().findings.counterexample.unwrap()
}

/// `fault` gives the wrong answer where it strikes. It sees K, and only games with two stakes.
fn in_ruin(input: Option<&str>, fault: fn(RuinGame, f64) -> Option<f64>) -> (Kind, String) {
    let subject = Arc::new(move |&game: &RuinGame| {
        let RuinGame { n, m, p, q } = game;
        let struck =
            (n > 0 && m > 0).then(|| fault(game, q * (1.0 - p) / (p * (1.0 - q)))).flatten();
        Ok(struck.unwrap_or(ruin::fast::chance(n, m, p, q)?))
    });
    let check = Variant::HDU1204.check_of(
        &HDU1204,
        HDU1204.domain(input).unwrap(),
        subject,
        &Tolerance::default(),
    );
    let found = caught(check.unwrap());
    (found.kind, found.case)
}

fn in_euclid(mover_wins: fn(u64, u64) -> bool) -> String {
    let subject = Arc::new(move |&(a, b): &(u64, u64)| Ok(mover_wins(a, b)));
    caught(Winner::JUDGES.check_of(&POJ2348, POJ2348.domain(None).unwrap(), subject)).case
}

fn formula(game: RuinGame, k: f64) -> f64 {
    (1.0 - k.powf(game.n as f64)) / (1.0 - k.powf((game.n + game.m) as f64))
}

#[test]
fn a_power_of_k_overflows() {
    let fault = |game: RuinGame, k: f64| {
        (k.is_finite() && k.powf(game.n as f64).is_infinite()).then(|| formula(game, k))
    };
    assert_eq!(in_ruin(None, fault), (Kind::NotANumber, "39 1 0.0001 0.9999".into()));
}

#[test]
fn only_the_denominator_overflows() {
    let fault = |game: RuinGame, k: f64| {
        let (own, all) = (k.powf(game.n as f64), k.powf((game.n + game.m) as f64));
        (own.is_finite() && all.is_infinite()).then(|| formula(game, k))
    };
    assert_eq!(
        in_ruin(Some("n:0..1e9 m:0..1e9"), fault),
        (Kind::WrongAnswer, "161 1 0.1 0.9".into())
    );
}

#[test]
fn it_tests_p_equals_q_though_k_rounds_to_1() {
    let (kind, case) =
        in_ruin(None, |game, k| (game.p != game.q && k == 1.0).then(|| formula(game, k)));
    assert_eq!(kind, Kind::NotANumber);
    assert!(
        case.starts_with("1 1 0.")
            && case.len() <= "1 1 0.00000000000000001 0.00000000000000002".len(),
        "{case}"
    );
}

#[test]
fn the_game_that_never_ends() {
    let fair =
        |game: RuinGame, _| (game.p == game.q).then(|| game.n as f64 / (game.n + game.m) as f64);
    assert_eq!(in_ruin(None, fair), (Kind::WrongAnswer, "1 1 0 0".into()));
}

#[test]
fn a_fixed_count_of_rounds_where_few_are_decisive() {
    // After 10^9 rounds, a game of two sweets is still open with chance (1 - P - Q)^(10^9).
    let fault = |RuinGame { n, m, p, q }: RuinGame, _| {
        let (gain, loss) = (p * (1.0 - q), q * (1.0 - p));
        let over = -(1e9 * f64::ln_1p(-(gain + loss).min(1.0))).exp_m1();
        (n + m == 2 && gain > 0.0).then(|| gain / (gain + loss) * over)
    };
    assert_eq!(in_ruin(None, fault), (Kind::WrongAnswer, "1 1 0.000000001 0".into()));
}

#[test]
fn a_pivot_threshold() {
    let fault =
        |RuinGame { p, q, .. }: RuinGame, _| (p * (1.0 - q) + q * (1.0 - p) < 5e-9).then_some(0.0);
    assert_eq!(in_ruin(None, fault), (Kind::WrongAnswer, "1 1 0.000000001 0".into()));
}

#[test]
fn no_guard_for_p_0_or_q_1() {
    let fault = |game, k: f64| k.is_infinite().then(|| formula(game, k));
    assert_eq!(in_ruin(None, fault), (Kind::NotANumber, "1 1 0 1".into()));
}

#[test]
fn negative_zero() {
    // One minus the other player's chance, which may round to just above 1.
    let fault = |game: RuinGame, k: f64| {
        let rest = 1.0
            - formula(RuinGame { n: game.m, m: game.n, ..game }, 1.0 / k) * (1.0 + f64::EPSILON);
        (k > 2.0 && k.is_finite() && rest < 0.0).then_some(rest)
    };
    assert_eq!(in_ruin(None, fault), (Kind::NegativeZero, "1 9 0.1 0.9".into()));
}

#[test]
fn a_typo_in_the_fair_branch() {
    let fault = |game: RuinGame, k| (k == 1.0).then(|| game.n as f64 / (game.m + game.m) as f64);
    assert_eq!(in_ruin(None, fault), (Kind::WrongAnswer, "1 2 0.1 0.1".into()));
}

#[test]
fn doubling_overflows_32_bits() {
    let doubles = |a: u64, b: u64| {
        a.max(b) as i32 >= (a.min(b) as i32).wrapping_mul(2) || euclid::fast::mover_wins(a, b)
    };
    assert_eq!(in_euclid(doubles), "1073741824 1073741825");
}

#[test]
fn the_golden_ratio_in_floating_point() {
    let double =
        |a: u64, b: u64| a == b || a.max(b) as f64 / a.min(b) as f64 > 1f64.midpoint(5f64.sqrt());
    assert_eq!(in_euclid(double), "102334155 165580141");
    let single =
        |a: u64, b: u64| a == b || a.max(b) as f32 / a.min(b) as f32 > 1f32.midpoint(5f32.sqrt());
    assert_eq!(in_euclid(single), "2584 4181");
}

#[test]
fn it_assumes_the_larger_number_comes_first() {
    assert_eq!(in_euclid(|a, b| a >= b && euclid::fast::mover_wins(a, b)), "1 2");
}

#[test]
fn equal_numbers() {
    assert_eq!(in_euclid(|a, b| a != b && euclid::fast::mover_wins(a, b)), "1 1");
}
