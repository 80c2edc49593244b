//! Cases, case files and lines for `solve` are read or refused, and what is read reads back.
#![no_main]

use counterplay_fuzz::parsers;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| parsers::case(&String::from_utf8_lossy(bytes)));
