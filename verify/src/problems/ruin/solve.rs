//! Answering one line of a ruin problem.

use counterplay_core::exact::rounding::{nearest_double, round_to_steps};
use counterplay_core::ruin::filter::{Odds, enclose};
use rug::Rational;

use super::candidates::CANDIDATES;
use super::wager::vampires;
use super::{Layout, Variant, Wager};
use crate::judge::double;
use crate::problems::line::{Method, SolveError, ask, values};
use crate::problems::plain::{Plain, plain_values};

/// About a million digits each above and below the line.
const MOST_FRACTION_BITS: u32 = 3_400_000;

pub fn answer(variant: &Variant, words: &[&str], method: Method) -> Result<String, SolveError> {
    let Variant { layout, format } = *variant;
    let read = |largest| read(layout, words, largest);
    Ok(match method {
        Method::Rounded | Method::Explained => {
            let chance = read(u64::MAX)?.game().chance();
            match format {
                Some(format) => {
                    format.show(round_to_steps(&chance, format.steps(), &Rational::new()).nearest)
                }
                None => double::show(nearest_double(&chance)),
            }
        }
        Method::Fraction => {
            let fraction = read(u64::MAX)?.game().fraction(MOST_FRACTION_BITS).map_err(|error| {
                SolveError::BadInput(format!(
                    "{error}, above the limit of {MOST_FRACTION_BITS}; without --exact it is rounded"
                ))
            })?;
            (fraction * format.map_or(1, |format| format.certain)).to_string()
        }
        Method::Candidate(position) => {
            let (candidate, subject) = CANDIDATES[position];
            let chance =
                ask(subject, read(candidate.largest)?.map(|skill| nearest_double(&skill)))?;
            format.map_or_else(|| double::show(chance), |format| format.print(chance))
        }
    })
}

/// Answers through the filter, if the line is plain and the answer is not a half or near one.
#[inline]
pub fn answer_plain(variant: &Variant, line: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let format = variant.format.filter(|_| variant.layout == Layout::Skills)?;
    let [n, m, p, q] = plain_values(line)?;
    let odds = |skill: Plain| {
        Some(Odds { hits: skill.units, misses: skill.one.checked_sub(skill.units)? })
    };
    let enclosure = enclose(n.whole()?, m.whole()?, odds(p)?, odds(q)?)?;
    format.write(enclosure.round_clear_of_ties(format.steps(), 0.0)?, out);
    Some(())
}

fn read(layout: Layout, words: &[&str], largest: u64) -> Result<Wager<Rational>, SolveError> {
    Ok(match layout {
        Layout::Skills => {
            let [n, m, p, q] = values(["n", "m", "p", "q"], words)?;
            Wager {
                n: n.whole_up_to(0, largest)?,
                m: m.whole_up_to(0, largest)?,
                p: p.probability()?,
                q: q.probability()?,
            }
        }
        Layout::Vampires => {
            let [ev1, ev2, at, d] = values(["ev1", "ev2", "at", "d"], words)?;
            let (ev1, ev2) = (ev1.whole_up_to(0, largest)?, ev2.whole_up_to(0, largest)?);
            vampires(ev1, ev2, at.whole_up_to(0, 6)?, d.whole_up_to(1, largest)?).exactly()
        }
    })
}
