//! The real functions of one argument, and their images of intervals.

use std::f64::consts::FRAC_PI_2;

use super::DoubleInterval;
use crate::exact::functions::{self, Elementary};

const INFINITY: f64 = f64::INFINITY;
/// The doubles next to the ends of open domains.
const ABOVE_ZERO: f64 = f64::from_bits(1);
const BELOW_ONE: f64 = 1f64.next_down();
/// A double above pi/2.
const RIGHT_ANGLE: f64 = FRAC_PI_2.next_up();

/// A row has the function, its name, the doubles of its domain, bounds on all its values, and one
/// point of its graph that is exact.
macro_rules! table {
    ($($function:ident $name:literal $own:ident $domain:expr, $values:expr, $point:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function { $($function),* }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$function),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$function => $name),* }
            }

            pub fn elementary(self) -> Elementary {
                match self { $(Self::$function => functions::$own),* }
            }

            fn row(self) -> [[f64; 2]; 3] {
                match self { $(Self::$function => [$domain, $values, $point]),* }
            }
        }
    };
}

const ANY: [f64; 2] = [-INFINITY, INFINITY];
const POSITIVE: [f64; 2] = [ABOVE_ZERO, INFINITY];
const UNIT: [f64; 2] = [-1.0, 1.0];
const ORIGIN: [f64; 2] = [0.0, 0.0];

table! {
    Sqrt "sqrt" SQRT [0.0, INFINITY], ANY, ORIGIN;
    Cbrt "cbrt" CBRT ANY, ANY, ORIGIN;
    Exp "exp" EXP ANY, [0.0, INFINITY], [0.0, 1.0];
    Expm1 "expm1" EXPM1 ANY, [-1.0, INFINITY], ORIGIN;
    Log "log" LOG POSITIVE, ANY, [1.0, 0.0];
    Log1p "log1p" LOG1P [-BELOW_ONE, INFINITY], ANY, ORIGIN;
    Log2 "log2" LOG2 POSITIVE, ANY, [1.0, 0.0];
    Log10 "log10" LOG10 POSITIVE, ANY, [1.0, 0.0];
    Sin "sin" SIN ANY, UNIT, ORIGIN;
    Cos "cos" COS ANY, UNIT, [0.0, 1.0];
    Tan "tan" TAN ANY, ANY, ORIGIN;
    Asin "asin" ASIN UNIT, ANY, ORIGIN;
    Acos "acos" ACOS UNIT, ANY, [1.0, 0.0];
    Atan "atan" ATAN ANY, [-RIGHT_ANGLE, RIGHT_ANGLE], ORIGIN;
    Sinh "sinh" SINH ANY, ANY, ORIGIN;
    Cosh "cosh" COSH ANY, [1.0, INFINITY], [0.0, 1.0];
    Tanh "tanh" TANH ANY, UNIT, ORIGIN;
    Asinh "asinh" ASINH ANY, ANY, ORIGIN;
    Acosh "acosh" ACOSH [1.0, INFINITY], [0.0, INFINITY], [1.0, 0.0];
    Atanh "atanh" ATANH [-BELOW_ONE, BELOW_ONE], ANY, ORIGIN;
    Erf "erf" ERF ANY, UNIT, ORIGIN;
    Erfc "erfc" ERFC ANY, [0.0, 2.0], [0.0, 1.0];
}

/// The exact value of a function, given the double that the library has for it. The two steps to
/// each side are twice what an error of 1 ulp needs.
pub(super) fn enclosure(value: f64) -> DoubleInterval {
    DoubleInterval { low: value.next_down().next_down(), high: value.next_up().next_up() }
}

impl Function {
    pub(super) fn is_zero_at_zero(self) -> bool {
        self.row()[2] == ORIGIN
    }

    /// `None` if the interval may reach outside the domain.
    pub(super) fn image(self, x: DoubleInterval) -> Option<DoubleInterval> {
        let [domain, [low, high], _] = self.row();
        (domain[0] <= x.low && x.high <= domain[1]).then_some(())?;
        let image = match self {
            Self::Sqrt => x.root(),
            Self::Sin | Self::Cos => self.wave(x),
            Self::Tan if Self::Cos.wave(x).has_zero() => return None,
            Self::Cosh => self.between_ends(x.abs()),
            _ => self.between_ends(x),
        };
        image.intersection(DoubleInterval { low, high })
    }

    fn at(self, x: f64) -> DoubleInterval {
        let ([.., [own, exact]], double) = (self.row(), self.elementary().double);
        if x == own {
            return DoubleInterval::point(exact);
        }
        // A tiny value has the sign of its double, so its interval need not reach past 0.
        let value = double(x);
        let DoubleInterval { low, high } = enclosure(value);
        let (low, high) = if value > 0.0 { (low.max(0.0), high) } else { (low, high) };
        DoubleInterval { low, high: if value < 0.0 { high.min(0.0) } else { high } }
    }

    fn between_ends(self, x: DoubleInterval) -> DoubleInterval {
        if x.low == x.high { self.at(x.low) } else { self.at(x.low).hull(self.at(x.high)) }
    }

    /// A stretch that is shorter than pi has one turning point at most, which the slopes at its ends show.
    fn wave(self, x: DoubleInterval) -> DoubleInterval {
        let (width, middle) = (x.high - x.low, x.low.midpoint(x.high));
        if width < 3.0 {
            let slope = |x| match self {
                Self::Sin => (functions::COS.double)(x),
                _ => -(functions::SIN.double)(x),
            };
            let (ends, first, last) = (self.between_ends(x), slope(x.low), slope(x.high));
            let low = if first <= 0.0 && last >= 0.0 && first != last { -1.0 } else { ends.low };
            let high = if first >= 0.0 && last <= 0.0 && first != last { 1.0 } else { ends.high };
            DoubleInterval { low, high }
        } else if width < 6.0 && x.low < middle && middle < x.high {
            let left = self.wave(DoubleInterval { high: middle, ..x });
            left.hull(self.wave(DoubleInterval { low: middle, ..x }))
        } else {
            DoubleInterval::around_zero(1.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use rug::Float;
    use rug::float::Round;

    use super::*;

    #[test]
    fn an_image_holds_the_exact_value_of_each_point() {
        let sizes =
            [0.0, 5e-324, 1e-9, 0.5, 1.0, 1.5, FRAC_PI_2, 2.0, 3.2, 4.7, 6.3, 9.0, 710.0, 1e22];
        let mut ends: Vec<f64> = sizes.iter().flat_map(|&size| [size, -size]).collect();
        ends.sort_by(f64::total_cmp);
        for (&function, (at, &low)) in itertools::iproduct!(Function::ALL, ends.iter().enumerate())
        {
            for (&high, image) in ends[at..].iter().filter_map(|high| {
                Some((high, function.image(DoubleInterval { low, high: *high })?))
            }) {
                for step in 0..=16 {
                    let mut value = Float::with_val(
                        200,
                        (low + (high - low) * f64::from(step) / 16.0).min(high),
                    );
                    (function.elementary().rounded)(&mut value, Round::Nearest);
                    assert!(
                        image.low <= value && value <= image.high,
                        "{function:?} on {low}..{high}"
                    );
                }
            }
        }
    }
}
