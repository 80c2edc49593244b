//! From the text of a CSV file to its cells.

use crate::domain::quoted;
use crate::problems::voting::DecimalMark;

pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn is_among(&self, column: usize, words: &[&str]) -> bool {
        words.contains(&self.cell(column).to_lowercase().trim_end_matches([':', '.']))
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        (0..self.cells.len()).any(|column| self.is_among(column, words))
    }

    pub fn has_number(&self, column: usize) -> bool {
        DecimalMark::BOTH.iter().any(|mark| mark.read(self.cell(column)).is_some())
    }

    pub fn has_numbers(&self) -> bool {
        (0..self.cells.len()).any(|column| self.has_number(column))
    }

    pub fn refuse(&self, column: usize, cause: &str) -> String {
        format!("line {}: the weight {} {cause}", self.line, quoted(self.cell(column)))
    }
}

/// The separator and the rows. A comma may also be a decimal mark or part of a title, so it is the
/// separator only if the others do worse.
pub fn split(text: &str) -> (u8, Vec<Row>) {
    let score = |(separator, rows): &(u8, Vec<Row>)| {
        let hides_cells = |row: &Row| {
            *separator == b',' && row.cells.iter().any(|cell| cell.contains([';', '\t']))
        };
        rows.iter()
            .filter(|row| row.cells.len() > 1 && row.has_numbers() && !hides_cells(row))
            .count()
    };
    let tables = [b',', b'|', b'\t', b';'].map(|separator| (separator, rows(text, separator)));
    tables.into_iter().max_by_key(score).unwrap_or_default()
}

/// The rows that are not empty.
fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    let row = |record: csv::StringRecord| {
        // The reader's position is before any empty lines that it skipped.
        let before = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[before..].trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64;
        counted = start;
        let trim = |cell: &str| {
            cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}".contains(c))
                .to_owned()
        };
        Row { line, cells: record.iter().map(trim).collect() }
    };
    reader
        .records()
        .flatten()
        .map(row)
        .filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
        .collect()
}
