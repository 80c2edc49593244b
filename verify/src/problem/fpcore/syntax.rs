//! The S-expressions that FPCore is written in.

use std::fmt;

use itertools::Itertools;
use winnow::ascii::multispace1;
use winnow::combinator::{alt, delimited, repeat};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::token::{any, none_of, take_till};

use crate::lang::SourceError;

/// Whatever reads a tree recurses this deep at most.
const MAX_DEPTH: usize = 200;

#[derive(Debug, PartialEq)]
pub enum Sexp<'s> {
    Atom(&'s str),
    /// A text, without its quotes.
    Text(&'s str),
    List(Vec<Sexp<'s>>),
}

fn space(input: &mut &str) -> Result<(), ContextError> {
    let comment = (';', take_till(0.., ['\n', '\r']));
    repeat(0.., alt((multispace1.void(), comment.void()))).parse_next(input)
}

fn leaf<'s>(input: &mut &'s str) -> Result<Sexp<'s>, ContextError> {
    let inside = repeat::<_, _, (), _, _>(0.., alt((('\\', any).void(), none_of('"').void())));
    let atom = take_till(1.., |c: char| c.is_whitespace() || "()[]\";".contains(c));
    let text = delimited('"', inside.take(), '"');
    alt((text.map(Sexp::Text), atom.map(Sexp::Atom))).parse_next(input)
}

pub fn parse(source: &str) -> Result<Vec<Sexp<'_>>, SourceError> {
    let (mut rest, mut items) = (source, Vec::new());
    // For each bracket that is open: the text from it on, and the items before it.
    let mut open: Vec<(&str, Vec<Sexp>)> = Vec::new();
    while space(&mut rest).is_ok() && !rest.is_empty() {
        let place = rest;
        let error = |cause| {
            let line = source[..source.len() - place.len()].matches('\n').count() + 1;
            SourceError::at(source, place, format!("line {line}: {cause}"))
        };
        if let Some(after) = rest.strip_prefix(['(', '[']) {
            if open.len() == MAX_DEPTH {
                return Err(error("this is nested too deeply"));
            }
            open.push((place, std::mem::take(&mut items)));
            rest = after;
        } else if let Some(after) = rest.strip_prefix([')', ']']) {
            let own =
                open.pop().filter(|(start, _)| start.starts_with('(') == place.starts_with(')'));
            let (_, outer) = own.ok_or_else(|| error("this bracket closes none of its kind"))?;
            let list = Sexp::List(std::mem::replace(&mut items, outer));
            items.push(list);
            rest = after;
        } else {
            let cause = "this is no symbol, number or closed text";
            items.push(leaf(&mut rest).map_err(|_| error(cause))?);
        }
    }
    let Some((start, _)) = open.first() else { return Ok(items) };
    Err(SourceError::at(source, start, "this bracket is never closed"))
}

impl<'s> Sexp<'s> {
    /// The operator and the operands of a list.
    pub fn call(&self) -> Option<(&'s str, &[Sexp<'s>])> {
        let Self::List(items) = self else { return None };
        let [Self::Atom(name), rest @ ..] = &items[..] else { return None };
        Some((name, rest))
    }
}

impl fmt::Display for Sexp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Atom(text) => f.write_str(text),
            Self::Text(text) => f.write_str(&text.replace("\\\"", "\"").replace("\\\\", "\\")),
            Self::List(items) => write!(f, "({})", items.iter().format(" ")),
        }
    }
}
