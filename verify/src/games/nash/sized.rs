//! lrsnash's format: the numbers of rows and columns, then A, then B. B may be left out.

use itertools::Itertools;

use super::file::{NumberedLine, check_size, payoff};
use super::{GameFile, GameFileError};
use crate::domain::words;

pub fn read(lines: &[NumberedLine]) -> Result<GameFile, GameFileError> {
    let first = numbered_words(lines).next().ok_or(GameFileError::Empty)?;
    let wanted = "the numbers of rows and columns";
    let (rows, columns) = size(lines).ok_or(GameFileError::Expected { line: first.0, wanted })?;
    let cells = check_size(rows, columns).map(|_| rows * columns)?;
    let payoffs = numbered_words(lines).skip(2).take(2 * cells);
    let payoffs = payoffs.map(|(line, word)| payoff(line, word)).try_collect()?;
    match numbered_words(lines).count() - 2 {
        found if found == cells || found == 2 * cells => Ok(GameFile::of((rows, columns), payoffs)),
        found => Err(GameFileError::PayoffCount { rows, columns, found }),
    }
}

/// Whether the first two numbers are the size, and not the start of a table.
pub fn has_size(lines: &[NumberedLine]) -> Result<bool, GameFileError> {
    let Some((rows, columns)) = size(lines) else { return Ok(false) };
    let widths = lines.iter().map(|&(line, text)| (line, words(text).count()));
    let filled = widths.filter(|&(_, width)| width > 0).collect_vec();
    let (line, width) = filled[0];
    let is_name = |word: &str| word.starts_with(|c: char| c.is_alphabetic() || "\"([".contains(c));
    let starts_with_name = |line: usize| words(lines[line - 1].1).next().is_some_and(is_name);
    // Numerals may head the columns of named rows, or of pairs.
    if filled.len() > 1 && filled[1..].iter().all(|&(line, _)| starts_with_name(line)) {
        return Ok(false);
    }
    let is_rectangle = filled.len() > 1 && filled.iter().all(|other| other.1 == width);
    if !is_rectangle {
        return Ok(width <= 2 || filled.len() == 1 || fits(&filled, rows, columns, 2));
    }

    // Here every line has as many numbers as the first, so the file is also a matrix.
    let stands_apart = width == 2 && filled[1].0 > line + 1;
    let is_shaped = width == 2 && columns == 2;
    let is_full = fits(&filled, rows, columns, 2);
    if is_full && (is_shaped || stands_apart) || stands_apart && fits(&filled, rows, columns, 1) {
        return Ok(true);
    }
    // A file with a row of B missing or repeated must not pass for a zero-sum game.
    let heights = rows..=rows.saturating_mul(2).saturating_add(1);
    let nearly_fits = is_shaped && rows > 0 && heights.contains(&(filled.len() - 1));
    if nearly_fits || is_full { Err(GameFileError::SizeOrPayoffs { line }) } else { Ok(false) }
}

/// Whether the lines, given by number and width, hold the size and so many matrices.
fn fits(filled: &[(usize, usize)], rows: usize, columns: usize, matrices: usize) -> bool {
    let found = filled.iter().map(|(_, width)| width).sum::<usize>() - 2;
    rows.saturating_mul(columns).saturating_mul(matrices) == found
}

fn size(lines: &[NumberedLine]) -> Option<(usize, usize)> {
    let (rows, columns) = numbered_words(lines).map(|(_, word)| word.parse().ok()).next_tuple()?;
    rows.zip(columns)
}

fn numbered_words<'a>(lines: &[NumberedLine<'a>]) -> impl Iterator<Item = NumberedLine<'a>> {
    lines.iter().flat_map(|&(line, text)| words(text).map(move |word| (line, word)))
}
