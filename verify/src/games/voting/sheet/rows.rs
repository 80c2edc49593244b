//! From text to rows of cells.

use itertools::Itertools;

use super::{MAX_PLAYERS, SheetError, SheetOptions, is_number};
use crate::text::quoted;

pub const MAX_COLUMNS: usize = 200;
/// Titles, totals and footnotes come on top of the players.
const MAX_ROWS: usize = MAX_PLAYERS + 100;

pub struct SheetRow {
    pub line: usize,
    pub cells: Vec<String>,
    /// The columns that hold numbers.
    pub numbers: Vec<usize>,
    pub is_kept: bool,
}

impl SheetRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn has_word(&self, words: &str) -> bool {
        let text = self.cells.join(" ").to_lowercase();
        text.split(|c: char| !c.is_alphabetic()).any(|word| words.split(' ').contains(word))
    }

    pub fn is_footnote(&self) -> bool {
        self.cell(0).contains(": ") || self.cell(0).starts_with(['*', '†', '#', '('])
    }

    pub fn note(&self, remark: &str) -> String {
        format!("line {}, {}, {remark}", self.line, quoted(self.cells.join(" ").trim()))
    }

    /// Stops at a doubt about this row, unless the user has said that it is a voter.
    pub fn doubt(&self, cause: &str) -> Result<(), SheetError> {
        if self.is_kept { Ok(()) } else { Err(SheetError::Row(self.line, self.note(cause))) }
    }
}

pub fn split(text: &str, options: &SheetOptions) -> Result<Vec<SheetRow>, SheetError> {
    // The separator that sets off the most numbers wins. Of equals, the last is least often text.
    let is_split = |row: &SheetRow| row.cells.len() > 1 && !row.numbers.is_empty();
    let score = |&mark: &u8| rows(text, mark, options).take(100).filter(is_split).count();
    let best = || b" ,:=|\t;".iter().copied().max_by_key(score).unwrap_or(b',');
    let separator = options.separator.unwrap_or_else(best);
    let rows = rows(text, separator, options).take(MAX_ROWS + 1).collect_vec();
    if rows.len() > MAX_ROWS || rows.iter().any(|row| row.cells.len() > MAX_COLUMNS) {
        return Err(SheetError::TooLarge);
    }
    let is_row = |line: &str| line.contains(char::is_numeric) && line.contains(separator as char);
    let has_rows = |cell: &String| cell.rsplit(['\r', '\n']).skip(1).any(is_row);
    for row in rows.iter().filter(|row| row.cells.iter().any(has_rows)) {
        row.doubt("has a quote that runs over other rows, and may need closing")?;
    }
    // `Red 33,5` and `Blue 40,5` may have decimal commas, unlike `Fund 1,50` and `Fund 2,40`.
    let stems = rows.iter().filter(|row| row.cells.len() > 1).map(|row| {
        let (stem, last) = row.cell(0).rsplit_once(' ')?;
        is_number(&format!("{last},{}", row.cell(1))).then_some(stem)
    });
    let differ = stems.collect::<Option<Vec<_>>>().is_some_and(|stems| !stems.iter().all_equal());
    if differ && separator == b',' && options.separator.is_none() {
        return Err(SheetError::Separator(rows[0].line, quoted(&rows[0].cells.join(","))));
    }
    Ok(rows)
}

/// The rows that have a letter or a digit, which leaves out rules and code fences.
fn rows(text: &str, separator: u8, options: &SheetOptions) -> impl Iterator<Item = SheetRow> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let (mut line, mut counted, by_space) = (1, 0, separator == b' ');
    let row = move |record: csv::StringRecord| {
        // The reader's position is before any empty lines that it skipped.
        let before = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[before..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count();
        counted = start;
        let width = record.len() - record.iter().rev().take_while(|c| c.trim().is_empty()).count();
        let cells = record.iter().take(width).filter(|cell| !by_space || !cell.is_empty());
        let clean = |cell: &str| cell.replace(['\u{feff}', '\u{200b}'], "").replace("**", "");
        let cells = cells.take(MAX_COLUMNS + 1).map(|cell| clean(cell).trim().to_owned());
        // Where spaces separate, the words between two numbers are one cell.
        let is_word = |cell: &String| by_space && !is_number(cell);
        let join = |a, b| if is_word(&a) && is_word(&b) { Ok(a + " " + &b) } else { Err((a, b)) };
        let cells = cells.coalesce(join).collect_vec();
        let numbers = cells.iter().positions(|cell| is_number(cell)).collect();
        SheetRow { line, cells, numbers, is_kept: options.keep.contains(&line) }
    };
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.filter(|record| record.as_slice().contains(char::is_alphanumeric)).map(row);
    rows.filter(|row| !options.skip.contains(&row.line))
}
