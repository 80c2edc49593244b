//! Game files: lrsnash's format here, and Gambit's in `nfg`.

use std::str::FromStr;

use counterplay_core::nash::fast::{Refusal, admits};
use rug::Rational;

use super::{Game, nfg};
use crate::domain::number::parse_number;
use crate::domain::{quoted, words};

impl FromStr for Game {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match words(&text).next() {
            Some("NFG") => nfg::read(&text),
            Some("EFG") => {
                Err("this is a game in extensive form; export it from Gambit as .nfg".into())
            }
            _ => read_matrices(&text),
        }
    }
}

/// The numbers of rows and columns, then A, then B. Anything after `#` is a comment.
fn read_matrices(text: &str) -> Result<Game, String> {
    let lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default()));
    let mut words = lines.flat_map(|(line, text)| words(text).map(move |word| (line, word)));
    let mut count = || {
        let (line, word) =
            words.next().ok_or("the file must start with the numbers of rows and columns")?;
        word.parse().map_err(|_| {
            format!("line {line}: expected the numbers of rows and columns, found {}", quoted(word))
        })
    };
    let (rows, columns) = check_size(count()?, count()?)?;
    let due = 2 * rows * columns;
    let payoffs = words
        .by_ref()
        .take(due)
        .map(|(line, word)| payoff(line, word))
        .collect::<Result<Vec<_>, _>>()?;
    match payoffs.len() + words.count() {
        found if found == due => Ok(Game::from_rows(columns, payoffs)),
        found => Err(format!(
            "a {rows} × {columns} game for two players has {due} payoffs, and the file has {found}"
        )),
    }
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(usize, usize), String> {
    match (rows.min(columns), admits(rows, columns)) {
        (0, _) => Err("each player needs a strategy".into()),
        (_, false) => Err(format!("{rows} × {columns}: {}", Refusal::TooLarge)),
        _ => Ok((rows, columns)),
    }
}

pub(super) fn payoff(line: usize, word: &str) -> Result<Rational, String> {
    parse_number(&word.replace('−', "-"))
        .map_err(|cause| format!("line {line}: {} {cause}", quoted(word)))
}
