//! Shows the failure so far while shrinking goes on, so that a test which is stopped has lost nothing.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::minder::Minder;
use crate::engine::{Observer, Phase};
use crate::judge::locked;
use crate::text::shortened;

const PAUSE: Duration = Duration::from_secs(3);
const LONGEST_SHOWN: usize = 2000;

pub struct ShrinkingProgress<'a> {
    minder: &'a Minder,
    /// When the next line is due, once shrinking has begun, and the last line.
    next: Mutex<(Option<Instant>, String)>,
}

impl<'a> ShrinkingProgress<'a> {
    pub fn new(minder: &'a Minder) -> Self {
        Self { minder, next: Mutex::default() }
    }
}

impl Observer for ShrinkingProgress<'_> {
    fn begin(&self, phase: Phase) {
        if phase == Phase::Shrinking {
            locked(&self.minder.history).is_shrinking = true;
            locked(&self.next).0.get_or_insert_with(|| Instant::now() + PAUSE);
        }
    }

    fn judged(&self, _: u64) {
        let (due, last) = &mut *locked(&self.next);
        let Some(due) = due.as_mut().filter(|due| Instant::now() >= **due) else { return };
        *due = Instant::now() + PAUSE;
        let brief = self.minder.brief();
        let case = locked(&self.minder.history)
            .failure_so_far()
            .map(|case| brief.saved.limits().line(case));
        if let Some(case) = case.filter(|case| case != last) {
            // A test shows what `eprintln` wrote only once it has ended.
            _ = writeln!(
                std::io::stderr(),
                "counterplay: still shrinking; {} fails on {}",
                brief.subject,
                shortened(&case, LONGEST_SHOWN)
            );
            *last = case;
        }
    }
}
