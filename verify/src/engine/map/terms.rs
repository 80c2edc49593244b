//! The quantities that a condition may compare with a number. Each has a value on every case.

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use rug::Rational;

use super::expression::Expression;
use crate::domain::{Case, Domain, Grid, Level, Variable, Width, binding};
use crate::lang::syntax::total_terms;
use crate::lang::{Arithmetic, Precision, Value, near, written_numbers};

/// Only so many of the first numbers of a case are combined in pairs.
const MAX_PAIRED: usize = 6;
const MAX_HINTED: usize = 16;
const MODULI: [i128; 13] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 100];

/// What a subject and its oracle suggest that a map might divide by.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct TermHints {
    /// As [`total_terms`] gives them.
    pub terms: Vec<String>,
    pub moduli: Vec<u32>,
}

impl TermHints {
    /// Adds what equations or a formula suggest.
    pub fn read(&mut self, source: &str, domain: &Domain) {
        self.terms.extend(total_terms(source, &binding::variables(domain)));
        self.add_moduli(&written_numbers(source));
    }

    pub fn add_moduli(&mut self, numbers: &[i128]) {
        self.moduli.extend(numbers.iter().filter_map(|&number| u32::try_from(number).ok()));
    }
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub text: String,
    /// Present if it is a difference, which is compared with 0 by comparing these.
    pub sides: Option<[String; 2]>,
    /// Whether it is a residue, whose values have no order that matters.
    pub is_residue: bool,
    /// How much it adds to what a reader must take in. A field adds 1.
    pub cost: f64,
    /// Whether only its being 0 or not means anything.
    pub is_only_for_zero: bool,
}

/// The terms, with their values on some cases.
pub struct Readings<'a> {
    domain: &'a Domain,
    pub terms: Vec<Feature>,
    /// For each term, whether it is an integer on all these cases.
    pub is_whole: Vec<bool>,
    /// For each term and case: the value if the term is whole, and otherwise the rank of the nearest double.
    pub keys: Vec<Vec<i128>>,
}

fn term(text: String, cost: f64) -> Feature {
    Feature { text, sides: None, is_residue: false, cost, is_only_for_zero: false }
}

fn difference(a: &str, b: &str, cost: f64) -> Feature {
    let text = if b.contains([' ', '-']) { format!("{a} - ({b})") } else { format!("{a} - {b}") };
    Feature { sides: Some([a.into(), b.into()]), ..term(text, cost) }
}

/// The fields that are numbers, and the lengths and extremes of lists.
pub fn plain_terms(domain: &Domain) -> Vec<Feature> {
    let own = |variable: &Variable| {
        let (name, is_number) =
            (&variable.name, !variable.has_letters() && variable.words.is_empty());
        let calls: &[&str] = match variable.levels[..] {
            [] if is_number && variable.extent.size() > 1 => return vec![term(name.clone(), 1.0)],
            [Level::List(_)] if is_number => &["len", "max", "min", "sum"],
            [Level::List(_), ..] => &["len"],
            _ => &[],
        };
        calls.iter().map(|call| term(format!("{call}({name})"), 1.5)).collect()
    };
    domain.variables().iter().flat_map(own).collect()
}

fn all_terms(domain: &Domain, hints: &TermHints) -> Vec<Feature> {
    let mut terms = plain_terms(domain);
    let is_single = |variable: &&Variable| terms.iter().any(|term| term.text == variable.name);
    let singles = domain.variables().iter().filter(is_single).take(MAX_PAIRED).collect_vec();
    let is_whole = |variable: &Variable| variable.extent.grid == Grid::Places(0);
    terms.extend(
        singles
            .iter()
            .filter(|own| own.extent.low < 0 && singles.len() > 1)
            .map(|own| term(format!("abs({})", own.name), 1.5)),
    );
    // A count and a real number are seldom of one kind.
    for (first, second) in
        singles.iter().tuple_combinations().filter(|(a, b)| is_whole(a) == is_whole(b))
    {
        let (a, b) = (&first.name, &second.name);
        terms.push(difference(a, b, 2.0));
        let texts = [
            format!("{a} + {b}"),
            format!("{a}*{b}"),
            format!("abs({a} - {b})"),
            format!("max({a}, {b})"),
            format!("min({a}, {b})"),
        ];
        terms.extend(texts.map(|text| term(text, 2.0)));
        for (above, below) in
            [(first, second), (second, first)].into_iter().filter(|(_, below)| below.extent.low > 0)
        {
            let (a, b) = (&above.name, &below.name);
            terms.push(term(format!("{a}/{b}"), 2.5));
            terms.extend(
                is_whole(above)
                    .then(|| Feature { is_only_for_zero: true, ..term(format!("{a} % {b}"), 2.0) }),
            );
        }
        terms.extend(is_whole(first).then(|| term(format!("gcd({a}, {b})"), 2.5)));
    }
    // The distance of two points, whichever way their coordinates are listed.
    if let [a, b, c, d] = singles.iter().map(|own| &own.name).collect_vec()[..] {
        terms.extend(
            [format!("hypot({a} - {c}, {b} - {d})"), format!("hypot({a} - {b}, {c} - {d})")]
                .map(|text| term(text, 2.5)),
        );
    }
    for text in hints.terms.iter().take(MAX_HINTED) {
        let cost = 2.1 + text.len() as f64 / 30.0;
        terms.push(
            text.split_once(" ~ ")
                .map_or(term(text.clone(), cost), |(a, b)| difference(a, b, cost)),
        );
    }
    terms.into_iter().unique_by(|term| term.text.clone()).collect()
}

fn double(value: &Value) -> f64 {
    let arithmetic = &mut Arithmetic::new(Precision::FRACTIONS, u64::MAX);
    let middle = |_| near(value).map(|near| near.low.midpoint(near.high));
    arithmetic.nearest(Width::Double, value).or_else(middle).unwrap_or(0.0) + 0.0
}

fn whole(value: &Value) -> Option<i128> {
    match value {
        Value::Int(whole) => Some((*whole).into()),
        Value::Infinite(sign) => Some(i128::from(*sign as i8) * i128::MAX),
        _ => value.is_integer().then(|| value.integer().ok()?.to_i128())?,
    }
}

impl<'a> Readings<'a> {
    /// There must be a case.
    pub fn new(domain: &'a Domain, hints: &TermHints, cases: &[&Case]) -> Self {
        let column = |term: Feature| {
            let mut expression = Expression::new(domain, &term.text)?;
            let values: Vec<_> = cases
                .iter()
                .map(|case| expression.at(case, domain.width().is_some()).filter(Value::is_number))
                .collect::<Option<_>>()?;
            let wholes = values
                .iter()
                .map(whole)
                .collect::<Option<Vec<_>>>()
                .filter(|_| expression.is_whole());
            let ranks =
                || values.iter().map(|value| Width::Double.rank(double(value)).into()).collect();
            Some((term, wholes.is_some(), wholes.unwrap_or_else(ranks)))
        };
        let columns: Vec<_> = all_terms(domain, hints).into_par_iter().filter_map(column).collect();
        let (terms, is_whole, keys) = columns.into_iter().multiunzip();
        let mut table = Self { domain, terms, is_whole, keys };
        table.add_residues(hints);
        table
    }

    fn add_residues(&mut self, hints: &TermHints) {
        let moduli = MODULI
            .into_iter()
            .chain(hints.moduli.iter().take(MAX_HINTED).map(|&modulus| modulus.into()))
            .filter(|&modulus| modulus > 1)
            .unique();
        for (nth, modulus) in iproduct!(0..self.terms.len(), moduli) {
            let Feature { text, cost, .. } = &self.terms[nth];
            let is_plain =
                *cost < 2.0 && !["min(", "max(", "abs("].iter().any(|call| text.starts_with(call));
            let is_sum = *cost == 2.0 && modulus <= 4 && !text.contains(['(', '*', '%']);
            if self.is_whole[nth] && (is_plain || is_sum) {
                let text = if is_sum {
                    format!("({text}) % {modulus}")
                } else {
                    format!("{text} % {modulus}")
                };
                let own = Feature {
                    is_residue: true,
                    ..term(text, cost + 1.0 + (modulus as f64).log10() / 10.0)
                };
                let residue = |&key: &i128| {
                    i64::try_from(key).map_or_else(
                        |_| key.rem_euclid(modulus),
                        |key| key.rem_euclid(modulus as i64).into(),
                    )
                };
                self.keys.push(self.keys[nth].iter().map(residue).collect());
                self.terms.push(own);
                self.is_whole.push(true);
            }
        }
    }

    /// The value of a term on one of the cases, as nearly as a double has it.
    pub fn rough(&self, term: usize, case: usize) -> f64 {
        let key = self.keys[term][case];
        if self.is_whole[term] { key as f64 } else { Width::Double.at(key as i64) }
    }

    /// Whether the value of a term on one of the cases can be written as it is, in a few digits.
    pub fn is_short(&self, term: usize, case: usize) -> bool {
        let x = self.rough(term, case);
        let is_decimal = self.domain.width().is_none() && (x * 1e6).round() / 1e6 == x;
        (self.is_whole[term] && x.abs() < 1e38)
            || (x.abs() < 1e9 && (is_decimal || (x * 256.0).fract() == 0.0))
    }

    /// The value of a term on one of the cases, which is exact if it is rational. `None` if it is infinite.
    /// All values beyond the doubles share their keys, so the nearest double but 0 stands for each.
    pub fn exact(&self, term: usize, case: &Case) -> Option<Rational> {
        let value = Expression::new(self.domain, &self.terms[term].text)?.at(case, false)?;
        let exact = value.as_exact().map(|exact| exact.into_owned());
        match (double(&value), exact) {
            (0.0, Some(tiny)) if tiny != 0 => {
                Rational::from_f64(f64::from_bits(1)).map(|least| least * tiny.signum())
            }
            (x, Some(exact)) if x.is_finite() => Some(exact),
            (x, _) => {
                Rational::from_f64(x.clamp(f64::MIN, f64::MAX)).filter(|_| !value.is_infinite())
            }
        }
    }
}

/// The values of a term on some cases, for a picture.
pub fn doubles(domain: &Domain, text: &str, cases: &[&Case]) -> Option<Vec<f64>> {
    let mut expression = Expression::new(domain, text)?;
    cases.iter().map(|case| expression.at(case, true).as_ref().map(double)).collect()
}
