//! Holds an output to a reference's, word by word.

use bstr::ByteSlice;
use counterplay_core::exact::rounding::nearest_double;
use itertools::{EitherOrBoth, Itertools};
use rug::Rational;

use super::output::{is_nan, is_nan_or_infinite, kind_of_wrong, words};
use super::{BadLeeway, Kind};
use crate::domain::number::parse_decimal;

#[derive(Clone, Debug, Default)]
pub struct Tokens {
    tolerance: Option<Rational>,
    ignore_case: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    /// How many words agree before it.
    pub word: usize,
    pub kind: Kind,
}

impl Tokens {
    pub fn new(tolerance: Option<Rational>, ignore_case: bool) -> Result<Self, BadLeeway> {
        if tolerance.as_ref().is_some_and(|tolerance| *tolerance < 0 || *tolerance >= 1) {
            let cause = "the tolerance must be at least 0 and below 1; for a millionth, write 1e-6";
            return Err(BadLeeway(cause.into()));
        }
        Ok(Self { tolerance, ignore_case })
    }

    pub fn is_exact(&self) -> bool {
        self.tolerance.is_none()
    }

    /// Whether no output could be held to this one, as it has a nan where numbers are compared.
    pub fn is_unusable(&self, expected: &[u8]) -> bool {
        self.tolerance.is_some() && words(expected).any(is_nan)
    }

    pub fn difference(&self, expected: &[u8], got: &[u8]) -> Option<Difference> {
        let mut pairs = words(expected).zip_longest(words(got)).enumerate();
        pairs.find_map(|(word, pair)| {
            let kind = match pair {
                EitherOrBoth::Both(right, own) if self.agree(right, own) => return None,
                EitherOrBoth::Both(right, own)
                    if is_nan_or_infinite(own) && number(right).is_some() =>
                {
                    Kind::NotANumber
                }
                EitherOrBoth::Left(_) => Kind::MissingOutput,
                // A reference may itself print in some other encoding.
                _ if !expected.is_utf8() => Kind::WrongAnswer,
                _ => kind_of_wrong(got),
            };
            Some(Difference { word, kind })
        })
    }

    fn agree(&self, right: &[u8], own: &[u8]) -> bool {
        if right == own || (self.ignore_case && right.to_lowercase() == own.to_lowercase()) {
            return self.tolerance.is_none() || !is_nan(own);
        }
        let is_close = |tolerance: &Rational| {
            let (right, own) = (number(right)?, number(own)?);
            Some((own - &right).abs() <= right.abs().max(1.into()) * tolerance)
        };
        self.tolerance.as_ref().and_then(is_close).unwrap_or(false)
    }

    pub fn describe(&self) -> String {
        let case = if self.ignore_case { ", in either case" } else { "" };
        let numbers = self.tolerance.as_ref().map_or(String::new(), |tolerance| {
            format!("; numbers within {:e}, absolute or relative", nearest_double(tolerance))
        });
        format!("the reference's words{case}{numbers}")
    }
}

pub(super) fn number(word: &[u8]) -> Option<Rational> {
    Some(parse_decimal(word.to_str().ok()?).ok()?.0)
}
