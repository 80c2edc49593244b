//! The values that a field can take, numbered in order by consecutive integers.

use counterplay_core::exact::rounding::nearest_float;
use counterplay_core::exact::ulps::Width;
use rug::{Integer, Rational};

use super::Alphabet;
use super::decimal::Decimal;
use crate::lang::power_of_ten;

/// With a tag of one byte, copies of a range would be misaligned and slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Grid {
    /// Multiples of 10^-places. Integers have 0 places.
    Places(u32),
    /// The numbers of a floating-point format, numbered by their ranks. After `inf` comes one nan.
    Floats(Width),
    /// A letter's value is its code point.
    Letters(Alphabet),
}

impl Grid {
    #[inline(always)]
    pub fn value(self, index: i128) -> Decimal {
        match self {
            Self::Places(places) => Decimal::new(index, places),
            Self::Floats(width) => {
                let rank = index.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                let x = match width.rank(f64::INFINITY) {
                    top if rank == top || !rank == top => f64::INFINITY.copysign(rank as f64),
                    top if rank == top + 1 => f64::NAN,
                    _ => width.at(rank),
                };
                Decimal::of_float(width, x)
            }
            Self::Letters(letters) => letters.code(index).into(),
        }
    }

    /// The index of `value`, if it is on the grid.
    #[inline]
    pub fn index(self, value: Decimal) -> Option<i128> {
        match self {
            Self::Places(places) => value.units_at(places),
            Self::Floats(width) => {
                let x = value.to_float(width);
                let rank = if x.is_nan() { width.rank(f64::INFINITY) + 1 } else { width.rank(x) };
                (Decimal::of_float(width, x) == value).then_some(rank.into())
            }
            Self::Letters(letters) => {
                let code = value.units_at(0)?;
                letters.contains(code.try_into().ok()?).then(|| letters.index(code))
            }
        }
    }

    /// The index of a point nearest `value`.
    pub fn nearest(self, value: &Rational) -> i128 {
        let saturate = |index: Integer| {
            let far = i128::MAX / 4;
            index.clamp(&-far, &far).to_i128_wrapping()
        };
        match self {
            Self::Places(places) => {
                saturate((value.clone() * power_of_ten(places)).round_ref().into())
            }
            Self::Floats(width) => {
                let (x, any) = (nearest_float(width, value), Range::any_float(width));
                let is_it =
                    |&index: &i128| x.is_infinite() && self.value(index).to_rational() == *value;
                [any.low, any.high - 1, any.high]
                    .into_iter()
                    .find(is_it)
                    .unwrap_or(self.nearest_to(x))
            }
            Self::Letters(letters) => letters.index(saturate(value.round_ref().into())),
        }
    }

    /// The index of a point nearest a double, which may be infinite.
    #[inline]
    pub fn nearest_to(self, x: f64) -> i128 {
        match self {
            Self::Floats(width) => width.rank(x.clamp(-width.largest(), width.largest())).into(),
            _ => self.nearest(&Rational::from_f64(x.clamp(f64::MIN, f64::MAX)).unwrap_or_default()),
        }
    }

    /// The index of the last point at or below `value`.
    pub fn floor(self, value: &Rational) -> i128 {
        let nearest = self.nearest(value);
        nearest - i128::from(self.value(nearest).to_rational() > *value)
    }

    /// The index of the first point at or above `value`.
    pub fn ceil(self, value: &Rational) -> i128 {
        let nearest = self.nearest(value);
        nearest + i128::from(self.value(nearest).to_rational() < *value)
    }

    #[inline]
    pub fn is_letters(self) -> bool {
        matches!(self, Self::Letters(_))
    }

    pub fn has_letter(self, code: impl Into<u32>) -> bool {
        matches!(self, Self::Letters(letters) if letters.contains(code.into()))
    }

    /// Whether it has letters other than printable ASCII.
    pub fn is_wide(self) -> bool {
        matches!(self, Self::Letters(letters) if letters.is_wide())
    }

    pub fn width(self) -> Option<Width> {
        if let Self::Floats(width) = self { Some(width) } else { None }
    }

    /// What a value of this grid is as a double: exactly a float, and otherwise the nearest.
    #[inline]
    pub fn to_f64(self, value: Decimal) -> f64 {
        if self == Self::Floats(Width::Single) { value.to_f32().into() } else { value.to_f64() }
    }
}

/// The points of a grid from `low` to `high`, inclusive. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub grid: Grid,
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub(super) fn every_float(width: Width) -> Self {
        let grid = Grid::Floats(width);
        Self { grid, low: grid.nearest_to(f64::MIN), high: grid.nearest_to(f64::MAX) }
    }

    /// With the infinities and nan.
    pub(super) fn any_float(width: Width) -> Self {
        let finite = Self::every_float(width);
        Self { low: finite.low - 1, high: finite.high + 2, ..finite }
    }

    /// Whether it has neither an infinity nor nan.
    #[inline]
    pub fn is_finite(self) -> bool {
        [self.low, self.high].iter().all(|&end| self.grid.value(end).non_finite().is_none())
    }

    pub fn between(grid: Grid, low: &Rational, high: &Rational) -> Option<Self> {
        let (low, high) = (grid.ceil(low), grid.floor(high));
        (low <= high).then_some(Self { grid, low, high })
    }

    #[inline]
    pub fn size(self) -> u128 {
        self.high.abs_diff(self.low) + 1
    }

    #[inline]
    pub fn contains(self, index: i128) -> bool {
        (self.low..=self.high).contains(&index)
    }

    #[inline]
    pub fn clamp(self, index: i128) -> i128 {
        index.max(self.low).min(self.high)
    }

    /// The index of the point nearest zero.
    #[inline]
    pub fn simplest(self) -> i128 {
        self.clamp(0)
    }

    /// A part of the grid with all of this range's points of at most `places` decimals, but for -0.
    /// It has no others, except that floats stay as they are if some such decimals are no floats.
    pub fn coarsened_grid(self, places: u32) -> Grid {
        let fits = |width: Width| {
            let [low, high] = [self.low, self.high].map(|end| width.at(end as i64).abs());
            let whole_digits = width.digits().checked_sub(places);
            whole_digits.is_some_and(|digits| low.max(high) <= 10f64.powi(digits as i32))
        };
        match self.grid {
            Grid::Places(own) => Grid::Places(own.min(places)),
            Grid::Floats(width) if fits(width) => Grid::Places(places),
            other => other,
        }
    }

    /// Its ends, if its values are integers.
    #[inline]
    pub fn whole(self) -> Option<[i128; 2]> {
        (self.grid == Grid::Places(0)).then_some([self.low, self.high])
    }

    pub fn has_minus_zero(self) -> bool {
        self.grid.width().is_some() && self.contains(-1)
    }

    /// The index of the point of this range nearest `value`.
    pub fn snap(self, value: Decimal) -> i128 {
        let index = self.grid.index(value);
        self.clamp(index.unwrap_or_else(|| self.grid.nearest(&value.to_rational())))
    }
}
