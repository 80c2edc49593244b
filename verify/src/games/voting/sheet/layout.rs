//! Which rows of a sheet have weights, and which columns are the names and the weights.

use itertools::Itertools;

use super::SheetError::{self, Column, NoSuchColumn, NoWeight};
use super::rows::SheetRow;
use super::{MAX_COLUMNS, is_year};
use crate::text::quoted;

const WEIGHT_HEADINGS: &str = "weight,weights,votes,seats,shares,stimmen,sitze,票数";
const NAME_HEADINGS: &str = "name,party,player,voter,country,partei";

pub struct Layout<'a> {
    /// The rows that are not titles, the header or footnotes.
    pub rows: Vec<&'a SheetRow>,
    pub has_header: bool,
    pub names: Option<usize>,
    pub weights: usize,
    pub notes: Vec<String>,
}

impl<'a> Layout<'a> {
    /// `by` is the column of weights, by heading or counted from 1.
    pub fn of(all: &'a [SheetRow], by: Option<&str>) -> Result<Self, SheetError> {
        let place = by.and_then(|at| at.parse::<usize>().ok()).filter(|&at| at <= MAX_COLUMNS);
        let headings = by.filter(|_| place.is_none()).unwrap_or(WEIGHT_HEADINGS).to_lowercase();
        let header = header(all, &headings);
        let body = &all[header.map_or(0, |header| header + 1)..];
        let heads = header.map_or(&[][..], |header| &all[header].cells);
        let counts = body.iter().flat_map(|row| row.numbers.iter().copied()).counts();
        let max = *counts.values().max().ok_or(NoWeight)?;
        let numeric = counts.keys().filter(|at| 2 * counts[at] > max).sorted().collect_vec();
        // Numbers under no heading may be the decimals of the weights.
        let headed = heads.iter().positions(|cell| is_among(cell, &headings)).exactly_one().ok();
        let headed = headed.filter(|_| by.is_some() || numeric.iter().all(|&&at| at < heads.len()));
        let weights = match (place.map_or(headed, |at| at.checked_sub(1)), by, &numeric[..]) {
            (Some(at), ..) | (None, None, &[&at]) if counts.contains_key(&at) => at,
            (_, Some(asked), _) => return Err(NoSuchColumn(quoted(asked))),
            _ => return Err(Column(numeric.iter().map(|&at| at + 1).join(" and "))),
        };
        let choice = format!("the weights are those of column {}", weights + 1);
        let mut notes = Vec::from_iter((numeric != [&weights]).then_some(choice));

        let top = header.or(all.iter().position(|row| row.numbers.contains(&weights))).unwrap_or(0);
        let median = body.iter().map(|row| row.cells.len()).sorted().nth((body.len() - 1) / 2);
        let (width, mut rows) = (median.unwrap_or(0).max(heads.len()).max(weights + 1), Vec::new());
        for (at, row) in all.iter().enumerate() {
            let cell = row.cell(weights);
            let is_weight = row.numbers.contains(&weights) && !is_year(cell);
            let is_title = at < top && (cell.is_empty() || header.is_some() && !is_weight);
            let is_footnote = row.is_footnote() && !cell.contains(char::is_numeric);
            if !row.is_kept && (Some(at) == header || is_title || is_footnote) {
                notes.push(row.note("is not taken for a voter"));
                continue;
            } else if at < top && is_weight {
                row.doubt("is above the header")?;
            } else if row.numbers.last() >= Some(&width) {
                row.doubt("has a number in a cell that other rows lack, and may need quotes")?;
            }
            rows.push(row);
        }
        let blanks = |at: usize| rows.iter().filter(|row| row.cell(at).is_empty()).count();
        let others = (0..width).filter(|&at| at != weights && blanks(at) < rows.len());
        let names = others.min_by_key(|&at| (numeric.contains(&&at), blanks(at)));
        Ok(Self { rows, has_header: header.is_some(), names, weights, notes })
    }
}

fn is_among(cell: &str, words: &str) -> bool {
    words.split(',').contains(cell.to_lowercase().trim_end_matches([':', '.']))
}

/// The first row with a known heading, or else the first full row above all numbers.
fn header(rows: &[SheetRow], headings: &str) -> Option<usize> {
    let has =
        |row: &SheetRow, set| row.cells.len() > 1 && row.cells.iter().any(|c| is_among(c, set));
    // A voter whose weight is missing or mistyped must not pass for a header.
    let is_dated = |c: &str| c.split(|c: char| !c.is_numeric()).all(|n| n.is_empty() || is_year(n));
    let is_text = |cell: &String| is_dated(cell) && !is_among(cell, "n/a,#n/a,nan,tbd,-,?");
    let is_full = |row: &SheetRow| row.cells.len() > 1 && row.cells[1..].iter().all(is_text);
    let may_head = |row: &&SheetRow| row.numbers.is_empty() || is_full(row);
    let is_asked = headings != WEIGHT_HEADINGS;
    (rows.iter().position(|row| has(row, headings) && (is_asked || may_head(&row))))
        .or(rows.iter().take_while(may_head).position(|row| has(row, NAME_HEADINGS)))
        .or(rows.iter().take_while(|row| row.numbers.is_empty()).position(is_full))
        .filter(|&at| !rows[at].is_kept)
}
