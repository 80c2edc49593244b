//! A function that hangs or aborts cannot be stopped or caught. A thread that watches all the others
//! then reports its input and saves that, before the process ends.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use super::last_words;
use super::minder::Minder;
use crate::domain::{Batch, Case, Decimal, Width};
use crate::engine::Kind;
use crate::judge::locked;

/// Time is counted in these steps, so a process that is suspended does not pass its limit.
const POLL: Duration = Duration::from_millis(20);
/// The status of a test that has failed.
const FAILED: i32 = 101;

/// Whose code a call runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Function,
    /// A reference or a property. It may be a brute force, so it has no limit on its time.
    Judge,
}

/// What the next calls of a thread are on.
#[derive(Clone, Copy)]
pub enum WatchedInputs<'a> {
    Cases(&'a Batch),
    /// Each case is one `f32`.
    Singles,
}

/// What one thread is doing. Only the thread itself writes it, but for `is_aborting`.
#[derive(Default)]
#[repr(align(128))]
struct Post {
    is_taken: AtomicBool,
    calls: AtomicU64,
    /// The address of the call's case or the bits of its `f32`, above two flags. It is 0 between calls.
    call: AtomicU64,
    is_aborting: AtomicBool,
    job: Mutex<Option<WatchedJob>>,
}

const IS_CALL: u64 = 1;
const IS_JUDGE: u64 = 2;

/// The lifetime of the inputs is in truth that of the call of [`over`].
struct WatchedJob(Arc<Minder>, WatchedInputs<'static>);

/// A post outlives its thread, and serves the next.
static POSTS: Mutex<Vec<&'static Post>> = Mutex::new(Vec::new());

struct Holder(&'static Post);

impl Drop for Holder {
    fn drop(&mut self) {
        POST.set(None);
        self.0.is_taken.store(false, Ordering::Release);
    }
}

thread_local! {
    static HOLDER: Holder = Holder(take_post());
    /// The same, in a form that a signal's handler may read.
    static POST: Cell<Option<&'static Post>> = const { Cell::new(None) };
}

fn take_post() -> &'static Post {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        if std::thread::Builder::new().name("counterplay".into()).spawn(watch).is_ok() {
            #[cfg(unix)]
            super::aborts::hold_up();
        }
    });
    let mut posts = locked(&POSTS);
    let free = posts.iter().copied().find(|post| !post.is_taken.swap(true, Ordering::Acquire));
    let post = free.unwrap_or_else(|| {
        posts.push(Box::leak(Box::new(Post { is_taken: true.into(), ..Post::default() })));
        posts[posts.len() - 1]
    });
    POST.set(Some(post));
    #[cfg(unix)]
    super::aborts::watch_stack();
    post
}

/// Does the work, whose watched calls are on these inputs.
#[expect(
    unsafe_code,
    reason = "a copy of each batch for the watchdog would take as long as making it"
)]
pub fn over<T>(minder: &Arc<Minder>, inputs: WatchedInputs, work: impl FnOnce() -> T) -> T {
    struct Restoring(&'static Post, Option<WatchedJob>);
    impl Drop for Restoring {
        fn drop(&mut self) {
            *locked(&self.0.job) = self.1.take();
        }
    }

    let post = HOLDER.with(|holder| holder.0);
    // SAFETY: the inputs are read only under the job's lock, and the job is taken back under it before this returns or unwinds.
    let inputs = unsafe { std::mem::transmute::<WatchedInputs, WatchedInputs<'static>>(inputs) };
    let _outer = Restoring(post, locked(&post.job).replace(WatchedJob(minder.clone(), inputs)));
    work()
}

/// Does the work, which is a call on one of the job's cases.
#[inline]
pub fn watched<T>(caller: Caller, case: &[Decimal], work: impl FnOnce() -> T) -> T {
    let flags = if caller == Caller::Judge { IS_CALL | IS_JUDGE } else { IS_CALL };
    during((case.as_ptr().addr() as u64) << 2 | flags, work)
}

/// The same for a call of the function on an `f32`.
#[inline]
pub fn watched_single<T>(x: f32, work: impl FnOnce() -> T) -> T {
    during(u64::from(x.to_bits()) << 2 | IS_CALL, work)
}

#[inline(always)]
fn during<T>(call: u64, work: impl FnOnce() -> T) -> T {
    struct Calling(&'static Post);
    impl Drop for Calling {
        #[inline(always)]
        fn drop(&mut self) {
            self.0.call.store(0, Ordering::Relaxed);
        }
    }

    let _calling = POST.get().map(|post| {
        post.calls.store(post.calls.load(Ordering::Relaxed).wrapping_add(1), Ordering::Relaxed);
        post.call.store(call, Ordering::Release);
        Calling(post)
    });
    work()
}

impl Post {
    /// The call that the thread is in, if it is in one.
    fn call(&self) -> Option<(Arc<Minder>, Caller, Case)> {
        let job = locked(&self.job);
        let WatchedJob(minder, inputs) = job.as_ref()?;
        let call = Some(self.call.load(Ordering::Acquire)).filter(|&call| call > 0)?;
        let case = match inputs {
            WatchedInputs::Singles => {
                vec![Decimal::of_float(Width::Single, f32::from_bits((call >> 2) as u32).into())]
            }
            WatchedInputs::Cases(cases) => cases
                .iter()
                .find(|case| {
                    cases.len() == 1 || (case.as_ptr().addr() as u64) << 2 >> 2 == call >> 2
                })?
                .to_vec(),
        };
        Some((
            minder.clone(),
            if call & IS_JUDGE == 0 { Caller::Function } else { Caller::Judge },
            case,
        ))
    }
}

/// If this thread is in a call, waits until the watchdog has reported that as an abort. A signal's handler may call it.
#[cfg(unix)]
pub fn await_last_words() {
    // The watchdog may need a lock that this thread holds, so it is waited for only so many polls.
    const MAX_POLLS: u32 = 250;

    if let Some(post) = POST.get().filter(|post| post.call.load(Ordering::Relaxed) > 0) {
        post.is_aborting.store(true, Ordering::Release);
        let polls = (0..MAX_POLLS).take_while(|_| post.is_aborting.load(Ordering::Acquire));
        polls.for_each(|_| std::thread::sleep(POLL));
        post.call.store(0, Ordering::Relaxed);
    }
}

fn watch() {
    // For each post, the call that it was last seen in, and for how long.
    let mut seen: Vec<(u64, Duration)> = Vec::new();
    loop {
        std::thread::sleep(POLL);
        let posts = locked(&POSTS).clone();
        seen.resize(posts.len(), Default::default());
        for (post, (calls, time)) in posts.into_iter().zip(&mut seen) {
            let now = post.calls.load(Ordering::Relaxed);
            *time =
                if std::mem::replace(calls, now) == now { *time + POLL } else { Duration::ZERO };
            let is_aborting = post.is_aborting.load(Ordering::Acquire);
            let call = (is_aborting || !time.is_zero()).then(|| post.call()).flatten();
            let Some((minder, caller, case)) =
                call.filter(|_| post.calls.load(Ordering::Relaxed) == now)
            else {
                continue;
            };
            let timeout = minder.brief().timeout;
            if is_aborting {
                let got = "an abort, as of a failed allocation, of endless recursion or of a panic that cannot unwind";
                last_words::say(&minder, caller, &case, Kind::Crash, got);
                return post.is_aborting.store(false, Ordering::Release);
            } else if *time > timeout && caller == Caller::Function {
                let got = format!("still running after {timeout:?}; `timeout` allows more");
                last_words::say(&minder, caller, &case, Kind::Timeout, &got);
                std::process::exit(FAILED);
            } else if *time > timeout && *time - POLL <= timeout {
                last_words::say(
                    &minder,
                    caller,
                    &case,
                    Kind::Timeout,
                    &format!("still running after {timeout:?}"),
                );
            }
        }
    }
}
