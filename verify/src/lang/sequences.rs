//! Lists and texts.

use std::cmp::Ordering;

use itertools::Itertools;
use rug::Integer;

use super::Operator::{self, Add, Multiply};
use super::value::MAX_ELEMENTS;
use super::{Arithmetic, Evaluated, Limit, Mistake, Value};

/// The steps that an element costs, which are mostly for its memory.
pub const ELEMENT_STEPS: u64 = 8;

fn make_room(arithmetic: &mut Arithmetic, elements: usize) -> Evaluated<()> {
    if elements > MAX_ELEMENTS {
        return Err(Limit::Length.into());
    }
    arithmetic.spend((elements as u64 + 3) * ELEMENT_STEPS)
}

/// A sequence of the same kind, of the elements at these places.
fn picked(
    arithmetic: &mut Arithmetic,
    from: &Value,
    places: impl ExactSizeIterator<Item = usize>,
) -> Evaluated {
    make_room(arithmetic, places.len())?;
    if let Value::Text(text) = from {
        return Ok(Value::Text(places.map(|at| text[at]).collect()));
    }
    let items = from.elements()?;
    Value::list(places.map(|at| items[at].clone()).collect())
}

/// `+` joins two sequences, and `*` repeats one.
pub fn apply(arithmetic: &mut Arithmetic, operator: Operator, a: &Value, b: &Value) -> Evaluated {
    match (operator, a, b) {
        (Add, Value::Text(a), Value::Text(b)) => {
            make_room(arithmetic, a.len() + b.len())?;
            Ok(Value::Text(a.iter().chain(b.iter()).copied().collect()))
        }
        (Add, Value::List(a), Value::List(b)) => {
            make_room(arithmetic, a.items.len() + b.items.len())?;
            Value::list([&a.items[..], &b.items].concat())
        }
        (Multiply, sequence, times) | (Multiply, times, sequence) if times.is_number() => {
            let (length, times) = (sequence.len()?, saturated(times.integer()?));
            picked(arithmetic, sequence, (0..length.saturating_mul(times)).map(|at| at % length))
        }
        (Add, ..) if !a.is_number() => Err(b.is_no("another sequence of the same kind")),
        _ => Err(if a.is_number() { b } else { a }.is_no("a number")),
    }
}

/// A list whose elements are written out.
pub fn list(arithmetic: &mut Arithmetic, items: &[Value]) -> Evaluated {
    make_room(arithmetic, items.len()).and_then(|()| Value::list(items.to_vec()))
}

/// The whole numbers from `first` to `last`.
pub fn range(arithmetic: &mut Arithmetic, first: &Value, last: &Value) -> Evaluated {
    let (first, last) = (arithmetic.ceil(first)?, arithmetic.floor(last)?);
    let count = saturated(last.integer()? - first.integer()? + 1u8);
    make_room(arithmetic, count)?;
    let items = (0..count as i64).map(|nth| arithmetic.apply(Add, &first, &Value::Int(nth)));
    Value::list(items.try_collect()?)
}

fn saturated(count: Integer) -> usize {
    count.max(0.into()).to_usize().unwrap_or(usize::MAX)
}

/// An index as a number that is far from overflowing.
fn place(index: &Value) -> Evaluated<i64> {
    let far = 1i64 << 40;
    match index {
        Value::Int(index) => Ok(*index.clamp(&-far, &far)),
        _ => Ok(index.integer()?.clamp(&-far, &far).to_i64_wrapping()),
    }
}

/// A negative index counts from the end.
pub fn index(sequence: &Value, index: &Value) -> Evaluated {
    let (length, index) = (sequence.len()?, place(index)?);
    let at = if index < 0 { index + length as i64 } else { index };
    sequence.get(at.try_into().unwrap_or(usize::MAX))?.ok_or(Mistake::Index(length as u32).into())
}

/// As in Python. `parts` are the start, the end and the step, each an empty list if it is left out.
pub fn slice(arithmetic: &mut Arithmetic, sequence: &Value, parts: &[Value]) -> Evaluated {
    let given = |at: usize| (parts[at].len() != Ok(0)).then(|| place(&parts[at])).transpose();
    let (length, step) = (sequence.len()? as i64, given(2)?.unwrap_or(1));
    let (least, most) = match step.cmp(&0) {
        Ordering::Equal => return Err(Mistake::ZeroStep.into()),
        Ordering::Greater => (0, length),
        Ordering::Less => (-1, length - 1),
    };
    let within = |index: i64| (if index < 0 { index + length } else { index }).clamp(least, most);
    let (start, end) = if step > 0 { (least, most) } else { (most, least) };
    let (start, end) = (given(0)?.map_or(start, within), given(1)?.map_or(end, within));
    let distance = ((end - start) * step.signum()).max(0) as usize;
    let count = distance.div_ceil(step.unsigned_abs() as usize);
    picked(arithmetic, sequence, (0..count).map(|nth| (start + nth as i64 * step) as usize))
}

/// A merge sort, as a comparison may fail.
pub fn sorted(arithmetic: &mut Arithmetic, items: &[Value]) -> Evaluated<Vec<Value>> {
    if items.len() <= 1 {
        return make_room(arithmetic, 0).map(|()| items.to_vec());
    }
    arithmetic.spend(items.len() as u64)?;
    let (left, right) = items.split_at(items.len() / 2);
    let (left, right, mut stop) = (sorted(arithmetic, left)?, sorted(arithmetic, right)?, Ok(()));
    let is_first = |a: &Value, b: &Value| {
        arithmetic.compare(a, b).map_err(|own| stop = Err(own)).is_ok_and(Ordering::is_le)
    };
    let merged = left.into_iter().merge_by(right, is_first).collect();
    stop.map(|()| merged)
}

/// The least whole number from 0 up that is not among them.
pub fn mex(items: &[Value]) -> Evaluated {
    let mut is_taken = vec![false; items.len() + 1];
    for item in items {
        let at = usize::try_from(place(item)?).unwrap_or(usize::MAX);
        if let Some(taken) = is_taken.get_mut(at) {
            *taken = true;
        }
    }
    Ok(Value::Int(is_taken.iter().take_while(|&&taken| taken).count() as i64))
}
