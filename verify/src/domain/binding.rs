//! The fields of a domain as the variables of equations.

use itertools::Itertools;

use super::shape::spelt_integer;
use crate::domain::{self, Decimal, Domain, Grid, Item, Level};
use crate::lang::{Arithmetic, Evaluated, InputVariable, Stop, Value};

type Number<'a> = dyn FnMut(Grid, Decimal) -> Evaluated<Value> + 'a;

pub fn variable(own: &domain::Variable) -> InputVariable<'_> {
    let grid = own.extent.grid;
    InputVariable {
        name: &own.name,
        is_whole: grid == Grid::Places(0) || grid.is_letters(),
        is_sequence: own.dimensions() > 0
            || own.has_letters()
            || own.words.iter().any(|word| word.starts_with('"')),
    }
}

pub fn variables(domain: &Domain) -> Vec<InputVariable<'_>> {
    domain.variables().iter().map(variable).collect()
}

/// The exact value of a number of a case. That of a float is the float's, not its short decimal's.
#[inline]
pub fn exactly(arithmetic: &mut Arithmetic, grid: Grid, value: Decimal) -> Evaluated<Value> {
    match grid {
        Grid::Floats(_) => match grid.to_f64(value) {
            x if x.is_finite() => Ok(arithmetic.double(x)),
            x => x
                .partial_cmp(&0.0)
                .map(Value::Infinite)
                .ok_or(Stop::Undefined("nan is no real number")),
        },
        _ => arithmetic.decimal(value.units(), value.places()),
    }
}

/// An array is a list, a row of letters a text, and a choice the word that its alternative opens
/// with. A field of an alternative that was not chosen is 0, or empty.
#[inline]
pub fn value(
    variable: &domain::Variable,
    item: &Item,
    case: &[Decimal],
    number: &mut Number,
) -> Evaluated<Value> {
    let grid = variable.extent.grid;
    let text =
        |letters: &[Decimal]| Value::Text(letters.iter().map(|letter| letter.letter()).collect());
    match item {
        Item::Value(at) if grid.is_letters() => Ok(text(&case[*at..=*at])),
        Item::Value(at) if variable.words.is_empty() => number(grid, case[*at]),
        Item::Value(at) => match variable.words[case[*at].whole::<usize>()].parse::<i64>() {
            Ok(whole) => number(grid, whole.into()),
            Err(_) => Ok(Value::Text(variable.word(case[*at]).chars().collect())),
        },
        Item::Row(positions) if variable.big.is_some() => {
            Ok(spelt_integer(&case[positions.clone()]).into())
        }
        Item::Row(positions) if grid.is_letters() => Ok(text(&case[positions.clone()])),
        Item::Row(positions) => {
            Value::list(case[positions.clone()].iter().map(|&own| number(grid, own)).try_collect()?)
        }
        Item::List(items) => {
            Value::list(items.iter().map(|item| value(variable, item, case, number)).try_collect()?)
        }
        Item::Absent if variable.has_letters() => Ok(text(&[])),
        Item::Absent if matches!(variable.levels[..], [.., Level::List(_)]) => {
            Value::list(Vec::new())
        }
        Item::Absent => number(Grid::Places(0), Decimal::default()),
    }
}

/// Sets the variables to a case.
#[inline]
pub fn load(
    domain: &Domain,
    case: &[Decimal],
    values: &mut [Value],
    mut number: impl FnMut(Grid, Decimal) -> Evaluated<Value>,
) -> Evaluated<()> {
    let items = if domain.has_arrays() { domain.items(case) } else { Default::default() };
    for (at, (variable, own)) in domain.variables().iter().zip(values).enumerate() {
        *own = match items.get(at) {
            None if !variable.extent.grid.is_letters() => number(variable.extent.grid, case[at])?,
            item => value(variable, item.unwrap_or(&Item::Value(at)), case, &mut number)?,
        };
    }
    Ok(())
}
