//! The functions that every expression may call.

use std::borrow::Cow;
use std::cmp::Ordering;

use counterplay_core::exact::functions;
use counterplay_core::exact::interval::Interval;
use counterplay_core::exact::ulps::Width;
use rug::Integer;

use super::Operator::{Add, Divide, Modulo, Multiply, Power};
use super::Relation::{AtLeast, AtMost, Equal, Greater, Less};
use super::arithmetic::bits;
use super::{Arithmetic, Evaluated, Mistake, Stop, Value, linear, sequences};

/// One call of GMP cannot be stopped, so it gets no more work than this, about 0.1 s.
const MAX_UNBROKEN_STEPS: u64 = 5_000_000;

pub type Primitive = fn(&mut Arithmetic, &[Value]) -> Evaluated;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Exactly(usize),
    /// Several values, or one sequence of them.
    Many,
}

/// What kind of number a function gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    Whole,
    Real,
    /// The function returns an integer if all its arguments are integers.
    Same,
}

pub struct BuiltinFunction {
    pub name: &'static str,
    pub takes: Takes,
    pub gives: Gives,
    pub function: Primitive,
}

const fn same(name: &'static str, function: Primitive) -> BuiltinFunction {
    BuiltinFunction { name, takes: Takes::Exactly(1), gives: Gives::Same, function }
}

const fn real(name: &'static str, arguments: usize, function: Primitive) -> BuiltinFunction {
    BuiltinFunction { name, takes: Takes::Exactly(arguments), gives: Gives::Real, function }
}

const fn whole(name: &'static str, arguments: usize, function: Primitive) -> BuiltinFunction {
    BuiltinFunction { name, takes: Takes::Exactly(arguments), gives: Gives::Whole, function }
}

const fn many(name: &'static str, gives: Gives, function: Primitive) -> BuiltinFunction {
    BuiltinFunction { name, takes: Takes::Many, gives, function }
}

pub static BUILTINS: [BuiltinFunction; 64] = [
    many("sum", Gives::Same, |a, x| fold(a, x, Value::Int(0), |a, x, y| a.apply(Add, x, y))),
    many("prod", Gives::Same, |a, x| fold(a, x, Value::Int(1), |a, x, y| a.apply(Multiply, x, y))),
    many("min", Gives::Same, |a, x| extreme(a, x, Ordering::Less)),
    many("max", Gives::Same, |a, x| extreme(a, x, Ordering::Greater)),
    many("any", Gives::Whole, |a, x| {
        fold(a, x, false.into(), |a, any, next| Ok((a.is_true(any)? || a.is_true(next)?).into()))
    }),
    many("all", Gives::Whole, |a, x| {
        fold(a, x, true.into(), |a, all, next| Ok((a.is_true(all)? && a.is_true(next)?).into()))
    }),
    many("mex", Gives::Whole, |a, x| sequences::mex(&spread(a, x)?)),
    many("xor", Gives::Whole, |a, x| fold_whole(a, x, |x, y| x ^ y, |x, y| x ^ y)),
    many("gcd", Gives::Whole, |a, x| fold_whole(a, x, gcd, |x, y| x.gcd(&y))),
    whole("len", 1, |_, x| Ok(Value::Int(x[0].len()? as i64))),
    same("sorted", |a, x| Value::list(sequences::sorted(a, &x[0].elements()?)?)),
    whole("count", 2, |a, x| {
        a.spend((x[0].size() + x[1].size()) as u64)?;
        count(a, &x[0], &x[1]).map(Value::Int)
    }),
    same("numbered", |_, x| Ok(x[0].clone())),
    same("abs", |a, x| a.abs(&x[0])),
    whole("floor", 1, |a, x| a.floor(&x[0])),
    whole("ceil", 1, |a, x| a.ceil(&x[0])),
    whole("round", 1, |a, x| a.round(&x[0])),
    whole("trunc", 1, |a, x| a.trunc(&x[0])),
    BuiltinFunction { takes: Takes::Exactly(2), ..same("fmod", |a, x| a.fmod(&x[0], &x[1])) },
    BuiltinFunction {
        takes: Takes::Exactly(2),
        ..same("copysign", |a, x| a.copysign(&x[0], &x[1]))
    },
    whole("factorial", 1, |a, x| a.factorial(&x[0])),
    whole("binom", 2, |a, x| a.binomial(&x[0], &x[1])),
    real("sqrt", 1, |a, x| a.root(&x[0], 2)),
    real("cbrt", 1, |a, x| a.root(&x[0], 3)),
    real("exp", 1, |a, x| a.exp(&x[0])),
    real("expm1", 1, |a, x| a.monotonic(&x[0], functions::EXPM1, &[])),
    real("log", 1, |a, x| a.log(&x[0])),
    real("log1p", 1, |a, x| a.monotonic(&x[0], functions::LOG1P, &[(Greater, -1)])),
    real("log2", 1, |a, x| a.monotonic(&x[0], functions::LOG2, &[(Greater, 0)])),
    real("log10", 1, log10),
    real("sin", 1, |a, x| a.wave(&x[0], functions::SIN)),
    real("cos", 1, |a, x| a.wave(&x[0], functions::COS)),
    real("tan", 1, |a, x| {
        if let Value::Float(x) = x[0] {
            return Ok(x.map(functions::TAN.double));
        }
        let (sin, cos) = (a.wave(&x[0], functions::SIN)?, a.wave(&x[0], functions::COS)?);
        a.apply(Divide, &sin, &cos)
    }),
    real("asin", 1, |a, x| a.monotonic(&x[0], functions::ASIN, &[(AtLeast, -1), (AtMost, 1)])),
    real("acos", 1, |a, x| a.monotonic(&x[0], functions::ACOS, &[(AtLeast, -1), (AtMost, 1)])),
    real("atan", 1, |a, x| a.monotonic(&x[0], functions::ATAN, &[])),
    real("atan2", 2, |a, x| a.atan2(&x[0], &x[1])),
    real("sinh", 1, |a, x| a.monotonic(&x[0], functions::SINH, &[])),
    real("cosh", 1, |a, x| a.abs(&x[0]).and_then(|size| a.monotonic(&size, functions::COSH, &[]))),
    real("tanh", 1, |a, x| a.monotonic(&x[0], functions::TANH, &[])),
    real("asinh", 1, |a, x| a.monotonic(&x[0], functions::ASINH, &[])),
    real("acosh", 1, |a, x| a.monotonic(&x[0], functions::ACOSH, &[(AtLeast, 1)])),
    real("atanh", 1, |a, x| a.monotonic(&x[0], functions::ATANH, &[(Greater, -1), (Less, 1)])),
    real("hypot", 2, |a, x| a.hypot(&x[0], &x[1])),
    real("erf", 1, |a, x| a.error_function(&x[0], functions::ERF, Interval::erf)),
    real("erfc", 1, |a, x| a.error_function(&x[0], functions::ERFC, Interval::erfc)),
    real("lgamma", 1, |a, x| a.between_poles(&x[0], functions::LGAMMA, Interval::lgamma)),
    real("digamma", 1, |a, x| a.between_poles(&x[0], functions::DIGAMMA, Interval::digamma)),
    real("beta", 2, |a, x| a.rounded_once(x, |a, x| a.beta(&x[0], &x[1]))),
    real("gammainc", 2, |a, x| a.rounded_once(x, |a, x| a.incomplete_gamma(&x[0], &x[1], false))),
    real("gammaincc", 2, |a, x| a.rounded_once(x, |a, x| a.incomplete_gamma(&x[0], &x[1], true))),
    real("betainc", 3, |a, x| a.rounded_once(x, |a, x| a.incomplete_beta(&x[0], &x[1], &x[2]))),
    real("gamma", 1, |a, x| a.gamma(&x[0])),
    real("fma", 3, |a, x| a.multiply_add(&x[0], &x[1], &x[2])),
    real("f32", 1, |a, x| a.cast(Width::Single, &x[0])),
    real("f64", 1, |a, x| a.cast(Width::Double, &x[0])),
    real("real", 1, |_, x| Ok(x[0].clone())),
    whole("undefined", 0, |_, _| Err(Stop::Undefined("the equations leave it out"))),
    whole("inf", 0, |_, _| Ok(Value::Infinite(Ordering::Greater))),
    whole("none", 0, |_, _| Ok(Value::Text("none".chars().collect()))),
    real("pi", 0, |a, _| a.pi()),
    real("e", 0, |a, _| a.exp(&Value::Int(1))),
    whole("True", 0, |_, _| Ok(true.into())),
    whole("False", 0, |_, _| Ok(false.into())),
];

pub fn find(name: &str) -> Option<&'static BuiltinFunction> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

/// What to write for a name that other languages have.
pub fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "a..b, which includes b",
        "pow" => "a^b",
        "ln" => "log",
        "fabs" => "abs",
        "comb" | "choose" => "binom",
        "int" => "trunc",
        "tgamma" => "gamma",
        "loggamma" | "gammaln" => "lgamma",
        "psi" => "digamma",
        "INF" | "Inf" | "infinity" | "oo" => "inf",
        "None" | "null" => "none",
        "true" | "false" => "True or False",
        _ => return None,
    })
}

/// `a^b % m`, which for whole numbers needs no large power.
pub fn power_modulo(arithmetic: &mut Arithmetic, x: &[Value]) -> Evaluated {
    let is_whole = x.iter().all(Value::is_integer);
    if is_whole && arithmetic.sign(&x[1])?.is_ge() && arithmetic.sign(&x[2])?.is_gt() {
        let (base, exponent, modulus) = (x[0].integer()?, x[1].integer()?, x[2].integer()?);
        let steps_a_bit = (1 + u64::from(modulus.significant_bits()) / 256).pow(2);
        let steps = u64::from(exponent.significant_bits()) * steps_a_bit;
        if steps <= MAX_UNBROKEN_STEPS {
            arithmetic.spend(steps)?;
            return base.pow_mod(&exponent, &modulus).map(Value::from).map_err(|_| Stop::Undecided);
        }
        let (base, mut power) = (base.modulo(&modulus), Integer::from(1));
        for bit in (0..exponent.significant_bits()).rev() {
            arithmetic.spend(steps_a_bit.max(4))?;
            power.square_mut();
            power = if exponent.get_bit(bit) { power * &base } else { power } % &modulus;
        }
        return Ok(power.into());
    }
    let power = arithmetic.apply(Power, &x[0], &x[1])?;
    arithmetic.apply(Modulo, &power, &x[2])
}

/// Element number `x[1]` of the sequence `x[0]`, which must have `x[2]` elements.
pub fn unpack(_: &mut Arithmetic, x: &[Value]) -> Evaluated {
    match x[2] {
        Value::Int(due) if x[0].len()? as i64 != due => Err(Mistake::Unpacking(due as u32).into()),
        _ => sequences::index(&x[0], &x[1]),
    }
}

fn spread<'v>(arithmetic: &mut Arithmetic, x: &'v [Value]) -> Evaluated<Cow<'v, [Value]>> {
    let values = if let [sequence] = x { sequence.elements()? } else { x.into() };
    arithmetic.spend(values.len() as u64).map(|()| values)
}

fn fold(
    a: &mut Arithmetic,
    x: &[Value],
    first: Value,
    step: impl Fn(&mut Arithmetic, &Value, &Value) -> Evaluated,
) -> Evaluated {
    spread(a, x)?.iter().try_fold(first, |so_far, next| step(a, &so_far, next))
}

fn fold_whole(
    a: &mut Arithmetic,
    x: &[Value],
    small: fn(i64, i64) -> i64,
    large: fn(Integer, Integer) -> Integer,
) -> Evaluated {
    fold(a, x, Value::Int(0), |a, so_far, next| match (so_far, next) {
        (&Value::Int(x @ 0..), &Value::Int(y @ 0..)) => Ok(Value::Int(small(x, y))),
        _ => {
            a.spend_on_bits(bits(&*so_far.exact()?) + bits(&*next.exact()?), true)?;
            Ok(large(so_far.integer()?, next.integer()?).into())
        }
    })
}

/// The elements that equal `wanted`, at any depth. A single letter is also looked for inside words.
fn count(a: &mut Arithmetic, sequence: &Value, wanted: &Value) -> Evaluated<i64> {
    let is_letter = matches!(wanted, Value::Text(text) if text.len() == 1);
    if let (Value::Text(text), Value::Text(part)) = (sequence, wanted) {
        let [text, part] = [text, part].map(|letters| String::from_iter(letters.iter()));
        return Ok(text.matches(&part).count() as i64);
    }
    let own = |element: &Value| match (element, wanted) {
        (Value::Text(_), _) if is_letter => count(a, element, wanted),
        (Value::List(_), _) if !matches!(wanted, Value::List(_)) => count(a, element, wanted),
        _ => a.holds(Equal, element, wanted).map(i64::from),
    };
    sequence.elements()?.iter().map(own).sum()
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn extreme(a: &mut Arithmetic, x: &[Value], side: Ordering) -> Evaluated {
    let values = spread(a, x)?;
    if values.iter().any(Value::is_linear) {
        return linear::choose(a, side, &values);
    }
    let [first, rest @ ..] = &values[..] else { return Ok(Value::Infinite(side.reverse())) };
    rest.iter().try_fold(first.clone(), |best, next| a.extreme(side, &best, next))
}

/// No interval holds 0.001 exactly, but one holds its inverse.
fn log10(a: &mut Arithmetic, x: &[Value]) -> Evaluated {
    match &x[0] {
        Value::Exact(fraction) if *fraction.numer() == 1 => {
            log10(a, &[fraction.denom().clone().into()]).and_then(|log| a.negate(&log))
        }
        x => a.monotonic(x, functions::LOG10, &[(Greater, 0)]),
    }
}
