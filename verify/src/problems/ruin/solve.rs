//! Answering one line of a ruin problem.

use counterplay_core::exact::rounding::{nearest_double, round_to_steps};
use rug::Rational;

use super::candidates::CANDIDATES;
use super::wager::vampires;
use super::{Layout, Variant, Wager};
use crate::judge::double;
use crate::problems::line::{Method, SolveError, ask, values};

/// About a million digits each above and below the line.
const MOST_FRACTION_BITS: u32 = 3_400_000;

pub fn answer(variant: &Variant, words: &[&str], method: Method) -> Result<String, SolveError> {
    let Variant { layout, format } = *variant;
    let read = |largest| read(layout, words, largest);
    Ok(match method {
        Method::Rounded => {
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
