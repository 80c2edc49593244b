//! The operands that a run gave its instructions, and what can be told from them.

use std::cmp::Ordering;

use counterplay_core::exact::ulps::Width;
use smallvec::SmallVec;

use super::arithmetic::near;
use super::code::{Code, Instruction, Operand};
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
    /// It keeps the first so many runs of each instruction.
    pub fn new(code: &Code, each: u8) -> Self {
        Self { steps: Vec::new(), room: vec![each; code.instructions.len()] }
    }

    #[cold]
    pub(super) fn note(&mut self, code: &Code, at: usize, value: impl Fn(Operand) -> Value) {
        let operands = match &code.instructions[at] {
            _ if self.room[at] == 0 => return,
            Instruction::Apply { a, b, .. } | Instruction::JumpIfRelated { a, b, .. } => {
                &[*a, *b][..]
            }
            Instruction::JumpIf { value, .. } | Instruction::Return(value) => &[*value],
            Instruction::Builtin { arguments, .. } => code.operands(*arguments),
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
            (Instruction::Apply { operator: Multiply | Power, .. }, _) => None,
            (Instruction::Apply { operator: Add, .. }, [a, b]) => {
                arithmetic.apply(Add, a, b).and_then(|sum| arithmetic.sign(&sum)).ok()
            }
            (Instruction::Apply { operator, .. }, [_, divisor]) if *operator != Subtract => {
                arithmetic.sign(divisor).ok()
            }
            (_, [a, b]) => arithmetic.compare(a, b).ok(),
            (_, [a]) => arithmetic.sign(a).ok(),
            _ => None,
        }
    }

    /// How the size of an operand compares with the largest float, and with the least normal one.
    pub fn sizes(&self, operand: usize, width: Width) -> [Option<Ordering>; 2] {
        let size = self
            .operands
            .get(operand)
            .and_then(|value| near(value).ok())
            .map(|near| near.abs().high);
        [width.largest(), width.least_normal()]
            .map(|limit| Some(if size? > limit { Ordering::Greater } else { Ordering::Less }))
    }

    /// What its operation gives on these operands, if it is one.
    pub fn redo(
        &self,
        code: &Code,
        arithmetic: &mut Arithmetic,
        operands: &[Value],
    ) -> Option<Evaluated<Value>> {
        match code.instructions[self.at] {
            Instruction::Apply { operator, .. } => {
                Some(arithmetic.apply(operator, &operands[0], &operands[1]))
            }
            Instruction::Builtin { function, .. } => Some(function(arithmetic, operands)),
            _ => None,
        }
    }

    /// A remark, with a caret under this step in the source.
    pub fn remark(&self, code: &Code, text: String) -> String {
        SourceError::new(&code.source, code.places[self.at], text).to_string()
    }
}
