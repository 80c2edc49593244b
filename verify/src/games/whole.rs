//! Conversions between GMP's numbers and those of the solvers that do without it.

use num_bigint::BigInt;
use rug::{Integer, Rational};

pub fn from_gmp(whole: &Integer) -> BigInt {
    BigInt::parse_bytes(whole.to_string_radix(16).as_bytes(), 16).expect("these are its digits")
}

/// Each number over the sum of all, which must not be 0.
pub fn shares(counts: &[impl std::fmt::LowerHex]) -> Vec<Rational> {
    let to_gmp =
        |count| Integer::from_str_radix(&format!("{count:x}"), 16).expect("these are its digits");
    let counts: Vec<Integer> = counts.iter().map(to_gmp).collect();
    let total: Integer = counts.iter().sum();
    counts.into_iter().map(|count| (count, &total).into()).collect()
}

/// The least number that makes all these whole, unless it has more than `most_bits` bits.
pub fn common_denominator<'a>(
    mut numbers: impl Iterator<Item = &'a Rational>,
    most_bits: u32,
) -> Option<Integer> {
    numbers.try_fold(Integer::from(1), |common, number| {
        Some(common.lcm(number.denom())).filter(|common| common.significant_bits() <= most_bits)
    })
}
