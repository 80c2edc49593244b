//! Each oracle agrees with another.
#![no_main]

use counterplay_fuzz::oracles::HARNESSES;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| HARNESSES.iter().for_each(|harness| harness.fuzz(bytes).unwrap()));
