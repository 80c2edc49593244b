//! Answers that open with their place in the input, as in `Case #3: 42`.
//!
//! A case has other places in the reference's run, the subject's and the rerun. So answers
//! are compared as if each case were the first.

use std::borrow::Cow;

use crate::judge::compare::output::words;

/// Whether an answer opens as in `Case #3` or `Case 3:`.
pub fn is_case_label(answer: &[u8]) -> bool {
    let mut words = words(answer);
    words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"case"))
        && words.next().is_some_and(|number| number.starts_with(b"#") || number.ends_with(b":"))
}

/// Renumbers a label such as `Case #3:` from `from` to `to`. `None` if the answer has another number.
pub fn renumbered(answer: &[u8], from: usize, to: usize) -> Option<Vec<u8>> {
    let (label, rest) = answer.split_at(answer.iter().take(40).position(u8::is_ascii_digit)?);
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_from = rest[..digits] == *itoa::Buffer::new().format(from).as_bytes();
    is_from.then(|| [label, to.to_string().as_bytes(), &rest[digits..]].concat())
}

/// The answer with the numbers 1 and `place` swapped, so that a wrong number stays wrong.
pub fn swapped(answer: &[u8], place: usize) -> Cow<'_, [u8]> {
    let swapped = renumbered(answer, 1, place).or_else(|| renumbered(answer, place, 1));
    swapped.map_or(answer.into(), Cow::Owned)
}
