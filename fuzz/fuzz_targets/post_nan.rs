//! Expected to crash: the post prints nan. Its other faults are let pass.
#![no_main]

use std::sync::LazyLock;

use counterplay::Harness;
use counterplay::judge::Kind;
use counterplay_fuzz::candidate;
use libfuzzer_sys::fuzz_target;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| candidate("hdu1204", "post"));

fuzz_target!(|bytes: &[u8]| {
    if let Err(report) = HARNESS.fuzz(bytes) {
        assert_ne!(report.kind(), Some(Kind::NotANumber), "{report}");
    }
});
