//! The power of voters with any rational weights.

use counterplay_core::voting::fast::{self, Refusal, Wanted};
use rug::{Integer, Rational};

use super::spelling::decimal;
use super::{Quota, Voter};
use crate::problems::whole::{common_denominator, shares};

/// Each list has an entry for each voter.
pub struct Indices {
    pub rule: String,
    pub weights: Vec<String>,
    pub shapley: Option<Vec<Rational>>,
    pub swings: Vec<String>,
    pub banzhaf: Vec<Rational>,
}

pub fn indices(
    voters: &[Voter],
    quota: &Quota,
    wanted: Wanted,
    memory: u64,
) -> Result<Indices, String> {
    let weights = || voters.iter().map(|voter| &voter.weight);
    let too_heavy = || Refusal::TooHeavy.to_string();
    let scale = common_denominator(weights(), 127).ok_or_else(too_heavy)?;
    let whole: Option<Vec<u128>> =
        weights().map(|weight| Rational::from(weight * &scale).numer().to_u128()).collect();
    let (whole, total) = (whole.ok_or_else(too_heavy)?, weights().sum());
    let (threshold, rule) = (quota.threshold(&total) * scale, quota.rule(&total));
    let least = if quota.is_strict {
        Integer::from(threshold.floor_ref()) + 1
    } else {
        threshold.ceil_ref().into()
    };
    let least = Integer::max(least, 0.into()).to_u128().unwrap_or(u128::MAX);

    let power = fast::power(&whole, least, wanted, memory).map_err(|refusal| match refusal {
        Refusal::Unreachable => format!("the quota is unreachable: no coalition has {rule}"),
        Refusal::TooMuchMemory { .. } | Refusal::TooMuchWork => {
            let fits = fast::is_within(&whole, least, Wanted::Swings, memory);
            let way = if fits { "--index banzhaf would fit" } else { "rounder weights take less" };
            let limit =
                if refusal == Refusal::TooMuchWork { "" } else { ", more than --memory allows" };
            format!("{refusal}{limit}; {way}")
        }
        _ => refusal.to_string(),
    })?;
    Ok(Indices {
        rule,
        weights: weights().map(decimal).collect(),
        shapley: power.pivots.as_deref().map(shares),
        swings: power.swings.iter().map(ToString::to_string).collect(),
        banzhaf: shares(&power.swings),
    })
}
