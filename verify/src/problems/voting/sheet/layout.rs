//! Which rows of a sheet are voters, and which columns their names and weights.

use itertools::Itertools;

use super::rows::Row;
use crate::domain::quoted;

const WEIGHT_HEADINGS: [&str; 8] =
    ["weight", "weights", "votes", "seats", "shares", "stimmen", "sitze", "票数"];
const NAME_HEADINGS: [&str; 9] =
    ["name", "party", "player", "voter", "member", "country", "state", "shareholder", "partei"];
const COUNTER_HEADINGS: [&str; 6] = ["", "#", "no", "nr", "id", "rank"];

pub struct Layout<'a> {
    /// Titles, the header and footnotes.
    pub left_out: Vec<&'a Row>,
    pub data: &'a [Row],
    pub names: Option<usize>,
    pub weights: usize,
    /// Whether other columns hold numbers too.
    pub has_choice: bool,
}

impl<'a> Layout<'a> {
    /// `asked` is the column of weights, by heading or counted from 1.
    pub fn of(rows: &'a [Row], asked: Option<&str>) -> Result<Self, String> {
        let is_footnote = |row: &Row| {
            let text = row.cells.iter().filter(|cell| !cell.is_empty()).exactly_one();
            text.is_ok_and(|text| text.contains(": ") || text.starts_with('*'))
        };
        let (rows, below) = rows
            .split_at(rows.len() - rows.iter().rev().take_while(|row| is_footnote(row)).count());
        let (above, data) =
            rows.split_at(first_voter(rows, asked).ok_or("there is no weight in it")?);
        let width = data.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let numbers = |column: usize| data.iter().filter(|row| row.has_number(column)).count();
        let most = (0..width)
            .map(numbers)
            .max()
            .filter(|&most| most > 0)
            .ok_or("there is no weight in it")?;
        let numeric = (0..width).filter(|&column| 2 * numbers(column) > most).collect_vec();
        let weights = weight_column(above.last(), data, &numeric, asked)?;

        // A first voter with a slip in the weight must not pass for a heading.
        let is_slip = |row: &&Row| {
            !is_header(row, asked) && row.cell(weights).starts_with(|c: char| c.is_ascii_digit())
        };
        if let Some(row) = above.last().filter(is_slip) {
            return Err(row.refuse(weights, "is not a number"));
        }
        for column in weights.max(1) + 1..width {
            let is_rare =
                2 * rows.iter().filter(|row| row.cells.len() > column).count() <= rows.len();
            if let Some(row) = data.iter().find(|row| is_rare && row.has_number(column)) {
                let advice = "put quotes around a cell with a comma in it";
                return Err(format!(
                    "line {}: it has a cell that other rows lack; {advice}",
                    row.line
                ));
            }
        }

        let filled = |column: usize| data.iter().filter(|row| !row.cell(column).is_empty()).count();
        let others = (0..width).filter(|&column| column != weights && filled(column) > 0);
        let names =
            others.min_by_key(|&column| (numeric.contains(&column), data.len() - filled(column)));
        Ok(Self {
            left_out: above.iter().chain(below).collect(),
            data,
            names,
            weights,
            has_choice: numeric != [weights],
        })
    }
}

fn is_header(row: &Row, asked: Option<&str>) -> bool {
    // A small number is a column's place, and no heading.
    let asked =
        asked.filter(|asked| !asked.parse().is_ok_and(|place: usize| place <= row.cells.len()));
    let has_only_years =
        (0..row.cells.len()).all(|column| !row.has_number(column) || is_year(row.cell(column)));
    let is_asked = asked.is_some_and(|asked| row.has_any(&[&asked.to_lowercase()]));
    is_asked || (has_only_years && (row.has_any(&WEIGHT_HEADINGS) || row.has_any(&NAME_HEADINGS)))
}

pub fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year: u16| (1901..2100).contains(&year))
}

/// Every row below a header that is known for one is a voter, with a weight or without.
fn first_voter(rows: &[Row], asked: Option<&str>) -> Option<usize> {
    let is_title =
        |row: &&Row| (0..row.cells.len()).all(|at| !row.has_number(at) || is_year(row.cell(at)));
    let top = rows.iter().take_while(is_title).count();
    let header = rows.iter().take(top.min(20) + 1).rposition(|row| is_header(row, asked));
    header.map(|header| header + 1).or_else(|| rows.iter().position(Row::has_numbers))
}

fn weight_column(
    header: Option<&Row>,
    data: &[Row],
    numeric: &[usize],
    asked: Option<&str>,
) -> Result<usize, String> {
    let headed = |headings: &[&str]| {
        let columns = header
            .iter()
            .flat_map(|row| (0..row.cells.len()).filter(|&at| row.is_among(at, headings)));
        columns.exactly_one().ok()
    };
    if let Some(asked) = asked {
        let place = asked
            .parse()
            .ok()
            .filter(|&place| data.iter().any(|row| (1..=row.cells.len()).contains(&place)));
        let found =
            place.map(|place: usize| place - 1).or_else(|| headed(&[&asked.to_lowercase()]));
        return found.ok_or_else(|| format!("there is no one column {}", quoted(asked)));
    }

    // Numbers under no heading may be the decimals of the weights.
    let is_headed = |&column: &usize| header.is_some_and(|row| !row.cell(column).is_empty());
    let counts_rows = |&column: &usize| {
        let counts_from = |first: usize| {
            data.iter().zip(first..).all(|(row, number)| row.cell(0) == number.to_string())
        };
        let has_names = data.iter().all(|row| (1..row.cells.len()).any(|at| !row.has_number(at)));
        column == 0
            && has_names
            && header.is_none_or(|row| row.is_among(0, &COUNTER_HEADINGS))
            && (counts_from(0) || counts_from(1))
    };
    let rivals = numeric
        .iter()
        .copied()
        .filter(|column| numeric.len() == 1 || !counts_rows(column))
        .collect_vec();
    let by_heading = headed(&WEIGHT_HEADINGS).filter(|_| rivals.iter().all(is_headed));
    by_heading.or(rivals.iter().copied().exactly_one().ok()).ok_or_else(|| {
        let columns = rivals.iter().map(|column| column + 1).join(" and ");
        format!("columns {columns} hold numbers; choose the weights with --column, or if those are decimal commas, save the file with semicolons")
    })
}
