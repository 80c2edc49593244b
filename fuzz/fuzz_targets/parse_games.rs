//! Sheets of weights, quotas and game files are solved or refused.
#![no_main]

use counterplay_fuzz::parsers;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| parsers::games(&String::from_utf8_lossy(bytes)));
