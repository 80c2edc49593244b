//! The structure of an input. A case is a flat list of values under a fixed tree of shapes.
//!
//! A shape says only which values come next and what they may be. Drawing, counting, numbering,
//! reading, writing and decoding a fuzzer's bytes are all that one walk with another way to choose
//! the values, so a new shape gets them for nothing, and none can make an invalid case.

mod array;
mod big_integer;
mod brackets;
mod choice;
mod condition;
mod disjoint;
mod distinct;
mod graph;
mod group;
mod guard;
mod member;
mod order;
mod quota;
mod recall;
mod record;
mod retry;
mod room;
mod scalar;
mod span;
mod total;
mod walk;

use std::fmt;

pub use array::{Array, array_item, zero};
pub use big_integer::{BigBounds, BigInteger, spelt_integer};
pub use brackets::PAIRS;
pub use choice::Choice;
pub use condition::{Condition, ConditionOperand};
pub use disjoint::Disjoint;
pub use distinct::Distinct;
pub use graph::{Graph, GraphKind, LikeGraph};
pub use group::{Group, NamedRule, RowRule};
pub use guard::{Guard, Spent};
pub use member::Member;
pub use order::{KeyColumns, RowKey, Sorted};
pub use quota::CountQuota;
pub use recall::{Fold, Recall};
pub use record::{Break, Record, Word};
pub use room::Room;
pub use scalar::Scalar;
pub use span::{MAX_DEPTH, Place, Span};
pub use total::Total;
pub use walk::{Choosing, Listing, Mark, Mode, Style, Unvisited, Values, Visitor, Walk};

use super::{Case, LaidOut};

pub trait Shape: fmt::Debug + Send + Sync {
    /// Visits its values in the order that they are written. `None` if the visitor gives up, or
    /// if the values so far break a rule or leave a field without any.
    fn walk<'a>(&'a self, walk: &mut Walk<'a, '_>) -> Option<()>;

    /// Simpler cases that only this shape knows how to make, with about `size` fewer elements.
    fn reductions<'a>(&'a self, _from: &'a LaidOut, _size: usize) -> Reductions<'a> {
        Box::new(std::iter::empty())
    }
}

pub type Reductions<'a> = Box<dyn Iterator<Item = Case> + 'a>;
