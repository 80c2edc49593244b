//! Ctrl-C and the other signals that end a command. None leaves a program or a compiler running.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use super::{CommandError, Status};
use crate::problem::Fallible;

/// These ask for the result so far, once a search has begun. A second one ends the command at once.
const POLITE: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// `timeout` sends its one signal twice, so signals this close together are one.
const ECHO: Duration = Duration::from_secs(1);

/// A search that begins so soon after a signal still prints its report.
const SET_UP_GRACE: Duration = Duration::from_millis(400);

static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static EXPECTS_RESULT: AtomicBool = AtomicBool::new(false);
static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn listen() -> Fallible {
    if IS_LISTENING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let all = POLITE.into_iter().chain([SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2]);
    let (mut signals, mut first) = (Signals::new(all).map_err(CommandError::usage)?, None);
    std::thread::spawn(move || {
        for signal in &mut signals {
            HAS_COME.store(true, Ordering::Relaxed);
            let is_first = first.get_or_insert_with(Instant::now).elapsed() < ECHO;
            if !EXPECTS_RESULT.load(Ordering::Relaxed) {
                std::thread::sleep(SET_UP_GRACE);
            }
            if !(is_first && POLITE.contains(&signal) && EXPECTS_RESULT.load(Ordering::Relaxed)) {
                crate::process::run::end_all();
                let _ = writeln!(io::stderr(), "counterplay: interrupted");
                std::process::exit(Status::NoVerdict as i32);
            }
        }
    });
    Ok(())
}

/// From now on there is a result to print when a signal comes.
pub fn expect_result() {
    EXPECTS_RESULT.store(true, Ordering::Relaxed);
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
