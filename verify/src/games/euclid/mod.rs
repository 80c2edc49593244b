//! The two problems that are Euclid's game.

mod bench;
mod candidates;
mod claims;
mod edges;
mod explain;
mod figures;
mod row_filter;
mod winner;

use std::sync::Arc;

use counterplay_core::euclid::oracle::{Oracle, exact_rules, quick_ruling};

pub use winner::Winner;

use super::bench::{Workload, workload};
use super::builtin::{CaseTraits, Parts, Solver};
use super::line::{ask, values};
use super::plain::plain_values;
use super::{Builtin, Candidate, Method, Paired, SolveError, Topic};
use crate::domain::{Case, Decimal};
use crate::judge::compare::{Tolerance, ToleranceError};
use crate::judge::{FunctionRunner, InputFormat, Judge, SharedSubject};
use candidates::CANDIDATES;
use row_filter::ByTable;
use winner::PerfectPlay;

pub(super) static TOPIC: Topic = Topic {
    source: "Euclid's game: the forum thread",
    problems: &[EUCLID, POJ2348],
    about: [
        "Players named l (first) and y subtract a multiple of the smaller number from the larger in turn. Whoever makes a 0 wins.",
        "The first reply offers a function gamble() that names the winner, and two more replies follow.",
    ],
    claims: &claims::CLAIMS,
    answer: Some(claims::ANSWER),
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
    parts: &Winner::THREAD,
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
    parts: &Winner::JUDGES,
};

fn pair(case: &[Decimal]) -> (u64, u64) {
    (case[0].whole(), case[1].whole())
}

impl Winner {
    pub fn with(
        self,
        subject: SharedSubject<(u64, u64), bool>,
        format: InputFormat,
    ) -> Paired<'static> {
        let own = subject.clone();
        let function = move |case: &[Decimal]| own.answer(&pair(case));
        Paired {
            runner: FunctionRunner::boxed(function, (PerfectPlay::Searched, self), format),
            row_filter: Some(Arc::new(move |domain: &_, cases| {
                ByTable::boxed(domain, cases, &subject)
            })),
        }
    }
}

impl Parts for Winner {
    fn cases(&self) -> CaseTraits {
        CaseTraits::with_edges(edges::of)
    }

    fn candidates(&self) -> Vec<Candidate> {
        CANDIDATES.iter().map(|(candidate, _)| *candidate).collect()
    }

    fn pair(
        &self,
        candidate: usize,
        _: &Tolerance,
        format: InputFormat,
    ) -> Result<Paired<'static>, ToleranceError> {
        Ok(self.with(CANDIDATES[candidate].1(), format))
    }

    fn judge(&self, tolerance: &Tolerance) -> Result<Box<dyn Judge<[u8]>>, ToleranceError> {
        let mut winner = *self;
        winner.ignores_case = tolerance.ignore_case;
        Ok(Box::new((PerfectPlay::Quick, winner)))
    }

    fn workload(&self, candidate: usize, cases: &[Case]) -> Option<Workload<'static>> {
        let subject = CANDIDATES[candidate].1();
        workload(cases.iter().map(|case| Some(pair(case))), move |pair| subject.answer(pair))
    }
}

impl Solver for Winner {
    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        let (a, b) = pair(case);
        Some(self.show(Oracle::default().rule(a, b).ok()?.mover_wins))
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
                ask(&*subject(), (a.whole_up_to(1, largest)?, b.whole_up_to(1, largest)?))?
            }
        };
        Ok(self.show(mover_wins))
    }
}
