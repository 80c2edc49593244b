//! What an expression can be worth.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use counterplay_core::exact::double_interval::DoubleInterval;
use counterplay_core::exact::interval::Interval;
use itertools::Itertools;
use rug::{Integer, Rational};

use super::float::Float;
use super::linear::Linear;
use super::residues::Residue;
use super::{Evaluated, Limit, Mistake, Stop};

pub const MAX_ELEMENTS: usize = 4_000_000;
const MAX_LEVELS: u8 = 32;

/// Equality and hash are of the representation, in which each exact number has one form.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A truth value is 0 or 1.
    Int(i64),
    /// Any other rational.
    Exact(Arc<Rational>),
    /// A real number that lies in this interval.
    Near(DoubleInterval),
    Real(Arc<Interval>),
    /// A rational of which only the residue is known.
    Residue(Residue),
    /// `inf` if its sign is `Greater`, and `-inf` if that is `Less`.
    Infinite(Ordering),
    /// Only in a formula that runs in floating point.
    Float(Float),
    Text(Arc<[char]>),
    List(Arc<List>),
    /// A value on a cycle, which is not known until the whole cycle is.
    Linear(Arc<Linear>),
}

/// A list or a tuple. Its size and depth are bounded, as hashing and dropping it recurse.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub items: Vec<Value>,
    size: usize,
    levels: u8,
}

impl Value {
    pub fn list(items: Vec<Self>) -> Evaluated<Self> {
        let levels = 1 + items.iter().map(Self::levels).max().unwrap_or(0);
        let size = items.iter().map(Self::size).sum();
        if size > MAX_ELEMENTS || levels > MAX_LEVELS {
            return Err(Limit::Length.into());
        }
        Ok(Self::List(Arc::new(List { items, size, levels })))
    }

    /// Appends to a list, in constant time unless it is shared. Any other value stays as it is.
    pub fn push(&mut self, item: Self) {
        if let Self::List(list) = self {
            let list = Arc::make_mut(list);
            (list.size, list.levels) =
                (list.size + item.size(), list.levels.max(1 + item.levels()));
            list.items.push(item);
        }
    }

    fn levels(&self) -> u8 {
        if let Self::List(list) = self { list.levels } else { 0 }
    }

    /// The number of values in it, counting itself and the elements at all levels.
    pub fn size(&self) -> usize {
        match self {
            Self::List(list) => 1 + list.size,
            Self::Text(text) => 1 + text.len(),
            _ => 1,
        }
    }

    /// Roughly the memory that it keeps alive.
    pub fn bytes(&self) -> usize {
        let own = match self {
            Self::Exact(number) => 80 + super::arithmetic::bits(number) as usize / 8,
            Self::Real(real) => 120 + real.low.prec() as usize / 4,
            Self::Text(text) => 4 * text.len(),
            Self::List(list) => list.items.iter().map(Self::bytes).sum(),
            _ => 0,
        };
        size_of::<Self>() + own
    }

    /// Whether `test` holds for this value or, if it is a list, for an element at any level.
    pub fn contains(&self, test: fn(&Self) -> bool) -> bool {
        let Self::List(list) = self else { return test(self) };
        list.items.iter().any(|item| item.contains(test))
    }

    pub fn is_number(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::List(_) | Self::Linear(_))
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self, Self::Infinite(_))
    }

    /// Whether it is known to within less than the least double, 2^-1074.
    pub fn is_sharp(&self) -> bool {
        match self {
            Self::Real(real) => rug::Float::with_val(32, &real.high - &real.low).to_f64() == 0.0,
            _ => !self.is_inexact(),
        }
    }

    pub fn is_inexact(&self) -> bool {
        matches!(self, Self::Near(_) | Self::Real(_) | Self::Residue(_))
    }

    pub fn is_linear(&self) -> bool {
        matches!(self, Self::Linear(_))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_)) || matches!(self, Self::Exact(number) if number.is_integer())
    }

    pub fn as_exact(&self) -> Option<Cow<'_, Rational>> {
        match self {
            Self::Int(whole) => Some(Cow::Owned((*whole).into())),
            Self::Exact(number) => Some(Cow::Borrowed(number)),
            Self::Float(x) => Rational::from_f64(x.value()).map(Cow::Owned),
            _ => None,
        }
    }

    /// The value as a rational. An interval is undecided, as a higher precision may make it one.
    pub fn exact(&self) -> Evaluated<Cow<'_, Rational>> {
        self.as_exact()
            .ok_or_else(|| if self.is_inexact() { Stop::Undecided } else { self.is_no("a number") })
    }

    pub fn integer(&self) -> Evaluated<Integer> {
        let number = self.exact()?.into_owned();
        let whole = number.is_integer().then(|| number.into_numer_denom().0);
        whole.ok_or_else(|| self.is_no("a whole number"))
    }

    /// The mistake of using this where something else is needed.
    #[cold]
    pub fn is_no(&self, needs: &'static str) -> Stop {
        let gets = match self {
            Self::Linear(_) => return Mistake::NotLinear.into(),
            Self::Residue(_) => return Stop::Undecided,
            Self::Text(_) => "a text",
            Self::List(_) => "a list",
            Self::Infinite(_) => "an infinity",
            Self::Exact(number) if !number.is_integer() => "a fraction",
            _ => "a number",
        };
        Mistake::Type { needs, gets }.into()
    }

    pub(super) fn len(&self) -> Evaluated<usize> {
        match self {
            Self::List(list) => Ok(list.items.len()),
            Self::Text(text) => Ok(text.len()),
            _ => Err(self.is_no("a list or a text")),
        }
    }

    /// An element of a sequence. That of a text is a text of one letter.
    pub fn get(&self, index: usize) -> Evaluated<Option<Self>> {
        match self {
            Self::List(list) => Ok(list.items.get(index).cloned()),
            Self::Text(text) => Ok(text.get(index).map(|&letter| Self::Text([letter].into()))),
            _ => Err(self.is_no("a list or a text")),
        }
    }

    pub fn elements(&self) -> Evaluated<Cow<'_, [Self]>> {
        match self {
            Self::List(list) => Ok(Cow::Borrowed(&list.items)),
            _ => (0..self.len()?).filter_map(|index| self.get(index).transpose()).collect(),
        }
    }
}

impl From<Rational> for Value {
    fn from(number: Rational) -> Self {
        let small = number.is_integer().then(|| number.numer().to_i64()).flatten();
        small.map_or_else(|| Self::Exact(number.into()), Self::Int)
    }
}

impl From<Integer> for Value {
    fn from(whole: Integer) -> Self {
        Rational::from(whole).into()
    }
}

impl From<i128> for Value {
    #[inline]
    fn from(whole: i128) -> Self {
        i64::try_from(whole).map_or_else(|_| Integer::from(whole).into(), Self::Int)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

/// No interval has a nan.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(whole) => whole.hash(state),
            Self::Exact(number) => number.hash(state),
            Self::Float(x) => x.hash(state),
            Self::Residue(residue) => residue.hash(state),
            Self::Text(text) => text.hash(state),
            Self::List(list) => list.items.hash(state),
            Self::Real(interval) => (interval.low.to_f64() + 0.0).to_bits().hash(state),
            Self::Near(_) | Self::Infinite(_) | Self::Linear(_) => {}
        }
    }
}

/// For a message.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(whole) => write!(f, "{whole}"),
            Self::Exact(number) => write!(f, "{number}"),
            Self::Near(interval) => write!(f, "{}", interval.low),
            Self::Real(interval) => write!(f, "{}", interval.low.to_f64()),
            Self::Infinite(sign) => f.write_str(if sign.is_lt() { "-inf" } else { "inf" }),
            Self::Float(x) => f.write_str(&crate::lang::show_float(x.width, x.value())),
            Self::Text(text) => write!(f, "{:?}", String::from_iter(text.iter())),
            Self::List(list) => write!(f, "[{}]", list.items.iter().format(", ")),
            Self::Linear(_) | Self::Residue(_) => write!(f, "…"),
        }
    }
}
