//! What the post says or implies about its own program.

use std::time::Duration;

use super::{CaseLayout, HDU1204, RUIN, UVA11500};
use crate::domain::Decimal;
use crate::engine::{Basis, Check, Plan, Region};
use crate::games::claims::Evidence::{Facts, Map, Passes, Property, Recorded};
use crate::games::claims::{
    Claim, Conclusion, equality, equations_against, in_doubles, samples, search, sweep,
};
use crate::judge::Computed;
use crate::judge::compare::{Match, Tolerance};

const TWO_DECIMALS: &str = "p:0.00..1.00 q:0.00..1.00";
const NEAR_FAIR: &str = "n:1..50 m:1..50 p:0.5..0.5 q:0.4999999995..0.5000000005";
/// At p = 1/2, K - 1 is 4(q - p), so the guard ends at q = 0.50000000000025.
const INSIDE_GUARD: &str = "n:1..1e9 m:1..1e9 p:0.5..0.5 q:0.5..0.5000000000002";
const OUTSIDE_GUARD: &str = "n:1..50 m:1..50 p:0.5..0.5 q:0.500000001..0.500001";

const PRINTS: &str = "For {case}, it prints {got}, but the right answer is {expected}";

pub const ANSWER: Conclusion = Conclusion {
    text: "Is the post right? Its formula is. Its program is right on every input with stakes up to 50 \
        and 2 decimals, though a chance within 1e-9 of a rounding tie may go either way. It is not right on all \
        that the statement allows, which sets no limit on decimals. For n = 39, m = 1, p = 0.0001, q = 0.9999 a power \
        overflows, and it prints nan. Where p and q differ by about 1e-10, it can print a wrong last digit. \
        Beyond the statement, it also fails for stakes such as 161.",
    rests_on: &[
        "closed-form",
        "post-two-decimals",
        "post-no-tie-window",
        "post-any-decimals",
        "post-near-fair",
        "post-larger-stakes",
    ],
};

pub static CLAIMS: [Claim; 14] = [
    Claim::holds(
        "ruin-recorded",
        "counterplay's own solver is right on every recorded case of gambler's ruin.",
        Recorded,
    ),
    Claim::holds(
        "ruin-samples",
        "The official samples of HDU 1204 and UVa 11500 are right.",
        Facts("HDU 1204 and UVa 11500", || [HDU1204, UVA11500].iter().flat_map(samples).collect()),
    ),
    Claim::holds(
        "closed-form",
        "The post's formula solves the equations of the game's Markov chain.",
        Property(closed_form_against_chain, Plan::EXHAUSTIVE),
    ),
    Claim::holds(
        "ruin-equations",
        "Gambler's ruin, written in counterplay's equations, agrees with the built-in oracle.",
        Property(as_equations, Plan::EXHAUSTIVE),
    ),
    Claim::holds(
        "post-two-decimals",
        "The post's program is right for p and q with 2 decimals, up to 1e-9 at a rounding tie.",
        Passes(sweep(&HDU1204, "post", TWO_DECIMALS)),
    ),
    Claim::refuted(
        "post-no-tie-window",
        "The post's program rounds exactly for p and q with 2 decimals.",
        Passes(
            sweep(&HDU1204, "post", TWO_DECIMALS)
                .with(|| Tolerance { tie_window: Some(0.into()), ..Tolerance::default() }),
        ),
        PRINTS,
    ),
    Claim::refuted(
        "post-any-decimals",
        "The post's program is right on all that the statement of HDU 1204 allows.",
        Passes(search(&HDU1204, "post")),
        PRINTS,
    ),
    Claim::refuted(
        "post-near-fair",
        "The post's program is right for stakes up to 50 when the players are almost evenly matched.",
        Passes(sweep(&HDU1204, "post", NEAR_FAIR)),
        PRINTS,
    ),
    Claim::refuted(
        "post-larger-stakes",
        "The post's program would be right for stakes up to 2,000, beyond the statement's 50.",
        Passes(search(&HDU1204, "post").over("n:0..2000 m:0..2000 p:0.00..1.00 q:0.00..1.00")),
        PRINTS,
    ),
    Claim::refuted(
        "post-inside-guard",
        "The post's program is right to call a game fair when K is within 1e-12 of 1.",
        Passes(search(&HDU1204, "post").over(INSIDE_GUARD)),
        PRINTS,
    ),
    Claim::refuted(
        "post-outside-guard",
        "Computed in doubles, the post's formula is within a million ulps when K is 4e-9 to 4e-6 from 1.",
        Passes(
            search(&RUIN, "post")
                .over(OUTSIDE_GUARD)
                .with(|| Tolerance { ulps: Some(1_000_000), ..Tolerance::default() }),
        ),
        "For {case}, the formula gives {got}, but the nearest double is {expected}",
    ),
    Claim::holds(
        "post-map",
        "In doubles, the post's formula for stakes of 7 and 12 is right to 1e-12 but for a narrow band around K = 1.",
        Map(formula_in_doubles, Plan::cases(60_000), is_band_around_one),
    ),
    Claim::refuted(
        "post-guard-order",
        "Contrary to the post's warning, its program could test p and q before n and m.",
        Passes(search(&HDU1204, "post-reordered").over(TWO_DECIMALS)),
        "For {case}, it would print {got}, but the right answer is {expected}",
    ),
    Claim::holds(
        "ruin-fast",
        "counterplay's own solver gives the double nearest to the exact chance.",
        Passes(search(&RUIN, "fast")),
    ),
];

pub static LONG_CLAIMS: [Claim; 1] = [Claim::holds(
    "post-three-decimals",
    "The post's program is right for p and q with 3 decimals, up to 1e-9 at a rounding tie.",
    Passes(sweep(&HDU1204, "post", "p:0.000..1.000 q:0.000..1.000")),
)];

fn formula_in_doubles() -> Check<'static> {
    let tolerance = Tolerance { relative: Some((1, 10u64.pow(12)).into()), ..Tolerance::default() };
    in_doubles("K:f64(0.5..2)", "7/19 if K == 1 else (1 - K^7)/(1 - K^19)", &tolerance)
}

/// Whether all is proved right but for one band of failures, whose ends lie within 1e-4 of 1.
fn is_band_around_one(regions: &[Region]) -> bool {
    let [outside, band] = regions else { return false };
    let ends = band.condition.split(' ').filter_map(|word| word.parse::<f64>().ok());
    let offsets: Vec<_> = ends.map(|end| end - 1.0).collect();
    outside.basis == Basis::Proof
        && band.failures > 0
        && matches!(offsets[..], [-1e-4..0.0, 0.0..1e-4])
}

fn as_equations() -> Check<'static> {
    let equations = "up = p*(1-q); down = q*(1-p)
        P(s) = 0 if s == 0 else 1 if s == n+m else up*P(s+1) + down*P(s-1) + (1-up-down)*P(s)
        P(n)";
    let digits = Match::digits(2, None).expect("2 digits are allowed");
    equations_against(&HDU1204, "n:0..10 m:0..10 p:0.0..1.0 q:0.0..1.0", equations, digits)
}

fn closed_form_against_chain() -> Check<'static> {
    let game = |case: &[Decimal]| CaseLayout::Skills.odds(case).exactly().ruin();
    let chain = move |case: &[Decimal]| game(case).solve_chain(100);
    let oracle = Computed::new("the chain's equations", Duration::from_micros(50), chain);
    let formula = move |case: &[Decimal]| Ok(game(case).fraction(u32::MAX)?);
    equality("n:0..20 m:0..20 p:0.0..1.0 q:0.0..1.0", oracle, formula)
}
