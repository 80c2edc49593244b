//! Inductive steps, proved by z3. Each theorem has a false twin, for which z3 must find a
//! counterexample. That shows that the premises can hold and the claim can fail.

pub mod complement;
pub mod euclid;
pub mod filter;
mod integer;
mod perturbed;

use anyhow::{Result, ensure};
use num_bigint::BigUint;

use crate::operators::dyadic;
use crate::tool;

/// `premises` are SMT-LIB commands, and `claim` is a term.
fn prove(premises: &str, claim: &str) -> Result<()> {
    expect("unsat", premises, claim)
}

fn refute(premises: &str, claim: &str) -> Result<()> {
    expect("sat", premises, claim)
}

/// The method is named, as z3's own choice is far slower on some claims about integers.
fn expect(answer: &str, premises: &str, claim: &str) -> Result<()> {
    let script = format!("{premises}\n(assert (not {claim}))\n(check-sat-using qfnra-nlsat)\n");
    let output = tool::run("z3", &["-T:60", "-in"], &script)?;
    let said = String::from_utf8_lossy(&output.stdout);
    ensure!(said.trim() == answer, "{script}\nz3 should say {answer}, and says {said}");
    Ok(())
}

fn declare(sort: &str, names: &[&str]) -> String {
    names.iter().map(|name| format!("(declare-const {name} {sort})\n")).collect::<Vec<_>>().concat()
}

/// A positive double, exactly.
fn literal(x: f64) -> String {
    let (whole, exponent) = dyadic(x);
    let operator = if exponent < 0 { '/' } else { '*' };
    format!("({operator} {whole}.0 {}.0)", BigUint::from(1u8) << exponent.unsigned_abs())
}
