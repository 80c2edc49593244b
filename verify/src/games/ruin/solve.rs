//! Answering one line of a ruin problem.

use counterplay_core::exact::rounding::{Real, nearest_double, round_to_steps};
use counterplay_core::ruin::filter::{Odds, enclose};
use rug::Rational;

use super::candidates::CANDIDATES;
use super::game::vampires;
use super::nearest::show;
use super::{CaseLayout, RuinGame, Variant};
use crate::domain::Decimal;
use crate::games::plain::{Plain, plain_values};
use crate::judge::compare::Tolerance;
use crate::problem::line::{Method, ask, values};
use crate::problem::{CommandError, Fallible, Solver};

/// About a million digits each above and below the line.
const MAX_FRACTION_BITS: u32 = 3_400_000;

impl Solver for Variant {
    fn solve(&self, words: &[&str], method: Method) -> Fallible<String> {
        if let Method::Candidate(position) = method {
            let (candidate, subject) = CANDIDATES[position];
            let game = read(self.layout, words, candidate.largest)?;
            let chance = ask(&*subject(), game.map(|skill| nearest_double(&skill)))?;
            return Ok(self.format.map_or_else(|| show(chance), |format| format.print(chance)));
        }
        let game = read(self.layout, words, u64::MAX)?.ruin();
        if method == Method::Fraction {
            let fraction = game.fraction(MAX_FRACTION_BITS).map_err(|error| {
                CommandError::usage(format!(
                    "{error}, above the limit of {MAX_FRACTION_BITS}; without --exact it is rounded"
                ))
            })?;
            return Ok((fraction * self.format.map_or(1, |format| format.certain)).to_string());
        }
        let Some(format) = self.format else { return Ok(show(nearest_double(&game.chance()))) };
        Ok(format.show(round_to_steps(&game.chance(), format.steps(), &Rational::new()).nearest))
    }

    /// Answers through the filter, if the line is plain and the answer is not a half or near one.
    fn solve_plain(&self, line: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let format = self.format.filter(|_| self.layout == CaseLayout::Skills)?;
        let [n, m, p, q] = plain_values(line)?;
        let odds =
            |Plain { units, one }| Some(Odds { hits: units, misses: one.checked_sub(units)? });
        let enclosure = enclose(n.whole()?, m.whole()?, odds(p)?, odds(q)?)?;
        format.write(enclosure.round_clear_of_ties(format.steps(), 0.0)?, out);
        Some(())
    }

    fn has_one_answer(&self, case: &[Decimal]) -> bool {
        let for_doubles = self.layout.doubles(case).chance();
        let Some(format) = self.format else { return !is_half_way_between_doubles(&for_doubles) };
        let as_written = self.layout.odds(case).exactly().ruin().chance();
        self.digits(format, &Tolerance::default())
            .is_ok_and(|digits| digits.round(&for_doubles) == digits.round(&as_written))
    }

    fn answers_in_doubles(&self) -> bool {
        self.format.is_none()
    }
}

fn is_half_way_between_doubles(chance: &impl Real) -> bool {
    let nearest = nearest_double(chance);
    let is_half_way = |neighbour| {
        let sum = Rational::from_f64(nearest)? + Rational::from_f64(neighbour)?;
        Some(chance.compare(&(sum / 2)).is_eq())
    };
    let mut neighbours = [nearest.next_down().max(0.0), nearest.next_up()].into_iter();
    neighbours.any(|other| other != nearest && is_half_way(other) == Some(true))
}

fn read(layout: CaseLayout, words: &[&str], largest: u64) -> Fallible<RuinGame<Rational>> {
    if layout == CaseLayout::Vampires {
        let [ev1, ev2, at, d] = values(["ev1", "ev2", "at", "d"], words)?;
        let (ev1, ev2) = (ev1.whole_up_to(0, largest)?, ev2.whole_up_to(0, largest)?);
        return Ok(vampires(ev1, ev2, at.whole_up_to(0, 6)?, d.whole_up_to(1, largest)?).exactly());
    }
    let [n, m, p, q] = values(["n", "m", "p", "q"], words)?;
    let (n, m) = (n.whole_up_to(0, largest)?, m.whole_up_to(0, largest)?);
    Ok(RuinGame { n, m, p: p.probability()?, q: q.probability()? })
}
