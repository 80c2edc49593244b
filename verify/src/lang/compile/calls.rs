//! Calls of definitions and of built-in functions.

use counterplay_core::exact::ulps::Width;

use super::{Compiled, Compiler};
use crate::lang::builtins::{self, Takes};
use crate::lang::code::{Instruction, Register};
use crate::lang::names::Meaning;
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{Operator, SourceError};

impl<'s> Compiler<'s> {
    /// A name alone is a call with no arguments.
    pub(super) fn call(&mut self, node: &Node<'s>, name: &str, to: Register) -> Compiled {
        let error = |cause: String| Err(SourceError::at(self.source, node.place, cause));
        let meaning = self.names.function(name);
        let takes = match meaning {
            Some(Meaning::Definition(at)) => Takes::Exactly(self.code.routines[at].parameters),
            Some(Meaning::Builtin(builtin)) => builtin.takes,
            _ if self.names.meaning(name).is_some()
                || self.locals.iter().any(|(local, _)| *local == name) =>
            {
                return error(format!(
                    "{name} is no function; write {name}*(…) to multiply, or {name}[…] for an element"
                ));
            }
            _ => {
                let advice = builtins::advice(name)
                    .map_or(String::new(), |advice| format!("; write {advice}"));
                return error(format!("no field, definition or function is named {name}{advice}"));
            }
        };
        match (takes, node.parts.len()) {
            (Takes::Exactly(due), given) if due != given => {
                return error(format!(
                    "{name} takes {due} argument{}, not {given}",
                    if due == 1 { "" } else { "s" }
                ));
            }
            (Takes::Many, 0) => {
                return error(format!("{name} takes several values, or one sequence"));
            }
            _ => {}
        }
        match (meaning, &node.parts[..]) {
            (Some(Meaning::Builtin(_)), [each @ Node { kind: NodeKind::Comprehension, .. }])
                if ["any", "all"].contains(&name) =>
            {
                self.search(each, name == "any", to)
            }
            (Some(Meaning::Builtin(_)), [each @ Node { kind: NodeKind::Comprehension, .. }])
                if ["sum", "prod"].contains(&name) =>
            {
                self.accumulate(
                    each,
                    if name == "sum" { Operator::Add } else { Operator::Multiply },
                    to,
                )
            }
            (Some(Meaning::Builtin(_)), [part]) if name == "real" => {
                let outer = self.width.take();
                let from = self.operand(part)?;
                self.emit(Instruction::Move { to, from });
                self.width = outer;
                Ok(())
            }
            (Some(Meaning::Builtin(builtin)), parts) => {
                self.code.has_branch_cut |= name == "atan2";
                self.code.is_numbered |= name == "numbered";
                let (function, operands) = (builtin.function, self.operands(parts)?);
                let width = match name {
                    "f32" => self.code.width.and(Some(Width::Single)),
                    "f64" => self.code.width.and(Some(Width::Double)),
                    _ => self.width,
                };
                let arguments = self.arguments(&operands);
                self.emit(Instruction::Builtin { function, to, arguments, width });
                Ok(())
            }
            (Some(Meaning::Definition(at)), parts) => {
                let operands = self.operands(parts)?;
                let arguments = self.arguments(&operands);
                self.emit(Instruction::Call { definition: at as u32, to, arguments });
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `any` stops at the first element that is true, and `all` at the first that is not.
    fn search(&mut self, comprehension: &Node<'s>, wanted: bool, to: Register) -> Compiled {
        let end = self.label();
        self.each(&comprehension.parts[1..], None, &mut |this, next| {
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
    fn accumulate(
        &mut self,
        comprehension: &Node<'s>,
        operator: Operator,
        to: Register,
    ) -> Compiled {
        self.set(to, (operator == Operator::Multiply).into());
        self.each(&comprehension.parts[1..], None, &mut |this, _| {
            this.operand(&comprehension.parts[0])
                .map(|b| this.emit(Instruction::Apply { operator, to, a: to, b }))
        })?;
        self.round(to);
        Ok(())
    }

    pub(super) fn collect(&mut self, comprehension: &Node<'s>, to: Register) -> Compiled {
        self.emit(Instruction::Mark(to));
        self.each(&comprehension.parts[1..], None, &mut |this, _| {
            this.operand(&comprehension.parts[0])
                .map(|element| this.emit(Instruction::Push(element)))
        })?;
        self.emit(Instruction::Collect(to));
        Ok(())
    }
}
