//! Why a game file is not read.

use counterplay_core::nash::fast::Refusal;

use crate::lang::NumberError;

/// The user's text in these is already quoted and escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GameFileError {
    #[error("there are no payoffs in it")]
    Empty,
    #[error("this is a game in extensive form; export it from Gambit as .nfg")]
    ExtensiveForm,
    #[error("the game has {0} players, and only two are supported")]
    Players(usize),
    #[error("each player needs a strategy")]
    NoStrategy,
    #[error("{rows} × {columns}: {}", Refusal::TooLarge)]
    TooLarge { rows: usize, columns: usize },
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("line {line}: expected {wanted}")]
    Expected { line: usize, wanted: &'static str },
    #[error("the file ends before {0}")]
    EndsBefore(&'static str),
    #[error("line {line}: {word} {cause}")]
    Payoff { line: usize, word: String, cause: NumberError },
    #[error("line {line}: there is no outcome {word}")]
    NoOutcome { line: usize, word: String },
    #[error(
        "a {rows} × {columns} game has {} payoffs, or {} if it is zero-sum, and the file has {found}",
        2 * .rows * .columns,
        .rows * .columns
    )]
    PayoffCount { rows: usize, columns: usize, found: usize },
    #[error("line {line}: the row has {found} cells with payoffs, and the first has {first}")]
    Ragged { line: usize, found: usize, first: usize },
    #[error(
        "line {line}: there are {found} names for {columns} columns; quote a name with a space in it, and start a title with #"
    )]
    NameCount { line: usize, found: usize, columns: usize },
    #[error(
        "line {line}: the first two numbers could be the game's size or payoffs; say --layout sized or --layout table"
    )]
    SizeOrPayoffs { line: usize },
    #[error(
        "line {line}: {word} could be a pair or have a decimal comma; say --layout pairs, or write decimals with a point"
    )]
    PairOrDecimal { line: usize, word: String },
    #[error(
        "line {line}: the first column could number the rows or hold payoffs; blank its heading if it numbers them, or else name the rows"
    )]
    NumbersOrPayoffs { line: usize },
}
