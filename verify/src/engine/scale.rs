//! Places along an axis that give room both to values and to magnitudes.

use crate::domain::Width;

/// Up to this size, half of an axis goes by value and half by magnitude.
const MAX_LINEAR: f64 = 1e4;
/// Magnitudes further than about 2 to this power from 1 get ever less room.
const ROOMY_EXPONENT: f64 = 16.0;
/// The places along an axis whose values are given, ends included.
const TICKS: u32 = 5;

#[derive(Clone, Copy)]
pub struct Scale {
    ends: [f64; 2],
    /// The magnitude of the least value above 0. Without one, the axis goes by value alone.
    floor: Option<f64>,
}

fn magnitude(size: f64) -> f64 {
    (size.log2() / ROOMY_EXPONENT).asinh()
}

impl Scale {
    pub fn linear(ends: [f64; 2]) -> Self {
        Self { ends, floor: None }
    }

    /// `least` is the least size of a value other than 0.
    pub fn by_size(ends: [f64; 2], least: f64) -> Self {
        Self { ends, floor: Some(magnitude(least) - 0.1) }
    }

    /// From 0 to 1.
    pub fn position(&self, x: f64) -> f64 {
        let ([low, high], floor) = (self.ends, self.floor.unwrap_or(f64::NAN));
        let signed =
            |x: f64| if x == 0.0 { 0.0 } else { (magnitude(x.abs()) - floor).max(0.0).copysign(x) };
        let (by_size, by_value) = (
            (signed(x) - signed(low)) / (signed(high) - signed(low)),
            (x / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0),
        );
        match (by_size.is_finite(), low.abs().max(high.abs()) <= MAX_LINEAR) {
            (true, true) => by_size.midpoint(by_value),
            (true, false) => by_size,
            (false, _) => by_value,
        }
    }

    /// The values at evenly spaced positions from 0 to 1.
    pub fn ticks(&self) -> Vec<f64> {
        let value_at = |position: f64| {
            let [mut low, mut high] = self.ends.map(|end| Width::Double.rank(end));
            if (self.position(0.0) - position).abs() < 1e-9 {
                return 0.0;
            }
            while low < high {
                let middle = ((i128::from(low) + i128::from(high)) >> 1) as i64;
                let is_below = self.position(Width::Double.at(middle)) < position;
                (low, high) = if is_below { (middle + 1, high) } else { (low, middle) };
            }
            Width::Double.at(low)
        };
        (0..TICKS).map(|nth| value_at(f64::from(nth) / f64::from(TICKS - 1))).collect()
    }
}
