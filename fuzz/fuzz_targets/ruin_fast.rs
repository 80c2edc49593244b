//! Ruin `fast` gives the nearest double, alone and in a batch.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay_fuzz::fast_in_every_form;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> =
    LazyLock::new(|| Harness::ruin_within(0, fast_in_every_form).unwrap());

fuzz_target!(|bytes: &[u8]| HARNESS.fuzz(bytes).unwrap());
