//! Numbers, names and all that has brackets.

use super::parser::{KEYWORDS, Parsed, Parser};
use super::tokens::{Token, unescaped};
use super::{Node, NodeKind};
use crate::lang::builtins::{self, Takes};
use crate::lang::parse_literal;

impl<'s> Parser<'s> {
    /// An atom with its indices and slices.
    pub(super) fn primary(&mut self) -> Parsed<Node<'s>> {
        let mut node = self.atom()?;
        while let Some(place) = self.take("[") {
            let (kind, mut parts) = self.bracketed("]", Self::subscript)?;
            parts.insert(0, node);
            node = self.node(place, kind, parts)?;
        }
        Ok(node)
    }

    fn atom(&mut self) -> Parsed<Node<'s>> {
        let (token, text, rest) = self.peek();
        let is_operator = token == Token::Sign && text != "(" && text != "[";
        if is_operator || token == Token::End || KEYWORDS.contains(&text) {
            return Err(self.unexpected("expected a number, a name or a bracket"));
        }
        self.rest = rest;
        let (kind, parts) = match (token, text) {
            (Token::Number, _) => {
                let error = |cause| self.error(text, format!("this {cause}"));
                let (number, places) = parse_literal(text).map_err(error)?;
                (NodeKind::Number(number, places), Vec::new())
            }
            (Token::Text, _) => {
                let cause = r"this has an unknown escape; for a backslash itself, write \\";
                (NodeKind::Text(unescaped(text).map_err(|_| self.error(text, cause))?), Vec::new())
            }
            (Token::Name, _) if self.may_be_called(text) && self.take("(").is_some() => {
                (NodeKind::Call(text), self.bracketed(")", |this| this.elements(")"))?.0)
            }
            (Token::Name, _) => (NodeKind::Name(text), Vec::new()),
            (_, "(") => match self.bracketed(")", |this| this.elements(")"))? {
                (mut parts, false) if parts.len() == 1 => return Ok(parts.remove(0)),
                (parts, _) => (NodeKind::List, parts),
            },
            _ => {
                let (mut parts, _) = self.bracketed("]", |this| this.elements("]"))?;
                // A comprehension within brackets of its own has the place of those, and is one element.
                let is_closed_here =
                    |place: &str| place.as_bytes().as_ptr_range().end == self.rest.as_ptr();
                if let [Node { kind: NodeKind::Comprehension, place, .. }] = parts[..]
                    && is_closed_here(place)
                {
                    return Ok(parts.remove(0));
                }
                (NodeKind::List, parts)
            }
        };
        self.node(text, kind, parts)
    }

    /// In `n:1..m (u:1..n v:1..n)[m]`, the bracket opens a group.
    fn may_be_called(&self, name: &str) -> bool {
        let is_function = || builtins::find(name).is_some_and(|own| own.takes != Takes::Exactly(0));
        !self.is_in_declaration || self.rest.starts_with('(') || is_function()
    }

    fn bracketed<T>(&mut self, close: &str, inner: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.brackets += 1;
        let inside = self.nested(inner)?;
        self.expect(close)?;
        self.brackets -= 1;
        Ok(inside)
    }

    /// Expressions up to the bracket, or one comprehension. Tells whether there was a comma.
    fn elements(&mut self, close: &str) -> Parsed<(Vec<Node<'s>>, bool)> {
        let (mut parts, mut has_comma) = (Vec::new(), false);
        while self.peek().1 != close {
            let element = self.expression()?;
            if parts.is_empty() && self.peek().1 == "for" {
                return Ok((vec![self.comprehension(element)?], false));
            }
            parts.push(element);
            if self.take(",").is_none() {
                break;
            }
            has_comma = true;
        }
        Ok((parts, has_comma))
    }

    /// The clauses after `element`. The place of a comprehension is its closing bracket.
    fn comprehension(&mut self, element: Node<'s>) -> Parsed<Node<'s>> {
        let mut parts = vec![element];
        loop {
            let (place, kind) = if let Some(place) = self.take("for") {
                (place, self.targets()?)
            } else if let Some(place) = self.take("if") {
                (place, NodeKind::Filter)
            } else {
                return self.node(self.peek().1, NodeKind::Comprehension, parts);
            };
            let operand = self.or()?;
            parts.push(self.node(place, kind, vec![operand])?);
        }
    }

    /// What stands between `for` and `in`.
    fn targets(&mut self) -> Parsed<NodeKind<'s>> {
        let (is_bracketed, mut names) = (self.take("(").is_some(), Vec::new());
        while names.is_empty() || self.take(",").is_some() {
            let (token, name, rest) = self.peek();
            if token != Token::Name || KEYWORDS.contains(&name) {
                return Err(self.unexpected("expected a name"));
            }
            self.rest = rest;
            names.push(name);
        }
        if is_bracketed {
            self.expect(")")?;
        }
        self.expect("in").map(|()| NodeKind::For(names))
    }

    fn missing(&self) -> Parsed<Node<'s>> {
        self.node(self.peek().1, NodeKind::Missing, Vec::new())
    }

    fn subscript(&mut self) -> Parsed<(NodeKind<'s>, Vec<Node<'s>>)> {
        let mut parts = Vec::new();
        while parts.is_empty() || (parts.len() < 3 && self.take(":").is_some()) {
            let next = self.peek().1;
            let is_missing = next == ":" || (next == "]" && !parts.is_empty());
            parts.push(if is_missing { self.missing() } else { self.expression() }?);
        }
        if parts.len() == 2 {
            parts.push(self.missing()?);
        }
        Ok((if parts.len() == 1 { NodeKind::Index } else { NodeKind::Slice }, parts))
    }
}
