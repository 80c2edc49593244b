//! Definitions and operators, which bind as Python's do.

use super::tokens::{self, Token};
use super::{Definition, Node, NodeKind};
use crate::lang::Operator::{self, Add, Divide, FloorDivide, Modulo, Multiply, Power, Subtract};
use crate::lang::{Relation, SourceError};

/// Whatever reads a tree recurses this deep at most.
const MAX_DEPTH: u32 = 400;

pub const KEYWORDS: [&str; 7] = ["if", "else", "for", "in", "and", "or", "not"];

const SUMS: [(&str, Operator); 2] = [("+", Add), ("-", Subtract)];
const PRODUCTS: [(&str, Operator); 4] =
    [("*", Multiply), ("/", Divide), ("//", FloorDivide), ("%", Modulo)];
const RELATIONS: [(&str, Relation); 8] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("in", Relation::In),
    ("not", Relation::NotIn),
];

pub(super) type Parsed<T> = Result<T, SourceError>;

pub struct Parser<'s> {
    source: &'s str,
    /// What has not been read yet.
    pub rest: &'s str,
    /// Inside brackets, a line break is a space.
    pub(super) brackets: u32,
    nesting_left: u32,
    /// In a declaration, a group may follow a name.
    pub(super) is_in_declaration: bool,
}

impl<'s> Parser<'s> {
    /// `rest` is an end of `source`.
    pub fn new(source: &'s str, rest: &'s str, max_nesting: u32) -> Self {
        Self { source, rest, brackets: 0, nesting_left: max_nesting, is_in_declaration: false }
    }

    /// Makes a line break a space everywhere, and `n (` no call.
    pub fn in_declaration(self) -> Self {
        Self { brackets: 1, is_in_declaration: true, ..self }
    }

    pub(super) fn peek(&self) -> (Token, &'s str, &'s str) {
        let mut rest = self.rest;
        tokens::skip_space(&mut rest, self.brackets == 0);
        let (token, text) = tokens::next(&mut rest);
        (token, text, rest)
    }

    /// Reads this sign or keyword, if it comes next.
    pub(super) fn take(&mut self, wanted: &str) -> Option<&'s str> {
        let (_, text, rest) = self.peek();
        (text == wanted).then(|| self.rest = rest).map(|()| text)
    }

    fn take_one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<(&'s str, T)> {
        choices.iter().find_map(|&(sign, meaning)| Some((self.take(sign)?, meaning)))
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Parsed<()> {
        self.take(wanted).map(drop).ok_or_else(|| self.unexpected(&format!("expected `{wanted}`")))
    }

    pub(super) fn error(&self, place: &str, cause: impl ToString) -> SourceError {
        SourceError::at(self.source, place, cause)
    }

    /// An error at the next token, with advice if that is a habit from another language.
    pub(super) fn unexpected(&self, cause: &str) -> SourceError {
        let text = self.peek().1;
        let advice = match text {
            "=" => "; to compare, write ==",
            "&&" => "; write `and`",
            "||" => "; write `or`",
            "&" | "|" => {
                "; for truth values write `and` or `or`, and for bit k of x write x // 2^k % 2"
            }
            "!" => "; write `not x`, or factorial(n)",
            "?" | "if" | "else" | "then" => {
                "; a choice is written `a if condition else b`, in brackets if it takes several lines"
            }
            "\"" | "'" => "; this text has no closing quote on its line",
            "−" | "×" | "·" | "≤" | "≥" | "≠" | "“" | "”" => {
                "; write signs and quotes in ASCII"
            }
            _ => "",
        };
        self.error(text, format!("{cause}{advice}"))
    }

    pub(super) fn node(
        &self,
        place: &'s str,
        kind: NodeKind<'s>,
        parts: Vec<Node<'s>>,
    ) -> Parsed<Node<'s>> {
        // A comprehension's clauses are read one inside the other.
        let own = if matches!(kind, NodeKind::Comprehension) { parts.len() as u32 } else { 1 };
        match own + parts.iter().map(|part| part.depth).max().unwrap_or(0) {
            depth @ ..=MAX_DEPTH => Ok(Node { place, kind, parts, depth }),
            _ => Err(self.error(place, "this expression is too long; give a part of it a name")),
        }
    }

    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let left = self.nesting_left;
        self.nesting_left =
            left.checked_sub(1).ok_or_else(|| self.unexpected("this is nested too deeply"))?;
        inner(self).inspect(|_| self.nesting_left = left)
    }

    pub(super) fn definitions(mut self) -> Parsed<Vec<Definition<'s>>> {
        let mut all: Vec<Definition> = Vec::new();
        let cause = loop {
            while self.take(";").or_else(|| self.take("\n")).is_some() {}
            let is_answered = all.last().is_some_and(|last| last.name.is_empty());
            let is_end = self.peek().0 == Token::End;
            if is_end && is_answered {
                return Ok(all);
            } else if is_end {
                break "the answer is missing; end with an expression, such as f(n)";
            } else if is_answered {
                break "only the last expression is the answer; put one of several lines in brackets";
            }
            all.push(self.definition()?);
            let (token, text, _) = self.peek();
            let is_operand = matches!(token, Token::Name | Token::Number) || text == "(";
            if is_operand && !KEYWORDS.contains(&text) {
                break "expected an operator; write * to multiply";
            } else if token != Token::End && text != ";" && text != "\n" {
                break "expected an operator, or the end of the line";
            }
        };
        Err(self.unexpected(cause))
    }

    fn definition(&mut self) -> Parsed<Definition<'s>> {
        let left = self.tuple()?;
        let Some(sign) = self.take("=") else {
            return Ok(Definition { name: "", parameters: Vec::new(), body: left });
        };
        let (NodeKind::Name(name) | NodeKind::Call(name)) = left.kind else {
            let cause = "a definition starts with `name =` or `name(a, b) =`; to compare, write ==";
            return Err(self.error(sign, cause));
        };
        let cause = "a parameter must be a name; write the cases as `a if condition else b`";
        let parameter = |part: &Node<'s>| match part.kind {
            NodeKind::Name(name) => Ok(name),
            _ => Err(self.error(part.place, cause)),
        };
        let parameters = left.parts.iter().map(parameter).collect::<Parsed<_>>()?;
        while self.take("\n").is_some() {}
        Ok(Definition { name, parameters, body: self.tuple()? })
    }

    /// An expression, or several with commas between them.
    fn tuple(&mut self) -> Parsed<Node<'s>> {
        let mut parts = vec![self.expression()?];
        while self.take(",").is_some() {
            parts.push(self.expression()?);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        self.node(parts[0].place, NodeKind::List, parts)
    }

    /// A chain of `else` is read in a loop, so that it does not count as nesting.
    pub fn expression(&mut self) -> Parsed<Node<'s>> {
        let (mut choices, mut last) = (Vec::new(), self.or()?);
        while let Some(place) = self.take("if") {
            let condition = self.or()?;
            self.expect("else")?;
            choices.push((place, condition, std::mem::replace(&mut last, self.or()?)));
        }
        let choose = |otherwise, (place, condition, value)| {
            self.node(place, NodeKind::If, vec![condition, value, otherwise])
        };
        choices.into_iter().rev().try_fold(last, choose)
    }

    pub(super) fn or(&mut self) -> Parsed<Node<'s>> {
        let and = |this: &mut Self| this.chain(&[("and", ())], |()| NodeKind::And, Self::not);
        self.chain(&[("or", ())], |()| NodeKind::Or, and)
    }

    /// Operands joined from the left.
    fn chain<T: Copy>(
        &mut self,
        signs: &[(&str, T)],
        kind: fn(T) -> NodeKind<'s>,
        operand: fn(&mut Self) -> Parsed<Node<'s>>,
    ) -> Parsed<Node<'s>> {
        let mut left = operand(self)?;
        while let Some((place, meaning)) = self.take_one_of(signs) {
            let right = operand(self)?;
            left = self.node(place, kind(meaning), vec![left, right])?;
        }
        Ok(left)
    }

    fn not(&mut self) -> Parsed<Node<'s>> {
        let Some(place) = self.take("not") else { return self.comparison() };
        let operand = self.nested(Self::not)?;
        self.node(place, NodeKind::Not, vec![operand])
    }

    fn comparison(&mut self) -> Parsed<Node<'s>> {
        let (mut parts, mut relations) = (vec![self.range()?], Vec::new());
        let place = self.peek().1;
        while let Some((_, relation)) = self.take_one_of(&RELATIONS) {
            if relation == Relation::NotIn {
                self.expect("in")?;
            }
            relations.push(relation);
            parts.push(self.range()?);
        }
        if relations.is_empty() {
            return Ok(parts.remove(0));
        }
        self.node(place, NodeKind::Compare(relations), parts)
    }

    fn range(&mut self) -> Parsed<Node<'s>> {
        let first = self.sum()?;
        let Some(place) = self.take("..") else { return Ok(first) };
        let last = self.sum()?;
        self.node(place, NodeKind::Range, vec![first, last])
    }

    /// Arithmetic, which is what a bound of a declaration is.
    pub fn sum(&mut self) -> Parsed<Node<'s>> {
        let product = |this: &mut Self| this.chain(&PRODUCTS, NodeKind::Binary, Self::signed);
        self.chain(&SUMS, NodeKind::Binary, product)
    }

    fn signed(&mut self) -> Parsed<Node<'s>> {
        if self.take("+").is_some() {
            return self.nested(Self::signed);
        }
        if let Some(place) = self.take("-") {
            let operand = self.nested(Self::signed)?;
            return self.node(place, NodeKind::Negate, vec![operand]);
        }
        let base = self.primary()?;
        let Some(place) = self.take("^").or_else(|| self.take("**")) else { return Ok(base) };
        let exponent = self.nested(Self::signed)?;
        self.node(place, NodeKind::Binary(Power), vec![base, exponent])
    }
}
