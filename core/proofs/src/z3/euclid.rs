//! The golden-ratio rule is minimax, and `gamble` is that rule: the steps of two inductions on
//! a + b, over all integers.

use anyhow::{Result, ensure};

use super::integer::{Integer, Paths, explore};
use super::{declare, refute};
use crate::shipped::euclid::fast::golden_rule;
use crate::shipped::euclid::thread::Turn;
use crate::theorem;

const A: Integer = Integer("a");
const B: Integer = Integer("b");

const SORTED: &str = "(assert (>= a b 1))";

/// The first theorem, as a premise of later ones.
const NOT_GOLDEN: &str = "(assert (distinct (* a (- a b)) (* b b)))";

/// Where the wrong ratios have counterexamples. Some versions of z3 find none without this help.
const THOUSAND: &str = "(assert (= b 1000))";

pub fn prove() -> Result<()> {
    theorem("a pair in the golden ratio would give a smaller one, so there is none", || {
        let descends = |factor: u32| {
            let is_golden = |a, b| format!("(= (* {a} (- {a} {b})) (* {factor} {b} {b}))");
            let (pair, next) = (is_golden("a", "b"), is_golden("b", "(- a b)"));
            format!("(=> {pair} (and (>= b (- a b) 1) {next}))")
        };
        let premises = declare("Int", &["a", "b"]) + SORTED;
        super::prove(&premises, &descends(1))?;
        // The factor 2 stands for the ratio 2, which (2, 1) has.
        refute(&(premises + "(assert (= b 1))"), &descends(2))
    })?;
    let rule = explore(|| golden_rule::<Integer, Integer>(A, B));
    prove_rule(&rule)?;
    prove_gamble(&define(&rule))
}

fn prove_rule(rule: &Paths<bool>) -> Result<()> {
    let wins = define(rule);
    theorem("mover_wins ignores the order, and calls a position with a 0 lost", || {
        let premises = format!("{wins}(assert (and (>= a 0) (>= b 0)))");
        super::prove(&premises, "(and (= (wins a b) (wins b a)) (not (wins a 0)))")?;
        refute(&premises, "(not (wins a 1))")
    })?;
    theorem("from a position that mover_wins calls lost, every move leads to a won one", || {
        let premises = |wins| format!("{wins}{SORTED}{NOT_GOLDEN}{}", declare("Int", &["k"]));
        let left = "(- a (* k b))";
        let claim = format!("(=> (and (not (wins a b)) (>= k 1) (>= {left} 0)) (wins {left} b))");
        super::prove(&premises(&wins), &claim)?;
        refute(&(premises(&with_ratio(162)) + THOUSAND), &claim)
    })?;
    theorem("from a position that mover_wins calls won, some move leads to a lost one", || {
        let division =
            declare("Int", &["q", "r"]) + "(assert (and (= a (+ (* q b) r)) (<= 0 r) (< r b)))";
        let claim = "(=> (wins a b)
            (or (and (>= q 1) (not (wins r b))) (and (>= q 2) (not (wins (+ r b) b)))))";
        super::prove(&format!("{wins}{SORTED}{division}"), claim)?;
        refute(&format!("{}{SORTED}{THOUSAND}{division}", with_ratio(161)), claim)
    })?;
    theorem("mover_wins cannot overflow its 128 bits", || {
        // The reals take in the integers, and z3 has a complete method for them.
        let premises = declare("Real", &["a", "b"]) + &within_u64();
        super::prove(&premises, &rule.fit_in(128))?;
        refute(&premises, &rule.fit_in(127))
    })
}

/// The loop's invariant is that its sorted positive pair gives the [`answer`] that is due.
fn prove_gamble(wins: &str) -> Result<()> {
    let turn = |mover_wins| Turn { large: A, small: B, mover_wins };
    theorem(
        "each turn of gamble stops with mover_wins's answer, or keeps it for a smaller pair",
        || {
            let Turn { large, small, mover_wins } = Turn::first(A, B);
            ensure!(
                (large.0, small.0, mover_wins) == (A.0, B.0, true),
                "the loop starts elsewhere"
            );
            for turn in [true, false].map(turn) {
                let paths = explore(|| turn.next());
                let premises = format!("{wins}{SORTED}{NOT_GOLDEN}{}", paths.declarations());
                super::prove(&premises, &paths.satisfy(|&next| keeps_the_answer(turn, next)))?;
                let unflipped = |next: Turn<Integer>| Turn { mover_wins: turn.mover_wins, ..next };
                refute(
                    &premises,
                    &paths.satisfy(|next| keeps_the_answer(turn, next.map(unflipped))),
                )?;
            }
            Ok(())
        },
    )?;
    theorem("a turn of gamble cannot overflow or divide by 0", || {
        for turn in [true, false].map(turn) {
            let paths = explore(|| turn.next());
            let premises = format!("{wins}{}{}", within_u64(), paths.declarations());
            super::prove(&format!("{premises}{SORTED}"), &paths.fit_in(64))?;
            refute(&format!("{premises}(assert (>= b 1))"), &paths.fit_in(64))?;
        }
        Ok(())
    })
}

fn keeps_the_answer(turn: Turn<Integer>, next: Option<Turn<Integer>>) -> String {
    let Some(next) = next else {
        return format!("(= {} {})", answer(turn), turn.mover_wins);
    };
    let (large, small) = (next.large.0, next.small.0);
    let is_smaller = format!("(>= {large} {small} 1) (< (+ {large} {small}) (+ a b))");
    format!("(and {is_smaller} (= {} {}))", answer(turn), answer(next))
}

/// Whether the player who began wins, by the golden-ratio rule.
fn answer(turn: Turn<Integer>) -> String {
    format!("(= {} (wins {} {}))", turn.mover_wins, turn.large.0, turn.small.0)
}

/// Defines `wins` as the rule, and declares a and b.
fn define(rule: &Paths<bool>) -> String {
    let body = rule.satisfy(bool::to_string);
    format!("(define-fun wins ((a Int) (b Int)) Bool {body})\n{}", declare("Int", &["a", "b"]))
}

/// A wrong rule, with so many hundredths for the golden ratio.
fn with_ratio(hundredths: u8) -> String {
    define(&explore(|| {
        let (large, small) = (A.max(B), A.min(B));
        small != 0.into() && (large == small || large * 100.into() > small * hundredths.into())
    }))
}

fn within_u64() -> String {
    format!("(assert (and (<= 0 a {0}) (<= 0 b {0})))", u64::MAX)
}
