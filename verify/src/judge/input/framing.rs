//! How cases are put together into one standard input.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::domain::{Case, Decimal, Domain, Grid, MAX_PLACES, words};
use crate::lang::{parse_decimal, parse_number};
use crate::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Framing {
    /// One case, and nothing else.
    Single,
    /// Cases until the end of input.
    Eof,
    /// A line with the number of cases, then the cases.
    Count,
    /// Cases, then this line.
    End(String),
}

impl Framing {
    /// The whole input, given the lines of `count` cases with their line breaks.
    pub fn frame(&self, count: usize, cases: String) -> String {
        match self {
            Self::Single | Self::Eof => cases,
            Self::Count => format!("{count}\n{cases}"),
            Self::End(terminator) => cases + terminator + "\n",
        }
    }

    /// The words of a whole input without those of the framing, and the count that it states.
    pub fn unframe<'a>(&self, input: &'a str) -> (Vec<&'a str>, Option<&'a str>) {
        let mut all = words(input).collect_vec();
        match self {
            Self::Count if !all.is_empty() => {
                let count = all.remove(0);
                return (all, Some(count));
            }
            Self::End(terminator) => {
                let first = all.len().saturating_sub(words(terminator).count());
                all.truncate(if self.is_terminator(&all[first..]) { first } else { all.len() });
            }
            _ => {}
        }
        (all, None)
    }

    /// The cases of a whole input, and the first word that a program would not read as it is meant.
    pub fn read<'t>(
        &self,
        domain: &Domain,
        input: &'t str,
    ) -> Result<(Vec<Case>, Option<&'t str>), String> {
        let (bare, count) = self.unframe(input);
        let (cases, misspelt) = domain.read_all(input, &bare).map_err(|cause| cause.to_string())?;
        let found = cases.len();
        match count.filter(|count| count.parse() != Ok(found)).map(quoted) {
            Some(count) => Err(format!("it opens with the count {count}, but has {found} cases")),
            None => Ok((cases, misspelt)),
        }
    }

    /// Whether a reader would take these words for the last line. Numbers count by value.
    pub fn is_terminator(&self, line: &[&str]) -> bool {
        let Self::End(terminator) = self else { return false };
        let value = |word| parse_number(word).map_err(|_| word);
        line.iter().copied().map(value).eq(words(terminator).map(value))
    }

    pub fn terminator(&self, domain: &Domain) -> Option<Terminator> {
        let Self::End(line) = self else { return None };
        let values = words(line).flat_map(|word| match parse_decimal(word) {
            Ok((number, places)) => {
                let grid = Grid::Places(places.min(MAX_PLACES));
                vec![grid.value(grid.nearest(&number))]
            }
            Err(_) => word.bytes().map(Decimal::from).collect(),
        });
        let (values, words) = (values.collect(), words(line).count());
        Some(Terminator { values, words, framing: self.clone(), domain: domain.clone() })
    }
}

/// The last line of an input, as values.
pub struct Terminator {
    values: Case,
    words: usize,
    framing: Framing,
    domain: Domain,
}

impl Terminator {
    /// Whether a reader would stop at this case, as its first words are the terminator's.
    #[inline]
    pub fn opens(&self, case: &[Decimal]) -> bool {
        // Where the values are all that is written, they rule out nearly every case.
        (self.domain.has_rules() || case.starts_with(&self.values)) && {
            let text = self.domain.write(case);
            self.framing.is_terminator(&words(&text).take(self.words).collect_vec())
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it must be single, eof, count, or end: and the last line, as in 'end:0 0'")]
pub struct UnknownFraming;

impl FromStr for Framing {
    type Err = UnknownFraming;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text, text.strip_prefix("end:").map(|line| words(line).join(" "))) {
            ("single", _) => Ok(Self::Single),
            ("eof", _) => Ok(Self::Eof),
            ("count", _) => Ok(Self::Count),
            (_, Some(line)) if !line.is_empty() => Ok(Self::End(line)),
            _ => Err(UnknownFraming),
        }
    }
}

impl fmt::Display for Framing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single => write!(f, "single"),
            Self::Eof => write!(f, "eof"),
            Self::Count => write!(f, "count"),
            Self::End(terminator) => write!(f, "end:{terminator}"),
        }
    }
}
