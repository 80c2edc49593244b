//! Counting by weight agrees with all orderings and coalitions.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| candidate("power", "fast"));

fuzz_target!(|bytes: &[u8]| HARNESS.fuzz(bytes).unwrap());
