//! Chances as doubles, held to a number of ulps.

use std::borrow::Cow;

use counterplay_core::exact::rounding::nearest_double;

use super::RuinGame;
use super::game::describe;
use crate::domain::Width;
use crate::engine::{Halt, Judgement, Kind, Remark, Unit, Verdict};
use crate::judge::compare::ulps::{WithinUlps, read_word};
use crate::judge::compare::{AnswerForm, CaseAt, Compare, Rule, output};
use crate::lang::show_float;

/// What a subject gives for a chance: a double, or what it printed.
pub trait GivenChance {
    /// The answer as a double, which is parsed if it was printed.
    fn double(&self) -> Result<f64, Kind>;

    /// The text of the answer, if the subject is a program.
    fn printed(&self) -> Option<&[u8]>;
}

impl GivenChance for f64 {
    #[inline]
    fn double(&self) -> Result<f64, Kind> {
        Ok(*self)
    }

    #[inline]
    fn printed(&self) -> Option<&[u8]> {
        None
    }
}

impl GivenChance for [u8] {
    fn double(&self) -> Result<f64, Kind> {
        let [word] = output::exactly(self)?;
        read_word(Width::Double, word).ok_or_else(|| output::kind_of_wrong(word))
    }

    #[inline]
    fn printed(&self) -> Option<&[u8]> {
        Some(self)
    }
}

impl<Got: GivenChance + ?Sized> Compare<RuinGame, Got> for WithinUlps {
    /// A chance is never written with a minus sign.
    fn judge(&self, _: CaseAt, right: &RuinGame, got: &Got) -> Result<Judgement, Halt> {
        let judge = |got: f64| match self.judge_float(nearest_double(&right.chance()), got) {
            Judgement { verdict: Verdict::Pass, error, .. } if got.is_sign_negative() => {
                Verdict::Fail(Kind::NegativeZero).with_error(error)
            }
            judgement => judgement,
        };
        Ok(got.double().map_or_else(|kind| Verdict::Fail(kind).into(), judge))
    }

    fn text<'r>(&self, right: &'r RuinGame) -> Cow<'r, [u8]> {
        show(nearest_double(&right.chance())).into_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &RuinGame, got: Option<&Got>) -> Remark {
        let chance = right.chance();
        let nearest = nearest_double(&chance);
        let double = got.and_then(|got| got.double().ok());
        let finite = double.filter(|got| got.is_finite());
        let ulps = finite.and_then(|got| Width::Double.ulps_between(got, nearest));
        let detail = ulps.map_or_else(|| describe(&chance, 1), |ulps| format!("{ulps} ulps off"));
        let remark = Remark::printed(show(nearest), Some(detail), got.and_then(Got::printed));
        Remark { got: remark.got.or(double.map(show)), ..remark }
    }

    fn rule(&self) -> Rule {
        Rule { unit: Some(Unit::Ulps), ..Rule::new(self.describe(), AnswerForm::Words(1)) }
    }
}

pub fn show(x: f64) -> String {
    show_float(Width::Double, x)
}

/// The exact value of a probability in decimal, so that no reader can round it to another.
pub fn show_in_full(x: f64) -> String {
    format!("{x:.1074}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
