//! From the lines of a table of payoffs to its cells.

use super::file::NumberedLine;
use crate::lang::{NumberError, parse_decimal};

/// The first of `|`, tab, `;` and `,` that divides the last row, or else a space.
pub fn separator((_, last): NumberedLine) -> char {
    let divides = |&separator: &char| {
        let cells = split(last, separator);
        // In `3,3 0,5` the spaces divide, and the commas are inside the cells.
        let joins_numbers = |cell: &&str| {
            cell.rsplit_once(' ').is_some_and(|(rest, number)| {
                is_number(number) && rest.rsplit(' ').next().is_some_and(is_number)
            })
        };
        cells.len() > 1 && !cells.iter().any(joins_numbers)
    };
    ['|', '\t', ';', ','].into_iter().find(divides).unwrap_or(' ')
}

/// Brackets and quotes keep a cell together. Empty cells are left out at the end, and between spaces.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0usize, false);
    let divides = |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_quoted && (c == separator || separator == ' ' && c.is_whitespace())
    };
    let text = if separator == '|' { text.trim().strip_prefix('|').unwrap_or(text) } else { text };
    let is_padding = |c: char| c.is_whitespace() || "\"*\u{200b}".contains(c);
    let mut cells: Vec<_> = text.split(divides).map(|cell| cell.trim_matches(is_padding)).collect();
    cells.retain(|cell| separator != ' ' || !cell.is_empty());
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// The two numbers of `(3, 5)`, `[3; 5]` or `3,5`.
pub fn pair(cell: &str) -> Option<[&str; 2]> {
    let bracketed = cell.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    let (first, second) = bracketed.unwrap_or(cell).split_once([',', ';'])?;
    Some([first, second].map(str::trim)).filter(|pair| pair.iter().all(|word| is_number(word)))
}

/// Whether a word is spelt as a number. Its exponent is not worked out, which could take long.
pub fn is_number(word: &str) -> bool {
    word.replace('−', "-").split(['/', 'e', 'E']).all(|part| {
        !matches!(parse_decimal(part), Err(NumberError::Malformed | NumberError::Comma))
    })
}
