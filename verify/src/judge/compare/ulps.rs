//! Floats, held to a number of ulps.

use super::{ToleranceError, output};
use crate::domain::Width;
use crate::engine::{Distance, Judgement, Kind, Verdict};
use crate::text::counted;

#[derive(Clone, Copy, Debug)]
pub struct WithinUlps {
    pub width: Width,
    pub most: u64,
}

impl WithinUlps {
    pub fn of(width: Width, most: u64) -> Result<Self, ToleranceError> {
        let bits = width.fraction_bits();
        (most < 1 << bits).then_some(Self { width, most }).ok_or(ToleranceError::Ulps(bits))
    }

    /// It passes even a nan, and serves only to measure errors.
    pub fn measuring(width: Width) -> Self {
        Self { width, most: Distance::INFINITE.0 }
    }

    /// The two zeros are one number.
    pub fn judge_float(self, nearest: f64, got: f64) -> Judgement {
        let error = distance(self.width, nearest, got);
        let verdict = match error {
            Distance(ulps) if ulps <= self.most => Verdict::Pass,
            _ if !got.is_finite() => Verdict::Fail(Kind::NotANumber),
            _ => Verdict::Fail(Kind::WrongAnswer),
        };
        verdict.with_error(error)
    }

    pub fn describe(self) -> String {
        let format = if self.width == Width::Double { "double" } else { "f32" };
        match self.most {
            0 => format!("the nearest {format}"),
            1 => format!("within 1 ulp of the nearest {format}"),
            ulps => format!("within {ulps} ulps of the nearest {format}"),
        }
    }

    /// Says how many ulps apart two words are, if both are finite numbers.
    pub fn how_far(self, right: &[u8], got: &[u8]) -> Option<String> {
        let read = |word| read_word(self.width, word);
        let error = distance(self.width, read(right)?, read(got)?);
        (error < Distance::INFINITE).then(|| format!("{} off", counted(error.0, "ulp")))
    }
}

/// How many floats `got` lies from the right one. An infinity is near only to itself.
#[inline]
pub fn distance(width: Width, right: f64, got: f64) -> Distance {
    let are_comparable = (got.is_finite() && right.is_finite()) || got == right;
    let ulps = width.ulps_between(right, got).filter(|_| are_comparable);
    ulps.map_or(Distance::INFINITE, Distance::ulps)
}

/// The float nearest to a word, which may be an infinity or a nan in any spelling.
pub fn read_word(width: Width, word: &[u8]) -> Option<f64> {
    match str::from_utf8(word).ok().and_then(|word| width.parse(word)) {
        None if output::is_nan(word) => Some(f64::NAN),
        None if output::is_nan_or_infinite(word) => {
            Some(if word[0] == b'-' { f64::NEG_INFINITY } else { f64::INFINITY })
        }
        parsed => parsed,
    }
}
