//! Integer pivoting agrees with enumeration in rationals.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| candidate("nash", "fast"));

fuzz_target!(|bytes: &[u8]| HARNESS.fuzz(bytes).unwrap());
