//! The two numbers that each method rounds lie on either side of the exact chance. Rounding is
//! monotonic, so if they round to one double, that is the nearest to the chance.

use anyhow::Result;

use super::expression::{Expression, literal};
use super::traced::{Traced, ratio};
use super::{double_double, pair, script};
use crate::bounds::{CHANCE_SPREAD, GENERAL_ERROR, SMALL_ERROR, SUM_ERROR, U, Upper};
use crate::ruin::fast::power;
use crate::theorem;

/// Ends that are this close round to the same double or to neighbours.
const MAX_RADIUS: f64 = U / 4.0;

pub fn prove() -> Result<()> {
    theorem("the rounding test of `small` encloses the exact chance", || {
        let chance = pair::positive("A", CHANCE_SPREAD);
        prove_enclosure(pair::value(chance), chance.ends(), Upper(SMALL_ERROR))
    })?;
    theorem("the rounding test of `general` encloses the exact chance", || {
        let chance = double_double::positive("A");
        // The bias for a subnormal result costs one more sum.
        let error = Upper(GENERAL_ERROR).compound(Upper(SUM_ERROR));
        prove_enclosure(double_double::value(chance), power::ends(chance), error)
    })
}

fn prove_enclosure(value: Expression, (low, high): (Traced, Traced), error: Upper) -> Result<()> {
    let margins = [value.clone() - low.unrounded(), high.unrounded() - value.clone()]
        .map(|margin| ratio(margin, value.clone()));
    let traced = script::take();
    let with_margin = |least: f64| {
        let range = format!("[{}, {}]", literal(least), literal(MAX_RADIUS));
        let mut script = traced.clone();
        script.goals.extend(margins.iter().map(|margin| format!("{margin} in {range}")));
        script
    };
    with_margin(error.over_complement().0).prove()?;
    with_margin(MAX_RADIUS / 2.0).refute()
}
