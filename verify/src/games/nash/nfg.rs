//! Gambit's strategic-game files, with a list of payoffs or a list of outcomes.
//!
//! Either way the pairs of strategies come with the first player's changing fastest.

use itertools::{Itertools, iproduct};
use rug::Rational;
use winnow::combinator::{alt, cut_err, delimited, eof, opt, preceded, repeat, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::stream::Offset;
use winnow::token::{any, none_of, take_till, take_while};

use super::file::{check_size, payoff};
use super::{GameFile, GameFileError};
use crate::text::quoted;

/// The innermost context of an error is what was expected.
type NfgError = ErrMode<ContextError<&'static str>>;

/// Words stay slices of the text, which gives their lines.
struct Syntax<'a> {
    players: Vec<String>,
    strategies: Vec<Strategies>,
    outcomes: Option<Vec<Vec<&'a str>>>,
    body: Vec<&'a str>,
}

/// How many a player has, and their names if the file lists them.
type Strategies = (usize, Option<Vec<String>>);

pub fn read(text: &str) -> Result<GameFile, GameFileError> {
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
    let line = |word: &str| line_at(word.offset_from(&text));
    let syntax = preceded(gap, file).parse(text).map_err(|error| {
        let wanted = error.inner().context().next().copied().unwrap_or("the end of the file");
        match error.offset() {
            offset if offset == text.len() => GameFileError::EndsBefore(wanted),
            offset => GameFileError::Expected { line: line_at(offset), wanted },
        }
    })?;
    let Syntax { players, strategies, outcomes, body } = syntax;
    if players.len() != 2 {
        return Err(GameFileError::Players(players.len()));
    }
    let [(rows, row_names), (columns, column_names)] =
        strategies.try_into().map_err(|all: Vec<_>| GameFileError::Players(all.len()))?;
    let size = check_size(rows, columns)?;
    let (words_per_cell, wanted) =
        if outcomes.is_some() { (1, "the number of an outcome") } else { (2, "a payoff") };
    let due = words_per_cell * rows * columns;
    if let Some(extra) = body.get(due) {
        return Err(GameFileError::Expected { line: line(extra), wanted: "the end of the file" });
    } else if body.len() < due {
        return Err(GameFileError::EndsBefore(wanted));
    }

    let cell = |(player, row, column): (usize, usize, usize)| {
        let at = column * rows + row;
        let read = |word| payoff(line(word), word);
        let Some(outcomes) = &outcomes else { return read(body[2 * at + player]) };
        match body[at].parse::<usize>() {
            // Outcome 0 pays nothing.
            Ok(0) => Ok(Rational::new()),
            Ok(number) if number <= outcomes.len() => read(outcomes[number - 1][player]),
            _ => Err(GameFileError::NoOutcome { line: line(body[at]), word: quoted(body[at]) }),
        }
    };
    let payoffs = iproduct!(0..2, 0..rows, 0..columns).map(cell).try_collect()?;
    Ok(GameFile { names: [row_names, column_names], ..GameFile::of(size, payoffs) })
}

fn file<'a>(input: &mut &'a str) -> Result<Syntax<'a>, NfgError> {
    (word, word, word).context("the header NFG 1 R").parse_next(input)?;
    let names = || braced(repeat(0.., label), "a name in quotes, or }");
    let players: Vec<_> =
        preceded(opt(label), names()).context("{ and the players' names").parse_next(input)?;
    let strategies = alt((
        word.parse_to().map(|count| (count, None)),
        names().map(|names: Vec<_>| (names.len(), Some(names))),
    ));
    let strategies = braced(repeat(0.., strategies), "a number of strategies, their names, or }");
    let strategies =
        terminated(strategies, opt(label)).context("{ and the strategies").parse_next(input)?;
    let payoffs = repeat::<_, _, Vec<_>, _, _>(players.len(), word);
    let payoffs = cut_err(payoffs.context("a payoff for each player"));
    let outcome = braced(preceded(opt(label), payoffs), "} after the payoffs");
    let outcomes = opt(braced(repeat(0.., outcome), "an outcome, or }")).parse_next(input)?;
    let body = terminated(repeat(0.., word), eof.context("a number")).parse_next(input)?;
    Ok(Syntax { players, strategies, outcomes, body })
}

/// `wanted` is what an error asks for where the closing brace is missing.
fn braced<'a, T>(
    inner: impl Parser<&'a str, T, NfgError>,
    wanted: &'static str,
) -> impl Parser<&'a str, T, NfgError> {
    delimited(('{', gap), inner, (cut_err('}'.context(wanted)), gap))
}

fn label(input: &mut &str) -> Result<String, NfgError> {
    let characters = repeat(0.., alt((preceded('\\', any), none_of('"'))));
    delimited('"', characters, (cut_err('"'.context("the closing quote")), gap)).parse_next(input)
}

fn word<'a>(input: &mut &'a str) -> Result<&'a str, NfgError> {
    terminated(take_till(1.., |c| is_gap(c) || "{}\"".contains(c)), gap).parse_next(input)
}

fn gap(input: &mut &str) -> Result<(), NfgError> {
    take_while(0.., is_gap).void().parse_next(input)
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ','
}
