//! The progress bar.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use super::signals;
use crate::engine::{Observer, Phase};
use crate::problem::Fallible;

/// A run that ends sooner shows no bar.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// Draws on standard error, and only if that is a terminal. The bar goes when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    shown: AtomicBool,
}

impl Progress {
    /// Once a search has begun, the first Ctrl-C asks for the partial result.
    pub fn start() -> Fallible<Self> {
        signals::listen()?;
        let (started, shown) = (Instant::now(), AtomicBool::new(false));
        Ok(Self { bar: ProgressBar::hidden(), started, shown })
    }
}

impl Observer for Progress {
    fn label(&self, label: &str) {
        self.bar.set_prefix(label.to_owned());
    }

    fn begin(&self, phase: Phase) {
        let style =
            |template| ProgressStyle::with_template(template).expect("the template is valid");
        signals::expect_result();
        self.bar.reset();
        self.bar.set_style(match phase {
            Phase::Rerunning => style("{prefix} {spinner} other orders, {human_pos} cases"),
            Phase::Shrinking => style("{prefix} {spinner} shrinking, {human_pos} cases"),
            Phase::Searching { cases, time } => {
                let meter = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                    let by_cases = cases.map_or(0.0, |cases| state.pos() as f64 / cases as f64);
                    let by_time = time.map_or(0.0, |time| state.elapsed().div_duration_f64(time));
                    let done = by_cases.max(by_time).min(1.0);
                    let filled = "#".repeat((done * 30.0) as usize);
                    let _ = write!(out, "[{filled:<30}] {:3.0}%", done * 100.0);
                };
                style("{prefix} {meter} {human_pos} cases in {elapsed}").with_key("meter", meter)
            }
        });
    }

    fn judged(&self, cases: u64) {
        signals::expect_result();
        if self.started.elapsed() > QUIET_TIME && !self.shown.swap(true, Ordering::Relaxed) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(cases);
    }

    fn is_interrupted(&self) -> bool {
        signals::has_come()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
