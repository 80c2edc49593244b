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
    /// The bytes that a function may use, and the first and the last address of this thread's stack.
    static ALLOWED: Cell<Option<(usize, [usize; 2])>> = const { Cell::new(None) };
}

/// Tells that a function may use so many bytes of this thread's stack, which has [`SPARE_STACK`] more.
pub fn allow(allowed: usize) {
    ALLOWED.set(own_stack().map(|ends| (allowed, ends)));
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library does not say where a stack lies")]
pub fn own_stack() -> Option<[usize; 2]> {
    let (mut attributes, mut low, mut size) =
        (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only after the first call has set them.
    unsafe {
        (libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0)
            .then_some(())?;
        let status = libc::pthread_attr_getstack(attributes.as_ptr(), &raw mut low, &raw mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        (status == 0).then(|| [low.addr(), low.addr() + size])
    }
}

#[cfg(target_os = "macos")]
#[expect(unsafe_code, reason = "the standard library does not say where a stack lies")]
pub fn own_stack() -> Option<[usize; 2]> {
    // SAFETY: both calls only read the record of a thread that is alive.
    let (high, size) = unsafe {
        let own = libc::pthread_self();
        (libc::pthread_get_stackaddr_np(own).addr(), libc::pthread_get_stacksize_np(own))
    };
    Some([high - size, high])
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn own_stack() -> Option<[usize; 2]> {
    None
}

/// Does the work, and gives the allowed size if the work took more of the stack.
#[expect(unsafe_code, reason = "the unused part of a stack is no Rust value")]
#[inline(never)]
pub fn measured<T>(work: impl FnOnce() -> T) -> (T, Option<usize>) {
    let here = 0usize;
    let top = std::hint::black_box(&raw const here).expose_provenance();
    // AddressSanitizer keeps locals on the heap, where no mark may be written.
    let is_in_stack = |&(allowed, [low, high]): &(usize, [usize; 2])| {
        (low + allowed + SPARE_STACK / 2..high).contains(&top)
    };
    let Some((allowed, _)) = ALLOWED.get().filter(is_in_stack) else { return (work(), None) };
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
