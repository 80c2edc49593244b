//! How cases are put together into one standard input.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Cases until the end of input.
    Eof,
    /// Cases, then this line.
    End(String),
}

impl Framing {
    /// The whole input, given the cases' lines with their line breaks.
    pub fn frame(&self, cases: &str) -> String {
        match self {
            Self::Eof => cases.to_owned(),
            Self::End(terminator) => format!("{cases}{terminator}\n"),
        }
    }
}

impl fmt::Display for Framing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Eof => write!(f, "eof"),
            Self::End(terminator) => write!(f, "end:{terminator}"),
        }
    }
}
