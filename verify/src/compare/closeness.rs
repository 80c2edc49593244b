//! How near a number must be to the right one: within a tolerance, or so many floats away.

use rug::{Float, Rational};

use super::ToleranceError;
use super::output::is_nan;
use super::scientific::{Scientific, are_same_infinity};
use super::ulps::{WithinUlps, distance, read_word};
use crate::domain::Width;
use crate::verdict::{Distance, Unit};

#[derive(Clone)]
pub enum Closeness {
    /// Relatively or, if `is_absolute`, absolutely. Where the inputs are floats of some width, no
    /// number counts as smaller than the least normal one, as floats keep fewer digits below that.
    Within {
        tolerance: Rational,
        is_absolute: bool,
        width: Option<Width>,
    },
    Ulps(WithinUlps),
}

impl Closeness {
    pub fn within(
        tolerance: Rational,
        is_absolute: bool,
        width: Option<Width>,
    ) -> Result<Self, ToleranceError> {
        let is_allowed = (0..1).contains(&tolerance);
        is_allowed
            .then_some(Self::Within { tolerance, is_absolute, width })
            .ok_or(ToleranceError::Distance)
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Within { is_absolute: true, .. } => Unit::Mixed,
            Self::Within { .. } => Unit::Relative,
            Self::Ulps(_) => Unit::Ulps,
        }
    }

    /// The least size that a tolerance is a part of.
    pub fn least_size(&self) -> f64 {
        match *self {
            Self::Within { is_absolute: true, .. } => 1.0,
            Self::Within { width: Some(width), .. } => width.least_normal(),
            _ => 0.0,
        }
    }

    /// Between two words as floats, if both are numbers.
    pub(super) fn error(&self, right: &[u8], own: &[u8]) -> Option<Distance> {
        let width = if let Self::Ulps(ulps) = self { ulps.width } else { Width::Double };
        let (word, (right, own)) = (right, read_word(width, right).zip(read_word(width, own))?);
        Some(match self {
            // The right value may be only just past the largest float. Halving both counts the
            // ulps as if the format went on.
            Self::Ulps(_) if right.is_infinite() && own.is_finite() => {
                let exact = Float::with_val(width.fraction_bits() + 1, Float::parse(word).ok()?);
                distance(width, width.round((exact / 2u8).to_f64()), width.round(own / 2.0))
            }
            Self::Within { .. } if right != own => {
                Distance::real((own - right) / right.abs().max(self.least_size()))
            }
            _ => distance(width, right, own),
        })
    }

    pub(super) fn allows(
        &self,
        right: &[u8],
        own: &[u8],
        numbers: Option<&(Scientific, Scientific)>,
    ) -> bool {
        match (self, numbers) {
            (Self::Ulps(ulps), _) => {
                !is_nan(right) && self.error(right, own).is_some_and(|error| error.0 <= ulps.most)
            }
            (Self::Within { tolerance, is_absolute, width }, Some((exact, near))) => {
                let least = || Rational::from_f64(self.least_size()).unwrap_or_default();
                near.is_near(exact, tolerance, *is_absolute)
                    || (width.is_some() && near.is_near(exact, &(least() * tolerance), true))
            }
            (Self::Within { width, .. }, None) => {
                let overflows = |width| {
                    read_word(width, right).is_some_and(|right| {
                        right.is_infinite() && read_word(width, own) == Some(right)
                    })
                };
                are_same_infinity(right, own) || width.is_some_and(overflows)
            }
        }
    }
}
