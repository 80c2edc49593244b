//! From text to trees. Names stay slices of the text, which gives their place.

mod parser;
mod primary;
mod terms;
mod tokens;
pub use parser::{KEYWORDS, Parser};
use rug::Rational;
pub use terms::total_terms;
pub use tokens::{Token, is_space, name, spaced_tokens, unquoted};
use winnow::stream::Offset;

use super::{Operator, Relation, SourceError};

/// With the limits of the parser, this bounds the work of everything that reads a tree.
const MAX_BYTES: usize = 100_000;
const MAX_NESTING: u32 = 60;

#[derive(Debug)]
pub struct Node<'s> {
    /// What an error about it points at.
    pub place: &'s str,
    pub kind: NodeKind<'s>,
    pub parts: Vec<Node<'s>>,
    depth: u32,
}

#[derive(Debug)]
pub enum NodeKind<'s> {
    /// A number, with the count of decimals that it was written to.
    Number(Rational, u32),
    Text(String),
    Name(&'s str),
    Negate,
    Not,
    Binary(Operator),
    /// A relation between each part and the next.
    Compare(Vec<Relation>),
    And,
    Or,
    /// The condition, the value if it holds, and the other.
    If,
    Range,
    /// A list or a tuple.
    List,
    /// The element, then its `For` and `Filter` clauses.
    Comprehension,
    /// The name of each element of its part, or several names for an element's own.
    For(Vec<&'s str>),
    Filter,
    Call(&'s str),
    Index,
    /// The sequence, the start, the end and the step.
    Slice,
    /// A part of a slice that is left out.
    Missing,
}

pub struct Definition<'s> {
    pub name: &'s str,
    pub parameters: Vec<&'s str>,
    pub body: Node<'s>,
}

/// The definitions, and last the answer as one without a name.
pub fn equations(source: &str) -> Result<Vec<Definition<'_>>, SourceError> {
    if source.len() > MAX_BYTES {
        let cause = format!("the equations are longer than {MAX_BYTES} bytes");
        return Err(SourceError::new(source, 0, cause));
    }
    Parser::new(source, source, MAX_NESTING).definitions()
}

impl<'s> Node<'s> {
    /// What it is written as, given the source.
    pub fn text(&self, source: &'s str) -> &'s str {
        let (mut start, mut end) = self.extent(source);
        // The brackets at its ends are no places of any node.
        let (mut open, mut unopened) = (0, 0);
        for bracket in source[start..end].chars().filter(|c| "()[]".contains(*c)) {
            match bracket {
                '(' | '[' => open += 1,
                _ if open > 0 => open -= 1,
                _ => unopened += 1,
            }
        }
        for _ in 0..unopened {
            start = source[..start].rfind(['(', '[']).unwrap_or(start);
        }
        for _ in 0..open {
            end += source[end..].find([')', ']']).map_or(0, |at| at + 1);
        }
        &source[start..end]
    }

    fn extent(&self, source: &str) -> (usize, usize) {
        let start = self.place.offset_from(&source);
        let all = self.parts.iter().map(|part| part.extent(source));
        all.fold((start, start + self.place.len()), |(start, end), (first, last)| {
            (start.min(first), end.max(last))
        })
    }

    /// Whether `test` holds for this node or for one below it.
    pub fn contains(&self, test: &impl Fn(&Node<'s>) -> bool) -> bool {
        self.find(test).is_some()
    }

    pub fn find(&self, test: &impl Fn(&Node<'s>) -> bool) -> Option<&Self> {
        if test(self) { Some(self) } else { self.parts.iter().find_map(|part| part.find(test)) }
    }
}
