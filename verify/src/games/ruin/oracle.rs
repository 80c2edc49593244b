//! The exact chance, for skills as they are written and for skills that are doubles.

use std::cell::Cell;
use std::time::Duration;

use counterplay_core::exact::rounding::{Real, nearest_double};
use counterplay_core::ruin::filter::{Enclosure, MAX_SWEETS, Odds, enclose};

use super::game::describe;
use super::{CaseLayout, RuinGame};
use crate::domain::Domain;
use crate::engine::{Halt, Summary};
use crate::judge::{Answers, BatchInput, Computed, Oracle};

/// What one case costs in MPFR.
const EXACT_COST: Duration = Duration::from_micros(5);

/// Past 6 decimals, a subject may read the skills as doubles and answer for those.
const ONE_READ_EXACTLY: u64 = 1_000_000;

pub(super) const BY_ENCLOSURE: u8 = 0;
const BY_EXACT_ARITHMETIC: u8 = 1;

/// A skill means exactly the decimal that is written.
pub struct AsWritten(pub CaseLayout);

pub struct WrittenChance {
    game: RuinGame<Odds>,
    source: Cell<u8>,
}

impl Oracle for AsWritten {
    type Right = WrittenChance;

    fn answer(&self, input: &BatchInput, answers: &mut Answers<WrittenChance>) -> Result<(), Halt> {
        let chance = |case| WrittenChance { game: self.0.odds(case), source: BY_ENCLOSURE.into() };
        answers.extend(input.cases.iter().map(chance).map(Ok));
        Ok(())
    }

    fn source(&self, right: &WrittenChance) -> u8 {
        right.source.get()
    }

    fn cost(&self, domain: &Domain) -> Duration {
        let sweets: i128 = domain.fields()[..2].iter().map(|stake| stake.extent.high).sum();
        if sweets <= i128::from(MAX_SWEETS) { Duration::from_nanos(120) } else { EXACT_COST }
    }

    fn summary(&self) -> Summary {
        Summary { oracles: vec!["proved f64 enclosure", "exact arithmetic"], ..Summary::default() }
    }
}

impl WrittenChance {
    #[inline]
    pub fn enclosure(&self) -> Option<Enclosure> {
        let RuinGame { n, m, p, q } = self.game;
        enclose(n, m, p, q)
    }

    pub fn exact(&self) -> impl Real {
        self.source.set(BY_EXACT_ARITHMETIC);
        self.game.exactly().ruin().chance()
    }

    /// The chance for the skills as doubles, if reading them so is fair.
    pub fn alternative(&self) -> Option<impl Real> {
        let is_long = |skill: Odds| {
            !skill.hits.is_multiple_of(((skill.hits + skill.misses) / ONE_READ_EXACTLY).max(1))
        };
        (is_long(self.game.p) || is_long(self.game.q)).then(|| {
            self.source.set(BY_EXACT_ARITHMETIC);
            self.game.exactly().map(|skill| nearest_double(&skill)).chance()
        })
    }

    /// The chance times `scale` to many digits, for a report.
    pub fn describe(&self, scale: u32) -> String {
        describe(&self.game.exactly().ruin().chance(), scale)
    }
}

/// A skill means the exact value of the double nearest to it.
pub fn as_doubles() -> impl Oracle<Right = RuinGame> {
    Computed::new("exact arithmetic", EXACT_COST, |case| Some(CaseLayout::Skills.doubles(case)))
}
