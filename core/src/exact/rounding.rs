//! Exact rounding of numbers that may be too large to write down as fractions.

use std::cmp::Ordering;

use rug::float::Round;
use rug::{Float, Rational};

use super::ulps::Width;

/// A real number that can be bracketed tightly and compared exactly.
pub trait Real {
    /// A lower and an upper bound. Rounding is right for any bounds, and quick for tight ones.
    fn bounds(&self) -> (Float, Float);

    /// The exact order of this number and `threshold`.
    fn compare(&self, threshold: &Rational) -> Ordering;
}

impl Real for Rational {
    fn bounds(&self) -> (Float, Float) {
        let bound = |round| Float::with_val_round(128, self, round).0;
        (bound(Round::Down), bound(Round::Up))
    }

    fn compare(&self, threshold: &Rational) -> Ordering {
        self.cmp(threshold)
    }
}

/// The double nearest `x`, ties to even, subnormals included.
///
/// # Panics
///
/// May panic if `x` is beyond the largest finite double.
pub fn nearest_double(x: &impl Real) -> f64 {
    // MPFR converts in one rounding, which is monotonic, so the answer lies between these two.
    let (low, high) = x.bounds();
    let (mut below, last) = (low.to_f64(), high.to_f64());
    let exact = |double| Rational::from_f64(double).expect("x is within the range of doubles");
    while below < last {
        let above = below.next_up();
        let midpoint = (exact(below) + exact(above)) / 2;
        match x.compare(&midpoint) {
            Ordering::Less => break,
            Ordering::Equal if below.to_bits().is_multiple_of(2) => break,
            _ => below = above,
        }
    }
    below
}

/// The number of this width nearest `x`, ties to even. Past the largest it is an infinity.
pub fn nearest_float(width: Width, x: &Rational) -> f64 {
    // Rounding to an odd last bit first keeps what the second, much coarser rounding needs to know.
    let (mut rough, order) = Float::with_val_round(64, x, Round::Zero);
    rough.set_prec(65);
    match order {
        Ordering::Less => rough.next_up(),
        Ordering::Greater => rough.next_down(),
        Ordering::Equal => {}
    }
    if width == Width::Single { rough.to_f32().into() } else { rough.to_f64() }
}

/// A number rounded to a whole count of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounded {
    /// The nearest count. An exact half goes to the even one.
    pub nearest: u64,
    /// The other neighbour, if the number is within the window of the half-way point.
    pub tied_with: Option<u64>,
}

/// Rounds `x`, which lies in [0, 1], to a multiple of `1 / steps`. The `window` is a distance
/// from the half-way point, inclusive, and is less than half a step.
pub fn round_to_steps(x: &impl Real, steps: u32, window: &Rational) -> Rounded {
    let mut below = (x.bounds().0.to_f64() * f64::from(steps)) as u64;
    // The estimate's own rounding may have carried it past a step.
    below = below.saturating_sub(1);
    while x.compare(&Rational::from((below + 1, steps))).is_ge() {
        below += 1;
    }

    let half_way = Rational::from((2 * below + 1, 2 * u64::from(steps)));
    let (goes_up, tied) = match x.compare(&half_way) {
        Ordering::Less => (false, x.compare(&(half_way - window)).is_ge()),
        Ordering::Equal => (!below.is_multiple_of(2), true),
        Ordering::Greater => (true, x.compare(&(half_way + window)).is_le()),
    };
    let (nearest, other) = if goes_up { (below + 1, below) } else { (below, below + 1) };
    Rounded { nearest, tied_with: tied.then_some(other) }
}
