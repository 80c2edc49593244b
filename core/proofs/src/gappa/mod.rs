//! The bounds of single operations, proved by Gappa.
//!
//! The shipped code runs on a stand-in for `f64` that writes a line of a script for each rounding.
//! The stand-in also expands each value as a polynomial in the inputs and the rounding errors, in
//! which the large terms have cancelled. Those expansions are the hints, and Gappa checks them.

pub mod double_double;
pub mod ends;
pub mod error_free;
mod expression;
pub mod pair;
mod script;
mod traced;

use anyhow::{Result, ensure};
use expression::Expression;
use script::Script;

/// Gappa only warns of a hint that is not an identity, and then goes on to use it.
pub fn refuses_a_false_hint() -> Result<()> {
    let mut script = Script::default();
    script.hypotheses.push("x in [1, 2]".into());
    script.goals.push("(x * x - x) / x in [0, 0]".into());
    script.hints.push("(x * x - x) / x -> 0 { x <> 0 }".into());
    ensure!(script.prove().is_err(), "a false hint went unnoticed");
    Ok(())
}

/// Proves `script`, but not its twin, which also claims that `inexact` is 0.
fn prove_but_not_exact(mut script: Script, inexact: &str) -> Result<()> {
    script.prove()?;
    script.goals.push(format!("{inexact} in [0, 0]"));
    script.refute()
}

/// Proves the script traced so far, and that `got` is `above / below` to a relative `error`.
fn prove_error(got: Expression, above: Expression, below: Expression, error: f64) -> Result<()> {
    let relative = traced::bound_ratio(got * below - above.clone(), above, error);
    prove_but_not_exact(script::take(), &relative)
}
