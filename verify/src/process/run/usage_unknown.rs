//! Stands in for `usage.rs` on systems other than Linux, where nothing is measured or adopted.

use std::time::Duration;

use rustix::process::Pid;

pub fn resident_bytes(_: Pid, _: u64) -> u64 {
    0
}

pub fn reserved_bytes(_: Pid) -> u64 {
    0
}

pub fn work(_: Pid) -> (Duration, u32) {
    (Duration::ZERO, 0)
}

pub fn own_children() -> Vec<Pid> {
    Vec::new()
}
