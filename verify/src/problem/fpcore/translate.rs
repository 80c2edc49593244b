//! An expression of FPCore as text in the language of equations.

use std::fmt;

use itertools::Itertools;

use self::Binding::{Atom, Loose, Product, Sum};
use self::NumberFormat::{Float, Real};
use super::syntax::Sexp;
use super::{Benchmark, Supported, Unsupported, numbers, precision};
use crate::domain::Width;
use crate::lang::is_reserved;

/// The functions of one operand that have the same name in both languages.
const UNARY: &str = "sqrt cbrt exp expm1 log log1p log2 log10 sin cos tan asin acos atan \
                     sinh cosh tanh asinh acosh atanh erf erfc lgamma floor ceil round trunc";

const LOOPS: [&str; 6] = ["while", "while*", "for", "for*", "tensor", "tensor*"];

/// Calls of other benchmarks are written out in full, so only so many, and so deep.
const MAX_CALLS: usize = 300;
const MAX_CALL_DEPTH: usize = 12;

/// What an operation rounds to.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum NumberFormat {
    Float(Width),
    #[default]
    Real,
}

/// The function of equations that gives a number this format.
impl fmt::Display for NumberFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Float(width) = self { width.fmt(f) } else { f.write_str("real") }
    }
}

/// How tightly a text binds. It gets brackets where that is too loosely for its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Loose,
    Sum,
    Product,
    Atom,
}

#[derive(Clone)]
struct Text {
    text: String,
    binding: Binding,
    width: NumberFormat,
}

impl Text {
    fn cast(&self, width: NumberFormat) -> Self {
        Self { text: format!("{width}({})", self.text), binding: Atom, width }
    }

    fn at_least(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }
}

#[derive(Default)]
pub struct Translator<'s> {
    /// The format of the arguments and of the answer.
    width: NumberFormat,
    /// Whether the text is to run in floating point, and not in real numbers.
    rounds: bool,
    /// The names that are in scope, the innermost last.
    scope: Vec<(&'s str, Text)>,
    taken: Vec<String>,
    definitions: Vec<String>,
    /// The benchmarks of the file, which the expression may call.
    benchmarks: &'s [Benchmark<'s>],
    calls: usize,
    call_depth: usize,
}

type Translated = Supported<Text>;

impl<'s> Translator<'s> {
    pub fn new(names: &[&'s str], width: Width, rounds: bool, all: &'s [Benchmark<'s>]) -> Self {
        let width = Float(width);
        let mut this = Self { width, rounds, benchmarks: all, ..Self::default() };
        this.scope = names.iter().map(|&name| (name, this.new_name(name, width))).collect();
        this
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.scope.iter().map(|(_, name)| &*name.text)
    }

    pub fn answer(&mut self, body: &Sexp<'s>, width: NumberFormat) -> Supported<String> {
        Ok(self.expression(body, width)?.at_least(Sum))
    }

    pub fn with_definitions(&self, answer: &str) -> String {
        self.definitions.iter().map(String::as_str).chain([answer]).join("\n")
    }

    fn new_name(&mut self, symbol: &str, width: NumberFormat) -> Text {
        let mut text = symbol.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            text.insert(0, '_');
        }
        while is_reserved(&text) || self.taken.contains(&text) {
            text.push('_');
        }
        self.taken.push(text.clone());
        Text { text, binding: Atom, width }
    }

    /// A `let` becomes a definition.
    fn define(&mut self, symbol: &str, value: &Text) -> Text {
        let name = self.new_name(symbol, value.width);
        self.definitions.push(format!("{} = {}", name.text, value.text));
        name
    }

    /// `width` is the precision that operations round to here.
    fn expression(&mut self, item: &Sexp<'s>, width: NumberFormat) -> Translated {
        if let Some((_, known)) = self.scope.iter().rfind(|(name, _)| *item == Sexp::Atom(name)) {
            return Ok(known.clone());
        }
        let atom = |text| Ok(Text { text, binding: Atom, width });
        match (numbers::exact(item), item, item.call()) {
            (Some(exact), ..) if !self.rounds => atom(exact),
            (Some(exact), ..) if let Some(rounded) = self.literal(&exact, width) => atom(rounded),
            (_, Sexp::Atom("TRUE"), _) => atom("True".into()),
            (_, Sexp::Atom("INFINITY"), _) => atom(format!("{width}(inf)")),
            (_, Sexp::Atom("FALSE"), _) => atom("False".into()),
            (Some(_), ..) | (_, Sexp::Atom(_), _) => Err(Unsupported::Unknown(item.to_string())),
            (.., Some(("!", [properties @ .., body]))) => {
                self.expression(body, precision(properties, width)?)
            }
            (.., Some((word @ ("let" | "let*"), [Sexp::List(bindings), body]))) => {
                let outer = self.scope.len();
                self.bind(bindings, word == "let*", width)?;
                self.expression(body, width).inspect(|_| self.scope.truncate(outer))
            }
            (.., Some((name, _))) if LOOPS.contains(&name) => Err(Unsupported::Loop(name.into())),
            (.., Some((name, operands))) => {
                let operands = operands.iter().map(|operand| self.expression(operand, width));
                let operands = operands.try_collect()?;
                self.apply(name, operands, width)
            }
            _ => Err(Unsupported::Malformed(item.to_string())),
        }
    }

    /// A constant is rounded once, to the precision of its place.
    fn literal(&self, exact: &str, width: NumberFormat) -> Option<String> {
        let Float(float) = width else { return Some(format!("real({exact})")) };
        let x = numbers::round(exact, float).filter(|x| x.is_finite())?;
        let size = crate::domain::Decimal::of_float(float, x.abs()).to_string();
        let size = if width == self.width { size } else { format!("{width}({size})") };
        Some(if x < 0.0 { format!("(-{size})") } else { size })
    }

    /// Puts the names of a `let` in scope: together at the end, or each `in_turn`.
    fn bind(&mut self, bindings: &[Sexp<'s>], in_turn: bool, width: NumberFormat) -> Supported<()> {
        let mut waiting = Vec::new();
        for binding in bindings {
            let Some((symbol, [value])) = binding.call() else {
                return Err(Unsupported::Malformed(binding.to_string()));
            };
            let value = self.expression(value, width)?;
            let named = (symbol, self.define(symbol, &value));
            if in_turn { &mut self.scope } else { &mut waiting }.push(named);
        }
        self.scope.append(&mut waiting);
        Ok(())
    }

    fn apply(&mut self, name: &str, operands: Vec<Text>, width: NumberFormat) -> Translated {
        let is_called = |own: &&Benchmark| own.identifier == Some(&Sexp::Atom(name));
        let callee = self.benchmarks.iter().find(is_called);
        // A benchmark may have the name of the operator that it measures.
        match (self.operate(name, operands.clone(), width), callee) {
            (Err(Unsupported::Unknown(_) | Unsupported::Narrowing), Some(callee)) => {
                self.call(callee, &operands, width)
            }
            (own, _) => own,
        }
    }

    /// The callee rounds as its caller does, unless it names a precision. An argument that is wider
    /// than that is rounded to it.
    fn call(&mut self, callee: &Benchmark<'s>, given: &[Text], width: NumberFormat) -> Translated {
        let parameters = callee.parameters(precision(callee.properties, Real)?)?;
        if parameters.len() != given.len() {
            return Err(Unsupported::Malformed(callee.identifier.iter().join("")));
        }
        (self.calls, self.call_depth) = (self.calls + 1, self.call_depth + 1);
        if self.calls > MAX_CALLS || self.call_depth > MAX_CALL_DEPTH {
            return Err(Unsupported::Calls);
        }
        let bound = parameters.into_iter().zip(given).map(|((name, own), value)| {
            let value = if self.rounds && value.width > own { &value.cast(own) } else { value };
            (name, self.define(name, value))
        });
        let scope = bound.collect();
        let outer = std::mem::replace(&mut self.scope, scope);
        let value = self.expression(callee.body, precision(callee.properties, width)?)?;
        (self.scope, self.call_depth) = (outer, self.call_depth - 1);
        Ok(value)
    }

    fn operate(&mut self, name: &str, mut operands: Vec<Text>, width: NumberFormat) -> Translated {
        if ["+", "-", "*", "/"].contains(&name) && operands.len() > 2 {
            let first = operands.remove(0);
            let step = |so_far, next| self.operate(name, vec![so_far, next], width);
            return operands.into_iter().try_fold(first, step);
        }
        let is_real = width == Real || operands.iter().any(|own| own.width == Real);
        if !self.rounds || !is_real || ["if", "and", "or", "not", "array", "cast"].contains(&name) {
            return self.operation(name, operands, width);
        }
        // All that is written inside `real(…)` is exact, so an operand that rounds gets a name outside.
        for operand in &mut operands {
            let is_exact = operand.width == Real && operand.binding == Atom;
            if !is_exact && !self.taken.contains(&operand.text) {
                *operand = self.define("operand", operand);
            }
            operand.width = Real;
        }
        let exact = self.operation(name, operands, Real)?.cast(Real);
        Ok(if width == Real { exact } else { exact.cast(width) })
    }

    /// Translates an operation that does not round: a choice, a condition or an array.
    fn logic(&mut self, name: &str, operands: &[Text], width: NumberFormat) -> Option<Text> {
        let mut terms = operands.iter().map(|operand| operand.at_least(Sum));
        let text = match (name, operands) {
            ("if", [condition, a, b]) => {
                let [condition, first, second] = [condition, a, b].map(|part| part.at_least(Sum));
                let text = format!("{first} if {condition} else {second}");
                return Some(Text { text, binding: Loose, width: a.width.max(b.width) });
            }
            ("<" | ">" | "<=" | ">=" | "==", [_, _, ..]) | ("and" | "or", [_, ..]) => {
                terms.join(&format!(" {name} "))
            }
            ("!=", [_, _, ..]) => {
                let named: Vec<_> =
                    operands.iter().map(|x| self.define("operand", x).text).collect();
                named.iter().tuple_combinations().map(|(a, b)| format!("{a} != {b}")).join(" and ")
            }
            ("not", [a]) => format!("not {}", a.at_least(Sum)),
            ("array", _) => format!("[{}]", operands.iter().map(|own| &own.text).join(", ")),
            _ => return None,
        };
        Some(Text { text, binding: Loose, width })
    }

    fn operation(&mut self, name: &str, mut parts: Vec<Text>, width: NumberFormat) -> Translated {
        if let Some(text) = self.logic(name, &parts, width) {
            return Ok(text);
        }
        if name == "cast" && width == Real && parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        for part in parts.iter_mut().filter(|part| self.rounds && part.width != width) {
            if part.width > width && name != "cast" {
                return Err(Unsupported::Narrowing);
            }
            *part = part.cast(width);
        }
        let listed = parts.iter().map(|part| &part.text).join(", ");
        let call = |name: &str| (format!("{name}({listed})"), Atom);
        let infix = |a: &Text, b: &Text, own, right| {
            (format!("{} {name} {}", a.at_least(own), b.at_least(right)), own)
        };
        let (text, binding) = match (name, &parts[..]) {
            ("cast" | "+" | "*", [a]) => (a.text.clone(), a.binding),
            ("-", [a]) => (format!("(-{})", a.at_least(Atom)), Atom),
            ("/", [a]) => (format!("{width}(1) / {}", a.at_least(Atom)), Product),
            ("+" | "-", [a, b]) => infix(a, b, Sum, Product),
            ("*" | "/", [a, b]) => infix(a, b, Product, Atom),
            ("pow", [a, b]) => (format!("({}^{})", a.at_least(Atom), b.at_least(Atom)), Atom),
            ("exp2", [a]) => (format!("({width}(2)^{})", a.at_least(Atom)), Atom),
            ("fabs", [_]) => call("abs"),
            ("fmin" | "fmax", [_, _, ..]) => call(&name[1..]),
            ("tgamma", [_]) => call("gamma"),
            ("atan2" | "hypot" | "fmod" | "copysign", [_, _]) | ("fma", [_, _, _]) => call(name),
            (_, [_]) if UNARY.split(' ').contains(name) => call(name),
            _ => return Err(Unsupported::Unknown(name.into())),
        };
        Ok(Text { text, binding, width })
    }
}
