//! Conditions and loops.

use super::{Compiled, Compiler};
use crate::lang::Operator::Subtract;
use crate::lang::builtins::unpack;
use crate::lang::code::{Instruction, Register, Target};
use crate::lang::syntax::{Node, NodeKind};
use crate::lang::{Arithmetic, Value};

/// Compiles the work on one element. It gets the label that leads to the next.
type Body<'b, 's> = dyn FnMut(&mut Compiler<'s>, Target) -> Compiled + 'b;

impl<'s> Compiler<'s> {
    /// The value of `if`, `and` or `or`. The last two give one of their operands.
    pub(super) fn choose(&mut self, node: &Node<'s>, to: Register) -> Compiled {
        let (parts, otherwise, end) = (&node.parts, self.label(), self.label());
        if let NodeKind::If = node.kind {
            self.branch(&parts[0], false, otherwise)?;
            self.evaluate(&parts[1], to)?;
            self.emit(Instruction::Jump(end));
        } else {
            self.evaluate(&parts[0], to)?;
            let when = matches!(node.kind, NodeKind::Or);
            self.emit(Instruction::JumpIf { value: to, when, target: end });
        }
        self.bind(otherwise);
        self.evaluate(&parts[parts.len() - 1], to)?;
        self.bind(end);
        Ok(())
    }

    /// The value of a condition, which is 1 or 0.
    pub(super) fn truth(&mut self, node: &Node<'s>, to: Register) -> Compiled {
        let end = self.label();
        self.set(to, 0);
        self.branch(node, false, end)?;
        self.set(to, 1);
        self.bind(end);
        self.round(to);
        Ok(())
    }

    /// Jumps if the condition's truth is `when`.
    pub(super) fn branch(&mut self, node: &Node<'s>, when: bool, target: Target) -> Compiled {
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
                    // Only the last relation decides `when`. An earlier one jumps if it fails.
                    let (early, last) = ((false, if when { end } else { target }), (when, target));
                    let mut a = this.operand(&parts[0])?;
                    for (nth, &relation) in (1..).zip(relations) {
                        let b = this.operand(&parts[nth])?;
                        let (when, target) = if nth < relations.len() { early } else { last };
                        this.emit(Instruction::JumpIfRelated { relation, a, b, when, target });
                        a = b;
                    }
                }
                _ => {
                    let value = this.operand(node)?;
                    this.emit(Instruction::JumpIf { value, when, target });
                }
            }
            this.bind(end);
            Ok(())
        })
    }

    /// Runs `body` for each element of a comprehension.
    pub(super) fn each(&mut self, comprehension: &Node<'s>, body: &mut Body<'_, 's>) -> Compiled {
        // The first clause is a `for`, so no jump goes to this label.
        self.loops(&comprehension.parts[1..], Target::default(), body)
    }

    /// Nests the clauses around `body`. `next` continues the loop around them.
    fn loops(&mut self, clauses: &[Node<'s>], next: Target, body: &mut Body<'_, 's>) -> Compiled {
        let Some((clause, inner)) = clauses.split_first() else { return body(self, next) };
        let source = &clause.parts[0];
        let NodeKind::For(names) = &clause.kind else {
            self.branch(source, false, next)?;
            return self.loops(inner, next, body);
        };
        self.scoped(source, |this| {
            let (element, top, exit) = (this.register(), this.label(), this.label());
            let step = if let NodeKind::Range = source.kind {
                let (ends, last) = (this.operands(&source.parts)?, this.register());
                let before = |a: &mut Arithmetic, x: &[Value]| {
                    a.ceil(&x[0]).and_then(|first| a.apply(Subtract, &first, &Value::Int(1)))
                };
                this.builtin(("a range", before), element, &ends[..1]);
                this.builtin(("a range", |a, x| a.floor(&x[0])), last, &ends[1..]);
                Instruction::Count { counter: element, last, exit, is_lookup: false }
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
                    let index = this.constant(Value::Int(nth as i64));
                    let count = this.constant(Value::Int(names.len() as i64));
                    this.builtin(("unpacking", unpack), own, &[element, index, count]);
                }
                this.locals.push((name, own));
            }
            this.loops(inner, top, body)?;
            this.emit(Instruction::Jump(top));
            this.bind(exit);
            Ok(())
        })
    }
}
