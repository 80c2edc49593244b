//! Ruin with exact decimals in and a few printed digits out.

use std::time::Duration;

use counterplay_core::exact::rounding::Rounded;
use counterplay_core::ruin::filter::{MOST_SWEETS, enclose};
use rug::Rational;

use super::screen::ByFilter;
use super::wager::{EXACT_COST, describe, has_a_sweet};
use super::{Layout, Wager, edges};
use crate::domain::{Case, Decimal, Domain};
use crate::judge::digits::{self, Digits, Format};
use crate::judge::{BadLeeway, Judgement, Verdict};
use crate::search::{Expected, Printing, Problem, Screen};

/// Past this many decimals, a subject may read the skills as doubles and answer for those.
const PLACES_READ_EXACTLY: u32 = 6;

pub(super) const BY_FILTER: u8 = 0;
const BY_EXACT_ARITHMETIC: u8 = 1;

/// The problems `hdu1204` and `uva11500`. A subject gives the probability, and is judged by
/// what `printf` would make of it.
pub struct Printed {
    layout: Layout,
    digits: Digits,
}

impl Printed {
    pub fn new(layout: Layout, format: Format, tie_window: &Rational) -> Result<Self, BadLeeway> {
        Ok(Self { layout, digits: Digits::new(format, tie_window)? })
    }

    #[inline]
    fn round(&self, case: &[Decimal]) -> (Rounded, u8) {
        let wager = self.layout.odds(case);
        let enclosure = enclose(wager.n, wager.m, wager.p, wager.q);
        match enclosure.and_then(|enclosure| self.digits.round_enclosure(enclosure)) {
            Some(rounded) => (rounded, BY_FILTER),
            None => (self.digits.round(&wager.exactly().game().chance()), BY_EXACT_ARITHMETIC),
        }
    }

    #[inline]
    fn judge_steps(&self, case: &[Decimal], steps: u64) -> Judgement {
        let (right, oracle) = self.round(case);
        match digits::judge(right, steps) {
            Verdict::Fail(_) if self.is_right_for_doubles(case, steps) => {
                Verdict::Tie.by(BY_EXACT_ARITHMETIC)
            }
            verdict => verdict.by(oracle),
        }
    }

    fn is_right_for_doubles(&self, case: &[Decimal], steps: u64) -> bool {
        case.iter().any(|value| value.trimmed().places() > PLACES_READ_EXACTLY) && {
            let right = self.digits.round(&self.input(case).exactly().game().chance());
            !matches!(digits::judge(right, steps), Verdict::Fail(_))
        }
    }
}

impl Problem for Printed {
    type Input = Wager;
    type Answer = f64;
    type Scratch = ();

    #[inline]
    fn input(&self, case: &[Decimal]) -> Wager {
        self.layout.doubles(case)
    }

    #[inline]
    fn judge(&self, (): &mut (), case: &[Decimal], answer: &f64) -> Judgement {
        match self.digits.format.printed_steps(*answer) {
            Ok(steps) => self.judge_steps(case, steps),
            Err(kind) => Verdict::Fail(kind).into(),
        }
    }

    fn expected(&self, case: &[Decimal], _: Option<&f64>) -> Expected {
        let chance = self.layout.odds(case).exactly().game().chance();
        let format = self.digits.format;
        Expected {
            answer: format.show(self.digits.round(&chance).nearest),
            detail: Some(describe(&chance, format.certain)),
        }
    }

    fn show(&self, answer: &f64) -> String {
        self.digits.format.print(*answer)
    }

    fn oracles(&self) -> &[&'static str] {
        &["proved f64 enclosure", "exact arithmetic"]
    }

    fn rule(&self) -> String {
        match self.layout {
            Layout::Skills => format!(
                "{}; past 6 decimals, p and q may be read as doubles",
                self.digits.describe()
            ),
            Layout::Vampires => self.digits.describe(),
        }
    }

    fn edges(&self, domain: &Domain) -> Vec<Case> {
        match self.layout {
            Layout::Skills => edges::of(domain),
            Layout::Vampires => Vec::new(),
        }
    }

    fn screen(&self, domain: &Domain, _: u64) -> Option<Box<dyn Screen<Wager, f64> + '_>> {
        Some(Box::new(
            ByFilter::new(domain, &self.digits).filter(|_| self.layout == Layout::Skills)?,
        ))
    }

    fn cost(&self, domain: &Domain) -> Duration {
        let sweets: i128 = domain.fields()[..2].iter().map(|stake| stake.extent.high).sum();
        if sweets <= i128::from(MOST_SWEETS) { Duration::from_nanos(120) } else { EXACT_COST }
    }
}

impl Printing for Printed {
    const WORDS: usize = 1;

    #[inline]
    fn judge_printed(&self, (): &mut (), case: &[Decimal], words: &[&[u8]]) -> Judgement {
        match self.digits.format.read(words[0]) {
            Ok(steps) => self.judge_steps(case, steps),
            Err(kind) => Verdict::Fail(kind).into(),
        }
    }

    #[inline]
    fn is_fair(&self, case: &[Decimal]) -> bool {
        has_a_sweet(case)
    }

    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        let (right, _) = self.round(case);
        let for_doubles = self.digits.round(&self.input(case).exactly().game().chance());
        (right.tied_with.is_none() && for_doubles == right)
            .then(|| self.digits.format.show(right.nearest))
    }
}
