//! Runs a prover on a script.

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::thread;

use anyhow::{Context, Result};

pub fn run(program: &str, arguments: &[&str], script: &str) -> Result<Output> {
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {program}"))?;
    let mut input = child.stdin.take().context("no pipe to the prover")?;
    // A prover may fill its output pipe with warnings before it has read all of the script.
    thread::scope(|scope| {
        let writer = scope.spawn(move || input.write_all(script.as_bytes()));
        let output = child.wait_with_output()?;
        writer.join().expect("writing does not panic")?;
        Ok(output)
    })
}
