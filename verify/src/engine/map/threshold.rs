//! The number that a test is written with: the shortest that divides the cases as they were seen.

use itertools::Itertools;
use rug::Rational;

use super::condition::{Clause, Literal};
use super::cover::{Cover, Cut, Split};
use super::label::PROVABLE;
use super::terms::Readings;
use crate::domain::{Case, with_point};
use crate::lang::{Relation, power_of_ten};

/// A power of 2 from this one on is written as such.
const LEAST_POWER: u32 = 8;
/// A number with more digits than this marks no sharp edge, and may be moved.
const MAX_ROUND_DIGITS: usize = 3;
/// An edge is sharp if so many cases beyond it are all of other classes. It then moves only by this part.
const NEIGHBOURS: usize = 40;
const SHARP_PADDING: f64 = 0.001;

/// A number with the fewest digits from `low` to `high`, as those digits and the power of 10 that they count.
fn shortest(low: &Rational, high: &Rational) -> (rug::Integer, i32) {
    if *low <= 0 && *high >= 0 {
        return (0.into(), 0);
    } else if *high < 0 {
        let (digits, exponent) = shortest(&-high.clone(), &-low.clone());
        return (-digits, exponent);
    }
    let bits = high.numer().significant_bits() as i32 - high.denom().significant_bits() as i32;
    let first = |exponent| (low / unit(exponent)).ceil().into_numer_denom().0;
    // Two ends that are equal and have no decimal form still get a number near them.
    let exponents = (0..2000).map(|finer| bits * 30103 / 100_000 + 2 - finer);
    let exponent =
        exponents.find_or_last(|&exponent| first(exponent) * unit(exponent) <= *high).unwrap_or(0);
    (first(exponent), exponent)
}

fn unit(exponent: i32) -> Rational {
    let power = Rational::from(power_of_ten(exponent.unsigned_abs()));
    if exponent < 0 { power.recip() } else { power }
}

fn written((digits, exponent): (rug::Integer, i32)) -> (Rational, String) {
    let (sign, size) = (if digits < 0 { "-" } else { "" }, digits.clone().abs().to_string());
    let leading = size.len() as i32 - 1 + exponent;
    let text = match exponent {
        ..0 if leading >= -5 => with_point(&size, exponent.unsigned_abs() as usize),
        0..=4 => size + &"0".repeat(exponent as usize),
        _ => format!("{}e{leading}", with_point(&size, size.len() - 1)),
    };
    (digits * unit(exponent), format!("{sign}{text}"))
}

/// A large power of 2, or its negative, above `low` and at most `high`.
fn power_between(low: &Rational, high: &Rational) -> Option<(Rational, String)> {
    let powers = (LEAST_POWER..128)
        .cartesian_product([1, -1])
        .map(|(bits, sign)| (Rational::from(sign) << bits, bits));
    let (power, bits) =
        powers.filter(|(power, _)| low < power && power <= high).exactly_one().ok()?;
    let text = format!("{}2^{bits}", if power < 0 { "-" } else { "" });
    Some((power, text))
}

/// Whether none of the cases just beyond a threshold is of the class that it takes.
fn is_sharp(
    table: &Readings,
    classes: &[usize],
    class: usize,
    Split { term, cut, takes_first }: Split,
) -> bool {
    let (keys, Cut::Between([last, _])) = (&table.keys[term], cut) else { return true };
    let beyond = (0..keys.len()).filter(|&case| (keys[case] > keys[last]) == takes_first);
    beyond
        .k_smallest_by_key(NEIGHBOURS, |&case| keys[case].abs_diff(keys[last]))
        .all(|case| classes[case] != class)
}

/// Writes rules as conditions. `padding` gives, for a rule, how far its real thresholds move into
/// its own cases, as a part of the width of what lies beyond them.
pub fn clauses(
    table: &Readings,
    cases: &[&Case],
    classes: &[usize],
    rules: &[Cover],
    padding: impl Fn(&Cover) -> f64,
) -> Vec<Clause> {
    let splits = || rules.iter().flat_map(|rule| &rule.splits);
    let width = |rule: &Cover, Split { term, cut, .. }: Split, at: f64| {
        let others = splits().filter(|other| other.term == term && other.cut != cut);
        let others = others.map(|other| match other.cut {
            Cut::Between([case, _]) | Cut::At(case) => table.rough(term, case),
        });
        let beyond = (0..cases.len())
            .filter(|&case| classes[case] != rule.class)
            .map(|case| table.rough(term, case));
        let span = beyond.minmax().into_option().map_or(0.0, |(low, high)| high - low);
        others.chain([0.0]).map(|other| (other - at).abs()).fold(span, f64::min)
    };
    let literal = |rule: &Cover, split @ Split { term, cut, takes_first }: Split| {
        let (relation, (number, text)) = match cut {
            Cut::At(case) => table
                .exact(term, cases[case])
                .map(|own| (Relation::Equal, written(shortest(&own, &own))))?,
            Cut::Between(sides) => {
                let [low, high] = sides.map(|case| table.exact(term, cases[case]));
                let (mut low, mut high) = (
                    low.clone().or(high.clone().map(|high| high - 1u8))?,
                    high.or(low.map(|low| low + 1u8))?,
                );
                let is_sharp =
                    rule.class != PROVABLE && is_sharp(table, classes, rule.class, split);
                let part = if is_sharp { padding(rule).min(SHARP_PADDING) } else { padding(rule) };
                let pad =
                    Rational::from_f64(part * width(rule, split, table.rough(term, sides[0])))
                        .unwrap_or_default();
                let is_round = shortest(&low, &high).0.abs().to_string().len() <= MAX_ROUND_DIGITS;
                if !table.is_whole[term] && !is_round && pad > 0 {
                    (low, high) = if takes_first {
                        (low.clone() - pad.clone() * 2u8, low - pad)
                    } else {
                        (high.clone() + &pad, high + pad * 2u8)
                    };
                }
                let number = power_between(&low, &high)
                    .filter(|_| table.is_whole[term])
                    .unwrap_or_else(|| written(shortest(&low, &high)));
                (if number.0 < high { Relation::AtMost } else { Relation::Less }, number)
            }
        };
        let literal = Literal::new(table.terms[term].clone(), relation, number, text);
        Some(if takes_first { literal } else { literal.negated() })
    };
    let clause = |rule: &Cover| rule.splits.iter().map(|&split| literal(rule, split)).collect();
    rules.iter().map_while(clause).collect()
}
