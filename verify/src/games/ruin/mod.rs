//! The three problems that are gambler's ruin.

mod bench;
mod candidates;
mod claims;
mod edges;
mod figures;
mod game;
mod oracle;
mod row_filter;
mod solve;

use std::sync::Arc;

pub use game::{Layout, RuinGame};

use super::bench::{Workload, workload};
use super::builtin::{CaseTraits, Parts, Silent};
use super::{Builtin, Candidate, Paired, Topic};
use crate::domain::{Case, Decimal};
use crate::judge::compare::digits::{Digits, Format};
use crate::judge::compare::ulps::{WithinUlps, show_in_full};
use crate::judge::compare::{Tolerance, ToleranceError};
use crate::judge::{Crash, FunctionRunner, InputFormat, Judge, SharedSubject};
use candidates::CANDIDATES;
use oracle::{AsWritten, as_doubles};
use row_filter::ByEnclosure;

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
    parts: &Variant { layout: Layout::Skills, format: None },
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
    parts: &Variant { layout: Layout::Vampires, format: Some(Format { certain: 100, places: 1 }) },
};

/// How a problem asks the question, and how it wants the answer.
pub struct Variant {
    layout: Layout,
    /// `None` for the nearest double.
    format: Option<Format>,
}

/// Holds a function of the problem `ruin` to within so many ulps.
pub fn within_ulps<'a>(
    ulps: u64,
    chance: impl Fn(&RuinGame) -> Result<f64, Crash> + Send + Sync + 'a,
) -> Result<Paired<'a>, ToleranceError> {
    let function = move |case: &[Decimal]| chance(&Layout::Skills.doubles(case));
    let judge = (as_doubles(), WithinUlps::new(ulps)?);
    Ok(Paired {
        runner: FunctionRunner::boxed(function, judge, RUIN.format(RUIN.framing())),
        row_filter: None,
    })
}

impl Variant {
    pub const HDU1204: Self =
        Self { layout: Layout::Skills, format: Some(Format { certain: 1, places: 2 }) };

    fn digits(&self, format: Format, tolerance: &Tolerance) -> Result<Digits, ToleranceError> {
        Ok(Digits::new(format, &tolerance.tie_window)?.noting(match self.layout {
            Layout::Skills => "; past 6 decimals, p and q may be read as doubles",
            Layout::Vampires => "",
        }))
    }

    pub fn with(
        &self,
        subject: SharedSubject<RuinGame, f64>,
        tolerance: &Tolerance,
        input: InputFormat,
    ) -> Result<Paired<'static>, ToleranceError> {
        let (layout, own) = (self.layout, subject.clone());
        let Some(format) = self.format else {
            return within_ulps(tolerance.ulps.unwrap_or(Tolerance::USUAL_ULPS), move |game| {
                own.answer(game)
            });
        };
        let digits = self.digits(format, tolerance)?;
        let function = move |case: &[Decimal]| own.answer(&layout.doubles(case));
        let runner = FunctionRunner::boxed(function, (AsWritten(layout), digits.clone()), input);
        let filter = move |domain: &_, _| ByEnclosure::boxed(domain, &digits, &subject);
        Ok(Paired { runner, row_filter: (layout == Layout::Skills).then(|| Arc::new(filter) as _) })
    }
}

impl Parts for Variant {
    fn cases(&self) -> CaseTraits {
        let in_full: fn(&[Decimal], &mut String) = |case, text| {
            let RuinGame { n, m, p, q } = Layout::Skills.doubles(case).map(show_in_full);
            text.push_str(&format!("{n} {m} {p} {q}"));
        };
        CaseTraits {
            edges: if self.layout == Layout::Skills { edges::of } else { |_| Vec::new() },
            is_specified: game::has_a_sweet,
            silent: (self.layout == Layout::Skills).then_some(Silent {
                is_such: game::never_ends,
                about: "p = q = 0 and p = q = 1, where the game never ends and the chance of winning is 0",
            }),
            write: self.format.is_none().then_some(in_full),
        }
    }

    fn candidates(&self) -> Vec<Candidate> {
        CANDIDATES.iter().map(|(candidate, _)| *candidate).collect()
    }

    fn pair(
        &self,
        candidate: usize,
        tolerance: &Tolerance,
        format: InputFormat,
    ) -> Result<Paired<'static>, ToleranceError> {
        match CANDIDATES[candidate] {
            // `fast` promises the nearest double, from each of its forms.
            (Candidate { name: "fast", .. }, _) if self.format.is_none() => {
                within_ulps(tolerance.ulps.unwrap_or(0), candidates::fast_in_every_form)
            }
            (_, subject) => self.with(subject(), tolerance, format),
        }
    }

    fn judge(&self, tolerance: &Tolerance) -> Result<Box<dyn Judge<[u8]>>, ToleranceError> {
        Ok(match self.format {
            Some(format) => Box::new((AsWritten(self.layout), self.digits(format, tolerance)?)),
            None => Box::new((
                as_doubles(),
                WithinUlps::new(tolerance.ulps.unwrap_or(Tolerance::USUAL_ULPS))?,
            )),
        })
    }

    fn workload(&self, candidate: usize, cases: &[Case]) -> Option<Workload<'static>> {
        let subject = CANDIDATES[candidate].1();
        workload(cases.iter().map(|case| Some(self.layout.doubles(case))), move |game| {
            subject.answer(game)
        })
    }
}
