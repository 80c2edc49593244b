//! From the bounds of single operations to the bound of the chance.
//!
//! The shipped code runs on a stand-in that holds what a number would be without rounding, as a
//! formula, and a bound for its error. Each operation checks the premises of its proved bound.

mod exact;
pub mod general;
pub mod small;
