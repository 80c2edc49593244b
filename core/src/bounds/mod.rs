//! Proved bounds on how far a floating-point computation lies from a real one, over a box of inputs.
//!
//! Both are nodes of one [`Graph`]. The error has two parts. The rounding errors are carried to the
//! result by slopes that are enclosed in intervals. What the computation would give with no rounding
//! may also differ from the right value: algebra shows that it does not, or a Taylor series bounds
//! by how much. Every step rounds outward.

mod algebra;
mod analysis;
mod calculus;
mod directed;
mod function;
mod graph;
mod image;
mod precise;
mod relative;
mod rounding;
mod taylor;

pub use analysis::{Analysis, Errors, Fact, Scratch, Trouble};
pub use directed::{add_up, div_up, mul_up};
pub use function::Function;
pub use graph::{Graph, Id, InputKind, Node, Op, Rounding};
pub use rounding::{FUNCTION_ULPS, spacing};

pub use crate::exact::double_interval::DoubleInterval;
