//! Expected to crash: `gamble()` as posted needs the larger number first.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| candidate("poj2348", "gamble-unsorted"));

fuzz_target!(|bytes: &[u8]| HARNESS.fuzz(bytes).unwrap());
