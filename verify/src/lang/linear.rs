//! Values on a cycle, as sums of multiples of the states that are not solved yet, and of choices among such sums.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::Operator::{self, Add, Divide, Multiply, Subtract};
use super::{Arithmetic, Evaluated, Limit, Mistake, Value};

/// Writing a value down and dropping it recurse through its choices.
const MAX_DEPTH: u32 = 200;
/// The steps for a new value, beside one for each term that is copied.
const STEPS: u64 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub constant: Value,
    /// A state may come more than once.
    pub terms: SmallVec<[(Unknown, Value); 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unknown {
    State(usize),
    Choice(Arc<OpenChoice>),
}

/// A `min` or a `max` with a value on a cycle among its options.
#[derive(Debug, PartialEq)]
pub struct OpenChoice {
    pub side: Ordering,
    /// Each option that can matter, after its place among all.
    pub options: Vec<(usize, Value)>,
    depth: u32,
    /// The place of the best option, if that was asked for and the cycle is solved.
    pub best: OnceLock<usize>,
}

fn alone(unknown: Unknown) -> Value {
    let terms = smallvec::smallvec![(unknown, Value::Int(1))];
    Value::Linear(Linear { constant: Value::Int(0), terms }.into())
}

pub fn unknown(state: usize) -> Value {
    alone(Unknown::State(state))
}

/// The constant and the terms of a value that may be on a cycle.
pub fn parts(value: &Value) -> Evaluated<(&Value, &[(Unknown, Value)])> {
    match value {
        Value::Linear(linear) => Ok((&linear.constant, &linear.terms)),
        _ if value.is_number() => Ok((value, &[])),
        _ => Err(Mistake::NotLinear.into()),
    }
}

/// The choice that a value is, with nothing added and no factor.
pub fn as_choice(value: &Value) -> Option<&Arc<OpenChoice>> {
    match parts(value).ok()? {
        (Value::Int(0), [(Unknown::Choice(choice), Value::Int(1))]) => Some(choice),
        _ => None,
    }
}

/// At least one operand is on a cycle. A sum that nothing else holds grows in place.
pub fn apply(arithmetic: &mut Arithmetic, operator: Operator, a: Value, b: &Value) -> Evaluated {
    let mut shared = match a {
        Value::Linear(linear) => linear,
        _ if !a.is_number() => return Err(Mistake::NotLinear.into()),
        _ if operator == Multiply => return apply(arithmetic, operator, b.clone(), &a),
        constant => Linear { constant, terms: SmallVec::new() }.into(),
    };
    let is_copied = Arc::strong_count(&shared) > 1 || !matches!(operator, Add | Subtract);
    let (constant, terms) = parts(b)?;
    arithmetic.spend(
        u64::from(is_copied) * (STEPS + shared.terms.len() as u64) + 1 + terms.len() as u64,
    )?;
    let linear = Arc::make_mut(&mut shared);
    match operator {
        Add => linear.terms.extend(terms.iter().cloned()),
        Subtract => {
            for (unknown, factor) in terms {
                linear.terms.push((unknown.clone(), arithmetic.negate(factor)?));
            }
        }
        Multiply | Divide if b.is_infinite() => return Err(Mistake::NotChances.into()),
        Multiply | Divide if b.is_number() => {
            for (_, factor) in &mut linear.terms {
                *factor = arithmetic.apply(operator, factor, b)?;
            }
        }
        _ => return Err(Mistake::NotLinear.into()),
    }
    linear.constant = arithmetic.apply(operator, &linear.constant, constant)?;
    Ok(Value::Linear(shared))
}

/// The largest of some values if `side` is `Greater`, and else the least. At least one is on a cycle.
pub fn choose(arithmetic: &mut Arithmetic, side: Ordering, all: &[Value]) -> Evaluated {
    let (mut options, mut depth) = (Vec::with_capacity(all.len()), 0);
    for (place, option) in all.iter().enumerate() {
        let (constant, terms) = parts(option)?;
        arithmetic.spend(1 + terms.len() as u64)?;
        for (unknown, _) in terms {
            depth = if let Unknown::Choice(inner) = unknown {
                depth.max(inner.depth + 1)
            } else {
                depth
            };
        }
        // A dead end loses to any other choice.
        if *constant != Value::Infinite(side.reverse()) {
            options.push((place, option.clone()));
        }
    }
    arithmetic.spend(2 * STEPS)?;
    match depth {
        _ if options.is_empty() => Ok(Value::Infinite(side.reverse())),
        MAX_DEPTH.. => Err(Limit::Length.into()),
        _ => Ok(alone(Unknown::Choice(
            OpenChoice { side, options, depth, best: OnceLock::new() }.into(),
        ))),
    }
}
