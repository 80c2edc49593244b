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
mod grammar;
mod grid;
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

    pub use super::alphabet::Alphabet;
    pub use super::batch::Batch;
    pub use super::cases::{Attempt, Case, Domain, MAX_VALUES, fingerprint, mix, windows};
    pub use super::decimal::{MAX_PLACES, with_point, write_with_point};
    pub use super::edit::LaidOut;
    pub use super::field::{Field, Role};
    pub use super::grid::{Grid, Range};
    pub use super::read::CaseError;
    pub use super::shape::{Span, Style};
    pub use super::simplicity::Simplicity;
    pub use super::text::words;
    pub use super::variable::{Item, Level, Variable};
}
