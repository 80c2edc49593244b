//! The operators and functions of the language, as nodes that round where the machine does.

use counterplay_core::bounds::{Function, Id, Op, Rounding};
use counterplay_core::exact::ulps::Width;
use itertools::Itertools;
use rug::Rational;

use super::{DeadEnd, Execution, Followed, Symbol, unsupported};
use crate::lang::Relation::{AtLeast, AtMost, Greater, Less, Unequal};
use crate::lang::builtins::Primitive;
use crate::lang::{Evaluated, Operator, Relation, Value};

/// A power with a known exponent of up to this size may have a negative base.
const MAX_EXPONENT: i32 = 1 << 20;

/// A node, with its width if it is a float.
type Term = (Id, Option<Width>);

/// The relations that the argument of a function must have to some integers.
fn domain_of(function: Function) -> &'static [(Relation, i32)] {
    match function {
        Function::Sqrt => &[(AtLeast, 0)],
        Function::Log | Function::Log2 | Function::Log10 => &[(Greater, 0)],
        Function::Log1p => &[(Greater, -1)],
        Function::Asin | Function::Acos => &[(AtLeast, -1), (AtMost, 1)],
        Function::Acosh => &[(AtLeast, 1)],
        Function::Atanh => &[(Greater, -1), (Less, 1)],
        _ => &[],
    }
}

impl Execution<'_> {
    pub(super) fn term(&mut self, symbol: &Symbol) -> Followed<Term> {
        let (graph, constants) = (&mut self.symbols.graph, &mut self.symbols.constants);
        match symbol {
            Symbol::Term(node, width) => Ok((*node, *width)),
            Symbol::Known(Value::Float(x), ideal)
                if let Some(exact) = Rational::from_f64(x.value()) =>
            {
                let own = graph.number(exact);
                let mut rounds_to_it =
                    |value: &Value| self.arithmetic.nearest(x.width, value) == Ok(x.value());
                let meant = constants
                    .iter()
                    .filter(|(_, value)| rounds_to_it(value))
                    .map(|(node, _)| *node)
                    .collect_vec();
                let meant = meant.first().copied().filter(|_| !meant.contains(&own));
                Ok((graph.literal(x.value(), ideal.or(meant).unwrap_or(own)), Some(x.width)))
            }
            Symbol::Known(value, _) if let Some(exact) = value.as_exact() => {
                let node = graph.number(&*exact);
                self.note_constant(node, value);
                Ok((node, None))
            }
            _ => unsupported("an infinity, a nan, or a sequence in place of a number"),
        }
    }

    fn note_constant(&mut self, node: Id, value: &Value) {
        let constants = &mut self.symbols.constants;
        if self.code.width.is_none() && constants.iter().all(|(own, _)| *own != node) {
            constants.push((node, value.clone()));
        }
    }

    /// What the machine makes of these operands if all are known. `unknown` is the same on symbols,
    /// which also gives the constant that a float stands for.
    fn either(
        &mut self,
        operands: &[&Symbol],
        known: impl FnOnce(&mut Self, &[Value]) -> Evaluated,
        unknown: impl FnOnce(&mut Self) -> Followed<Symbol>,
    ) -> Followed<Symbol> {
        let Some(values) =
            operands.iter().map(|operand| operand.value()).collect::<Option<Vec<_>>>()
        else {
            return unknown(self);
        };
        match known(self, &values)? {
            // The operands keep their nodes, which a float of a formula may stand for.
            value @ (Value::Int(_) | Value::Exact(_)) => {
                operands
                    .iter()
                    .filter(|_| !value.is_integer())
                    .for_each(|operand| _ = self.term(operand));
                Ok(Symbol::of(value))
            }
            value @ Value::Float(_) => {
                let ideal = unknown(self).and_then(|symbol| self.term(&symbol));
                Ok(Symbol::Known(value, ideal.ok().map(|(node, _)| self.symbols.graph[node].ideal)))
            }
            value if value.is_inexact() => {
                let symbol = unknown(self)?;
                self.term(&symbol)
                    .map(|(node, _)| self.note_constant(node, &value))
                    .map(|()| symbol)
            }
            value if value.contains(Value::is_inexact) => unsupported("a list of real constants"),
            value => Ok(Symbol::of(value)),
        }
    }

    /// The nearest float of this width.
    fn in_width(&mut self, (node, own): Term, width: Width) -> Term {
        let fits = own.is_some_and(|own| own <= width);
        (
            if fits {
                node
            } else {
                self.symbols.graph.rounded(Op::Same, [node; 2], Rounding::Nearest(width))
            },
            Some(width),
        )
    }

    /// The nodes of some numbers, as floats of the widest width among them if any is a float.
    fn alike<const N: usize>(
        &mut self,
        numbers: [&Symbol; N],
    ) -> Followed<([Id; N], Option<Width>)> {
        let terms: Vec<_> = numbers.into_iter().map(|number| self.term(number)).try_collect()?;
        let width = terms.iter().filter_map(|(_, width)| *width).max();
        Ok((
            std::array::from_fn(|nth| {
                width.map_or(terms[nth], |width| self.in_width(terms[nth], width)).0
            }),
            width,
        ))
    }

    /// An operation that rounds to the nearest float, if it has a width.
    fn nearest(&mut self, op: Op, operands: [Id; 2], width: Option<Width>) -> Symbol {
        Symbol::Term(
            self.symbols.graph.rounded(
                op,
                operands,
                width.map_or(Rounding::None, Rounding::Nearest),
            ),
            width,
        )
    }

    /// A function of the library gives a double, which is rounded again for an `f32`.
    fn library(&mut self, op: Op, operands: [Id; 2], width: Option<Width>) -> Symbol {
        let Some(width) = width else { return self.nearest(op, operands, None) };
        let double = self.symbols.graph.rounded(op, operands, Rounding::Library);
        Symbol::Term(self.in_width((double, Some(Width::Double)), width).0, Some(width))
    }

    /// In real numbers, a way on which the relation fails has no value. Floats give a nan or an infinity.
    fn require(&mut self, (node, width): Term, relation: Relation, end: i32) -> Followed<()> {
        let graph = &mut self.symbols.graph;
        let known =
            graph.as_number(node).and_then(|number| relation.allows(number.partial_cmp(&end)?));
        let sides = [node, graph.number(end)];
        let holds = width.is_some() || known.map_or_else(|| self.decide(relation, sides), Ok)?;
        holds.then_some(()).ok_or(DeadEnd::Undefined)
    }

    pub(super) fn holds(&mut self, relation: Relation, a: &Symbol, b: &Symbol) -> Followed<bool> {
        match a.value().zip(b.value()) {
            Some((a, b)) => Ok(self.arithmetic.holds(relation, &a, &b)?),
            None => self.alike([a, b]).and_then(|(sides, _)| self.decide(relation, sides)),
        }
    }

    pub(super) fn is_true(&mut self, symbol: &Symbol) -> Followed<bool> {
        match symbol.value() {
            Some(value) => Ok(self.arithmetic.is_true(&value)?),
            None => self.holds(Unequal, symbol, &Symbol::of(Value::Int(0))),
        }
    }

    pub(super) fn apply(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Followed<Symbol> {
        self.either(
            &[a, b],
            |this, x| this.arithmetic.apply(operator, &x[0], &x[1]),
            |this| this.operate(operator, a, b),
        )
    }

    fn operate(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Followed<Symbol> {
        let (operands @ [x, y], width) = self.alike([a, b])?;
        if matches!(operator, Operator::Divide | Operator::FloorDivide | Operator::Modulo) {
            self.require((y, width), Unequal, 0)?;
        }
        let op = match operator {
            Operator::Add => Op::Add,
            Operator::Subtract => Op::Subtract,
            Operator::Multiply => Op::Multiply,
            Operator::Divide => Op::Divide,
            Operator::Power => return self.power(operands, width, b),
            Operator::FloorDivide | Operator::Modulo => {
                let graph = &mut self.symbols.graph;
                let [x, y] = [x, y].map(|node| {
                    width.map_or(node, |width| graph.apply(Op::SmallWhole(width), node, node))
                });
                let quotient = graph.apply(Op::Divide, x, y);
                let (op, operands) = if operator == Operator::Modulo {
                    (Op::Modulo, [x, y])
                } else {
                    (Op::Floor, [quotient; 2])
                };
                return Ok(self.nearest(op, operands, width));
            }
        };
        Ok(self.nearest(op, operands, width))
    }

    fn power(
        &mut self,
        operands @ [base, _]: [Id; 2],
        width: Option<Width>,
        exponent: &Symbol,
    ) -> Followed<Symbol> {
        let whole = exponent.value().and_then(|value| value.integer().ok()?.to_i32());
        if let Some(times) = whole.filter(|times| (-MAX_EXPONENT..=MAX_EXPONENT).contains(times)) {
            if times < 0 {
                self.require((base, width), Unequal, 0)?;
            }
            return Ok(self.library(Op::Power(times), [base; 2], width));
        }
        match self.require((base, width), Greater, 0) {
            Err(DeadEnd::Undefined) => unsupported(
                "a power whose base is not positive, and whose exponent is no known integer",
            ),
            positive => positive.map(|()| self.library(Op::RealPower, operands, width)),
        }
    }

    /// With a `width`, a result that is an exact number becomes the nearest float.
    pub(super) fn builtin(
        &mut self,
        name: &str,
        function: Primitive,
        arguments: &[Symbol],
        width: Option<Width>,
    ) -> Followed<Symbol> {
        if name == "a list" {
            return Ok(Symbol::List(arguments.into()));
        }
        let known =
            |this: &mut Self, values: &[Value]| match (function(this.arithmetic, values)?, width) {
                (number, Some(width))
                    if number.is_number() && !matches!(number, Value::Float(_)) =>
                {
                    this.arithmetic.rounded(width, &number)
                }
                (value, _) => Ok(value),
            };
        let unknown = |this: &mut Self| match (this.function(name, arguments)?, width) {
            (
                number
                @ (Symbol::Term(_, None) | Symbol::Known(Value::Int(_) | Value::Exact(_), _)),
                Some(width),
            ) => {
                let term = this.term(&number)?;
                Ok(Symbol::Term(this.in_width(term, width).0, Some(width)))
            }
            (symbol, _) => Ok(symbol),
        };
        self.either(&arguments.iter().collect_vec(), known, unknown)
    }

    fn function(&mut self, name: &str, arguments: &[Symbol]) -> Followed<Symbol> {
        let spread = || if let [list] = arguments { list.elements() } else { Ok(arguments) };
        let whole = |whole| Symbol::of(Value::Int(whole));
        Ok(match (name, arguments) {
            ("rounding", [x]) | ("a quotient of logarithms", [x, ..]) => x.clone(),
            ("pi", []) => Symbol::Term(self.symbols.graph.leaf(Op::Pi), None),
            ("e", []) => self.function("exp", &[whole(1)])?,
            ("len", [list]) => whole(list.elements()?.len() as i64),
            ("an index", [list, index]) | ("unpacking", [list, index, _]) => {
                let items = list.elements()?;
                let at = index.value().and_then(|index| index.integer().ok()?.to_usize());
                let is_whole =
                    arguments.get(2).is_none_or(|count| *count == whole(items.len() as i64));
                at.and_then(|at| items.get(at).filter(|_| is_whole))
                    .cloned()
                    .map_or_else(|| unsupported("an index that varies"), Ok)?
            }
            ("sum", _) => spread()?
                .iter()
                .try_fold(whole(0), |sum, next| self.apply(Operator::Add, &sum, next))?,
            ("prod", _) => spread()?
                .iter()
                .try_fold(whole(1), |all, next| self.apply(Operator::Multiply, &all, next))?,
            ("min" | "max", _) => {
                let terms: Vec<_> =
                    spread()?.iter().map(|number| self.term(number)).try_collect()?;
                let Ok(width) = terms.iter().map(|(_, width)| *width).all_equal_value() else {
                    return unsupported(format!("`{name}` of numbers of different widths"));
                };
                let (graph, op) =
                    (&mut self.symbols.graph, if name == "min" { Op::Min } else { Op::Max });
                Symbol::Term(
                    terms[1..]
                        .iter()
                        .fold(terms[0].0, |best, (next, _)| graph.apply(op, best, *next)),
                    width,
                )
            }
            ("fma", [a, b, c]) => {
                let ([a, b, c], width) = self.alike([a, b, c])?;
                let product = self.symbols.graph.apply(Op::Multiply, a, b);
                self.nearest(Op::Add, [product, c], width)
            }
            ("hypot", [a, b]) => self
                .alike([a, b])
                .map(|(operands, width)| self.library(Op::Hypot, operands, width))?,
            ("atan2", [y, x]) => {
                let (operands, width) = self.alike([y, x])?;
                self.require((operands[0], width), Unequal, 0)
                    .or_else(|_| self.require((operands[1], width), Unequal, 0))?;
                self.library(Op::Atan2, operands, width)
            }
            (_, [x]) => self.unary(name, x)?,
            _ => return unsupported(shown(name)),
        })
    }

    fn unary(&mut self, name: &str, x: &Symbol) -> Followed<Symbol> {
        let term @ (node, width) = self.term(x)?;
        let graph = &mut self.symbols.graph;
        let mut chain = |ops: &[Op]| {
            Symbol::Term(ops.iter().fold(node, |node, &op| graph.apply(op, node, node)), width)
        };
        Ok(match name {
            "-" => chain(&[Op::Negate]),
            "abs" => chain(&[Op::Abs]),
            "floor" => chain(&[Op::Floor]),
            "ceil" => chain(&[Op::Negate, Op::Floor, Op::Negate]),
            "real" => Symbol::Term(node, None),
            "f32" | "f64" if width.is_none() => x.clone(),
            "f32" | "f64" => {
                let (node, width) =
                    self.in_width(term, if name == "f32" { Width::Single } else { Width::Double });
                Symbol::Term(node, width)
            }
            _ => {
                let Some(&function) = Function::ALL.iter().find(|function| function.name() == name)
                else {
                    return unsupported(shown(name));
                };
                domain_of(function)
                    .iter()
                    .try_for_each(|&(relation, end)| self.require(term, relation, end))?;
                let round = if function == Function::Sqrt { Self::nearest } else { Self::library };
                round(self, Op::Function(function), [node; 2], width)
            }
        })
    }
}

fn shown(name: &str) -> String {
    if name.contains(' ') { format!("{name} that varies") } else { format!("`{name}`") }
}
