//! Euclid's game as a problem.

use std::time::Duration;

use counterplay_core::euclid::fast::winning_moves;
use counterplay_core::euclid::oracle::{Authority, Oracle, RulesDisagree, Ruling, quick_ruling};
use counterplay_core::euclid::rules::Position;

use super::edges;
use super::screen::ByTable;
use crate::domain::{Case, Decimal, Domain};
use crate::judge::{Judgement, Verdict, output};
use crate::search::{Expected, Printing, Problem, Screen};

pub(super) const BY_MINIMAX: u8 = 0;
const BY_EXACT_RULES: u8 = 1;

/// A subject tells whether the player to move wins. The problems differ in the players' names.
#[derive(Clone, Copy, Debug)]
pub struct Winner {
    first: &'static str,
    second: &'static str,
    ignores_case: bool,
}

impl Winner {
    pub const THREAD: Self = Self { first: "l", second: "y", ignores_case: false };
    pub const JUDGES: Self = Self { first: "Stan", second: "Ollie", ignores_case: false };

    pub(super) fn name(&self, mover_wins: bool) -> &'static str {
        if mover_wins { self.first } else { self.second }
    }

    pub fn ignoring_case(self, ignores_case: bool) -> Self {
        Self { ignores_case, ..self }
    }
}

#[inline]
fn judge_by(ruling: Result<Ruling, RulesDisagree>, answer: bool) -> Judgement {
    let Ok(Ruling { mover_wins, by }) = ruling else {
        return Verdict::OracleFailed.into();
    };
    Verdict::of_equality(mover_wins == answer).by(match by {
        Authority::Minimax => BY_MINIMAX,
        Authority::ExactRules => BY_EXACT_RULES,
    })
}

impl Problem for Winner {
    type Input = (u64, u64);
    type Answer = bool;
    type Scratch = Oracle;

    #[inline]
    fn input(&self, case: &[Decimal]) -> (u64, u64) {
        (case[0].whole(), case[1].whole())
    }

    #[inline]
    fn judge(&self, oracle: &mut Oracle, case: &[Decimal], answer: &bool) -> Judgement {
        let (a, b) = self.input(case);
        judge_by(oracle.rule(a, b), *answer)
    }

    fn expected(&self, case: &[Decimal], _: Option<&bool>) -> Expected {
        let (a, b) = self.input(case);
        let ruling = Oracle::default().rule(a, b);
        let leaves = winning_moves(Position::new(a, b)).next().map(|play| play.leaves);
        Expected {
            answer: ruling
                .map_or_else(|error| error.to_string(), |ruling| self.show(&ruling.mover_wins)),
            detail: leaves.map(|to| format!("by moving to {} {}", to.large(), to.small())),
        }
    }

    fn show(&self, mover_wins: &bool) -> String {
        format!("{} wins", self.name(*mover_wins))
    }

    fn oracles(&self) -> &[&'static str] {
        &["minimax", "golden-ratio rule and continued fraction"]
    }

    fn rule(&self) -> String {
        "the winner under perfect play".into()
    }

    fn edges(&self, domain: &Domain) -> Vec<Case> {
        edges::of(domain)
    }

    fn screen(
        &self,
        domain: &Domain,
        cases: u64,
    ) -> Option<Box<dyn Screen<(u64, u64), bool> + '_>> {
        Some(Box::new(ByTable::new(domain, cases)?))
    }

    fn cost(&self, domain: &Domain) -> Duration {
        // The search is as deep as Euclid's algorithm is long.
        let bits = domain.fields()[0].extent.high.max(1).ilog2() + 1;
        Duration::from_nanos(20) * bits
    }
}

impl Printing for Winner {
    const WORDS: usize = 2;

    #[inline]
    fn judge_printed(&self, _: &mut Oracle, case: &[Decimal], words: &[&[u8]]) -> Judgement {
        match self.read(words) {
            Some(mover_wins) => {
                judge_by(quick_ruling(case[0].whole(), case[1].whole()), mover_wins)
            }
            None => Verdict::Fail(output::kind_of_wrong(&words.concat())).into(),
        }
    }

    #[inline]
    fn read(&self, words: &[&[u8]]) -> Option<bool> {
        let is = |word: &[u8], right: &str| {
            word == right.as_bytes()
                || (self.ignores_case && word.eq_ignore_ascii_case(right.as_bytes()))
        };
        let names_first = is(words[0], self.first);
        (is(words[1], "wins") && (names_first || is(words[0], self.second))).then_some(names_first)
    }
}
