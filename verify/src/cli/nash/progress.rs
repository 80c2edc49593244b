//! Progress of a long run, on standard error: a spinner on a terminal, and now and then a line in a log.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use counterplay_core::nash::fast::{MAX_BASES, Progress};
use indicatif::{HumanCount, ProgressBar, ProgressFinish};

/// The time before the first report, and between reports.
const ON_TERMINAL: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(100)];
const IN_LOG: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(10)];

/// The spinner goes when this is dropped.
pub fn on_stderr() -> impl FnMut(Progress) {
    let spinner = io::stderr().is_terminal().then(ProgressBar::new_spinner);
    let spinner = spinner.map(|spinner| spinner.with_finish(ProgressFinish::AndClear));
    let [mut due, interval] = if spinner.is_some() { ON_TERMINAL } else { IN_LOG };
    let started = Instant::now();
    move |progress| {
        let elapsed = started.elapsed();
        if elapsed >= due {
            due = elapsed + interval;
            let line = describe(progress, elapsed);
            match &spinner {
                Some(spinner) => spinner.set_message(line),
                // A log that cannot be written is no reason to stop.
                None => drop(writeln!(io::stderr(), "{line}")),
            }
        }
    }
}

fn describe(progress: Progress, elapsed: Duration) -> String {
    let stage = match progress {
        Progress::Visiting { player, bases } => {
            let [bases, limit] = [bases, MAX_BASES].map(|count| HumanCount(count as u64));
            format!("player {} of 2, {bases} bases visited (the limit is {limit})", player + 1)
        }
        Progress::Pairing => "pairing the vertices".into(),
    };
    format!("{} s: {stage}", elapsed.as_secs())
}

#[test]
fn a_line_tells_the_time_the_player_and_the_count() {
    let line = describe(Progress::Visiting { player: 1, bases: 2560 }, Duration::from_secs(12));
    assert_eq!(line, "12 s: player 2 of 2, 2,560 bases visited (the limit is 5,000,000)");
}
