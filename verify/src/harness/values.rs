//! The values of a case as the Rust types that a function takes.

use std::any::type_name;

use itertools::Itertools;
use smallvec::SmallVec;

use super::SetupError;
use crate::domain::{Decimal, Domain, Grid, Item, Level, Range, Variable, Width};

/// A type that can hold a field.
///
/// | field | types |
/// |---|---|
/// | `n:0..9` | any integer type that has room for its bounds, `bool` for `0..1`, `f64`, [`Decimal`] |
/// | `n:i128`, `n:1..1e100` | an integer type that has room, or the digits as a `String` |
/// | `p:0.00..1.00`, `p:f64(0..1)` | `f64`, which is the nearest double, or the exact [`Decimal`] |
/// | `x:f32`, `x:f32(0..1)` | `f32` |
/// | `c:a..z` | `char`, or an integer type for its code point |
/// | `s[n]:a..z` | `String`, `Vec<char>`, `Vec<u8>` |
/// | `x[n]:…`, `g[r][c]:…` | `Vec<T>`, `Vec<Vec<T>>`, `[T; N]` for a constant length, and `Vec<String>` for rows of letters |
/// | a field of a group, `(x:… y:…)[n]` | `Vec<T>` for each, or one `Vec<(T, U)>` for them all |
/// | a choice, `("+" x:… \| "?" y:…)` | first its number from 0, or its word as a `String`, then `Option<T>` for each field |
pub trait Value: FromField {}

impl<T: FromField> Value for T {}

/// What a function takes: one [`Value`], or a tuple of up to 12 with one for each field.
///
/// By reference there is also `[Decimal]`, which is all the values of a case as they are written.
pub trait Input: FromCase {}

impl<T: FromCase + ?Sized> Input for T {}

/// A variable's value, or a part of it.
pub type Part<'a> = (&'a Variable, &'a Item);

/// Whether a type can hold some variables. An error has the name of the type that is to blame, and
/// the index of the variable that it cannot hold.
pub type Fit = Result<(), (String, usize)>;

pub trait FromField: Sized {
    /// How many variables the type takes.
    const WIDTH: usize = 1;

    /// Checks that the type can hold the variables once `depth` of their levels are taken off.
    fn check(variables: &[Variable], depth: usize) -> Fit;

    fn read(parts: &[Part], case: &[Decimal]) -> Self;

    /// Reads variables that are one value each, and stand side by side.
    fn of_values(_: &[Decimal]) -> Self {
        unreachable!("the check has shown that this type takes no single values")
    }

    /// Reads a big integer, if the type can hold it.
    fn of_digits(_: &str) -> Option<Self> {
        None
    }

    /// Converts the value of a floating-point field, which is quicker than reading it.
    fn of_float(_: f64) -> Option<Self> {
        None
    }
}

pub trait FromCase {
    fn check(domain: &Domain) -> Result<(), SetupError>;

    /// Lends `work` the input for a case of a domain that has passed the check.
    fn lend<T>(domain: &Domain, case: &[Decimal], work: impl FnOnce(&Self) -> T) -> T;

    fn read(domain: &Domain, case: &[Decimal]) -> Self
    where
        Self: Sized;

    /// Converts a case that is one float, which is quicker than reading it.
    fn of_float(_: f64) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

macro_rules! scalars {
    ($($($name:ty),+: |$range:ident| $holds:expr, |$value:ident| $read:expr, |$x:ident| $float:expr, |$digits:ident| $big:expr;)*) => {$($(
        impl FromField for $name {
            fn check(variables: &[Variable], depth: usize) -> Fit {
                let $range = variables[0].extent;
                let holds = match &variables[0].big {
                    Some(big) => big.ends.iter().all(|end| Self::of_digits(end).is_some()),
                    None => $holds,
                };
                blame::<Self>(depth == variables[0].levels.len() && holds)
            }

            fn read(parts: &[Part], case: &[Decimal]) -> Self {
                match parts[0].1 {
                    Item::Value(at) => Self::of_values(&case[*at..]),
                    _ => Self::of_digits(&text(parts, case)).expect("the check has tried both ends"),
                }
            }

            fn of_digits($digits: &str) -> Option<Self> {
                $big
            }

            #[inline]
            fn of_values(values: &[Decimal]) -> Self {
                let $value = values[0];
                $read
            }

            #[inline]
            fn of_float($x: f64) -> Option<Self> {
                $float
            }
        }
    )+)*};
}

scalars! {
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize:
        |range| holds_letters::<Self>(range) || range.whole().is_some_and(|ends| ends.iter().all(|&end| TryInto::<Self>::try_into(end).is_ok())),
        |value| value.whole(), |_x| None, |digits| digits.parse().ok();
    bool: |range| range.grid == Grid::Places(0) && range.low >= 0 && range.high <= 1, |value| value.units() == 1, |_x| None, |_digits| None;
    char: |range| range.grid.is_letters(), |value| value.letter(), |_x| None, |_digits| None;
    // Past 2^53, two integers would be one input, and the report might name neither.
    f64: |range| match range.grid {
            Grid::Places(0) => range.low.abs().max(range.high.abs()) <= 1 << 53,
            grid => !matches!(grid, Grid::Letters(_) | Grid::Floats(Width::Single)),
        },
        |value| value.to_f64(), |x| Some(x), |_digits| None;
    f32: |range| range.grid == Grid::Floats(Width::Single), |value| value.to_f32(), |x| Some(x as f32), |_digits| None;
    Decimal: |_range| true, |value| value, |_x| None, |_digits| None;
}

/// A byte holds only ASCII, as any other letter is several bytes of a text.
fn holds_letters<T>(range: Range) -> bool {
    range.grid.is_letters()
        && (size_of::<T>() >= size_of::<char>() || range.grid.value(range.high).letter().is_ascii())
}

/// The text that a row of letters or digits spells.
fn text(parts: &[Part], case: &[Decimal]) -> String {
    <Vec<char> as FromField>::read(parts, case).into_iter().collect()
}

fn blame<T>(holds: bool) -> Fit {
    holds.then_some(()).ok_or_else(|| (short_name::<T>(), 0))
}

/// Checks a type that takes one level off its variables, which they must all share.
fn check_around<Outer, Inner: FromField>(
    variables: &[Variable],
    depth: usize,
    is_list: bool,
) -> Fit {
    let shared = variables.iter().map(|variable| variable.levels.get(depth)).all_equal_value();
    let is_right_kind = |level: &Level| matches!(level, Level::List(_)) == is_list;
    blame::<Outer>(shared.ok().flatten().is_some_and(is_right_kind))?;
    Inner::check(variables, depth + 1).map_err(|(_, nth)| (short_name::<Outer>(), nth))
}

impl FromField for String {
    fn check(variables: &[Variable], depth: usize) -> Fit {
        let Variable { words, big, levels, .. } = &variables[0];
        let is_spelt = (!words.is_empty() || big.is_some()) && depth == levels.len();
        blame::<Self>(is_spelt || <Vec<char> as FromField>::check(variables, depth).is_ok())
    }

    fn read(parts: &[Part], case: &[Decimal]) -> Self {
        match parts[0] {
            (choice, Item::Value(at)) => choice.word(case[*at]).into(),
            _ => text(parts, case),
        }
    }
}

impl<T: FromField> FromField for Vec<T> {
    const WIDTH: usize = T::WIDTH;

    fn check(variables: &[Variable], depth: usize) -> Fit {
        check_around::<Self, T>(variables, depth, true)
    }

    fn read(parts: &[Part], case: &[Decimal]) -> Self {
        let row = |nth: usize| {
            let inner: SmallVec<[Part; 4]> =
                parts.iter().map(|&(variable, item)| (variable, &item.elements()[nth])).collect();
            T::read(&inner, case)
        };
        match parts[0].1 {
            Item::Row(positions) => case[positions.clone()].chunks(1).map(T::of_values).collect(),
            list => (0..list.elements().len()).map(row).collect(),
        }
    }
}

impl<T: FromField, const N: usize> FromField for [T; N] {
    const WIDTH: usize = T::WIDTH;

    fn check(variables: &[Variable], depth: usize) -> Fit {
        check_around::<Self, T>(variables, depth, true)?;
        blame::<Self>(variables[0].lengths.contains(&(variables[0].levels[depth], N)))
    }

    fn read(parts: &[Part], case: &[Decimal]) -> Self {
        let all = <Vec<T> as FromField>::read(parts, case);
        all.try_into().unwrap_or_else(|_| unreachable!("the check has compared the lengths"))
    }
}

impl<T: FromField> FromField for Option<T> {
    const WIDTH: usize = T::WIDTH;

    fn check(variables: &[Variable], depth: usize) -> Fit {
        check_around::<Self, T>(variables, depth, false)
    }

    fn read(parts: &[Part], case: &[Decimal]) -> Self {
        (!matches!(parts[0].1, Item::Absent)).then(|| T::read(parts, case))
    }
}

/// A type's name without the paths of its modules.
pub fn short_name<T>() -> String {
    let parts =
        type_name::<T>().split_inclusive(|c: char| !(c.is_alphanumeric() || "_:".contains(c)));
    parts.map(|part| part.rsplit("::").next().unwrap_or(part)).collect()
}

impl<V: FromField> FromCase for V {
    fn check(domain: &Domain) -> Result<(), SetupError> {
        let variables = domain.variables();
        if variables.len() != V::WIDTH {
            let fields = variables.iter().map(|variable| &variable.name).join(", ");
            return Err(SetupError::FieldCount { type_name: short_name::<V>(), fields });
        }
        <V as FromField>::check(variables, 0).map_err(|(type_name, nth)| SetupError::FieldType {
            type_name,
            field: domain.fields()[variables[nth].fields[0]].to_string(),
        })
    }

    fn lend<T>(domain: &Domain, case: &[Decimal], work: impl FnOnce(&Self) -> T) -> T {
        work(&FromCase::read(domain, case))
    }

    #[inline]
    fn read(domain: &Domain, case: &[Decimal]) -> Self {
        if !domain.has_arrays() {
            return V::of_values(case);
        }
        let items = domain.items(case);
        let parts: SmallVec<[Part; 8]> = domain.variables().iter().zip(&items).collect();
        <V as FromField>::read(&parts, case)
    }

    #[inline]
    fn of_float(x: f64) -> Option<Self> {
        <V as FromField>::of_float(x)
    }
}

impl FromCase for [Decimal] {
    fn check(_: &Domain) -> Result<(), SetupError> {
        Ok(())
    }

    fn lend<T>(_: &Domain, case: &[Decimal], work: impl FnOnce(&Self) -> T) -> T {
        work(case)
    }
}

/// Takes the first elements off a slice.
#[inline]
fn take<'a, T>(rest: &mut &'a [T], count: usize) -> &'a [T] {
    rest.split_off(..count).expect("the check has counted the variables")
}

/// Each call leaves one type out of the tuple, until none is left.
macro_rules! tuples {
    () => {};
    ($first:ident $($name:ident)*) => {
        tuples!(@one $first $($name)*);
        tuples!($($name)*);
    };
    (@one $($name:ident)*) => {
        impl<$($name: FromField),*> FromField for ($($name,)*) {
            const WIDTH: usize = 0 $(+ $name::WIDTH)*;

            fn check(variables: &[Variable], depth: usize) -> Fit {
                let mut rest = variables;
                $(
                    let before = variables.len() - rest.len();
                    <$name as FromField>::check(take(&mut rest, $name::WIDTH), depth)
                        .map_err(|(name, nth)| (name, before + nth))?;
                )*
                Ok(())
            }

            fn read(mut parts: &[Part], case: &[Decimal]) -> Self {
                ($(<$name as FromField>::read(take(&mut parts, $name::WIDTH), case),)*)
            }

            #[inline]
            fn of_values(mut values: &[Decimal]) -> Self {
                ($($name::of_values(take(&mut values, $name::WIDTH)),)*)
            }
        }
    };
}

tuples!(A B C D E F G H I J K L);
