//! Values on a cycle, as sums of multiples of the states that are not solved yet.

use smallvec::SmallVec;

use super::Operator::{self, Add, Divide, Multiply, Subtract};
use super::{Arithmetic, Evaluated, Mistake, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub constant: Value,
    /// A state may come more than once.
    pub terms: SmallVec<[(usize, Value); 3]>,
}

pub fn unknown(state: usize) -> Value {
    let terms = smallvec::smallvec![(state, Value::Int(1))];
    Value::Linear(Linear { constant: Value::Int(0), terms }.into())
}

pub fn of(value: &Value) -> Evaluated<Linear> {
    match value {
        Value::Linear(linear) => Ok((**linear).clone()),
        _ if value.is_number() => Ok(Linear { constant: value.clone(), terms: SmallVec::new() }),
        _ => Err(Mistake::NotLinear.into()),
    }
}

/// At least one operand is on a cycle.
pub fn apply(arithmetic: &mut Arithmetic, operator: Operator, a: &Value, b: &Value) -> Evaluated {
    let linear = match operator {
        Add | Subtract => {
            let (mut sum, other) = (of(a)?, of(b)?);
            sum.constant = arithmetic.apply(operator, &sum.constant, &other.constant)?;
            for (state, factor) in other.terms {
                let factor = if operator == Add { factor } else { arithmetic.negate(&factor)? };
                sum.terms.push((state, factor));
            }
            sum
        }
        Multiply if a.is_number() => return apply(arithmetic, operator, b, a),
        Multiply if b.is_infinite() => return Err(Mistake::NotChances.into()),
        Multiply | Divide if b.is_number() => {
            let mut scaled = of(a)?;
            let factors = scaled.terms.iter_mut().map(|(_, factor)| factor);
            for value in factors.chain([&mut scaled.constant]) {
                *value = arithmetic.apply(operator, value, b)?;
            }
            scaled
        }
        _ => return Err(Mistake::NotLinear.into()),
    };
    arithmetic.spend(8 + linear.terms.len() as u64).map(|()| Value::Linear(linear.into()))
}
