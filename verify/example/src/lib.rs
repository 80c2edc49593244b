//! An integer square root by way of doubles. Delete its correction, and `cargo test` shows why it is there.

/// The largest r with r² ≤ n.
pub fn isqrt(n: u64) -> u64 {
    let rough = (n as f64).sqrt() as u64;
    // Past 2^52 the square root of a number just below a square can round up to a whole number.
    rough - u64::from(rough.checked_mul(rough).is_none_or(|square| square > n))
}
