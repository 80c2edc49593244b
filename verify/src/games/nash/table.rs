//! A game as textbooks print it: a table of pairs, one matrix, or two with an empty line between.
//! Rows and columns may have names.

use counterplay_core::nash::fast::{MAX_STRATEGIES, Refusal};
use itertools::Itertools;

use super::cells::{self, is_number, pair};
use super::file::{NumberedLine, check_size, payoff};
use super::{GameFile, GameFileError};
use crate::text::quoted;

struct TableRow<'a> {
    line: usize,
    /// The cells before the first payoff.
    labels: Vec<&'a str>,
    payoffs: Vec<&'a str>,
}

impl TableRow<'_> {
    fn name(&self) -> Option<String> {
        Some(self.labels.join(" ").trim().to_owned()).filter(|name| !name.is_empty())
    }
}

/// With `commas_pair`, a cell like `3,5` is two payoffs.
pub fn read(lines: &[NumberedLine], commas_pair: bool) -> Result<GameFile, GameFileError> {
    // Empty lines, rules and code fences are left out, and so are titles above the header.
    let has_text = |text: &str| text.contains(char::is_alphanumeric) && !text.starts_with("```");
    let lines = lines.iter().filter(|(_, text)| has_text(text)).collect_vec();
    let wordy = lines.iter().take_while(|(_, text)| !text.contains(char::is_numeric)).count();
    let lines = &lines[wordy.saturating_sub(1)..];
    let separator = cells::separator(**lines.last().ok_or(GameFileError::Empty)?);
    let split = lines.iter().map(|&&(line, text)| (line, cells::split(text, separator)));
    let table = split.take(2 * MAX_STRATEGIES).collect_vec();
    if table.len() < lines.len() || table.iter().any(|(_, cells)| cells.len() > 2 * MAX_STRATEGIES)
    {
        return Err(Refusal::TooLarge.into());
    }
    let has_pairs = table.iter().flat_map(|(_, cells)| cells).any(|cell| pair(cell).is_some());
    let is_payoff = |cell: &str| if has_pairs { pair(cell).is_some() } else { is_number(cell) };
    // Numerals are names where the corner above the rows' names is blank.
    let has_corner = table[0].1.first() == Some(&"")
        && table[1..].iter().any(|(_, cells)| cells.first() != Some(&""));
    let row = |(line, cells): &(usize, Vec<_>)| {
        let start = cells.iter().skip(has_corner.into()).position(|&cell| is_payoff(cell));
        let start = start.map_or(cells.len(), |start| start + usize::from(has_corner));
        TableRow { line: *line, labels: cells[..start].to_vec(), payoffs: cells[start..].to_vec() }
    };
    let all = table.iter().map(row).collect_vec();
    let heads_named_rows =
        all.len() > 1 && all[0].name().is_none() && all[1..].iter().all(|row| row.name().is_some());
    let has_header = all[0].payoffs.is_empty() || heads_named_rows || has_corner;
    let rows = &all[has_header.into()..];

    let first = rows.first().ok_or(GameFileError::Empty)?;
    for row @ TableRow { line, payoffs, .. } in rows {
        if payoffs.is_empty() || row.name().is_some() != first.name().is_some() {
            let wanted = "a row of payoffs, with a name only if every row has one";
            return Err(GameFileError::Expected { line: *line, wanted });
        } else if payoffs.len() != first.payoffs.len() {
            let (line, found) = (*line, payoffs.len());
            return Err(GameFileError::Ragged { line, found, first: first.payoffs.len() });
        }
    }
    let height = if has_pairs { rows.len() } else { matrix_height(rows)? };
    let size = check_size(height, first.payoffs.len())?;
    let cells = rows.iter().flat_map(|row| row.payoffs.iter().map(|&cell| (row.line, cell)));
    let words =
        if has_pairs { unpair(&cells.collect_vec(), commas_pair)? } else { cells.collect() };
    let payoffs = words.into_iter().map(|(line, word)| payoff(line, word)).try_collect()?;
    let row_names = rows[..height].iter().map(TableRow::name).collect();
    let headings =
        if has_header { column_names(&table[0], &rows[..height], has_pairs)? } else { None };
    Ok(GameFile { names: [row_names, headings], ..GameFile::of(size, payoffs) })
}

/// The number of rows in A, which is followed by B if a line divides them in two equal halves.
fn matrix_height(rows: &[TableRow]) -> Result<usize, GameFileError> {
    let gaps = (1..rows.len()).filter(|&at| rows[at].line > rows[at - 1].line + 1).collect_vec();
    match gaps[..] {
        _ if gaps.is_empty() || gaps.len() == rows.len() - 1 => Ok(rows.len()),
        [gap] if 2 * gap == rows.len() => Ok(gap),
        _ => {
            let wanted = "one matrix with no gap in it, or two of one size with a gap between";
            Err(GameFileError::Expected { line: rows[gaps[0]].line, wanted })
        }
    }
}

/// The first number of every pair, and then the second of every pair.
fn unpair<'a>(
    cells: &[NumberedLine<'a>],
    commas_pair: bool,
) -> Result<Vec<NumberedLine<'a>>, GameFileError> {
    let could_be_decimal = |(_, cell): &NumberedLine| {
        let parts = cell.trim_start_matches(['-', '−']).split(',');
        parts.flat_map(str::chars).all(|c| c.is_ascii_digit())
    };
    if !commas_pair && cells.iter().all(could_be_decimal) {
        let (line, cell) = cells.iter().find(|(_, cell)| cell.contains(',')).unwrap_or(&cells[0]);
        return Err(GameFileError::PairOrDecimal { line: *line, word: quoted(cell) });
    }
    let half = |(player, &(line, cell)): (usize, &NumberedLine<'a>)| {
        let wanted = "a pair of payoffs, such as (3, 5), in every cell";
        pair(cell).map(|pair| (line, pair[player])).ok_or(GameFileError::Expected { line, wanted })
    };
    (0..2).cartesian_product(cells).map(half).collect()
}

fn column_names(
    (line, cells): &(usize, Vec<&str>),
    rows: &[TableRow],
    has_pairs: bool,
) -> Result<Option<Vec<String>>, GameFileError> {
    let (line, columns, are_named) = (*line, rows[0].payoffs.len(), rows[0].name().is_some());
    let counts =
        |first: usize| rows.iter().zip(first..).all(|(row, at)| row.payoffs[0] == at.to_string());
    if !are_named && *cells == [rows.len(), columns].map(|size| size.to_string()) {
        return Ok(None);
    } else if !are_named && !has_pairs && columns > 2 && (counts(0) || counts(1)) {
        return Err(GameFileError::NumbersOrPayoffs { line });
    }
    // A cell above the rows' names is no column's name.
    match cells.len().checked_sub(columns).filter(|&extra| extra <= rows[0].labels.len()) {
        Some(extra) => Ok(Some(cells[extra..].iter().map(|&name| name.into()).collect())),
        None => Err(GameFileError::NameCount { line, found: cells.len(), columns }),
    }
}
