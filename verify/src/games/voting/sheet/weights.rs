//! From a column of cells to numbers, all with one decimal mark and one unit.

use rug::Rational;

use super::SheetError::{self, Mark, NoWeight, Weight};
use super::rows::SheetRow;
use super::{DecimalMark, Layout, unit};
use crate::text::quoted;

pub fn read(layout: &Layout, mark: Option<DecimalMark>) -> Result<Vec<Rational>, SheetError> {
    let (rows, at) = (&layout.rows, layout.weights);
    let sign = unit(rows.first().ok_or(NoWeight)?.cell(at));
    let weight = |mark: DecimalMark, row: &SheetRow| match mark.read(row.cell(at)) {
        None if row.numbers.contains(&at) => Err("has another decimal mark than the rest"),
        None => Err("is not a number"),
        Some(weight) if weight < 0 => Err("is negative"),
        _ if unit(row.cell(at)) != sign => Err("has another percent or currency sign"),
        Some(weight) => Ok(weight),
    };
    let read = |mark| -> Result<Vec<_>, _> {
        rows.iter().enumerate().map(|(i, row)| weight(mark, row).map_err(|why| (i, why))).collect()
    };
    let cell = |i: usize| quoted(rows[i].cell(at));
    match mark.map_or(DecimalMark::BOTH, |mark| [mark; 2]).map(read) {
        [Err(a), Err(b)] => Err(a.max(b)).map_err(|(i, why)| Weight(rows[i].line, cell(i), why)),
        [Ok(point), Ok(comma)] => match (0..rows.len()).find(|&i| point[i] != comma[i]) {
            // A percentage has no thousands, and dollars, pounds and yen group theirs with commas.
            Some(_) if sign == Some('%') => Ok(point.min(comma)),
            Some(_) if point > comma && matches!(sign, Some('$' | '£' | '¥')) => Ok(point),
            doubt => doubt.map_or(Ok(point), |i| Err(Mark(rows[i].line, cell(i)))),
        },
        [Ok(weights), _] | [_, Ok(weights)] => Ok(weights),
    }
}
