//! The words and signs of the language.

use winnow::ascii::{digit1, hex_digit1, till_line_ending};
use winnow::combinator::{alt, eof, opt, preceded, repeat, separated};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_while};

const LONG_SIGNS: [&str; 9] = ["**", "//", "..", "==", "!=", "<=", ">=", "&&", "||"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Number,
    Name,
    Text,
    /// An operator, a bracket, a line break or any other character.
    Sign,
    End,
}

pub fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Skips spaces and comments, and line breaks too if they are not `significant`.
pub fn skip_space(input: &mut &str, is_break_significant: bool) {
    let space = alt((
        one_of(|c| is_space(c) && !(is_break_significant && c == '\n')).void(),
        ('#', till_line_ending).void(),
        ('\\', opt('\r'), '\n').void(),
    ));
    let _: Result<(), ContextError> = repeat(0.., space).parse_next(input);
}

/// The next token and its text.
pub fn next<'s>(input: &mut &'s str) -> (Token, &'s str) {
    let mut signs = LONG_SIGNS;
    let token = alt((
        number.value(Token::Number),
        name.value(Token::Name),
        alt((text('"'), text('\''))).value(Token::Text),
        alt((alt(&mut signs[..]).void(), any.void())).value(Token::Sign),
        eof.value(Token::End),
    ));
    token.with_taken().parse_next(input).unwrap_or((Token::End, input))
}

/// Each token of a text that has no comments, with whether a space comes before it.
pub fn spaced_tokens(mut text: &str) -> impl Iterator<Item = (bool, Token, &str)> {
    std::iter::from_fn(move || {
        let is_spaced = text.starts_with(is_space);
        text = text.trim_start_matches(is_space);
        let (token, written) = next(&mut text);
        (token != Token::End).then_some((is_spaced, token, written))
    })
}

fn number(input: &mut &str) -> Result<(), ContextError> {
    let digits = || separated::<_, _, (), _, _, _, _>(1.., digit1, '_');
    let mantissa = alt(((opt(digits()), '.', digits()).void(), digits()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let hexadecimal = ("0x", separated::<_, _, (), _, _, _, _>(1.., hex_digit1, '_'));
    alt((hexadecimal.void(), (mantissa, opt(exponent)).void())).parse_next(input)
}

pub fn name<'s, E: winnow::error::ParserError<&'s str>>(input: &mut &'s str) -> Result<&'s str, E> {
    let first = one_of(|c: char| c.is_ascii_alphabetic() || c == '_');
    let rest = take_while(0.., |c: char| c.is_ascii_alphanumeric() || c == '_');
    (first, rest).take().parse_next(input)
}

fn text<'s>(quote: char) -> impl Parser<&'s str, (), ContextError> {
    let character = alt((('\\', any).void(), none_of([quote, '\n']).void()));
    (quote, repeat::<_, _, (), _, _>(0.., character), quote).void()
}

/// What a text token stands for, with Python's escapes. If it has any other, the error is the text
/// without those backslashes.
pub fn unescaped(token: &str) -> Result<String, String> {
    let (mut rest, mut text, mut is_known) = (&token[1..token.len() - 1], String::new(), true);
    while let Some((plain, after)) = rest.split_once('\\') {
        text += plain;
        rest = after;
        match opt(escape).parse_next(&mut rest) {
            Ok(Some(meant)) => text.extend(meant),
            _ => is_known = false,
        }
    }
    if is_known { Ok(text + rest) } else { Err(text + rest) }
}

/// What a text token stands for in a declaration, which leaves out the backslash of an unknown escape.
pub fn unquoted(token: &str) -> String {
    unescaped(token).unwrap_or_else(|text| text)
}

/// What follows a backslash. A line break there stands for nothing.
fn escape(input: &mut &str) -> Result<Option<char>, ContextError> {
    let code = |radix: u32, least: usize, most: usize| {
        take_while(least..=most, move |c: char| c.is_digit(radix))
            .verify_map(move |digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?))
    };
    let letter = |c: char| "\\'\"\x07\x08\x0c\n\r\t\x0b".chars().nth(r#"\'"abfnrtv"#.find(c)?);
    let hex = |letter: char, digits| preceded(letter, code(16, digits, digits));
    let number = alt((code(8, 1, 3), hex('x', 2), hex('u', 4), hex('U', 8)));
    let character = alt((number, any.verify_map(letter)));
    alt((character.map(Some), '\n'.value(None))).parse_next(input)
}
