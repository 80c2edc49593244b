//! Lets a caller stop long work, however deep inside one operation that work is.

use std::cell::Cell;
use std::ptr::NonNull;

type Question<'a> = &'a dyn Fn() -> bool;

/// Work asks whether to stop once in 2 to this power steps, which is about 0.3 ms.
const INTERVAL_BITS: u32 = 14;

thread_local! {
    /// Points to the question of the innermost call of `heeding` on this thread.
    static CURRENT: Cell<Option<NonNull<()>>> = const { Cell::new(None) };
}

/// Puts the outer question back, even on a panic.
struct Outer(Option<NonNull<()>>);

impl Drop for Outer {
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// Runs `work`, during which [`is_due`] asks `must_stop`, and then those of the calls around it.
#[inline]
pub fn heeding<T>(must_stop: Question, work: impl FnOnce() -> T) -> T {
    let outer = CURRENT.get();
    let question: Question = &|| must_stop() || ask(outer);
    let _outer = Outer(CURRENT.replace(Some(NonNull::from(&question).cast())));
    work()
}

/// Whether the work of this thread must stop.
#[cold]
#[inline(never)]
pub fn is_due() -> bool {
    ask(CURRENT.get())
}

/// Whether work that counts its steps down must stop. This asks only now and then.
#[inline]
pub fn is_due_between(before: u64, after: u64) -> bool {
    (before ^ after) >> INTERVAL_BITS != 0 && is_due()
}

#[expect(unsafe_code, reason = "a thread-local cannot hold a borrowed closure")]
fn ask(question: Option<NonNull<()>>) -> bool {
    // SAFETY: The pointer is to `question` in a call of `heeding` that is still running on this
    // thread, as each call takes its pointer out of `CURRENT` before it ends.
    question.is_some_and(|question| unsafe { question.cast::<Question>().as_ref() }())
}
