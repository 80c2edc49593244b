//! Ruin `fast` is within 1 ulp of the exact oracle.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| candidate("ruin", "fast"));

fuzz_target!(|bytes: &[u8]| HARNESS.fuzz(bytes).unwrap());
