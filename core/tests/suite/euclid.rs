use counterplay_core::euclid::fast::{mover_wins, winning_moves};
use counterplay_core::euclid::oracle::{
    Authority, Oracle, Ruling, continued_fraction_rule, exact_rules, golden_rule, quick_ruling,
};
use counterplay_core::euclid::rules::{Euclid, Position};
use counterplay_core::euclid::table::{LARGEST, Table};
use counterplay_core::euclid::thread::{Undefined, family_member, gamble, gamble_unsorted};
use counterplay_core::exact::minimax::{Game, Minimax};
use proptest::prelude::*;
use rug::Integer;

use crate::strategies::{seeded, stake};

fn search(a: u64, b: u64) -> bool {
    let position = Position::new(a, b);
    Minimax::new(Euclid).mover_wins(position, 1000).unwrap()
}

fn assert_all_rules_match_minimax(a: u64, b: u64) {
    let wins = search(a, b);
    assert_eq!(mover_wins(a, b), wins, "{a} {b}");
    assert_eq!(gamble(a.max(b), a.min(b)), wins, "{a} {b}");
    assert_eq!(golden_rule(&a.into(), &b.into()), wins, "{a} {b}");
    assert_eq!(continued_fraction_rule(&Integer::from(a), &b.into()), wins, "{a} {b}");
    assert_eq!(Oracle::default().rule(a, b).unwrap().mover_wins, wins, "{a} {b}");
}

#[test]
fn the_moves_are_those_of_the_rules() {
    let moves = |a, b| Euclid.moves(Position::new(a, b)).collect::<Vec<_>>();
    assert_eq!(moves(7, 25), [4, 11, 18].map(|a| Position::new(a, 7)));
    assert_eq!(moves(5, 5), [Position::new(5, 0)]);
    assert_eq!(moves(5, 0), []);
}

#[test]
fn minimax_matches_a_table_filled_from_every_move() {
    let mut wins = [[false; 200]; 200];
    for large in 1..200 {
        for small in 1..=large {
            let won = (1..=large / small).any(|k| !wins[large - k * small][small]);
            (wins[large][small], wins[small][large]) = (won, won);
            assert_eq!(search(large as u64, small as u64), won);
        }
    }
}

#[test]
fn every_rule_matches_minimax_on_small_pairs() {
    for a in 1..=400 {
        for b in 1..=400 {
            assert_all_rules_match_minimax(a, b);
        }
    }
}

#[test]
fn every_rule_matches_minimax_around_fibonacci_pairs() {
    let (mut small, mut large) = (2u64, 3u64);
    while let Some(next) = small.checked_add(large) {
        (small, large) = (large, next);
        for a in large - 1..=large + 1 {
            assert_all_rules_match_minimax(a, small);
        }
    }
    assert_all_rules_match_minimax(u64::MAX, u64::MAX);
    assert_all_rules_match_minimax(u64::MAX, u64::MAX - 1);
    assert_all_rules_match_minimax(u64::MAX, 1);
}

#[test]
fn the_oracle_says_who_judged_whatever_came_before() {
    let mut oracle = Oracle::default();
    let fibonacci = |i| Integer::from(Integer::fibonacci(i)).to_u64().unwrap();
    for i in 2..92 {
        let by = oracle.rule(fibonacci(i + 1), fibonacci(i)).unwrap().by;
        assert_eq!(by == Authority::Minimax, i <= 65, "{i}");
    }
}

#[test]
fn the_exact_rules_take_ten_thousand_digits() {
    for i in [48_000, 48_001] {
        let (large, small) = <(Integer, Integer)>::from(Integer::fibonacci_2(i));
        assert_eq!(exact_rules(&large, &small), Ok(i % 2 == 1));
    }
}

#[test]
fn the_winning_moves_are_those_that_minimax_finds() {
    for (a, b) in (0..120).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        let from = Position::new(a, b);
        let expected: Vec<_> =
            Euclid.moves(from).filter(|to| !search(to.large(), to.small())).collect();
        let moves: Vec<_> = winning_moves(from).collect();
        assert_eq!(moves.iter().map(|m| m.leaves).collect::<Vec<_>>(), expected);
        assert_eq!(moves.len(), usize::from(mover_wins(a, b)));
        for play in moves {
            assert_eq!(play.leaves, Position::new(a - play.multiple * b, b));
        }
    }
}

#[test]
fn the_posted_gamble_keeps_its_faults() {
    assert_eq!(gamble_unsorted(34, 12), Ok(true));
    assert_eq!(gamble_unsorted(24, 15), Ok(false));
    assert_eq!(gamble_unsorted(3, 3), Ok(true));
    assert_eq!(gamble_unsorted(1, 2), Ok(false));
    assert_eq!(gamble_unsorted(2, 5), Err(Undefined::Overflow));
    assert_eq!(gamble_unsorted(i32::MIN, -1), Err(Undefined::Overflow));
    assert_eq!(gamble_unsorted(5, 0), Err(Undefined::DivisionByZero));
}

#[test]
fn the_families_are_those_of_the_third_reply() {
    let members: Vec<_> = (0..7).map(|step| family_member(10, step).unwrap()).collect();
    let posted = [(1, 10), (11, 10), (11, 21), (32, 21), (32, 53), (85, 53), (85, 138)];
    assert_eq!(members, posted);
    assert_eq!(family_member(10, 100), None);
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn every_rule_matches_minimax_anywhere(a in stake(), b in stake()) {
        assert_all_rules_match_minimax(a.max(1), b.max(1));
    }

    #[test]
    fn order_and_scale_do_not_matter(a in 1..1u64 << 32, b in 1..1u64 << 32, scale in 1..1u64 << 32) {
        prop_assert_eq!(mover_wins(b, a), search(a, b));
        prop_assert_eq!(search(b * scale, a * scale), search(a, b));
        prop_assert_eq!(mover_wins(a * scale, b * scale), search(a, b));
    }
}

#[test]
fn the_table_agrees_with_the_memoized_search() {
    let (table, mut search) = (Table::new(1000).unwrap(), Minimax::new(Euclid));
    for (a, b) in (0..=1000).flat_map(|a| (0..=1000).map(move |b| (a, b))) {
        let wins = search.mover_wins(Position::new(a, b), u64::MAX).unwrap();
        assert_eq!(table.mover_wins(a, b), wins, "{a} {b}");
        assert_eq!(table.word(a, b as usize / 64) >> (b % 64) & 1 == 1, wins, "{a} {b}");
    }
    assert!(Table::new(64).unwrap().mover_wins(64, 64) && Table::new(LARGEST + 1).is_none());
}

#[test]
fn a_larger_table_and_the_quick_ruling_agree_with_it_along_the_boundary() {
    let (table, mut search) = (Table::new(20_000).unwrap(), Minimax::new(Euclid));
    assert_eq!(quick_ruling(5000, 0).map(|ruling| ruling.mover_wins), Ok(false));
    for a in 4..=20_000u64 {
        let golden = (a as f64 * 0.618_034) as u64;
        for b in [1, a / 2, golden - 1, golden, golden + 1, a - 1, a] {
            let wins = search.mover_wins(Position::new(a, b), u64::MAX).unwrap();
            let by = if a <= 4096 { Authority::Minimax } else { Authority::ExactRules };
            assert_eq!(table.mover_wins(b, a), wins, "{a} {b}");
            assert_eq!(quick_ruling(b, a), Ok(Ruling { mover_wins: wins, by }));
        }
    }
}
