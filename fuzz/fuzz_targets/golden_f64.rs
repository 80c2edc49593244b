//! Expected to crash: a double is too coarse for the golden ratio.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| candidate("euclid", "golden-f64"));

fuzz_target!(|bytes: &[u8]| HARNESS.fuzz(bytes).unwrap());
