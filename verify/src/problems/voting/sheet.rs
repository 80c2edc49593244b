//! Names and weights from a CSV file, as a spreadsheet saves it.

use itertools::Itertools;
use rug::Rational;

use super::DecimalMark;
use crate::domain::quoted;

const WEIGHT_HEADINGS: [&str; 8] =
    ["weight", "weights", "votes", "seats", "shares", "stimmen", "sitze", "票数"];
const NAME_HEADINGS: [&str; 9] =
    ["name", "party", "player", "voter", "member", "country", "state", "shareholder", "partei"];
const TOTALS: [&str; 9] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合计", "总计"];

#[derive(Clone, Debug, PartialEq)]
pub struct Voter {
    pub name: String,
    pub weight: Rational,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub voters: Vec<Voter>,
    /// The rows that were not taken for voters.
    pub notes: Vec<String>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn is_among(&self, column: usize, words: &[&str]) -> bool {
        words.contains(&self.cell(column).to_lowercase().trim_end_matches(':'))
    }

    fn has_number(&self, column: usize) -> bool {
        DecimalMark::BOTH.iter().any(|mark| mark.read(self.cell(column)).is_some())
    }

    fn refuse(&self, column: usize, cause: &str) -> String {
        format!("line {}: the weight {} {cause}", self.line, quoted(self.cell(column)))
    }
}

impl Sheet {
    /// `column` is that of the weights, by heading or counted from 1. It and `mark` are needed only
    /// where the file leaves them in doubt.
    pub fn read(
        text: &str,
        column: Option<&str>,
        mark: Option<DecimalMark>,
    ) -> Result<Self, String> {
        // A comma may also be a decimal mark, so it is the separator only if the others do worse.
        let tables = [b',', b'|', b'\t', b';'].map(|separator| (separator, rows(text, separator)));
        let score = |(_, rows): &(u8, Vec<Row>)| {
            rows.iter()
                .filter(|row| {
                    row.cells.len() > 1 && (0..row.cells.len()).any(|at| row.has_number(at))
                })
                .count()
        };
        let (separator, rows) = tables.into_iter().max_by_key(score).unwrap_or_default();
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let numbers = |column: usize| rows.iter().filter(|row| row.has_number(column)).count();
        let most = (0..width)
            .map(numbers)
            .max()
            .filter(|&most| most > 0)
            .ok_or("there is no weight in it")?;
        let numeric = (0..width).filter(|&column| 2 * numbers(column) > most).collect_vec();
        let weights = weight_column(&rows, &numeric, column)?;
        let is_filled = |column: &usize| {
            rows.iter().any(|row| row.has_number(weights) && !row.cell(*column).is_empty())
        };
        let names = (0..width)
            .filter(|&column| column != weights)
            .filter(is_filled)
            .min_by_key(|column| numeric.contains(column));

        let (above, data) = split_off_headings(&rows, names, weights)?;
        let mut notes = above
            .iter()
            .map(|row| format!("line {} is taken for a heading", row.line))
            .collect_vec();
        if let Some(row) = data.iter().find(|row| (0..width).any(|at| is_stray(&rows, row, at))) {
            let advice = "put quotes around a cell with a comma in it";
            return Err(format!("line {}: it has a cell that other rows lack; {advice}", row.line));
        }
        let mut values = read_weights(data, weights, mark, separator)?;
        if let Some(total) =
            names.map_or(Ok(None), |names| total_row(data, &values, names, weights))?
        {
            notes.push(format!("line {} is taken for the total", total.line));
            values.pop();
        }
        let voter = |(number, (row, weight)): (usize, (&Row, Rational))| {
            let name = names.map(|names| row.cell(names)).filter(|name| !name.is_empty());
            Voter { name: name.map_or((number + 1).to_string(), Into::into), weight }
        };
        Ok(Self { voters: data.iter().zip(values).enumerate().map(voter).collect(), notes })
    }
}

/// The rows above the first voter, and the rest.
fn split_off_headings(
    rows: &[Row],
    names: Option<usize>,
    weights: usize,
) -> Result<(&[Row], &[Row]), String> {
    let is_heading = |row: &Row| names.is_some_and(|names| row.is_among(names, &NAME_HEADINGS));
    let first =
        rows.iter().position(|row| row.has_number(weights)).ok_or("that column has no weight")?;
    let has_year_heading =
        is_heading(&rows[first]) && rows[..first].iter().all(|row| row.cell(weights).is_empty());
    let (above, data) = rows.split_at(first + usize::from(has_year_heading));
    if let [earlier @ .., last] = above {
        // A first voter with a slip in the weight must not pass for a heading.
        let follows_heading = earlier
            .last()
            .is_some_and(|row| is_heading(row) || row.is_among(weights, &WEIGHT_HEADINGS));
        let is_named = is_heading(last) || last.is_among(weights, &WEIGHT_HEADINGS);
        if !is_named
            && (follows_heading || last.cell(weights).contains(|c: char| c.is_ascii_digit()))
        {
            return Err(last.refuse(weights, "is not a number"));
        }
    }
    Ok((above, data))
}

/// The last row, if it is the sum of the others and is no voter's.
fn total_row<'a>(
    rows: &'a [Row],
    values: &[Rational],
    names: usize,
    weights: usize,
) -> Result<Option<&'a Row>, String> {
    let Some((last, others)) = rows.split_last() else { return Ok(None) };
    let is_sum = values[..others.len()].iter().sum::<Rational>() == values[others.len()];
    let is_unnamed =
        last.cell(names).is_empty() && others.iter().all(|row| !row.cell(names).is_empty());
    let is_total = is_sum && (is_unnamed || last.is_among(names, &TOTALS));
    match if is_total { others } else { rows }.iter().find(|row| row.is_among(names, &TOTALS)) {
        Some(row) => Err(row.refuse(
            weights,
            "is called a total, but is not the sum of all the rows, at their end",
        )),
        None => Ok(is_total.then_some(last)),
    }
}

/// Whether this is a number in a column that most rows do not have at all.
fn is_stray(rows: &[Row], row: &Row, column: usize) -> bool {
    row.has_number(column)
        && 2 * rows.iter().take(100).filter(|row| row.cells.len() > column).count()
            <= rows.len().min(100)
        && column > 1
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

fn weight_column(rows: &[Row], numeric: &[usize], asked: Option<&str>) -> Result<usize, String> {
    let headed = |headings: &[&str], column: &usize| {
        rows.iter().take(10).any(|row| row.is_among(*column, headings))
    };
    if let Some(asked) = asked {
        let by_heading =
            numeric.iter().copied().find(|column| headed(&[&asked.to_lowercase()], column));
        let by_number = asked.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        return by_heading
            .or(by_number)
            .ok_or_else(|| format!("no column of numbers is headed {}", quoted(asked)));
    }
    let counts_rows = |column: usize| {
        let numbers = rows
            .iter()
            .filter(|row| row.has_number(column))
            .map(|row| row.cell(column).parse::<usize>().ok());
        let numbers = numbers.collect_vec();
        column == 0
            && numbers.len() > 2
            && [0, 1]
                .iter()
                .any(|&first| numbers.iter().copied().eq((first..first + numbers.len()).map(Some)))
    };
    // Numbers under no heading may be the decimals of the weights.
    let has_heading = |&column: &usize| {
        rows.iter().any(|row| !row.cell(column).is_empty() && !row.has_number(column))
    };
    let only =
        |keep: &dyn Fn(&usize) -> bool| numeric.iter().copied().filter(keep).exactly_one().ok();
    let found = only(&|_| true).or_else(|| {
        only(&|column| headed(&WEIGHT_HEADINGS, column) && numeric.iter().all(has_heading))
    });
    found.or_else(|| only(&|&column| !counts_rows(column))).ok_or_else(|| {
        let columns = numeric.iter().map(|column| column + 1).join(" and ");
        format!("columns {columns} all hold numbers; choose the weights with --column, or if those are decimal commas, save the file with semicolons")
    })
}

/// The whole column is read with one decimal mark.
fn read_weights(
    rows: &[Row],
    column: usize,
    mark: Option<DecimalMark>,
    separator: u8,
) -> Result<Vec<Rational>, String> {
    if let Some(row) = rows.iter().find(|row| {
        row.cell(column).ends_with('%') != rows[0].cell(column).ends_with('%')
            && row.has_number(column)
    }) {
        return Err(row.refuse(column, "differs from the first in its percent sign"));
    }
    let read = |mark: DecimalMark| -> Result<Vec<Rational>, &Row> {
        rows.iter()
            .map(|row| mark.read(row.cell(column)).filter(|weight| *weight >= 0).ok_or(row))
            .collect()
    };
    match mark.map_or(DecimalMark::BOTH, |mark| [mark; 2]).map(read) {
        [Err(a), Err(b)] => {
            let row = if a.line > b.line { a } else { b };
            let cause = match (row.has_number(column), row.cell(column).starts_with('-')) {
                (true, true) => "is negative",
                (true, false) => "has another decimal mark than the rest",
                (false, _) => "is not a number",
            };
            Err(row.refuse(column, cause))
        }
        [Ok(point), Ok(comma)] => {
            // Where commas separate cells, a point is a decimal mark.
            let is_in_doubt = |row: &Row| separator != b',' || row.cell(column).contains(',');
            let mut doubtful = itertools::izip!(rows, &point, &comma)
                .filter(|(row, a, b)| a != b && is_in_doubt(row));
            match doubtful.next() {
                Some((row, ..)) => Err(row.refuse(
                    column,
                    "could have decimals or thousands; say --decimal point or --decimal comma",
                )),
                None => Ok(point),
            }
        }
        [Ok(weights), _] | [_, Ok(weights)] => Ok(weights),
    }
}
