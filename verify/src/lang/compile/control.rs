//! Conditions and loops.

use super::{Compiled, Compiler};
use crate::lang::builtins::unpack;
use crate::lang::code::{Instruction, Label, Register};
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{Operator, Relation, Value};

/// Compiles the work on one element. It gets the label that leads to the next.
type Body<'b, 's> = dyn FnMut(&mut Compiler<'s>, Label) -> Compiled + 'b;

impl<'s> Compiler<'s> {
    /// The value of a choice or a condition. `and` and `or` give one of their operands.
    pub(super) fn choose(&mut self, node: &Node<'s>, to: Register) -> Compiled {
        let (parts, otherwise, end) = (&node.parts, self.label(), self.label());
        match node.kind {
            NodeKind::And | NodeKind::Or => {
                self.evaluate(&parts[0], to)?;
                self.emit(Instruction::JumpIf {
                    value: to,
                    when: matches!(node.kind, NodeKind::Or),
                    target: end,
                });
                self.evaluate(&parts[1], to)?;
            }
            NodeKind::If => {
                self.branch(&parts[0], false, otherwise)?;
                self.evaluate(&parts[1], to)?;
                self.emit(Instruction::Jump(end));
                self.bind(otherwise);
                self.evaluate(&parts[2], to)?;
            }
            _ => {
                self.set(to, 0);
                self.branch(node, false, end)?;
                self.set(to, 1);
            }
        }
        self.bind(end);
        if matches!(node.kind, NodeKind::Not | NodeKind::Compare(_)) {
            self.round(to);
        }
        Ok(())
    }

    /// Jumps if the condition's truth is `when`.
    pub(super) fn branch(&mut self, node: &Node<'s>, when: bool, target: Label) -> Compiled {
        self.scoped(node, |this| {
            let (parts, end) = (&node.parts, this.label());
            match &node.kind {
                NodeKind::Not => this.branch(&parts[0], !when, target)?,
                NodeKind::And | NodeKind::Or => {
                    let settling = matches!(node.kind, NodeKind::Or);
                    this.branch(&parts[0], settling, if settling == when { target } else { end })?;
                    this.branch(&parts[1], when, target)?;
                }
                NodeKind::Compare(relations) => {
                    this.compare(relations, parts, [if when { end } else { target }, target], when)?
                }
                _ => this
                    .operand(node)
                    .map(|value| this.emit(Instruction::JumpIf { value, when, target }))?,
            }
            this.bind(end);
            Ok(())
        })
    }

    /// An early relation that fails leads to the first label. The last leads to the second if it is `when`.
    fn compare(
        &mut self,
        relations: &[Relation],
        parts: &[Node<'s>],
        [failed, target]: [Label; 2],
        when: bool,
    ) -> Compiled {
        let mut a = self.operand(&parts[0])?;
        for (nth, (&relation, part)) in relations.iter().zip(&parts[1..]).enumerate() {
            let b = self.operand(part)?;
            let (when, target) =
                if nth + 1 == relations.len() { (when, target) } else { (false, failed) };
            self.emit(Instruction::JumpIfRelated { relation, a, b, when, target });
            a = b;
        }
        Ok(())
    }

    /// Runs `body` for each element that the clauses give. `next` continues the loop around them.
    pub(super) fn each(
        &mut self,
        clauses: &[Node<'s>],
        next: Option<Label>,
        body: &mut Body<'_, 's>,
    ) -> Compiled {
        let Some((clause, inner)) = clauses.split_first() else {
            return body(self, next.unwrap_or_default());
        };
        let NodeKind::For(names) = &clause.kind else {
            self.branch(&clause.parts[0], false, next.unwrap_or_default())?;
            return self.each(inner, next, body);
        };
        self.scoped(&clause.parts[0], |this| {
            let (source, element, top, exit) =
                (&clause.parts[0], this.register(), this.label(), this.label());
            let step = if let NodeKind::Range = source.kind {
                let (ends, last) = (this.operands(&source.parts)?, this.register());
                let before = |a: &mut crate::lang::Arithmetic, x: &[Value]| {
                    a.ceil(&x[0])
                        .and_then(|first| a.apply(Operator::Subtract, &first, &Value::Int(1)))
                };
                this.builtin(before, element, &ends[..1]);
                this.builtin(|a, x| a.floor(&x[0]), last, &ends[1..]);
                Instruction::Count { counter: element, last, exit }
            } else {
                let (sequence, index) = (this.operand(source)?, this.register());
                this.set(index, 0);
                Instruction::Next { sequence, index, to: element, exit }
            };
            this.bind(top);
            this.emit(step);
            for (nth, &name) in names.iter().enumerate() {
                let own = if names.len() == 1 { element } else { this.register() };
                if own != element {
                    let [nth, count] =
                        [nth, names.len()].map(|whole| this.constant(Value::Int(whole as i64)));
                    this.builtin(unpack, own, &[element, nth, count]);
                }
                this.locals.push((name, own));
            }
            this.each(inner, Some(top), body)?;
            this.emit(Instruction::Jump(top));
            this.bind(exit);
            Ok(())
        })
    }
}
