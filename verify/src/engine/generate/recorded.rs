//! Cases kept in text files: one on each line, with anything after `#` a comment. Cases that must
//! reach a program in one input share a line, with `|` between them.

use crate::domain::{Case, CaseError, Domain, words};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BadLine {
    pub line: usize,
    pub cause: CaseError,
}

/// Reads a file's cases, each of which must lie in `limits`.
pub fn parse(text: &str, limits: &Domain) -> Result<Vec<Case>, BadLine> {
    Ok(parse_lines(text, limits)?.concat())
}

/// The same, with the cases of each line kept together.
pub fn parse_lines(text: &str, limits: &Domain) -> Result<Vec<Vec<Case>>, BadLine> {
    let lines = lines(text, Some(limits));
    lines.map(|(line, cases)| cases.map_err(|cause| BadLine { line, cause })).collect()
}

/// The cases on each line that holds any, with its number. With no limits, each is an error.
pub fn lines<'a>(
    text: &'a str,
    limits: Option<&'a Domain>,
) -> impl Iterator<Item = (usize, Result<Vec<Case>, CaseError>)> + 'a {
    // A carriage return alone also ends a line, or a comment would swallow the cases after it.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let has_hash = limits.is_some_and(|limits| limits.has_character(b'#'));
    let read = move |line: &str| {
        limits.map_or(Err(CaseError::Extra(line.into())), |limits| limits.read_sequence(line))
    };
    (1..).zip(lines).filter_map(move |(number, line)| {
        let bare = without_comment(line, has_hash);
        // A line of a map can look like a comment, but a comment is hardly ever a case.
        let whole = (has_hash && bare.len() < line.len()).then(|| read(line).ok()).flatten();
        Some((number, whole.map(Ok).or_else(|| words(bare).next().map(|_| read(bare)))?))
    })
}

/// Where a case can have a `#`, only one with a space on each side starts a comment.
fn without_comment(line: &str, has_hash: bool) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| {
        let (before, after) = (line[..at].chars().next_back(), line[at + 1..].chars().next());
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        (before.is_none_or(is_space) && after.is_none_or(is_space))
            || (!has_hash && before != Some('\\'))
    };
    line.match_indices('#').find(starts_comment).map_or(line, |(at, _)| &line[..at])
}
