//! Wrong answers with which a checker is tried out.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::judge::compare::output::words;

/// Answers of which just one is right.
const OPPOSITES: [[&str; 2]; 6] = [
    ["YES", "NO"],
    ["Yes", "No"],
    ["yes", "no"],
    ["POSSIBLE", "IMPOSSIBLE"],
    ["Possible", "Impossible"],
    ["possible", "impossible"],
];

/// A checker must be seen to reject a spoilt answer of the last of these kinds that it has accepted.
#[derive(Clone, Copy, PartialEq)]
pub enum AnswerKind {
    Blank,
    Words,
    Numbers,
}

/// Answers that are most likely wrong. They look like `answer` as far as they can, as rejecting a
/// word for a number shows nothing about a checker's verdict on values.
pub fn spoilt(answer: &[u8], kind: AnswerKind, worded: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let each_word = |change: &dyn Fn(&str) -> String| {
        let line =
            |line: &[u8]| words(line).map(|word| change(&word.to_str_lossy())).join(" ") + "\n";
        answer.lines().map(line).collect::<String>().into_bytes()
    };
    let each_digit = |change: fn(u8) -> u8| {
        answer.iter().map(|&byte| if byte.is_ascii_digit() { change(byte) } else { byte }).collect()
    };
    let each_number =
        |new: &str| each_word(&|word| if word.parse::<f64>().is_ok() { new } else { word }.into());
    let opposite = each_word(&|word| {
        let pair = OPPOSITES.iter().find(|pair| pair.contains(&word));
        pair.map_or(word, |&[yes, no]| if word == yes { no } else { yes }).into()
    });
    let mut spoilt = match kind {
        AnswerKind::Blank => vec![b"987654321\n".into(), b"nonsense\n".into()],
        AnswerKind::Words => [&[opposite], worded].concat(),
        AnswerKind::Numbers => vec![
            each_digit(|digit| b'1' + (digit - b'0') % 9),
            each_digit(|_| b'0'),
            each_number("987654321"),
            each_number("-987654321"),
        ],
    };
    spoilt.retain(|other| words(other).ne(words(answer)));
    if spoilt.is_empty() {
        spoilt.push(each_word(&|_| "nonsense".into()));
    }
    spoilt.into_iter().unique().collect()
}
