//! The power of voters with any rational weights.

use counterplay_core::voting::fast::{self, Refusal, Wanted};
use rug::Rational;

use super::Quota;
use super::spelling::decimal;
use crate::games::whole::{common_denominator, shares};

#[derive(Clone, Debug, PartialEq)]
pub struct Voter {
    pub name: String,
    pub weight: Rational,
}

/// Each list has an entry for each voter.
pub struct Indices {
    pub rule: String,
    pub weights: Vec<String>,
    pub shapley: Option<Vec<Rational>>,
    pub swings: Vec<String>,
    pub banzhaf: Vec<Rational>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IndicesError {
    #[error("the quota is unreachable: no coalition has {rule}")]
    Unreachable { rule: String },
    #[error("{0}, more than --memory allows; {1}")]
    TooMuchMemory(Refusal, &'static str),
    #[error("{0}; {1}")]
    TooMuchWork(Refusal, &'static str),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

pub fn indices(
    voters: &[Voter],
    quota: &Quota,
    wanted: Wanted,
    memory: u64,
) -> Result<Indices, IndicesError> {
    let weights = || voters.iter().map(|voter| &voter.weight);
    let scale = common_denominator(weights(), 127).ok_or(Refusal::TooHeavy)?;
    let whole: Option<Vec<u128>> =
        weights().map(|weight| Rational::from(weight * &scale).numer().to_u128()).collect();
    let (whole, total) = (whole.ok_or(Refusal::TooHeavy)?, weights().sum());
    let (threshold, rule) = (quota.threshold(&total) * scale, quota.rule(&total));
    let least = if quota.is_strict { threshold.floor() + 1u8 } else { threshold.ceil() };
    let least = least.max(0.into()).numer().to_u128().unwrap_or(u128::MAX);

    let fits = || fast::is_within(&whole, least, Wanted::Swings, memory);
    let advice = || if fits() { "--index banzhaf would fit" } else { "rounder weights take less" };
    let power = fast::power(&whole, least, wanted, memory).map_err(|refusal| match refusal {
        Refusal::Unreachable => IndicesError::Unreachable { rule: rule.clone() },
        Refusal::TooMuchMemory { .. } => IndicesError::TooMuchMemory(refusal, advice()),
        Refusal::TooMuchWork => IndicesError::TooMuchWork(refusal, advice()),
        _ => refusal.into(),
    })?;
    Ok(Indices {
        rule,
        weights: weights().map(decimal).collect(),
        shapley: power.pivots.as_deref().map(shares),
        swings: power.swings.iter().map(ToString::to_string).collect(),
        banzhaf: shares(&power.swings),
    })
}
