//! Who wins: by minimax where its budget reaches, and by two exact rules beyond.

use std::ops::SubAssign;
use std::sync::LazyLock;

use rug::Integer;

use super::rules::{Euclid, Position};
use super::table::Table;
use crate::exact::minimax::{Minimax, Unjudged};

/// The moves that minimax may look at for one position. It needs at most 3 for each step of
/// Euclid's algorithm, so this reaches every pair below 2^15 and most below 2^32.
pub const MINIMAX_BUDGET: u64 = 64;

/// Which oracle settled a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    Minimax,
    /// The golden-ratio rule and the continued fraction, in agreement.
    ExactRules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub mover_wins: bool,
    pub by: Authority,
}

/// The two exact rules differ, so one of them has a fault and neither is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the golden-ratio rule and the continued fraction disagree")]
pub struct RulesDisagree;

#[derive(Debug)]
pub struct Oracle {
    minimax: Minimax<Euclid>,
}

impl Default for Oracle {
    fn default() -> Self {
        Self { minimax: Minimax::new(Euclid) }
    }
}

impl Oracle {
    pub fn rule(&mut self, a: u64, b: u64) -> Result<Ruling, RulesDisagree> {
        // Each position gets a fresh memo, so that who judges it does not depend on what came before.
        self.minimax.clear();
        let (mover_wins, by) = match self.minimax.mover_wins(Position::new(a, b), MINIMAX_BUDGET) {
            Ok(wins) => (wins, Authority::Minimax),
            Err(Unjudged) => (exact_rules(&a.into(), &b.into())?, Authority::ExactRules),
        };
        Ok(Ruling { mover_wins, by })
    }
}

/// A ruling in a few nanoseconds, from minimax up to 4,096 and the exact rules beyond. It shares
/// the golden-ratio rule with `fast`, so it is for judging programs from outside.
#[inline]
pub fn quick_ruling(a: u64, b: u64) -> Result<Ruling, RulesDisagree> {
    const MOST: u64 = 4096;
    static TABLE: LazyLock<Table> =
        LazyLock::new(|| Table::new(MOST).expect("it is not too large"));
    if a.max(b) <= MOST {
        return Ok(Ruling { mover_wins: TABLE.mover_wins(a, b), by: Authority::Minimax });
    }
    let mover_wins = super::fast::mover_wins(a, b);
    let agree = mover_wins == (a.min(b) > 0 && continued_fraction_rule(&a, &b));
    agree.then_some(Ruling { mover_wins, by: Authority::ExactRules }).ok_or(RulesDisagree)
}

/// Whether the mover wins from two positive numbers of any size, if both rules say the same.
pub fn exact_rules(a: &Integer, b: &Integer) -> Result<bool, RulesDisagree> {
    let wins = golden_rule(a, b);
    (wins == continued_fraction_rule(a, b)).then_some(wins).ok_or(RulesDisagree)
}

/// For positive numbers: they are equal, or large/small > (1 + √5)/2.
pub fn golden_rule(a: &Integer, b: &Integer) -> bool {
    let (large, small) = (a.max(b), a.min(b));
    a == b
        || (Integer::from(large * 2u8) - small).square() > Integer::from(small.square_ref()) * 5u8
}

/// For positive numbers: an even count of 1s opens the continued fraction of large/small, not
/// counting its last term. Each is a forced move, and whoever first has a choice wins.
pub fn continued_fraction_rule<N>(a: &N, b: &N) -> bool
where
    N: Clone + Ord + for<'n> SubAssign<&'n N>,
{
    let (mut large, mut small) = (a.max(b).clone(), a.min(b).clone());
    let mut even = true;
    loop {
        if large == small {
            return even;
        }
        large -= &small;
        if large >= small {
            return even;
        }
        std::mem::swap(&mut large, &mut small);
        even = !even;
    }
}
