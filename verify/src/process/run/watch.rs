//! Reads a running program's output, and holds it to its limits.

use std::io::{self, PipeReader};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::group::{self, CORES, MAX_STRETCH, ProcessGroup};
use super::{Ending, Finished, Limits, usage};

/// So much is kept of each end of the standard error: a compiler's first complaint, and the whole
/// of a sanitizer's report.
const KEPT_ERRORS: usize = 1 << 16;

/// The capacity of a pipe, unless the program enlarges it.
const CHUNK: usize = 1 << 16;

const FIRST_LOOK: Duration = Duration::from_millis(2);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// A longer gap between looks means that this process was stopped, or the machine asleep.
const LONGEST_COUNTED_GAP: Duration = Duration::from_millis(200);

/// A program that prints steadily would otherwise wake this thread for each write.
const READS_BEFORE_NAPPING: u32 = 8;
const NAP: Duration = Duration::from_micros(200);

pub fn to_the_end(
    mut group: ProcessGroup,
    pipes: [PipeReader; 2],
    limits: Limits,
    is_abandoned: &dyn Fn() -> bool,
) -> io::Result<Option<Finished>> {
    let mut pipes = Pipes { open: pipes.map(Some), kept: Default::default(), reads: 0 };
    let (mut counted, mut last_look, mut memory) = (Duration::ZERO, group.started, 0);
    let mut unhindered = UnhinderedTime::default();

    let ending = loop {
        let gap = (counted / 2).clamp(FIRST_LOOK, LONGEST_BETWEEN_LOOKS);
        let was_little = !pipes.are_closed() && pipes.read(gap)? < CHUNK / 4;
        if was_little && pipes.reads > READS_BEFORE_NAPPING {
            sleep(NAP);
        }
        if pipes.kept[0].len() > limits.output {
            break Ending::TooMuchOutput;
        }
        let is_time_to_look = last_look.elapsed() >= gap;
        // The pipes close a moment before the program ends, unless it closed them itself.
        let patience = if pipes.are_closed() { gap } else { Duration::ZERO };
        if (is_time_to_look || pipes.are_closed())
            && let Some(status) = group.status(patience)?
        {
            break Ending::Exited(status);
        }
        if !is_time_to_look {
            continue;
        }
        let elapsed = last_look.elapsed().min(LONGEST_COUNTED_GAP);
        (counted, last_look) = (counted + elapsed, Instant::now());
        unhindered.add(elapsed, usage::work(group.id()));
        memory = usage::resident_bytes(group.id(), limits.memory).max(memory);
        if memory > limits.memory {
            break Ending::TooMuchMemory;
        }
        if counted.min(unhindered.total) > limits.time || counted > limits.time * MAX_STRETCH {
            break Ending::OutOfTime;
        }
        if is_abandoned() || group::are_all_ending() {
            return Ok(None);
        }
    };
    let [time, busy_time] =
        [counted, counted.min(unhindered.total)].map(|time| time + last_look.elapsed());

    let reserved = if ending == Ending::OutOfTime { usage::reserved_bytes(group.id()) } else { 0 };

    // What is in the pipes now was printed in time. Children that hold them open are not waited for.
    group.kill();
    for _ in 0..32 {
        if pipes.are_closed() || pipes.read(Duration::ZERO)? == 0 {
            break;
        }
    }
    let [output, errors] = pipes.kept;
    let is_too_long = ending.is_success() && output.len() > limits.output;
    let ending = if is_too_long { Ending::TooMuchOutput } else { ending };
    Ok(Some(Finished { ending, limits, output, errors, time, busy_time, memory, reserved }))
}

/// Waits up to `time` for any of these files, and returns how many are ready.
pub fn wait_for(files: &mut [PollFd], time: Duration) -> io::Result<usize> {
    let time = Timespec::try_from(time).map_err(io::Error::other)?;
    Ok(rustix::io::retry_on_intr(|| poll(files, Some(&time)))?)
}

/// What a run would have taken so far on idle cores: the time in which all its threads slept, and
/// its processor time shared among the threads that could run at once.
#[derive(Default)]
struct UnhinderedTime {
    total: Duration,
    processor: Duration,
}

impl UnhinderedTime {
    fn add(&mut self, elapsed: Duration, (processor, runnable): (Duration, u32)) {
        let asleep = if runnable == 0 { elapsed } else { Duration::ZERO };
        self.total += asleep + processor.saturating_sub(self.processor) / runnable.clamp(1, *CORES);
        self.processor = self.processor.max(processor);
    }
}

/// Standard output, then standard error.
struct Pipes {
    open: [Option<PipeReader>; 2],
    kept: [Vec<u8>; 2],
    reads: u32,
}

impl Pipes {
    fn are_closed(&self) -> bool {
        self.open.iter().all(Option::is_none)
    }

    /// Waits up to `time` for either pipe, reads what is there, and tells how much that was.
    fn read(&mut self, time: Duration) -> io::Result<usize> {
        let open = self.open.iter().flatten();
        let mut polled: Vec<_> = open.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        wait_for(&mut polled, time)?;
        let ready: Vec<bool> = polled.iter().map(|pipe| !pipe.revents().is_empty()).collect();

        let mut total = 0;
        let open = self.open.iter_mut().zip(&mut self.kept).filter(|(pipe, _)| pipe.is_some());
        for ((pipe, kept), _) in open.zip(ready).filter(|(_, is_ready)| *is_ready) {
            kept.reserve(CHUNK);
            let Some(reader) = pipe else { continue };
            let length = rustix::io::read(reader, spare_capacity(kept))?;
            total += length;
            match length {
                0 => *pipe = None,
                _ => self.reads = self.reads.saturating_add(1),
            }
        }
        let errors = &mut self.kept[1];
        if errors.len() > 2 * KEPT_ERRORS {
            errors.drain(KEPT_ERRORS..errors.len() - KEPT_ERRORS);
        }
        Ok(total)
    }
}
