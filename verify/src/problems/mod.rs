//! The built-in problems, and the one registry that lists them.

pub mod bench;
mod builtin;
pub mod claims;
pub mod euclid;
mod line;
pub mod nash;
mod plain;
pub mod ruin;
pub mod test_set;
pub mod voting;
mod whole;
mod worded;

use itertools::Itertools;

pub use builtin::{Builtin, Candidate, Request, SetupError};
pub use line::{Method, SolveError};

use crate::domain::quoted;
use crate::plot::Figure;
use claims::Claim;

/// A game: its problems, and what has been claimed about it.
pub struct Family {
    /// The text that makes the claims.
    pub source: &'static str,
    pub problems: &'static [Builtin],
    pub claims: &'static [Claim],
    /// Those that take minutes, for `verify --full`.
    pub long_claims: &'static [Claim],
    pub figures: &'static [fn() -> Figure],
    pub regimes: &'static [bench::Regime],
    pub oracles: &'static [bench::OracleBench],
}

pub static REGISTRY: [&Family; 4] =
    [&ruin::FAMILY, &euclid::FAMILY, &voting::FAMILY, &nash::FAMILY];

pub fn all() -> impl Iterator<Item = &'static Builtin> + Clone {
    REGISTRY.iter().flat_map(|family| family.problems)
}

/// The problem with this name or alias, in either case.
pub fn find(name: &str) -> Result<&'static Builtin, SetupError> {
    let answers_to = |problem: &&Builtin| {
        let mut names = problem.aliases.iter().chain([&problem.name]);
        names.any(|known| known.eq_ignore_ascii_case(name))
    };
    all().find(answers_to).ok_or_else(|| {
        let known = all().map(|problem| problem.name).join(", ");
        SetupError(format!("no problem is named {}; the problems are {known}", quoted(name)))
    })
}
