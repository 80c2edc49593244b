//! From trees to instructions.

mod calls;
mod control;

use std::f64::consts::{E, PI};

use counterplay_core::exact::rounding::nearest_float;
use counterplay_core::exact::ulps::Width;
use winnow::stream::Offset;

use super::Operator::{self, Divide, Modulo, Multiply, Power};
use super::builtins::{Primitive, power_modulo};
use super::code::{Arguments, Code, Instruction, Operand, Register, Routine, Target};
use super::forms::Forms;
use super::machine::is_lookup;
use super::names::{InputVariable, Meaning, Names};
use super::special::quotient_of_logarithms;
use super::syntax::{self, Definition, Node, NodeKind};
use super::{SourceError, Value, sequences};

/// The most instructions in a row that may cost no step.
const MAX_FREE: usize = 16;

type NamedPrimitive = (&'static str, Primitive);
type Compiled<T = ()> = Result<T, SourceError>;

#[derive(Default)]
struct Compiler<'s> {
    source: &'s str,
    names: Names<'s>,
    forms: Forms,
    code: Code,
    /// The place of each label.
    labels: Vec<Target>,
    /// The width that operations round to here. Inside `real(…)` there is none, even if the code has one.
    width: Option<Width>,
    /// The parameters and loop variables in scope, the innermost last.
    locals: Vec<(&'s str, Register)>,
    /// How many of those are parameters.
    parameters: usize,
    /// Registers are taken and given back as a stack.
    free: Register,
    most: Register,
    /// What the next instructions are blamed on.
    place: &'s str,
}

pub fn compile(source: &str, variables: &[InputVariable]) -> Result<Code, SourceError> {
    compile_in(None, source, variables)
}

/// With a width, each number becomes the nearest float, and so the code runs in floating point.
pub fn compile_in(width: Option<Width>, source: &str, inputs: &[InputVariable]) -> Compiled<Code> {
    let definitions = syntax::equations(source)?;
    let names = Names::new(source, &definitions, inputs)?;
    let forms = Forms::infer(source, &definitions, &names);
    let mut code =
        Code { source: source.into(), variables: inputs.len(), width, ..Code::default() };
    for (at, definition) in definitions.iter().enumerate() {
        code.routines.push(Routine {
            name: definition.name.into(),
            entry: 0,
            parameters: definition.parameters.len(),
            registers: 0,
            is_recursive: names.is_recursive[at],
            lasts: !names.reads_variables[at],
        });
    }
    let mut compiler =
        Compiler { source, names, forms, code, width, place: source, ..Compiler::default() };
    for (at, Definition { name, parameters, body }) in definitions.iter().enumerate() {
        compiler.locals = parameters.iter().copied().zip(0..).collect();
        compiler.free = parameters.len() as Register;
        (compiler.most, compiler.parameters) = (compiler.free, parameters.len());
        compiler.code.routines[at].entry = compiler.code.instructions.len();
        let value = compiler.operand(body)?;
        compiler.place = if name.is_empty() { body.place } else { name };
        compiler.emit(Instruction::Return(value));
        compiler.code.routines[at].registers = compiler.most as usize;
    }
    for target in compiler.code.instructions.iter_mut().filter_map(Instruction::target) {
        *target = compiler.labels[*target as usize];
    }
    for top in 0..compiler.code.instructions.len() {
        let instructions = &mut compiler.code.instructions;
        if let Instruction::Count { counter, last, exit, .. } = instructions[top] {
            instructions[top] =
                Instruction::Count { counter, last, exit, is_lookup: is_lookup(instructions, top) };
        }
    }
    let Forms { answer, widest_real, .. } = compiler.forms;
    Ok(Code { answer, widest_real, ..compiler.code })
}

impl<'s> Compiler<'s> {
    /// Quick arithmetic and a known call cost no step, so a long row of them gets a jump, which does.
    fn emit(&mut self, instruction: Instruction) {
        let is_free = |own: &_| matches!(own, Instruction::Apply { .. } | Instruction::Call { .. });
        let last = self.code.instructions.last_chunk::<MAX_FREE>();
        if last.is_some_and(|last| last.iter().all(is_free)) {
            let next = self.label();
            self.code.instructions.push(Instruction::Jump(next));
            self.code.places.push(0);
            self.bind(next);
        }
        self.code.instructions.push(instruction);
        self.code.places.push(self.place.offset_from(&self.source));
    }

    fn register(&mut self) -> Register {
        self.free += 1;
        self.most = self.most.max(self.free);
        self.free - 1
    }

    fn label(&mut self) -> Target {
        self.labels.push(0);
        self.labels.len() as Target - 1
    }

    /// Makes the label lead to the next instruction.
    fn bind(&mut self, label: Target) {
        self.labels[label as usize] = self.code.instructions.len() as Target;
    }

    fn constant(&mut self, value: Value) -> Operand {
        self.code.constants.push(value);
        !((self.code.variables + self.code.constants.len() - 1) as Operand)
    }

    fn set(&mut self, to: Register, whole: i64) {
        let from = self.constant(Value::Int(whole));
        self.emit(Instruction::Move { to, from });
    }

    fn arguments(&mut self, operands: &[Operand]) -> Arguments {
        let first = self.code.arguments.len() as u32;
        self.code.arguments.extend(operands);
        Arguments { first, count: operands.len() as u32 }
    }

    fn builtin(&mut self, function: NamedPrimitive, to: Register, operands: &[Operand]) {
        self.builtin_in(self.width, function, to, operands);
    }

    fn builtin_in(
        &mut self,
        width: Option<Width>,
        (name, function): NamedPrimitive,
        to: Register,
        operands: &[Operand],
    ) {
        let arguments = self.arguments(operands);
        self.emit(Instruction::Builtin { function, to, arguments, width });
        self.code.functions.insert(self.code.instructions.len() - 1, name);
    }

    /// In floating point, turns an exact number in this register into a float.
    fn round(&mut self, register: Register) {
        if self.width.is_some() {
            self.builtin(("rounding", |_, x| Ok(x[0].clone())), register, &[register]);
        }
    }

    /// The operand for a node that needs no instruction: a constant, a variable or a local.
    fn at_hand(&mut self, node: &Node<'s>) -> Option<Operand> {
        Some(match &node.kind {
            NodeKind::Number(number, _) => self.constant(match self.width {
                Some(width) => Value::float(width, nearest_float(width, number)),
                None => number.clone().into(),
            }),
            // A number that is given a width is rounded only to that.
            NodeKind::Call(name @ ("f32" | "f64"))
                if let [Node { kind: NodeKind::Number(number, _), .. }] = &node.parts[..]
                    && let Some(Meaning::Builtin(_)) = self.names.function(name)
                    && self.width.is_some() =>
            {
                let width = if *name == "f32" { Width::Single } else { Width::Double };
                self.constant(Value::float(width, nearest_float(width, number)))
            }
            NodeKind::Text(text) => self.constant(Value::Text(text.chars().collect())),
            NodeKind::Missing => self.constant(Value::Text([].into())),
            NodeKind::Name(name) if let Some(register) = self.local(name) => register,
            NodeKind::Name(name) => match self.names.meaning(name)? {
                Meaning::Variable(at) => !(at as Operand),
                Meaning::Builtin(_) if ["pi", "e"].contains(name) => {
                    self.constant(Value::float(self.width?, if *name == "pi" { PI } else { E }))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn local(&self, name: &str) -> Option<Register> {
        self.locals.iter().rfind(|(local, _)| *local == name).map(|&(_, register)| register)
    }

    fn operand(&mut self, node: &Node<'s>) -> Compiled<Operand> {
        let operand = self.at_hand(node).map(Ok).unwrap_or_else(|| {
            let to = self.register();
            self.evaluate(node, to).map(|()| to)
        })?;
        if self.width == self.code.width {
            return Ok(operand);
        }
        let to = self.register();
        self.builtin(("real", |a, x| a.unrounded(&x[0])), to, &[operand]);
        Ok(to)
    }

    fn operands(&mut self, nodes: &[Node<'s>]) -> Compiled<Vec<Operand>> {
        nodes.iter().map(|node| self.operand(node)).collect()
    }

    /// Compiles `work` with this node as the place, and gives back the registers and names that it took.
    fn scoped(&mut self, node: &Node<'s>, work: impl FnOnce(&mut Self) -> Compiled) -> Compiled {
        let (free, locals, place) = (self.free, self.locals.len(), self.place);
        self.place = node.place;
        work(self)?;
        (self.free, self.place) = (free, place);
        self.locals.truncate(locals);
        Ok(())
    }

    fn evaluate(&mut self, node: &Node<'s>, to: Register) -> Compiled {
        self.scoped(node, |this| {
            let parts = &node.parts[..];
            if let Some(from) = this.at_hand(node) {
                this.emit(Instruction::Move { to, from });
                return Ok(());
            }
            let function: NamedPrimitive = match node.kind {
                NodeKind::Name(name) | NodeKind::Call(name) => return this.call(node, name, to),
                NodeKind::Binary(sign) => return this.binary(sign, &parts[0], &parts[1], to),
                NodeKind::If | NodeKind::And | NodeKind::Or => return this.choose(node, to),
                NodeKind::Not | NodeKind::Compare(_) => return this.truth(node, to),
                NodeKind::Comprehension => return this.collect(node, to),
                NodeKind::Negate => ("-", |a, x| a.negate(&x[0])),
                NodeKind::Range => ("a range", |a, x| sequences::range(a, &x[0], &x[1])),
                NodeKind::Index => ("an index", |_, x| sequences::index(&x[0], &x[1])),
                NodeKind::Slice => ("a slice", |a, x| sequences::slice(a, &x[0], &x[1..])),
                _ => ("a list", sequences::list),
            };
            this.operands(parts).map(|operands| this.builtin(function, to, &operands))
        })
    }

    fn binary(&mut self, operator: Operator, a: &Node<'s>, b: &Node<'s>, to: Register) -> Compiled {
        // In floats 0 * inf is nan, and a power is rounded before its remainder is taken.
        let is_exact = self.code.width.is_none();
        let may_repeat = self.forms.repeats.contains(&self.place.offset_from(&self.source));
        let is_product = operator == Multiply && is_exact && !may_repeat;
        match (operator, &a.kind) {
            (Modulo, NodeKind::Binary(Power)) if is_exact => {
                let operands = [self.operands(&a.parts)?, vec![self.operand(b)?]].concat();
                self.builtin(("a modular power", power_modulo), to, &operands);
            }
            (Divide, &NodeKind::Call(name @ ("log" | "log2" | "log10")))
                if is_exact
                    && matches!(b.kind, NodeKind::Call(other) if other == name)
                    && a.parts.len() == 1
                    && b.parts.len() == 1
                    && let Some(Meaning::Builtin(log)) = self.names.function(name) =>
            {
                let (numbers, other) =
                    ([self.operand(&a.parts[0])?, self.operand(&b.parts[0])?], self.register());
                self.builtin((log.name, log.function), to, &numbers[..1]);
                self.builtin((log.name, log.function), other, &numbers[1..]);
                self.emit(Instruction::Apply { operator, to, a: to, b: other });
                self.builtin(
                    ("a quotient of logarithms", quotient_of_logarithms),
                    to,
                    &[to, numbers[0], numbers[1]],
                );
            }
            _ if is_product && self.names.calls_recursion(b) => self.term(a, b, to)?,
            _ if is_product && self.names.calls_recursion(a) => self.term(b, a, to)?,
            _ => {
                let (a, b) = (self.operand(a)?, self.operand(b)?);
                self.emit(Instruction::Apply { operator, to, a, b });
            }
        }
        Ok(())
    }

    /// A recursion with the factor 0 is not followed, as it may lead to no state at all.
    fn term(&mut self, factor: &Node<'s>, recursion: &Node<'s>, to: Register) -> Compiled {
        let end = self.label();
        self.evaluate(factor, to)?;
        self.emit(Instruction::JumpIfZero { value: to, target: end });
        let b = self.operand(recursion)?;
        self.emit(Instruction::Apply { operator: Multiply, to, a: to, b });
        self.bind(end);
        Ok(())
    }
}
