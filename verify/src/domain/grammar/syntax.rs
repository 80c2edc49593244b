//! From text to declarations. Names and numbers stay slices of the text, which gives their place.

use winnow::ascii::{digit0, digit1, multispace0, multispace1};
use winnow::combinator::{alt, cut_err, delimited, eof, fail, opt, preceded, repeat, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::stream::Offset;
use winnow::token::{one_of, take_while};

use super::GrammarError;
use crate::domain::expr::Operator;

/// With the limit on nesting, this bounds the depth of every recursion over an expression.
const LONGEST_SPEC: usize = 2000;
const DEEPEST_NESTING: u32 = 20;

pub struct Declaration<'s> {
    pub spec: &'s str,
    pub name: &'s str,
    pub starts_line: bool,
    pub lengths: Vec<Written<'s>>,
    pub is_double: bool,
    pub low: Written<'s>,
    pub high: Written<'s>,
}

pub struct Written<'s> {
    pub text: &'s str,
    pub term: Term<'s>,
}

pub enum Term<'s> {
    Number(&'s str),
    Name(&'s str),
    Negated(Box<Term<'s>>),
    Binary(Operator, Box<Term<'s>>, Box<Term<'s>>),
}

impl Declaration<'_> {
    pub fn error(&self, cause: impl Into<String>) -> GrammarError {
        self.error_at(self.name, cause)
    }

    /// An error that points at `part`, which is a slice of the spec.
    pub fn error_at(&self, part: &str, cause: impl Into<String>) -> GrammarError {
        GrammarError::new(self.spec, part.offset_from(&self.spec), cause)
    }
}

/// The innermost context of an error is its message.
type Parsed<T> = Result<T, ErrMode<ContextError<&'static str>>>;

pub fn parse(spec: &str) -> Result<Vec<Declaration<'_>>, GrammarError> {
    if spec.len() > LONGEST_SPEC {
        let cause = format!("the declaration is longer than {LONGEST_SPEC} bytes");
        return Err(GrammarError::new(spec, 0, cause));
    }
    declarations.parse(spec).map_err(|error| {
        let cause = error.inner().context().next().unwrap_or(&"unexpected text");
        GrammarError::new(spec, error.offset(), *cause)
    })
}

fn declarations<'s>(input: &mut &'s str) -> Parsed<Vec<Declaration<'s>>> {
    let spec = *input;
    let mut all = Vec::new();
    let mut starts_line = false;
    multispace0.parse_next(input)?;
    loop {
        all.push(declaration(input, spec, starts_line)?);
        starts_line = alt((symbol(";").value(true), multispace1.value(false), eof.value(false)))
            .context("expected a space or `;` after the field")
            .parse_next(input)?;
        if input.is_empty() {
            return Ok(all);
        }
    }
}

fn declaration<'s>(
    input: &mut &'s str,
    spec: &'s str,
    starts_line: bool,
) -> Parsed<Declaration<'s>> {
    let name = name.context("expected a field, such as n:1..100").parse_next(input)?;
    let length = preceded(symbol("["), cut_err(terminated(written, closing("]", "expected `]`"))));
    let lengths = repeat(0..=2, length).parse_next(input)?;
    symbol(":").context("expected `:` and the bounds").parse_next(input)?;
    let is_double = opt(("f64", symbol("("))).parse_next(input)?.is_some();
    let low = written(input)?;
    symbol("..").context("expected `..` between the bounds").parse_next(input)?;
    let high = written(input)?;
    if is_double {
        closing(")", "expected `)`").parse_next(input)?;
    }
    Ok(Declaration { spec, name, starts_line, lengths, is_double, low, high })
}

fn written<'s>(input: &mut &'s str) -> Parsed<Written<'s>> {
    let (term, text) = (|input: &mut &'s str| sum(input, 0)).with_taken().parse_next(input)?;
    Ok(Written { text, term })
}

fn sum<'s>(input: &mut &'s str, depth: u32) -> Parsed<Term<'s>> {
    chain(input, depth, [("+", Operator::Add), ("-", Operator::Subtract)], product)
}

fn product<'s>(input: &mut &'s str, depth: u32) -> Parsed<Term<'s>> {
    chain(input, depth, [("*", Operator::Multiply), ("/", Operator::Divide)], signed)
}

/// Operands joined, from the left, by either of two operators.
fn chain<'s>(
    input: &mut &'s str,
    depth: u32,
    operators: [(&'static str, Operator); 2],
    operand: fn(&mut &'s str, u32) -> Parsed<Term<'s>>,
) -> Parsed<Term<'s>> {
    let mut operators = operators.map(|(text, operator)| symbol(text).value(operator));
    let mut term = operand(input, depth)?;
    while let Some(operator) = opt(alt(&mut operators[..])).parse_next(input)? {
        term = Term::Binary(operator, term.into(), operand(input, depth)?.into());
    }
    Ok(term)
}

fn signed<'s>(input: &mut &'s str, depth: u32) -> Parsed<Term<'s>> {
    if depth > DEEPEST_NESTING {
        return cut_err(fail).context("this is nested too deeply").parse_next(input);
    }
    if opt(symbol("-")).parse_next(input)?.is_some() {
        return Ok(Term::Negated(signed(input, depth + 1)?.into()));
    }
    let base = atom(input, depth + 1)?;
    Ok(match opt(symbol("^")).parse_next(input)? {
        Some(()) => Term::Binary(Operator::Power, base.into(), signed(input, depth + 1)?.into()),
        None => base,
    })
}

fn atom<'s>(input: &mut &'s str, depth: u32) -> Parsed<Term<'s>> {
    let inner = |input: &mut &'s str| sum(input, depth);
    let close = || closing(")", "expected `)`");
    let function = alt(("min".value(Operator::Min), "max".value(Operator::Max)));
    let comma = symbol(",").context("expected `,`");
    let call = (function, symbol("("), cut_err((inner, comma, inner, close())));
    alt((
        preceded(symbol("("), cut_err(terminated(inner, close()))),
        call.map(|(operator, (), (a, (), b, ()))| Term::Binary(operator, a.into(), b.into())),
        number.map(Term::Number),
        name.map(Term::Name),
        fail.context("expected a number or the name of an earlier field"),
    ))
    .parse_next(input)
}

fn number<'s>(input: &mut &'s str) -> Parsed<&'s str> {
    let mantissa = alt(((digit0, '.', digit1).void(), digit1.void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    (mantissa, opt(exponent)).take().parse_next(input)
}

fn name<'s>(input: &mut &'s str) -> Parsed<&'s str> {
    let first = one_of(|c: char| c.is_ascii_alphabetic() || c == '_');
    let rest = take_while(0.., |c: char| c.is_ascii_alphanumeric() || c == '_');
    (first, rest).take().parse_next(input)
}

fn symbol<'s>(text: &'static str) -> impl Parser<&'s str, (), ErrMode<ContextError<&'static str>>> {
    delimited(multispace0, text, multispace0).void()
}

/// A closing bracket leaves the space after it, which may be what separates two fields.
fn closing<'s>(
    text: &'static str,
    missing: &'static str,
) -> impl Parser<&'s str, (), ErrMode<ContextError<&'static str>>> {
    (multispace0, text).void().context(missing)
}
