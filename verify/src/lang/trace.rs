//! The operands that a run gave its instructions, and what can be told from them.

use std::cmp::Ordering;

use counterplay_core::exact::ulps::Width;
use smallvec::SmallVec;

use super::arithmetic::near;
use super::code::Instruction::{Apply, Builtin, JumpIf, JumpIfRelated, Return};
use super::code::{Code, Operand};
use super::{Arithmetic, Evaluated, Operator, SourceError, Value};

pub struct Trace {
    pub steps: Vec<Step>,
    /// How many more runs of each instruction are kept.
    room: Vec<u8>,
}

pub struct Step {
    /// The instruction's place in the code.
    pub at: usize,
    pub operands: SmallVec<[Value; 2]>,
}

impl Trace {
    /// A trace that keeps the first `each` runs of every instruction.
    pub fn new(code: &Code, each: u8) -> Self {
        Self { steps: Vec::new(), room: vec![each; code.instructions.len()] }
    }

    #[cold]
    pub(super) fn note(&mut self, code: &Code, at: usize, value: impl Fn(Operand) -> Value) {
        let operands = match &code.instructions[at] {
            _ if self.room[at] == 0 => return,
            Apply { a, b, .. } | JumpIfRelated { a, b, .. } => &[*a, *b][..],
            JumpIf { value, .. } | Return(value) => &[*value],
            Builtin { arguments, .. } => code.operands(*arguments),
            _ => return,
        };
        self.room[at] -= 1;
        self.steps.push(Step { at, operands: operands.iter().copied().map(value).collect() });
    }
}

impl Step {
    /// The sign of what matters here: a comparison, a sum, a difference, a divisor or an argument.
    pub fn sign(&self, code: &Code, arithmetic: &mut Arithmetic) -> Option<Ordering> {
        use Operator::{Add, Multiply, Power, Subtract};
        match (&code.instructions[self.at], &self.operands[..]) {
            (Apply { operator: Multiply | Power, .. }, _) => None,
            (Apply { operator: Add, .. }, [a, b]) => {
                arithmetic.apply(Add, a, b).and_then(|sum| arithmetic.sign(&sum)).ok()
            }
            (Apply { operator, .. }, [_, b]) if *operator != Subtract => arithmetic.sign(b).ok(),
            (_, [a, b]) => arithmetic.compare(a, b).ok(),
            (_, [a]) => arithmetic.sign(a).ok(),
            _ => None,
        }
    }

    /// How the size of an operand compares with the largest float, and with the least normal one.
    pub fn sizes(&self, operand: usize, width: Width) -> [Option<Ordering>; 2] {
        let size = self.operands.get(operand).and_then(|value| Some(near(value).ok()?.abs().high));
        let side = |limit| Some(if size? > limit { Ordering::Greater } else { Ordering::Less });
        [width.largest(), width.least_normal()].map(side)
    }

    /// Runs this step's operator or function on other operands. `None` if it has neither.
    pub fn redo(
        &self,
        code: &Code,
        arithmetic: &mut Arithmetic,
        operands: &[Value],
    ) -> Option<Evaluated> {
        match code.instructions[self.at] {
            Apply { operator, .. } => Some(arithmetic.apply(operator, &operands[0], &operands[1])),
            Builtin { function, .. } => Some(function(arithmetic, operands)),
            _ => None,
        }
    }

    /// A remark, with a caret under this step in the source.
    pub fn remark(&self, code: &Code, text: String) -> String {
        SourceError::new(&code.source, code.places[self.at], text).to_string()
    }
}
