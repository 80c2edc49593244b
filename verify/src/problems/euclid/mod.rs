//! The two problems that are Euclid's game.

mod bench;
mod candidates;
mod claims;
mod edges;
mod explain;
mod figures;
mod screen;
mod winner;

use counterplay_core::euclid::oracle::{exact_rules, quick_ruling};

pub use winner::Winner;

use super::builtin::Kit;
use super::line::{ask, values};
use super::plain::plain_values;
use super::{Builtin, Candidate, Family, Method, SolveError};
use crate::judge::{BadLeeway, Leeway};
use crate::search::programs::{ByOracle, Referee};
use crate::search::{Pairing, Problem, Trial};
use crate::subject::Framing;
use candidates::CANDIDATES;

pub(super) static FAMILY: Family = Family {
    source: "Euclid's game: the forum thread",
    problems: &[EUCLID, POJ2348],
    claims: &claims::CLAIMS,
    long_claims: &claims::LONG_CLAIMS,
    figures: &[figures::positions],
    regimes: &bench::REGIMES,
    oracles: &bench::ORACLES,
};

const ALL_PAIRS: &str = "a:1..2^64-1 b:1..2^64-1";

pub const EUCLID: Builtin = Builtin {
    name: "euclid",
    aliases: &[],
    about: "who wins Euclid's game from a and b: `l wins` if the first player, else `y wins`",
    domain: "a:1..2^63-1 b:1..2^63-1",
    limits: ALL_PAIRS,
    terminator: Some("0 0"),
    samples: &[("34 12", "l wins"), ("15 24", "y wins")],
    recorded: include_str!("../../../cases/euclid.txt"),
    kit: &Winner::THREAD,
};

pub const POJ2348: Builtin = Builtin {
    name: "poj2348",
    aliases: &["hdu1525", "uva10368", "euclidsgame"],
    about: "the same game as the judges set it: `Stan wins` or `Ollie wins`",
    domain: "a:1..2^31-1 b:1..2^31-1",
    limits: ALL_PAIRS,
    terminator: Some("0 0"),
    samples: &[("34 12", "Stan wins"), ("15 24", "Ollie wins")],
    recorded: include_str!("../../../cases/poj2348.txt"),
    kit: &Winner::JUDGES,
};

impl Kit for Winner {
    fn candidates(&self) -> Vec<Candidate> {
        CANDIDATES.iter().map(|(candidate, _)| *candidate).collect()
    }

    fn trial(
        &self,
        candidate: usize,
        _: &Leeway,
        framing: Framing,
    ) -> Result<Box<dyn Trial>, BadLeeway> {
        Ok(Box::new(Pairing { problem: *self, subject: CANDIDATES[candidate].1, framing }))
    }

    fn referee(&self, leeway: &Leeway) -> Result<Box<dyn Referee>, BadLeeway> {
        Ok(Box::new(ByOracle(self.ignoring_case(leeway.ignore_case))))
    }

    fn solve_plain(&self, line: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let [a, b] = plain_values(line)?.map(|value| value.whole().filter(|&whole| whole > 0));
        out.extend(self.name(quick_ruling(a?, b?).ok()?.mover_wins).bytes().chain(*b" wins"));
        Some(())
    }

    fn explains(&self) -> bool {
        true
    }

    fn solve(&self, words: &[&str], method: Method) -> Result<String, SolveError> {
        let [a, b] = values(["a", "b"], words)?;
        let mover_wins = match method {
            Method::Explained => return explain::perfect_game(*self, a.whole(1)?, b.whole(1)?),
            Method::Rounded | Method::Fraction => exact_rules(&a.whole(1)?, &b.whole(1)?)
                .map_err(|error| SolveError::OracleFailed(error.to_string()))?,
            Method::Candidate(position) => {
                let (Candidate { largest, .. }, subject) = CANDIDATES[position];
                ask(subject, (a.whole_up_to(1, largest)?, b.whole_up_to(1, largest)?))?
            }
        };
        Ok(self.show(&mover_wins))
    }
}
