//! How fast a program has been, and what follows for the size and the time limit of a batch.

use std::sync::Mutex;
use std::time::Duration;

use super::Settings;
use crate::engine::Costs;
use crate::judge::locked;

pub const LARGEST_BATCH: usize = 1 << 17;

/// A batch is at most this many times the largest that has been answered.
const GROWTH: usize = 8;

/// The same for a program that is slow to start, which can afford only a few runs.
const SLOW_GROWTH: usize = 64;

/// Bytes of output that a batch aims to stay below.
const AIMED_OUTPUT: f64 = (1 << 22) as f64;

pub struct BatchSizer(Mutex<PaceHistory>);

#[derive(Default)]
struct PaceHistory {
    /// The quickest run, which stands for the cost of starting.
    launch: Option<Duration>,
    /// The slowest run of one case.
    slowest: Duration,
    /// Sums over recent runs, in which older ones count ever less. The seconds leave out launches.
    seconds: f64,
    bytes: f64,
    cases: f64,
    largest: usize,
    ceiling: usize,
    timeout: Duration,
}

impl BatchSizer {
    pub fn new(settings: &Settings) -> Self {
        let (ceiling, timeout) = (settings.max_cases().min(LARGEST_BATCH), settings.timeout);
        Self(Mutex::new(PaceHistory { ceiling, timeout, ..PaceHistory::default() }))
    }

    pub fn note(&self, cases: usize, time: Duration, bytes: usize) {
        let mut record = locked(&self.0);
        // Until there is a second run, all of the first may have gone into its cases.
        let own = time.saturating_sub(record.launch.unwrap_or_default()).as_secs_f64();
        // In a run that is small in both cases and time, the noise of the launch drowns the cases.
        if cases * 4 >= record.batch_size() || own > record.aim() {
            record.seconds = record.seconds / 2.0 + own;
            record.bytes = record.bytes / 2.0 + bytes as f64;
            record.cases = record.cases / 2.0 + cases as f64;
        }
        record.launch = Some(record.launch.map_or(time, |launch| launch.min(time)));
        record.largest = record.largest.max(cases);
        if cases == 1 {
            record.slowest = record.slowest.max(time);
        }
    }

    /// Limits every later batch to this many cases.
    pub fn cap(&self, cases: usize) {
        let mut record = locked(&self.0);
        record.ceiling = record.ceiling.min(cases).max(1);
    }

    pub fn batch_size(&self) -> usize {
        locked(&self.0).batch_size()
    }

    pub fn launch(&self) -> Option<Duration> {
        locked(&self.0).launch
    }

    /// The most cases that the program has answered in one run, and the most that it will be given.
    pub fn largest_and_ceiling(&self) -> (usize, usize) {
        let record = locked(&self.0);
        (record.largest, record.ceiling)
    }

    pub fn slowest(&self) -> Duration {
        locked(&self.0).slowest
    }

    /// What a case costs in a full batch.
    pub fn cost(&self) -> Option<Duration> {
        let record = locked(&self.0);
        let size = record.full_size();
        record.launch.map(|_| record.expected(size).div_f64(size as f64))
    }

    /// After this long, a batch is taken apart to see what is slow. It is never a verdict.
    pub fn patience(&self, cases: usize) -> Duration {
        Duration::from_millis(100) + locked(&self.0).expected(cases) * 4
    }
}

impl PaceHistory {
    /// Seconds for the cases of a batch: enough to hide the launch, few enough to stop in time,
    /// and well within the limit for one case.
    fn aim(&self) -> f64 {
        let launch = self.launch.unwrap_or_default().as_secs_f64();
        let room = (self.timeout.as_secs_f64() - launch).max(1e-6) / 3.0;
        (20.0 * launch).clamp(0.05, 0.5).max(4.0 * launch).min(room)
    }

    fn full_size(&self) -> usize {
        let fits = (self.aim() / self.seconds).min(AIMED_OUTPUT / self.bytes) * self.cases;
        (fits as usize).clamp(1, self.ceiling)
    }

    fn batch_size(&self) -> usize {
        let growth = if self.launch >= Some(Costs::SLOW_LAUNCH) { SLOW_GROWTH } else { GROWTH };
        self.full_size().min(self.largest.saturating_mul(growth)).max(1)
    }

    fn expected(&self, cases: usize) -> Duration {
        let each = self.seconds / self.cases.max(1.0);
        self.launch.unwrap_or_default() + Duration::from_secs_f64(each * cases as f64)
    }
}
