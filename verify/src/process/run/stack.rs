//! Lets a program's stack grow until the memory limit stops it, as judges do.
//!
//! Each new thread reserves as much address space as the stack's limit. So under `ulimit -v` the
//! limit stays as it is, and only a run that dies of a signal is made again with a larger one.

use std::io;
use std::sync::OnceLock;

use rustix::process::{self, Resource, Rlimit};

/// The limit for such a second run, in bytes.
static SECOND_LIMIT: OnceLock<u64> = OnceLock::new();

/// Raises the limit for every program that starts from now on. Tells whether the system allows that much.
pub fn allow_stack(memory: u64) -> io::Result<bool> {
    // The room beyond the limit gives the sampling time to see a runaway recursion pass it.
    let wanted = (memory.saturating_add(memory / 4)).saturating_add(1 << 28);
    // Linux refuses a thread's reservation if the machine has less.
    #[cfg(target_os = "linux")]
    let wanted = {
        let machine = rustix::system::sysinfo();
        wanted.min(machine.totalram as u64 * u64::from(machine.mem_unit) / 2)
    };
    let stack = process::getrlimit(Resource::Stack);
    let allowed = wanted.min(stack.maximum.unwrap_or(u64::MAX));
    if stack.current.is_some_and(|current| current < allowed) {
        let larger = Rlimit { current: Some(allowed), ..stack };
        match process::getrlimit(Resource::As).current {
            Some(space) => drop(SECOND_LIMIT.set(allowed.min(space / 4))),
            None => process::setrlimit(Resource::Stack, larger)?,
        }
    }
    Ok(allowed >= wanted.min(memory))
}

/// A command that runs its arguments with the larger limit, if the first run had the smaller.
pub(super) fn wrapper() -> Option<[String; 3]> {
    let script = format!("ulimit -s {}; exec \"$0\" \"$@\"", SECOND_LIMIT.get()? >> 10);
    Some(["/bin/sh".into(), "-c".into(), script])
}
