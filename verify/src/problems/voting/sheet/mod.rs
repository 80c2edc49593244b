//! Names and weights from a CSV file, as a spreadsheet saves it.

mod layout;
mod rows;
mod weights;

use itertools::Itertools;
use rug::Rational;

use super::DecimalMark;
use layout::{Layout, is_year};
use rows::Row;

const TOTALS: [&str; 9] =
    ["total", "totals", "sum", "summe", "gesamt", "insgesamt", "totale", "合计", "总计"];

#[derive(Clone, Debug, PartialEq)]
pub struct Voter {
    pub name: String,
    pub weight: Rational,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub voters: Vec<Voter>,
    /// Each choice that was made in reading it.
    pub notes: Vec<String>,
}

impl Sheet {
    /// `column` is that of the weights, by heading or counted from 1. It and `mark` are needed only
    /// where the file leaves them in doubt.
    pub fn read(
        text: &str,
        column: Option<&str>,
        mark: Option<DecimalMark>,
    ) -> Result<Self, String> {
        let (separator, rows) = rows::split(text);
        let layout = Layout::of(&rows, column)?;
        let Layout { data, names, weights, .. } = layout;
        let mut values = weights::read_weights(data, weights, mark, separator)?;
        let mut notes = layout
            .left_out
            .iter()
            .map(|row| format!("line {} is not taken for a voter", row.line))
            .collect_vec();
        notes.extend(
            layout.has_choice.then(|| format!("the weights are those of column {}", weights + 1)),
        );

        let sum: Rational = values.iter().sum();
        let (first, last) = (&data[0], &data[data.len() - 1]);
        let is_sum = data.len() > 1 && sum == Rational::from(&values[data.len() - 1] * 2u8);
        if is_sum && is_called_total(last, &layout) {
            notes.push(format!("line {} is taken for the total", last.line));
            values.pop();
        } else if is_sum && data.len() > 2 && names.is_some() {
            notes.push(format!(
                "line {} is the sum of the others, but is taken for a voter",
                last.line
            ));
        }
        if let Some(row) = data[..values.len()].iter().find(|row| row.has_any(&TOTALS)) {
            return Err(row.refuse(
                weights,
                "is called a total, but is not the sum of all the rows, at their end",
            ));
        }
        let has_header = layout
            .left_out
            .iter()
            .any(|row| row.line < first.line && !row.cell(weights).is_empty());
        let is_odd_year = is_year(first.cell(weights)) && !first.cell(weights).ends_with("00");
        if is_odd_year
            && !has_header
            && names.is_some()
            && values[1..].iter().all(|other| *other < 1000)
            && values.len() > 1
        {
            let year = first.cell(weights);
            return Err(first.refuse(weights, &format!("could be a year in a heading; if so say --column {year}, and if not add a header row")));
        }

        let voter = |(number, (row, weight)): (usize, (&Row, Rational))| {
            let name = names.map(|names| row.cell(names)).filter(|name| !name.is_empty());
            Voter { name: name.map_or((number + 1).to_string(), Into::into), weight }
        };
        Ok(Self { voters: data.iter().zip(values).enumerate().map(voter).collect(), notes })
    }
}

/// Whether a row has a word for a total anywhere, or is the only one without a name.
fn is_called_total(row: &Row, Layout { data, names, .. }: &Layout) -> bool {
    let is_unnamed = |names: usize| {
        data.iter()
            .filter(|other| other.cell(names).is_empty())
            .map(|other| other.line)
            .eq([row.line])
    };
    let text = row.cells.join(" ").to_lowercase();
    names.is_some_and(is_unnamed)
        || text.split(|c: char| !c.is_alphabetic()).any(|word| TOTALS.contains(&word))
}
