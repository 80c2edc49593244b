//! Game files: what they hold, and which format one is in.

use counterplay_core::nash::fast::{MAX_PAYOFF_BITS, Refusal, admits};
use rug::Rational;

use super::{Game, GameFileError, nfg, sized, table};
use crate::domain::words;
use crate::lang::parse_number;
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq)]
pub struct GameFile {
    pub game: Game,
    /// The names of the rows and of the columns, where the file has them.
    pub names: [Option<Vec<String>>; 2],
    /// Whether the file has only the row player's payoffs, so that the game is taken for zero-sum.
    pub is_lone_matrix: bool,
}

/// How to read a file that could be read in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameLayout {
    /// The first two numbers are those of the rows and columns.
    Sized,
    /// Every number is a payoff.
    Table,
    /// A table in which `3,5` is a pair of payoffs.
    Pairs,
}

/// A line's number, and its text without the comment.
pub(super) type NumberedLine<'a> = (usize, &'a str);

impl GameFile {
    /// Eight times what the largest game takes with the longest payoffs.
    pub const MAX_BYTES: u64 = 1 << 20;

    pub fn read(text: &str, layout: Option<GameLayout>) -> Result<Self, GameFileError> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
        match words(&text).next() {
            Some("NFG") => return nfg::read(&text),
            Some("EFG") => return Err(GameFileError::ExtensiveForm),
            _ => {}
        }
        let uncommented = text.lines().map(|line| line.split('#').next().unwrap_or_default());
        let lines: Vec<NumberedLine> = (1..).zip(uncommented).collect();
        let is_sized = match layout {
            Some(layout) => layout == GameLayout::Sized,
            None => sized::has_size(&lines)?,
        };
        let commas_pair = layout == Some(GameLayout::Pairs);
        if is_sized { sized::read(&lines) } else { table::read(&lines, commas_pair) }
    }

    /// `payoffs` are all of A and then all of B, or A alone.
    pub(super) fn of((rows, columns): (usize, usize), mut payoffs: Vec<Rational>) -> Self {
        let is_lone_matrix = payoffs.len() == rows * columns;
        if is_lone_matrix {
            payoffs.extend(payoffs.clone().into_iter().map(|payoff| -payoff));
        }
        Self { game: Game::from_rows(columns, payoffs), names: [None, None], is_lone_matrix }
    }
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(usize, usize), GameFileError> {
    match (rows.min(columns), admits(rows, columns)) {
        (0, _) => Err(GameFileError::NoStrategy),
        (_, false) => Err(GameFileError::TooLarge { rows, columns }),
        _ => Ok((rows, columns)),
    }
}

pub(super) fn payoff(line: usize, word: &str) -> Result<Rational, GameFileError> {
    let unread = |cause| GameFileError::Payoff { line, word: quoted(word), cause };
    let payoff = parse_number(&word.replace('−', "-")).map_err(unread)?;
    let bits = payoff.numer().significant_bits().max(payoff.denom().significant_bits());
    if u64::from(bits) > MAX_PAYOFF_BITS { Err(Refusal::PayoffsTooLong.into()) } else { Ok(payoff) }
}
