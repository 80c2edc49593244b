//! Probabilities given as doubles, held to a number of ulps.

use counterplay_core::exact::ulps::ulps_between;

use super::{BadLeeway, Kind, Verdict, output, show_non_finite};

/// At this many ulps an answer may be twice the right one.
const ULPS_IN_A_BINADE: u64 = 1 << 52;

#[derive(Clone, Copy, Debug)]
pub struct WithinUlps(u64);

impl WithinUlps {
    pub fn new(ulps: u64) -> Result<Self, BadLeeway> {
        if ulps >= ULPS_IN_A_BINADE {
            return Err(BadLeeway("2^52 ulps or more would pass an answer twice too large".into()));
        }
        Ok(Self(ulps))
    }

    pub fn judge(self, nearest: f64, got: f64) -> Verdict {
        if !got.is_finite() {
            return Verdict::Fail(Kind::NotANumber);
        }
        let is_close = ulps_between(nearest, got).is_some_and(|ulps| ulps <= self.0);
        if is_close && got.is_sign_negative() {
            return Verdict::Fail(Kind::NegativeZero);
        }
        Verdict::of_equality(is_close)
    }

    pub fn describe(self) -> String {
        match self.0 {
            0 => "the nearest double".into(),
            1 => "within 1 ulp of the nearest double".into(),
            ulps => format!("within {ulps} ulps of the nearest double"),
        }
    }
}

/// The double nearest to the number that a program printed.
pub fn read(word: &[u8]) -> Result<f64, Kind> {
    let parsed = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
    parsed.ok_or_else(|| {
        if output::is_nan_or_infinite(word) {
            Kind::NotANumber
        } else {
            output::kind_of_wrong(word)
        }
    })
}

/// The shortest text that reads back as `x`. An exponent has two digits or more, as in C.
pub fn show(x: f64) -> String {
    if !x.is_finite() {
        return show_non_finite(x);
    }
    let text = format!("{x:?}");
    match text.split_once("e-") {
        Some((mantissa, exponent)) => format!("{mantissa}e-{exponent:0>2}"),
        None => text,
    }
}

/// The exact value of a probability in decimal, so that no reader can round it to another.
pub fn show_in_full(x: f64) -> String {
    let text = format!("{x:.1074}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}
