//! A quota as people write it: `51`, `>50`, `>50%`, `2/3`.

use std::str::FromStr;

use rug::Rational;

use super::spelling::decimal;
use crate::lang::{NumberError, parse_number};

#[derive(Clone, Debug, PartialEq)]
pub struct Quota {
    /// Whether the threshold itself is not enough.
    pub is_strict: bool,
    amount: Rational,
    /// How the amount was written, if it is a share of the total weight.
    share: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it {0}; write it like 51, '>50', '>50%' or 2/3")]
pub struct QuotaError(NumberError);

impl FromStr for Quota {
    type Err = QuotaError;

    fn from_str(text: &str) -> Result<Self, QuotaError> {
        let text = text.replace(char::is_whitespace, "").replace('≥', ">=");
        let strict = text.strip_prefix('>').filter(|rest| !rest.starts_with('='));
        let written = strict.or(text.strip_prefix(">=")).unwrap_or(&text);
        let percent = written.strip_suffix('%');
        let amount = parse_number(percent.unwrap_or(written)).map_err(QuotaError)?;
        let share = (percent.is_some() || written.contains('/')).then(|| written.into());
        let amount = if percent.is_some() { amount / 100 } else { amount };
        Ok(Self { is_strict: strict.is_some(), amount, share })
    }
}

impl Quota {
    pub fn threshold(&self, total: &Rational) -> Rational {
        self.share.as_ref().map_or(self.amount.clone(), |_| (&self.amount * total).into())
    }

    /// What a coalition needs, in words.
    pub fn rule(&self, total: &Rational) -> String {
        let bound = if self.is_strict { "more than" } else { "at least" };
        let share = self.share.as_ref().map_or(String::new(), |share| format!(" ({share})"));
        let (threshold, total) = (decimal(&self.threshold(total)), decimal(total));
        format!("a weight of {bound} {threshold}{share}, out of {total}")
    }
}
