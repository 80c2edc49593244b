//! Colours are ANSI codes, which the caller's stream strips as needed.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::engine::{CheckRecord, Outcome};

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

pub fn colour(outcome: Outcome) -> Style {
    let colour = match outcome {
        Outcome::Pass => AnsiColor::Green,
        Outcome::Incomplete => AnsiColor::Yellow,
        Outcome::Fail => AnsiColor::Red,
    };
    colour.on_default().bold()
}

pub fn check(out: &mut impl Write, record: &CheckRecord, seed: u64) -> io::Result<()> {
    out.write_all(super::check::styled(record, seed, [colour(record.outcome), DIM]).as_bytes())
}
