//! Gambit's strategic-game files, with a list of payoffs or a list of outcomes.
//!
//! Either way the pairs of strategies come with the first player's changing fastest.

use std::iter::Peekable;
use std::vec::IntoIter;

use rug::Rational;

use super::Game;
use super::file::{check_size, payoff};
use crate::domain::quoted;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Label,
    Word(&'a str),
}

struct Tokens<'a>(Peekable<IntoIter<(usize, Token<'a>)>>);

pub fn read(text: &str) -> Result<Game, String> {
    let mut tokens = Tokens::new(text)?;
    for _ in ["NFG", "the version", "R or D"] {
        tokens.word("the header NFG 1 R")?;
    }
    tokens.skip(Token::Label);
    match tokens.labels()? {
        2 => {}
        players => {
            return Err(format!("the game has {players} players, and only two are supported"));
        }
    }
    tokens.expect(Token::Open, "{ and the strategies")?;
    let (rows, columns) = check_size(tokens.strategies()?, tokens.strategies()?)?;
    tokens.expect(Token::Close, "} after two players' strategies")?;
    tokens.skip(Token::Label);

    let outcomes = tokens.skip(Token::Open).then(|| tokens.outcomes()).transpose()?;
    let cell = |_| match &outcomes {
        None => Ok([tokens.payoff()?, tokens.payoff()?]),
        Some(outcomes) => {
            let (line, word) = tokens.word("the number of an outcome")?;
            let outcome = word.parse().ok().and_then(|number: usize| outcomes.get(number));
            outcome
                .cloned()
                .ok_or_else(|| format!("line {line}: there is no outcome {}", quoted(word)))
        }
    };
    let cells = (0..rows * columns).map(cell).collect::<Result<Vec<_>, String>>()?;
    if tokens.0.peek().is_some() {
        return Err(tokens.unexpected("the end of the file"));
    }
    let matrix = |player: usize| {
        (0..rows)
            .map(|row| cells[row..].iter().step_by(rows).map(|cell| cell[player].clone()).collect())
            .collect()
    };
    Ok(Game { a: matrix(0), b: matrix(1) })
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Result<Self, String> {
        let is_gap = |c: char| c.is_whitespace() || ",\u{feff}".contains(c);
        let (mut tokens, mut line, mut rest) = (Vec::new(), 1, text);
        while let Some(first) = rest.chars().next() {
            let (token, length) = match first {
                '{' => (Some(Token::Open), 1),
                '}' => (Some(Token::Close), 1),
                '"' => {
                    let mut is_escaped = true;
                    let end = rest.bytes().position(|byte| {
                        let ends = byte == b'"' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                        ends
                    });
                    (
                        Some(Token::Label),
                        end.ok_or(format!("line {line}: a quote is not closed"))? + 1,
                    )
                }
                _ if is_gap(first) => (None, first.len_utf8()),
                _ => {
                    let length =
                        rest.find(|c| is_gap(c) || "{}\"".contains(c)).unwrap_or(rest.len());
                    (Some(Token::Word(&rest[..length])), length)
                }
            };
            tokens.extend(token.map(|token| (line, token)));
            line += rest[..length].matches('\n').count();
            rest = &rest[length..];
        }
        Ok(Self(tokens.into_iter().peekable()))
    }

    fn skip(&mut self, wanted: Token) -> bool {
        self.0.next_if(|(_, token)| *token == wanted).is_some()
    }

    fn unexpected(&mut self, wanted: &str) -> String {
        self.0.peek().map_or(format!("the file ends before {wanted}"), |(line, _)| {
            format!("line {line}: expected {wanted}")
        })
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Result<(), String> {
        if self.skip(token) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    fn word(&mut self, wanted: &str) -> Result<(usize, &'a str), String> {
        match self.0.next_if(|(_, token)| matches!(token, Token::Word(_))) {
            Some((line, Token::Word(word))) => Ok((line, word)),
            _ => Err(self.unexpected(wanted)),
        }
    }

    fn payoff(&mut self) -> Result<Rational, String> {
        self.word("a payoff").and_then(|(line, word)| payoff(line, word))
    }

    /// How many labels the next list has.
    fn labels(&mut self) -> Result<usize, String> {
        self.expect(Token::Open, "{ and a list of names")?;
        let count = std::iter::from_fn(|| self.skip(Token::Label).then_some(())).count();
        self.expect(Token::Close, "a name in quotes, or }").map(|()| count)
    }

    /// One player's strategies are a count, or a list of names.
    fn strategies(&mut self) -> Result<usize, String> {
        match self.word("") {
            Ok((line, word)) => word.parse().map_err(|_| {
                format!("line {line}: {} is not a number of strategies", quoted(word))
            }),
            Err(_) => self.labels(),
        }
    }

    /// Outcome 0 pays nothing.
    fn outcomes(&mut self) -> Result<Vec<[Rational; 2]>, String> {
        let mut outcomes = vec![Default::default()];
        while self.skip(Token::Open) {
            self.skip(Token::Label);
            outcomes.push([self.payoff()?, self.payoff()?]);
            self.expect(Token::Close, "} after two payoffs")?;
        }
        self.expect(Token::Close, "an outcome, or }").map(|()| outcomes)
    }
}
