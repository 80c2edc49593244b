//! One expression language, for the bounds of a declaration and for equations that say what is right.
//!
//! Text is parsed into trees, compiled into instructions, and run by a machine whose arithmetic is
//! that of the real numbers: rationals while they are small, and otherwise intervals. A formula can
//! also be compiled to run in floating point.

mod arithmetic;
mod builtins;
mod choices;
mod code;
mod compile;
mod error;
mod float;
mod forms;
mod infinite;
mod linear;
mod machine;
mod names;
mod number;
mod order;
mod reals;
mod residues;
mod rounding;
mod sequences;
mod special;
pub mod symbolic;
pub mod syntax;
mod trace;
mod value;

pub use arithmetic::{Arithmetic, Operator, Precision, near};
pub use code::Code;
pub use compile::{compile, compile_in};
pub use error::{Evaluated, Limit, Mistake, SourceError, Stop};
pub use float::show_float;
pub use forms::Form;
pub use machine::Machine;
pub use names::InputVariable;
pub use number::{
    MAX_DIGITS, NumberError, Numeral, parse_decimal, parse_literal, parse_number, power_of_ten,
    written_numbers,
};
pub use order::Relation;
pub use trace::{Step, Trace};
pub use value::Value;

/// The steps that one case may take, which are some seconds and about 1 GB at most.
pub const USUAL_BUDGET: u64 = 100_000_000;

/// Evaluates a small expression without variables, and passes its value to `question`.
pub fn constant<T>(
    text: &str,
    question: impl Fn(&mut Arithmetic, &Value) -> Evaluated<T>,
) -> Option<T> {
    let code = compile(&format!("({text}\n)"), &[]).ok()?;
    let mut machine = Machine::new(code.into(), Precision::HIGHEST);
    let value = machine.run(USUAL_BUDGET / 100, |_, _| Ok(()), &|| false).ok()?;
    question(&mut machine.arithmetic, &value).ok()
}

/// Whether a word is a keyword or a built-in name.
pub fn is_reserved(word: &str) -> bool {
    syntax::KEYWORDS.contains(&word) || builtins::find(word).is_some()
}
