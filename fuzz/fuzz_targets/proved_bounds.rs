#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| counterplay_fuzz::proved_bounds(bytes));
