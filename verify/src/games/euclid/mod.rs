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

use candidates::{CANDIDATES, Pair};
use counterplay_core::euclid::oracle::{exact_rules, quick_ruling};
use row_filter::ByTable;
use winner::PerfectPlay;
pub use winner::Winner;

use super::Topic;
use super::bench::workload;
use super::plain::plain_values;
use crate::domain::{Case, Decimal, Domain};
use crate::engine::Check;
use crate::judge::compare::{Tolerance, ToleranceError};
use crate::judge::{Judge, SharedSubject};
use crate::problem::line::{Method, ask, values};
use crate::problem::{
    Builtin, Candidate, CaseTraits, CommandError, Fallible, Parts, Solver, Workload,
};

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

fn pair(case: &[Decimal]) -> Pair {
    (case[0].whole(), case[1].whole())
}

impl Winner {
    /// A check of any rule for who wins.
    pub fn check_of(
        self,
        problem: &Builtin,
        domain: Domain,
        subject: SharedSubject<Pair, bool>,
    ) -> Check<'static> {
        let mut problem = problem.problem(domain, Arc::new((PerfectPlay::Searched, self)));
        let own = subject.clone();
        problem.hints.row_filter =
            Arc::new(move |domain: &_, cases| ByTable::boxed(domain, cases, &subject));
        problem.check_function("the claim", move |case: &[Decimal]| own.answer(&pair(case)))
    }
}

impl Parts for Winner {
    fn cases(&self) -> CaseTraits {
        CaseTraits::with_edges(edges::of)
    }

    fn candidates(&self) -> Vec<Candidate> {
        CANDIDATES.iter().map(|(candidate, _)| *candidate).collect()
    }

    fn check(
        &self,
        problem: &Builtin,
        domain: Domain,
        candidate: usize,
        _: &Tolerance,
    ) -> Result<Check<'static>, ToleranceError> {
        Ok(self.check_of(problem, domain, CANDIDATES[candidate].1()))
    }

    fn judge(&self, tolerance: &Tolerance) -> Result<Arc<dyn Judge<[u8]>>, ToleranceError> {
        Ok(Arc::new((PerfectPlay::Quick, Self { ignores_case: tolerance.ignore_case, ..*self })))
    }

    fn workload(&self, candidate: usize, cases: &[Case]) -> Option<Workload> {
        let subject = CANDIDATES[candidate].1();
        workload(cases.iter().map(|case| Some(pair(case))), move |pair| subject.answer(pair))
    }
}

impl Solver for Winner {
    fn solve_plain(&self, line: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let [a, b] = plain_values(line)?.map(|value| value.whole().filter(|&whole| whole > 0));
        out.extend(self.name(quick_ruling(a?, b?).ok()?.mover_wins).bytes().chain(*b" wins"));
        Some(())
    }

    fn explains(&self) -> bool {
        true
    }

    fn solve(&self, words: &[&str], method: Method) -> Fallible<String> {
        let [a, b] = values(["a", "b"], words)?;
        let mover_wins = match method {
            Method::Explained => return explain::perfect_game(*self, a.whole(1)?, b.whole(1)?),
            Method::Rounded | Method::Fraction => {
                exact_rules(&a.whole(1)?, &b.whole(1)?).map_err(CommandError::no_verdict)?
            }
            Method::Candidate(position) => {
                let (Candidate { largest, .. }, subject) = CANDIDATES[position];
                ask(&*subject(), (a.whole_up_to(1, largest)?, b.whole_up_to(1, largest)?))?
            }
        };
        Ok(self.show(mover_wins))
    }
}
