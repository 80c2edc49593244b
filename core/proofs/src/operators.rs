//! What the stand-ins for numbers have in common.

/// Implements each named operator trait of `std::ops` as an expression in the two operands.
macro_rules! operators {
    ($type:ty, |$a:ident, $b:ident| $($trait:ident $method:ident => $body:expr),+ $(,)?) => {$(
        impl std::ops::$trait for $type {
            type Output = Self;

            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    )+};
}

pub(crate) use operators;

/// The shipped code copies its numbers, so a stand-in refers to data that is never freed.
pub fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// An odd whole number and an exponent of 2, whose product is the positive normal `x`.
pub fn dyadic(x: f64) -> (u64, i32) {
    assert!(x.is_normal() && x > 0.0);
    let (fraction, exponent) = libm::frexp(x);
    let whole = libm::ldexp(fraction, 53) as u64;
    (whole >> whole.trailing_zeros(), exponent - 53 + whole.trailing_zeros() as i32)
}
