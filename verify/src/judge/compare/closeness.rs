//! How near a number must be to the right one: within a tolerance, or so many floats away.

use counterplay_core::exact::rounding::nearest_double;
use rug::{Float, Rational};

use super::ToleranceError;
use super::output::is_nan;
use super::scientific::{Scientific, are_same_infinity};
use super::ulps::{WithinUlps, distance, read_word};
use crate::domain::Width;
use crate::engine::{Distance, Unit};

#[derive(Clone)]
pub enum Closeness {
    /// A number may be off by `tolerance` times a size. That is 1 if the unit is absolute, and
    /// otherwise the size of the right number, but at least `least_size`.
    Within {
        tolerance: Rational,
        least_size: Rational,
        unit: Unit,
        /// That of the inputs, if they are floats.
        width: Option<Width>,
    },
    Ulps(WithinUlps),
}

impl Closeness {
    /// A number may be within either tolerance. Floats keep fewer digits below the least normal
    /// one, so under a relative tolerance alone no number counts as smaller than that.
    pub fn within(
        relative: Option<Rational>,
        absolute: Option<Rational>,
        width: Option<Width>,
    ) -> Result<Self, ToleranceError> {
        if !relative.iter().chain(&absolute).all(|tolerance| (0..1).contains(tolerance)) {
            return Err(ToleranceError::Distance);
        }
        let least_normal = Rational::from_f64(width.map_or(0.0, Width::least_normal));
        let (tolerance, least_size, unit) = match (relative, absolute) {
            (Some(relative), None) => (relative, least_normal.unwrap_or_default(), Unit::Relative),
            (Some(one), Some(other)) if one == other => (one, 1.into(), Unit::Mixed),
            (Some(relative), Some(absolute)) if relative > 0 => {
                (relative.clone(), absolute / relative, Unit::Mixed)
            }
            (_, absolute) => (absolute.unwrap_or_default(), 1.into(), Unit::Absolute),
        };
        Ok(Self::Within { tolerance, least_size, unit, width })
    }

    pub fn unit(&self) -> Unit {
        match self {
            Self::Within { unit, .. } => *unit,
            Self::Ulps(_) => Unit::Ulps,
        }
    }

    /// How the tolerance is measured, in words.
    pub fn measure(&self) -> String {
        match self {
            Self::Within { tolerance, least_size, unit: Unit::Mixed, .. } if *least_size != 1 => {
                let absolute = nearest_double(&(least_size.clone() * tolerance));
                format!("relative, or {absolute:e}, absolute")
            }
            _ => self.unit().name().into(),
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
            Self::Within { least_size, unit, .. } if right != own => {
                let size = if *unit == Unit::Absolute { 0.0 } else { right.abs() };
                Distance::real((own - right) / size.max(least_size.to_f64()))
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
            (Self::Within { tolerance, least_size, unit, .. }, Some((exact, near))) => {
                (*unit != Unit::Absolute && near.is_near(exact, tolerance, false))
                    || near.is_near(exact, &(least_size.clone() * tolerance), true)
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
