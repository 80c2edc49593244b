//! Reading the values on one line of a judge's input.

use std::fmt::Display;

use rug::{Integer, Rational};

use super::{CommandError, Fallible, Status};
use crate::judge::{Crash, Subject, catch};
use crate::lang::{NumberError, parse_number};
use crate::text::quoted;

/// Who answers a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The oracle, rounded as the problem prints it.
    Rounded,
    /// The oracle, as a fraction.
    Fraction,
    /// The oracle, with the play that leads to the answer.
    Explained,
    /// The candidate at this position in the problem's list.
    Candidate(usize),
}

/// One word of a line, and the name of its field.
#[derive(Clone, Copy)]
pub struct FieldWord<'a> {
    name: &'a str,
    word: &'a str,
}

/// Pairs the words of a line with the names of the fields.
pub fn values<'a, const N: usize>(
    names: [&'a str; N],
    words: &[&'a str],
) -> Fallible<[FieldWord<'a>; N]> {
    if words.len() == N {
        return Ok(std::array::from_fn(|i| FieldWord { name: names[i], word: words[i] }));
    }
    // A comma is the likelier cause of a wrong count.
    let comma = words.iter().find(|word| parse_number(word) == Err(NumberError::Comma));
    Err(CommandError::usage(match comma {
        Some(word) => format!("{} {}", quoted(word), NumberError::Comma),
        None => format!("expected {N} values ({}), found {}", names.join(" "), words.len()),
    }))
}

impl FieldWord<'_> {
    fn refuse(self, cause: impl Display) -> CommandError {
        CommandError::usage(format!("{} = {} {cause}", self.name, quoted(self.word)))
    }

    fn number(self) -> Fallible<Rational> {
        let number = parse_number(self.word).map_err(|cause| self.refuse(cause))?;
        if number < 0 {
            return Err(self.refuse("is negative"));
        }
        Ok(number)
    }

    pub fn probability(self) -> Fallible<Rational> {
        let number = self.number()?;
        if number > 1 {
            return Err(self.refuse("is above 1, so it is not a probability"));
        }
        Ok(number)
    }

    /// A whole number from `least` up, however it is written: `50`, `50.0`, `5e1`.
    pub fn whole(self, least: u64) -> Fallible<Integer> {
        let number = self.number()?;
        if !number.is_integer() {
            return Err(self.refuse("is not a whole number"));
        }
        if self.word.ends_with(".000") && (1..1000).contains(&number) {
            return Err(self.refuse("could be in thousands; write it without the point"));
        }
        if number < least {
            return Err(self.refuse(format_args!("must be at least {least}")));
        }
        Ok(number.into_numer_denom().0)
    }

    pub fn whole_up_to(self, least: u64, most: u64) -> Fallible<u64> {
        let whole = self.whole(least)?.to_u64().filter(|&whole| whole <= most);
        whole.ok_or_else(|| self.refuse(format_args!("is above the limit of {most}")))
    }
}

pub fn ask<Input, Answer>(subject: &dyn Subject<Input, Answer>, input: Input) -> Fallible<Answer> {
    let reply = catch(|| subject.answer(&input)).flatten();
    reply.map_err(|Crash(cause)| CommandError {
        status: Status::Counterexample,
        message: format!("the candidate crashed: {cause}"),
    })
}
