//! The one harness of the test, the fuzz target and the benchmark.

use std::sync::LazyLock;

use counterplay::Harness;

pub static ISQRT: LazyLock<Harness> =
    LazyLock::new(|| Harness::of("n:0..2^64-1", roots::isqrt).equals(u64::isqrt));
