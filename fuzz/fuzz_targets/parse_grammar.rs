//! A declaration is refused, or gives a domain whose cases are valid and read back.
#![no_main]

use counterplay_fuzz::parsers;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| parsers::grammar(&String::from_utf8_lossy(bytes)));
