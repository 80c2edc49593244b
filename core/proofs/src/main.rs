//! Proves error bounds and game rules, by running the code of `counterplay-core` on symbols.
//! `docs/mathematics.md` says what is proved and what is trusted.

mod bounds;
mod composition;
mod gappa;
mod operators;
mod polynomial;
mod shipped;
mod tool;
mod z3;

use std::process::ExitCode;

use anyhow::Result;
// The shipped files know this module as `crate::ruin`.
use shipped::ruin;

fn main() -> ExitCode {
    let Err(error) = prove_all() else { return ExitCode::SUCCESS };
    eprintln!("{}\n{error}", error.root_cause());
    ExitCode::FAILURE
}

/// Later proofs rest on earlier ones, so the first failure ends the run. Code that cannot be
/// followed at all, such as a sum of unlike quantities, fails with a panic.
fn prove_all() -> Result<()> {
    gappa::refuses_a_false_hint()?;
    gappa::error_free::prove()?;
    gappa::double_double::prove()?;
    gappa::pair::prove()?;
    composition::small::prove()?;
    z3::complement::prove()?;
    composition::general::prove()?;
    gappa::ends::prove()?;
    z3::filter::prove()?;
    z3::euclid::prove()
}

/// Runs one proof, and says so if it holds.
fn theorem(statement: &str, proof: impl FnOnce() -> Result<()>) -> Result<()> {
    proof().map_err(|error| error.context(format!("not proved: {statement}")))?;
    println!("proved: {statement}");
    Ok(())
}
