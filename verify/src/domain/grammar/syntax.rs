//! From text to a tree of items. Names and numbers stay slices of the text, which gives their place.

use winnow::ascii::digit1;
use winnow::combinator::{alt, delimited, eof, not, opt, peek, preceded, separated, terminated};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::stream::Offset;
use winnow::token::{any, none_of, one_of, take_while};

use crate::domain::Width;
use crate::lang::SourceError;
use crate::lang::syntax::{self, Node, NodeKind, Token, is_space, name, spaced_tokens};

const LONGEST_SPEC: usize = 2000;
const DEEPEST_NESTING: u32 = 20;

pub const ORDER_RULES: [&str; 3] = ["distinct", "sorted", "disjoint"];
pub const LAYOUT_RULES: [&str; 2] = ["inline", "padded"];
pub const ARRAY_RULES: [&str; 3] = ["balanced", "symmetric", "zero_diagonal"];
const GRAPH_RULES: [&str; 5] = ["tree", "simple", "connected", "directed", "acyclic"];

type ParsedSyntax<T> = Result<T, SourceError>;
type ExpressionPart<'s> = fn(&mut syntax::Parser<'s>) -> ParsedSyntax<Node<'s>>;

pub enum ItemSyntax<'s> {
    /// `;`
    Line,
    /// `~`, which leaves out the space between two items.
    Join(&'s str),
    /// An empty line.
    Blank,
    Field(Declaration<'s>),
    /// A literal word, with its quotes unless it is a number.
    Word(&'s str),
    Group(GroupSyntax<'s>),
    Where(Written<'s>),
}

pub struct Declaration<'s> {
    pub spec: &'s str,
    pub name: &'s str,
    pub dimensions: Vec<Dimension<'s>>,
    pub values: ValuesSyntax<'s>,
    pub rules: Vec<RuleSyntax<'s>>,
}

pub enum ValuesSyntax<'s> {
    Between([Written<'s>; 2]),
    Floats(Width, Option<[Written<'s>; 2]>),
    /// `f64(any)`
    AnyFloat(Width),
    /// A Rust type, an earlier list or `before(x)`.
    Named(Written<'s>),
    /// A set of characters, with its quotes.
    Characters(&'s str),
}

pub enum Dimension<'s> {
    /// `[n]`
    Length(Written<'s>),
    /// `[1..9]`
    Unwritten([Written<'s>; 2]),
    /// `[i in 1..n]`
    Indexed(&'s str, [Written<'s>; 2]),
}

/// Items in round brackets, with `|` between alternatives.
pub struct GroupSyntax<'s> {
    pub place: &'s str,
    pub alternatives: Vec<Vec<ItemSyntax<'s>>>,
    pub rows: Option<Dimension<'s>>,
    pub rules: Vec<RuleSyntax<'s>>,
}

pub struct RuleSyntax<'s> {
    pub name: &'s str,
    /// The fields in its brackets.
    pub keys: Vec<&'s str>,
}

pub struct Written<'s> {
    pub text: &'s str,
    pub node: Node<'s>,
}

impl Written<'_> {
    /// The text with a space only between two words.
    pub fn compact(&self) -> String {
        let is_word = |token| token != Token::Sign;
        self.respaced(|before, after| is_word(before) && is_word(after))
    }

    /// The text on one line, with single spaces.
    pub fn line(&self) -> String {
        self.respaced(|_, _| true)
    }

    fn respaced(&self, keeps_space: impl Fn(Token, Token) -> bool) -> String {
        let (mut line, mut before) = (String::new(), Token::End);
        for (is_spaced, token, text) in spaced_tokens(self.text) {
            if is_spaced && keeps_space(before, token) {
                line.push(' ');
            }
            // In quotes, a line break can only follow a backslash, and then means what `\n` does.
            line += &text.replace('\n', "n");
            before = token;
        }
        line
    }
}

impl Declaration<'_> {
    pub fn error(&self, cause: impl ToString) -> SourceError {
        SourceError::at(self.spec, self.name, cause)
    }
}

/// Returns the name of the first of these rules that is among `names`, as a slice of the text.
pub fn find_rule<'s>(rules: &[RuleSyntax<'s>], names: &[&str]) -> Option<&'s str> {
    rules.iter().map(|rule| rule.name).find(|name| names.contains(name))
}

pub fn name_of<'s>(node: &Node<'s>) -> Option<&'s str> {
    if let NodeKind::Name(name) = node.kind { Some(name) } else { None }
}

/// The x of `before(x)`.
pub fn listed_before<'s>(node: &Node<'s>) -> Option<&'s str> {
    let (NodeKind::Call("before"), [only]) = (&node.kind, &node.parts[..]) else { return None };
    name_of(only)
}

/// The bounds of a Rust integer type or of `bool`, as a declaration has them.
pub fn type_bounds(name: &str) -> Option<[Written<'static>; 2]> {
    let text = match name {
        "bool" => "0..1",
        "u8" => "0..255",
        "u16" => "0..2^16-1",
        "u32" => "0..2^32-1",
        "u64" => "0..2^64-1",
        "u128" => "0..2^128-1",
        "i8" => "-128..127",
        "i16" => "-2^15..2^15-1",
        "i32" => "-2^31..2^31-1",
        "i64" => "-2^63..2^63-1",
        "i128" => "-2^127..2^127-1",
        "usize" | "isize" => return type_bounds(&format!("{}{}", &name[..1], usize::BITS)),
        _ => return None,
    };
    SyntaxReader { spec: text, rest: text, depth: 0 }.bounds().ok()
}

pub fn parse(spec: &str) -> ParsedSyntax<Vec<ItemSyntax<'_>>> {
    if spec.len() > LONGEST_SPEC {
        let cause = format!("the declaration is longer than {LONGEST_SPEC} bytes");
        return Err(SourceError::new(spec, 0, cause));
    }
    // Equations skip these. Here they could as well be meant as characters of the input.
    if let Some((.., sign)) = spaced_tokens(spec).find(|(.., text)| ["#", "\\"].contains(text)) {
        let cause = format!(
            "a `{sign}` of the input needs quotes; a declaration has no comments, and goes on over line breaks"
        );
        return Err(SourceError::at(spec, sign, cause));
    }
    let mut reader = SyntaxReader { spec, rest: spec.trim_start_matches(is_space), depth: 0 };
    let items = reader.items()?;
    reader.expect(eof, "this belongs inside round brackets")?;
    Ok(items)
}

/// A condition that is all of this part of a declaration.
pub fn condition<'s>(spec: &'s str, part: &'s str) -> Option<Written<'s>> {
    let mut parser = syntax::Parser::new(spec, part, DEEPEST_NESTING).in_declaration();
    let node = parser.expression().ok()?;
    parser.rest.chars().all(is_space).then(|| Written { text: part.trim_matches(is_space), node })
}

struct SyntaxReader<'s> {
    spec: &'s str,
    rest: &'s str,
    depth: u32,
}

impl<'s> SyntaxReader<'s> {
    fn expect<T>(
        &mut self,
        mut parser: impl Parser<&'s str, T, ContextError>,
        missing: &str,
    ) -> ParsedSyntax<T> {
        let parsed = parser.parse_next(&mut self.rest);
        parsed.map_err(|_| SourceError::at(self.spec, self.rest, missing))
    }

    fn take<T>(&mut self, parser: impl Parser<&'s str, T, ContextError>) -> Option<T> {
        opt(parser).parse_next(&mut self.rest).ok().flatten()
    }

    /// Reads items up to the end of the text, of a group or of an alternative.
    fn items(&mut self) -> ParsedSyntax<Vec<ItemSyntax<'s>>> {
        let (mut all, end) = (Vec::new(), || peek(alt((eof, ")", "|"))));
        loop {
            all.push(self.item(all.is_empty())?);
            if let Some(place) = self.take(delimited(space0, "~", space0)) {
                all.push(ItemSyntax::Join(place));
                continue;
            }
            let gap = alt((symbol(";").value(true), space1.value(false), end().value(false)));
            let starts_line = self.expect(gap, "expected a space or `;` after the field")?;
            if self.take(end()).is_some() {
                return Ok(all);
            }
            all.extend(starts_line.then_some(ItemSyntax::Line));
        }
    }

    fn item(&mut self, is_first: bool) -> ParsedSyntax<ItemSyntax<'s>> {
        if let Some(word) = self.take(quoted) {
            return Ok(ItemSyntax::Word(word));
        }
        let opens_row = is_first && self.depth > 0;
        if opens_row && let Some(number) = self.take((opt('-'), digit1).take()) {
            return Ok(ItemSyntax::Word(number));
        }
        if let Some(place) = self.take(terminated("(", space0)) {
            return self.group(place).map(ItemSyntax::Group);
        }
        if self.take(keyword(&["blank"])).is_some() {
            return Ok(ItemSyntax::Blank);
        }
        if self.take(keyword(&["where"])).is_some() {
            return self.read(syntax::Parser::expression).map(ItemSyntax::Where);
        }
        self.declaration().map(ItemSyntax::Field)
    }

    fn group(&mut self, place: &'s str) -> ParsedSyntax<GroupSyntax<'s>> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(SourceError::at(self.spec, place, "this is nested too deeply"));
        }
        let mut alternatives = vec![self.items()?];
        while self.take(symbol("|")).is_some() {
            alternatives.push(self.items()?);
        }
        self.expect(")", "expected `)`")?;
        self.depth -= 1;
        let rows = self.take(symbol("[")).map(|()| self.dimension()).transpose()?;
        Ok(GroupSyntax { place, alternatives, rows, rules: self.rules() })
    }

    /// What follows a `[`.
    fn dimension(&mut self) -> ParsedSyntax<Dimension<'s>> {
        let dimension = if let Some(index) = self.take(terminated(name, (space1, "in", space1))) {
            Dimension::Indexed(index, self.bounds()?)
        } else {
            let first = self.written()?;
            match self.take(symbol("..")) {
                Some(()) => Dimension::Unwritten([first, self.written()?]),
                None => Dimension::Length(first),
            }
        };
        self.expect((space0, "]"), "expected `]`").map(|_| dimension)
    }

    fn rules(&mut self) -> Vec<RuleSyntax<'s>> {
        let keys = || delimited(('(', space0), separated(1.., name, symbol(",")), (space0, ')'));
        let kinds = [&ORDER_RULES[..], &LAYOUT_RULES, &ARRAY_RULES, &GRAPH_RULES];
        let (names, mut rules) = (kinds.concat(), Vec::new());
        while let Some((name, keys)) = self.take(preceded(space1, (keyword(&names), opt(keys())))) {
            rules.push(RuleSyntax { name, keys: keys.unwrap_or_default() });
        }
        rules
    }

    fn declaration(&mut self) -> ParsedSyntax<Declaration<'s>> {
        let name = self.expect(name, "expected a field, such as n:1..100")?;
        let mut dimensions = Vec::new();
        while dimensions.len() < 2 && self.take(symbol("[")).is_some() {
            dimensions.push(self.dimension()?);
        }
        let advice =
            if self.depth > 0 { "; a literal word needs quotes, as in \"add\"" } else { "" };
        self.expect(symbol(":"), &format!("expected `:` and the bounds{advice}"))?;
        let format = || alt(("f64".value(Width::Double), "f32".value(Width::Single)));
        let field_end = peek(alt((space1, ";", ")", "|", eof)));
        let values = if let Some(characters) = self.take(quoted) {
            ValuesSyntax::Characters(characters)
        } else if let Some(width) =
            self.take(terminated(format(), (symbol("("), "any", space0, ")")))
        {
            ValuesSyntax::AnyFloat(width)
        } else if let Some(width) = self.take(terminated(format(), symbol("("))) {
            let bounds = self.bounds()?;
            // The space after the bracket may be what separates two fields.
            self.expect((space0, ")"), "expected `)`")?;
            ValuesSyntax::Floats(width, Some(bounds))
        } else if let Some(width) = self.take(terminated(format(), field_end)) {
            ValuesSyntax::Floats(width, None)
        } else {
            let first = self.written()?;
            let is_named = matches!(first.node.kind, NodeKind::Name(_) | NodeKind::Call("before"));
            match is_named && self.take(peek(symbol(".."))).is_none() {
                true => ValuesSyntax::Named(first),
                false => ValuesSyntax::Between(self.bounds_from(first)?),
            }
        };
        if self.rest.starts_with("..") {
            let cause = "several ranges of letters go in quotes, as in \"a..zA..Z0..9\"";
            return Err(SourceError::at(self.spec, self.rest, cause));
        }
        Ok(Declaration { spec: self.spec, name, dimensions, values, rules: self.rules() })
    }

    fn bounds(&mut self) -> ParsedSyntax<[Written<'s>; 2]> {
        let low = self.written()?;
        self.bounds_from(low)
    }

    fn bounds_from(&mut self, low: Written<'s>) -> ParsedSyntax<[Written<'s>; 2]> {
        self.expect(symbol(".."), "expected `..` between the bounds")?;
        Ok([low, self.written()?])
    }

    fn written(&mut self) -> ParsedSyntax<Written<'s>> {
        self.read(syntax::Parser::sum)
    }

    fn read(&mut self, part: ExpressionPart<'s>) -> ParsedSyntax<Written<'s>> {
        let mut parser =
            syntax::Parser::new(self.spec, self.rest, DEEPEST_NESTING).in_declaration();
        let node = part(&mut parser)?;
        let text = self.rest[..parser.rest.offset_from(&self.rest)].trim_start_matches(is_space);
        self.rest = parser.rest;
        Ok(Written { text, node })
    }
}

/// One of these words, unless it is the name of a field.
fn keyword<'s>(words: &[&str]) -> impl Parser<&'s str, &'s str, ContextError> {
    terminated(name.verify(|word: &str| words.contains(&word)), not((space0, one_of([':', '[']))))
}

fn quoted<'s>(input: &mut &'s str) -> Result<&'s str, ContextError> {
    let within = |quote: char| {
        let character = alt((('\\', any).void(), none_of(quote).void()));
        (quote, winnow::combinator::repeat::<_, _, (), _, _>(0.., character), quote)
    };
    alt((within('"'), within('\''))).take().parse_next(input)
}

fn symbol<'s>(text: &'static str) -> impl Parser<&'s str, (), ContextError> {
    delimited(space0, text, space0).void()
}

fn space0<'s>(input: &mut &'s str) -> Result<&'s str, ContextError> {
    take_while(0.., is_space).parse_next(input)
}

fn space1<'s>(input: &mut &'s str) -> Result<&'s str, ContextError> {
    take_while(1.., is_space).parse_next(input)
}
