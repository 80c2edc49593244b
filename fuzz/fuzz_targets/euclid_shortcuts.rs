//! `gamble` and `fast` agree with minimax and, past its reach, with the exact rules.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESSES: LazyLock<[Harness; 2]> =
    LazyLock::new(|| ["gamble", "fast"].map(|name| candidate("euclid", name)));

fuzz_target!(|bytes: &[u8]| HARNESSES.iter().for_each(|harness| harness.fuzz(bytes).unwrap()));
