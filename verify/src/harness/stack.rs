//! How deep a function's stack goes. An overflow cannot be caught, so the function runs on a much larger
//! stack than it is allowed, and a mark at the allowed depth shows whether it went beyond.

use std::cell::Cell;

/// That of a test's thread.
pub const USUAL_STACK: usize = 2 << 20;
/// What a thread has beyond the allowed depth.
pub const SPARE_STACK: usize = 256 << 20;

/// A frame of more than a page writes to each of its pages, and a smaller one holds a return address.
/// So no call passes two pages and leaves them as they were.
const MARK_WORDS: usize = 8192 / size_of::<usize>();
const PATTERN: usize = 0xa5c3_5a3c;

thread_local! {
    /// Only the threads of a harness are known to reach so deep.
    static ALLOWED: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Tells that this thread has a stack of `allowed` bytes, and [`SPARE_STACK`] more. Elsewhere than on Unix, a
/// page of a stack cannot be touched before those above it.
pub fn allow(allowed: usize) {
    ALLOWED.set(cfg!(unix).then_some(allowed));
}

/// Does the work, and gives the allowed size if the work took more of the stack.
#[expect(unsafe_code, reason = "the unused part of a stack is no Rust value")]
#[inline(never)]
pub fn measured<T>(work: impl FnOnce() -> T) -> (T, Option<usize>) {
    let Some(allowed) = ALLOWED.get() else { return (work(), None) };
    let here = 0usize;
    let top = std::hint::black_box(&raw const here).expose_provenance();
    let lowest =
        (top - allowed).next_multiple_of(size_of::<usize>()) - MARK_WORDS * size_of::<usize>();
    let mark = || {
        (0..MARK_WORDS)
            .map(|nth| std::ptr::with_exposed_provenance_mut::<usize>(lowest).wrapping_add(nth))
    };
    // SAFETY: the words are aligned, and lie in this thread's stack, far below every frame that is alive.
    mark().for_each(|word| unsafe { word.write_volatile(PATTERN) });
    let result = call(work);
    // SAFETY: as above, now that the work's frames are gone.
    let is_overwritten = mark().any(|word| unsafe { word.read_volatile() } != PATTERN);
    (result, is_overwritten.then_some(allowed))
}

/// Keeps the work's locals out of the frame that the depth is measured from.
#[inline(never)]
fn call<T>(work: impl FnOnce() -> T) -> T {
    work()
}
