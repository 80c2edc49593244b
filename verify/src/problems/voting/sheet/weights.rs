//! From a column of cells to numbers.

use rug::Rational;

use super::rows::Row;
use crate::problems::voting::DecimalMark;

/// The whole column is read with one decimal mark.
pub fn read_weights(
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
