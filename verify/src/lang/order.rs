//! Comparisons and truth. An interval answers only what holds for every number in it.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::interval::Interval;
use rug::Float;

use super::arithmetic::{bits, near};
use super::{Arithmetic, Evaluated, Precision, Stop, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    In,
    NotIn,
}

impl Relation {
    /// Whether the relation holds between values in this order. `None` for `in` and `not in`.
    #[inline(always)]
    pub fn allows(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::In | Self::NotIn => return None,
        })
    }
}

fn is_nan(value: &Value) -> bool {
    matches!(value, Value::Float(x) if x.value().is_nan())
}

impl Arithmetic {
    pub fn holds(&mut self, relation: Relation, a: &Value, b: &Value) -> Evaluated<bool> {
        match relation {
            Relation::In | Relation::NotIn => Ok(self.is_in(a, b)? == (relation == Relation::In)),
            Relation::Equal | Relation::Unequal if !(a.is_number() && b.is_number()) => {
                Ok(self.are_equal(a, b)? == (relation == Relation::Equal))
            }
            Relation::Equal | Relation::Unequal
                if (a.is_inexact() || b.is_inexact()) && self.differ_in_residues(a, b) =>
            {
                Ok(relation == Relation::Unequal)
            }
            _ if is_nan(a) || is_nan(b) => Ok(relation == Relation::Unequal),
            // The first elements that differ decide, and a nan differs from everything.
            _ if let (Value::List(x), Value::List(y)) = (a, b) => {
                for (x, y) in x.items.iter().zip(&y.items) {
                    if !self.are_equal(x, y)? {
                        return self.holds(relation, x, y);
                    }
                }
                Ok(relation.allows(x.items.len().cmp(&y.items.len())) == Some(true))
            }
            _ => {
                let (least, most) = self.orders(a, b)?;
                let answer = relation.allows(least);
                let possible = [Less, Equal, Greater].iter().filter(|x| (least..=most).contains(x));
                let is_settled = possible.copied().all(|order| relation.allows(order) == answer);
                answer.filter(|_| is_settled).ok_or(Stop::Undecided)
            }
        }
    }

    pub fn compare(&mut self, a: &Value, b: &Value) -> Evaluated<Ordering> {
        let (least, most) = self.orders(a, b)?;
        (least == most).then_some(least).ok_or(Stop::Undecided)
    }

    pub fn sign(&mut self, value: &Value) -> Evaluated<Ordering> {
        self.compare(value, &Value::Int(0))
    }

    pub fn is_true(&mut self, value: &Value) -> Evaluated<bool> {
        if !value.is_number() {
            return Ok(value.len()? > 0);
        }
        self.holds(Relation::Unequal, value, &Value::Int(0))
    }

    /// The larger if `side` is `Greater`, and else the smaller. Numbers need not be told apart for that.
    pub fn extreme(&mut self, side: Ordering, a: &Value, b: &Value) -> Evaluated {
        match self.orders(a, b)? {
            _ if is_nan(b) => Ok(a.clone()),
            (least, most) if least != side && most != side => Ok(b.clone()),
            (least, most) if least != side.reverse() && most != side.reverse() => Ok(a.clone()),
            _ if self.precision == Precision::DOUBLES => {
                let (a, b) = (near(a)?, near(b)?);
                let pick = if side == Greater { f64::max } else { f64::min };
                let (low, high) = (pick(a.low, b.low), pick(a.high, b.high));
                Ok(Value::Near(DoubleInterval { low, high }))
            }
            _ => {
                let (a, b) = (self.interval(a)?.into_owned(), self.interval(b)?);
                let pick = if side == Greater { Float::max } else { Float::min };
                self.real(Interval { low: pick(a.low, &b.low), high: pick(a.high, &b.high) })
            }
        }
    }

    /// The least and the greatest order that the two may stand in.
    fn orders(&mut self, a: &Value, b: &Value) -> Evaluated<(Ordering, Ordering)> {
        let known = |order| Ok((order, order));
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => known(a.cmp(b)),
            (Value::Text(x), Value::Text(y)) => {
                self.spend(x.len().min(y.len()) as u64 / 8).and(known(x.cmp(y)))
            }
            (Value::List(x), Value::List(y)) => {
                for (x, y) in x.items.iter().zip(&y.items) {
                    self.spend(1)?;
                    if let order @ (Less | Greater) = self.compare(x, y)? {
                        return known(order);
                    }
                }
                known(x.items.len().cmp(&y.items.len()))
            }
            // As the `min` of nothing, `inf` lies above lists and texts too.
            (Value::Infinite(a), Value::Infinite(b)) => known(a.cmp(b)),
            (Value::Infinite(sign), _) if !b.is_linear() => known(*sign),
            (_, Value::Infinite(sign)) if !a.is_linear() => known(sign.reverse()),
            _ if b.is_linear() || (a.is_number() && !b.is_number()) => {
                Err(b.is_no("two values of one kind"))
            }
            _ if !a.is_number() => Err(a.is_no("two values of one kind")),
            _ if let Some((_, [a, b])) = self.as_floats([a, b])? => {
                known(a.partial_cmp(&b).unwrap_or(Equal))
            }
            _ if !a.is_inexact() && !b.is_inexact() => {
                let (a, b) = (a.exact()?, b.exact()?);
                self.spend(4 + (bits(&a) + bits(&b)) / 64).and(known(a.cmp(&b)))
            }
            _ if self.precision == Precision::DOUBLES => {
                let (a, b) = (near(a)?, near(b)?);
                a.low.partial_cmp(&b.high).zip(a.high.partial_cmp(&b.low)).ok_or(Stop::Undecided)
            }
            _ => {
                let (a, b) = (self.interval(a)?, self.interval(b)?);
                a.low.partial_cmp(&b.high).zip(a.high.partial_cmp(&b.low)).ok_or(Stop::Undecided)
            }
        }
    }

    /// Values of different kinds are unequal.
    fn are_equal(&mut self, a: &Value, b: &Value) -> Evaluated<bool> {
        self.spend(1)?;
        match (a, b) {
            (Value::List(x), Value::List(y)) if x.items.len() == y.items.len() => {
                for (x, y) in x.items.iter().zip(&y.items) {
                    if !self.are_equal(x, y)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Value::Text(_), Value::Text(_)) => Ok(self.compare(a, b)?.is_eq()),
            _ if a.is_number() && b.is_number() || a.is_linear() || b.is_linear() => {
                Ok(self.compare(a, b)?.is_eq() && !is_nan(a) && !is_nan(b))
            }
            _ => Ok(false),
        }
    }

    fn is_in(&mut self, part: &Value, whole: &Value) -> Evaluated<bool> {
        if let (Value::Text(part), Value::Text(whole)) = (part, whole) {
            self.spend((whole.len() + part.len()) as u64)?;
            return Ok(String::from_iter(whole.iter()).contains(&String::from_iter(part.iter())));
        }
        for element in whole.elements()?.iter() {
            if self.are_equal(part, element)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
