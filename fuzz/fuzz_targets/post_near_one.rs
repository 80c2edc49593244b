//! Expected to crash: near K = 1 the post is more than a million ulps off.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay::judge::Leeway;
use counterplay_fuzz::is_tame_and_nearly_fair;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| {
    Harness::candidate("ruin", "post", Leeway { ulps: 1_000_000, ..Leeway::default() }).unwrap()
});

fuzz_target!(|bytes: &[u8]| {
    if let Some(case) = HARNESS.decode(bytes).filter(|case| is_tame_and_nearly_fair(case)) {
        HARNESS.judge(&case).unwrap();
    }
});
