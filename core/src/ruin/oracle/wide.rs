//! Bounds on k^n and k^m from 128-bit machine arithmetic, which is several times quicker than MPFR.

use rug::{Float, Integer};

use super::walk::Walk;

/// Below 2^this, a lower bound is 0 and an upper one stays where it is. MPFR reaches a little further.
const LEAST_EXPONENT: i64 = -1_000_000_000;

/// `bits` · 2^(`exponent` - 128), with the top bit set.
#[derive(Clone, Copy)]
struct Wide {
    bits: u128,
    exponent: i64,
}

const ONE: Wide = Wide { bits: 1 << 127, exponent: 1 };

/// A lower and an upper bound on each of the two powers.
pub fn powers(walk: &Walk) -> [(Float, Float); 2] {
    let shift = walk.more.significant_bits() - walk.less.significant_bits();
    let quotient = Integer::from(&walk.less << (128 + shift)) / &walk.more;
    let excess = quotient.significant_bits() - 128;
    let bits = (quotient >> excess).to_u128_wrapping();
    let low = Wide { bits, exponent: i64::from(excess) - i64::from(shift) };

    let (mut square, mut powers) = ([low, low.next()], [[ONE; 2]; 2]);
    let times = |a: [Wide; 2], b: [Wide; 2]| [a[0].times(b[0]), a[1].times(b[1]).next()];
    for place in 0..=(walk.n | walk.m).ilog2() {
        for (power, stake) in powers.iter_mut().zip([walk.n, walk.m]) {
            if stake >> place & 1 == 1 {
                *power = times(*power, square);
            }
        }
        square = times(square, square);
    }
    powers.map(|[low, high]| {
        let low = if low.exponent <= LEAST_EXPONENT { Float::new(128) } else { low.to_float() };
        (low, high.to_float())
    })
}

impl Wide {
    /// The product, rounded down. Its exponent stops at the least, and stays there in later
    /// products, as no factor is above 1.
    #[inline]
    fn times(self, other: Self) -> Self {
        let (rest, top) = self.bits.carrying_mul(other.bits, 0);
        let is_short = top >> 127 == 0;
        let bits = if is_short { top << 1 | rest >> 127 } else { top };
        let exponent = self.exponent + other.exponent - i64::from(is_short);
        Self { bits, exponent: exponent.max(LEAST_EXPONENT) }
    }

    #[inline]
    fn next(self) -> Self {
        match self.bits.checked_add(1) {
            Some(bits) => Self { bits, ..self },
            None => Self { exponent: self.exponent + 1, ..ONE },
        }
    }

    fn to_float(self) -> Float {
        Float::with_val(128, self.bits) << (self.exponent - 128) as i32
    }
}
