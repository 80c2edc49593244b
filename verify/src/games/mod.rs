//! The built-in problems, and the one registry that lists them.

pub mod bench;
pub mod claims;
pub mod euclid;
pub mod nash;
mod one_word;
mod plain;
pub mod plot;
pub mod ruin;
pub mod voting;
mod whole;

use claims::{Claim, Conclusion};
use itertools::Itertools;

use crate::games::plot::Figure;
use crate::judge::MakeSubject;
use crate::problem::{Builtin, BuiltinError, Candidate};

/// One game: its problems, and what has been claimed about it.
pub struct Topic {
    /// The text that makes the claims.
    pub source: &'static str,
    /// The game, for a reader who has not seen that text.
    pub about: [&'static str; 2],
    pub answer: Option<Conclusion>,
    pub problems: &'static [Builtin],
    pub claims: &'static [Claim],
    /// The claims that take minutes, for `verify --full`.
    pub long_claims: &'static [Claim],
    pub figures: &'static [fn() -> Figure],
    pub regimes: &'static [bench::Regime],
    pub oracles: &'static [bench::OracleBench],
}

/// The largest number that a solution written with C's `int` can be given.
const INT_MAX: u64 = i32::MAX as u64;

/// An entry in a game's list of built-in solutions.
const fn candidate<Input, Answer>(
    name: &'static str,
    about: &'static str,
    largest: u64,
    subject: MakeSubject<Input, Answer>,
) -> (Candidate, MakeSubject<Input, Answer>) {
    (Candidate { name, about, largest }, subject)
}

pub static REGISTRY: [&Topic; 4] = [&ruin::TOPIC, &euclid::TOPIC, &voting::TOPIC, &nash::TOPIC];

pub fn all() -> impl Iterator<Item = &'static Builtin> + Clone {
    REGISTRY.iter().flat_map(|topic| topic.problems)
}

/// The problem with this name or alias, in either case.
pub fn find(name: &str) -> Result<&'static Builtin, BuiltinError> {
    let answers_to = |problem: &&Builtin| {
        let mut names = problem.aliases.iter().chain([&problem.name]);
        names.any(|known| known.eq_ignore_ascii_case(name))
    };
    all().find(answers_to).ok_or_else(|| {
        let known = all().map(|problem| problem.name).join(", ");
        BuiltinError::NoProblem { name: name.into(), known }
    })
}

pub fn topic_of(problem: &Builtin) -> &'static Topic {
    let has_it = |topic: &&Topic| topic.problems.iter().any(|own| own.name == problem.name);
    REGISTRY.into_iter().find(has_it).expect("every built-in problem is in the registry")
}
