//! Tells voters from totals, quota lines and dated notes, which have a number too.

use itertools::Itertools;
use rug::Rational;

use super::{Layout, Sheet, SheetError, Voter, is_year};

const TOTALS: &str = "total totals subtotal sum summe gesamt insgesamt totale 合计 总计";
const REMARKS: &str = "majority quota quorum threshold needed required table";

pub fn set_aside(mut weights: Vec<Rational>, layout: Layout) -> Result<Sheet, SheetError> {
    let (rows, last, mut notes) = (&layout.rows, layout.rows.len() - 1, layout.notes);
    let name = |at: usize| layout.names.zip(rows.get(at)).map_or("", |(at, row)| row.cell(at));
    let are_named = 2 * (0..=last).filter(|&at| !name(at).is_empty()).count() > last;
    let is_labelled = |at: usize| rows[at].has_word(TOTALS) || are_named && name(at).is_empty();
    // `A` and `B`, or `Fund 1` and `Fund 2`, are names of one series, and so are voters.
    let stem = |at| name(at).strip_suffix(|c: char| c.is_ascii_alphanumeric());
    let is_serial = |at: usize| stem(at).is_some() && stem(at) == stem(at.abs_diff(1));
    let values = weights.iter().map(Rational::to_f64).collect_vec();
    // Only a name and a sum together make a total, which then vouches for the rows in it.
    let is_total = is_labelled(last) && is_sum(values[last], &values[..last], 0.01);
    let is_counted_twice = |at| is_labelled(at) && is_sum(values[last], &[values[at]; 2], 0.01);
    if is_total && !rows[last].is_kept && !(0..last).any(is_counted_twice) {
        notes.push(rows[last].note("is taken for the total"));
        weights.pop();
    }
    for (at, row) in rows.iter().enumerate().filter(|_| weights.len() > last) {
        let is_end = at == last || at == 0 && !layout.has_header;
        let is_lone_2000 = values[at] == 2000.0 && values.iter().sum::<f64>() < 3000.0;
        if is_labelled(at) || row.has_word(REMARKS) {
            row.doubt("could be a total, the quota or a heading, by its name or its lack of one")?;
        } else if row.is_footnote() && !rows[last / 2].is_footnote() {
            row.doubt("could be a footnote")?;
        } else if last == 0 && row.cell(layout.weights).contains(' ') {
            row.doubt("could be several weights, which need a line each")?;
        } else if is_serial(at) || is_serial(at + 1) {
            continue;
        } else if is_end && (is_year(row.cell(layout.weights)) || is_lone_2000) {
            row.doubt("could be a year in a heading or a footnote")?;
        } else if let Some(cause) = derived(&values[..at], values[at], &values[at + 1..]) {
            row.doubt(cause)?;
        }
    }
    let label = |at| if name(at).is_empty() { (at + 1).to_string() } else { name(at).into() };
    let voters = (0..).zip(weights).map(|(at, weight)| Voter { name: label(at), weight });
    Ok(Sheet { voters: voters.collect(), notes })
}

fn is_sum(value: f64, parts: &[f64], tolerance: f64) -> bool {
    (parts.iter().sum::<f64>() - value).abs() < tolerance * value
}

/// How a weight could follow from the others.
fn derived(above: &[f64], own: f64, below: &[f64]) -> Option<&'static str> {
    let (others, count) = (above.iter().chain(below).sum::<f64>(), above.len() + below.len());
    let falls = |part: &[f64]| part.iter().rev().is_sorted();
    let is_ranked = falls(&[above, &[own], below].concat());
    // Among many small weights some run adds up by chance, so there it must be large.
    let lengths = (2..50).filter(|length| (length * count) as f64 <= own || count < 8);
    let mut runs = lengths.flat_map(|n| [above.rchunks_exact(n).next(), below.get(..n)]).flatten();
    // Weights that add up to 100 are percentages, of which the first may well be a half or a third.
    let is_top = above.is_empty() && !is_sum(100.0, &[own, others], 1e-9);
    let (side, half) = (if is_top { below } else { above }, (others / 2.0).floor());
    if side.len() > 1 && is_sum(own, side, 0.02) {
        Some("could be a total or a subtotal, as it is about the sum of the rows on one side")
    } else if half >= 5.0 && own == half + 1.0 && (is_top || below.is_empty()) {
        Some("could be the quota, as it is a bare majority of the others")
    } else if below.is_empty() && count > 2 && (own > others || falls(above) && own > half) {
        Some("could be a total or the quota, as it is last and large")
    } else {
        let is_subtotal = !is_ranked && runs.any(|run| is_sum(own, run, 1e-9));
        is_subtotal.then_some("could be a subtotal, as it is the sum of its neighbours")
    }
}
