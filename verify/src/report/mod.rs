//! Records as text, XML and HTML. Colours are ANSI codes, which the caller's stream strips as needed.

mod check;
mod claims;
mod html;
mod junit;
mod svg;

use anstyle::{AnsiColor, Style};

pub use check::{check, plain_check};
pub use claims::claims;
pub use html::html;
pub use junit::junit;
pub use svg::svg;

use crate::judge::output::counted;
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
