//! What the thread says about a, b and c, who hold 50, 40 and 10 votes and need more than 50.

use counterplay_core::voting::oracle;
use itertools::Itertools;

use super::POWER;
use crate::games::claims::Evidence::{Facts, Passes, Recorded};
use crate::games::claims::{Claim, Fact, sweep};
use crate::games::whole::shares;

const WEIGHTS: [u64; 3] = [50, 40, 10];
const QUOTA: u64 = 51;
const NAMES: [&str; 3] = ["a", "b", "c"];
const SCOPE: &str = "votes of 50, 40 and 10";

pub static CLAIMS: [Claim; 6] = [
    Claim::holds(
        "power-recorded",
        "counterplay's own solver is right on every recorded weighted vote.",
        Recorded,
    ),
    Claim::holds(
        "shapley-values",
        "The Shapley values of a, b and c are 4/6, 1/6 and 1/6.",
        Facts(SCOPE, || facts(["2/3", "1/6", "1/6"], shapley())),
    ),
    Claim::holds(
        "swings",
        "The voters a, b and c are decisive in 3, 1 and 1 coalitions.",
        Facts(SCOPE, || facts(["3", "1", "1"], power().swings)),
    ),
    Claim::refuted(
        "pivots",
        "The pivots of the orderings abc, acb, bac, bca, cab and cba are a, c, a, c, a and b.",
        Facts("the orderings of a, b and c", pivots),
        "In the ordering {case}, the thread names {got}, but the pivot is {expected}",
    ),
    Claim::refuted(
        "money-split",
        "Dividing a prize by Shapley value gives a, b and c the shares 2/3, 1/3 and 1/3.",
        Facts(SCOPE, || facts(["2/3", "1/3", "1/3"], shapley())),
        "The thread gives {case} a share of {got}, but its Shapley value is {expected}",
    ),
    Claim::holds(
        "power-fast",
        "counterplay's own solver agrees with a count of all orderings and coalitions.",
        Passes(sweep(&POWER, "fast", "n:1..5 quota:1..4*n w[n]:0..4")),
    ),
];

fn power() -> counterplay_core::voting::Power {
    oracle::power(&WEIGHTS, QUOTA).expect("three players are within the oracle's reach")
}

fn shapley() -> Vec<rug::Rational> {
    shares(&power().pivots.unwrap_or_default())
}

fn facts(claimed: [&str; 3], actual: Vec<impl ToString>) -> Vec<Fact> {
    let rows = itertools::izip!(NAMES, claimed, actual.iter().map(ToString::to_string));
    rows.map(|(name, claimed, actual)| Fact { input: name.into(), claimed: claimed.into(), actual })
        .collect()
}

fn pivots() -> Vec<Fact> {
    let fact = |(ordering, claimed): (Vec<usize>, &str)| {
        let input = ordering.iter().map(|&player| NAMES[player]).collect();
        let pivot = oracle::pivot(&WEIGHTS, QUOTA, &ordering).map_or("nobody", |at| NAMES[at]);
        Fact { input, claimed: claimed.into(), actual: pivot.into() }
    };
    (0..3).permutations(3).zip(["a", "c", "a", "c", "a", "b"]).map(fact).collect()
}
