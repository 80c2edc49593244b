//! Compiled equations: instructions for a machine with registers.

use counterplay_core::exact::ulps::Width;
use rustc_hash::FxHashMap;

use super::builtins::Primitive;
use super::choices::{ChoiceSite, SiteRole};
use super::{Form, Operator, Relation, Value};

/// A register of the current call or, if it is negative, the variable or constant `!operand`.
pub type Operand = i32;
pub type Register = i32;

/// The place of an instruction or, while the code is being compiled, the number of a label.
pub type Target = u32;

/// A stretch of [`Code::arguments`].
#[derive(Clone, Copy, Debug)]
pub struct Arguments {
    pub first: u32,
    pub count: u32,
}

/// A plain tag is quicker to dispatch on than one that is folded into a field.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Instruction {
    /// Copies a value.
    Move { to: Register, from: Operand },
    /// Applies an arithmetic operator.
    Apply { operator: Operator, to: Register, a: Operand, b: Operand },
    /// Calls a function. With a `width`, a result that is an exact number becomes the nearest float.
    Builtin { function: Primitive, to: Register, arguments: Arguments, width: Option<Width> },
    /// Calls a definition, unless its memo has the value. The callee's registers begin at `window`. Up to two
    /// arguments are also in `pair`, filled up with a 0, where they are quicker to reach.
    Call {
        definition: u32,
        to: Register,
        arguments: Arguments,
        window: Register,
        pair: Option<[Operand; 2]>,
    },
    /// Ends the current call with this value.
    Return(Operand),
    /// Continues at the label.
    Jump(Target),
    /// Jumps if the truth of the value is `when`.
    JumpIf { value: Operand, when: bool, target: Target },
    /// Jumps if the truth of the relation is `when`.
    JumpIfRelated { relation: Relation, a: Operand, b: Operand, when: bool, target: Target },
    /// Jumps only if the value is known to be 0.
    JumpIfZero { value: Operand, target: Target },
    /// Adds 1 to the counter, and jumps if that passes `last`. A lookup is a loop that only tests a call.
    Count { counter: Register, last: Operand, exit: Target, is_lookup: bool },
    /// Takes the element at `index` and moves that on, or jumps if there is none.
    Next { sequence: Operand, index: Register, to: Register, exit: Target },
    /// Starts a list, and notes in the register where its elements begin.
    Mark(Register),
    /// Adds an element to the list that was started last.
    Push(Operand),
    /// Replaces the mark in the register by the list of all that was pushed since.
    Collect(Register),
}

impl Instruction {
    pub fn target(&mut self) -> Option<&mut Target> {
        match self {
            Self::Jump(target)
            | Self::JumpIf { target, .. }
            | Self::JumpIfRelated { target, .. }
            | Self::JumpIfZero { target, .. }
            | Self::Count { exit: target, .. }
            | Self::Next { exit: target, .. } => Some(target),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Routine {
    pub name: String,
    pub entry: usize,
    pub parameters: usize,
    pub registers: usize,
    pub is_recursive: bool,
    /// Whether its memo holds for every case.
    pub lasts: bool,
}

#[derive(Debug, Default)]
pub struct Code {
    pub source: String,
    pub instructions: Vec<Instruction>,
    /// For each instruction, the bytes into the source at which an error points.
    pub places: Vec<usize>,
    /// The name of the function of each [`Instruction::Builtin`], by its place.
    pub functions: FxHashMap<usize, &'static str>,
    /// What to say of the instructions that make or prepare a choice, by their places.
    pub choices: FxHashMap<usize, ChoiceSite>,
    pub arguments: Vec<Operand>,
    /// The definitions, and last the answer.
    pub routines: Vec<Routine>,
    pub variables: usize,
    /// The width of its numbers, if it runs in floating point.
    pub width: Option<Width>,
    /// The widest float that its real numbers call for, if it has any. Only `f32(…)` calls for less than a double.
    pub widest_real: Option<Width>,
    /// Whether it stands for a program, in which a cycle is a recursion that never ends.
    pub is_formula: bool,
    /// Present if only the residue of the answer is asked for. It is below 2^63.
    pub modulus: Option<u64>,
    pub constants: Vec<Value>,
    pub answer: Form,
    /// Whether the answer opens with the case's place in its input.
    pub is_numbered: bool,
    /// Whether it calls a function whose value in floating point depends on the sign of a zero.
    pub has_branch_cut: bool,
}

impl Code {
    pub fn has_choices(&self) -> bool {
        self.choices
            .values()
            .any(|site| matches!(site.role, SiteRole::Found | SiteRole::Extreme(..)))
    }

    #[inline]
    pub fn operands(&self, Arguments { first, count }: Arguments) -> &[Operand] {
        &self.arguments[first as usize..][..count as usize]
    }
}
