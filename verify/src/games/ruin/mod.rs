//! The three problems that are gambler's ruin.

mod bench;
mod candidates;
mod claims;
pub mod digits;
mod edges;
mod figures;
mod game;
pub mod nearest;
mod oracle;
mod row_filter;
mod solve;

use std::sync::Arc;

use candidates::CANDIDATES;
use digits::{Digits, Format};
pub use game::{CaseLayout, RuinGame};
use nearest::{GivenChance, show_in_full};
use oracle::{AsWritten, as_doubles};
use row_filter::ByEnclosure;

use super::Topic;
use super::bench::workload;
use crate::domain::{Case, Decimal, Domain, Width};
use crate::engine::Check;
use crate::judge::compare::ulps::WithinUlps;
use crate::judge::compare::{Tolerance, ToleranceError};
use crate::judge::{Judge, SharedSubject};
use crate::problem::{Builtin, Candidate, CaseTraits, Parts, Problem, Silent, Workload};

pub(super) static TOPIC: Topic = Topic {
    source: "Gambler's ruin: the post that solves HDU 1204",
    problems: &[RUIN, HDU1204, UVA11500],
    about: [
        "Players have stakes of n and m sweets (up to 50), and solve a round with chances p and q. A lone solver wins a sweet.",
        "A blog post prints the chance that the first wins all, as (1-K^n)/(1-K^(n+m)) with K = q(1-p)/(p(1-q)).",
    ],
    claims: &claims::CLAIMS,
    answer: Some(claims::ANSWER),
    long_claims: &claims::LONG_CLAIMS,
    figures: &[figures::error_map, figures::error_near_one],
    regimes: &bench::REGIMES,
    oracles: &bench::ORACLES,
};

const ALL_DOUBLES: &str = "n:0..2^64-1 m:0..2^64-1 p:f64(0..1) q:f64(0..1)";

pub const RUIN: Builtin = Builtin {
    name: "ruin",
    aliases: &[],
    about: "the chance that n sweets at skill p take all from m at skill q, as the nearest double",
    domain: ALL_DOUBLES,
    limits: ALL_DOUBLES,
    terminator: None,
    samples: &[],
    recorded: include_str!("../../../cases/ruin.txt"),
    parts: &Variant { layout: CaseLayout::Skills, format: None },
};

pub const HDU1204: Builtin = Builtin {
    name: "hdu1204",
    aliases: &[],
    about: "HDU 1204, Candy War: the same chance to 2 decimals",
    domain: "n:0..50 m:0..50 p:0..1.00000000000000000 q:0..1.00000000000000000",
    limits: "n:0..2^64-1 m:0..2^64-1 p:0..1.000000000000000000 q:0..1.000000000000000000",
    terminator: None,
    samples: &[("50 50 0.5 0.5", "0.50"), ("10 10 0.51 0.5", "0.60"), ("50 50 0.51 0.5", "0.88")],
    recorded: include_str!("../../../cases/hdu1204.txt"),
    parts: &Variant::HDU1204,
};

pub const UVA11500: Builtin = Builtin {
    name: "uva11500",
    aliases: &[],
    about: "UVa 11500, Vampires: stakes ceil(ev/d) and a step chance of at/6, in percent to 1 decimal",
    domain: "ev1:1..10 ev2:1..10 at:1..5 d:1..10",
    limits: "ev1:0..2^64-1 ev2:0..2^64-1 at:0..6 d:1..2^64-1",
    terminator: Some("0 0 0 0"),
    samples: &[("1 1 3 1", "50.0"), ("1 2 1 1", "3.2"), ("8 5 3 1", "61.5"), ("7 5 2 4", "20.0")],
    recorded: include_str!("../../../cases/uva11500.txt"),
    parts: &Variant {
        layout: CaseLayout::Vampires,
        format: Some(Format { certain: 100, places: 1 }),
    },
};

/// How a problem asks the question, and how it wants the answer.
pub struct Variant {
    layout: CaseLayout,
    /// How the chance is printed, or `None` if the answer is the nearest double.
    format: Option<Format>,
}

/// How far an answer to `ruin` may lie from the nearest double, unless another bound is given.
pub const USUAL_ULPS: u64 = 1;

/// The problem `ruin` for a function that must be within so many ulps.
pub fn within_ulps<'a>(domain: Domain, ulps: u64) -> Result<Problem<'a, f64>, ToleranceError> {
    Ok(RUIN.problem(domain, Arc::new((as_doubles(), WithinUlps::of(Width::Double, ulps)?))))
}

impl Variant {
    pub const HDU1204: Self =
        Self { layout: CaseLayout::Skills, format: Some(Format { certain: 1, places: 2 }) };

    fn digits(&self, format: Format, tolerance: &Tolerance) -> Result<Digits, ToleranceError> {
        let mut digits = Digits::new(format, tolerance.tie_window.clone())?;
        if self.layout == CaseLayout::Skills {
            digits.text += "; past 6 decimals, p and q may be read as doubles";
        }
        Ok(digits)
    }

    fn judge_of<Got: GivenChance + ?Sized>(
        &self,
        tolerance: &Tolerance,
    ) -> Result<Arc<dyn Judge<Got>>, ToleranceError> {
        let ulps = match self.format {
            Some(format) => {
                return Ok(Arc::new((AsWritten(self.layout), self.digits(format, tolerance)?)));
            }
            None if tolerance.only_measures => WithinUlps::measuring(Width::Double),
            None => WithinUlps::of(Width::Double, tolerance.ulps.unwrap_or(USUAL_ULPS))?,
        };
        Ok(Arc::new((as_doubles(), ulps)))
    }

    /// A check of any function for the chance.
    pub fn check_of(
        &self,
        problem: &Builtin,
        domain: Domain,
        subject: SharedSubject<RuinGame, f64>,
        tolerance: &Tolerance,
    ) -> Result<Check<'static>, ToleranceError> {
        let (layout, own) = (self.layout, subject.clone());
        let mut problem = problem.problem(domain, self.judge_of::<f64>(tolerance)?);
        if let (CaseLayout::Skills, Some(format)) = (layout, self.format) {
            let digits = self.digits(format, tolerance)?;
            problem.hints.row_filter =
                Arc::new(move |domain: &_, _| ByEnclosure::boxed(domain, &digits, &subject));
        }
        let function = move |case: &[Decimal]| own.answer(&layout.doubles(case));
        Ok(problem.check_function("the function", function))
    }
}

impl Parts for Variant {
    fn cases(&self) -> CaseTraits {
        let in_full: fn(&[Decimal], &mut String) = |case, text| {
            let RuinGame { n, m, p, q } = CaseLayout::Skills.doubles(case).map(show_in_full);
            text.push_str(&format!("{n} {m} {p} {q}"));
        };
        CaseTraits {
            edges: if self.layout == CaseLayout::Skills { edges::of } else { |_| Vec::new() },
            is_specified: game::has_a_sweet,
            silent: (self.layout == CaseLayout::Skills).then_some(Silent {
                is_such: game::never_ends,
                about: "p = q = 0 and p = q = 1, where the game never ends and the chance of winning is 0",
            }),
            write: self.format.is_none().then_some(in_full),
        }
    }

    fn candidates(&self) -> Vec<Candidate> {
        CANDIDATES.iter().map(|(candidate, _)| *candidate).collect()
    }

    fn check(
        &self,
        problem: &Builtin,
        domain: Domain,
        candidate: usize,
        tolerance: &Tolerance,
    ) -> Result<Check<'static>, ToleranceError> {
        match CANDIDATES[candidate] {
            // `fast` promises the nearest double, from each of its forms.
            (Candidate { name: "fast", .. }, _) if self.format.is_none() => {
                let tolerance = Tolerance { ulps: tolerance.ulps.or(Some(0)), ..tolerance.clone() };
                self.check_of(problem, domain, Arc::new(candidates::fast_in_every_form), &tolerance)
            }
            (_, subject) => self.check_of(problem, domain, subject(), tolerance),
        }
    }

    fn judge(&self, tolerance: &Tolerance) -> Result<Arc<dyn Judge<[u8]>>, ToleranceError> {
        self.judge_of(tolerance)
    }

    fn workload(&self, candidate: usize, cases: &[Case]) -> Option<Workload> {
        let subject = CANDIDATES[candidate].1();
        let games = cases.iter().map(|case| Some(self.layout.doubles(case)));
        workload(games, move |game| subject.answer(game))
    }
}
