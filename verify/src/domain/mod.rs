//! The values that inputs are made of.

mod alphabet;
mod batch;
pub(crate) mod binding;
mod bound;
mod cases;
mod cuts;
mod decimal;
mod edit;
mod field;
mod flat;
mod grammar;
mod grid;
mod quoting;
mod read;
mod shape;
mod simplicity;
mod sizes;
mod text;
mod variable;

pub use decimal::Decimal;
pub(crate) use internal::*;

/// Sets of inputs: their shapes and fields, the grammar that declares them, the text form of a
/// case, and the order in which one case is simpler than another.
pub(crate) mod internal {
    pub use counterplay_core::exact::ulps::Width;

    pub use crate::domain::alphabet::Alphabet;
    pub use crate::domain::batch::Batch;
    pub use crate::domain::cases::{Attempt, Case, Domain, MAX_VALUES, fingerprint, mix, windows};
    pub use crate::domain::decimal::{MAX_PLACES, with_point, write_with_point};
    pub use crate::domain::edit::LaidOut;
    pub use crate::domain::field::{Field, Role};
    pub use crate::domain::grid::{Grid, Range};
    pub use crate::domain::read::CaseError;
    pub use crate::domain::shape::{BigBounds, Span, Style};
    pub use crate::domain::simplicity::Simplicity;
    pub use crate::domain::sizes::MOST_NAMED;
    pub use crate::domain::text::words;
    pub use crate::domain::variable::{CaseItems, Item, Level, Variable};
}
