//! From a case to the game that it describes.

use counterplay_core::exact::rounding::Real;
use counterplay_core::ruin::filter::Odds;
use counterplay_core::ruin::oracle::{Chance, Ruin};
use rug::Rational;

use crate::domain::{Decimal, with_point};

/// The stakes and skills of one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuinGame<Skill = f64> {
    pub n: u64,
    pub m: u64,
    pub p: Skill,
    pub q: Skill,
}

/// What the four numbers of a case are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseLayout {
    /// `n m p q`
    Skills,
    /// `ev1 ev2 at d`
    Vampires,
}

impl CaseLayout {
    /// The game as a program sees it, with each skill read into a double.
    #[inline]
    pub fn doubles(self, case: &[Decimal]) -> RuinGame {
        match self {
            Self::Skills => skills(case, Decimal::to_f64),
            Self::Vampires => self.odds(case).map(|odds| odds.hits as f64 / 6.0),
        }
    }

    /// The game exactly as written. A skill has at most 18 decimals.
    #[inline]
    pub(super) fn odds(self, case: &[Decimal]) -> RuinGame<Odds> {
        match self {
            Self::Skills => skills(case, |skill| {
                let hits = skill.units() as u64;
                Odds { hits, misses: 10u64.pow(skill.places()) - hits }
            }),
            Self::Vampires => {
                vampires(case[0].whole(), case[1].whole(), case[2].whole(), case[3].whole())
            }
        }
    }
}

#[inline]
fn skills<Skill>(case: &[Decimal], read: impl Fn(Decimal) -> Skill) -> RuinGame<Skill> {
    RuinGame { n: case[0].whole(), m: case[1].whole(), p: read(case[2]), q: read(case[3]) }
}

/// With equal skills of 0 or of 1 every round is a draw, so the game never ends. A program reads
/// them as doubles.
pub(super) fn never_ends(case: &[Decimal]) -> bool {
    let skills = [case[2].to_f64(), case[3].to_f64()];
    case[..2].iter().all(|stake| stake.units() != 0) && [[0.0; 2], [1.0; 2]].contains(&skills)
}

/// Published programs disagree on the game in which nobody has anything.
#[inline]
pub(super) fn has_a_sweet(case: &[Decimal]) -> bool {
    case[0].units() != 0 || case[1].units() != 0
}

/// Against an opponent of skill 1/2, the odds of gaining a step are those of one's own skill.
pub(super) fn vampires(ev1: u64, ev2: u64, at: u64, d: u64) -> RuinGame<Odds> {
    let in_six = |hits| Odds { hits, misses: 6 - hits };
    RuinGame { n: ev1.div_ceil(d), m: ev2.div_ceil(d), p: in_six(at), q: in_six(3) }
}

impl<Skill> RuinGame<Skill> {
    #[inline]
    pub(super) fn map<Other>(self, convert: impl Fn(Skill) -> Other) -> RuinGame<Other> {
        RuinGame { n: self.n, m: self.m, p: convert(self.p), q: convert(self.q) }
    }
}

impl RuinGame<Odds> {
    pub(super) fn exactly(self) -> RuinGame<Rational> {
        self.map(|odds| (odds.hits, odds.hits + odds.misses).into())
    }
}

impl RuinGame {
    pub fn chance(self) -> Chance {
        self.map(|skill| Rational::from_f64(skill).expect("a skill is finite")).ruin().chance()
    }
}

impl RuinGame<Rational> {
    pub(super) fn ruin(self) -> Ruin {
        Ruin::new(self.n, self.m, self.p, self.q).expect("skills are read only from 0 to 1")
    }
}

/// `chance` times `certain` to 20 significant digits, for a report.
pub(super) fn describe(chance: &Chance, certain: u32) -> String {
    let (low, high) = chance.close_bounds();
    if low == 0 {
        return format!("exact value {}", if high == 0 { "0" } else { "below 1e-300000000" });
    }
    let (_, digits, exponent) = (low * certain).to_sign_string_exp(10, Some(20));
    let digits = digits.trim_end_matches('0');
    let number = match exponent.unwrap_or_default() {
        whole @ -3.. => {
            let digits = format!("{digits:0<width$}", width = whole.max(0) as usize);
            with_point(&digits, (digits.len() as i32 - whole) as usize)
        }
        exponent => {
            let digits = format!("{digits:0<2}");
            format!("{}e{}", with_point(&digits, digits.len() - 1), exponent - 1)
        }
    };
    let shown = crate::lang::parse_number(&number).map(|shown| shown / certain);
    let is_exact = shown.is_ok_and(|shown| chance.compare(&shown).is_eq());
    format!("exact value {}{number}", if is_exact { "" } else { "≈ " })
}
