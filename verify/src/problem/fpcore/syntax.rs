//! The S-expressions that FPCore is written in.

use std::fmt;

use itertools::Itertools;
use winnow::ascii::multispace1;
use winnow::combinator::{alt, delimited, repeat};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_till};

use crate::lang::SourceError;

/// Whatever reads a tree recurses this deep at most.
const MAX_DEPTH: usize = 200;

#[derive(Debug, PartialEq)]
pub enum Sexp<'s> {
    Atom(&'s str),
    /// Without its quotes.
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
    alt((delimited('"', inside.take(), '"').map(Sexp::Text), atom.map(Sexp::Atom)))
        .parse_next(input)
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
        match one_of::<_, _, ContextError>(['(', '[', ')', ']']).parse_next(&mut rest) {
            Ok('(' | '[') if open.len() == MAX_DEPTH => {
                return Err(error("this is nested too deeply"));
            }
            Ok('(' | '[') => open.push((place, std::mem::take(&mut items))),
            Ok(close) => {
                let matching =
                    open.pop().filter(|(start, _)| start.starts_with('(') == (close == ')'));
                let (_, outer) =
                    matching.ok_or_else(|| error("this bracket closes none of its kind"))?;
                let list = Sexp::List(std::mem::replace(&mut items, outer));
                items.push(list);
            }
            Err(_) => {
                rest = place;
                items.push(
                    leaf(&mut rest)
                        .map_err(|_| error("this is no symbol, number or closed text"))?,
                );
            }
        }
    }
    open.first().map_or(Ok(items), |(start, _)| {
        Err(SourceError::at(source, start, "this bracket is never closed"))
    })
}

impl<'s> Sexp<'s> {
    /// The operator and the operands of a list.
    pub fn call(&self) -> Option<(&'s str, &[Sexp<'s>])> {
        if let Self::List(items) = self
            && let [Self::Atom(name), rest @ ..] = &items[..]
        {
            Some((name, rest))
        } else {
            None
        }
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
