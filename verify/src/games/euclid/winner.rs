//! Who wins Euclid's game: the oracle, and the comparison of a subject's answer with it.

use std::borrow::Cow;
use std::time::Duration;

use counterplay_core::euclid::fast::winning_moves;
use counterplay_core::euclid::oracle::{self, Authority, Ruling, quick_ruling};
use counterplay_core::euclid::rules::Position;

use crate::domain::{Decimal, Domain};
use crate::engine::{Halt, Judgement, Remark, RunOptions, Summary, Verdict};
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Rule, output};
use crate::judge::{Answers, BatchInput, Oracle};

pub(super) const BY_MINIMAX: u8 = 0;
const BY_EXACT_RULES: u8 = 1;

const RULE: &str = "the winner under perfect play";

pub enum PerfectPlay {
    /// Minimax wherever it reaches.
    Searched,
    /// The exact rules for all but small numbers, which keeps up with a program.
    Quick,
}

impl Oracle for PerfectPlay {
    type Right = Ruling;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<Ruling>) -> Result<(), Halt> {
        let mut search = oracle::Oracle::default();
        for case in input.cases.iter() {
            let (a, b) = super::pair(case);
            answers.push(Ok(match self {
                Self::Searched => search.rule(a, b)?,
                Self::Quick => quick_ruling(a, b)?,
            }));
        }
        Ok(())
    }

    fn source(&self, right: &Ruling) -> u8 {
        match right.by {
            Authority::Minimax => BY_MINIMAX,
            Authority::ExactRules => BY_EXACT_RULES,
        }
    }

    fn detail(&self, case: &[Decimal], _: &RunOptions) -> Option<String> {
        let to = winning_moves(Position::new(case[0].whole(), case[1].whole())).next()?.leaves;
        Some(format!("by moving to {} {}", to.large(), to.small()))
    }

    fn cost(&self, domain: &Domain) -> Duration {
        // The search is as deep as Euclid's algorithm is long.
        let bits = domain.fields()[0].extent.high.max(1).ilog2() + 1;
        Duration::from_nanos(20) * bits
    }

    fn summary(&self) -> Summary {
        let oracles = vec!["minimax", "golden-ratio rule and continued fraction"];
        Summary { oracles, ..Summary::default() }
    }
}

/// A subject tells whether the player to move wins. The problems differ in the players' names.
#[derive(Clone, Copy, Debug)]
pub struct Winner {
    pub(super) first: &'static str,
    pub(super) second: &'static str,
    pub(super) ignores_case: bool,
}

impl Winner {
    pub const THREAD: Self = Self { first: "l", second: "y", ignores_case: false };
    pub const JUDGES: Self = Self { first: "Stan", second: "Ollie", ignores_case: false };

    pub(super) fn name(&self, mover_wins: bool) -> &'static str {
        if mover_wins { self.first } else { self.second }
    }

    pub(super) fn show(&self, mover_wins: bool) -> String {
        format!("{} wins", self.name(mover_wins))
    }
}

impl Compare<Ruling, bool> for Winner {
    #[inline]
    fn judge(&self, _: CaseAt, right: &Ruling, got: &bool) -> Result<Judgement, Halt> {
        Ok(Verdict::of_equality(right.mover_wins == *got).into())
    }

    fn text<'r>(&self, right: &'r Ruling) -> Cow<'r, [u8]> {
        self.show(right.mover_wins).into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Ruling, got: Option<&bool>) -> Remark {
        Remark::plain(self.show(right.mover_wins), got.map(|&got| self.show(got)))
    }

    fn rule(&self) -> Rule {
        Rule::new(RULE, AnswerForm::Words(2))
    }
}

impl Compare<Ruling, [u8]> for Winner {
    #[inline]
    fn judge(&self, _: CaseAt, right: &Ruling, got: &[u8]) -> Result<Judgement, Halt> {
        let is = |word: &[u8], right: &str| {
            word == right.as_bytes()
                || (self.ignores_case && word.eq_ignore_ascii_case(right.as_bytes()))
        };
        let is_right =
            |[name, wins]: [_; 2]| is(name, self.name(right.mover_wins)) && is(wins, "wins");
        let passes = output::exactly(got).is_ok_and(is_right);
        Ok(if passes { Verdict::Pass } else { Verdict::Fail(output::kind_of_wrong(got)) }.into())
    }

    fn text<'r>(&self, right: &'r Ruling) -> Cow<'r, [u8]> {
        Compare::<_, bool>::text(self, right)
    }

    fn remark(&self, _: CaseAt, right: &Ruling, got: Option<&[u8]>) -> Remark {
        Remark::printed(self.show(right.mover_wins), None, got)
    }

    fn rule(&self) -> Rule {
        Rule::new(RULE, AnswerForm::Words(2))
    }
}
