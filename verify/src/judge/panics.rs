//! Calling a user's function so that a panic is a result, and prints nothing.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// A function gave no answer, for this reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash(pub String);

impl<E: std::error::Error> From<E> for Crash {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    static TURN: Cell<u64> = const { Cell::new(0) };
}

static PANICS: AtomicU64 = AtomicU64::new(0);

/// The place of this thread's last caught panic among those of all threads. It is taken before
/// anything unwinds, so a panic that poisons a lock comes before those that follow from it.
pub fn turn_of_last_panic() -> u64 {
    TURN.get()
}

#[inline]
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Crash> {
    static HOOK: Once = Once::new();
    HOOK.call_once(silence_caught_panics);
    let outer = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(outer);
    result.map_err(|payload| describe(&*payload))
}

/// Shrinking makes a function panic thousands of times, and the report has the one that matters.
/// This also keeps such a panic from libFuzzer's hook, which would abort.
fn silence_caught_panics() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // Where a panic aborts, nothing is caught, and its message would be lost.
        if IS_CATCHING.get() && cfg!(panic = "unwind") {
            TURN.set(PANICS.fetch_add(1, Ordering::SeqCst));
            LOCATION.set(info.location().map(ToString::to_string));
        } else {
            previous(info);
        }
    }));
}

#[cold]
fn describe(payload: &(dyn Any + Send)) -> Crash {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let place = LOCATION.take().map_or(String::new(), |place| format!(" at {place}"));
    Crash(format!("panic{place}: {message}"))
}

/// A lock that a caught panic has poisoned still guards what it did.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
