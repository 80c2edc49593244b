//! Calls of definitions and of built-in functions.

use std::cmp::Ordering;

use counterplay_core::exact::ulps::Width;

use super::{Compiled, Compiler};
use crate::lang::builtins::{self, BuiltinFunction, Takes};
use crate::lang::choices::{ChoiceSite, SiteRole};
use crate::lang::code::{Instruction, Register};
use crate::lang::names::Meaning;
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{Operator, SourceError, Value};

impl<'s> Compiler<'s> {
    /// A name alone is a call with no arguments.
    pub(super) fn call(&mut self, node: &Node<'s>, name: &str, to: Register) -> Compiled {
        if let Some(cause) = self.misuse(name, node.parts.len()) {
            return Err(SourceError::at(self.source, node.place, cause));
        }
        match (self.names.function(name), name, &node.parts[..]) {
            (Some(Meaning::Definition(at)), _, parts) => {
                let window = if to + 1 == self.free { to } else { self.free };
                let operands = self.operands(parts)?;
                let pair = (parts.len() <= 2).then(|| {
                    [0, 1].map(|nth| {
                        operands.get(nth).copied().unwrap_or_else(|| self.constant(Value::Int(0)))
                    })
                });
                let arguments = self.arguments(&operands);
                self.emit(Instruction::Call { definition: at as u32, to, arguments, window, pair });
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
                self.code.has_branch_cut |= matches!(name, "atan2" | "copysign");
                self.code.is_numbered |= name == "numbered";
                let operands = self.operands(parts)?;
                let width = match name {
                    "f32" => self.code.width.and(Some(Width::Single)),
                    "f64" => self.code.width.and(Some(Width::Double)),
                    _ => self.width,
                };
                self.builtin_in(width, (name, function), to, &operands);
                if matches!(name, "min" | "max") && self.names.calls_recursion(node) {
                    let side = if name == "min" { Ordering::Less } else { Ordering::Greater };
                    let listed = if let [Node { kind: NodeKind::List, parts, .. }] = parts {
                        &parts[..]
                    } else {
                        parts
                    };
                    let is_written = listed.len() > 1 || !std::ptr::eq(listed, parts);
                    let texts = listed
                        .iter()
                        .filter(|_| is_written)
                        .map(|part| part.text(self.source).into());
                    self.note_site(SiteRole::Extreme(side, texts.collect()));
                }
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
            if wanted && this.names.calls_recursion(comprehension) {
                this.note_site(SiteRole::Found);
            }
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
            let item = this.operand(&comprehension.parts[0])?;
            this.emit(Instruction::Push(item));
            this.note_site(SiteRole::Element);
            Ok(())
        })?;
        self.emit(Instruction::Collect(to));
        self.note_site(SiteRole::Collected);
        Ok(())
    }

    /// Notes what the last instruction has to do with a choice, which is one only if an option calls a recursion.
    fn note_site(&mut self, role: SiteRole) {
        let variables = self.locals[self.parameters..]
            .iter()
            .map(|&(name, register)| (name.into(), register))
            .collect();
        self.code.choices.insert(self.code.instructions.len() - 1, ChoiceSite { role, variables });
    }
}
