//! What is asked of the bounds on a box, as one number.

use counterplay_core::bounds::{Errors, add_up, div_up, mul_up, spacing};
use rug::Rational;

use crate::domain::Width;
use crate::judge::compare::{TieWindow, Tolerance};
use crate::lang::near;

/// The goals of a check give a *score* of at most 1 only where the comparison would pass every answer.
#[derive(Clone, Copy)]
pub enum ErrorGoal {
    /// The score is the bound itself. No value counts as smaller than `least_size`.
    Absolute,
    Relative {
        least_size: f64,
    },
    /// Either tolerance is enough. Each is rounded down. Past `counts`, a count need not be exact.
    Within {
        relative: f64,
        absolute: f64,
        least_size: f64,
        counts: f64,
    },
    Ulps {
        width: Width,
        most: f64,
    },
    /// The printed digits are right if the float is within the tie window.
    Digits {
        window: f64,
    },
    Equal,
}

/// A bound on the steps from the nearest float to an answer with this relative error. Floats lie
/// at least their size over 2^precision apart, and rounding the right value adds half a step.
pub fn steps_within(width: Width, relative: f64) -> f64 {
    let steps = mul_up(relative, (2u64 << width.fraction_bits()) as f64);
    if relative < 1.0 { add_up(div_up(steps, -add_up(relative, -1.0)), 0.5) } else { f64::INFINITY }
}

fn rounded_down(number: &Rational) -> f64 {
    near(&number.clone().into()).map_or(0.0, |bounds| bounds.low)
}

impl ErrorGoal {
    /// As in [`Tolerance::comparison`]. `None` for a rule that bounds cannot show to be met.
    pub fn of(
        tolerance: &Tolerance,
        inputs: Option<Width>,
        answers: Option<Width>,
    ) -> Option<Self> {
        let width = inputs.unwrap_or(Width::Double);
        Some(match tolerance {
            Tolerance { only_measures: true, .. } | Tolerance { modulus: Some(_), .. } => {
                return None;
            }
            // The answers of an exact formula are printed in full only if they are integers.
            _ if answers.is_none() => Self::Equal,
            Tolerance { digits: Some(places), tie_window, .. } => Self::Digits {
                window: rounded_down(&TieWindow::new(*places, tie_window.clone()).ok()?.window),
            },
            // Fewer than 1 more than a whole number of steps are at most that number.
            Tolerance { ulps: Some(most), .. } => {
                Self::Ulps { width, most: (*most as f64 + 1.0).next_down() }
            }
            Tolerance { relative: None, absolute: None, .. } => Self::Equal,
            Tolerance { relative, absolute, .. } => Self::Within {
                least_size: inputs.filter(|_| absolute.is_none()).map_or(0.0, Width::least_normal),
                relative: relative.as_ref().map_or(0.0, rounded_down),
                absolute: absolute.as_ref().map_or(0.0, rounded_down),
                counts: (2u64 << width.fraction_bits()) as f64,
            },
        })
    }

    /// Present if the relative error matters.
    pub fn least_size(self) -> Option<f64> {
        match self {
            Self::Relative { least_size } => Some(least_size),
            Self::Within { relative, least_size, .. } => (relative > 0.0).then_some(least_size),
            Self::Ulps { width, .. } => Some(width.least_normal()),
            _ => None,
        }
    }

    pub fn score(self, errors: Errors, is_count: bool, is_whole: bool) -> f64 {
        let Errors { got, right, absolute: error, relative: part, nearest } = errors;
        let all_or_nothing = |holds| if holds { 0.0 } else { f64::INFINITY };
        match self {
            Self::Absolute => error,
            Self::Relative { .. } => part,
            Self::Within { relative, absolute, counts, .. } => {
                let must_round = is_count && right.mignitude() <= counts;
                let of_count = if must_round { div_up(error, 0.5f64.next_down()) } else { 0.0 };
                div_up(part, relative).min(div_up(error, absolute)).max(of_count)
            }
            Self::Ulps { width, .. } if nearest == Some(width) || error == 0.0 => 0.0,
            // A right value that rounds to an infinity is measured in another way.
            Self::Ulps { width, .. } if right.magnitude() > width.largest() => f64::INFINITY,
            Self::Ulps { width, most } => {
                let by_spacing =
                    add_up(div_up(error, spacing(width, got.hull(right).mignitude())), 0.5);
                div_up(by_spacing.min(steps_within(width, part)), most)
            }
            // A minus sign before 0 is wrong unless the right value is negative.
            Self::Digits { window } => {
                let has_no_minus_zero = got.low > 0.0 || right.high < 0.0;
                div_up(error, window).max(all_or_nothing(has_no_minus_zero))
            }
            Self::Equal => all_or_nothing(error == 0.0 && is_whole),
        }
    }
}
