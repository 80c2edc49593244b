//! Calls of definitions and of built-in functions.

use counterplay_core::exact::ulps::Width;

use super::{Compiled, Compiler};
use crate::lang::builtins::{self, BuiltinFunction, Takes};
use crate::lang::code::{Instruction, Register};
use crate::lang::names::Meaning;
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{Operator, SourceError};

impl<'s> Compiler<'s> {
    /// A name alone is a call with no arguments.
    pub(super) fn call(&mut self, node: &Node<'s>, name: &str, to: Register) -> Compiled {
        if let Some(cause) = self.misuse(name, node.parts.len()) {
            return Err(SourceError::at(self.source, node.place, cause));
        }
        match (self.names.function(name), name, &node.parts[..]) {
            (Some(Meaning::Definition(at)), _, parts) => {
                let arguments = self.operands(parts).map(|operands| self.arguments(&operands))?;
                self.emit(Instruction::Call { definition: at as u32, to, arguments });
            }
            (_, "any" | "all", [each @ Node { kind: NodeKind::Comprehension, .. }]) => {
                self.search(each, name == "any", to)?
            }
            (_, "sum" | "prod", [each @ Node { kind: NodeKind::Comprehension, .. }]) => {
                let operator = if name == "sum" { Operator::Add } else { Operator::Multiply };
                self.accumulate(each, operator, to)?
            }
            (_, "real", [part]) => {
                let outer = self.width.take();
                let from = self.operand(part)?;
                self.emit(Instruction::Move { to, from });
                self.width = outer;
            }
            (Some(Meaning::Builtin(&BuiltinFunction { name, function, .. })), _, parts) => {
                self.code.has_branch_cut |= name == "atan2";
                self.code.is_numbered |= name == "numbered";
                let operands = self.operands(parts)?;
                let width = match name {
                    "f32" => self.code.width.and(Some(Width::Single)),
                    "f64" => self.code.width.and(Some(Width::Double)),
                    _ => self.width,
                };
                self.builtin_in(width, (name, function), to, &operands);
            }
            _ => {}
        }
        Ok(())
    }

    /// Why `name` cannot be called with `given` arguments, if it cannot.
    fn misuse(&self, name: &str, given: usize) -> Option<String> {
        let takes = match self.names.function(name) {
            Some(Meaning::Definition(at)) => Takes::Exactly(self.code.routines[at].parameters),
            Some(Meaning::Builtin(builtin)) => builtin.takes,
            _ if self.names.meaning(name).is_some() || self.local(name).is_some() => {
                let advice = format!("write {name}*(…) to multiply, or {name}[…] for an element");
                return Some(format!("{name} is no function; {advice}"));
            }
            _ => {
                let cause = format!("no field, definition or function is named {name}");
                let Some(advice) = builtins::advice(name) else { return Some(cause) };
                return Some(format!("{cause}; write {advice}"));
            }
        };
        let Takes::Exactly(due) = takes else {
            return (given == 0).then(|| format!("{name} takes several values, or one sequence"));
        };
        let plural = if due == 1 { "" } else { "s" };
        (due != given).then(|| format!("{name} takes {due} argument{plural}, not {given}"))
    }

    /// `any` stops at the first element that is true, and `all` at the first that is not.
    fn search(&mut self, comprehension: &Node<'s>, wanted: bool, to: Register) -> Compiled {
        let end = self.label();
        self.each(comprehension, &mut |this, next| {
            this.branch(&comprehension.parts[0], !wanted, next)?;
            this.set(to, wanted.into());
            this.emit(Instruction::Jump(end));
            Ok(())
        })?;
        self.set(to, (!wanted).into());
        self.bind(end);
        self.round(to);
        Ok(())
    }

    /// A sum or a product, with no list in between.
    fn accumulate(&mut self, each: &Node<'s>, operator: Operator, to: Register) -> Compiled {
        self.set(to, (operator == Operator::Multiply).into());
        self.each(each, &mut |this, _| {
            this.operand(&each.parts[0])
                .map(|b| this.emit(Instruction::Apply { operator, to, a: to, b }))
        })?;
        self.round(to);
        Ok(())
    }

    pub(super) fn collect(&mut self, comprehension: &Node<'s>, to: Register) -> Compiled {
        self.emit(Instruction::Mark(to));
        self.each(comprehension, &mut |this, _| {
            this.operand(&comprehension.parts[0]).map(|item| this.emit(Instruction::Push(item)))
        })?;
        self.emit(Instruction::Collect(to));
        Ok(())
    }
}
