//! Records as text for people. Colours are ANSI codes, which the caller's stream strips as needed.

mod check;
mod claims;
mod junit;

use anstyle::{AnsiColor, Style};

pub use check::{check, plain_check};
pub use claims::claims;
pub use junit::junit;

use crate::record::Outcome;

const DIM: Style = Style::new().dimmed();
const BOLD: Style = Style::new().bold();

fn colour(outcome: Outcome) -> Style {
    let colour = match outcome {
        Outcome::Pass => AnsiColor::Green,
        Outcome::Incomplete => AnsiColor::Yellow,
        Outcome::Fail => AnsiColor::Red,
    };
    colour.on_default().bold()
}

/// A count with its thousands separated.
fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}
