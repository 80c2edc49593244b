//! Ruin with doubles in and a double out.

use std::time::Duration;

use counterplay_core::exact::rounding::{Real, nearest_double};
use counterplay_core::exact::ulps::ulps_between;
use counterplay_core::ruin::oracle::Chance;

use rug::Rational;

use super::wager::{EXACT_COST, describe, has_a_sweet};
use super::{Layout, Wager, edges};
use crate::domain::{Case, Decimal, Domain};
use crate::judge::double::{self, WithinUlps, show, show_in_full};
use crate::judge::{BadLeeway, Judgement, Verdict};
use crate::search::{Expected, Printing, Problem};

/// The problem `ruin`. A skill means the exact value of the double nearest to it.
pub struct Nearest(WithinUlps);

impl Nearest {
    pub fn new(ulps: u64) -> Result<Self, BadLeeway> {
        WithinUlps::new(ulps).map(Self)
    }

    fn chance(&self, case: &[Decimal]) -> Chance {
        self.input(case).exactly().game().chance()
    }
}

impl Problem for Nearest {
    type Input = Wager;
    type Answer = f64;
    type Scratch = ();

    fn input(&self, case: &[Decimal]) -> Wager {
        Layout::Skills.doubles(case)
    }

    fn judge(&self, (): &mut (), case: &[Decimal], answer: &f64) -> Judgement {
        self.0.judge(nearest_double(&self.chance(case)), *answer).by(0)
    }

    fn expected(&self, case: &[Decimal], got: Option<&f64>) -> Expected {
        let chance = self.chance(case);
        let nearest = nearest_double(&chance);
        let ulps = got.filter(|got| got.is_finite()).and_then(|&got| ulps_between(got, nearest));
        Expected {
            answer: show(nearest),
            detail: Some(
                ulps.map_or_else(|| describe(&chance, 1), |ulps| format!("{ulps} ulps off")),
            ),
        }
    }

    fn show(&self, answer: &f64) -> String {
        show(*answer)
    }

    fn oracles(&self) -> &[&'static str] {
        &["exact arithmetic"]
    }

    fn rule(&self) -> String {
        self.0.describe()
    }

    fn write(&self, _: &Domain, case: &[Decimal], text: &mut String) {
        let Wager { n, m, p, q } = self.input(case).map(show_in_full);
        text.push_str(&format!("{n} {m} {p} {q}"));
    }

    fn edges(&self, domain: &Domain) -> Vec<Case> {
        edges::of(domain)
    }

    fn cost(&self, _: &Domain) -> Duration {
        EXACT_COST
    }
}

impl Printing for Nearest {
    const WORDS: usize = 1;

    fn judge_printed(&self, (): &mut (), case: &[Decimal], words: &[&[u8]]) -> Judgement {
        match double::read(words[0]) {
            Ok(answer) => self.judge(&mut (), case, &answer),
            Err(kind) => Verdict::Fail(kind).into(),
        }
    }

    fn read(&self, words: &[&[u8]]) -> Option<f64> {
        double::read(words[0]).ok()
    }

    fn is_fair(&self, case: &[Decimal]) -> bool {
        has_a_sweet(case)
    }

    fn only_answer(&self, case: &[Decimal]) -> Option<String> {
        let chance = self.chance(case);
        let nearest = nearest_double(&chance);
        let is_half_way = |neighbour| {
            let sum = Rational::from_f64(nearest)? + Rational::from_f64(neighbour)?;
            Some(chance.compare(&(sum / 2)).is_eq())
        };
        let mut neighbours = [nearest.next_down().max(0.0), nearest.next_up()].into_iter();
        let is_tie = neighbours.any(|other| other != nearest && is_half_way(other) == Some(true));
        (!is_tie).then(|| show(nearest))
    }
}
