//! A function that hangs or aborts cannot be stopped or caught. A thread that watches all the others
//! then reports its input and saves that, before the process ends.

use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use super::saved::SavedCases;
use crate::domain::{Batch, Case, Decimal};
use crate::engine::{CheckRecord, Counterexample, Findings, Kind};
use crate::judge::locked;
use crate::report;

/// Time is counted in these steps, so a process that is suspended does not pass its limit.
const POLL: Duration = Duration::from_millis(20);
/// The status of a test that has failed.
const FAILED: i32 = 101;

/// What is needed to report a case without the harness.
#[derive(Clone)]
pub struct LastWords {
    pub problem: String,
    pub subject: String,
    pub saved: SavedCases,
    pub timeout: Duration,
}

/// What one thread is doing. Only the thread itself writes it, but for `is_aborting`.
#[derive(Default)]
#[repr(align(128))]
struct Post {
    is_taken: AtomicBool,
    calls: AtomicU64,
    /// The address of the case that the function has, or else 0.
    address: AtomicUsize,
    is_aborting: AtomicBool,
    job: Mutex<WatchedBatch>,
}

/// A copy of the cases, as the thread may go on and change its own.
#[derive(Default)]
struct WatchedBatch {
    last_words: Option<Arc<LastWords>>,
    cases: Batch,
    /// The address of the thread's own first value, if there are several cases.
    first: usize,
}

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
            aborts::hold_up();
        }
    });
    let mut posts = locked(&POSTS);
    let free = posts.iter().copied().find(|post| !post.is_taken.swap(true, Ordering::Acquire));
    let post = free.unwrap_or_else(|| {
        posts.push(Box::leak(Box::new(Post { is_taken: true.into(), ..Post::default() })));
        posts[posts.len() - 1]
    });
    POST.set(Some(post));
    post
}

/// Tells that this thread's next calls are on these cases.
pub fn announce(last_words: Arc<LastWords>, cases: &Batch) {
    let mut job = locked(&HOLDER.with(|holder| holder.0).job);
    job.cases.copy(cases);
    (job.last_words, job.first) =
        (Some(last_words), cases.iter().next().map_or(0, |case| case.as_ptr().addr()));
}

/// Does the work, which is a call on one of the announced cases and does not unwind.
#[inline]
pub fn watched<T>(case: &[Decimal], work: impl FnOnce() -> T) -> T {
    let Some(post) = POST.get() else { return work() };
    post.calls.store(post.calls.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
    post.address.store(case.as_ptr().addr(), Ordering::Release);
    let result = work();
    post.address.store(0, Ordering::Relaxed);
    result
}

impl Post {
    /// The case that the function has, if it has one.
    fn call(&self) -> Option<(Arc<LastWords>, Case)> {
        let job = locked(&self.job);
        let address = Some(self.address.load(Ordering::Acquire)).filter(|&address| address > 0)?;
        let offset = |case: &[Decimal]| case.as_ptr().addr() - job.cases.case(0).as_ptr().addr();
        let case = job
            .cases
            .iter()
            .find(|case| job.cases.len() == 1 || job.first + offset(case) == address)?;
        Some((job.last_words.clone()?, case.to_vec()))
    }
}

impl LastWords {
    fn say(&self, case: &[Decimal], kind: Kind, got: String) {
        let domain = self.saved.limits();
        let found = Counterexample {
            kind,
            ..Counterexample::new(domain.write(case), domain.line(case), "an answer".into(), got)
        };
        let notes = vec!["the function cannot be stopped or caught, so the case is not shrunk, and the process ends".into()];
        let findings = Findings {
            domain: domain.summary(),
            cases: 1,
            failures: 1,
            counterexample: Some(found),
            notes,
            ..Findings::default()
        };
        let mut record = CheckRecord::new(&self.problem, &self.subject, findings);
        self.saved.save(&mut record);
        // A test's captured output would be lost with the process, and `eprintln` writes to that.
        _ = writeln!(std::io::stderr(), "\n{}", report::plain_check(&record, 0));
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
            match call.filter(|_| post.calls.load(Ordering::Relaxed) == now) {
                Some((last_words, case)) if is_aborting => {
                    let got = "an abort, as of a failed allocation, of endless recursion or of a panic that cannot unwind";
                    last_words.say(&case, Kind::Crash, got.into());
                    post.is_aborting.store(false, Ordering::Release);
                    return;
                }
                Some((last_words, case)) if *time > last_words.timeout => {
                    let got = format!(
                        "still running after {:?}; `timeout` allows more",
                        last_words.timeout
                    );
                    last_words.say(&case, Kind::Timeout, got);
                    std::process::exit(FAILED);
                }
                _ => {}
            }
        }
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot handle a signal")]
mod aborts {
    use std::sync::OnceLock;
    use std::sync::atomic::Ordering;

    use super::{POLL, POST};

    /// The watchdog may need a lock that the aborting thread holds, so it is waited for only so many polls.
    const MAX_POLLS: u32 = 250;

    static PREVIOUS: OnceLock<libc::sigaction> = OnceLock::new();

    /// Has an abort within a function wait for the watchdog, and then go on as it would have.
    pub fn hold_up() {
        // SAFETY: all zeros are a valid action, and the handler uses only atomics and calls that a handler may make.
        unsafe {
            let [mut own, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
            own.sa_sigaction = wait as extern "C" fn(libc::c_int) as usize;
            if libc::sigaction(libc::SIGABRT, std::ptr::null(), &raw mut previous) == 0 {
                PREVIOUS.get_or_init(|| previous);
                libc::sigaction(libc::SIGABRT, &raw const own, std::ptr::null_mut());
            }
        }
    }

    extern "C" fn wait(signal: libc::c_int) {
        if let Some(post) = POST.get().filter(|post| post.address.load(Ordering::Relaxed) > 0) {
            post.is_aborting.store(true, Ordering::Release);
            let polls = (0..MAX_POLLS).take_while(|_| post.is_aborting.load(Ordering::Acquire));
            polls.for_each(|_| std::thread::sleep(POLL));
        }
        if let Some(previous) = PREVIOUS.get() {
            // SAFETY: this is the action that the system gave. The signal comes once this handler has returned.
            unsafe {
                libc::sigaction(signal, previous, std::ptr::null_mut());
                libc::raise(signal);
            }
        }
    }
}
