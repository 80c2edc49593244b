//! What can be wrong with a text, and why an evaluation can end without a value.

use std::fmt;

use winnow::stream::Offset;

use super::Value;

/// What is wrong with a declaration or with equations, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SourceError {
    pub cause: String,
    source_text: String,
    /// Bytes into the text.
    pub offset: usize,
}

impl SourceError {
    pub fn new(source: &str, offset: usize, cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), source_text: source.to_owned(), offset }
    }

    /// An error that points at `part`, which is a slice of `source`.
    pub fn at(source: &str, part: &str, cause: impl ToString) -> Self {
        Self::new(source, part.offset_from(&source), cause)
    }
}

/// The cause, the line, and a caret under the place.
impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CONTEXT: usize = 70;
        let (before, after) = self.source_text.split_at(self.offset);
        let before = before.rsplit('\n').next().unwrap_or(before);
        let after = after.lines().next().unwrap_or(after);
        let column = before.chars().count();
        let skipped = column.saturating_sub(CONTEXT);
        let shown = before.chars().chain(after.chars()).skip(skipped).take(2 * CONTEXT);
        let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let indent = column - skipped;
        write!(f, "{}\n  {shown}\n  {:indent$}^", self.cause, "")
    }
}

/// Why there is no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Intervals of this precision cannot tell. A higher one may.
    Undecided,
    /// The value is mathematically undefined, for this reason.
    Undefined(&'static str),
    Limit(Limit),
    Mistake(Mistake),
    /// A mistake, with its place in the equations.
    Refused(Box<SourceError>),
    Interrupted,
}

pub type Evaluated<T = Value> = Result<T, Stop>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Limit {
    #[error("it takes more steps than the budget allows, which is 10^8 unless you raise it")]
    Steps,
    #[error(
        "it has more states than the budget allows, which is 12 million in 1 GB unless you raise it"
    )]
    States,
    #[error("it is slow, and slow cases had taken a fifth of the time")]
    Time,
    #[error("a number would pass 2^(2^30), or need more than 4 million bits to be exact")]
    Size,
    #[error("a sequence would have more than 4 million elements, or 32 levels")]
    Length,
    #[error("neither intervals of 8,192 bits nor fractions of 4 million bits settle it")]
    Precision,
    #[error("a factor on a cycle is no fraction of up to 4 million bits")]
    Irrational,
}

/// The equations ask for something that has no meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    #[error("this needs {needs}, but gets {gets}")]
    Type { needs: &'static str, gets: &'static str },
    #[error("this index is outside a sequence of {0}; the first is 0")]
    Index(u32),
    #[error("this names {0} values, but an element has another number")]
    Unpacking(u32),
    #[error("a slice cannot have the step 0")]
    ZeroStep,
    #[error(
        "a recursion that returns to itself may only add its values, multiply them by numbers, and take `min` or `max` (for a game with draws, use the values -1, 0 and 1)"
    )]
    NotLinear,
    #[error("on a cycle, the sizes of the factors of the recursive calls must add up to at most 1")]
    NotChances,
    #[error(
        "this cycle can go on for ever through gains and losses, so its value may never settle, or may depend on when it is cut off"
    )]
    NoLimit,
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Mistake> for Stop {
    fn from(mistake: Mistake) -> Self {
        Self::Mistake(mistake)
    }
}
