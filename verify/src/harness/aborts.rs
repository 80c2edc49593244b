//! Has a call that ends the process wait for the watchdog first.
#![expect(unsafe_code, reason = "the standard library cannot handle a signal")]

use std::cell::Cell;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use super::{stack, watchdog};

const HANDLER_STACK: usize = 256 << 10;
/// A fault so close to the low end of a stack is its overflow.
const GUARD: usize = 1 << 20;

static BEFORE_ABORT: OnceLock<libc::sigaction> = OnceLock::new();
static BEFORE_FAULT: OnceLock<libc::sigaction> = OnceLock::new();

thread_local! {
    static STACK_END: Cell<Option<usize>> = const { Cell::new(None) };
}

fn handle(signal: libc::c_int, before: &OnceLock<libc::sigaction>) {
    // SAFETY: all zeros are a valid action, and the handler uses only atomics and calls that a handler may make.
    unsafe {
        let [mut own, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
        own.sa_sigaction = wait as extern "C" fn(_, _, _) as usize;
        // An abort may come from a handler whose own stack is nearly full, and then stays on it.
        own.sa_flags =
            libc::SA_SIGINFO | if signal == libc::SIGSEGV { libc::SA_ONSTACK } else { 0 };
        if libc::sigaction(signal, null(), &raw mut previous) == 0 && before.set(previous).is_ok() {
            libc::sigaction(signal, &raw const own, null_mut());
        }
    }
}

pub fn hold_up() {
    handle(libc::SIGABRT, &BEFORE_ABORT);
}

/// Rust turns an overflow of the stack into an abort, but not under a `main` in C, as a fuzzer's is. A handler
/// then has no stack to run on, so this thread is given one, which also lets the fuzzer keep its artifact.
pub fn watch_stack() {
    // SAFETY: all zeros are a valid record, and the new stack is never freed.
    unsafe {
        let mut spare: libc::stack_t = std::mem::zeroed();
        if libc::sigaltstack(null(), &raw mut spare) == 0 && spare.ss_flags & libc::SS_DISABLE != 0
        {
            (spare.ss_sp, spare.ss_size, spare.ss_flags) =
                (vec![0u8; HANDLER_STACK].leak().as_mut_ptr().cast(), HANDLER_STACK, 0);
            libc::sigaltstack(&raw const spare, null_mut());
            STACK_END.set(stack::own_stack().map(|[low, _]| low));
            handle(libc::SIGSEGV, &BEFORE_FAULT);
        }
    }
}

/// The signal comes again once this has returned, and then goes where it would have.
extern "C" fn wait(signal: libc::c_int, cause: *mut libc::siginfo_t, _: *mut libc::c_void) {
    let is_abort = signal == libc::SIGABRT;
    // SAFETY: the system gives the cause, and that of a fault has an address.
    let is_overflow = |end: usize| unsafe { (*cause).si_addr() }.addr().abs_diff(end) < GUARD;
    if is_abort || STACK_END.get().is_some_and(is_overflow) {
        watchdog::await_last_words();
    }
    if let Some(&(mut before)) = if is_abort { BEFORE_ABORT.get() } else { BEFORE_FAULT.get() } {
        before.sa_flags |= if is_abort { 0 } else { libc::SA_ONSTACK };
        // SAFETY: this is the action that the system gave.
        unsafe {
            libc::sigaction(signal, &raw const before, null_mut());
            if is_abort {
                libc::raise(signal);
            }
        }
    }
}
