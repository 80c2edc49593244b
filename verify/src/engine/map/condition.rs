//! Conditions on terms, and their shortest text.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use itertools::Itertools;
use rug::Rational;

use super::terms::Feature;
use crate::lang::Relation;

/// A term against a number.
#[derive(Clone, Debug)]
pub struct Literal {
    pub term: Feature,
    /// Whether the term may be less than the number, equal to it, and greater.
    orders: [bool; 3],
    number: Rational,
    text: String,
}

/// Literals that all hold.
pub type Clause = Vec<Literal>;

impl Literal {
    pub fn new(term: Feature, relation: Relation, number: Rational, text: String) -> Self {
        Self {
            term,
            orders: [Less, Equal, Greater].map(|order| relation.allows(order) == Some(true)),
            number,
            text,
        }
    }

    pub fn negated(&self) -> Self {
        Self { orders: self.orders.map(|allows| !allows), ..self.clone() }
    }

    fn allows(&self, order: Ordering) -> bool {
        self.orders[(order as i8 + 1) as usize]
    }

    /// The two numbers cut the line into five parts at most, and one value stands for each.
    fn implies(&self, other: &Self) -> bool {
        let (a, b) = (&self.number, &other.number);
        let values = [
            a.min(b).clone() - 1u8,
            a.clone(),
            Rational::from(a + b) / 2u8,
            b.clone(),
            a.max(b).clone() + 1u8,
        ];
        self.term.text == other.term.text
            && values.iter().all(|value| !self.allows(value.cmp(a)) || other.allows(value.cmp(b)))
    }

    fn sign(orders: [bool; 3]) -> &'static str {
        match orders {
            [true, false, false] => "<",
            [true, true, false] => "<=",
            [false, true, true] => ">=",
            [false, false, true] => ">",
            [false, true, false] => "==",
            _ => "!=",
        }
    }

    fn written(&self) -> String {
        let sign = Self::sign(self.orders);
        match &self.term.sides {
            Some([a, b]) if self.number == 0 => format!("{a} {sign} {b}"),
            _ => format!("{} {sign} {}", self.term.text, self.text),
        }
    }
}

/// The literals but for those that another implies. Two ends of one term become a chain.
fn all_of(literals: &[Literal]) -> Vec<String> {
    let is_implied = |nth: usize| {
        literals.iter().enumerate().any(|(at, other)| {
            at != nth
                && other.implies(&literals[nth])
                && (at < nth || !literals[nth].implies(other))
        })
    };
    let mut rest = (0..literals.len())
        .filter(|&nth| !is_implied(nth))
        .map(|nth| &literals[nth])
        .sorted_by_key(|literal| &literal.term.text)
        .collect_vec();
    let mut texts = Vec::new();
    while !rest.is_empty() {
        let own = rest.remove(0);
        let is_end = |literal: &Literal| literal.orders[0] != literal.orders[2];
        let other = rest
            .iter()
            .position(|other| other.term.text == own.term.text && is_end(own) && is_end(other));
        texts.push(other.map(|at| rest.remove(at)).map_or(own.written(), |other| {
            let (low, high) = if own.orders[2] { (own, other) } else { (other, own) };
            let signs = [[true, low.orders[1], false], high.orders].map(Literal::sign);
            format!("{} {} {} {} {}", low.text, signs[0], own.term.text, signs[1], high.text)
        }));
    }
    texts
}

/// The condition that one of `own` holds, or anything if there are none, and that none of `earlier` does.
pub fn text(own: &[&Clause], earlier: &[&Clause]) -> String {
    let mut sure: Clause = if let [only] = own { (*only).clone() } else { Vec::new() };
    let excludes = |a: &Clause, b: &Clause| {
        a.iter().cartesian_product(b).any(|(a, b)| a.implies(&b.negated()))
    };
    let mut choices: Vec<Vec<String>> = Vec::new();
    for clause in earlier.iter().sorted_by_key(|clause| clause.len()) {
        if excludes(&sure, clause)
            || (!own.is_empty() && own.iter().all(|own| excludes(own, clause)))
        {
            continue;
        }
        let open = clause
            .iter()
            .filter(|literal| !sure.iter().any(|known| known.implies(literal)))
            .map(Literal::negated)
            .collect_vec();
        match &open[..] {
            [] => return "0".into(),
            [only] => sure.push(only.clone()),
            _ => choices.push(open.iter().map(Literal::written).collect()),
        }
    }
    if own.len() > 1 {
        let ordered = own.iter().sorted_by_key(|clause| (&clause[0].term.text, &clause[0].number));
        choices.insert(0, ordered.map(|clause| all_of(clause).join(" and ")).collect());
    }
    let is_alone = sure.is_empty() && choices.len() == 1;
    let choices = choices
        .iter()
        .map(|any| if is_alone { any.join(" or ") } else { format!("({})", any.join(" or ")) });
    Some(all_of(&sure).into_iter().chain(choices).join(" and "))
        .filter(|text| !text.is_empty())
        .unwrap_or("1".into())
}
