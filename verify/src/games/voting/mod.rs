//! Voting power: the problem `power`, and what the command of that name reads and works out.

mod claims;
mod indices;
mod quota;
#[cfg(any(feature = "cli", feature = "internals"))]
mod sheet;
mod spelling;

use std::time::Duration;

use counterplay_core::voting::fast::{self, Refusal, Wanted};
use counterplay_core::voting::{Power, oracle};
pub use indices::{Indices, IndicesError, Voter, indices};
use itertools::{Itertools, iproduct};
pub use quota::{Quota, QuotaError};
#[cfg(any(feature = "cli", feature = "internals"))]
pub use sheet::{Sheet, SheetError, SheetOptions};
pub use spelling::DecimalMark;

use super::Topic;
use super::bench::{OracleBench, Regime, workload};
use super::one_word::OneWord;
use super::whole::shares;
use crate::domain::{Case, Decimal, Domain};
use crate::judge::Crash;
use crate::problem::Builtin;

pub(super) static TOPIC: Topic = Topic {
    source: "Voting power: the same thread",
    problems: &[POWER],
    about: [
        "Voters a, b and c hold 50, 40 and 10 votes, and a majority needs more than 50.",
        "The pivot of an ordering completes the majority. A Shapley value is a voter's share of all pivots.",
    ],
    claims: &claims::CLAIMS,
    answer: None,
    long_claims: &[],
    figures: &[],
    regimes: &[Regime::uniform("6-players", &POWER, "n:6..6 quota:20..40")],
    oracles: &[OracleBench::new("all-orderings", |cases| {
        workload(cases.iter().cloned().map(Some), |case| by_oracle(case))
    })],
};

const LIMITS: &str = "n:1..1000 quota:1..1e18 w[n]:0..1e18";
const MEMORY: u64 = 1 << 30;
const UNREACHABLE: &str = "unreachable";

pub const POWER: Builtin = Builtin {
    name: "power",
    aliases: &[],
    about: "the Shapley values and swings of n weights, as `2/3,1/6,1/6;3,1,1`, or `unreachable`",
    domain: "n:1..7 quota:1..12*n w[n]:0..20",
    limits: LIMITS,
    terminator: None,
    samples: &[("3 51 50 40 10", "2/3,1/6,1/6;3,1,1")],
    recorded: include_str!("../../../cases/power.txt"),
    parts: &OneWord {
        limits: LIMITS,
        oracle_name: "all orderings and coalitions",
        oracle: by_oracle,
        fast_about: "counting coalitions by weight",
        fast: by_counting,
        edges,
        cost: Duration::from_micros(60),
    },
};

fn weights<T: TryFrom<i128>>(case: &[Decimal]) -> Vec<T> {
    case[2..].iter().map(|weight| weight.whole()).collect()
}

fn word(Power { swings, pivots }: Power) -> String {
    format!("{};{}", shares(&pivots.unwrap_or_default()).iter().join(","), swings.iter().join(","))
}

fn by_oracle(case: &[Decimal]) -> Option<String> {
    let power = oracle::power(&weights(case), case[1].whole())?;
    let is_unreachable = power.swings.iter().all(|count| count.bits() == 0);
    Some(if is_unreachable { UNREACHABLE.into() } else { word(power) })
}

fn by_counting(case: &[Decimal]) -> Result<String, Crash> {
    match fast::power(&weights(case), case[1].whole(), Wanted::SwingsAndPivots, MEMORY) {
        Err(Refusal::Unreachable) => Ok(UNREACHABLE.into()),
        power => Ok(word(power?)),
    }
}

/// Quotas at and beside the weight of the first player, of half of all, and of all.
fn edges(domain: &Domain) -> Vec<Case> {
    let most = domain.fields()[2].extent.high;
    let games = (0..3).map(|_| [0, 1, most / 2, most]).multi_cartesian_product();
    let around = |weights: Vec<i128>| {
        let total: i128 = weights.iter().sum();
        let quotas = iproduct!([weights[0], total / 2, total], -1..=1);
        quotas.map(move |(quota, step)| {
            [3, quota + step].iter().chain(&weights).map(|&value| value.into()).collect()
        })
    };
    games.flat_map(around).collect()
}
