//! Answers of several lines as a report shows them, with the first difference marked.

use bstr::ByteSlice;
use itertools::Itertools;

use super::output::{filled_lines, is_blank, words};
use crate::text::{counted, printable, shortened};

/// The lines that are shown before the marked one, and in all.
const BEFORE: usize = 3;
const SHOWN: usize = 8;
const COLUMNS: usize = 100;

/// Returns `None` if neither answer has several lines. `word` numbers the first word that differs.
pub fn marked(expected: &[u8], got: &[u8], word: Option<usize>) -> Option<[Option<String>; 2]> {
    let other = |text| words(text).nth(word?);
    let shown = |text, other| (!is_blank(text)).then(|| one(text, word, other));
    (filled_lines(expected).max(filled_lines(got)) > 1)
        .then(|| [shown(expected, other(got)), shown(got, other(expected))])
}

fn one(text: &[u8], word: Option<usize>, other: Option<&[u8]>) -> String {
    let lines = text.trim_ascii_end().lines().collect_vec();
    let in_line =
        |line: usize| words(lines[line]).enumerate().map(move |(nth, own)| (line, nth, own));
    let place = word.map(|word| (0..lines.len()).flat_map(in_line).nth(word));
    let line = place.map_or(0, |place| place.map_or(lines.len(), |(line, ..)| line));
    let first = line.saturating_sub(BEFORE).min(lines.len().saturating_sub(SHOWN));
    let left_out =
        |count: usize| (count > 0).then(|| format!("… {} …", counted(count as u64, "line")));

    let mut shown = Vec::from_iter(left_out(first));
    for (at, text) in lines.iter().enumerate().skip(first).take(SHOWN) {
        let plain = |bytes: &[u8]| printable(&bytes[..bytes.len().min(8 * COLUMNS)]);
        let Some((_, nth, own)) = place.flatten().filter(|_| at == line) else {
            shown.push(shortened(&plain(&bstr::join(" ", words(text).take(COLUMNS))), COLUMNS));
            continue;
        };
        // In a long word, such as a row of a map, the mark goes under the first letter that differs.
        let same = other.filter(|_| own.len() > 2 && own.is_ascii() && !own[0].is_ascii_digit());
        let same =
            same.map_or(0, |other| own.iter().zip(other).take_while(|(a, b)| a == b).count());
        let whole = bstr::join(" ", words(text));
        let offset = words(text).take(nth).map(|word| word.len() + 1).sum::<usize>() + same;
        let (start, dots) =
            if offset > COLUMNS * 2 / 3 { (offset - COLUMNS / 3, "…") } else { (0, "") };
        let indent = dots.chars().count() + plain(&whole[start..offset]).chars().count();
        shown.push(format!("{dots}{}", shortened(&plain(&whole[start..]), COLUMNS)));
        shown.push(format!("{:indent$}^ line {}", "", at + 1));
    }
    shown.extend(left_out(lines.len().saturating_sub(first + SHOWN)));
    shown.extend(matches!(place, Some(None)).then(|| "^ it ends here".into()));
    shown.join("\n")
}
