//! How near an answer must be to the right one, as a user says it.

use std::fmt;

use counterplay_core::exact::rounding::nearest_double;
use rug::{Integer, Rational};

use super::ulps::WithinUlps;
use super::within::Within;
use super::{Exactly, Match, print};
use crate::domain::Width;
use crate::lang::power_of_ten;

pub const MAX_PLACES: u32 = 1000;

/// By default an answer must be exact, or for a built-in problem follow the problem's own rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub digits: Option<u32>,
    /// Within this distance of a half-way point, a rounded answer may be either neighbour.
    pub tie_window: Option<Rational>,
    pub modulus: Option<Integer>,
    /// With both, either is enough.
    pub relative: Option<Rational>,
    pub absolute: Option<Rational>,
    /// How many floats an answer may lie from the nearest one.
    pub ulps: Option<u64>,
    /// Whether errors are only measured, in ulps, so that no number is wrong.
    pub only_measures: bool,
    /// Whether a word may differ in upper and lower case.
    pub ignore_case: bool,
}

/// The tolerance is so wide that the check could hardly fail.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ToleranceError {
    #[error("the tie window must be at least 0 and below {0}, where every case would be a tie")]
    TieWindow(String),
    #[error("2^{0} ulps or more would pass an answer twice too large")]
    Ulps(u32),
    #[error("the tolerance must be at least 0 and below 1; for a millionth, write 1e-6")]
    Distance,
    #[error("there can be at most 1,000 digits")]
    Digits,
    #[error("the modulus must be 2 or more")]
    Modulus,
}

impl Tolerance {
    /// Whether a number may differ from the right one by a distance or by ulps.
    pub fn is_approximate(&self) -> bool {
        let has_distance = self.relative.is_some() || self.absolute.is_some();
        has_distance || self.ulps.is_some() || self.only_measures
    }

    /// The part that applies where the right answer is already rounded or reduced.
    pub fn for_printed_answers(&self) -> Self {
        Self { digits: None, tie_window: None, modulus: None, ..self.clone() }
    }

    /// `inputs` is the width of the domain's floats, and `answers` that of the subject's answers if
    /// those are floats and not decimals.
    pub fn comparison(
        &self,
        inputs: Option<Width>,
        answers: Option<Width>,
    ) -> Result<Exactly, ToleranceError> {
        let width = inputs.unwrap_or(Width::Double);
        let rule = match self.clone() {
            Self { only_measures: true, .. } => Match::Ulps(WithinUlps::measuring(width)),
            Self { digits: Some(places), tie_window, .. } => Match::digits(places, tie_window)?,
            Self { modulus: Some(modulus), .. } => Match::modulo(modulus)?,
            Self { ulps: Some(most), .. } => Match::Ulps(WithinUlps::of(width, most)?),
            Self { relative: None, absolute: None, .. } => Match::Equal,
            Self { relative, absolute, .. } => {
                Match::Within(Within::new(relative, absolute, inputs, answers)?)
            }
        };
        Ok(Exactly { rule, ignore_case: self.ignore_case })
    }
}

/// Rounding to so many decimals, where within `window` of a half-way point either neighbour is right.
#[derive(Clone, Debug)]
pub struct TieWindow {
    pub places: u32,
    pub window: Rational,
}

impl TieWindow {
    /// The usual window is 1e-9, or a thousandth of the last digit if that is less.
    pub fn new(places: u32, window: Option<Rational>) -> Result<Self, ToleranceError> {
        let scale =
            (places <= MAX_PLACES).then(|| power_of_ten(places)).ok_or(ToleranceError::Digits)?;
        let window = window.unwrap_or_else(|| (1, power_of_ten(9.max(places + 3))).into());
        let is_narrow = (0..1).contains(&(window.clone() * scale * 2u8));
        let too_wide = || ToleranceError::TieWindow(print::fixed(&5.into(), places + 1));
        is_narrow.then_some(Self { places, window }).ok_or_else(too_wide)
    }
}

impl fmt::Display for TieWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let near = format!("within {:e} of", nearest_double(&self.window));
        let ties = if self.window == 0 { "at" } else { &near };
        let step = print::fixed(&1.into(), self.places);
        write!(f, "rounded to {step}, either way {ties} a half-way point")
    }
}
