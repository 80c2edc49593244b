//! A script for Gappa, and the one that the running code is writing.

use std::cell::RefCell;

use anyhow::{Result, ensure};

use crate::tool;

#[derive(Clone, Default)]
pub struct Script {
    pub definitions: Vec<String>,
    pub hypotheses: Vec<String>,
    pub goals: Vec<String>,
    pub hints: Vec<String>,
}

thread_local!(static CURRENT: RefCell<Script> = RefCell::default());

pub fn edit<T>(change: impl FnOnce(&mut Script) -> T) -> T {
    CURRENT.with_borrow_mut(change)
}

pub fn take() -> Script {
    CURRENT.take()
}

impl Script {
    /// Defines the rounding of `exact`, and gives its name.
    pub fn round(&mut self, exact: &str) -> String {
        let name = format!("r{}", self.definitions.len());
        self.definitions.push(format!("{name} = rnd({exact})"));
        name
    }

    /// Any warning is a failure, as Gappa exits with 0 after a false hint.
    pub fn prove(&self) -> Result<()> {
        let (is_proved, messages) = self.run()?;
        ensure!(is_proved && messages.is_empty(), "{}\nGappa says:\n{messages}", self.text());
        Ok(())
    }

    /// Succeeds if Gappa understands the script and cannot prove it.
    pub fn refute(&self) -> Result<()> {
        let (is_proved, messages) = self.run()?;
        let refusals = ["properties were not satisfied", "no contradiction was found"];
        let is_refused = !is_proved && refusals.iter().any(|text| messages.contains(text));
        ensure!(is_refused, "{}\nGappa does not refuse this false twin:\n{messages}", self.text());
        Ok(())
    }

    fn run(&self) -> Result<(bool, String)> {
        let options = ["-Eprecision=200", "-Eno-auto-dichotomy", "-Echange-threshold=0"];
        let output = tool::run("gappa", &options, &self.text())?;
        Ok((output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned()))
    }

    /// The format has 53 bits and no limit on the exponent.
    fn text(&self) -> String {
        let lines =
            |lines: &[String]| lines.join(";\n") + if lines.is_empty() { "" } else { ";\n" };
        format!(
            "@rnd = float<53, ne>;\n{}{{ {}\n-> {} }}\n{}",
            lines(&self.definitions),
            self.hypotheses.join(" /\\ "),
            self.goals.join("\n/\\ "),
            lines(&self.hints),
        )
    }
}
