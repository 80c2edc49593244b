//! Numbers are read as the standard library reads them, only exactly.
#![no_main]

use counterplay_fuzz::parsers;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| parsers::number(&String::from_utf8_lossy(bytes)));
