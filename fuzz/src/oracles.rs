//! One oracle as the subject of another.

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay::domain::{Case, Decimal};
use counterplay::search::{Equal, Pairing};
use counterplay::subject::{Framing, Function};
use counterplay_core::euclid::oracle::{self as euclid, exact_rules};
use counterplay_core::euclid::rules::{Euclid, Position};
use counterplay_core::exact::minimax::Minimax;
use counterplay_core::exact::rounding::nearest_double;
use counterplay_core::ruin::oracle::Ruin;

const DECIMALS: &str = "p:0..1.000000000000000000 q:0..1.000000000000000000";

pub static HARNESSES: LazyLock<[Harness; 6]> = LazyLock::new(|| {
    [
        agree(
            &format!("n:0..8 m:0..8 {DECIMALS}"),
            ("the chain", |case| game(case).solve_chain(16)),
            |case| game(case).fraction(u32::MAX).unwrap(),
        ),
        agree(
            &format!("n:0..60 m:0..60 {DECIMALS}"),
            ("the fraction", |case| Some(nearest_double(&game(case).fraction(u32::MAX).ok()?))),
            |case| nearest_double(&game(case).chance()),
        ),
        agree(
            &format!("n:0..2^31 m:0..2^31 {DECIMALS}"),
            ("MPFR", |_| Some(true)),
            filter_contains_the_chance,
        ),
        agree(
            "a:1..2^64-1 b:1..2^64-1",
            ("minimax", |case| {
                Minimax::new(Euclid)
                    .mover_wins(Position::new(case[0].whole(), case[1].whole()), 1000)
                    .ok()
            }),
            |case| exact_rules(&case[0].units().into(), &case[1].units().into()).unwrap(),
        ),
        agree(
            "a:1..2^64-1 b:1..2^64-1",
            ("the oracle", |case| {
                Some(
                    euclid::Oracle::default()
                        .rule(case[0].whole(), case[1].whole())
                        .ok()?
                        .mover_wins,
                )
            }),
            |case| euclid::quick_ruling(case[0].whole(), case[1].whole()).unwrap().mover_wins,
        ),
        // The printed answers go through the filter and the tie window, which `ruin` does not.
        crate::candidate("hdu1204", "fast"),
    ]
});

type Oracle<Answer> = (&'static str, fn(&[Decimal]) -> Option<Answer>);

fn agree<Answer: PartialEq + std::fmt::Display + 'static>(
    domain: &str,
    (name, oracle): Oracle<Answer>,
    other: fn(&[Decimal]) -> Answer,
) -> Harness<'static> {
    let subject = Function(move |case: &Case| Ok(other(case)));
    let trial = Pairing { problem: Equal::new(name, oracle), subject, framing: Framing::Eof };
    Harness::new(name, domain.parse().unwrap(), trial)
}

fn game(case: &[Decimal]) -> Ruin {
    Ruin::new(case[0].whole(), case[1].whole(), case[2].to_rational(), case[3].to_rational())
        .unwrap()
}

fn filter_contains_the_chance(case: &[Decimal]) -> bool {
    use counterplay_core::exact::rounding::Real;
    use counterplay_core::ruin::filter::{Odds, enclose};

    let odds = |skill: Decimal| {
        let hits = skill.units() as u64;
        Odds { hits, misses: 10u64.pow(skill.places()) - hits }
    };
    let enclosure =
        enclose(case[0].whole(), case[1].whole(), odds(case[2]), odds(case[3])).unwrap();
    let chance = game(case).chance();
    let side = |end| chance.compare(&rug::Rational::from_f64(end).unwrap());
    side(enclosure.low).is_ge() && side(enclosure.high).is_le()
}
