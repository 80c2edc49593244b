//! Names and weights from a table, as a spreadsheet saves it or a person types it.

mod layout;
mod rows;
mod totals;
mod weights;

use counterplay_core::voting::fast::MAX_PLAYERS;
use layout::Layout;
use rows::MAX_COLUMNS;

use super::Voter;
use super::spelling::{DecimalMark, is_number, is_year, unit};

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub voters: Vec<Voter>,
    /// Each choice that was made in reading it.
    pub notes: Vec<String>,
}

/// Each is needed only where the file leaves a doubt. Lines and columns count from 1.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    pub separator: Option<u8>,
    pub column: Option<String>,
    pub mark: Option<DecimalMark>,
    pub keep: Vec<usize>,
    pub skip: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SheetError {
    #[error("there is no weight in it")]
    NoWeight,
    #[error("it is too large; the limits are {MAX_PLAYERS} players and {MAX_COLUMNS} columns")]
    TooLarge,
    #[error("there is no one column {0} with numbers in it")]
    NoSuchColumn(String),
    #[error("line {0}: {1} can be split in two ways; say --separator space or --separator ','")]
    Separator(usize, String),
    #[error(
        "columns {0} hold numbers; give each voter a line, choose the weights with --column, or say --separator ';' if those are decimal commas or thousands"
    )]
    Column(String),
    #[error("line {0}: the weight {1} {2}; correct it, or say --skip {0} to leave the row out")]
    Weight(usize, String, &'static str),
    #[error("line {0}: the weight {1} has two readings; say --decimal point or --decimal comma")]
    Mark(usize, String),
    #[error("{1}; say --skip {0} to leave it out, or --keep {0} if it is a voter")]
    Row(usize, String),
}

impl Sheet {
    pub const MAX_BYTES: u64 = 2 << 20;

    pub fn read(text: &str, options: &SheetOptions) -> Result<Self, SheetError> {
        let rows = rows::split(text, options)?;
        let layout = Layout::of(&rows, options.column.as_deref())?;
        totals::set_aside(weights::read(&layout, options.mark)?, layout)
    }
}
