//! FPCore, the format of the FPBench benchmarks. Each core becomes a declaration, equations and a formula.

mod numbers;
mod syntax;
mod translate;

use itertools::Itertools;
use syntax::Sexp;
use translate::{NumberFormat, Translator};

use crate::domain::Width;
use crate::lang::{self, SourceError};
use crate::text::quoted;

pub struct Core {
    pub name: String,
    pub translation: Result<Translation, Unsupported>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Translation {
    pub input: String,
    /// The real value, where the precondition holds.
    pub oracle: String,
    pub formula: String,
    /// The case of its `:example`.
    pub example: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsupported {
    #[error("it has a loop, {}", quoted(.0))]
    Loop(String),
    #[error("{} is not supported", quoted(.0))]
    Unknown(String),
    #[error("the precision {} is not supported", quoted(.0))]
    Precision(String),
    #[error("the rounding {} is not supported", quoted(.0))]
    Rounding(String),
    #[error("an operation in binary32 has an operand in binary64")]
    Narrowing,
    #[error("the argument {} has dimensions, or a precision of its own", quoted(.0))]
    Argument(String),
    #[error("it calls other benchmarks too deeply or too often, as a recursion does")]
    Calls,
    #[error("it has no arguments")]
    NoArguments,
    #[error("{} is malformed", quoted(.0))]
    Malformed(String),
}

type Supported<T> = Result<T, Unsupported>;

/// Reads the cores of a file. One that is not supported holds the reason.
/// Only a file that cannot be read at all is an error.
pub fn read(source: &str) -> Result<Vec<Core>, SourceError> {
    let all = syntax::parse(source)?;
    let benchmarks = all.iter().filter_map(Benchmark::of).collect_vec();
    let core = |(number, item): (u32, &Sexp)| {
        let own = Benchmark::of(item).ok_or_else(|| Unsupported::Malformed(item.to_string()));
        let name =
            own.as_ref().ok().and_then(|own| property(own.properties, ":name").or(own.identifier));
        let name = name.map_or(format!("FPCore {number}"), ToString::to_string);
        Core { name, translation: own.and_then(|own| translation(&own, &benchmarks)) }
    };
    Ok((1..).zip(&all).map(core).collect())
}

/// The parts of an FPCore.
struct Benchmark<'s> {
    /// The name by which other benchmarks call it.
    identifier: Option<&'s Sexp<'s>>,
    arguments: &'s [Sexp<'s>],
    properties: &'s [Sexp<'s>],
    body: &'s Sexp<'s>,
}

impl<'s> Benchmark<'s> {
    fn of(item: &'s Sexp<'s>) -> Option<Self> {
        let (identifier, rest) = match item.call()? {
            ("FPCore", [name @ Sexp::Atom(_), rest @ ..]) => (Some(name), rest),
            ("FPCore", rest) => (None, rest),
            _ => return None,
        };
        let [Sexp::List(arguments), properties @ .., body] = rest else { return None };
        Some(Self { identifier, arguments, properties, body })
    }

    /// Each argument's name, with its precision. That is `usual` unless it has one of its own.
    fn parameters(&self, usual: NumberFormat) -> Supported<Vec<(&'s str, NumberFormat)>> {
        let parameter = |argument: &Sexp<'s>| match (argument, argument.call()) {
            (Sexp::Atom(name), _) => Ok((*name, usual)),
            (_, Some(("!", [own @ .., Sexp::Atom(name)]))) => Ok((*name, precision(own, usual)?)),
            _ => Err(Unsupported::Argument(argument.to_string())),
        };
        self.arguments.iter().map(parameter).collect()
    }
}

fn property<'a, 's>(properties: &'a [Sexp<'s>], key: &str) -> Option<&'a Sexp<'s>> {
    properties.iter().tuples().find_map(|(own, value)| (*own == Sexp::Atom(key)).then_some(value))
}

/// The precision in which operations round under these properties.
fn precision(properties: &[Sexp], outer: NumberFormat) -> Supported<NumberFormat> {
    let is_key = |key: &Sexp| matches!(key, Sexp::Atom(key) if key.starts_with(':'));
    if let Some(odd) = properties.chunks(2).find(|pair| pair.len() == 1 || !is_key(&pair[0])) {
        return Err(Unsupported::Malformed(odd[0].to_string()));
    }
    let rounding = property(properties, ":round");
    if let Some(rounding) = rounding.filter(|mode| **mode != Sexp::Atom("nearestEven")) {
        return Err(Unsupported::Rounding(rounding.to_string()));
    }
    match property(properties, ":precision").map(ToString::to_string).as_deref() {
        None => Ok(outer),
        Some("binary64" | "(float 11 64)") => Ok(NumberFormat::Float(Width::Double)),
        Some("binary32" | "(float 8 32)") => Ok(NumberFormat::Float(Width::Single)),
        Some("real") => Ok(NumberFormat::Real),
        Some(other) => Err(Unsupported::Precision(other.into())),
    }
}

fn translation<'s>(own: &Benchmark<'s>, all: &'s [Benchmark<'s>]) -> Supported<Translation> {
    let Benchmark { properties, body, .. } = *own;
    let format = precision(properties, NumberFormat::Float(Width::Double))?;
    // A benchmark in real numbers is given doubles, and its answer is rounded once.
    let width = if let NumberFormat::Float(width) = format { width } else { Width::Double };
    let parameters = own.parameters(format)?;
    let allowed = [NumberFormat::Float(width), NumberFormat::Real];
    if let Some(at) = parameters.iter().position(|(_, own)| !allowed.contains(own)) {
        return Err(Unsupported::Argument(own.arguments[at].to_string()));
    }
    let names = parameters.iter().map(|(name, _)| *name).collect_vec();
    let mut rounded = Translator::new(&names, width, true, all);
    let mut real = Translator::new(&names, width, false, all);
    let formula = rounded.answer(body, format)?;
    if names.is_empty() {
        return Err(Unsupported::NoArguments);
    }
    let mut value = real.answer(property(properties, ":spec").unwrap_or(body), format)?;
    let unbounded = [-width.largest(), width.largest()];
    let mut bounds = vec![unbounded; names.len()];
    if let Some(pre) = property(properties, ":pre") {
        value = format!("{value} if {} else undefined", real.answer(pre, format)?);
        narrow(&mut bounds, pre, &names, width);
    }
    let fields = real.fields().zip(bounds).map(|(name, ends)| {
        if ends == unbounded {
            return format!("{name}:{width}");
        }
        format!("{name}:{width}({})", ends.map(|end| width.scientific(end)).join(".."))
    });
    let example = |name: &&str| {
        let Sexp::List(pairs) = property(properties, ":example")? else { return None };
        let (_, value) = pairs.iter().filter_map(Sexp::call).find(|(own, _)| own == name)?;
        numbers::nearest(value.first()?, width).map(|x| width.scientific(x))
    };
    // With no field in it, the formula may have no real number, and would then be exact.
    let is_constant = lang::compile(&rounded.with_definitions(&formula), &[]).is_ok();
    let formula = if is_constant { format!("{width}({formula})") } else { formula };
    let example: Option<Vec<_>> = names.iter().map(example).collect();
    Ok(Translation {
        input: fields.collect_vec().join(" "),
        oracle: real.with_definitions(&value),
        formula: rounded.with_definitions(&formula),
        example: example.map(|values| values.join(" ")),
    })
}

/// Takes in the constant bounds that a condition puts on arguments. They only save time, as the
/// whole precondition is tested on each case.
fn narrow(bounds: &mut [[f64; 2]], condition: &Sexp, names: &[&str], width: Width) {
    let hides = |binding: &Sexp| {
        binding.call().is_none_or(|(name, _)| names.contains(&name) || numbers::is_constant(name))
    };
    match condition.call() {
        Some(("and", parts)) => parts.iter().for_each(|part| narrow(bounds, part, names, width)),
        Some(("let" | "let*", [Sexp::List(bindings), body])) if !bindings.iter().any(hides) => {
            narrow(bounds, body, names, width)
        }
        Some((relation @ ("<" | "<=" | ">" | ">=" | "=="), parts)) => {
            let field = |part: &Sexp| names.iter().position(|name| *part == Sexp::Atom(name));
            let hides_constant = names.iter().any(|name| numbers::is_constant(name));
            let constant = |part: &Sexp| {
                let x = numbers::nearest(part, width).filter(|_| !hides_constant)?;
                Some(x.clamp(-width.largest(), width.largest()))
            };
            for (a, b) in parts.iter().tuple_combinations() {
                let rising = (!relation.starts_with('>')).then_some((a, b));
                let falling = (!relation.starts_with('<')).then_some((b, a));
                for (less, more) in rising.into_iter().chain(falling) {
                    if let Some((at, most)) = field(less).zip(constant(more)) {
                        bounds[at][1] = bounds[at][1].min(most);
                    }
                    if let Some((at, least)) = field(more).zip(constant(less)) {
                        bounds[at][0] = bounds[at][0].max(least);
                    }
                }
            }
        }
        _ => {}
    }
}
